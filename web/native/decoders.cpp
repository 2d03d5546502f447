// Stands in for the files of src/authoring that call zlib, meshoptimizer and Draco.
#include <memory>

#include "authoring/import/gltf/draco.hpp"
#include "authoring/import/gltf/meshopt.hpp"
#include "authoring/io/inflate.hpp"
#include "host.h"

namespace lissom {
namespace {

/// glTF's codes go up in pairs of signed and unsigned: 8 bits, 16 bits, then 32 and floats.
std::size_t component_size(std::uint32_t type) { return type <= 5121 ? 1 : type <= 5123 ? 2 : 4; }

bool copy_draco(std::size_t points, std::size_t corners, std::span<DracoAttribute> attributes,
                std::vector<std::uint32_t>& indices) {
  indices.resize(corners);
  if (corners > 0 && !host_draco_indices(indices.data())) return false;
  for (DracoAttribute& attribute : attributes) {
    const std::size_t size = attribute.width * component_size(attribute.component_type);
    if (size == 0 || points > max_file_size / size) return false;
    attribute.values.resize(points * size);
    if (!host_draco_attribute(attribute.id, attribute.component_type, attribute.width,
                              attribute.values.data()))
      return false;
  }
  return true;
}

}  // namespace

bool inflate_zlib(std::span<const std::byte> packed, std::span<std::byte> out) {
  return host_inflate(packed.data(), packed.size(), out.data(), out.size());
}

bool meshopt_library_decode(std::span<const std::byte> packed, std::size_t count, std::size_t stride,
                            MeshoptMode mode, std::byte* out) {
  static_assert(static_cast<int>(MeshoptMode::triangles) == LISSOM_WEB_MESHOPT_TRIANGLES &&
                static_cast<int>(MeshoptMode::indices) == LISSOM_WEB_MESHOPT_INDICES);
  return host_meshopt(packed.data(), packed.size(), count, stride, static_cast<int>(mode), out);
}

bool draco_library_decode(std::span<const std::byte> packed, std::span<DracoAttribute> attributes,
                          std::vector<std::uint32_t>& indices) {
  std::size_t points = 0, corners = 0;
  // It closes even if the memory runs out.
  const std::unique_ptr<std::size_t, decltype([](std::size_t*) { host_draco_close(); })> closer(&points);
  return host_draco_open(packed.data(), packed.size(), &points, &corners) &&
         copy_draco(points, corners, attributes, indices);
}

}  // namespace lissom
