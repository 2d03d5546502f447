#pragma once
// EXT_meshopt_compression and KHR_meshopt_compression.
#include "authoring/io/files.hpp"

namespace lissom {

enum class MeshoptMode : std::uint8_t { attributes, triangles, indices };
enum class MeshoptFilter : std::uint8_t { none, octahedral, quaternion, exponential, color };

/// `count` elements of `stride` bytes. It checks all its arguments, except that the result is of a sane size.
Result<Bytes> decode_meshopt(std::span<const std::byte> packed, std::size_t count, std::size_t stride,
                             MeshoptMode mode, MeshoptFilter filter);

/// The meshoptimizer library's decoder for `mode`, with no filter; false if the data is damaged. The sizes
/// are valid for the mode, and attributes are of version 0.
bool meshopt_library_decode(std::span<const std::byte> packed, std::size_t count, std::size_t stride,
                            MeshoptMode mode, std::byte* out);

}  // namespace lissom
