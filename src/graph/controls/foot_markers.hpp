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

}  // namespace lissom
