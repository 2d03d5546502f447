#pragma once
// Poses that far characters take between them. A pose is a pure function of a list of tasks whose times and
// weights have been rounded, so a character's bits do not depend on whether it finds the pose or computes it.
#include <atomic>

#include "frame/data/buffer.hpp"
#include "lissom/character.hpp"
#include "pose/tasks.hpp"

namespace lissom {

/// A rounded copy of a list of tasks that any character could have.
struct RoundedTasks {
  static constexpr std::size_t most_tasks = 16, most_inputs = 24;

  /// Only fills in the key. False if the list is too long, or has a part that is one character's own: a node
  /// that changes the pose, or a stored pose in `own_memory`.
  bool describe(std::span<const Task> list, const PoseSharing& sharing, std::uint64_t context,
                std::span<const std::byte> own_memory) noexcept;
  /// Makes the list that `describe` has described.
  std::span<const Task> build(std::span<const Task> list, const PoseSharing& sharing) noexcept;

  std::size_t key_size = 0;
  std::uint64_t hash = 0;
  std::uint64_t key[2 + 2 * (most_tasks + most_inputs)];
  Task tasks[most_tasks];
  TaskInput inputs[most_inputs];
};

/// It is not written while any character refers to it.
struct SharedPose {
  void release() noexcept { references.fetch_sub(1, std::memory_order_release); }

  std::atomic<std::uint32_t> references{0};
  std::uint32_t key_size = 0;
  Matrix* model = nullptr;
  std::uint64_t key[std::extent_v<decltype(RoundedTasks::key)>];
};

/// One worker's poses. Only that worker looks in it, and any may release what it found.
class SharedPoseTable {
 public:
  /// Check the arena afterwards. `count` is a power of two.
  void allocate(Arena& arena, std::size_t count, std::size_t bones) noexcept;

  struct Found {
    SharedPose* pose = nullptr;  ///< Null if every place for it is in use.
    bool is_new = false;         ///< The caller has to compute it.
  };
  Found find(const RoundedTasks& wanted) noexcept;

  /// One for each job of a batch.
  std::span<RoundedTasks> lists;

 private:
  std::span<std::uint64_t> hashes_;
  std::span<SharedPose> poses_;
};

/// A crowd's tables, one for each worker.
struct SharedPoses {
  explicit SharedPoses(const Allocator& hosts) noexcept : arena(hosts), allocator(hosts) {}
  ~SharedPoses() { destroy_object(allocator, outgrown); }

  Arena arena;
  Allocator allocator;
  /// The smaller tables that these have replaced. They are kept because the host may hold views of their
  /// poses.
  SharedPoses* outgrown = nullptr;
  std::span<SharedPoseTable> tables;
  std::size_t count = 0, bones = 0;
};

}  // namespace lissom
