#include "authoring/retarget/grounding.hpp"

#include <algorithm>

#include "authoring/retarget/limb_ik.hpp"

namespace lissom::retargeting {
namespace {

/// How far a toe may point down from a joint at `height`, in lengths of the toe. A steep toe is let go at a
/// steady rate, as one that kept touching the ground would snap upright at the last.
double toe_droop(float height, float rest_height) {
  const float touching = std::min(height, math::clamp(rest_height, 0.7F, 0.99F));
  return math::asin(touching) + (height - touching) / std::sqrt(1 - touching * touching);
}

/// It is 0 unless the rig's feet stand well off that, as in a capture whose origin is at the hips.
float floor_of(const Stance& stance) {
  return stance.ankle_height - math::clamp(stance.ankle_height, 0.0F, 0.3F * stance.leg_length);
}

}  // namespace

Grounding::Grounding(const Pairing& pairing, const Poser& poser)
    : pairing_(pairing),
      source_(pairing.source),
      target_(pairing.target),
      poser_(poser),
      scale_(target_.leg_length / source_.leg_length),
      with_toes_(target_.body[part(left, toes)] || target_.body[part(right, toes)]) {
  for (const Limb top : {upper_leg, upper_arm}) {
    for (const Side side : sides) {
      if ((top == upper_leg || target_.stands_at_rest) && pairing.follows_limb(part(side, top)))
        legs_.push_back(part(side, top));
    }
  }
}

Vec3 Grounding::scaled(Vec3 source_point) const {
  const auto home = [](const Stance& stance) {
    return stance.rests_upright ? on_ground(stance.seat(stance.rest)) : Vec3{};
  };
  return home(target_) + rotate(pairing_.about_face(), source_point - home(source_)) * scale_;
}

/// On hips that are far wider than the source's, its roll would lift one leg high and leave the other to
/// crouch.
void Grounding::level_pelvis(const ModelPose& from, Posture& posture, ModelPose& to) const {
  constexpr float tolerated_width = 1.5F, most = math::radians(10);
  constexpr Part on_left = part(left, upper_leg), on_right = part(right, upper_leg);
  if (!pairing_.follows(on_left) || !pairing_.follows(on_right)) return;
  const Vec3 theirs = position(from, source_.body[on_left]) - position(from, source_.body[on_right]),
             ours = position(to, target_.body[on_left]) - position(to, target_.body[on_right]);
  const float share = tolerated_width * scale_ * length(theirs) / length(ours);
  if (!(share < 1)) return;
  const double excess = math::asin(normalized(ours).y) - math::asin(share * normalized(theirs).y);
  const float upright = smooth_step(2 * length(on_ground(normalized(ours))) - 1);
  const float angle = upright * math::clamp(static_cast<float>(excess), -most, most);
  const BoneIndex pelvis = target_.body[hips];
  posture.turns[pelvis.value] =
      axis_angle(normalized(cross({0, 1, 0}, ours)), angle) * target_.turn(to, pelvis);
  poser_.place_body(posture, to);
}

/// The turn that tips a bone's heel or toes up out of the ground, where its foot is longer than the source's.
/// For a toe, `instep` leads to it from the ankle; for an ankle it is 0.
Quat Grounding::lifted(BoneIndex bone, const Matrix& placed, Vec3 instep, float ground) const {
  Quat lift;
  for (const SolePoint& sole : target_.soles) {
    if (sole.bone != bone) continue;
    const Vec3 arm = transform_vector(placed, sole.at);
    const Vec3 hinge = rotate(orientation(placed) * conjugate(target_.t_pose[bone.value]), {-sole.end, 0, 0});
    // Angles are in the plane that the hinge turns in, which tilts as the foot rolls onto its edge.
    const Vec3 ahead = normalized(cross({0, 1, 0}, hinge)), above = cross(hinge, ahead);
    const float forward = dot(arm, ahead), rising = dot(arm, above);
    const float reach = std::sqrt(forward * forward + rising * rising);
    const float upright = math::saturate(2 * above.y - 0.4F);
    if (!(reach * upright > 0)) continue;
    const float height =
        std::max(column(placed, 3).y - ground + dot(arm, hinge) * hinge.y, 0.0F) / (above.y * reach);
    // A foot that has swung well past the vertical, as in kneeling, goes on the other way instead.
    float way = math::clamp(1 + 2 * forward / reach, -1.0F, 1.0F);
    double angle = height < 1 ? -math::asin(height) - math::atan2(rising, std::fabs(forward)) : 0;
    if (instep != Vec3{}) {
      // A toe that pushes off bends up however it points, or the leg would have to clear its whole length.
      way = std::max(way, math::clamp((dot(normalized(instep), ahead) + 0.7F) / 0.15F, -1.0F, 1.0F));
      if (way > 0)
        angle = -toe_droop(height, position(target_.rest, bone).y / reach) - math::atan2(rising, forward);
    }
    if (angle > 0) lift = axis_angle(hinge, upright * way * static_cast<float>(angle)) * lift;
  }
  return lift;
}

/// Returns how far the sole is still below `ground`, which is negative if it is above.
float Grounding::tip_foot(Side side, float ground, Posture& posture, ModelPose& to) const {
  const BoneIndex ankle = target_.body[part(side, foot)], toe = target_.body[part(side, toes)];
  for (const BoneIndex bone : {ankle, toe}) {
    if (std::ranges::count(target_.soles, bone, &SolePoint::bone) == 0) continue;
    const Quat lift = lifted(bone, to[bone.value], position(to, bone) - position(to, ankle), ground);
    posture.turns[bone.value] = lift * target_.turn(to, bone);
    if (lift != Quat{}) poser_.place_body(posture, to);
  }
  float sunk = -INFINITY;
  for (const SolePoint& sole : target_.soles) {
    if (sole.bone == ankle || sole.bone == toe)
      sunk = std::max(sunk, ground - transform_point(to[sole.bone.value], sole.at).y);
  }
  return sunk;
}

std::vector<Footing> Grounding::stand(const ModelPose& from, Posture& posture, ModelPose& to) const {
  level_pelvis(from, posture, to);
  const float clearance = source_.clearance(from, with_toes_) * scale_, ground = std::min(clearance, 0.0F);
  Vec3 shift = scaled(source_.seat(from)) - target_.seat(to);
  shift.y = INFINITY;
  float rises[2] = {}, least_rises[2] = {};
  for (const Side side : sides) {
    if (!target_.body[part(side, foot)]) continue;
    const float has = target_.clearance(to, side, with_toes_);
    const float wanted =
        source_.body[part(side, foot)] ? source_.clearance(from, side, with_toes_) * scale_ : clearance;
    const float sunk = tip_foot(side, ground - (wanted - has), posture, to);
    rises[side] = wanted - has + std::max(sunk, 0.0F);
    least_rises[side] = wanted - has + std::max(sunk, ground - wanted);
    // The hips are as high as the feet on the ground allow. A foot has less say the higher the source lifts
    // it.
    shift.y = std::min(shift.y, rises[side] + 3 * (wanted - clearance));
  }
  for (const Side side : sides) {
    const bool can_bend = std::ranges::count(legs_, part(side, upper_leg)) > 0;
    if (target_.body[part(side, foot)] && !can_bend) shift.y = std::max(shift.y, least_rises[side]);
  }
  Vec3& hips_at = posture.shifts[target_.body[hips].value];
  hips_at = hips_at + shift;
  poser_.place_body(posture, to);

  std::vector<Footing> footings;
  for (const Part top : legs_) {
    const LimbPose limb(target_.body, top, to);
    const Vec3 ankle = position(from, source_.body[top + 2]);
    Footing footing{scaled(ankle), scaled(ankle), limb.root, limb.end, limb.end, limb.reach()};
    footing.hips_excess = target_.seat(to).y - scaled(source_.seat(from)).y;
    footing.least_reach = math::lerp(length(limb.end - limb.root), limb.fold(), 0.5F);
    if (limb_of(top) == upper_leg) {
      footing.rise = rises[side_of(top)] - shift.y;
      footing.least_rise = least_rises[side_of(top)] - shift.y;
      if (source_.body[top + toes] && target_.body[top + toes]) {
        footing.source_toe = scaled(position(from, source_.body[top + toes]));
        footing.toe = position(to, target_.body[top + toes]);
      }
    } else {
      const float lift = (ankle.y - position(source_.rest, source_.body[top + 2]).y) * scale_;
      footing.rise = position(target_.rest, target_.body[top + 2]).y + lift - limb.end.y;
      footing.least_rise = footing.rise - std::max(lift, 0.0F);
    }
    footings.push_back(footing);
  }
  return footings;
}

bool Grounding::can_hold() const {
  return !target_.stands_at_rest && legs_.size() == 2 && pairing_.follows_limb(part(left, upper_arm)) &&
         pairing_.follows_limb(part(right, upper_arm));
}

ScaledSource Grounding::scaled_source(const ModelPose& from) const {
  const Vec3 lift{0, floor_of(target_) - floor_of(source_) * scale_, 0};
  const auto wrist = [&](Side side) { return scaled(position(from, source_.body[part(side, hand)])) + lift; };
  return {{wrist(left), wrist(right)}, scaled(source_.seat(from))};
}

WristFloors Grounding::wrist_floors(const ModelPose& from) const {
  constexpr float hand_thickness = 0.08F, fade_depth = 0.15F;  // In leg lengths.
  WristFloors floors;
  for (const Side side : sides) {
    if (target_.stands_at_rest || !pairing_.follows_limb(part(side, upper_arm))) continue;
    const float height = position(from, source_.body[part(side, hand)]).y - floor_of(source_);
    // A body that swims or hangs has its hands or feet below the floor, so there is no floor to keep above.
    const float lowest = std::min(height, source_.clearance(from, with_toes_));
    floors[side] = {floor_of(target_) + std::min(height * scale_, hand_thickness * target_.leg_length),
                    smooth_step(1 + lowest / (fade_depth * source_.leg_length))};
  }
  return floors;
}

void Grounding::lift_hands(const WristFloors& floors, Posture& posture, ModelPose& to) const {
  for (const Side side : sides) {
    if (!(floors[side].weight > 0)) continue;
    const Vec3 wrist = position(to, target_.body[part(side, hand)]);
    const float lift = floors[side].weight * (floors[side].height - wrist.y);
    if (!(lift > 0)) continue;
    reach_for(target_, part(side, upper_arm), to, wrist + Vec3{0, lift, 0}, posture);
    poser_.place_body(posture, to);
  }
}

}  // namespace lissom::retargeting
