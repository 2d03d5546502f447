#pragma once
// Takes scales to model space and back, in place, for the layers that blend them there.
#include "skeleton/skeleton_data.hpp"

namespace lissom {

/// Multiplies scales down the hierarchy.
void accumulate_scales(const SkeletonData& skeleton, PoseView pose) noexcept;
/// Undoes accumulate_scales. Under a parent with no size, a bone takes its scale from `fallback`.
void separate_scales(const SkeletonData& skeleton, PoseView pose, ConstPoseView fallback) noexcept;
/// Copies the scale of each bone that `mask` reaches or whose parent it reaches. A null mask reaches every
/// bone.
void copy_reached_scales(const SkeletonData& skeleton, ConstPoseView from, const float* mask,
                         PoseView to) noexcept;

}  // namespace lissom
