#include "authoring/retarget/arm_clearance.hpp"

#include "authoring/retarget/limb_ik.hpp"

namespace lissom::retargeting {
namespace {

/// An arm that is swung further than this no longer makes the source's gesture.
constexpr float widest_swing = math::radians(18.0F);
/// The points that are kept out, in forearms from the elbow: its middle, the wrist and the palm.
constexpr float forearm_points[] = {0.5F, 1, 1.3F};

}  // namespace

TrunkVolume::TrunkVolume(const Stance& stance) {
  for (const BoneIndex bone : back_of(stance.bones, stance.body)) {
    const Bounds& bounds = stance.bones[bone.value].bounds;
    if (bounds.empty()) continue;
    const Matrix& rest = stance.rest[bone.value];
    const Vec3 scales{length(column(rest, 0)), length(column(rest, 1)), length(column(rest, 2))};
    const auto [a, b, radius] = dynamics::capsule_in(bounds, scales);
    if (!(scales.x * scales.y * scales.z > 0)) continue;
    const Vec3 units{1 / scales.x, 1 / scales.y, 1 / scales.z};
    pieces_.push_back({bone, {a * units, b * units, radius}});
  }
  // The top of the back also moves some skin of the arms, so its box is too wide.
  if (pieces_.size() > 2) pieces_.pop_back();
}

float TrunkVolume::depth(const ModelPose& pose, Vec3 point) const {
  float deepest = 0;
  for (const auto& [bone, capsule] : pieces_) {
    const Vec3 start = transform_point(pose[bone.value], capsule.a),
               along = transform_point(pose[bone.value], capsule.b) - start;
    const float nearest = math::saturate(dot(point - start, along) / (dot(along, along) + 1e-12F));
    deepest = math::max(deepest, capsule.radius - length(point - start - along * nearest));
  }
  return deepest;
}

/// Returns a rotation vector. It changes smoothly with the pose, so the arm cannot pop and loops stay closed.
Vec3 ArmClearance::swing_for(Part top, const ModelPose& from, const ModelPose& to) const {
  const LimbPose theirs(pairing_.source.body, top, from), arm(pairing_.target.body, top, to);
  if (!(theirs.size() * arm.size() > 0)) return {};
  const Vec3 seat = pairing_.target.seat(to), upright = normalized(trunk_line(pairing_.target.body, to));
  Vec3 swing;
  for (int round = 0; round < 3; ++round) {
    for (const float along : forearm_points) {
      const Vec3 lever = rotate(from_rotation_vector(swing), lerp(arm.joint, arm.end, along) - arm.root);
      const float depth = target_.depth(to, arm.root + lever);
      if (depth == 0) continue;
      const float allowed =
          source_.depth(from, lerp(theirs.joint, theirs.end, along)) * arm.size() / theirs.size();
      // The push is straight out from the trunk's line. It fades near that line, where it has no direction.
      const Vec3 offset = arm.root + lever - seat, out = offset - upright * dot(offset, upright);
      const Vec3 push = out * (math::max(depth - allowed, 0.0F) / math::max(length(out), 0.2F * arm.size()));
      swing =
          swing + cross(lever, push) * (1 / math::max(dot(lever, lever), 0.25F * arm.size() * arm.size()));
      swing = swing * (widest_swing / math::max(length(swing), widest_swing));
    }
  }
  return swing;
}

bool ArmClearance::swing_out(const ModelPose& from, const ModelPose& to, Posture& posture) const {
  const Stance& target = pairing_.target;
  if (target.stands_at_rest || !target.body.has_legs()) return false;
  bool has_moved = false;
  for (const Side side : sides) {
    const Part top = part(side, upper_arm);
    const Vec3 swing = pairing_.follows_limb(top) ? swing_for(top, from, to) : Vec3{};
    if (swing == Vec3{}) continue;
    for (const BoneIndex bone : {target.body[top], target.body[top + 1]})
      posture.turns[bone.value] = from_rotation_vector(swing) * target.turn(to, bone);
    has_moved = true;
  }
  return has_moved;
}

}  // namespace lissom::retargeting
