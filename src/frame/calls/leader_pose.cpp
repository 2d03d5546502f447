#include "lissom/leader_pose.hpp"

#include "base/arena.hpp"
#include "base/float_mode.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {

struct LeaderPoseData : Definition {
  using Definition::Definition;
  struct Step {
    BoneIndex bone, source, parent;
    Matrix rest;  ///< On its parent, for a bone with no source.
  };
  std::span<Step> steps;  ///< Parents first.
  std::size_t leader_bones = 0;
};

Result<LeaderPose> LeaderPose::create(const Skeleton& leader, const Skeleton& follower,
                                      const Allocator& allocator) noexcept {
  if (!leader || !follower) return Error(ErrorCode::bad_argument, "a skeleton is an empty handle");
  if (leader.convention() != follower.convention())
    return Error(ErrorCode::bad_argument, "the two skeletons are in different conventions");
  const StandardFloatMode mode;
  auto* data = new_definition<LeaderPoseData>(allocator);
  if (data == nullptr) return out_of_memory();
  LeaderPose handle(data);
  data->leader_bones = leader.bone_count();
  data->steps = data->arena.array<LeaderPoseData::Step>(follower.bone_count());
  if (data->arena.failed()) return out_of_memory();
  bool shares_any = false;
  for (std::size_t i = 0; i < data->steps.size(); ++i) {
    const BoneIndex index = follower.bone(CompactIndex(i));
    const Bone& bone = follower.bones()[index.value];
    const std::uint32_t source = leader.data().names.find(bone.name);
    shares_any |= source != NameTable::absent;
    data->steps[i] = {index, source != NameTable::absent ? BoneIndex(source) : BoneIndex(), bone.parent,
                      to_matrix(bone.rest)};
  }
  if (!shares_any)
    return Error(ErrorCode::bad_argument, "the follower's skeleton shares no bone's name with the leader's");
  return handle;
}

Status LeaderPose::follow(std::span<const Matrix> leader, std::span<Matrix> follower) const noexcept {
  if (leader.size() < data().leader_bones || follower.size() < data().steps.size()) {
    return Error(ErrorCode::bad_argument, "following takes ", data().leader_bones, " matrices and gives ",
                 data().steps.size(), ", but the spans hold ", leader.size(), " and ", follower.size());
  }
  const StandardFloatMode mode;
  for (const auto& [bone, source, parent, rest] : data().steps) {
    follower[bone.value] = source ? leader[source.value] : parent ? follower[parent.value] * rest : rest;
  }
  return {};
}

}  // namespace lissom
