#pragma once
#include "base/arena.hpp"
#include "lissom/clip.hpp"

namespace lissom {

/// The times at which each foot touches down, in rising order.
struct FootMarkers {
  std::span<float> left, right;
};

/// The feet are guessed from the bones' names, or else from the rig's shape; of four, it takes the hind two.
/// The clip may travel or stay in place. One that takes no steps has no markers. Fails if the rig has no pair
/// of feet, or for want of memory. What is before the time `start` is passed over.
Result<FootMarkers> find_foot_markers(const Clip& clip, Arena& arena, float start = 0) noexcept;

/// What the same two feet do in the pose, in model space.
struct FeetMovement {
  float leg = 0;         ///< Roughly its length; 0 if the rig has no pair of feet.
  Vec3 travel;           ///< From the first frame to the last.
  Vec3 ground_velocity;  ///< That of a planted foot.
};

/// Fails only for want of memory.
Result<FeetMovement> measure_feet(const Clip& clip, const Allocator& allocator, float start) noexcept;

}  // namespace lissom
