#include "graph/compile/event_demand.hpp"

namespace lissom {
namespace {

/// The skipped frames, and as long again for the frame after them.
constexpr double longest_step = 2 * longest_skip;

EventDemand one_pass(std::span<const EventDefinition> events, double from = -endless, double to = endless) {
  EventDemand demand;
  for (const EventDefinition& event : events) {
    if (event.at <= to && math::max(event.at, event.until) >= from)
      demand = demand + (event.is_span() ? EventDemand{2, 1} : EventDemand{1, 0});
  }
  return demand;
}

EventDemand one_pass(const Montage& montage, const Section& section) {
  // The section itself is announced.
  EventDemand demand = one_pass(montage.events, section.at, section.end) + EventDemand{1};
  for (const MontageTrack& track : montage.tracks) {
    for (const MontageSegment& segment : track.segments) {
      if (segment.start <= section.end && segment.end >= section.at)
        demand = demand + one_pass(segment.clip->events, segment.clip_time(section.at),
                                   segment.clip_time(section.end));
    }
  }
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
  // Code can make any named section loop. No loop of several fires faster than its busiest section.
  std::size_t looping = 0;
  for (const Section& section : montage.sections) {
    if (section.name.empty()) continue;
    const double lap = section.end - section.at - section.lead_in;
    looping = math::max(looping, over_laps(one_pass(montage, section), std::fabs(montage.rate), lap).events);
  }
  return looping > 0 ? demand + EventDemand{demand.events + looping} : demand;
}

}  // namespace lissom
