#pragma once
// The SIMD kernels, as tables for the active instruction set. They expect a StandardFloatMode. `groups` is
// always how many bone groups to work on.
#include "clip/clip_data.hpp"
#include "pose/tasks.hpp"
#include "skeleton/sparse_pose.hpp"

namespace lissom {

/// Writes all rotations, and the translations and scales in `parts`: at least the clip's, and within
/// `groups`.
using Decoder = void (*)(const ClipData& clip, const Keyframes& keys, const BoneGroup* rest,
                         std::size_t groups, PoseParts parts, BoneGroup* out) noexcept;
Decoder decoder() noexcept;

/// How much of another pose the bones of some groups take: `weight` times their entry in `mask`, if any.
struct Influence {
  float weight = 1;
  const float* mask = nullptr;  ///< Padded to whole groups.
  std::size_t first_group = 0, end_group = 0;
};

struct TaskResult : SparsePose {
  /// Those that are still to come; `borrowed` if the groups are not ours to change or to free.
  std::uint32_t readers = 0;
  static constexpr std::uint32_t borrowed = UINT32_MAX;
  Keyframes keys;  ///< For a clip.
};

struct BlendInput;

struct BlendKernels {
  /// Copies all rotations, and the pose's own translations and scales.
  void (*copy)(const SparsePose& from, std::size_t groups, BoneGroup* to) noexcept;
  /// Makes `parts` the pose's own too, by copying from its background.
  void (*fill)(SparsePose& pose, PoseParts parts) noexcept;
  /// The weighted sum of `poses[input.task]`. Sets all of `out` but its `groups` pointer.
  void (*blend_tasks)(std::span<const TaskInput> inputs, const TaskResult* poses, std::size_t groups,
                      SparsePose& out) noexcept;
  /// Passes over weights that are not above 0, and divides the others by `total`.
  void (*blend_poses)(std::span<const BlendInput> inputs, float total, std::size_t groups,
                      BoneGroup* out) noexcept;
  /// These two change `base` in place. A bone with no influence keeps its bits.
  void (*layer)(SparsePose& base, const SparsePose& top, const Influence& influence) noexcept;
  void (*add)(SparsePose& base, const SparsePose& difference, const Influence& influence) noexcept;
  /// Writes all rotations, and the parts that `out` owns.
  void (*subtract)(const SparsePose& pose, const SparsePose& base, std::size_t groups,
                   const SparsePose& out) noexcept;
  /// Makes model-space rotations local again, for the bones that `mask` reaches or whose parent it does; for
  /// all if it is null. `out` may be `model`.
  void (*separate)(const SkeletonData& skeleton, const BoneGroup* model, const float* mask,
                   std::size_t groups, BoneGroup* out) noexcept;
};
const BlendKernels& blend_kernels() noexcept;

/// A pose of the whole skeleton, over its rest pose, and where its matrices go.
struct ModelJob {
  SparsePose pose;
  Matrix* out = nullptr;
};

struct ModelKernels {
  /// How many characters `run` works on side by side.
  std::size_t width;
  /// `scratch` holds model_scratch_size bytes, aligned to 64. `streaming` needs matrices aligned to 64 too.
  void (*run)(const SkeletonData& skeleton, std::span<const ModelJob> jobs, std::byte* scratch,
              bool streaming) noexcept;
};
const ModelKernels& model_kernels() noexcept;

/// Too few characters to share lanes are done one at a time, which needs no scratch.
inline constexpr std::size_t fewest_side_by_side = 3, most_side_by_side = 16;

constexpr std::size_t model_scratch_size(std::size_t bones, std::size_t jobs) noexcept {
  return jobs < fewest_side_by_side ? 0 : (bones + BoneGroup::width) * sizeof(Matrix) * most_side_by_side;
}

}  // namespace lissom
