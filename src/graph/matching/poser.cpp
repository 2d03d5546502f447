#include "graph/matching/poser.hpp"

namespace lissom::matching {
namespace {

/// The bones for which `is_wanted` holds, in order.
template <class Test>
std::span<CompactIndex> bones_where(NodeBuilder& builder, const Test& is_wanted) {
  const auto bones = builder.array<CompactIndex>(builder.skeleton().bone_count());
  std::size_t count = 0;
  for (std::size_t i = 0; i < bones.size(); ++i) {
    if (is_wanted(CompactIndex(i))) bones[count++] = CompactIndex(i);
  }
  return bones.first(count);
}

bool carries(const Skeleton& skeleton, const Body& body, std::span<const std::uint32_t> uses,
             CompactIndex bone) {
  const CompactIndex parent = skeleton.parent(bone);
  if (bone == body.hips) return true;
  if (is_above(skeleton, bone, body.hips) || (parent && !is_above(skeleton, parent, body.hips))) return false;
  return (uses[bone.value] & moves) != 0;
}

}  // namespace

bool Poser::prepare(const Body& body, std::span<const std::uint32_t> uses, NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  moving_ancestors_ = bones_where(builder, [&](CompactIndex bone) {
    return uses[bone.value] != 0 && is_above(skeleton, bone, body.hips);
  });
  const auto bones =
      bones_where(builder, [&](CompactIndex bone) { return carries(skeleton, body, uses, bone); });
  carriers_ = builder.array<Carrier>(bones.size());
  for (std::size_t i = 0; i < carriers_.size(); ++i) {
    Carrier& carrier = carriers_[i];
    const CompactIndex parent = skeleton.parent(bones[i]);
    carrier = {bones[i], BonePath::to(parent, builder)};
    for (const CompactIndex above : carrier.above.bones) carrier.has_moving_parent |= uses[above.value] != 0;
    if (parent) carrier.parent = rest_matrix(skeleton, parent);
    carrier.to_parent = inverse(carrier.parent);
    carrier.up = rotate(conjugate(carrier.above.orientation(ControlledPose(skeleton)).rotation), {0, 1, 0});
  }
  return !carriers_.empty();
}

bool Poser::prepare_mirror(const Body& body, std::span<const std::uint32_t> uses, ConstPoseView even,
                           NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  table_ = MirrorTable::create(body.twins, body.side_axis, even, builder);
  if (table_.is_empty()) return false;
  // A bone that no take animates, such as a finger, is left as it is.
  const auto with_use = [&](BoneUse use) {
    return bones_where(builder, [&](CompactIndex bone) {
      const CompactIndex twin = table_.twin(bone);
      if (!twin || twin < bone || is_above(skeleton, bone, body.hips)) return false;
      return ((uses[bone.value] | uses[twin.value]) & use) != 0 || carries(skeleton, body, uses, bone);
    });
  };
  turning_ = with_use(turns);
  moving_ = with_use(moves);
  return true;
}

void Poser::place(const Skeleton& skeleton, PoseView pose, const RootMotion& from,
                  const RootMotion& to) const {
  const Yaw half((to.yaw - from.yaw) / 2);
  const Quat turn{0, half.sine, 0, half.cosine};
  const ConstPoseView rest = rest_pose(skeleton);
  for (const Carrier& carrier : carriers_) {
    if (!pose.has(carrier.bone)) break;
    Vec3 place = pose.translation(carrier.bone);
    Quat rotation = pose.rotation(carrier.bone);
    if (carrier.has_moving_parent) {
      const ControlledPose now(pose, rest);
      place = carrier.above.point_out(now, place);
      rotation = conjugate(carrier.above.orientation(ControlledPose(skeleton)).rotation) *
                 carrier.above.orientation(now).rotation * rotation;
    } else {
      place = transform_point(carrier.parent, place);
    }
    const Vec3 axis = carrier.up * half.sine;
    pose.set_translation(
        carrier.bone,
        transform_point(carrier.to_parent, rotate(turn, place - from.translation) + to.translation));
    pose.set_rotation(carrier.bone, Quat{axis.x, axis.y, axis.z, half.cosine} * rotation);
  }
  for (const CompactIndex bone : moving_ancestors_) {
    if (pose.has(bone)) pose.set(bone, rest.get(bone));
  }
}

void Poser::mirror(const Skeleton& skeleton, PoseView pose) const {
  const ConstPoseView rest = rest_pose(skeleton);
  table_.apply_to_rotations(turning_, pose, rest);
  table_.apply_to_vectors(moving_, pose, rest);
}

}  // namespace lissom::matching
