#pragma once
#include "base/arena.hpp"
#include "pose/tasks.hpp"
#include "skeleton/sparse_pose.hpp"

namespace lissom {

class IntervalCache;

/// The most characters that are evaluated together.
inline constexpr std::size_t batch_size = 16;

/// Beyond its first `groups` a pose is at rest, and so are its translations and scales beyond `parts`.
struct PoseExtent {
  std::uint32_t groups = 0;
  PoseParts parts;
};

/// One character's tasks, and where its pose goes.
struct PoseJob {
  /// Inputs come before their readers, every task has a reader, and the last task is the output.
  std::span<const Task> tasks;
  /// The number of bones that the LOD keeps. The others keep their rest transforms.
  std::size_t bone_count = 0;
  /// Receives every bone's matrix by BoneIndex, unless it is null. It is aligned to 64 bytes.
  Matrix* model = nullptr;
  /// Receives every bone's local transform, unless it is null.
  BoneGroup* local = nullptr;
  /// Receives the extent of `local`, unless it is null.
  PoseExtent* extent = nullptr;
  /// Skin matrices are written only along with `model`.
  std::span<const SkinJob> skins;
};

/// What one character's list may need at most.
struct TaskLimits {
  std::size_t bones = 0;
  std::size_t tasks = 0;
  /// The number of poses alive at once, if each task's result is kept until its last reader has run.
  std::size_t poses = 0;
  /// The bytes of scratch memory that custom tasks need for a whole batch.
  std::size_t custom_scratch = 0;
};

/// The bytes of workspace that `execute` needs for `jobs` characters at once.
std::size_t workspace_size(const TaskLimits& limits, std::size_t jobs) noexcept;

/// Runs up to `batch_size` jobs of one skeleton. A job's bits do not depend on the others, on their number or
/// on the instruction set. `workspace` is aligned to 64 bytes, and keeps nothing between calls. `streaming`
/// says that the crowd's matrices are too many to stay in the processor's cache. `cache` may be null.
/// Matrices come out in the skeleton's convention; tasks and local poses are always in lissom's own.
void execute(const SkeletonData& skeleton, std::span<const PoseJob> jobs, const TaskLimits& limits,
             std::span<std::byte> workspace, bool streaming, IntervalCache* cache = nullptr) noexcept;

}  // namespace lissom
