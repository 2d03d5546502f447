#pragma once
// Models as GLB files. Part of lissom::authoring; any thread may call these.
#include "lissom/detail/push_macros.hpp"

#include "lissom/model.hpp"

namespace lissom {

/// An animation as frames at a steady rate, from time 0.
struct Recording {
  std::string name;
  double fps = 60;
  /// Where the model is in the world, one for each frame.
  std::vector<Transform> placements;
  /// Frame after frame, each of the model's bones relative to its parent, by BoneIndex.
  std::vector<Transform> poses;
  std::vector<std::string> curve_names;  ///< Those that drive no morph or material are passed over.
  std::vector<float> curves;             ///< Frame after frame, a value for each name.
};

struct ExportedGlb {
  std::vector<std::byte> bytes;
  std::vector<std::size_t> node_of_bone;  ///< Each bone's index among the file's nodes.
};

/// One self-contained file with no mesh compression, whose only animation is `recording`, if there is one.
/// The placements go on a new node above the scene. `model` is as import_model gave it, with meshes: one from
/// glTF keeps its meshes, materials, textures and extensions. Fails if the recording's sizes disagree, if a
/// number in it is not finite, or if the file would be over the limit on size.
LISSOM_API Result<ExportedGlb> export_glb(const Model& model, const Recording* recording = nullptr);

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
