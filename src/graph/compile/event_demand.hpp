#pragma once
// How much room a character needs so that no event is lost.
#include "graph/state/graph_data.hpp"

namespace lissom {

/// Sums stop here, far beyond any limit, so that they cannot overflow.
inline constexpr std::size_t countless_events = std::size_t{1} << 17;

inline EventDemand least_of(EventDemand a, EventDemand b) noexcept {
  return {math::min(a.events, b.events), math::min(a.spans, b.spans)};
}
inline EventDemand most_of(EventDemand a, EventDemand b) noexcept {
  return {math::max(a.events, b.events), math::max(a.spans, b.spans)};
}
inline EventDemand operator+(EventDemand a, EventDemand b) noexcept {
  return least_of({a.events + b.events, a.spans + b.spans}, {countless_events, countless_events});
}

/// Of a clip that loops at up to that rate.
EventDemand demand_of(const ClipEntry& clip, float rate) noexcept;
EventDemand demand_of(const Montage& montage) noexcept;

}  // namespace lissom
