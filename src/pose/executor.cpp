#include "pose/executor.hpp"

#include <cstring>

#include "clip/clip_data.hpp"
#include "pose/interval_cache.hpp"
#include "pose/kernels.hpp"
#include "pose/model_scales.hpp"

namespace lissom {
namespace {

/// Where each part of the workspace starts.
struct Layout {
  Layout(const TaskLimits& limits, std::size_t jobs) noexcept
      // Beyond what the jobs keep, a running task needs its output and three more for model space.
      : slots(jobs * math::max<std::size_t>(limits.poses, 1) + 4) {
    const auto take = [&](std::size_t bytes) {
      return std::exchange(size, size + round_up(bytes, cache_line));
    };
    // The scratch memory comes first, where `ease` expects it.
    scratch = take(math::max(limits.custom_scratch, model_scratch_size(limits.bones, jobs)));
    poses = take(slots * group_count(limits.bones) * sizeof(BoneGroup));
    results = take(jobs * limits.tasks * sizeof(TaskResult));
    free = take(slots * sizeof(BoneGroup*));
  }
  std::size_t slots, size = 0, scratch, poses, results, free;
};

/// One job's progress through its tasks.
struct Run {
  const PoseJob* job;
  TaskResult* results;
  std::size_t next, groups;

  bool done() const { return next == job->tasks.size(); }
  const Task& task() const { return job->tasks[next]; }
};

/// How many of a pose's `groups` a layer in model space has to correct.
struct Affected {
  const BoneMask* mask = nullptr;
  float weight = 0;
  std::size_t groups = 0, answer = 0;
};

/// Resets the bones from `first` onwards to the rest pose.
void put_at_rest(const SkeletonData& skeleton, std::size_t first, BoneGroup* groups) {
  const std::size_t whole = group_count(first);
  for (std::size_t lane = first % BoneGroup::width; lane != 0 && lane < BoneGroup::width; ++lane) {
    const CompactIndex bone((whole - 1) * BoneGroup::width + lane);
    PoseView(groups, bone.value + 1U)
        .set(bone, ConstPoseView(skeleton.rest.data(), bone.value + 1U).get(bone));
  }
  for (std::size_t g = whole; g < skeleton.rest.size(); ++g) {
    std::memcpy(groups[g].rotation, skeleton.rest[g].rotation, sizeof BoneGroup::rotation);
  }
}

class Executor {
 public:
  Executor(const SkeletonData& skeleton, const Layout& layout, std::byte* workspace,
           IntervalCache& cache) noexcept
      : shown_(skeleton),
        skeleton_(*skeleton.own),
        cache_(cache),
        rest_(skeleton_.rest.data()),
        scratch_(workspace + layout.scratch, layout.poses - layout.scratch),
        fresh_(reinterpret_cast<BoneGroup*>(workspace + layout.poses)),
        first_free_(reinterpret_cast<BoneGroup**>(workspace + layout.free)),
        free_(first_free_) {}

  /// Stops at the end, or before a task that waits for the rest of the batch.
  void advance(Run& run) {
    const Task *task = &run.task(), *end = run.job->tasks.data() + run.job->tasks.size();
    for (TaskResult* out = run.results + run.next; task != end; ++task, ++out) {
      if (task->kind == TaskKind::clip) {
        sample(run, *task, *out);
        continue;
      }
      out->readers = task->readers;
      if (task->kind == TaskKind::blend && task->input_count > 1) {
        out->groups = acquire();
        kernels_.blend_tasks({task->inputs, task->input_count}, run.results, run.groups, *out);
      } else if (task->kind == TaskKind::layer && !task->model_rotation && !task->model_scale) {
        layer(run, *task, *out);
      } else if (task->kind == TaskKind::pose && task->groups == rest_) {
        *out = {{{const_cast<BoneGroup*>(rest_), rest_, {}}}, TaskResult::borrowed};
        continue;
      } else {
        run.next = out - run.results;
        if (task->kind == TaskKind::custom && task->custom->run != nullptr && task->custom->batched) return;
        run_other_task(run, *task, *out);
      }
      release_inputs(run, *task);
    }
    run.next = run.job->tasks.size();
  }

  /// Makes one call for the first of `runs`, and for all the others that wait for the same work.
  void call_together(std::span<Run> runs) {
    const CustomTask& wanted = *runs[0].task().custom;
    CustomCall calls[batch_size];
    Run* callers[batch_size];
    std::size_t count = 0;
    for (Run& run : runs) {
      if (run.done()) continue;
      const Task& task = run.task();
      if (task.custom->run != wanted.run || task.custom->settings != wanted.settings) continue;
      calls[count] = prepare_call(run, task, run.results[run.next]);
      callers[count++] = &run;
    }
    wanted.run({calls, count}, scratch_);
    for (Run* run : std::span(callers, count)) {
      release_inputs(*run, run->task());
      if (++run->next != run->job->tasks.size()) advance(*run);
    }
  }

  /// Writes out the poses of runs that are done, and frees them.
  void deliver(std::span<const Run> runs, bool streaming) {
    // The jobs are left uninitialised, since one character would pay for all sixteen.
    alignas(ModelJob) std::byte room[batch_size * sizeof(ModelJob)];
    auto* jobs = reinterpret_cast<ModelJob*>(room);
    std::size_t count = 0;
    for (const Run& run : runs) {
      TaskResult& pose = run.results[run.next - 1];
      if (pose.groups == nullptr || pose.background != rest_ || run.job->bone_count < skeleton_.bones.size())
        complete(run, pose);
      // A custom task is handed every translation and scale, but seldom changes any.
      if (pose.own.scaled == run.groups) kernels_.trim(pose);
      if (run.job->local != nullptr) {
        kernels_.copy(pose, skeleton_.rest.size(), PoseParts::first(skeleton_.rest.size()), run.job->local);
        if (run.job->extent != nullptr) *run.job->extent = {static_cast<std::uint32_t>(run.groups), pose.own};
      }
      if (run.job->model != nullptr) new (jobs + count++) ModelJob{pose, run.job->model, run.job->skins};
    }
    models_.run(shown_, {jobs, count}, scratch_.data(), streaming, shown_.from_own);
    for (const Run& run : runs) release(run.results[run.next - 1]);
  }

  std::size_t width() const { return models_.width; }

 private:
  /// The slot freed last comes first, since it is still in cache.
  BoneGroup* acquire() {
    return free_ != first_free_ ? *--free_ : std::exchange(fresh_, fresh_ + slot_groups_);
  }
  void release(BoneGroup* slot) { *free_++ = slot; }
  void release(TaskResult& result) {
    if (--result.readers == 0) release(result.groups);
  }
  void release_inputs(const Run& run, const Task& task) {
    TaskResult* results = run.results;
    for (const TaskInput& input : std::span(task.inputs, task.input_count)) release(results[input.task]);
  }

  /// A clip whose interval is in the cache is left for its readers to interpolate.
  void sample(const Run& run, const Task& task, TaskResult& out) {
    const ClipData& clip = *task.clip;
    const FramePosition position = clip.position_at(task.time);
    out.background = rest_;
    if (const PoseRow* interval = cache_.find(clip, position.frame)) [[likely]] {
      out.interval = interval;
      out.groups = nullptr;
      out.own = clip.parts;
      out.rotations = clip.group_rotations;
      out.fraction = position.fraction;
      out.readers = TaskResult::borrowed;
      return;
    }
    decode(run, task, out);
  }

  [[gnu::noinline]] void decode(const Run& run, const Task& task, TaskResult& out) {
    const ClipData& clip = *task.clip;
    out.readers = task.readers;
    out.groups = acquire();
    out.own = clip.parts & PoseParts::first(run.groups);
    decoder_.decode(clip, clip.position_at(task.time), rest_, run.groups, out.own, out.groups);
  }

  [[gnu::noinline]] void run_other_task(const Run& run, const Task& task, TaskResult& out) {
    switch (task.kind) {
      case TaskKind::pose: out = {{stored_pose(run, task.groups)}, TaskResult::borrowed}; break;
      case TaskKind::blend: take_first_input(run, task, out); break;
      case TaskKind::layer: layer_in_model_space(run, task, out); break;
      case TaskKind::difference: subtract(run, task, out); break;
      case TaskKind::add: add(run, task, out); break;
      default:
        if (task.custom->run == nullptr) {
          take_first_input(run, task, out);
          break;
        }
        const CustomCall call = prepare_call(run, task, out);
        task.custom->run({&call, 1}, scratch_);
    }
  }

  /// Finds out how few of a stored pose's translations and scales its readers need to work on. Most stored
  /// poses agree in their last groups with the rest pose or, if they are differences, with the identity.
  SparsePose stored_pose(const Run& run, const BoneGroup* groups) const {
    const BoneGroup* identity = skeleton_.identity.data();
    if (groups == rest_ || groups == identity) return {const_cast<BoneGroup*>(groups), groups, {}};
    const CompactIndex last(run.job->bone_count - 1);
    const bool is_difference = ConstPoseView(groups, run.job->bone_count).translation(last) == Vec3{};
    SparsePose pose{const_cast<BoneGroup*>(groups), is_difference ? identity : rest_,
                    PoseParts::first(run.groups)};
    kernels_.trim(pose);
    return pose;
  }

  /// Makes a last result into a pose of the whole skeleton, over its rest pose.
  [[gnu::noinline]] void complete(const Run& run, TaskResult& pose) {
    if (pose.readers != 1) give_slot(run, pose, 1);
    if (pose.background != rest_) fill(run, pose);
    pose.background = rest_;
    put_at_rest(skeleton_, run.job->bone_count, pose.groups);
  }

  SparsePose copy_of(const Operand& pose, std::size_t groups) {
    const SparsePose copy{acquire(), pose.background, pose.own & PoseParts::first(groups)};
    kernels_.copy(pose, groups, copy.own, copy.groups);
    return copy;
  }

  void give_slot(const Run& run, TaskResult& borrowed, std::uint32_t readers) {
    static_cast<SparsePose&>(borrowed) = copy_of(borrowed, run.groups);
    borrowed.readers = readers;
  }

  /// An input as a pose in memory, for the tasks that cannot read a clip from the cache.
  const TaskResult& in_memory(const Run& run, TaskIndex input) {
    TaskResult& result = run.results[input];
    // A borrowed count goes down with each reader too, which tells how many are left.
    if (result.groups == nullptr)
      give_slot(run, result, run.job->tasks[input].readers - (TaskResult::borrowed - result.readers));
    return result;
  }

  /// Gives `out` a pose that may be changed: the input itself if nothing else will read it.
  void take_first_input(const Run& run, const Task& task, SparsePose& out) {
    TaskResult& input = run.results[task.inputs[0].task];
    if (input.readers != 1) {
      out = copy_of(input, run.groups);
      return;
    }
    // The fields are copied as they were written, because a wider load would stall store forwarding.
    out.groups = input.groups;
    out.background = input.background;
    out.own = input.own;
    input.readers = TaskResult::borrowed;
  }

  void fill(const Run& run, SparsePose& pose) const { kernels_.fill(pose, PoseParts::first(run.groups)); }

  static PoseView view(const Run& run, const SparsePose& pose) { return {pose.groups, run.job->bone_count}; }

  /// Returns an input with all its translations and scales. Other readers see no change, because only parts
  /// outside the input's `own` are written.
  ConstPoseView readable(const Run& run, TaskIndex input) {
    SparsePose pose = in_memory(run, input);
    if (run.job->tasks[input].kind != TaskKind::pose) fill(run, pose);
    return view(run, pose);
  }

  /// Whether `pose` is what a custom task left, with the translations and scales that the next one reads.
  static bool is_left_whole(const Run& run, const Task& reader, const SparsePose& pose) {
    const TaskIndex input = reader.inputs[0].task;
    const Task& task = run.job->tasks[input];
    return task.kind == TaskKind::custom && task.custom->run != nullptr &&
           task.custom->groups_read >= reader.custom->groups_read && run.results[input].groups == pose.groups;
  }

  LISSOM_INLINE CustomCall prepare_call(const Run& run, const Task& task, SparsePose& out) {
    take_first_input(run, task, out);
    if (!task.custom->only_rotates) {
      fill(run, out);
    } else if (!is_left_whole(run, task, out)) {
      // The task reads translations and scales, but the pose owns no more of them afterwards.
      SparsePose whole = out;
      kernels_.fill(whole, PoseParts::first(math::min<std::size_t>(run.groups, task.custom->groups_read)));
    }
    return {task.custom, view(run, out),
            task.input_count > 1 ? readable(run, task.inputs[1].task) : ConstPoseView()};
  }

  static Influence influence_of(const TaskInput& input, std::size_t groups) {
    const BoneMask* mask = input.mask;
    if (mask == nullptr) return {input.weight, nullptr, 0, groups};
    return {input.weight, mask->weights, mask->first_group, math::min<std::size_t>(mask->end_group, groups)};
  }

  void layer(const Run& run, const Task& task, SparsePose& out) {
    take_first_input(run, task, out);
    for (const TaskInput *input = task.inputs + 1, *end = task.inputs + task.input_count; input != end;
         ++input)
      kernels_.layer(out, run.results[input->task], influence_of(*input, run.groups));
  }

  /// A new pose that holds the first groups' rotations or scales in model space, as the task asks.
  Operand in_model_space(const Run& run, const Operand& local, std::size_t groups) {
    const Task& task = run.task();
    Operand pose{{acquire(), rest_,
                  task.model_scale ? PoseParts{0, static_cast<std::uint32_t>(groups)} : PoseParts()}};
    const bool is_copied = local.groups == nullptr || task.model_scale;
    if (is_copied) kernels_.copy(local, groups, pose.own, pose.groups);
    if (task.model_rotation)
      hierarchy_.accumulate(skeleton_, is_copied ? pose.groups : local.groups, groups, pose.groups);
    if (task.model_scale) accumulate_scales(skeleton_, view(run, pose));
    return pose;
  }

  static const float* weights_of(const TaskInput& input) {
    return input.mask != nullptr ? input.mask->weights : nullptr;
  }

  /// The characters of a batch mostly ask the same.
  std::size_t groups_affected(const Run& run, const TaskInput& input) {
    Affected& last = affected_;
    if (last.mask != input.mask || last.weight != input.weight || last.groups != run.groups) {
      last = {input.mask, input.weight, run.groups,
              hierarchy_.groups_affected(skeleton_, weights_of(input), input.weight, run.groups)};
    }
    return last.answer;
  }

  /// Layers in local space, and then corrects the bones on which model space differs. A bone keeps its bits
  /// unless an input reaches it or its parent.
  void layer_in_model_space(const Run& run, const Task& task, SparsePose& out) {
    const std::span inputs(task.inputs + 1, task.input_count - 1);
    std::size_t groups = task.model_scale ? run.groups : 0;
    for (const TaskInput& input : inputs) groups = math::max(groups, groups_affected(run, input));
    Operand model = in_model_space(run, run.results[task.inputs[0].task], groups);
    for (const TaskInput& input : inputs) {
      const Operand top = in_model_space(run, run.results[input.task], groups);
      kernels_.layer(model, top, influence_of(input, groups));
      release(top.groups);
    }
    layer(run, task, out);
    if (task.model_scale) {
      fill(run, out);
      separate_scales(skeleton_, view(run, model), view(run, out));
    }
    for (const TaskInput& input : inputs) {
      if (input.weight == 0) continue;
      if (task.model_rotation)
        hierarchy_.separate(skeleton_, model.groups, weights_of(input), groups, out.groups);
      if (task.model_scale)
        copy_reached_scales(skeleton_, view(run, model), weights_of(input), view(run, out));
    }
    release(model.groups);
  }

  void subtract(const Run& run, const Task& task, SparsePose& out) {
    const Operand &pose = in_memory(run, task.inputs[0].task), &base = in_memory(run, task.inputs[1].task);
    const PoseParts differing = pose.background == base.background ? pose.own | base.own : PoseParts::all();
    out = {acquire(), skeleton_.identity.data(), differing & PoseParts::first(run.groups)};
    kernels_.subtract(pose, base, task.model_rotation ? 0 : run.groups, out);
    if (!task.model_rotation) return;
    const Operand model_pose = in_model_space(run, pose, run.groups),
                  model_base = in_model_space(run, base, run.groups);
    kernels_.subtract(model_pose, model_base, run.groups, {out.groups});
    release(model_base.groups);
    release(model_pose.groups);
  }

  void add(const Run& run, const Task& task, SparsePose& out) {
    const TaskInput& input = task.inputs[1];
    SparsePose change = in_memory(run, input.task);
    if (change.background != skeleton_.identity.data())
      change = SparsePose::whole(readable(run, input.task).groups());
    const Influence influence = influence_of(input, run.groups);
    take_first_input(run, task, out);
    kernels_.add_vectors(out, change, influence);
    if (!task.model_rotation) return kernels_.add_rotations(out.groups, change.groups, influence);
    if (input.weight == 0) return;
    const Operand model = in_model_space(run, {out}, run.groups);
    kernels_.add_rotations(model.groups, change.groups, influence);
    hierarchy_.separate(skeleton_, model.groups, weights_of(input), run.groups, out.groups);
    release(model.groups);
  }

  const SkeletonData& shown_;  ///< In the convention of the matrices.
  const SkeletonData& skeleton_;
  IntervalCache& cache_;
  const BoneGroup* rest_;
  const std::size_t slot_groups_ = skeleton_.rest.size();
  const DecodeKernels& decoder_ = decode_kernels();
  const BlendKernels& kernels_ = blend_kernels();
  const HierarchyKernels& hierarchy_ = hierarchy_kernels();
  const ModelKernels& models_ = model_kernels();
  std::span<std::byte> scratch_;
  BoneGroup* fresh_;
  BoneGroup** first_free_;
  BoneGroup** free_;
  Affected affected_;
};

}  // namespace

std::size_t workspace_size(const TaskLimits& limits, std::size_t jobs) noexcept {
  return Layout(limits, jobs).size;
}

void execute(const SkeletonData& skeleton, std::span<const PoseJob> jobs, const TaskLimits& limits,
             std::span<std::byte> workspace, bool streaming, IntervalCache* cache) noexcept {
  const Layout layout(limits, jobs.size());
  IntervalCache no_cache;
  if (cache != nullptr) cache->start_batch();
  Executor executor(skeleton, layout, workspace.data(), cache != nullptr ? *cache : no_cache);
  auto* results = reinterpret_cast<TaskResult*>(workspace.data() + layout.results);
  Run runs[batch_size];
  std::size_t delivered = 0;
  bool waiting = false;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    runs[i] = {&jobs[i], results + i * limits.tasks, 0, group_count(jobs[i].bone_count)};
    executor.advance(runs[i]);
    waiting |= !runs[i].done();
    // Delivering as soon as the lanes are full keeps the poses in the nearest cache.
    if (!waiting && i + 1 - delivered == executor.width()) {
      executor.deliver({runs + delivered, executor.width()}, streaming);
      delivered = i + 1;
    }
  }
  for (std::size_t i = delivered; i < jobs.size(); ++i) {
    while (!runs[i].done()) executor.call_together({runs + i, jobs.size() - i});
  }
  if (delivered < jobs.size()) executor.deliver({runs + delivered, jobs.size() - delivered}, streaming);
}

}  // namespace lissom
