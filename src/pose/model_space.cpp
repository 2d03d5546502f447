#include "lissom/model_space.hpp"

#include <algorithm>
#include <memory>

#include "base/float_mode.hpp"
#include "pose/kernels.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {

void to_model_space(const Skeleton& skeleton, ConstPoseView pose, std::span<Matrix> out) noexcept {
  const SkeletonData& data = skeleton.data();
  if (out.size() < data.bones.size()) return;
  const StandardFloatMode mode;
  if (pose.size() >= data.bones.size()) {
    const ModelJob job{SparsePose::whole(pose.groups()), out.data()};
    return model_kernels().run(data, {&job, 1}, nullptr, false, nullptr);
  }
  // The kernel needs every bone, and a LOD's pose has no room for the rest, so this loop is scalar.
  for (std::size_t i = 0; i < data.links.size(); ++i) {
    const BoneIndex bone = data.bone_of_compact[i], parent = data.bones[bone.value].parent;
    const Matrix local = to_matrix((i < pose.size() ? pose : rest_pose(skeleton)).get(CompactIndex(i)));
    out[bone.value] = parent ? out[parent.value] * local : local;
  }
}

std::size_t model_space_scratch_size(const Skeleton& skeleton) noexcept {
  return model_scratch_size(skeleton.bone_count(), most_side_by_side) + cache_line;
}

void to_model_space(const Skeleton& skeleton, std::span<const ConstPoseView> poses, std::span<Matrix> out,
                    std::span<std::byte> scratch) noexcept {
  const std::size_t bones = skeleton.bone_count();
  if (out.size() / bones < poses.size()) return;
  const StandardFloatMode mode;
  void* aligned = scratch.data();
  std::size_t room = scratch.size();
  const bool fits =
      std::align(cache_line, model_scratch_size(bones, most_side_by_side), aligned, room) != nullptr;
  ModelJob jobs[most_side_by_side];
  std::size_t waiting = 0;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    if (fits && poses[i].size() >= bones) {
      jobs[waiting++] = {SparsePose::whole(poses[i].groups()), &out[i * bones]};
    } else {
      to_model_space(skeleton, poses[i], out.subspan(i * bones));
    }
    if (waiting == most_side_by_side || i + 1 == poses.size()) {
      model_kernels().run(skeleton.data(), {jobs, std::exchange(waiting, 0)},
                          static_cast<std::byte*>(aligned), false, nullptr);
    }
  }
}

}  // namespace lissom
