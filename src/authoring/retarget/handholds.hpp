#pragma once
// A hand that carries the body, as in a vault, must be where the source's is, to scale. Otherwise the hands
// and the feet would disagree about where the ledge is.
#include <functional>

#include "authoring/retarget/pairing.hpp"

namespace lissom::retargeting {

/// The source in one frame, in the target's model space and to its scale.
struct ScaledSource {
  Vec3 wrists[2];  ///< By Side.
  Vec3 seat;
  bool stands = false;  ///< A foot is planted.
};

/// Frames in which a hand stays still while the body moves, with no foot down in some of them.
struct Handhold {
  Side side = left;
  std::size_t first = 0, last = 0;
  std::size_t earliest = 0;  ///< The last frame of that hand's hold before it, or 0.
};

/// `source` has a frame for each of `times`, or is empty.
std::vector<Handhold> find_handholds(std::span<const float> times, std::span<const ScaledSource> source,
                                     float leg_length);

/// How far the holds move the target in one frame.
struct HoldShifts {
  Vec3 wrists[2];  ///< By Side.
  /// The hips move where an arm cannot reach. These are the furthest that any hold wants them along each
  /// axis, one way and the other.
  Vec3 hips_most, hips_least;
};

/// Adds a hold's shifts to those of each frame. `pose_at` gives the target's pose in a frame.
void add_hold_shifts(const Handhold& hold, std::span<const float> times, std::span<const ScaledSource> source,
                     const Body& target, const std::function<const ModelPose&(std::size_t)>& pose_at,
                     std::span<HoldShifts> shifts);

/// Moves the hips and bends the arms. The feet stay where they are. `to` is the
/// posture's pose, before and after.
void apply_hold_shifts(const Stance& target, const Poser& poser, const HoldShifts& shifts, Posture& posture,
                       ModelPose& to);

}  // namespace lissom::retargeting
