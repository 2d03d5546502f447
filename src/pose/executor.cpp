#include "pose/executor.hpp"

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
    scratch = take(math::max(limits.custom_scratch, model_scratch_size(limits.bones, jobs)));
    poses = take(slots * group_count(limits.bones) * sizeof(BoneGroup));
    results = take(jobs * limits.tasks * sizeof(SparsePose));
    readers = take(jobs * limits.tasks * sizeof(std::uint16_t));
    free = take(slots * sizeof(BoneGroup*));
  }
  std::size_t slots, size = 0, scratch, poses, results, readers, free;
};

/// One job's progress through its tasks.
struct Run {
  const PoseJob* job;
  SparsePose* results;
  std::uint16_t* readers;  ///< Those that are still to come, for each task that has run.
  std::size_t next, groups;

  bool done() const { return next == job->tasks.size(); }
  const Task& task() const { return job->tasks[next]; }
};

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
    for (; !run.done(); complete_task(run)) {
      const Task& task = run.task();
      SparsePose& out = run.results[run.next];
      switch (task.kind) {
        case TaskKind::pose:
          out = SparsePose::whole(task.groups);
          if (task.groups == rest_ || task.groups == skeleton_.identity.data()) out.own = {};
          break;
        case TaskKind::clip:
          out = {acquire(), rest_, task.clip->parts};
          decode_(*task.clip, task.time, rest_, run.groups, out.groups);
          break;
        case TaskKind::blend:
          out.groups = acquire();
          kernels_.blend_tasks({task.inputs, task.input_count}, run.results, run.groups, out);
          break;
        case TaskKind::layer: layer(run, task, out); break;
        case TaskKind::difference: subtract(run, task, out); break;
        case TaskKind::add: add(run, task, out); break;
        case TaskKind::custom:
          if (task.custom->run != nullptr && task.custom->batched) return;
          out = take_first_input(run);
          if (task.custom->run == nullptr) break;
          const CustomCall call = prepare_call(run);
          task.custom->run({&call, 1}, scratch_);
          break;
      }
    }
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
      run.results[run.next] = take_first_input(run);
      calls[count] = prepare_call(run);
      callers[count++] = &run;
    }
    wanted.run({calls, count}, scratch_);
    for (Run* run : std::span(callers, count)) {
      complete_task(*run);
      advance(*run);
    }
  }

  /// Writes out the poses of runs that are done, and frees them.
  void deliver(std::span<Run> runs, bool streaming) {
    ModelJob jobs[batch_size];
    BoneGroup* held[batch_size];
    std::size_t count = 0, held_count = 0;
    for (Run& run : runs) {
      const std::size_t last = run.next - 1;
      SparsePose pose = run.results[last];
      const bool partial = run.job->bone_count < skeleton_.bones.size();
      const bool borrowed = run.job->tasks[last].kind == TaskKind::pose;
      if (borrowed && (partial || pose.background != rest_)) pose = copy_of(pose, run.groups);
      if (!borrowed || pose.groups != run.results[last].groups) held[held_count++] = pose.groups;
      if (pose.background != rest_) {
        fill(pose, run.groups);
        pose.background = rest_;
      }
      if (partial) rest_beyond(skeleton_, run.job->bone_count, pose);
      if (run.job->local != nullptr) {
        kernels_.copy(pose.groups, pose.own, skeleton_.rest.size(), run.job->local);
        kernels_.copy(rest_, ~pose.own, skeleton_.rest.size(), run.job->local);
      }
      if (run.job->model != nullptr) jobs[count++] = {pose, run.job->model};
    }
    models_.run(skeleton_, {jobs, count}, scratch_.data(), streaming);
    while (held_count > 0) release(held[--held_count]);
  }

  std::size_t width() const { return models_.width; }

 private:
  /// The slot freed last comes first, since it is still in cache.
  BoneGroup* acquire() {
    return free_ != first_free_ ? *--free_ : std::exchange(fresh_, fresh_ + skeleton_.rest.size());
  }
  void release(BoneGroup* slot) { *free_++ = slot; }

  void complete_task(Run& run) {
    const Task& task = run.task();
    for (const TaskInput& input : std::span(task.inputs, task.input_count)) {
      BoneGroup* slot = run.results[input.task].groups;
      if (--run.readers[input.task] == 0 && run.job->tasks[input.task].kind != TaskKind::pose &&
          slot != run.results[run.next].groups) {
        release(slot);
      }
    }
    run.readers[run.next++] = task.readers;
  }

  SparsePose copy_of(const SparsePose& pose, std::size_t groups) {
    const SparsePose copy{acquire(), pose.background, pose.own};
    kernels_.copy(pose.groups, pose.own, groups, copy.groups);
    return copy;
  }

  /// A pose that may be changed: the input itself if nothing else will read it.
  SparsePose take_first_input(const Run& run) {
    const TaskIndex input = run.task().inputs[0].task;
    const bool ours = run.readers[input] == 1 && run.job->tasks[input].kind != TaskKind::pose;
    return ours ? run.results[input] : copy_of(run.results[input], run.groups);
  }

  void fill(SparsePose& pose, std::size_t groups) const {
    kernels_.copy(pose.background, ~pose.own, groups, pose.groups);
    pose.own = PoseParts::all();
  }

  static PoseView view(const Run& run, const SparsePose& pose) { return {pose.groups, run.job->bone_count}; }

  /// Filling an input in is not a change: it writes only what is never read, and leaves `own` as it is.
  ConstPoseView readable(const Run& run, TaskIndex input) const {
    SparsePose pose = run.results[input];
    if (run.job->tasks[input].kind != TaskKind::pose) fill(pose, run.groups);
    return view(run, pose);
  }

  CustomCall prepare_call(const Run& run) const {
    const Task& task = run.task();
    SparsePose& out = run.results[run.next];
    fill(out, run.groups);
    return {task.custom, view(run, out),
            task.input_count > 1 ? readable(run, task.inputs[1].task) : ConstPoseView()};
  }

  static Influence influence_of(const TaskInput& input) {
    if (input.mask == nullptr) return {input.weight};
    return {input.weight, input.mask->weights,
            GroupSet::from(input.mask->first_group) & GroupSet::below(input.mask->end_group)};
  }

  /// A new pose, with the task's rotations or scales multiplied down the hierarchy.
  SparsePose in_model_space(const Run& run, const SparsePose& local) {
    SparsePose pose = copy_of(local, run.groups);
    fill(pose, run.groups);
    if (run.task().model_rotation) accumulate_rotations(skeleton_, view(run, pose));
    if (run.task().model_scale) accumulate_scales(skeleton_, view(run, pose));
    return pose;
  }

  /// Gives `out` the model-space parts of `model`, made local, for each bone that an input reaches or whose
  /// parent it does. The others keep their bits.
  void adopt(const Run& run, const SparsePose& model, SparsePose& out) {
    const Task& task = run.task();
    const auto reached = [&](CompactIndex bone) {
      for (const TaskInput& input : std::span(task.inputs + 1, task.input_count - 1)) {
        if (input.weight != 0 && (input.mask == nullptr || input.mask->weights[bone.value] != 0)) return true;
      }
      return false;
    };
    const PoseParts touched{task.model_rotation ? GroupSet::all() : GroupSet(),
                            {},
                            task.model_scale ? GroupSet::all() : GroupSet()};
    SparsePose filled = out;
    fill(filled, run.groups);
    out.own = out.own | touched;
    const PoseView from = view(run, model), to = view(run, out);
    if (task.model_rotation) separate_rotations(skeleton_, from);
    if (task.model_scale) separate_scales(skeleton_, from, to);
    for (std::size_t i = 0; i < to.size(); ++i) {
      const CompactIndex bone(i), parent = skeleton_.parents[i];
      if (!reached(bone) && !(parent && reached(parent))) continue;
      if (task.model_rotation) to.set_rotation(bone, from.rotation(bone));
      if (task.model_scale) to.set_scale(bone, from.scale(bone));
    }
    release(model.groups);
  }

  void layer(const Run& run, const Task& task, SparsePose& out) {
    const std::span layers(task.inputs + 1, task.input_count - 1);
    const bool in_model = task.model_rotation || task.model_scale;
    SparsePose model;
    if (in_model) {
      model = in_model_space(run, run.results[task.inputs[0].task]);
      for (const TaskInput& input : layers) {
        const SparsePose top = in_model_space(run, run.results[input.task]);
        kernels_.layer(model, top, influence_of(input), run.groups);
        release(top.groups);
      }
    }
    out = take_first_input(run);
    for (const TaskInput& input : layers)
      kernels_.layer(out, run.results[input.task], influence_of(input), run.groups);
    if (in_model) adopt(run, model, out);
  }

  void subtract(const Run& run, const Task& task, SparsePose& out) {
    const SparsePose &pose = run.results[task.inputs[0].task], &base = run.results[task.inputs[1].task];
    out = {acquire(), skeleton_.identity.data(),
           pose.background == base.background ? pose.own | base.own : PoseParts::all()};
    if (!task.model_rotation) return kernels_.subtract(pose, base, run.groups, out);
    out.own.rotated = GroupSet::all();
    const SparsePose model_pose = in_model_space(run, pose), model_base = in_model_space(run, base);
    kernels_.subtract(model_pose, model_base, run.groups, out);
    release(model_base.groups);
    release(model_pose.groups);
  }

  void add(const Run& run, const Task& task, SparsePose& out) {
    SparsePose change = run.results[task.inputs[1].task];
    if (change.background != skeleton_.identity.data())
      change = SparsePose::whole(readable(run, task.inputs[1].task).groups());
    const Influence influence = influence_of(task.inputs[1]);
    SparsePose model;
    if (task.model_rotation) {
      model = in_model_space(run, run.results[task.inputs[0].task]);
      kernels_.add(model, change, influence, run.groups);
    }
    out = take_first_input(run);
    kernels_.add(out, change, influence, run.groups);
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
  auto* results = reinterpret_cast<SparsePose*>(workspace.data() + layout.results);
  auto* readers = reinterpret_cast<std::uint16_t*>(workspace.data() + layout.readers);
  Run runs[batch_size];
  std::size_t delivered = 0;
  bool waiting = false;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    runs[i] = {&jobs[i], results + i * limits.tasks, readers + i * limits.tasks, 0,
               group_count(jobs[i].bone_count)};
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
