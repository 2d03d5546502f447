#pragma once
// Moves the root and turns the trunk's joints until the goals are within reach.
#include "graph/body/work.hpp"

namespace lissom::body_ik {

/// Takes each joint's matrix and orientation from the pose.
void measure_trunk(const Rig& rig, const ControlledPose& pose, Work& work);
/// After `measure_trunk` on the input pose: starts each joint there.
void start_trunk(const Rig& rig, const ControlledPose& pose, Work& work);
/// Finds each joint's `change`.
void solve_trunk(const Rig& rig, float balance, Work& work);
/// Writes the changes in rotation into the pose.
void turn_trunk(const Rig& rig, const ControlledPose& pose, const Work& work);

}  // namespace lissom::body_ik
