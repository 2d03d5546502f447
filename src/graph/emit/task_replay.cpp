// Records a list of tasks that later frames would only repeat with other clip times, and replays it.
#include "graph/emit/task_list.hpp"

namespace lissom {

std::span<const Task> TaskList::emit_and_record(const Tick& tick, CachedPlan& plan) noexcept {
  const TaskInput* first_input = next_input_;
  const NodeCall* first_call = next_call_;
  is_recording_ = is_recordable_ = true;
  clip_time_count_ = 0;
  const std::span<const Task> tasks = emit(tick, tick.lod, {});
  is_recording_ = false;

  plan.stage = CachedPlan::Stage::update_only;
  if (!is_recordable_ || !plan.store(CachedPlan::clip_times, std::span(clip_times_, clip_time_count_)) ||
      !plan.store(CachedPlan::calls, std::span<const NodeCall>(first_call, next_call_)) ||
      !plan.store(CachedPlan::tasks, tasks) ||
      !plan.store(CachedPlan::inputs, std::span<const TaskInput>(first_input, next_input_))) {
    return tasks;
  }
  NodeCall* calls = plan.get<NodeCall>(CachedPlan::calls).data();
  for (Task& task : plan.get<Task>(CachedPlan::tasks)) {
    if (task.input_count > 0)
      task.inputs = &plan.get<TaskInput>(CachedPlan::inputs)[task.inputs - first_input];
    if (task.kind != TaskKind::custom) continue;
    NodeCall& call = calls[static_cast<const NodeCall*>(task.custom->arguments) - first_call];
    call.task.arguments = &call;
    task.custom = &call.task;
  }
  plan.stage = CachedPlan::Stage::whole;
  return tasks;
}

}  // namespace lissom
