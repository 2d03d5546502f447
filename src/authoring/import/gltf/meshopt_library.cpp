// The WebAssembly build replaces this file with a call to its host.
#include <meshoptimizer.h>

#include "authoring/import/gltf/meshopt.hpp"

namespace lissom {

bool meshopt_library_decode(std::span<const std::byte> packed, std::size_t count, std::size_t stride,
                            MeshoptMode mode, std::byte* out) {
  const auto* data = reinterpret_cast<const unsigned char*>(packed.data());
  if (mode == MeshoptMode::attributes)
    return meshopt_decodeVertexBuffer(out, count, stride, data, packed.size()) == 0;
  if (mode == MeshoptMode::triangles)
    return meshopt_decodeIndexBuffer(out, count, stride, data, packed.size()) == 0;
  return meshopt_decodeIndexSequence(out, count, stride, data, packed.size()) == 0;
}

}  // namespace lissom
