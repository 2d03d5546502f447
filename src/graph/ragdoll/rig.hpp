#pragma once
// A ragdoll's bodies on a skeleton: from a pose to their transforms, and back.
#include "graph/controls/bone_path.hpp"
#include "lissom/ragdoll_types.hpp"

namespace lissom::ragdoll {

/// Applies `b`, then `a`.
RigidTransform compose(const RigidTransform& a, const RigidTransform& b) noexcept;
RigidTransform inverted(const RigidTransform& a) noexcept;
BodyTransform to_world(const WorldTransform& character, const RigidTransform& in_model) noexcept;
RigidTransform to_model(const WorldTransform& character, const BodyTransform& in_world) noexcept;
Vec3 offset_between(const WorldPoint& from, const WorldPoint& to) noexcept;

struct BodyBones {
  CompactIndex bone;
  BonePath path;  ///< From the root to `bone`.
  /// The end of `path` that is below the parent body's bone. Empty if the rig does not hang the one from the
  /// other.
  std::span<const CompactIndex> below_parent;
};

struct Rig {
  /// False if the blob is not a sound description for this skeleton.
  bool read(std::span<const std::byte> blob, NodeBuilder& builder) noexcept;

  /// Both are in model space.
  RigidTransform bone_in(const ControlledPose& pose, std::size_t body) const noexcept;
  RigidTransform body_in(const ControlledPose& pose, std::size_t body) const noexcept;

  /// Moves the body's bone `weight` of the way to `wanted`, in model space. It only turns, unless it is the
  /// root or does not hang from its parent body, so bones keep their lengths. It goes the way round that is
  /// nearer to `centre`, since the shortest way flips where the two ends are half a turn apart.
  void place_bone(const ControlledPose& pose, std::size_t body, const RigidTransform& wanted, Quat centre,
                  float weight) const noexcept;

  RagdollDescription description;
  std::span<BodyBones> bones;
  Vec3 forward;
};

}  // namespace lissom::ragdoll
