#pragma once
// The feet of a rig with two or four legs, and the names of their contact curves.
#include "authoring/edit/posing.hpp"

namespace lissom::contacts {

/// Every contact curve's name is this and a part of the body, as in "contact/leftFoot".
inline constexpr std::string_view curve_prefix = "contact/";

struct Foot {
  std::string curve;      ///< 1 while the heel or the ball is planted.
  std::string toe_curve;  ///< 1 while the ball is. Empty if the foot has no such curve.
  BoneIndex top;          ///< The joint at the top of the leg.
  BoneIndex ankle, toe;   ///< The toe may be none.
  float leg_length = 0;
  bool is_front = false;
};

/// The left foot and the right, then the front feet of a rig that rests on all fours. `parts` are as
/// guess_humanoid gives them.
std::vector<Foot> find_feet(Bones bones, std::span<const HumanoidBone> parts);

}  // namespace lissom::contacts
