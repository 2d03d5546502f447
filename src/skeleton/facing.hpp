#pragma once
// Which way a skeleton faces at rest. Each result is a unit vector on the ground.
#include "skeleton/skeleton_data.hpp"

namespace lissom {

/// For a body whose left is towards `left`. Rest poses are seldom quite square, so within 20 degrees of a
/// model axis it is that axis. +Z if `left` is vertical.
Vec3 forward_of_left(Vec3 left) noexcept;

/// From where the bones named left and right are, checked against toes and eyes; +Z if there are none. The
/// skeleton needs its names and rest matrices.
Vec3 guess_forward(const SkeletonData& skeleton) noexcept;

}  // namespace lissom
