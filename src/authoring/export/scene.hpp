#pragma once
// The two ways of writing all of a GLB but its animation.
#include "authoring/export/materials.hpp"

namespace lissom {

/// Where a model's moving parts are among the nodes that were written.
struct SceneNodes {
  std::vector<std::size_t> node_of_bone;
  std::vector<std::vector<std::string>> curves_of_node;  ///< In the order of the node's morph targets.
  std::size_t wrapper = no_index;                        ///< Above all the bones.
};

/// From the glTF file that the model came from.
Result<SceneNodes> carry_over_scene(const Model& model, bool wrap, std::span<const MaterialChannel> materials,
                                    GlbBuilder& glb);
/// From the model's own arrays.
SceneNodes build_scene(const Model& model, GlbBuilder& glb);

/// Writes a node with `children`, under a name that is not among `taken`.
void write_wrapper(JsonWriter& out, std::span<const std::size_t> children,
                   std::span<const std::string> taken);

}  // namespace lissom
