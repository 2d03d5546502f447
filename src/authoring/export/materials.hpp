#pragma once
// What a VRM's expressions do to materials, as channels of KHR_animation_pointer. See docs/faces.md.
#include "authoring/export/glb_builder.hpp"
#include "lissom/export.hpp"

namespace lissom {

/// One property of a material that a recording changes.
struct MaterialChannel {
  std::string pointer;            ///< Such as "/materials/2/emissiveFactor".
  std::vector<float> own;         ///< Its value in the file.
  std::vector<std::size_t> part;  ///< The recording's curve for each of those numbers, or `no_index`.
  std::size_t weight = 0;         ///< The curve by which the parts are premultiplied.
  bool is_color = false;

  /// Frame after frame.
  std::vector<float> values(const Recording& recording) const;
};

std::vector<MaterialChannel> material_channels(const GltfFile& file, const Recording& recording);

/// Writes the file's list of materials. A pointer must lead into objects that exist, so those are added.
void write_materials(JsonWriter& out, const GltfFile& file, std::span<const MaterialChannel> channels);

}  // namespace lissom
