#pragma once
// The same work done by ozz-animation. Where it is not installed, each Player is empty.
#include "rig.hpp"

namespace lissom::bench {

struct Player {
  Step step;
  /// One character's model-space matrices after the last step, by BoneIndex.
  std::function<std::vector<Matrix>(std::size_t character)> pose;
};

bool has_ozz();

/// Samples four clips, blends them in one job, and computes model-space matrices. With `two_jobs` it
/// normalises the blend before it lays the fourth clip over it, as we do: slower, and meant for checking
/// poses.
Player ozz_frame(const Rig& rig, const std::vector<Playback>& playbacks, bool two_jobs = false);

/// Samples each character's first clip into one local pose; `pose` is the last character's.
Player ozz_sample(const Rig& rig, const std::vector<Playback>& playbacks, Playing playing);

/// The furthest apart, in metres, that two poses put a bone or a point 3 cm along one of its axes.
float pose_gap(std::span<const Matrix> ours, std::span<const Matrix> theirs);

/// Ends the benchmark if `gap` is more than ozz's coarser compression explains.
void expect_same_poses(const Row& row, float gap);

}  // namespace lissom::bench
