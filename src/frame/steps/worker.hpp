#pragma once
#include "frame/data/crowd_data.hpp"
#include "graph/emit/model_cache.hpp"
#include "graph/update/updater.hpp"
#include "pose/interval_cache.hpp"

namespace lissom {

/// The working memory of one thread, with the steps that use it. Those of update are in updating.cpp, and
/// those of evaluation in posing.cpp.
class Worker {
 public:
  /// Check `failed` afterwards.
  Worker(const Allocator& allocator, const WorkerNeeds& needs, std::size_t batch) noexcept;
  bool failed() const noexcept { return arena_.failed() || !workspace_ || lacks_cache_; }

  /// Plays the frames that the character has skipped, with the inputs that it had before them.
  void catch_up(CharacterData& character, EventList& events) noexcept;
  /// Runs this frame's update, if it has one that has not run yet, and works out the frame's root motion.
  void update(CharacterData& character) noexcept;

  /// Queues the pose that goes into the graph's barrier, which is there after `flush`.
  void pose_to_barrier(CharacterData& character) noexcept;
  /// Queues the frame's pose, which is there after `flush`. Where readers must not see it yet, it goes to the
  /// back buffers.
  void pose(CharacterData& character, bool to_back) noexcept;
  void flush() noexcept;

  PoseProbe& probe() noexcept { return probe_; }
  /// Between frames: room for any one character's snapshot.
  std::byte* spare_memory() const noexcept { return workspace_.at(); }

  bool streaming = false;
  std::size_t index = 0;  ///< Among its crowd's.

 private:
  struct Posed {
    CharacterData* character;
    const PoseResults* results;  ///< Null for a pose at the barrier.
    float part;                  ///< As PoseWork has it.
  };
  void update_in_full(CharacterData& character) noexcept;
  Updater::Outcome run_update(CharacterData& character, const Tick& tick, EventList& events) noexcept;
  void look_ahead(CharacterData& character, Tick tick) noexcept;

  void join_batch(CharacterData& character, const PoseResults* results) noexcept;
  Tick& next_tick(CharacterData& character, float* curves) noexcept;
  void queue(std::size_t level, std::span<const Task> tasks, const PoseResults& results,
             PoseExtent* extent) noexcept;
  std::span<const Task> emit_tasks(CharacterData& character, const Tick& tick) noexcept;
  std::span<const Task> tasks_and_curves(CharacterData& character, float* curves) noexcept;
  void pose_shared(CharacterData& character, PoseResults& results) noexcept;
  void evaluate(CharacterData& character, const PoseResults& results, PoseExtent* extent) noexcept;
  void pose_from_kept(CharacterData& character, const PoseResults& results, const PoseWork& work) noexcept;
  std::span<const SkinJob> queue_skins(const CharacterData& character) noexcept;
  void follow_up(const Posed& posed) const noexcept;
  void show_kept(const Posed& posed) const noexcept;
  void convert_results() const noexcept;
  void advance_correction(CharacterData& character) noexcept;

  Arena arena_;
  TaskLimits limits_;
  std::size_t batch_;
  Buffer workspace_;
  Buffer cache_memory_;
  IntervalCache interval_cache_;
  bool lacks_cache_;
  ModelCache model_cache_;
  PoseProbe probe_;
  Updater updater_;
  TaskList tasks_;
  CurveMixer curves_;

  const SkeletonData* skeleton_ = nullptr;  ///< The batch's, in the crowd's convention.
  std::size_t posed_count_ = 0, job_count_ = 0, ease_count_ = 0, skin_count_ = 0;
  bool has_followups_ = false;
  /// A batch ends when it has enough task lists to fill the lanes. At slow update rates it then also holds
  /// several times as many characters that only interpolate.
  std::span<Posed> posed_;
  std::span<EaseJob> eases_;
  std::span<SkinJob> skins_;
  Tick ticks_[batch_size];
  PoseJob jobs_[batch_size];
  EasedExtents spare_extents_[batch_size];
};

}  // namespace lissom
