// A worker's part in evaluation.
#include <algorithm>

#include "frame/steps/worker.hpp"
#include "graph/emit/expressions.hpp"
#include "graph/inertial/blending.hpp"
#include "pose/kernels.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {

inline void Worker::join_batch(CharacterData& character, const PoseResults* results) noexcept {
  const SkeletonData* skeleton = &character.graph().host_skeleton.data();
  if (job_count_ == batch_ || posed_count_ == posed_.size() ||
      (posed_count_ > 0 && skeleton != skeleton_ && skeleton->fingerprint != skeleton_->fingerprint))
    flush();
  skeleton_ = skeleton;
  posed_[posed_count_++] = {&character, results, 0};
}

std::span<const SkinJob> Worker::queue_skins(const CharacterData& character) noexcept {
  const std::span<const Skin> skins = character.graph().host_skeleton.data().skins;
  const std::span<SkinJob> jobs = skins_.subspan(skin_count_, character.uses.skin_targets);
  skin_count_ += jobs.size();
  // A target's size was checked when it was set.
  for (const SkinTarget* target = character.skin_targets; SkinJob & job : jobs) {
    job = {&skins[target->skin], target->out.data()};
    ++target;
  }
  return jobs;
}

/// In evaluation, the step is the time from one pose to the next.
inline Tick& Worker::next_tick(CharacterData& character, float* curves) noexcept {
  Tick& tick = ticks_[job_count_] = character.tick();
  tick.dt = character.state.presentation.pose_seconds();
  tick.frames = static_cast<std::uint8_t>(character.state.presentation.pose_frames());
  tick.output_curves = curves;
  tick.model_cache = &model_cache_;
  tick.held_back = character.state.presentation.queued();
  if (tick.held_back != nullptr && character.kept_poses)
    tick.foothold = KeptPoses(character.graph(), character.kept_poses.at()).foothold;
  tick.world = character.world_in_use;
  return tick;
}

inline void Worker::queue(std::size_t level, std::span<const Task> tasks, const PoseResults& results,
                          PoseExtent* extent) noexcept {
  const std::size_t lod = math::min(level, skeleton_->bones_at_lod.size() - 1);
  jobs_[job_count_++] = {tasks, skeleton_->bones_at_lod[lod], results.model, results.local, extent};
}

std::span<const Task> Worker::emit_tasks(CharacterData& character, const Tick& tick) noexcept {
  CachedPlan& plan = character.memory.cached_plan;
  if (character.uses.correction || character.progress.has_paused) {
    return tasks_.emit(
        tick, tick.lod,
        {.correction = character.uses.correction ? character.correction_blend() : InertialBlend(),
         .barrier_pose = character.progress.has_paused ? character.memory.barrier.local : nullptr});
  }
  return plan.stage == CachedPlan::Stage::update ? tasks_.emit_and_record(tick, plan)
                                                 : tasks_.emit(tick, tick.lod, {});
}

LISSOM_INLINE std::span<const Task> Worker::tasks_and_curves(CharacterData& character,
                                                             float* curves) noexcept {
  const CachedPlan& plan = character.memory.cached_plan;
  const GraphData& graph = character.graph();
  const bool resumes = character.progress.has_paused;
  const bool replays = plan.stage == CachedPlan::Stage::whole && !resumes && !character.uses.correction;
  // Only nodes that are called read the tick.
  const Tick* tick =
      replays && plan.get<NodeCall>(CachedPlan::calls).empty() ? nullptr : &next_tick(character, curves);
  const std::span<const Task> tasks = replays ? TaskList::replay(tick, plan) : emit_tasks(character, *tick);
  if (const std::size_t count = graph.curve_rests.size(); count > 0) {
    std::copy_n(resumes ? character.memory.barrier.curves : curves_.mix(graph, tasks).data(), count, curves);
    if (graph.expressions.size() > 0) has_followups_ = true;
  }
  return tasks;
}

LISSOM_INLINE void Worker::evaluate(CharacterData& character, const PoseResults& results,
                                    PoseExtent* extent) noexcept {
  queue(character.state.update.lod, tasks_and_curves(character, results.curves), results, extent);
}

void Worker::pose_shared(CharacterData& character, PoseResults& results) noexcept {
  const CrowdData& crowd = character.crowd();
  SharedPoseTable& table = crowd.shared_poses->tables[index];
  RoundedTasks& rounded = table.lists[job_count_];
  const std::span<const Task> tasks = tasks_and_curves(character, results.curves);
  const std::uint8_t lod = character.state.update.lod;
  const PoseSharing& sharing = character.sharing;
  const Buffer& own = character.memory.buffer;
  if (!rounded.describe(tasks, sharing, std::uint64_t{crowd.graph_generation} << 8 | lod,
                        {own.at(), own.size()})) {
    results.share(nullptr);
    return queue(lod, tasks, results, nullptr);
  }
  const bool fits = skeleton_->bones.size() <= crowd.shared_poses->bones;
  const SharedPoseTable::Found found = fits ? table.find(rounded) : SharedPoseTable::Found();
  results.share(found.pose);
  if (found.pose == nullptr || found.is_new)
    queue(lod, rounded.build(tasks, sharing), {found.is_new ? found.pose->model : results.model}, nullptr);
}

void Worker::pose_to_barrier(CharacterData& character) noexcept {
  const GraphData& graph = character.graph();
  if (!character.plan.poses || !character.plan.is_due || !graph.barrier || character.progress.has_paused)
    return;
  const Instance& instance = graph.instance_of(graph.barrier);
  const CompiledNode& node = graph.node(graph.barrier);
  if (!has_bit(character.tick().visited(instance), node.id) || character.state.update.lod > node.max_lod)
    return;

  if (character.uses.correction) advance_correction(character);
  character.progress.has_paused = true;
  join_batch(character, nullptr);
  const PoseResults& results = character.memory.barrier;
  const Tick& tick = next_tick(character, results.curves);
  // The curves of the whole graph are computed now, since a stored pose has none to resume from.
  const InertialBlend correction = character.uses.correction ? character.correction_blend() : InertialBlend();
  const std::span<const float> curves = probe_.curves(tick, {.correction = correction}, tick.lod);
  std::copy(curves.begin(), curves.end(), results.curves);
  queue(tick.lod, tasks_.emit(tick, tick.lod, {.instance = &instance, .node = node.input}), results, nullptr);
}

void Worker::pose(CharacterData& character, bool to_back) noexcept {
  const FramePlan& plan = character.plan;
  CharacterState& state = character.state;
  if (character.uses.correction && plan.is_due && !character.progress.has_paused)
    advance_correction(character);
  const bool is_new = plan.is_due || state.presentation.shown() == Shown::nothing;
  const bool interpolated = state.presentation.shown() == Shown::interpolating;
  const PoseWork work = state.presentation.show(plan, character.uses.stale_results);
  if (!work.evaluates && !work.eases) return;
  // The kept poses are those from before the correction, and have been through these frames already.
  if (character.uses.correction && plan.replayed && interpolated && work.eases &&
      character.correction.clock.phase == InertialClock::captured)
    return;

  character.uses.stale_results = false;
  character.progress.wrote_back = to_back;
  if (work.evaluates && is_new) state.update.surroundings_were_seen = 1;
  PoseResults& results = to_back ? character.memory.outputs.back : character.memory.outputs.front;
  join_batch(character, &results);
  if (character.uses.shared_poses) {
    const bool has_own_parts = results.local != nullptr || character.uses.skin_targets > 0 ||
                               character.uses.correction || character.memory.outputs.has_pose_target();
    if (state.presentation.shown() == Shown::latest && !has_own_parts) return pose_shared(character, results);
    results.share(nullptr);
  }
  if (state.presentation.shown() == Shown::latest) {
    evaluate(character, results, nullptr);
  } else {
    pose_from_kept(character, results, work);
  }
  if (character.uses.skin_targets == 0) return;
  const bool eases = state.presentation.shown() != Shown::latest && work.eases;
  (eases ? eases_[ease_count_ - 1].skins : jobs_[job_count_ - 1].skins) = queue_skins(character);
}

void Worker::pose_from_kept(CharacterData& character, const PoseResults& results,
                            const PoseWork& work) noexcept {
  const KeptPoses kept(character.graph(), character.kept_poses.at());
  has_followups_ |= results.local != nullptr || !character.graph().curve_rests.empty();
  if (!work.eases) {
    // A snapshot of one pose holds both extents, and must not show what an earlier interpolation left there.
    if (character.state.presentation.kept_poses() == 1) kept.extents->target = {};
    return evaluate(character, {results.model, kept.shown_curves, kept.shown}, &kept.extents->shown);
  }
  if (work.evaluates) evaluate(character, {nullptr, kept.newest_curves, kept.newest}, &kept.extents->target);
  if (work.evaluates && work.part == 1) kept.extents->shown = {UINT32_MAX, PoseParts::all()};
  // Showing a kept pose again must leave the state as it is, and easing widens the extents that it is given.
  EasedExtents* extents = work.part > 0
                              ? kept.extents
                              : &(spare_extents_[ease_count_] = {kept.extents->shown, kept.extents->shown});
  eases_[ease_count_++] = {kept.shown, kept.newest, extents, work.part, results.model};
  posed_[posed_count_ - 1].part = work.part;
}

/// Replayed frames keep the pose from before the correction, and the first frame after them starts the blend.
void Worker::advance_correction(CharacterData& character) noexcept {
  InertialClock& clock = character.correction.clock;
  Tick tick = character.tick();
  tick.dt = character.state.presentation.pose_seconds();
  if (clock.phase == InertialClock::captured) {
    const WorldTransform& transform = tick.surroundings->transform;
    if (character.plan.replayed) return character.correction.replay(transform);
    // At a slow rate, the two transforms may be from different frames.
    if (character.state.schedule.every == 1) character.correction.hide_transform_jump(*tick.graph, transform);
    measure_offsets(probe_, tick, {}, character.correction_blend());
  }
  clock.advance(tick.dt);
  character.uses.correction = clock.phase != InertialClock::idle;
}

/// Nodes may write curves as they are evaluated, so the kept ones are read only after that. Expressions come
/// last, so that a binary one is never interpolated.
void Worker::follow_up(const Posed& posed) const noexcept {
  if (posed.results == nullptr) return;
  const GraphData& graph = posed.character->graph();
  if (posed.character->state.presentation.kept_poses() > 0) show_kept(posed);
  if (graph.expressions.size() > 0) apply_expressions(graph, posed.results->curves);
}

inline void Worker::show_kept(const Posed& posed) const noexcept {
  const CharacterData& character = *posed.character;
  const KeptPoses kept(character.graph(), character.kept_poses.at());
  if (posed.results->local != nullptr) std::copy_n(kept.shown, skeleton_->rest.size(), posed.results->local);
  for (std::size_t i = 0; i < character.graph().curve_rests.size(); ++i) {
    float& shown = kept.shown_curves[i];
    if (posed.part > 0)
      shown = posed.part == 1 ? kept.newest_curves[i] : math::lerp(shown, kept.newest_curves[i], posed.part);
    posed.results->curves[i] = shown;
  }
}

/// The matrices are in the host's convention already.
[[gnu::noinline]] void Worker::convert_results() const noexcept {
  for (const Posed& posed : posed_.first(posed_count_)) {
    if (posed.results == nullptr) continue;
    if (posed.results->local != nullptr)
      model_kernels().convert(*skeleton_->from_own, {posed.results->local, skeleton_->rest.size()});
    for (const ProbeCurves probe : posed.character->graph().host_probes.items()) {
      float &x = posed.results->curves[probe.x.value], &z = posed.results->curves[probe.z.value];
      // The two curves hold the host's two axes on the ground, in their order.
      const Vec3 place = skeleton_->to_host.point({x, 0, z});
      x = skeleton_->to_host.source(0) == 1 ? place.y : place.x;
      z = skeleton_->to_host.source(2) == 1 ? place.y : place.z;
    }
  }
}

void Worker::flush() noexcept {
  if (posed_count_ == 0) return;
  TaskLimits limits = limits_;
  limits.bones = skeleton_->bones.size();
  const std::span<std::byte> workspace(workspace_.at(), workspace_.size());
  if (job_count_ > 0)
    execute(*skeleton_, {jobs_, job_count_}, limits, workspace, streaming, &interval_cache_);
  if (ease_count_ > 0) ease(*skeleton_, eases_.first(ease_count_), workspace, streaming);
  for (const Posed& posed : posed_.first(has_followups_ ? posed_count_ : 0)) follow_up(posed);
  if (skeleton_->from_own != nullptr) convert_results();
  tasks_.clear();
  posed_count_ = job_count_ = ease_count_ = skin_count_ = 0;
  has_followups_ = false;
}

}  // namespace lissom
