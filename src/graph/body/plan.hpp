#pragma once
// A skeleton as the solver sees it: a trunk of joints, and goals that pull on it directly or through a limb.
// It is plain data with no padding, which a pack keeps.
#include "graph/body/settings.hpp"

namespace lissom::body_ik {

inline constexpr std::size_t max_joints = 64, max_goals = 16, max_rows = 56;

/// Joint 0 is no bone: its three coordinates move the root. As a carrier or a parent, it means model space.
///
/// Every joint has the character's axes at rest. Its coordinates are modified Rodrigues parameters, four
/// times the tangent of a quarter of the angle: they are close to radians, and need no trigonometry.
struct Joint {
  std::uint64_t chain = 1;  ///< A bit for itself and for each joint above it.
  CompactIndex bone;
  std::uint16_t parent = 0;
  Quat axes;  ///< In the bone's frame.
  Quat rest;  ///< The bone's local rotation at rest.
  Vec3 low, high;
  Vec3 ease;        ///< The square root of its compliance.
  float lever = 0;  ///< The furthest that it is from what it carries, in body sizes.
  std::uint32_t reserved = 0;
};

/// An arm or a leg. Vectors are in the frame of its root's parent.
struct RigLimb {
  CompactIndex root, joint, end;
  std::uint8_t planted = 0;
  std::uint8_t is_loose = 0;  ///< Its end is not under its knee.
  Vec3 fold;                  ///< As in Limb.
  Vec3 centre, centre_on_joint;
  Vec3 preferred_hinge;  ///< While the limb is along `centre`; zeros for none.
  Cone cone, comfort, least_bend, most_bend;
};

struct GoalPlan {
  RigLimb own_limb;  ///< It has no end if the goal pulls directly.
  /// Numbers in the node's list, or -1: the goal's own, and one on the limb's elbow or knee.
  std::int32_t effector_number = -1, pole_number = -1;
  Vec3 offset;               ///< In the units of the effector's bone.
  float force = 0;           ///< The most that it pulls in one iteration.
  std::uint8_t has_tip = 0;  ///< The point that is placed is not the limb's end.
  std::uint8_t joint = 0;    ///< The one that carries the limb or the bone.
  std::uint8_t carrier = 0;  ///< The joint that carries the target.
  std::int8_t leader = -1;   ///< The goal whose hand or foot carries the target.
};

/// The joints follow it, and then the goals.
struct PlanHeader {
  static constexpr std::uint32_t version = 1;

  std::uint32_t joint_count = 1, goal_count = 0;
  /// The body size in metres: about a leg's length, or with no limbs the reach of the furthest effector.
  float size = 0;
  /// The upper body's weight is at `chest_point` on this joint.
  std::uint32_t chest = 1;
  Vec3 chest_point;
  std::uint32_t reserved = 0;
};
static_assert(sizeof(PlanHeader) == 32 && sizeof(Joint) == 88 && sizeof(GoalPlan) == 116);

/// The balance has these, and each goal has its own.
inline constexpr std::size_t balance_rows = 2;
inline std::size_t rows_of(const GoalPlan& goal, const Settings& settings) {
  return goal.own_limb.end                                                         ? 2
         : settings.effectors[goal.effector_number].rotation != EndRotation::local ? 6
                                                                                   : 3;
}

/// Finds the trunk, the limbs and their limits. Empty, with an error, if the settings do not suit the rig.
/// The effectors' targets must have been prepared.
std::span<const std::byte> bake_plan(Settings& settings, NodeBuilder& builder);

}  // namespace lissom::body_ik
