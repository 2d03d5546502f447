#include "graph/controls/bone_path.hpp"

namespace lissom {
namespace {

/// Keeps the product of many bones' scales finite.
constexpr float largest_scale = 1e4F;

Vec3 bounded(Vec3 vector, float bound) {
  const auto of = [&](float value) { return math::clamp(value, -bound, bound); };
  return {of(vector.x), of(vector.y), of(vector.z)};
}

}  // namespace

void ControlledPose::rotate_to(CompactIndex bone, Quat rotation, float weight) const {
  if (!has(bone) || !std::isfinite(dot(rotation, rotation))) return;
  pose_.set_rotation(bone, weight < 1 ? nlerp(pose_.rotation(bone), rotation, weight) : normalized(rotation));
}

void ControlledPose::move_to(CompactIndex bone, Vec3 translation, float weight) const {
  if (!has(bone) || !is_finite(translation)) return;
  translation = bounded(translation, largest_value);
  pose_.set_translation(bone, weight < 1 ? lerp(pose_.translation(bone), translation, weight) : translation);
}

void ControlledPose::scale_to(CompactIndex bone, Vec3 scale, float weight) const {
  if (!has(bone) || !is_finite(scale)) return;
  scale = bounded(scale, largest_scale);
  pose_.set_scale(bone, weight < 1 ? lerp(pose_.scale(bone), scale, weight) : scale);
}

BonePath BonePath::to(CompactIndex bone, NodeBuilder& builder, CompactIndex above) {
  const Skeleton& skeleton = builder.skeleton();
  std::size_t count = 0;
  for (CompactIndex at = bone; at && at != above; at = skeleton.parent(at)) ++count;
  const auto bones = builder.array<CompactIndex>(count);
  for (std::size_t i = bones.size(); i-- > 0; bone = skeleton.parent(bone)) bones[i] = bone;
  return {bones};
}

Vec3 BonePath::point_out(const ControlledPose& pose, Vec3 point) const {
  for (std::size_t i = bones.size(); i-- > 0;) point = to_parent(pose.get(bones[i]), point);
  return point;
}

Vec3 BonePath::vector_out(const ControlledPose& pose, Vec3 vector) const {
  for (std::size_t i = bones.size(); i-- > 0;) {
    const Transform local = pose.get(bones[i]);
    vector = rotate(local.rotation, local.scale * vector);
  }
  return vector;
}

Vec3 BonePath::point_in(const ControlledPose& pose, Vec3 point) const {
  for (const CompactIndex bone : bones) point = from_parent(pose.get(bone), point);
  return point;
}

Vec3 BonePath::vector_in(const ControlledPose& pose, Vec3 vector) const {
  for (const CompactIndex bone : bones) {
    const Transform local = pose.get(bone);
    vector = rotate(conjugate(local.rotation), vector) * reciprocal(local.scale);
  }
  return vector;
}

Orientation BonePath::orientation(const ControlledPose& pose) const {
  Orientation result;
  for (const CompactIndex bone : bones) result = result.then(pose.get(bone));
  return result;
}

bool is_above(const Skeleton& skeleton, CompactIndex ancestor, CompactIndex bone) {
  while (bone && (bone = skeleton.parent(bone))) {
    if (bone == ancestor) return true;
  }
  return false;
}

bool require_above(NodeBuilder& builder, std::string_view key, CompactIndex ancestor, CompactIndex bone) {
  const Skeleton& skeleton = builder.skeleton();
  if (is_above(skeleton, ancestor, bone)) return true;
  builder.error(key, Error(ErrorCode::bad_input, "bone ", name_of(skeleton, ancestor), " is not above ",
                           name_of(skeleton, bone), " in the skeleton"));
  return false;
}

Quat rotation_for(Orientation parent, Vec3 scale, Orientation wanted) {
  const Orientation own = Orientation{{}, parent.reversed}.scaled(scale);
  if (own.reversed != wanted.reversed) wanted = wanted.scaled({-1, 1, 1});
  return conjugate(parent.rotation) * wanted.rotation * conjugate(own.rotation);
}

Cone::Cone(float degrees) {
  if (degrees >= 180) return;
  cosine = static_cast<float>(math::cos(math::radians(degrees)));
  sine = static_cast<float>(math::sin(math::radians(degrees)));
}

}  // namespace lissom
