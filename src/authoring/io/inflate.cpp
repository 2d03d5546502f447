// The WebAssembly build replaces this file with a call to its host.
#include "authoring/io/inflate.hpp"

#include <zlib.h>

namespace lissom {

bool inflate_zlib(std::span<const std::byte> packed, std::span<std::byte> out) {
  auto size = static_cast<uLongf>(out.size());
  const int outcome = uncompress(reinterpret_cast<Bytef*>(out.data()), &size,
                                 reinterpret_cast<const Bytef*>(packed.data()), packed.size());
  return outcome == Z_OK && size == out.size();
}

}  // namespace lissom
