#include "graph/inertial/probe.hpp"

#include <algorithm>

#include "graph/state/previous_inputs.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {

PoseProbe::PoseProbe(Arena& arena, const Demands& demands, const TaskLimits& limits, std::size_t curves,
                     std::size_t state, std::span<std::byte> workspace) noexcept
    : limits_(limits),
      workspace_(workspace),
      tasks_(arena, demands, 1),
      curves_(arena, demands, curves),
      model_cache_(arena, limits.bones),
      poses_(arena.array<BoneGroup>(2 * group_count(limits.bones))),
      state_(arena.array<std::byte>(state, cache_line)) {}

std::byte* PoseProbe::copy_state(const Tick& tick) noexcept {
  const GraphData& graph = *tick.graph;
  const StateLayout& layout = graph.layout;
  std::byte* copy = state_.data();
  const auto take = [&](std::size_t from, std::size_t to) {
    std::copy(tick.state + from, tick.state + to, copy + from);
  };
  // Of the pending values, only the readings are the worker's.
  for (const GraphReading& reading : graph.readings.items()) {
    const std::size_t at = layout.pending_values + reading.slot * sizeof(float);
    take(at, at + sizeof(float));
  }
  take(layout.values, layout.montages);
  take(layout.blends, layout.host_inputs);
  const std::size_t bones = graph.skeleton.bone_count();
  for (std::size_t i = 0; i < graph.host_inputs.size(); ++i) {
    HostInput::in(tick.state + layout.host_inputs, i, bones)
        .copy_frozen_to(HostInput::in(copy + layout.host_inputs, i, bones), bones);
  }
  if (tick.uses_previous_inputs) tick.previous_inputs->write_to(graph, copy);
  return copy;
}

ConstPoseView PoseProbe::pose(const Tick& tick, const PoseRequest& request, float ahead,
                              std::size_t which) noexcept {
  // Nodes such as dynamics write their state as they are evaluated.
  Tick probing = tick;
  probing.state = copy_state(tick);
  probing.purpose = TickPurpose::probe;
  probing.time_offset = ahead;
  probing.output_curves = nullptr;
  probing.model_cache = &model_cache_;

  const SkeletonData& skeleton = tick.graph->skeleton.data();
  TaskLimits limits = limits_;
  limits.bones = skeleton.bones.size();
  tasks_.clear();
  const PoseJob job{
      .tasks = tasks_.emit(probing, tick.lod, request),
      .bone_count = skeleton.bones_at_lod[math::min<std::size_t>(tick.lod, skeleton.bones_at_lod.size() - 1)],
      .local = &poses_[which * poses_.size() / 2]};
  execute(skeleton, {&job, 1}, limits, workspace_, false);
  return {job.local, limits.bones};
}

std::span<const float> PoseProbe::curves(const Tick& tick, const PoseRequest& request,
                                         std::size_t lod) noexcept {
  if (tick.graph->curve_rests.empty()) return {};
  Tick probing = tick;
  if (tick.uses_previous_inputs) probing.state = copy_state(tick);
  tasks_.clear();
  return curves_.mix(*tick.graph, tasks_.emit(probing, lod, request));
}

bool PoseProbe::meets_captured_blend(const Tick& tick, const PoseRequest& request) noexcept {
  tasks_.clear();
  tasks_.emit(tick, 0, request);
  return tasks_.met_captured_blend();
}

}  // namespace lissom
