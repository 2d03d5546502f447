#pragma once
#include "graph/clips/clip_entry.hpp"
#include "lissom/passes.hpp"

namespace lissom {

/// Where `time` is among markers that are in order, and that come round again every `lap` seconds.
inline MarkerPhase marker_phase(std::span<const Marker> markers, double time, double lap,
                                bool mirrored) noexcept {
  if (markers.empty()) return {};
  std::size_t passed = 0;
  while (passed < markers.size() && markers[passed].time <= time) ++passed;
  const Marker& last = passed > 0 ? markers[passed - 1] : markers.back();
  const double from = passed > 0 ? last.time : last.time - lap;
  const double to = passed < markers.size() ? markers[passed].time : markers[0].time + lap;
  return {mirrored ? last.mirrored_name : last.name,
          static_cast<float>(math::clamp((time - from) / (to - from), 0.0, 1.0))};
}

}  // namespace lissom
