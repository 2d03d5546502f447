#pragma once
#include <cstddef>
#include <span>

namespace lissom {

/// Whether `packed` is a zlib stream that fills `out` exactly.
bool inflate_zlib(std::span<const std::byte> packed, std::span<std::byte> out);

}  // namespace lissom
