#include "graph/compile/event_demand.hpp"

namespace lissom {
namespace {

/// The skipped frames, and as long again for the frame after them.
constexpr double longest_step = 2 * longest_skip;

EventDemand one_pass(std::span<const EventDefinition> events) {
  EventDemand demand;
  for (const EventDefinition& event : events)
    demand = demand + (event.is_span() ? EventDemand{2, 1} : EventDemand{1, 0});
  return demand;
}

/// A step can touch one more lap than fits into it, at each end.
EventDemand over_laps(EventDemand demand, double rate, double lap) {
  const double laps = lap > 1e-4 ? 2 + std::floor(longest_step * rate / lap) : 1;
  demand.events = static_cast<std::size_t>(
      math::min<double>(static_cast<double>(demand.events) * laps, countless_events));
  return demand;
}

}  // namespace

EventDemand demand_of(const ClipEntry& clip, float rate) noexcept {
  return over_laps(one_pass(clip.events), rate, clip.lap());
}

EventDemand demand_of(const Montage& montage) noexcept {
  // Each section is announced, and the montage may tell of its blend-out or its hold.
  EventDemand demand = one_pass(montage.events) + EventDemand{montage.sections.size() + 1};
  for (const MontageTrack& track : montage.tracks) {
    for (const MontageSegment& segment : track.segments) demand = demand + one_pass(segment.clip->events);
  }
  // Code can make any named section loop. A montage advances in every frame, so its steps are short, and a
  // lap of the whole is a generous measure.
  const bool may_loop = !montage.sections.back().name.empty();
  return may_loop ? over_laps(demand, std::fabs(montage.rate), montage.duration) : demand;
}

}  // namespace lissom
