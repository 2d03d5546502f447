#include <cstring>

#include "skeleton/skeleton_data.hpp"

namespace lissom {

Result<Pose> Pose::create(const Skeleton& skeleton, const Allocator& allocator) noexcept {
  const auto rest = skeleton.data().rest;
  auto* groups = static_cast<BoneGroup*>(allocate(allocator, rest.size_bytes()));
  if (groups == nullptr) return out_of_memory();
  std::memcpy(groups, rest.data(), rest.size_bytes());
  Pose pose;
  static_cast<PoseView&>(pose) = PoseView(groups, skeleton.bone_count());
  pose.allocator_ = allocator;
  return pose;
}

Pose& Pose::operator=(Pose&& other) noexcept {
  std::swap(static_cast<PoseView&>(*this), static_cast<PoseView&>(other));
  std::swap(allocator_, other.allocator_);
  return *this;
}

Pose::~Pose() { deallocate(allocator_, groups(), group_count(size()) * sizeof(BoneGroup)); }

ConstPoseView rest_pose(const Skeleton& skeleton) noexcept {
  return {skeleton.data().rest.data(), skeleton.bone_count()};
}

Matrix model_matrix(const Skeleton& skeleton, ConstPoseView pose, CompactIndex bone) noexcept {
  const auto local = [&](CompactIndex at) {
    return to_matrix((pose.has(at) ? pose : rest_pose(skeleton)).get(at));
  };
  if (!bone) return {};
  Matrix model = local(bone);
  while ((bone = skeleton.parent(bone))) model = local(bone) * model;
  return model;
}

}  // namespace lissom
