#pragma once
#include "graph/clips/clip_entry.hpp"

namespace lissom {

/// Measures, at load, what a montage's warps need to know of its clips, so that update reads no pose. Fails
/// only for want of memory.
Status measure_warps(Montage& montage, const Skeleton& skeleton, Arena& arena) noexcept;

}  // namespace lissom
