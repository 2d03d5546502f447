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

}  // namespace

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
