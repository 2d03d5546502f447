#pragma once
// Bends and swings one arm or leg, once the trunk has been placed.
#include "graph/body/work.hpp"

namespace lissom::body_ik {

/// Fills in `wish.limb` and `wish.animated` from the input pose. It needs the goal's `grip`.
void measure_limb(const Goal& goal, const ControlledPose& pose, const JointWork& parent, GoalWork& wish);

/// The way from the tip's place to the nearest point that the limb's length allows, in model space.
Vec3 shortfall(const GoalWork& wish, const JointWork& parent);

/// The same for the limb's length and its cone.
Vec3 shortfall(const RigLimb& limb, const GoalWork& wish, const JointWork& parent);

/// What an effector on the elbow or knee asks for.
struct Pole {
  Vec3 place;
  float strength = 0;
};

void reach(const Goal& goal, const GoalWork& wish, const Pole& pole, const JointWork& parent, Pace pace,
           GoalHistory& history, const ControlledPose& pose);

}  // namespace lissom::body_ik
