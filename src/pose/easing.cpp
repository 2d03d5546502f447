#include "pose/easing.hpp"

#include "pose/kernels.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {

void ease(const SkeletonData& skeleton, std::span<const EaseJob> jobs, std::span<std::byte> workspace,
          bool streaming) noexcept {
  const BlendKernels& kernels = blend_kernels();
  ModelJob models[batch_size];
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const EaseJob& job = jobs[i];
    auto& [shown, target] = *job.extents;
    // They may come from a snapshot, so they are not trusted to be in range.
    shown.groups = math::min<std::uint32_t>(math::max(shown.groups, target.groups), skeleton.rest.size());
    shown.parts = (shown.parts | target.parts) & PoseParts::first(shown.groups);
    SparsePose pose{job.shown, skeleton.rest.data(), shown.parts};
    const TaskResult poses[] = {{pose}, {{const_cast<BoneGroup*>(job.target), pose.background, pose.own}}};
    if (job.part == 1) {
      kernels.copy(poses[1], shown.groups, job.shown);
      shown = target;
    } else if (job.part > 0) {
      const TaskInput shares[] = {{0, 1 - job.part}, {1, job.part}};
      kernels.blend_tasks({shares, 2}, poses, shown.groups, pose);
    }
    models[i] = {pose, job.model};
  }
  model_kernels().run(skeleton, {models, jobs.size()}, workspace.data(), streaming);
}

}  // namespace lissom
