#pragma once
// The ranges of joints.
#include "authoring/ragdoll/body_plan.hpp"

namespace lissom::ragdoll {

/// The turn from a joint's angles of 0 to the middle of its ranges.
Quat centre_of(const BodyPlan& plan);
/// Half of each range, in radians about X, Y and Z.
Vec3 limits_of(const BodyPlan& plan);

/// Widens the ranges that the file does not give, so that they hold the figure's clips and its rest pose. A
/// body that went limp outside its range would snap into it. The plans have their parents.
Status widen_ranges(const Figure& figure, std::span<BodyPlan> plans);

}  // namespace lissom::ragdoll
