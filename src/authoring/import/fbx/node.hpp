#pragma once
// FBX's transform, with its pivots and ways of inheriting scale, as one translation, rotation and scale.
#include "authoring/import/fbx/scene.hpp"

namespace lissom::fbx {

enum NodeProperty : std::uint8_t {
  translation,
  rotation,
  scaling,
  pre_rotation,
  post_rotation,
  rotation_offset,
  rotation_pivot,
  scaling_offset,
  scaling_pivot,
};
inline constexpr std::array<std::string_view, 9> node_property_names = {
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation", "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};
using NodeValues = std::array<Triple, node_property_names.size()>;

/// `order` is FBX's RotationOrder: 0 turns about X, then Y, then Z.
Quat from_euler(const Triple& degrees, int order = 0);
Triple to_euler(Quat turn, int order);

struct Node {
  /// In the order of FBX's InheritType.
  enum class Inherits : std::uint8_t { scale_by_own_axes, matrix, all_but_parents_scale };

  explicit Node(const Object& source);
  Transform local(const NodeValues& values) const;

  const Object* object;
  BoneIndex parent;
  NodeValues rest;
  int order = 0;
  bool uses_pre_and_post = true;
  Inherits inherits = Inherits::matrix;
};

/// Rewrites local transforms so that a plain product of matrices gives what each node's inherit type asks
/// for.
class Inheritance {
 public:
  /// Parents come first.
  explicit Inheritance(std::span<const Node> nodes) : nodes_(nodes), states_(nodes.size()) {}

  void apply(std::span<Transform> locals);
  /// A node that needed a shear, which no bone can hold; its position is right all the same.
  BoneIndex sheared() const { return sheared_; }

 private:
  struct State {
    Vec3 scale{1, 1, 1};      ///< What follows the node's rotation in FBX's own product.
    Vec3 handed_on{1, 1, 1};  ///< The part of that which came from above.
    Matrix owed;              ///< From the node as we have it to the node as it should be.
    Matrix model;             ///< The node as we have it, in model space.
    bool exact = true;
  };

  std::span<const Node> nodes_;
  std::vector<State> states_;
  BoneIndex sheared_;
};

}  // namespace lissom::fbx
