#include "pose/executor.hpp"

#include <cstring>

#include "clip/clip_data.hpp"
#include "pose/hierarchy.hpp"
#include "pose/kernels.hpp"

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
    // It comes first, where `ease` expects it.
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

/// Puts the bones from `first` on at rest.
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
  Executor(const SkeletonData& skeleton, const Layout& layout, std::byte* workspace) noexcept
      : skeleton_(skeleton),
        rest_(skeleton.rest.data()),
        scratch_(workspace + layout.scratch, layout.poses - layout.scratch),
        fresh_(reinterpret_cast<BoneGroup*>(workspace + layout.poses)),
        first_free_(reinterpret_cast<BoneGroup**>(workspace + layout.free)),
        free_(first_free_) {}

  /// Stops at the end, or before a task that waits for the rest of the batch.
  void advance(Run& run) {
    const std::span<const Task> tasks = run.job->tasks;
    for (std::size_t next = run.next; next < tasks.size(); ++next) {
      const Task& task = tasks[next];
      TaskResult& out = run.results[next];
      out.readers = task.readers;
      if (task.kind == TaskKind::clip) {
        out.groups = acquire();
        out.background = rest_;
        out.own = task.clip->parts & PoseParts::first(run.groups);
        decode_(*task.clip, out.keys, rest_, run.groups, out.own, out.groups);
        continue;
      }
      run.next = next;
      if (task.kind == TaskKind::blend) {
        out.groups = acquire();
        kernels_.blend_tasks({task.inputs, task.input_count}, run.results, run.groups, out);
      } else if (task.kind == TaskKind::layer && !task.model_rotation && !task.model_scale) {
        layer(run, task, out);
      } else if (!run_other_task(run, task, out)) {
        return;
      }
      release_inputs(run, task);
    }
    run.next = tasks.size();
  }

  /// Makes one call for the first of `runs`, and for all the others that wait for the same work.
  void call_together(std::span<Run> runs) {
    const CustomTask& wanted = *runs[0].task().custom;
    CustomCall calls[batch_size];
    Run* callers[batch_size];
    std::size_t count = 0;
    for (Run& run : runs) {
      if (run.done() || run.task().custom->run != wanted.run ||
          run.task().custom->settings != wanted.settings)
        continue;
      take_first_input(run, run.task(), run.results[run.next]);
      calls[count] = prepare_call(run);
      callers[count++] = &run;
    }
    wanted.run({calls, count}, scratch_);
    for (Run* run : std::span(callers, count)) {
      release_inputs(*run, run->task());
      ++run->next;
      advance(*run);
    }
  }

  /// Writes out the poses of runs that are done, and frees them.
  void deliver(std::span<const Run> runs, bool streaming) {
    // Left uninitialised, since one character would pay for all sixteen.
    alignas(ModelJob) std::byte room[batch_size * sizeof(ModelJob)];
    auto* jobs = reinterpret_cast<ModelJob*>(room);
    std::size_t count = 0;
    for (const Run& run : runs) {
      TaskResult& pose = run.results[run.next - 1];
      if (pose.background != rest_ || run.job->bone_count < skeleton_.bones.size()) complete(run, pose);
      if (run.job->local != nullptr) {
        SparsePose local{run.job->local, rest_, pose.own};
        kernels_.copy(pose, skeleton_.rest.size(), local.groups);
        kernels_.fill(local, PoseParts::first(skeleton_.rest.size()));
        if (run.job->extent != nullptr) *run.job->extent = {static_cast<std::uint32_t>(run.groups), pose.own};
      }
      if (run.job->model != nullptr) new (jobs + count++) ModelJob{pose, run.job->model};
    }
    models_.run(skeleton_, {jobs, count}, scratch_.data(), streaming);
    for (const Run& run : runs) release(run.results[run.next - 1]);
  }

  std::size_t width() const { return models_.width; }

 private:
  /// The slot freed last comes first, since it is still in cache.
  BoneGroup* acquire() {
    return free_ != first_free_ ? *--free_ : std::exchange(fresh_, fresh_ + skeleton_.rest.size());
  }
  void release(BoneGroup* slot) { *free_++ = slot; }
  void release(TaskResult& result) {
    if (--result.readers == 0) release(result.groups);
  }
  void release_inputs(const Run& run, const Task& task) {
    TaskResult* results = run.results;
    for (const TaskInput& input : std::span(task.inputs, task.input_count)) release(results[input.task]);
  }

  /// False if the task has to wait.
  [[gnu::noinline]] bool run_other_task(const Run& run, const Task& task, TaskResult& out) {
    switch (task.kind) {
      case TaskKind::pose:
        out = {SparsePose::whole(task.groups), TaskResult::borrowed};
        if (task.groups == rest_ || task.groups == skeleton_.identity.data()) out.own = {};
        break;
      case TaskKind::layer: layer_in_model_space(run, task, out); break;
      case TaskKind::difference: subtract(run, task, out); break;
      case TaskKind::add: add(run, task, out); break;
      default:
        if (task.custom->run != nullptr && task.custom->batched) return false;
        take_first_input(run, task, out);
        if (task.custom->run == nullptr) break;
        const CustomCall call = prepare_call(run);
        task.custom->run({&call, 1}, scratch_);
    }
    return true;
  }

  /// Makes a last result into a pose of the whole skeleton, over its rest pose.
  void complete(const Run& run, TaskResult& pose) {
    if (pose.readers != 1) pose = {copy_of(pose, run.groups), 1};
    if (pose.background != rest_) fill(run, pose);
    pose.background = rest_;
    put_at_rest(skeleton_, run.job->bone_count, pose.groups);
  }

  SparsePose copy_of(const SparsePose& pose, std::size_t groups) {
    const SparsePose copy{acquire(), pose.background, pose.own & PoseParts::first(groups)};
    kernels_.copy(pose, groups, copy.groups);
    return copy;
  }

  /// Gives `out` a pose that may be changed: the input itself if nothing else will read it.
  void take_first_input(const Run& run, const Task& task, SparsePose& out) {
    TaskResult& input = run.results[task.inputs[0].task];
    if (input.readers != 1) {
      out = copy_of(input, run.groups);
      return;
    }
    // Field by field, as they were written: a wider load would stall.
    out.groups = input.groups;
    out.background = input.background;
    out.own = input.own & PoseParts::first(run.groups);
    input.readers = TaskResult::borrowed;
  }

  void fill(const Run& run, SparsePose& pose) const { kernels_.fill(pose, PoseParts::first(run.groups)); }

  static PoseView view(const Run& run, const SparsePose& pose) { return {pose.groups, run.job->bone_count}; }

  /// Filling an input in is not a change: it writes only what is never read, and leaves `own` as it is.
  ConstPoseView readable(const Run& run, TaskIndex input) const {
    SparsePose pose = run.results[input];
    if (pose.groups != pose.background) fill(run, pose);
    return view(run, pose);
  }

  CustomCall prepare_call(const Run& run) const {
    const Task& task = run.task();
    SparsePose& out = run.results[run.next];
    fill(run, out);
    return {task.custom, view(run, out),
            task.input_count > 1 ? readable(run, task.inputs[1].task) : ConstPoseView()};
  }

  static Influence influence_of(const Run& run, const TaskInput& input) {
    const BoneMask* mask = input.mask;
    if (mask == nullptr) return {input.weight, nullptr, 0, run.groups};
    return {input.weight, mask->weights, mask->first_group,
            math::min<std::size_t>(mask->end_group, run.groups)};
  }

  void layer(const Run& run, const Task& task, SparsePose& out) {
    take_first_input(run, task, out);
    for (const TaskInput& input : std::span(task.inputs + 1, task.input_count - 1)) {
      kernels_.layer(out, run.results[input.task], influence_of(run, input));
    }
  }

  /// A new pose, with the task's rotations or scales multiplied down the hierarchy.
  SparsePose in_model_space(const Run& run, const SparsePose& local) {
    SparsePose pose = copy_of(local, run.groups);
    if (run.task().model_rotation) accumulate_rotations(skeleton_, view(run, pose));
    if (run.task().model_scale) {
      fill(run, pose);
      accumulate_scales(skeleton_, view(run, pose));
    }
    return pose;
  }

  /// Gives `out` the model-space parts of `model`, made local, for each bone that an input reaches or whose
  /// parent it does. The others keep their bits.
  void adopt(const Run& run, const SparsePose& model, SparsePose& out) {
    const Task& task = run.task();
    if (task.model_scale) {
      fill(run, out);
      separate_scales(skeleton_, view(run, model), view(run, out));
    }
    for (const TaskInput& input : std::span(task.inputs + 1, task.input_count - 1)) {
      if (input.weight == 0) continue;
      const float* mask = input.mask != nullptr ? input.mask->weights : nullptr;
      if (task.model_rotation) kernels_.separate(skeleton_, model.groups, mask, run.groups, out.groups);
      if (task.model_scale) copy_reached_scales(skeleton_, view(run, model), mask, view(run, out));
    }
    release(model.groups);
  }

  void layer_in_model_space(const Run& run, const Task& task, SparsePose& out) {
    SparsePose model = in_model_space(run, run.results[task.inputs[0].task]);
    for (const TaskInput& input : std::span(task.inputs + 1, task.input_count - 1)) {
      const SparsePose top = in_model_space(run, run.results[input.task]);
      kernels_.layer(model, top, influence_of(run, input));
      release(top.groups);
    }
    layer(run, task, out);
    adopt(run, model, out);
  }

  void subtract(const Run& run, const Task& task, SparsePose& out) {
    const SparsePose &pose = run.results[task.inputs[0].task], &base = run.results[task.inputs[1].task];
    const PoseParts differing = pose.background == base.background ? pose.own | base.own : PoseParts::all();
    out = {acquire(), skeleton_.identity.data(), differing & PoseParts::first(run.groups)};
    if (!task.model_rotation) return kernels_.subtract(pose, base, run.groups, out);
    const SparsePose model_pose = in_model_space(run, pose), model_base = in_model_space(run, base);
    kernels_.subtract(model_pose, model_base, run.groups, out);
    release(model_base.groups);
    release(model_pose.groups);
  }

  void add(const Run& run, const Task& task, SparsePose& out) {
    SparsePose change = run.results[task.inputs[1].task];
    if (change.background != skeleton_.identity.data())
      change = SparsePose::whole(readable(run, task.inputs[1].task).groups());
    const Influence influence = influence_of(run, task.inputs[1]);
    SparsePose model;
    if (task.model_rotation) {
      model = in_model_space(run, run.results[task.inputs[0].task]);
      kernels_.add(model, change, influence);
    }
    take_first_input(run, task, out);
    kernels_.add(out, change, influence);
    if (task.model_rotation) adopt(run, model, out);
  }

  const SkeletonData& skeleton_;
  const BoneGroup* rest_;
  const Decoder decode_ = decoder();
  const BlendKernels& kernels_ = blend_kernels();
  const ModelKernels& models_ = model_kernels();
  std::span<std::byte> scratch_;
  BoneGroup* fresh_;
  BoneGroup** first_free_;
  BoneGroup** free_;
};

}  // namespace

std::size_t workspace_size(const TaskLimits& limits, std::size_t jobs) noexcept {
  return Layout(limits, jobs).size;
}

void execute(const SkeletonData& skeleton, std::span<const PoseJob> jobs, const TaskLimits& limits,
             std::span<std::byte> workspace, bool streaming) noexcept {
  const Layout layout(limits, jobs.size());
  Executor executor(skeleton, layout, workspace.data());
  auto* results = reinterpret_cast<TaskResult*>(workspace.data() + layout.results);
  Run runs[batch_size];
  std::size_t delivered = 0;
  bool waiting = false;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    runs[i] = {&jobs[i], results + i * limits.tasks, 0, group_count(jobs[i].bone_count)};
    for (std::size_t k = 0; const Task& task : jobs[i].tasks) {
      if (task.kind == TaskKind::clip) runs[i].results[k].keys = task.clip->locate(task.time);
      ++k;
    }
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) {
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
