#include "graph/emit/task_list.hpp"

#include <algorithm>

#include "clip/clip_data.hpp"
#include "graph/emit/curves.hpp"
#include "graph/emit/mirrors.hpp"
#include "graph/state/host_inputs.hpp"
#include "pose/executor.hpp"

namespace lissom {
namespace {

const NodeCall& call_of(const CustomTask& task) { return *static_cast<const NodeCall*>(task.arguments); }

template <bool under_mirror>
void evaluate_nodes(std::span<const CustomCall> calls, std::span<std::byte> scratch) {
  alignas(PosePass) std::byte room[batch_size * sizeof(PosePass)];
  auto* passes = reinterpret_cast<PosePass*>(room);
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const NodeCall& call = call_of(*calls[i].task);
    new (passes + i) PosePass(pass_at(*call.tick, *call.instance, *call.node), calls[i].pose, calls[i].other);
  }
  if (under_mirror) return evaluate_under_mirror({passes, calls.size()}, scratch);
  call_of(*calls[0].task).node->type->evaluate({passes, calls.size()}, scratch);
}

void change_curves(const CustomTask& task, CurveValues& curves) {
  const NodeCall& call = call_of(task);
  CurvePass pass(pass_at(*call.tick, *call.instance, *call.node), curves);
  call.node->type->change_curves(detail::settings_at(pass), detail::state_at(pass), pass);
}

void blend_curves(const CustomTask& task, CurveValues& curves) {
  const InertialBlend& blend = call_of(task).blend;
  const float* kept = blend.curves(curves.graph);
  for (std::size_t i = 0; i < curves.graph.curve_rests.size(); ++i) {
    float& value = curves.values[i];
    const float fresh = std::isnan(value) ? curves.graph.curve_rests[i] : value;
    const bool is_captured = blend.clock->phase == InertialClock::captured;
    float blended = is_captured ? kept[i] : fresh + kept[i] * blend.clock->offset_weight();
    // A foot lock under a captured pose runs on, and needs its own contacts. Later a footfall may be over
    // before the blend is. At a half, the lock goes by the foot's height and speed.
    if (!curves.graph.contact_ankles.empty() && curves.graph.contact_ankles[i])
      blended = is_captured ? fresh : math::clamp(blended, fresh / 2, 1.0F);
    // A curve that neither pose has stays absent, so that it overrides no other in a layer.
    if (blended != fresh) value = blended;
  }
}

void set_authored_curves(const CustomTask& task, CurveValues& curves) {
  const NodeCall& call = call_of(task);
  for (const AuthoredCurve& curve : *call.curves) {
    if (const CurveId id = curves.graph.find_curve(curve.name_hash))
      curves.values[id.value] = curve.sample(call.time);
  }
}

void take_other_pose(std::span<const CustomCall> calls, std::span<std::byte> /*scratch*/) {
  const CustomCall& call = calls[0];
  for (CompactIndex bone(0); call.pose.has(bone); ++bone.value) call.pose.set(bone, call.other.get(bone));
}

void put_root_motion_back(std::span<const CustomCall> calls, std::span<std::byte> /*scratch*/) {
  const NodeCall& call = call_of(*calls[0].task);
  const PoseView pose = calls[0].pose;
  const Quat turn = axis_angle({0, 1, 0}, call.root.yaw);
  for (CompactIndex bone(0); pose.has(bone); ++bone.value) {
    if (call.tick->graph->skeleton.parent(bone)) continue;
    pose.set_translation(bone, rotate(turn, pose.translation(bone)) + call.root.translation);
    pose.set_rotation(bone, turn * pose.rotation(bone));
  }
}

}  // namespace

TaskList::TaskList(Arena& arena, const Demands& demands, std::size_t characters) noexcept
    : most_tasks_(demands.tasks),
      most_inputs_(demands.edges + 4 * demands.tasks),
      tasks_(arena.array<Task>(characters * most_tasks_)),
      inputs_(arena.array<TaskInput>(characters * most_inputs_)),
      calls_(arena.array<NodeCall>(characters * most_tasks_)),
      gathered_(arena.array<WeightedPose>(most_inputs_)),
      shared_(arena.array<PoseId>(demands.shared_nodes)),
      renumbered_(arena.array<TaskIndex>(most_tasks_)) {
  clear();
}

void TaskList::clear() noexcept {
  next_task_ = tasks_.data();
  next_input_ = inputs_.data();
  next_call_ = calls_.data();
}

std::span<const Task> TaskList::emit(const Tick& tick, std::size_t lod, const PoseRequest& request) noexcept {
  const GraphData& graph = *tick.graph;
  first_task_ = next_task_;
  task_limit_ = next_task_ + most_tasks_;
  input_limit_ = next_input_ + most_inputs_;
  gathered_count_ = read_count_ = 0;
  lod_ = lod;
  request_ = &request;
  is_probing_ = tick.purpose == TickPurpose::probe;
  std::fill_n(shared_.begin(), graph.demands.shared_nodes, PoseId());

  PoseId output;
  if (request.instance != nullptr) {
    output = emit_node(tick, request);
  } else {
    TaskPass main(*this, tick, *graph.main);
    output = main_pose_ = main.pose_of(graph.main->program->output);
    if (const Instance* post = graph.post_process)
      output = TaskPass(*this, tick, *post).pose_of(post->program->output);
    if (request.correction) output = with_blend(main, output, request.correction);
  }
  if (first_task_ + output.value != &last() || read_count_ != output.value) prune(output);
  last().readers = 1;
  return {first_task_, next_task_};
}

PoseId TaskList::emit_node(const Tick& tick, const PoseRequest& request) noexcept {
  const GraphData& graph = *tick.graph;
  const Instance* top = request.instance;
  while (top->above != nullptr) top = top->above;
  met_captured_blend_ = false;
  if (top != graph.main) main_pose_ = TaskPass(*this, tick, *graph.main).pose_of(graph.main->program->output);
  return TaskPass(*this, tick, *request.instance).pose_of(request.node);
}

PoseId TaskList::with_blend(TaskPass& pass, PoseId pose, const InertialBlend& blend) noexcept {
  const InertialClock& clock = *blend.clock;
  if (clock.phase == InertialClock::idle) return pose;
  const Tick& tick = pass.context();
  const GraphData& graph = *tick.graph;
  if (clock.phase == InertialClock::captured) {
    met_captured_blend_ = true;
    // The new pose is hidden but still evaluated, so that no simulation under it misses a step. A layer would
    // hide its contacts too.
    pose = call({.task = {.run = take_other_pose}}, pose,
                pass.stored(blend.pose(graph, tick.time_offset > 0 ? 1 : 0)));
  } else {
    pose = pass.add(pose, pass.stored(blend.pose(graph, 0)), clock.offset_weight(tick.time_offset), false);
    pose = pass.add(pose, pass.stored(blend.pose(graph, 1)), clock.velocity_weight(tick.time_offset), false);
  }
  if (graph.curve_rests.empty()) return pose;
  return call({.task = {.change_curves = blend_curves}, .tick = &tick, .blend = blend}, pose, {});
}

/// Drops the tasks that the output does not need.
void TaskList::prune(PoseId output) noexcept {
  const std::span<Task> tasks(first_task_, output.value + 1);
  is_recordable_ = false;
  for (Task& task : tasks) task.readers = 0;
  tasks.back().readers = 1;
  for (std::size_t i = tasks.size(); i-- > 0;) {
    for (const TaskInput& input : std::span(tasks[i].inputs, tasks[i].readers > 0 ? tasks[i].input_count : 0))
      ++tasks[input.task].readers;
  }
  next_task_ = first_task_;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (tasks[i].readers == 0) continue;
    for (TaskInput& input : std::span(const_cast<TaskInput*>(tasks[i].inputs), tasks[i].input_count))
      input.task = renumbered_[input.task];
    renumbered_[i] = static_cast<TaskIndex>(next_task_ - first_task_);
    *next_task_++ = tasks[i];
  }
}

inline PoseId TaskList::add_clip(const ClipEntry& clip, double time) noexcept {
  if (next_task_ != task_limit_) {
    Task& task = *next_task_++ = {.kind = TaskKind::clip};
    task.time = within_clip(time, clip.duration);
    task.clip = &clip.clip.data();
  }
  return PoseId(&last() - first_task_);
}

inline PoseId TaskList::combine(TaskKind kind, std::span<const WeightedPose> inputs, PoseId base) noexcept {
  // The members are copied because the stores below could otherwise change them.
  Task *const first = first_task_, *const task = next_task_++;
  TaskInput* next = next_input_;
  std::size_t newly_read = 0;
  *task = {.kind = kind,
           .input_count = static_cast<std::uint16_t>(inputs.size() + (base ? 1 : 0)),
           .inputs = next};
  const auto read = [&](const WeightedPose& input) {
    newly_read += first[input.pose.value].readers++ == 0 ? 1 : 0;
    *next++ = {input.pose.value, input.weight, input.mask};
  };
  if (base) read({base, 1});
  for (const WeightedPose& input : inputs) read(input);
  next_input_ = next;
  read_count_ += newly_read;
  return PoseId(task - first);
}

PoseId TaskList::call(const NodeCall& call, PoseId pose, PoseId other) noexcept {
  if (!has_room(2)) return pose;
  const WeightedPose inputs[] = {{pose}, {other}};
  const PoseId result = combine(TaskKind::custom, {inputs, other ? 2U : 1U});
  NodeCall& kept = *next_call_++ = call;
  kept.task.arguments = &kept;
  last().custom = &kept.task;
  return result;
}

[[gnu::noinline]] PoseId TaskList::with_curves(PoseId pose, const std::span<AuthoredCurve>& curves,
                                               double time) noexcept {
  return call(
      {.task = {.change_curves = set_authored_curves}, .curves = &curves, .time = static_cast<float>(time)},
      pose, {});
}

PoseId TaskPass::pose_of(NodeRef input) noexcept {
  const CompiledNode& asked = instance().nodes[input.value];
  if (asked.steady == nullptr || asked.shared_index != CompiledNode::unshared ||
      asked.steady->clip->has_root_motion || list_->is_probing_ || list_->is_recording_)
    return ask(asked);
  return list_->add_clip(*asked.steady->clip,
                         static_cast<const Playhead*>(context().state_of(instance(), asked))->time);
}

[[gnu::noinline]] PoseId TaskPass::ask(const CompiledNode& asked) noexcept {
  PoseId* known = asked.shared_index == CompiledNode::unshared
                      ? nullptr
                      : &list_->shared_[instance().first_shared + asked.shared_index];
  if (known != nullptr && *known) return *known;
  const PoseRequest& request = *list_->request_;
  if (asked.feeds_barrier && request.barrier_pose != nullptr)
    return stored({request.barrier_pose, skeleton().bone_count()});
  const CompiledNode* asker = current_node();
  visit(asked);
  PoseId pose = list_->lod_ > asked.max_lod ? pose_of(asked.input)
                : asked.emit != nullptr
                    ? asked.emit(asked.settings, context().state_of(instance(), asked), *this)
                    : modify(pose_of(asked.input));
  if (asked.blend != CompiledNode::no_blend &&
      !(request.skips_own_blend && request.instance == &instance() && request.node == asked.id)) {
    if (const InertialBlend blend = blend_of(context(), instance(), asked))
      pose = list_->with_blend(*this, pose, blend);
  }
  if (asker != nullptr) visit(*asker);
  if (known != nullptr) *known = pose;
  return pose;
}

PoseId TaskPass::pose_of(LinkRef link) noexcept {
  const Instance& linked = *instance().links[link.value];
  return TaskPass(*list_, context(), linked).pose_of(linked.program->output);
}

PoseId TaskPass::pose_of(InputRef input) noexcept {
  const Tick& tick = context();
  const InputBinding binding = instance().inputs[input.value];
  if (binding.kind == InputBinding::main_pose) return list_->main_pose_;
  if (binding.kind == InputBinding::node_above)
    return TaskPass(*list_, tick, *instance().above).pose_of(NodeRef(binding.index));
  const std::size_t bones = skeleton().bone_count();
  HostInput& given = HostInput::in(tick.state + tick.graph->layout.host_inputs, binding.index, bones);
  return given.has_frozen != 0 ? stored(given.frozen(bones)) : rest();
}

bool TaskPass::is_probing() const noexcept { return list_->is_probing_; }

PoseId TaskPass::rest() noexcept { return stored(rest_pose(skeleton())); }

PoseId TaskPass::stored(ConstPoseView pose) noexcept {
  if (list_->has_room(0)) (*list_->next_task_++ = {}).groups = pose.groups();
  return PoseId(&list_->last() - list_->first_task_);
}

PoseId TaskPass::clip(ClipRef clip, const Playhead& playhead) noexcept {
  // A probe before the update is after the pose that was last shown.
  TaskList& list = *list_;
  const PoseId pose =
      this->clip(clip, list.is_probing_ ? playhead.time_before_seek() : playhead.time, playhead.speed);
  if (!list.is_recording_) return pose;
  list.is_recordable_ &=
      list.clip_time_count_ < std::size(list.clip_times_) && list.last().kind == TaskKind::clip;
  if (list.is_recordable_)
    list.clip_times_[list.clip_time_count_++] = {&playhead, clip->duration, pose.value};
  return pose;
}

PoseId TaskPass::clip(ClipRef clip, double time, float speed) noexcept {
  if (list_->is_probing_) time += speed * context().time_offset;
  PoseId pose = list_->add_clip(*clip, time);
  if (!clip->curves.empty()) pose = list_->with_curves(pose, clip->curves, time);
  if (!clip->has_root_motion || context().root_motion != RootMotionMode::off) return pose;
  const RootMotion root = clip->clip.data().sample_root(static_cast<float>(time));
  return list_->call({.task = {.run = put_root_motion_back}, .tick = &context(), .root = root}, pose, {});
}

PoseId TaskPass::clip_in_place(ClipRef clip, const Playhead& playhead) noexcept {
  Tick without_motion = context();
  without_motion.root_motion = RootMotionMode::discard;
  return TaskPass(*list_, without_motion, instance()).clip(clip, playhead);
}

PoseId TaskPass::clip(const MontagePlay& play) noexcept {
  const PoseId pose = clip(play.clip, play.time, play.speed);
  return play.montage->curves.empty() ? pose
                                      : list_->with_curves(pose, play.montage->curves, play.montage_time);
}

PoseId TaskPass::blend(std::span<const WeightedPose> poses) noexcept {
  if (poses.empty()) return rest();
  return poses.size() == 1 || !list_->has_room(poses.size()) ? poses[0].pose
                                                             : list_->combine(TaskKind::blend, poses);
}

PoseId TaskPass::blend(NodeRef a, NodeRef b, float weight) noexcept {
  if (!(weight > 0)) return pose_of(a);
  if (weight >= 1) return pose_of(b);
  const WeightedPose both[] = {{pose_of(a), 1 - weight}, {pose_of(b), weight}};
  return blend(both);
}

PoseId TaskPass::layer(PoseId base, std::span<const WeightedPose> layers, Layering layering) noexcept {
  if (layers.empty() || !list_->has_room(1 + layers.size())) return base;
  const PoseId pose = list_->combine(TaskKind::layer, layers, base);
  Task& task = list_->last();
  task.model_rotation = layering.model_rotation;
  task.model_scale = layering.model_scale;
  task.curve_mode = static_cast<std::uint8_t>(layering.curves);
  return pose;
}

PoseId TaskPass::difference(PoseId pose, PoseId reference, bool model_rotation) noexcept {
  if (!list_->has_room(2)) return pose;
  const WeightedPose inputs[] = {{pose, 1}, {reference, 1}};
  const PoseId result = list_->combine(TaskKind::difference, inputs);
  list_->last().model_rotation = model_rotation;
  return result;
}

PoseId TaskPass::add(PoseId base, PoseId difference, float weight, bool model_rotation) noexcept {
  if (!list_->has_room(2)) return base;
  const WeightedPose inputs[] = {{base, 1}, {difference, weight}};
  const PoseId result = list_->combine(TaskKind::add, inputs);
  list_->last().model_rotation = model_rotation;
  return result;
}

PoseId TaskPass::modify(PoseId pose, PoseId other) noexcept {
  const NodeType& type = *node().type;
  CustomTask task{type.evaluate != nullptr ? evaluate_nodes<false> : nullptr,
                  type.change_curves != nullptr ? change_curves : nullptr,
                  type.batched,
                  node().only_rotates,
                  node().groups_read,
                  node().settings};
  if (context().graph->mirrors.size() > 0 && task.run != nullptr && mirror_above(*this) != nullptr) {
    task.run = evaluate_nodes<true>;
    task.only_rotates = false;
    task.groups_read = UINT16_MAX;
  }
  return list_->call({task, &context(), &instance(), &node()}, pose, other);
}

std::span<WeightedPose> TaskPass::gather(std::size_t count) noexcept {
  const std::span<WeightedPose> room = list_->gathered_.subspan(list_->gathered_count_);
  list_->gathered_count_ += math::min(count, room.size());
  return room.first(math::min(count, room.size()));
}

}  // namespace lissom
