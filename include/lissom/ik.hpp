#pragma once
// Inverse kinematics on a local pose, without a graph. These are the solvers of the `two_bone_ik`, `look_at`
// and `chain_ik` nodes. Any thread may call them, and none allocates. Bones that `pose` lacks, being a LOD's,
// stay at rest. Lengths are in the skeleton's unit, metres by default. A call that fails changes nothing.
#include "lissom/detail/push_macros.hpp"

#include "lissom/pose.hpp"

namespace lissom {

/// The most bones from the skeleton's root down to one that these calls move.
inline constexpr std::size_t max_ik_depth = 512;

struct TwoBoneIkOptions {
  CompactIndex end;            ///< The hand or foot.
  CompactIndex joint;          ///< The elbow or knee. By default the end's parent, passing over twist bones.
  CompactIndex root;           ///< The shoulder or hip joint. By default the joint's parent, likewise.
  Vec3 target;                 ///< In model space.
  Vec3 pole;                   ///< The point in model space that the joint points at.
  bool has_pole = false;       ///< Needed only for a pole of zeros. With no pole, it bends as the pose does.
  bool keeps_rotation = true;  ///< The end keeps its rotation in model space. False keeps that on its parent.
  float softness = 0;  ///< The last part of the reach, from 0 to 1, over which it eases into straight.
  float stretch = 1;   ///< The most that the limb's length is multiplied by, from 1 to 10.
  float weight = 1;    ///< From the pose as it is at 0 to the full effect at 1.
};

/// Bends an arm or a leg towards the target. Returns the distance by which the end then misses it.
LISSOM_API Result<float> solve_two_bone_ik(const Skeleton& skeleton, PoseView pose,
                                           const TwoBoneIkOptions& options) noexcept;

struct AimIkOptions {
  CompactIndex bone;
  Vec3 target;  ///< In model space.
  Vec3 axis;    ///< The bone's own axis that faces. Zeros mean the skeleton's forward at rest.
  Vec3 up;      ///< In model space: the bone gains no tilt against it. Zeros take the shortest turn.
  /// The most degrees that it turns, from 0 to 180. Under 150, it lets go of a target that is behind it.
  float limit = 180;
  float weight = 1;  ///< From the pose as it is at 0 to the full effect at 1.
};

/// Turns a bone to face the target. Returns the degrees by which it then misses.
LISSOM_API Result<float> solve_aim_ik(const Skeleton& skeleton, PoseView pose,
                                      const AimIkOptions& options) noexcept;

struct ChainIkOptions {
  CompactIndex root;  ///< The first bone that turns; at most 63 above the tip.
  CompactIndex tip;
  Vec3 target;               ///< In model space.
  float limit = 180;         ///< The most degrees that each bone swings on its parent, from 0 to 180.
  int iterations = 32;       ///< The most rounds, from 1 to 256.
  float tolerance = 0.001F;  ///< Metres from the target at which it stops, in any convention.
  float weight = 1;          ///< From the pose as it is at 0 to the full effect at 1.
};

/// Bends a line of bones towards the target, by FABRIK. Returns the distance by which the tip then misses it.
LISSOM_API Result<float> solve_chain_ik(const Skeleton& skeleton, PoseView pose,
                                        const ChainIkOptions& options) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
