#include "graph/ragdoll/rig.hpp"

#include "graph/ragdoll/edits.hpp"

namespace lissom::ragdoll {

RigidTransform compose(const RigidTransform& a, const RigidTransform& b) noexcept {
  return {a.position + rotate(a.rotation, b.position), a.rotation * b.rotation};
}

RigidTransform inverted(const RigidTransform& a) noexcept {
  return compose({{}, conjugate(a.rotation)}, {-a.position, {}});
}

Vec3 offset_between(const WorldPoint& from, const WorldPoint& to) noexcept {
  return {static_cast<float>(to.x - from.x), static_cast<float>(to.y - from.y),
          static_cast<float>(to.z - from.z)};
}

BodyTransform to_world(const WorldTransform& character, const RigidTransform& in_model) noexcept {
  const auto [offset, rotation] =
      compose({{}, character.rotation}, {in_model.position * character.scale, in_model.rotation});
  const WorldPoint& origin = character.position;
  return {{origin.x + offset.x, origin.y + offset.y, origin.z + offset.z}, normalized(rotation)};
}

RigidTransform to_model(const WorldTransform& character, const BodyTransform& in_world) noexcept {
  const auto [offset, rotation] =
      compose({{}, conjugate(character.rotation)},
              {offset_between(character.position, in_world.position), in_world.rotation});
  return {offset * reciprocal(character.scale), rotation};
}

bool Rig::read(std::span<const std::byte> blob, NodeBuilder& builder) noexcept {
  if (blob.size() < sizeof(BlobHeader)) return false;
  const auto* header = reinterpret_cast<const BlobHeader*>(blob.data());
  const std::size_t count = header->bodies;
  if (count == 0 || count > max_ragdoll_bodies || header->pairs > count * count ||
      blob.size() != sizeof *header + count * sizeof(RagdollBody) + header->pairs * sizeof(BodyPair))
    return false;
  const auto* bodies = reinterpret_cast<const RagdollBody*>(header + 1);
  description = {{bodies, count}, {reinterpret_cast<const BodyPair*>(bodies + count), header->pairs}};
  forward = header->forward;
  for (const BodyPair pair : description.ignored_pairs) {
    if (pair.a >= count || pair.b >= count) return false;
  }
  const Skeleton& skeleton = builder.skeleton();
  bones = builder.array<BodyBones>(count);
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const RagdollBody& body = bodies[i];
    if (body.bone.value >= skeleton.bone_count() ||
        (i == 0 ? body.parent != RagdollBody::no_parent : body.parent >= i))
      return false;
    BodyBones& own = bones[i];
    own.bone = skeleton.compact(body.bone);
    own.path = BonePath::to(own.bone, builder);
    const std::size_t above = own.path.above(bones[i == 0 ? 0 : body.parent].bone).bones.size();
    if (above < own.path.bones.size()) own.below_parent = own.path.bones.subspan(above + 1);
  }
  return true;
}

RigidTransform Rig::bone_in(const ControlledPose& pose, std::size_t body) const noexcept {
  const BonePath& path = bones[body].path;
  return {path.point_out(pose), path.orientation(pose).rotation};
}

RigidTransform Rig::body_in(const ControlledPose& pose, std::size_t body) const noexcept {
  return compose(bone_in(pose, body), description.bodies[body].offset);
}

void Rig::place_bone(const ControlledPose& pose, std::size_t body, const RigidTransform& wanted, Quat centre,
                     float weight) const noexcept {
  const BodyBones& own = bones[body];
  const BonePath above = own.path.without_last();
  const Orientation parent = above.orientation(pose);
  const Transform local = pose.get(own.bone);
  const bool is_reversed = parent.then(local).reversed;
  const Quat goal = normalized(rotation_for(parent, local.scale, {wanted.rotation, is_reversed}));
  const Quat middle = rotation_for(parent, local.scale, {centre, is_reversed});
  Vec3 turn = to_rotation_vector(conjugate(local.rotation) * goal);
  if (dot(local.rotation, middle) * dot(goal, middle) * dot(local.rotation, goal) < 0)
    turn = turn - normalized(turn) * static_cast<float>(2 * math::pi);
  pose.rotate_to(own.bone, weight < 1 ? local.rotation * from_rotation_vector(turn * weight) : goal);
  if (own.below_parent.empty()) pose.move_to(own.bone, above.point_in(pose, wanted.position), weight);
}

}  // namespace lissom::ragdoll
