#pragma once
#include "graph/clips/clip_entry.hpp"

namespace lissom {

/// Measures, at load, what a montage's warps need to know of its clips, so that update reads no pose. Fails
/// only for want of memory.
Status measure_warps(Montage& montage, const Skeleton& skeleton, Arena& arena) noexcept;

/// The seconds over which a correction comes and goes at the window's edges.
inline float easing_of(const WarpWindow& window) noexcept {
  return math::min(0.15F, (window.until - window.at) / 3);
}

}  // namespace lissom
