#pragma once
// Rotations and scales multiplied down the hierarchy, for blends in model space. All work in place.
#include "skeleton/skeleton_data.hpp"

namespace lissom {

void accumulate_rotations(const SkeletonData& skeleton, PoseView pose) noexcept;
/// Undoes accumulate_rotations, and normalises.
void separate_rotations(const SkeletonData& skeleton, PoseView pose) noexcept;

void accumulate_scales(const SkeletonData& skeleton, PoseView pose) noexcept;
/// Undoes accumulate_scales. Under a parent with no size, a bone takes its scale from `fallback`.
void separate_scales(const SkeletonData& skeleton, PoseView pose, ConstPoseView fallback) noexcept;

}  // namespace lissom
