#include "authoring/retarget/twist.hpp"

#include <algorithm>

#include "authoring/names/bone_names.hpp"

#include "math/twist.hpp"

namespace lissom::retargeting {
namespace {

bool is_upper_segment(Part segment) { return limb_of(segment) == upper_leg || limb_of(segment) == upper_arm; }

}  // namespace

TwistBones::TwistBones(const Stance& target, const std::vector<bool>& chosen) : target_(target) {
  if (target.stands_at_rest) return;
  for (const Side side : sides) {
    for (const Limb limb : {upper_leg, lower_leg, upper_arm, lower_arm}) {
      const Part own = part(side, limb);
      if (!target.body[own] || !target.body[own + 1] || target.body.above(own) == no_part) continue;
      const Vec3 axis = normalized(target.offset(target.body[own], target.body[own + 1]), {});
      if (axis != Vec3{}) add_within(segments_.emplace_back(Segment{own, axis}), chosen);
    }
  }
  for (std::size_t i = 0; i < target.bones.size(); ++i) {
    const BoneIndex bone(i);
    if (chosen[i] || !is_named_as_twist(target.bones[i].name) || target.body.carries(target.bones, bone))
      continue;
    const auto segment = std::ranges::find(segments_, segment_of(bone), &Segment::part);
    if (segment == segments_.end()) continue;
    add(*segment, bone, fraction(segment->part, bone));
    const BoneIndex anchor = target.body[segment->part];
    if (!descends_from(target.bones, bone, anchor))
      attachments_.push_back({bone, anchor, target.offset(anchor, bone)});
  }
  std::erase_if(segments_, [](const Segment& segment) { return segment.shares.empty(); });
}

/// How far along a segment a bone rests.
float TwistBones::fraction(Part segment, BoneIndex bone) const {
  const Vec3 start = position(target_.rest, target_.body[segment]);
  const Vec3 line = position(target_.rest, target_.body[segment + 1]) - start;
  return math::saturate(dot(position(target_.rest, bone) - start, line) / dot(line, line));
}

/// The segment that a twist bone hangs from, or the next one if it lies along that: Biped makes them
/// siblings.
Part TwistBones::segment_of(BoneIndex bone) const {
  const Part owner = target_.body.owner(target_.bones, bone);
  const Vec3 at = position(target_.rest, bone);
  const bool on_limb = std::ranges::count(segments_, owner, &Segment::part) > 0;
  for (const Segment& next : segments_) {
    if (target_.body.above(next.part) != owner) continue;
    const Vec3 start = position(target_.rest, target_.body[next.part]),
               end = position(target_.rest, target_.body[next.part + 1]);
    const float place = fraction(next.part, bone);
    const bool along = length(at - lerp(start, end, place)) < 0.1F * length(end - start);
    if (along && (!on_limb || place > 0.1F || is_named_as_lower(target_.bones[bone.value].name)))
      return next.part;
  }
  return owner;
}

/// Knees and elbows are hinges, so a roll fades out towards them from the other end of the segment.
void TwistBones::add(Segment& segment, BoneIndex bone, float place) const {
  const Quat rest =
      conjugate(target_.turn(target_.rest, target_.body[segment.part])) * target_.turn(target_.rest, bone);
  segment.shares.push_back({bone, is_upper_segment(segment.part) ? place - 1 : place, rest});
}

/// Any bone between a limb's joints is a twist bone, whatever its name.
void TwistBones::add_within(Segment& segment, const std::vector<bool>& chosen) {
  const BoneIndex top = target_.body[segment.part], end = target_.body[segment.part + 1];
  if (!descends_from(target_.bones, end, top) || target_.bones[end.value].parent == top) return;
  attachments_.push_back({end, top, target_.offset(top, end)});
  const bool upper = is_upper_segment(segment.part);
  for (BoneIndex below = end; below != top; below = target_.bones[below.value].parent) {
    const BoneIndex bone = target_.bones[below.value].parent;
    if (bone == top ? upper : !chosen[bone.value])
      add(segment, bone, fraction(segment.part, upper ? below : bone));
  }
}

bool TwistBones::has(BoneIndex bone) const {
  return target_.body.part_of(bone) == no_part && std::ranges::any_of(segments_, [&](const Segment& segment) {
           return std::ranges::count(segment.shares, bone, &Share::bone) > 0;
         });
}

void TwistBones::spread(const ModelPose& pose, Posture& posture) const {
  const Body& body = target_.body;
  for (const Segment& segment : segments_) {
    const Quat own = target_.turn(pose, body[segment.part]),
               next = target_.turn(pose, body[segment.part + 1]);
    const Quat joint = is_upper_segment(segment.part)
                           ? conjugate(target_.turn(pose, body[body.above(segment.part)])) * own
                           : conjugate(own) * next;
    const float roll = twist_angle(joint, segment.axis);
    for (const Share& share : segment.shares)
      posture.turns[share.bone.value] = own * axis_angle(segment.axis, roll * share.roll) * share.rest;
    if (!posture.turns[body[segment.part + 1].value]) posture.turns[body[segment.part + 1].value] = next;
  }
}

}  // namespace lissom::retargeting
