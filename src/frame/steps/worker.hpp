#pragma once
#include "frame/data/character_data.hpp"
#include "graph/emit/curves.hpp"
#include "graph/emit/task_list.hpp"
#include "pose/executor.hpp"

namespace lissom {

/// The most that any of a crowd's graphs asks of a worker.
struct WorkerNeeds {
  WorkerNeeds with(const GraphData& graph) const noexcept;
  bool operator==(const WorkerNeeds&) const = default;

  Demands demands;
  std::size_t nodes = 0, words = 0, curves = 0, bones = 0, state = 0;
};

/// The working memory of one thread, with the steps that use it.
class Worker {
 public:
  /// Check `failed` afterwards.
  Worker(const Allocator& allocator, const WorkerNeeds& needs, std::size_t batch) noexcept;
  bool failed() const noexcept { return arena_.failed() || !workspace_; }

  void update(CharacterData& character) noexcept;
  /// Queues the frame's pose, which is there after `flush`. Where readers must not see it yet, it goes to the
  /// back buffers.
  void pose(CharacterData& character, bool to_back) noexcept;
  void flush() noexcept;
  /// Between frames: room for any one character's state and poses.
  std::byte* spare_state() const noexcept { return workspace_.at(); }

  bool streaming = false;

 private:
  struct Posed {
    CharacterData* character;
    const PoseResults* results;
  };
  void evaluate(CharacterData& character, const PoseResults& results, PoseExtent* extent) noexcept;
  void interpolate(CharacterData& character, const PoseResults& results, float part) noexcept;
  void read_curves(CharacterData& character, const Tick& tick) noexcept;

  Arena arena_;
  TaskLimits limits_;
  std::size_t batch_;
  Updater updater_;
  TaskList tasks_, probe_;
  CurveMixer curves_;
  Buffer workspace_;

  const SkeletonData* skeleton_ = nullptr;
  std::size_t posed_count_ = 0, job_count_ = 0, ease_count_ = 0;
  bool has_followups_ = false;
  Posed posed_[batch_size];
  Tick ticks_[batch_size];
  PoseJob jobs_[batch_size];
  EaseJob eases_[batch_size];
};

}  // namespace lissom
