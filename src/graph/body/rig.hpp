#pragma once
// A plan, joined to its node's effectors and to paths through the skeleton.
#include "graph/body/plan.hpp"

namespace lissom::body_ik {

struct Goal : GoalPlan {
  const Effector* effector = nullptr;  ///< Null for a hand or a foot that only stays.
  const Effector* pole = nullptr;      ///< One on the limb's elbow or knee.
  const RigLimb* limb = nullptr;
  BonePath path;   ///< To the effector's bone, or else to the limb's end.
  BonePath upper;  ///< From the limb's root to its joint's parent.
  /// From the limb's root to its end's parent. A loose end has its whole path.
  BonePath carriers;
};

struct Rig : PlanHeader {
  /// Reports what is wrong, and then leaves no goals.
  void prepare(Settings& settings, NodeBuilder& builder);

  std::span<const Joint> joints;
  std::span<const Goal> goals;
  BonePath above;  ///< To the root's parent.
  /// Limbs finish exactly, so a trunk that only limbs pull on needs few of these.
  int iterations = 7, sweeps = 3;

 private:
  /// False if the blob is not a sound plan for these settings.
  bool open(std::span<const std::byte> blob, const Settings& settings, NodeBuilder& builder);
};

}  // namespace lissom::body_ik
