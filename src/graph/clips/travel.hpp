#pragma once
#include <cstdint>

#include "lissom/math.hpp"

namespace lissom {

/// A playhead this near to a moment has reached it, so that thirty steps of 1/60 s reach 0.5 s however they
/// round.
inline constexpr double time_slack = 1e-6;

/// The seconds left in what loops or stands still.
inline constexpr float endless = 1e9F;

/// A playhead's way through one update.
struct Travel {
  double from = 0, to = 0;
  std::uint32_t seams = 0;  ///< How often it went over the end of a loop.
  bool forward = true;
};

inline Travel travel_of(double from, double step, double length, bool loops) noexcept {
  const double to = from + step;
  const bool forward = step >= 0;
  if (step == 0 || (forward ? to + time_slack < length : to >= 0)) return {from, to, 0, forward};
  if (!loops || length < 100 * time_slack)
    return {from, forward ? length : math::clamp(to, 0.0, length), 0, forward};
  const double seams =
      forward ? std::floor((to + time_slack) / length) : std::ceil((-to - time_slack) / length);
  const double wrapped = forward ? to - seams * length : to + seams * length;
  // Landing on the seam exactly keeps a loop of whole frames from drifting.
  return {from, wrapped < time_slack ? 0 : math::min(wrapped, length),
          static_cast<std::uint32_t>(math::clamp(seams, 0.0, 1e9)), forward};
}

/// The same for a loop that goes back to `start`. What is before that is only ever played forwards.
inline Travel travel_in_loop(double from, double step, double start, double end) noexcept {
  if (step >= 0 && from + step + time_slack < end) return {from, from + step};
  if (step < 0) from = math::max(from, start);
  const Travel way = travel_of(from - start, step, end - start, true);
  return {from, way.to + start, way.seams, way.forward};
}

}  // namespace lissom
