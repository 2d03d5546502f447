#pragma once
// Bone controls carry points through local transforms instead of turning bones in model space. A bone turns
// rigidly in its parent's frame whatever scale is above it, so what is solved there is exact.
#include "lissom/node.hpp"

namespace lissom {

/// A scale of 0 has no inverse, and gives 0.
LISSOM_INLINE Vec3 reciprocal(Vec3 scale) {
  const auto of = [](float value) { return std::fabs(value) > 1e-12F ? 1 / value : 0; };
  return {of(scale.x), of(scale.y), of(scale.z)};
}

LISSOM_INLINE Vec3 across(Vec3 vector, Vec3 unit_axis) { return vector - unit_axis * dot(vector, unit_axis); }

LISSOM_INLINE Vec3 to_parent(const Transform& local, Vec3 point) {
  return local.translation + rotate(local.rotation, local.scale * point);
}
LISSOM_INLINE Vec3 from_parent(const Transform& local, Vec3 point) {
  return rotate(conjugate(local.rotation), point - local.translation) * reciprocal(local.scale);
}

/// Which way a frame's axes point. Any signs of scale come to a rotation, with all axes reversed or none.
struct Orientation {
  Quat rotation;
  bool reversed = false;

  /// The same for what is under a bone with this scale.
  LISSOM_INLINE Orientation scaled(Vec3 scale) const {
    const bool x = scale.x < 0, y = scale.y < 0, z = scale.z < 0;
    if (x == y && y == z) return {rotation, reversed != x};
    const Quat half_turn{y == z ? 1.0F : 0.0F, x == z ? 1.0F : 0.0F, x == y ? 1.0F : 0.0F, 0};
    return {rotation * half_turn, reversed != ((x != y) != z)};
  }
  LISSOM_INLINE Orientation then(const Transform& local) const {
    return Orientation{rotation * local.rotation, reversed}.scaled(local.scale);
  }
  Vec3 direction(Vec3 along_axes) const { return rotate(rotation, reversed ? -along_axes : along_axes); }
};

/// A pose as controls see it: a bone that the LOD drops is at rest, and cannot be changed. A result that is
/// not finite is dropped, too.
class ControlledPose {
 public:
  ControlledPose(PoseView pose, ConstPoseView rest) : pose_(pose), rest_(rest) {}
  explicit ControlledPose(const PosePass& pass) : ControlledPose(pass.pose, rest_pose(pass.skeleton())) {}
  explicit ControlledPose(const Skeleton& skeleton) : ControlledPose({}, rest_pose(skeleton)) {}

  bool has(CompactIndex bone) const { return pose_.has(bone); }
  LISSOM_INLINE Transform get(CompactIndex bone) const {
    return ConstPoseView(has(bone) ? pose_.groups() : rest_.groups(), rest_.size()).get(bone);
  }

  // Each goes `weight` of the way from what the bone has.
  void rotate_to(CompactIndex bone, Quat rotation, float weight = 1) const;
  void move_to(CompactIndex bone, Vec3 translation, float weight = 1) const;
  void scale_to(CompactIndex bone, Vec3 scale, float weight = 1) const;

 private:
  PoseView pose_;
  ConstPoseView rest_;
};

/// A line of bones, each the child of the one before. "Outside" is the frame of the first one's parent, and
/// "inside" the last one's own.
struct BonePath {
  /// From just below `above`, or from the root, down to `bone`; empty for no bone.
  static BonePath to(CompactIndex bone, NodeBuilder& builder, CompactIndex above = {});

  BonePath without_last() const { return {bones.first(bones.empty() ? 0 : bones.size() - 1)}; }
  /// The part before `bone`.
  BonePath above(CompactIndex bone) const {
    std::size_t count = 0;
    while (count < bones.size() && bones[count] != bone) ++count;
    return {bones.first(count)};
  }

  Vec3 point_out(const ControlledPose& pose, Vec3 point = {}) const;
  Vec3 vector_out(const ControlledPose& pose, Vec3 vector) const;
  Vec3 point_in(const ControlledPose& pose, Vec3 point) const;
  Vec3 vector_in(const ControlledPose& pose, Vec3 vector) const;
  Orientation orientation(const ControlledPose& pose) const;

  std::span<const CompactIndex> bones;
};

bool is_above(const Skeleton& skeleton, CompactIndex ancestor, CompactIndex bone);
inline Quoted name_of(const Skeleton& skeleton, CompactIndex bone) {
  return {skeleton.bones()[skeleton.bone(bone).value].name};
}
inline const Matrix& rest_matrix(const Skeleton& skeleton, CompactIndex bone) {
  return skeleton.rest_matrices()[skeleton.bone(bone).value];
}
inline Vec3 axis_lengths(const Matrix& matrix) {
  return {length(column(matrix, 0)), length(column(matrix, 1)), length(column(matrix, 2))};
}
/// Where the bone is in the pose shown.
inline Vec3 shown_at(const InspectPass& pass, CompactIndex bone) {
  return column(pass.model[pass.skeleton().bone(bone).value], 3);
}
/// Reports at `key` unless `ancestor` is above `bone`.
bool require_above(NodeBuilder& builder, std::string_view key, CompactIndex ancestor, CompactIndex bone);

/// The local rotation that `rotation` becomes when the bone turns by `turn`, given outside `parent`.
inline Quat turned(Quat parent, Quat turn, Quat rotation) {
  return conjugate(parent) * turn * parent * rotation;
}
/// The local rotation that gives a bone of that scale the `wanted` axes. If one of the two is a mirror image,
/// X points the other way.
Quat rotation_for(Orientation parent, Vec3 scale, Orientation wanted);

/// The most that a direction may stray from another.
struct Cone {
  Cone() = default;
  explicit Cone(float degrees);
  /// Both are of unit length.
  Vec3 clamp(Vec3 direction, Vec3 axis) const {
    if (dot(direction, axis) >= cosine) return direction;
    return axis * cosine + normalized(across(direction, axis), perpendicular(axis)) * sine;
  }

  float cosine = -2, sine = 0;
};

}  // namespace lissom
