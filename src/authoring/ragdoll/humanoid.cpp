// A humanoid's bodies. Directions and ranges are given for the left side of a T-pose that faces +Z, and each
// bone's turn from that pose carries them to the rig's own rest pose.
#include <algorithm>

#include "authoring/ragdoll/body_plan.hpp"

namespace lissom::ragdoll {
namespace {

using namespace retargeting;

constexpr Vec3 leftwards{1, 0, 0}, up{0, 1, 0}, ahead{0, 0, 1};

struct Anatomy {
  Vec3 along, bends_towards;
  AngleRange bend, side, twist;
  float mass_share = 0;
};

/// A little more than a person has, since animators exaggerate. The back's is shared out among its joints.
/// The masses are a person's too, as a cartoon's head would outweigh all the rest.
Anatomy anatomy_of(Part played) {
  if (played == head) return {up, ahead, {{-55, 60}}, {{-40, 40}}, {{-70, 70}}, 0.09F};
  if (!is_limb(played)) return {up, ahead, {{-40, 80}}, {{-40, 40}}, {{-50, 50}}, 0.43F};
  switch (limb_of(played)) {
    case upper_leg: return {-up, ahead, {{-40, 125}}, {{-25, 55}}, {{-45, 45}}, 0.1F};
    case lower_leg: return {-up, -ahead, {{-2, 150}}, {{-5, 5}}, {{-10, 10}}, 0.05F};
    case foot: return {-up, ahead, {{-55, 40}}, {{-20, 20}}, {{-25, 25}}, 0.02F};
    case upper_arm: return {leftwards, ahead, {{-75, 125}}, {{-115, 55}}, {{-85, 85}}, 0.03F};
    case lower_arm: return {leftwards, ahead, {{-2, 150}}, {{-8, 8}}, {{-70, 70}}, 0.022F};
    default: return {leftwards, -up, {{-65, 75}}, {{-35, 35}}, {{-60, 60}}, 0.016F};
  }
}

class HumanoidFitter {
 public:
  HumanoidFitter(const Figure& figure, const Stance& stance) : figure_(figure), stance_(stance) {}

  std::vector<BodyPlan> plans() const {
    std::vector<Part> parts;
    for (const Part played : {hips, spine, chest, upper_chest, head}) parts.push_back(played);
    for (const Side side : sides) {
      for (const Limb limb : {upper_leg, lower_leg, foot, upper_arm, lower_arm, hand})
        parts.push_back(part(side, limb));
    }
    std::erase_if(parts, [&](Part played) { return !bone(played); });
    std::vector<BodyPlan> all;
    for (const Part played : parts) {
      Part above = played == hips ? played : stance_.body.above(played);
      while (std::ranges::count(parts, above) == 0) above = stance_.body.above(above);
      all.push_back(plan(played, above));
    }
    return all;
  }

 private:
  BoneIndex bone(Part played) const {
    const BoneIndex in_model = stance_.body[played];
    return in_model ? *figure_.skeleton.find(stance_.bones[in_model.value].name) : in_model;
  }
  Vec3 joint(Part played) const { return figure_.origin(bone(played)); }
  Quat turn(Part played) const { return stance_.turn(stance_.rest, stance_.body[played]); }

  /// The first of the parts from `first` to `last` that has a bone, or no_part.
  Part next(Part first, Part last) const {
    while (first <= last && !bone(first)) ++first;
    return first <= last ? first : no_part;
  }

  /// The bones whose skin belongs to a part: its own, and its twist bones or whatever else lies before `end`.
  std::vector<BoneIndex> bones_of(Part played, Vec3 end) const {
    std::vector<BoneIndex> found{bone(played)};
    const Vec3 start = joint(played), line = end - start;
    for (std::size_t index = 0; index < stance_.bones.size(); ++index) {
      const BoneIndex other(index);
      if (stance_.body.part_of(other) != no_part || stance_.body.owner(stance_.bones, other) != played)
        continue;
      const Vec3 offset = position(stance_.rest, other) - start;
      const float along = dot(offset, line) / std::max(dot(line, line), 1e-12F);
      if (along > -0.05F && along < 0.95F && length(offset - line * along) < 0.05F * length(line))
        found.push_back(*figure_.skeleton.find(stance_.bones[other.value].name));
    }
    return found;
  }

  /// Around the skin of the bones, in the T and from the part's joint.
  Bounds skin_box(Part played, std::span<const BoneIndex> bones) const {
    Bounds box;
    for (const BoneIndex each : bones) {
      const Bounds skin = each ? figure_.skeleton.bones()[each.value].bounds : Bounds();
      for (int corner = 0; corner < 8 && !skin.empty(); ++corner) {
        const Vec3 point{(corner & 1) != 0 ? skin.max.x : skin.min.x,
                         (corner & 2) != 0 ? skin.max.y : skin.min.y,
                         (corner & 4) != 0 ? skin.max.z : skin.min.z};
        box = including(
            box, rotate(conjugate(turn(played)), transform_point(figure_.rest(each), point) - joint(played)));
      }
    }
    return box;
  }

  /// The skin's radius within those bounds, or `usual` if there is no skin. A box is wider than what it
  /// holds.
  float radius_of(std::span<const BoneIndex> bones, float least, float usual, float most) const {
    float radius = 0;
    for (const BoneIndex each : bones)
      radius = std::max(radius, skin_capsule(figure_, each).value_or(Capsule()).radius);
    return radius > 0 ? math::clamp(0.85F * radius, least, most) : usual;
  }

  static Capsule between(Vec3 start, Vec3 end, float radius) {
    const float inset = std::min(0.5F * radius / std::max(length(end - start), 1e-6F), 0.5F);
    return {lerp(start, end, inset), lerp(end, start, inset), radius};
  }

  Capsule limb_capsule(Part played) const {
    const Vec3 start = joint(played);
    const Vec3 end = bone(played + 1) ? joint(played + 1)
                                      : start + rotate(turn(played), aim_of(played)) * (0.35F * size());
    const float reach = length(end - start), usual = limb_of(played) == upper_leg ? 0.17F : 0.14F;
    const float radius = radius_of(bones_of(played, end), 0.1F * reach, usual * reach, 0.5F * reach);
    Capsule capsule = between(start, end, radius);
    // A thick shin over a low ankle would reach into the ground.
    if (limb_of(played) == lower_leg && stance_.ankle_height < radius)
      capsule.b = lerp(end, start, radius / std::max(reach, 1e-6F));
    return capsule;
  }

  Capsule hand_capsule(Part played) const {
    std::vector<BoneIndex> bones;
    for (Part each = played; each < part(side_of(played), limb_parts); ++each) bones.push_back(bone(each));
    const Bounds box = skin_box(played, bones);
    const float skin = side_of(played) == left ? box.max.x : -box.min.x;
    const float reach = box.empty() ? 0.2F * size() : math::clamp(skin, 0.1F * size(), 0.4F * size());
    const float radius = radius_of({bones.data(), 1}, 0.2F * reach, 0.22F * reach, 0.45F * reach);
    const Vec3 direction = rotate(turn(played), aim_of(played));
    return {joint(played) + direction * radius, joint(played) + direction * (reach - radius), radius};
  }

  /// It lies along the sole, and touches the ground when the figure stands.
  Capsule foot_capsule(Part played) const {
    const BoneIndex bones[] = {bone(played), bone(played + 1)};
    Bounds box = skin_box(played, bones);
    if (box.empty()) box = {Vec3{-0.05F, -0.1F, -0.07F} * size(), Vec3{0.05F, 0, 0.22F} * size()};
    const float radius = math::clamp(0.45F * (box.max.x - box.min.x), 0.04F * size(), 0.15F * size());
    const float sole = stance_.ankle_height > 0 ? std::min(-box.min.y, stance_.ankle_height) : -box.min.y;
    const float heel = std::max(box.min.z, -0.2F * size()) + radius;
    float toe = std::min(box.max.z, 0.45F * size()) - radius;
    // Toes bend as the heel lifts, where a capsule that held them would go through the ground.
    if (bones[1])
      toe = std::min(toe, rotate(conjugate(turn(played)), joint(played + 1) - joint(played)).z - radius / 2);
    toe = std::max(toe, heel);
    return {joint(played) + rotate(turn(played), {0, radius - sole, heel}),
            joint(played) + rotate(turn(played), {0, radius - sole, toe}), radius};
  }

  Capsule head_capsule() const {
    const float radius = 0.12F * size();
    const Vec3 centre = joint(head) + rotate(turn(head), up) * (0.8F * radius);
    Capsule capsule = skin_capsule(figure_, bone(head)).value_or(Capsule{centre, centre, radius});
    capsule.radius *= 0.9F;
    return capsule;
  }

  float span(Limb limb) const {
    const Part a = part(left, limb), b = part(right, limb);
    return bone(a) && bone(b) ? length(joint(a) - joint(b)) : 0;
  }

  /// It lies across the body, so that a figure comes to rest on its front or its back.
  void fit_trunk(Part played, BodyPlan& plan) const {
    const Part above = next(played + 1, head);
    Vec3 start = joint(played);
    const Vec3 end = above != no_part ? joint(above) : start + rotate(turn(played), up) * (0.3F * size());
    const Bounds box = skin_box(played, bones_of(played, end));
    if (played == hips && span(upper_leg) > 0)
      start = lerp(joint(part(left, upper_leg)), joint(part(right, upper_leg)), 0.5F) -
              rotate(turn(hips), up) * (0.05F * size());
    // Arms, capes and skirts take some weight from the trunk's bones, and so widen their boxes.
    const float widest = std::max({0.5F * span(upper_arm), 0.9F * span(upper_leg), 0.15F * size()});
    const Vec3 half = box.empty() ? Vec3{0.17F, 0, 0.12F} * size() : (box.max - box.min) * 0.45F;
    const float width = math::clamp(half.x, 0.6F * widest, widest),
                radius = math::clamp(half.z, 0.55F * width, 0.85F * width);
    Vec3 centre = rotate(conjugate(turn(played)), lerp(start, end, 0.5F) - joint(played));
    if (!box.empty())
      centre.z = math::clamp((box.min.z + box.max.z) / 2, centre.z - radius / 2, centre.z + radius / 2);
    const Vec3 reach = leftwards * (width - radius);
    plan.capsule = {joint(played) + rotate(turn(played), centre - reach),
                    joint(played) + rotate(turn(played), centre + reach), radius};
    plan.volume =
        static_cast<float>(math::pi) * width * radius * std::max(length(end - start), 0.5F * radius);
    plan.is_trunk = true;
  }

  BodyPlan plan(Part played, Part above) const {
    const bool is_right = is_limb(played) && side_of(played) == right;
    const Anatomy anatomy = anatomy_of(played);
    const Quat axes = axes_along(anatomy.along * Vec3{is_right ? -1.0F : 1.0F, 1, 1}, anatomy.bends_towards);
    BodyPlan plan{.bone = bone(played),
                  .parent = played == hips ? BoneIndex() : bone(above),
                  .mass_share = anatomy.mass_share,
                  .parent_axes = turn(above) * axes,
                  .axes = turn(played) * axes,
                  .twist = anatomy.twist,
                  .side = anatomy.side,
                  .bend = anatomy.bend,
                  .is_mirrored = is_right};
    if (is_limb(played)) {
      const std::size_t limb = limb_of(played);
      plan.capsule = limb == hand   ? hand_capsule(played)
                     : limb == foot ? foot_capsule(played)
                                    : limb_capsule(played);
      plan.lies_on_trunk = limb == upper_arm || limb == upper_leg;
    } else if (played == head) {
      plan.capsule = head_capsule();
    } else {
      fit_trunk(played, plan);
      const auto joints = std::ranges::count_if(std::array{spine, chest, upper_chest},
                                                [&](Part each) { return static_cast<bool>(bone(each)); });
      plan.mass_share /= static_cast<float>(joints + 1);
      // One joint may take more than its even share.
      for (AngleRange* range : {&plan.bend, &plan.side, &plan.twist}) {
        for (float& end : range->ends) end *= 2 / static_cast<float>(joints + 1);
      }
    }
    return plan;
  }

  /// About a leg's length, for a figure of usual proportions.
  float size() const {
    return std::max(stance_.leg_length, 1.5F * length(trunk_line(stance_.body, stance_.rest)));
  }

  const Figure& figure_;
  const Stance& stance_;
};

}  // namespace

std::vector<BodyPlan> plan_humanoid(const Figure& figure) {
  const Body body = guess_body(figure.model);
  if (!body[hips] || !body.has_legs()) return {};
  const Stance stance(figure.model, body, figure.model.clips);
  if (stance.on_all_fours() || !(stance.leg_length > 0)) return {};
  return HumanoidFitter(figure, stance).plans();
}

}  // namespace lissom::ragdoll
