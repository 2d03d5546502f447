#pragma once
#include "graph/body/work.hpp"

namespace lissom::body_ik {

/// A GoalHistory for each goal, then each joint's last change.
inline std::size_t history_size(const Rig& rig) {
  return rig.goals.size() * sizeof(GoalHistory) + rig.joints.size() * sizeof(Vec3);
}

/// Moves the body in `pass.pose`, and keeps its history in the node's extra state.
void solve(const Settings& settings, const Rig& rig, Pace pace, const PosePass& pass, Work& work);

}  // namespace lissom::body_ik
