#pragma once
#include "base/arena.hpp"
#include "lissom/clip.hpp"

namespace lissom {

/// The times at which each foot touches down, in rising order.
struct FootMarkers {
  std::span<float> left, right;
};

/// Marks where each foot's contacts begin, from the time `start` on. Of four feet, it takes the hind two. A
/// clip that takes no steps has no markers. Fails if the rig has no pair of feet, or for want of memory.
Result<FootMarkers> find_foot_markers(const Clip& clip, Arena& arena, float start = 0) noexcept;

}  // namespace lissom
