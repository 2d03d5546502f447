#pragma once
// The SIMD kernels, as tables for the active instruction set. They expect a StandardFloatMode. `groups` is
// always how many bone groups to work on.
#include "pose/tasks.hpp"
#include "skeleton/sparse_pose.hpp"

namespace lissom {

/// Writes the clip's `parts` of `out`, and nothing else.
using Decoder = void (*)(const ClipData& clip, float time, const BoneGroup* rest, std::size_t groups,
                         BoneGroup* out) noexcept;
Decoder decoder() noexcept;

/// How much of another pose each bone takes: `weight` times its entry in `mask`, if there is one.
struct Influence {
  float weight = 1;
  const float* mask = nullptr;  ///< Padded to whole groups.
  GroupSet where = GroupSet::all();
};

struct BlendInput;

struct BlendKernels {
  void (*copy)(const BoneGroup* from, const PoseParts& parts, std::size_t groups, BoneGroup* to) noexcept;
  /// The weighted sum of `poses[input.task]`. Sets all of `out` but its `groups` pointer.
  void (*blend_tasks)(std::span<const TaskInput> inputs, const SparsePose* poses, std::size_t groups,
                      SparsePose& out) noexcept;
  /// Passes over weights that are not above 0, and divides the others by `total`.
  void (*blend_poses)(std::span<const BlendInput> inputs, float total, std::size_t groups,
                      BoneGroup* out) noexcept;
  /// These two change `base` in place. A bone with no influence keeps its bits.
  void (*layer)(SparsePose& base, const SparsePose& top, const Influence& influence,
                std::size_t groups) noexcept;
  void (*add)(SparsePose& base, const SparsePose& difference, const Influence& influence,
              std::size_t groups) noexcept;
  /// Writes the parts that `out` owns.
  void (*subtract)(const SparsePose& pose, const SparsePose& base, std::size_t groups,
                   const SparsePose& out) noexcept;
};
const BlendKernels& blend_kernels() noexcept;

/// A pose of the whole skeleton, over its rest pose, and where its matrices go.
struct ModelJob {
  SparsePose pose;
  Matrix* out = nullptr;
};

/// Makes a job's pose of one whose bones from `bone_count` on mean nothing. It may write to those.
void rest_beyond(const SkeletonData& skeleton, std::size_t bone_count, SparsePose& pose) noexcept;

struct ModelKernels {
  /// How many characters `run` works on side by side.
  std::size_t width;
  /// `scratch` holds model_scratch_size bytes, aligned to 64. `streaming` needs matrices aligned to 16 bytes.
  void (*run)(const SkeletonData& skeleton, std::span<const ModelJob> jobs, std::byte* scratch,
              bool streaming) noexcept;
};
const ModelKernels& model_kernels() noexcept;

/// Too few characters to share lanes are done one at a time, which needs no scratch.
inline constexpr std::size_t fewest_side_by_side = 3, most_side_by_side = 16;

constexpr std::size_t model_scratch_size(std::size_t bones, std::size_t jobs) noexcept {
  return jobs < fewest_side_by_side
             ? 0
             : group_count(bones) * BoneGroup::width * sizeof(Matrix) * most_side_by_side;
}

}  // namespace lissom
