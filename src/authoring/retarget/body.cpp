#include "authoring/retarget/body.hpp"

#include <algorithm>

namespace lissom::retargeting {
namespace {

Part parent_of(Part child) {
  if (!is_limb(child)) return child == hips ? no_part : child - 1;
  const std::size_t limb = limb_of(child);
  if (limb == upper_leg) return hips;
  if (limb == shoulder) return upper_chest;
  return limb >= thumb && (limb - thumb) % 3 == 0 ? part(side_of(child), hand) : child - 1;
}

/// Where the rig does not hang the one from the other, only the parts between them are known.
std::vector<BoneIndex> chain_between(Bones bones, const Body& body, Part first, Part last) {
  std::vector<BoneIndex> chain;
  if (first == no_part || last == no_part || !body[first] || !body[last]) return chain;
  if (descends_from(bones, body[last], body[first])) {
    for (BoneIndex bone = body[last]; bone != body[first]; bone = bones[bone.value].parent)
      chain.push_back(bone);
  } else {
    for (Part part = last; part != first; part = body.above(part)) chain.push_back(body[part]);
  }
  chain.push_back(body[first]);
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace

std::vector<BoneIndex> back_of(Bones bones, const Body& body) {
  return chain_between(bones, body, hips, body.above(neck));
}

std::vector<BoneIndex> neck_of(Bones bones, const Body& body) {
  return chain_between(bones, body, body.above(neck), head);
}

std::string part_name(Part part) {
  constexpr const char* trunk[] = {"hips", "spine", "chest", "upperChest", "neck", "head"};
  constexpr const char* limbs[] = {"UpperLeg", "LowerLeg", "Foot",     "Toes",
                                   "Shoulder", "UpperArm", "LowerArm", "Hand"};
  constexpr const char* fingers[] = {"Thumb", "Index", "Middle", "Ring", "Little"};
  constexpr const char* segments[][3] = {{"Metacarpal", "Proximal", "Distal"},
                                         {"Proximal", "Intermediate", "Distal"}};
  if (!is_limb(part)) return trunk[part];
  const std::string side = side_of(part) == left ? "left" : "right";
  if (limb_of(part) < thumb) return side + limbs[limb_of(part)];
  const std::size_t index = limb_of(part) - thumb;
  return side + fingers[index / 3] + segments[index < 3 ? 0 : 1][index % 3];
}

Part find_part(std::string_view name) {
  Part found = 0;
  while (found < part_count && part_name(found) != name) ++found;
  return found;
}

Part Body::above(Part part) const {
  do {
    part = parent_of(part);
  } while (part != no_part && !(*this)[part]);
  return part;
}

Part Body::part_of(BoneIndex bone) const {
  return bone ? static_cast<Part>(std::find(begin(), end(), bone) - begin()) : no_part;
}

Part Body::owner(Bones bones, BoneIndex bone) const {
  do {
    bone = bones[bone.value].parent;
  } while (bone && part_of(bone) == no_part);
  return part_of(bone);
}

bool Body::carries(Bones bones, BoneIndex bone) const {
  return std::ranges::any_of(*this, [&](BoneIndex played) { return descends_from(bones, played, bone); });
}

std::vector<HumanoidBone> Body::listed() const {
  std::vector<HumanoidBone> parts;
  for (Part part = 0; part < size(); ++part) {
    if ((*this)[part]) parts.push_back({part_name(part), (*this)[part]});
  }
  return parts;
}

bool Body::has_legs() const {
  return std::ranges::any_of(
      sides, [&](Side side) { return (*this)[part(side, upper_leg)] && (*this)[part(side, foot)]; });
}

bool Body::has_limb() const {
  const auto has = [&](Side side, Limb limb) { return static_cast<bool>((*this)[part(side, limb)]); };
  return std::ranges::any_of(std::array{upper_leg, upper_arm}, [&](Limb top) {
    const auto next = static_cast<Limb>(top + 1);
    return (has(left, top) && (has(right, top) || has(left, next))) || (has(right, top) && has(right, next));
  });
}

}  // namespace lissom::retargeting
