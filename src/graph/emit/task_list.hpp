#pragma once
// Update's last pass: turns a character's state into the tasks that make its pose.
#include "graph/state/cached_plan.hpp"
#include "graph/state/inertial_state.hpp"
#include "pose/tasks.hpp"

namespace lissom {

/// What a custom task is told of the node, or of the clip, that asked for it.
struct NodeCall {
  CustomTask task;
  const Tick* tick;
  const Instance* instance;
  const CompiledNode* node;
  RootMotion root;
  InertialBlend blend;
  const std::span<AuthoredCurve>* curves;
  float time;  ///< For `curves`.
};

/// Which pose a list is to make; by default, the character's.
struct PoseRequest {
  const Instance* instance = nullptr;  ///< With `node`, asks for that node's pose alone.
  NodeRef node;
  bool skips_own_blend = false;             ///< Leaves out the node's own inertial blend.
  InertialBlend correction;                 ///< Goes over the whole pose.
  const BoneGroup* barrier_pose = nullptr;  ///< Stands in for the barrier's input, which has been computed.
};

/// Holds the lists of a batch of characters, one after another.
class TaskList {
 public:
  TaskList(Arena& arena, const Demands& demands, std::size_t characters) noexcept;

  /// Makes room for the next batch.
  void clear() noexcept;
  /// The tasks refer to `tick`, and last until `clear`. At `lod`, some nodes pass their inputs through.
  std::span<const Task> emit(const Tick& tick, std::size_t lod, const PoseRequest& request) noexcept;

  /// The character's whole list, which also goes into the plan if it can be replayed.
  std::span<const Task> emit_and_record(const Tick& tick, CachedPlan& plan) noexcept;
  /// The list of a plan that is whole, with this frame's clip times.
  static std::span<const Task> replay(const Tick* tick, const CachedPlan& plan) noexcept {
    const std::span<Task> tasks = plan.get<Task>(CachedPlan::tasks);
    for (const ClipTime& clip : plan.get<ClipTime>(CachedPlan::clip_times))
      tasks[clip.task].time = within_clip(clip.playhead->time, clip.duration);
    for (NodeCall& call : plan.get<NodeCall>(CachedPlan::calls)) call.tick = tick;
    return tasks;
  }

  /// Of the last list.
  bool met_captured_blend() const noexcept { return met_captured_blend_; }

 private:
  friend class TaskPass;
  /// A task whose time follows a playhead.
  struct ClipTime {
    const Playhead* playhead;
    float duration;
    std::uint32_t task;
  };
  static float within_clip(double time, float duration) noexcept {
    return math::min(duration, math::max(0.0F, static_cast<float>(time)));
  }

  /// What a node asks for beyond its reservation is refused, and it gets a pose that exists.
  bool has_room(std::size_t inputs) const noexcept {
    return next_task_ != task_limit_ && static_cast<std::size_t>(input_limit_ - next_input_) >= inputs;
  }
  PoseId add_clip(const ClipEntry& clip, double time) noexcept;
  /// Needs room. `base`, if there is one, is the first input.
  PoseId combine(TaskKind kind, std::span<const WeightedPose> inputs, PoseId base = {}) noexcept;
  PoseId call(const NodeCall& call, PoseId pose, PoseId other) noexcept;
  PoseId with_curves(PoseId pose, const std::span<AuthoredCurve>& curves, double time) noexcept;
  Task& last() const noexcept { return next_task_[-1]; }
  void prune(PoseId output) noexcept;
  PoseId emit_node(const Tick& tick, const PoseRequest& request) noexcept;
  PoseId with_blend(TaskPass& pass, PoseId pose, const InertialBlend& blend) noexcept;

  std::size_t most_tasks_, most_inputs_;
  std::span<Task> tasks_;
  std::span<TaskInput> inputs_;
  std::span<NodeCall> calls_;
  std::span<WeightedPose> gathered_;
  std::span<PoseId> shared_;
  std::span<TaskIndex> renumbered_;

  Task *first_task_ = nullptr, *next_task_ = nullptr, *task_limit_ = nullptr;
  TaskInput *next_input_ = nullptr, *input_limit_ = nullptr;
  NodeCall* next_call_ = nullptr;
  std::size_t gathered_count_ = 0, read_count_ = 0, lod_ = 0;
  const PoseRequest* request_ = nullptr;
  PoseId main_pose_;  ///< For the outside poses of a post-process graph.
  bool is_probing_ = false, met_captured_blend_ = false;
  bool is_recording_ = false, is_recordable_ = false;
  std::size_t clip_time_count_ = 0;
  ClipTime clip_times_[32];
};

}  // namespace lissom
