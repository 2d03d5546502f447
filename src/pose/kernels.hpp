#pragma once
// The SIMD kernels, as tables for the active instruction set. They expect a StandardFloatMode. `groups` is
// always the number of bone groups to work on.
#include "clip/clip_data.hpp"
#include "pose/tasks.hpp"
#include "skeleton/sparse_pose.hpp"

namespace lissom {

struct PoseMap;

struct DecodeKernels {
  /// Writes all rotations, and the translations and scales in `parts`. `parts` must cover the clip's own, as
  /// far as `groups` reaches.
  void (*decode)(const ClipData& clip, FramePosition position, const BoneGroup* rest, std::size_t groups,
                 PoseParts parts, BoneGroup* out) noexcept;
  /// Writes the clip's `interval_size` bytes. Sampling them gives the same bits as `decode`.
  void (*unpack_interval)(const ClipData& clip, std::uint32_t frame, const BoneGroup* rest,
                          PoseRow* out) noexcept;
};
const DecodeKernels& decode_kernels() noexcept;

/// A pose that a kernel reads. If `groups` is null it is a sample of a clip, which the kernel interpolates
/// from `interval`; `own` is then the clip's `parts`.
struct Operand : SparsePose {
  const PoseRow* interval = nullptr;
  const GroupRotations* rotations = nullptr;
  float fraction = 0;
};

struct alignas(cache_line) TaskResult : Operand {
  /// The count of a result that has no pose slot to change or to free: a stored pose, or a clip in the cache.
  static constexpr std::uint32_t borrowed = UINT32_MAX;
  /// The number of tasks that have yet to read it.
  std::uint32_t readers = 0;
};

struct BlendInput;

/// How much of another pose the bones of some groups take: `weight` times their entry in `mask`, if any.
struct Influence {
  float weight = 1;
  const float* mask = nullptr;  ///< Padded to whole groups.
  std::size_t first_group = 0, end_group = 0;
};

struct BlendKernels {
  /// Copies all rotations, and the translations and scales in `parts`.
  void (*copy)(const Operand& from, std::size_t groups, PoseParts parts, BoneGroup* to) noexcept;
  /// Makes `parts` the pose's own too, by copying from its background.
  void (*fill)(SparsePose& pose, PoseParts parts) noexcept;
  /// Gives up the last own translations and scales, as far as they equal the background's.
  void (*trim)(SparsePose& pose) noexcept;
  /// The weighted sum of two or more `poses[input.task]`. Sets all of `out` but its `groups` pointer, which
  /// may be the first input's.
  void (*blend_tasks)(std::span<const TaskInput> inputs, const TaskResult* poses, std::size_t groups,
                      Operand& out) noexcept;
  /// Skips weights that are not above 0, and divides the others by `total`. `out` may be any input.
  void (*blend_poses)(std::span<const BlendInput> inputs, float total, std::size_t groups,
                      BoneGroup* out) noexcept;
  /// These three change `base` in place. A bone with no influence keeps its bits.
  void (*layer)(SparsePose& base, const Operand& top, const Influence& influence) noexcept;
  void (*add_rotations)(BoneGroup* base, const BoneGroup* difference, const Influence& influence) noexcept;
  void (*add_vectors)(SparsePose& base, const SparsePose& difference, const Influence& influence) noexcept;
  /// Writes all rotations, and the parts that `out` owns.
  void (*subtract)(const SparsePose& pose, const SparsePose& base, std::size_t groups,
                   const SparsePose& out) noexcept;
};
const BlendKernels& blend_kernels() noexcept;

/// Kernels for blends in model space. They touch rotations alone, and their output may be their input.
struct HierarchyKernels {
  /// Multiplies rotations down the hierarchy.
  void (*accumulate)(const SkeletonData& skeleton, const BoneGroup* local, std::size_t groups,
                     BoneGroup* out) noexcept;
  /// Makes model-space rotations local again, for each bone that `mask` reaches or whose parent it reaches. A
  /// null mask reaches every bone.
  void (*separate)(const SkeletonData& skeleton, const BoneGroup* model, const float* mask,
                   std::size_t groups, BoneGroup* out) noexcept;
  /// The number of first groups in which a layer gives other rotations in model space than in local space.
  /// The two agree on a bone that, like its parent, takes either nothing or everything from the layer.
  std::size_t (*groups_affected)(const SkeletonData& skeleton, const float* mask, float weight,
                                 std::size_t groups) noexcept;
};
const HierarchyKernels& hierarchy_kernels() noexcept;

/// A pose of the whole skeleton, over its rest pose, and where its matrices go.
struct ModelJob {
  SparsePose pose;
  Matrix* out = nullptr;
  std::span<const SkinJob> skins;
};

struct ModelKernels {
  /// The number of characters that `run` works on side by side.
  std::size_t width;
  /// `scratch` holds model_scratch_size bytes, aligned to 64. `streaming` needs `out` aligned to 64 too.
  /// `map` is null, or converts the poses to the skeleton's convention as they are read.
  void (*run)(const SkeletonData& skeleton, std::span<const ModelJob> jobs, std::byte* scratch,
              bool streaming, const PoseMap* map) noexcept;
  /// Converts a whole local pose in place.
  void (*convert)(const PoseMap& map, std::span<BoneGroup> groups) noexcept;
};
const ModelKernels& model_kernels() noexcept;

/// Too few characters to share lanes are done one at a time, which needs no scratch.
inline constexpr std::size_t fewest_side_by_side = 3, most_side_by_side = 16;

constexpr std::size_t model_scratch_size(std::size_t bones, std::size_t jobs) noexcept {
  return jobs < fewest_side_by_side ? 0 : (bones + BoneGroup::width) * sizeof(Matrix) * most_side_by_side;
}

}  // namespace lissom
