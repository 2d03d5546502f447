#include "pose/easing.hpp"

#include "base/prefetch.hpp"
#include "pose/kernels.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

/// Returns the pose that is now shown.
SparsePose advance_shown(const BlendKernels& kernels, std::span<const BoneGroup> rest, const EaseJob& job) {
  auto& [shown, target] = *job.extents;
  // The extents may come from a snapshot, so they are not trusted to be in range.
  shown.groups = math::min<std::uint32_t>(math::max(shown.groups, target.groups), rest.size());
  shown.parts = (shown.parts | target.parts) & PoseParts::first(shown.groups);
  TaskResult poses[] = {{{{job.shown, rest.data(), shown.parts}}},
                        {{{const_cast<BoneGroup*>(job.target), rest.data(), shown.parts}}}};
  if (job.part == 1) {
    kernels.copy(poses[1], shown.groups, shown.parts, job.shown);
    shown = target;
  } else if (job.part > 0) {
    const TaskInput shares[] = {{0, 1 - job.part}, {1, job.part}};
    kernels.blend_tasks({shares, 2}, poses, shown.groups, poses[0]);
  }
  return {job.shown, rest.data(), shown.parts};
}

/// A large crowd's stored poses have left the processor's cache since the last frame. Most have translations
/// in their first group alone. GCC drops calls to a function that only prefetches, so this must be inlined.
LISSOM_INLINE void prefetch_poses([[maybe_unused]] const EaseJob& job, [[maybe_unused]] std::size_t groups) {
#if defined(__GNUC__)
  prefetch_line(job.extents);
  for (const BoneGroup* pose : {static_cast<const BoneGroup*>(job.shown), job.target}) {
    prefetch_line(pose->translation[0]);
    prefetch_line(pose->translation[2]);
    for (std::size_t g = 0; g < groups; ++g) {
      prefetch_line(pose[g].rotation[0]);
      prefetch_line(pose[g].rotation[2]);
    }
  }
#endif
}

}  // namespace

void ease(const SkeletonData& skeleton, std::span<const EaseJob> jobs, std::span<std::byte> workspace,
          bool streaming) noexcept {
  constexpr std::size_t ahead = 2;
  const BlendKernels& kernels = blend_kernels();
  const ModelKernels& matrices = model_kernels();
  ModelJob models[most_side_by_side];
  std::size_t waiting = 0, fetched = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    for (; streaming && fetched <= i + ahead && fetched < jobs.size(); ++fetched)
      prefetch_poses(jobs[fetched], skeleton.rest.size());
    models[waiting++] = {advance_shown(kernels, skeleton.own->rest, jobs[i]), jobs[i].model, jobs[i].skins};
    if (waiting == matrices.width || i + 1 == jobs.size())
      matrices.run(skeleton, {models, std::exchange(waiting, 0)}, workspace.data(), streaming,
                   skeleton.from_own);
  }
}

}  // namespace lissom
