#pragma once
// The steps of an FBX import. All work in the file's units and axes.
#include "authoring/import/fbx/node.hpp"
#include "authoring/import/importers.hpp"

namespace lissom::fbx {

/// The property that holds a blend channel's percentage.
using Dial = std::pair<const Object*, std::string_view>;

/// One shape of a blend channel, and the curve that drives its morph target.
struct Shape {
  std::string curve;
  Dial dial;
  /// The channel's percentages at which this shape and those on either side of it are in full. A side without
  /// a neighbour is NaN: there the weight goes on rising.
  double below, full, above;
  /// Whether the weight goes on falling below 0 past that neighbour, as the channel has no more shapes there.
  bool ends_below = false, ends_above = false;

  float weight(double percent) const;
};

struct Import {
  const ImportSource& source;
  Scene& scene;
  Model model;
  std::vector<Node> nodes;  ///< One for each bone.
  std::vector<Shape> shapes;
  std::map<std::string, const Object*> images;  ///< Those that are embedded, by their files' names.
  BoneIndex sheared;                            ///< See Inheritance.
  BoneIndex dual_quaternion_mesh;               ///< The node of one whose skin is not linear.
};

/// Meshes, skins, blend shapes and materials.
Status read_meshes(Import& job);
void list_images(Import& job);
/// The base colour and its texture.
Result<Material> read_material(Import& job, const Object& object);
Status read_takes(Import& job);

}  // namespace lissom::fbx
