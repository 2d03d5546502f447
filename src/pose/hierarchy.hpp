#pragma once
// Rotations and scales multiplied down the hierarchy, for blends in model space. All work in place.
// BlendKernels::separate undoes the first.
#include "skeleton/skeleton_data.hpp"

namespace lissom {

void accumulate_rotations(const SkeletonData& skeleton, PoseView pose) noexcept;

void accumulate_scales(const SkeletonData& skeleton, PoseView pose) noexcept;
/// Undoes accumulate_scales. Under a parent with no size, a bone takes its scale from `fallback`.
void separate_scales(const SkeletonData& skeleton, PoseView pose, ConstPoseView fallback) noexcept;
/// For the bones that `mask` reaches or whose parent it does; for all if it is null.
void copy_reached_scales(const SkeletonData& skeleton, ConstPoseView from, const float* mask,
                         PoseView to) noexcept;

}  // namespace lissom
