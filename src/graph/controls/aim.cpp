#include "graph/controls/aim.hpp"

namespace lissom {
namespace {

/// The direction to face, for a target along `to_target` of a bone that is animated to face `ahead`.
Vec3 gaze(const Cone& cone, Vec3 ahead, Vec3 to_target, float weight) {
  constexpr float behind = -0.866F;
  const Vec3 wanted = normalized(to_target, ahead);
  const float cosine = dot(wanted, ahead);
  if (cosine < behind && cone.cosine > behind) {
    const float hold = math::saturate(2 * length(across(wanted, ahead)));
    weight *= hold * hold * (3 - 2 * hold);
  }
  const Vec3 allowed = cone.clamp(wanted, ahead);
  return weight < 1 ? rotate(slerp({}, rotation_between(ahead, allowed), weight), ahead) : allowed;
}

Quat whole_turn(Vec3 ahead, Vec3 wanted, Vec3 up) {
  const Quat swing = rotation_between(ahead, wanted);
  if (up == Vec3{}) return swing;
  const Vec3 side = cross(up, ahead), new_side = cross(up, wanted);
  // Level means nothing to a gaze along `up`.
  const float trust = math::saturate(16 * math::min(dot(side, side), dot(new_side, new_side)));
  return nlerp({}, rotation_between(rotate(swing, side), new_side), trust) * swing;
}

}  // namespace

void Aim::fit(const Skeleton& skeleton) {
  if (axis == Vec3{}) axis = path.vector_in(ControlledPose(skeleton), skeleton.forward());
  axis = normalized(axis, {0, 0, 1});
  up = normalized(up, {});
}

void Aim::face(const ControlledPose& pose, Vec3 target, float weight) const {
  const Vec3 ahead = normalized(path.vector_out(pose, axis));
  Vec3 wanted = gaze(cone, ahead, target - path.point_out(pose), weight);

  if (!shares.empty() || up != Vec3{}) {
    const Vec3 turn = to_rotation_vector(whole_turn(ahead, wanted, up));
    Orientation parent;
    for (std::size_t i = 0; i < path.bones.size(); ++i) {
      const Transform local = pose.get(path.bones[i]);
      const float share = !shares.empty() ? shares[i] : i + 1 == path.bones.size() ? 1.0F : 0.0F;
      if (share > 0)
        pose.rotate_to(path.bones[i],
                       turned(parent.rotation, from_rotation_vector(turn * share), local.rotation));
      parent = parent.then(local);  // Turns about one axis commute, so the parent as animated will do.
    }
    wanted = gaze(cone, ahead, target - path.point_out(pose), weight);
  }
  const Transform local = pose.get(path.bones.back());
  const Vec3 facing = rotate(local.rotation, local.scale * axis);
  pose.rotate_to(path.bones.back(),
                 rotation_between(facing, path.without_last().vector_in(pose, wanted)) * local.rotation);
}

}  // namespace lissom
