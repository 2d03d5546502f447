#pragma once
// The parts of a humanoid, and which bones play them.
#include <array>

#include "authoring/edit/posing.hpp"
#include "authoring/names/bone_names.hpp"

namespace lissom::retargeting {

enum Trunk : std::uint8_t { hips, spine, chest, upper_chest, neck, head, trunk_parts };
/// Each finger is three parts, from `thumb` on.
enum Limb : std::uint8_t {
  upper_leg,
  lower_leg,
  foot,
  toes,
  shoulder,
  upper_arm,
  lower_arm,
  hand,
  thumb,
  limb_parts = thumb + 15
};

/// Numbered so that each part comes after the one that it hangs from.
using Part = std::size_t;
inline constexpr Part part_count = std::size_t{trunk_parts} + 2 * std::size_t{limb_parts},
                      no_part = part_count;

constexpr Part part(Side side, std::size_t limb) {
  return std::size_t{trunk_parts} + std::size_t{side} * limb_parts + limb;
}
constexpr bool is_limb(Part part) { return part >= trunk_parts; }
constexpr std::size_t limb_of(Part part) { return (part - trunk_parts) % limb_parts; }
constexpr Side side_of(Part part) { return static_cast<Side>((part - trunk_parts) / limb_parts); }

constexpr bool is_finger(Part part) { return is_limb(part) && limb_of(part) >= thumb; }

/// VRM 1.0's name.
std::string part_name(Part part);
Part find_part(std::string_view name);

struct Body : std::array<BoneIndex, part_count> {
  /// The nearest part with a bone that `part` hangs from, or no_part.
  Part above(Part part) const;
  /// The part that a bone plays, or no_part.
  Part part_of(BoneIndex bone) const;
  /// The part of the nearest bone above `bone` that plays one, or no_part.
  Part owner(Bones bones, BoneIndex bone) const;
  /// Whether `bone` or any below it plays a part.
  bool carries(Bones bones, BoneIndex bone) const;
  std::vector<HumanoidBone> listed() const;
  bool has_legs() const;
  /// Whether there is a whole segment of any limb, which a stray name or two would not make.
  bool has_limb() const;
};

/// Every bone from the hips to the one that carries the arms, whether or not it plays a part.
std::vector<BoneIndex> back_of(Bones bones, const Body& body);
/// The same from the one that carries the arms to the head. Either may be empty.
std::vector<BoneIndex> neck_of(Bones bones, const Body& body);

Body guess_body(const Model& model);

}  // namespace lissom::retargeting
