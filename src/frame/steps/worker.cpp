#include "frame/steps/worker.hpp"

#include <algorithm>

#include "frame/steps/steps.hpp"
#include "graph/clips/root_motion.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

/// With the graph paused there are no weights but the montages' own.
RootMotion motion_of_montages(const Tick& tick) {
  RootMotion motion;
  if (tick.root_motion != RootMotionMode::everything && tick.root_motion != RootMotionMode::montages)
    return motion;
  for (const SlotPlay& play : tick.plays) {
    if (play.is_first_track) motion = motion + play.motion;
  }
  return motion;
}

}  // namespace

WorkerNeeds WorkerNeeds::with(const GraphData& graph) const noexcept {
  const Demands &a = demands, &b = graph.demands;
  return {
      {std::max(a.tasks, b.tasks), std::max(a.edges, b.edges), std::max(a.players, b.players),
       std::max(a.poses, b.poses), std::max(a.shared_nodes, b.shared_nodes), std::max(a.scratch, b.scratch)},
      std::max(nodes, graph.nodes.size()),
      std::max<std::size_t>(words, graph.word_count),
      std::max(curves, graph.curve_rests.size()),
      std::max(bones, graph.skeleton.bone_count()),
      std::max(state, graph.layout.size + InBetween::size(graph))};
}

Worker::Worker(const Allocator& allocator, const WorkerNeeds& needs, std::size_t batch) noexcept
    : arena_(allocator),
      limits_{needs.bones, needs.demands.tasks, needs.demands.poses, needs.demands.scratch},
      batch_(batch),
      updater_(arena_, needs.demands, needs.nodes, needs.words),
      tasks_(arena_, needs.demands, batch),
      probe_(arena_, needs.demands, 1),
      curves_(arena_, needs.demands, needs.curves),
      workspace_(allocator, std::max(workspace_size(limits_, batch), needs.state)) {}

void Worker::update(CharacterData& character) noexcept {
  FramePlan& plan = character.plan;
  if (std::exchange(plan.has_updated, true)) return;
  if (!plan.advances_montages) return pay_root_motion(character, nullptr);
  const Tick tick = character.tick();
  CharacterBody& body = character.body;
  const RootMotion motion =
      plan.updates ? updater_.run(tick, body.events, body.trace.weights != nullptr ? &body.trace : nullptr)
                   : motion_of_montages(tick);
  pay_root_motion(character, &motion);
  if (plan.updates && tick.graph->curve_readings.size() > 0) read_curves(character, tick);
  if (!plan.poses) character.state.has_shown = 0;
}

/// At full detail, so that what the next update decides does not depend on the LOD.
void Worker::read_curves(CharacterData& character, const Tick& tick) noexcept {
  probe_.clear();
  const std::span<const float> values = curves_.mix(*tick.graph, probe_.emit(tick, 0));
  for (const auto& [slot, curve] : tick.graph->curve_readings.items()) {
    character.pending_values()[slot] = math::clamp(values[curve], -largest_value, largest_value);
  }
}

void Worker::pose(CharacterData& character, bool to_back) noexcept {
  FramePlan& plan = character.plan;
  CharacterState& state = character.state;
  if (!plan.poses) return;
  const bool is_stale = std::exchange(character.has_stale_results, false);
  const bool evaluates = state.is_posed == 0 || (is_stale && state.has_shown == 0);
  const bool interpolates =
      state.interpolates != 0 && (evaluates || (state.has_shown != 0 && (is_stale || plan.part >= 0)));
  if (!evaluates && !interpolates) return;

  const SkeletonData* skeleton = &character.graph().skeleton.data();
  if (posed_count_ == batch_ ||
      (posed_count_ > 0 && skeleton != skeleton_ && skeleton->fingerprint != skeleton_->fingerprint))
    flush();
  skeleton_ = skeleton;
  plan.wrote_back = to_back;
  const PoseResults& results = to_back ? character.body.back : character.body.front;
  posed_[posed_count_++] = {&character, &results};
  has_followups_ |= (interpolates && results.local != nullptr) || character.skin_target_count > 0;
  if (!interpolates) return evaluate(character, results, nullptr);

  const InBetween between(character.graph(), character.interpolation);
  if (evaluates)
    evaluate(character, {nullptr, between.target_curves, between.target}, &between.extents->target);
  const bool is_first = std::exchange(state.has_shown, 1) == 0;
  if (is_first) between.extents->shown = {UINT32_MAX, PoseParts::all()};
  interpolate(character, results, is_first ? 1 : math::max(plan.part, 0.0F));
}

void Worker::evaluate(CharacterData& character, const PoseResults& results, PoseExtent* extent) noexcept {
  const Tick& tick = ticks_[job_count_] = character.tick();
  const std::size_t lod = character.state.lod;
  const std::span<const Task> tasks = tasks_.emit(tick, lod);
  jobs_[job_count_++] = {tasks, skeleton_->bones_at_lod[math::min(lod, skeleton_->bones_at_lod.size() - 1)],
                         results.model, results.local, extent};
  character.state.is_posed = 1;
  if (tick.graph->curve_rests.empty()) return;
  const std::span<const float> values = curves_.mix(*tick.graph, tasks);
  std::copy(values.begin(), values.end(), results.curves);
}

void Worker::interpolate(CharacterData& character, const PoseResults& results, float part) noexcept {
  const InBetween between(character.graph(), character.interpolation);
  eases_[ease_count_++] = {between.shown, between.target, between.extents, part, results.model};
  for (std::size_t i = 0; i < character.graph().curve_rests.size(); ++i) {
    float& shown = between.shown_curves[i];
    results.curves[i] = shown =
        part == 1 ? between.target_curves[i] : math::lerp(shown, between.target_curves[i], part);
  }
}

void Worker::flush() noexcept {
  if (posed_count_ == 0) return;
  TaskLimits limits = limits_;
  limits.bones = skeleton_->bones.size();
  const std::span<std::byte> workspace(workspace_.at(), workspace_.size());
  // Matrices that are read again at once have to stay in cache.
  const bool streams = streaming && !has_followups_;
  if (job_count_ > 0) execute(*skeleton_, {jobs_, job_count_}, limits, workspace, streams);
  if (ease_count_ > 0) ease(*skeleton_, {eases_, ease_count_}, workspace, streams);
  for (const auto& [character, results] : std::span(posed_, has_followups_ ? posed_count_ : 0)) {
    if (character->state.interpolates != 0 && results->local != nullptr) {
      std::copy_n(character->interpolation.at<BoneGroup>(), skeleton_->rest.size(), results->local);
    }
    character->write_skins(results->model);
  }
  tasks_.clear();
  posed_count_ = job_count_ = ease_count_ = 0;
  has_followups_ = false;
}

}  // namespace lissom
