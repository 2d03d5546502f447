#pragma once
// A skeleton as the solver sees it: a trunk of joints, and goals that pull on it directly or through a limb.
#include "graph/body/settings.hpp"

namespace lissom::body_ik {

inline constexpr std::size_t max_joints = 64, max_goals = 16, max_rows = 56;

/// Joint 0 is no bone: its three coordinates move the root. As a carrier or a parent, it means model space.
///
/// Every joint has the character's axes at rest. Its coordinates are modified Rodrigues parameters, four
/// times the tangent of a quarter of the angle: they are close to radians, and need no trigonometry.
struct Joint {
  CompactIndex bone;
  std::uint8_t parent = 0;
  std::uint64_t chain = 1;  ///< A bit for itself and for each joint above it.
  Quat axes;                ///< In the bone's frame.
  Quat rest;                ///< The bone's local rotation at rest.
  Vec3 low, high;
  Vec3 ease;        ///< The square root of its compliance.
  float lever = 0;  ///< The furthest that it is from what it carries, in body sizes.
};

/// An arm or a leg. Vectors are in the frame of its root's parent.
struct RigLimb : NamedLimb {
  /// From the root to the end's parent. A loose end, which is not under the knee, has its whole path.
  BonePath carriers;
  bool is_loose = false;
  Vec3 centre, centre_on_joint;
  Vec3 preferred_hinge;  ///< While the limb is along `centre`; zeros for none.
  Cone cone, comfort, least_bend, most_bend;
};

struct Goal {
  const Effector* effector = nullptr;  ///< Null for a hand or a foot that only stays.
  const Effector* pole = nullptr;      ///< One on the limb's elbow or knee.
  const RigLimb* limb = nullptr;
  BonePath path;             ///< To the effector's bone, or else to the limb's end.
  Vec3 offset;               ///< In that bone's units.
  bool has_tip = false;      ///< The point that is placed is not the limb's end.
  std::uint8_t joint = 0;    ///< The one that carries the limb or the bone.
  std::uint8_t carrier = 0;  ///< The joint that carries the target.
  std::int8_t leader = -1;   ///< The goal whose hand or foot carries the target.
  float force = 0;           ///< The most that it pulls in one iteration.
};

struct Rig {
  /// Reports what is wrong, and then leaves no goals.
  void prepare(Settings& settings, NodeBuilder& builder);

  std::span<Joint> joints;
  std::span<Goal> goals;
  BonePath above;  ///< To the root's parent.
  /// The body size in metres: about a leg's length, or with no limbs the reach of the furthest effector.
  float size = 0;
  Vec3 forward;
  /// The upper body's weight is at `chest_point` on this joint.
  std::uint8_t chest = 1;
  Vec3 chest_point;
  /// Limbs finish exactly, so a trunk that only limbs pull on needs few of these.
  int iterations = 7, sweeps = 3;
};

}  // namespace lissom::body_ik
