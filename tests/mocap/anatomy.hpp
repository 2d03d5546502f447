#pragma once
// Humanoids of any build under Unreal's names, and motions whose contacts are known exactly.
#include <functional>
#include <map>

#include "mocap/humanoid.hpp"

namespace lissom::test {

enum class Twists : std::uint8_t { none, within, hanging };

struct Anatomy {
  float thigh = 0.44F, shin = 0.42F, foot = 0.14F, upper_arm = 0.28F, forearm = 0.26F;
  float hip_width = 0.1F, shoulder_width = 0.18F;  ///< From the middle.
  float trunk = 0.5F;                              ///< From the hip joints to the shoulders.
  int spines = 2, necks = 1;
  float hollow = 0;              ///< How far the first bone of the back is behind the hips.
  Twists twists = Twists::none;  ///< One half way along each segment of each limb.
  float arm_drop = 0, yaw = 0;   ///< Of the rest pose, in degrees.
  std::uint64_t axes = 0;        ///< Seeds arbitrary bone axes, unless it is 0.
  bool rests_unposed = false;    ///< With no rotations at all, which on arbitrary axes is a heap.

  float leg() const { return thigh + shin; }
};

inline constexpr float ankle_height = 0.08F;

/// Facing +Z. A bone that has no turn from the T has its parent's.
struct Stand {
  Vec3 seat;  ///< Between the hip joints.
  std::map<std::string, Quat> turns;
};
using Motion = std::function<Stand(float time)>;

/// With one clip of the motion at 30 frames a second, if there is a motion.
Model build(const Anatomy& anatomy, const Motion& motion = {}, float duration = 1);

/// In a T, but for these turns.
Motion holding(const Anatomy& anatomy, const std::map<std::string, Quat>& turns);
/// Bends a leg or an arm, as "thigh_l" or "upperarm_r" names it, so that it ends `out` from its top.
void reach(const Anatomy& anatomy, const std::string& top, Vec3 out, Stand& stand);

/// A stride a second, 0.8 legs long, with swinging hips and arms and a back that bows by `bow` degrees. The
/// left foot is planted from 0 to 0.6 s and the right from 0.5 to 1.1 s.
Motion walking(const Anatomy& anatomy, bool in_place = false, float bow = 0);

/// Lean and limb are median degrees between directions, each in its body's own heading. Slide is how much
/// further an ankle strays than the source's while that stands still, in hundredths of a leg.
struct Likeness {
  float lean = 0, limb = 0, slide = 0;
};
/// Of the two models' first clips.
Likeness compare(const Model& source, const Model& result);

}  // namespace lissom::test
