#pragma once
// Motion warping. Each update works out where the rest of a window would end, and adds a share of the miss.
#include "graph/montage/clock.hpp"
#include "graph/montage/warp_state.hpp"

namespace lissom {

/// What targets are measured from.
struct WarpScene {
  const float* values = nullptr;  ///< The graph's parameters.
  WorldTransform origin;          ///< Where the motion so far puts the character, applied yet or not.
  int mirror_axis = -1;           ///< X (0) or Z (2), if the montage's slot is under a mirror.
};

/// Changes `motion`, the whole graph's, if the step touches a window. Returns whether
/// it does.
bool apply_warp(const Tick& tick, const WarpStep& step, const WarpScene& scene, RootMotion& motion) noexcept;

/// From `clock` to the montage's time `until`, to its end, or to where it would repeat a section.
RootMotion motion_ahead(const Tick& tick, const Route& route, MontageClock clock, std::uint16_t play,
                        const WarpScene& scene, float until, bool warped) noexcept;

/// For a restored snapshot.
bool has_valid_warps(const Tick& tick) noexcept;

}  // namespace lissom
