#pragma once
// KHR_draco_mesh_compression.
#include "authoring/io/files.hpp"

namespace lissom {

struct DracoAttribute {
  std::uint32_t id = 0;              ///< Draco's unique id.
  std::uint32_t component_type = 0;  ///< glTF's code, such as 5126 for floats.
  std::size_t width = 0;             ///< Components to a vertex.
  Bytes values;                      ///< The result, tightly packed.
};

/// The Draco library's decoder. Fills each attribute's values, and `indices` unless the data is a point
/// cloud. False if the data is damaged or lacks one of the attributes.
bool draco_library_decode(std::span<const std::byte> packed, std::span<DracoAttribute> attributes,
                          std::vector<std::uint32_t>& indices);

}  // namespace lissom
