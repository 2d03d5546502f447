#include "authoring/retarget/helpers.hpp"

#include "authoring/names/bone_names.hpp"

namespace lissom::retargeting {
namespace {

float rest_distance(const Stance& target, BoneIndex a, BoneIndex b) {
  return length(position(target.rest, a) - position(target.rest, b));
}

Part part_named(const Meaning& meaning) {
  if (!meaning.side) return no_part;
  switch (meaning.word) {
    case Word::shin: return part(*meaning.side, lower_leg);
    case Word::foot: return part(*meaning.side, foot);
    case Word::toe: return part(*meaning.side, toes);
    case Word::forearm: return part(*meaning.side, lower_arm);
    case Word::hand: return part(*meaning.side, hand);
    default: return no_part;
  }
}

/// The hand or foot that a bone rests at, as "ik_hand_gun" does.
Part part_beside(const Stance& target, BoneIndex bone) {
  Part nearest = no_part;
  float least = 0.15F * target.leg_length;
  for (const Part end : {part(right, hand), part(left, hand), part(right, foot), part(left, foot)}) {
    if (!target.body[end] || rest_distance(target, bone, target.body[end]) >= least) continue;
    least = rest_distance(target, bone, target.body[end]);
    nearest = end;
  }
  return nearest;
}

}  // namespace

std::vector<Attachment> find_helpers(const Stance& target, const std::vector<bool>& chosen) {
  const Bones bones = target.bones;
  std::vector<Attachment> helpers;
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const BoneIndex bone(i);
    const std::optional<Meaning> meaning = read_helper_name(bones[i].name);
    if (!meaning || chosen[i] || target.body.carries(bones, bone)) continue;
    if (const Part owner = target.body.owner(bones, bone); owner != no_part && is_limb(owner)) continue;
    const Part named = part_named(*meaning), played = named != no_part ? named : part_beside(target, bone);
    if (played == no_part || !target.body[played]) continue;
    const BoneIndex anchor = target.body[played];
    // A pole is meant to be away from its joint, but a hand's or a foot's target has only been left behind.
    const bool astray = (limb_of(played) == hand || limb_of(played) == foot) &&
                        rest_distance(target, bone, anchor) > 0.5F * target.leg_length;
    helpers.push_back({bone, anchor, astray ? Vec3{} : target.offset(anchor, bone)});
  }
  return helpers;
}

}  // namespace lissom::retargeting
