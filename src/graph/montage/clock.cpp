#include "graph/montage/clock.hpp"

#include "graph/clips/root_motion.hpp"

namespace lissom {
namespace {

/// Calls `visit(segment, part)` for each segment that the stretch touches, in the order of play.
template <class Visit>
void each_part(const MontageTrack& track, const Stretch& stretch, Visit visit) {
  const double low = math::min(stretch.from, stretch.to), high = math::max(stretch.from, stretch.to);
  for (std::size_t i = 0; i < track.segments.size(); ++i) {
    const MontageSegment& segment = track.segments[stretch.forward ? i : track.segments.size() - 1 - i];
    if (segment.start > high + time_slack || segment.end < low - time_slack) continue;
    const double entry = stretch.forward ? segment.start : segment.end,
                 exit = stretch.forward ? segment.end : segment.start;
    const double sign = stretch.forward ? 1 : -1;
    // A stretch that starts at a segment's far end, or ends a section at its near end, does not play it.
    if (segment.end > segment.start && (exit - stretch.from) * sign <= time_slack) continue;
    if (stretch.excludes_to && (stretch.to - entry) * sign < time_slack) continue;
    Stretch part = stretch;
    part.from = segment.clip_time(stretch.from);
    part.to = (stretch.to - exit) * sign > -time_slack ? (stretch.forward ? segment.to : segment.from)
                                                       : segment.clip_time(stretch.to);
    part.start = (entry - stretch.from) * sign > 0 ? stretch.when_at(entry) : stretch.start;
    part.end = (stretch.to - exit) * sign > 0 ? stretch.when_at(exit) : stretch.end;
    part.includes_from |= (entry - stretch.from) * sign > time_slack;
    part.excludes_to &= (exit - stretch.to) * sign > time_slack;
    visit(segment, part);
  }
}

/// Whether the next segment takes its clip on from where it stops, as one that only changes the rate does.
bool is_continued(const MontageTrack& track, const MontageSegment& segment, bool forward) {
  if (&segment == (forward ? &track.segments.back() : &track.segments.front())) return false;
  const MontageSegment& next = (&segment)[forward ? 1 : -1];
  return next.clip == segment.clip && (forward ? next.from == segment.to : next.to == segment.from);
}

/// One clip in several slots fires its events once.
bool is_echo(const Montage& montage, const MontageTrack& track, const MontageSegment& segment) {
  for (const MontageTrack* earlier = montage.tracks.data(); earlier != &track; ++earlier) {
    if (segment_at(*earlier, segment.start).clip == segment.clip) return true;
  }
  return false;
}

}  // namespace

std::uint8_t Route::after(std::size_t section, bool forward) const noexcept {
  const auto link = [&](std::size_t from) {
    return next != nullptr ? next[from] : montage.sections[from].next;
  };
  if (forward) return link(section);
  const std::size_t count = montage.sections.size();
  for (std::size_t back = 0; back < count; ++back) {
    const std::size_t from = (section + count - back) % count;
    if (link(from) == section) return static_cast<std::uint8_t>(from);
  }
  return Section::none;
}

std::uint8_t Route::section_at(double time) const noexcept {
  std::uint8_t section = 0;
  while (section + 1U < montage.sections.size() && montage.sections[section].end <= time + time_slack)
    ++section;
  return section;
}

float Route::seconds_left(const MontageClock& clock) const noexcept {
  const bool forward = clock.rate >= 0;
  std::uint8_t section = clock.section;
  double left =
      forward ? montage.sections[section].end - clock.time : clock.time - montage.sections[section].at;
  for (std::size_t links = 0; after(section, forward) != Section::none; ++links) {
    if (links == montage.sections.size()) return endless;
    const std::uint8_t before = std::exchange(section, after(section, forward));
    left +=
        montage.sections[section].end - montage.sections[section].at - skipped_by(before, section, forward);
  }
  const double speed = std::fabs(clock.rate);
  return left >= speed * endless ? endless : static_cast<float>(left / speed);
}

const MontageSegment& segment_at(const MontageTrack& track, double time) noexcept {
  for (const MontageSegment& segment : track.segments) {
    if (time + time_slack < segment.end) return segment;
  }
  return track.segments.back();
}

bool changes_clip(const Montage& montage, double from, double to) noexcept {
  for (const MontageTrack& track : montage.tracks) {
    const MontageSegment* last = &segment_at(track, math::max(from, to));
    for (const MontageSegment* segment = &segment_at(track, math::min(from, to)); segment != last;
         ++segment) {
      if (!is_continued(track, *segment, true)) return true;
    }
  }
  return false;
}

RootMotion motion_over(const MontageTrack& track, const Stretch& stretch) noexcept {
  RootMotion total;
  each_part(track, stretch, [&](const MontageSegment& segment, const Stretch& part) {
    if (segment.clip->has_root_motion) total = then(total, motion_between(*segment.clip, part.from, part.to));
  });
  return total;
}

void fire_events(const Montage& montage, const Stretch& stretch, Emitter emitter,
                 EventWriter& events) noexcept {
  emitter.clip = segment_at(montage.tracks[0], stretch.from).clip->montage.name;
  events.cross(montage.events, stretch, emitter);
  for (const MontageTrack& track : montage.tracks) {
    each_part(track, stretch, [&](const MontageSegment& segment, const Stretch& part) {
      emitter.clip = segment.clip->montage.name;
      if (is_echo(montage, track, segment)) return;
      events.cross(segment.clip->events, part, emitter);
      if (part.to == (part.forward ? segment.to : segment.from) &&
          !is_continued(track, segment, part.forward))
        events.leave(segment.clip->events, emitter, part.end);
    });
  }
}

void hold_spans(const Montage& montage, double time, Emitter emitter, EventWriter& events) noexcept {
  emitter.clip = segment_at(montage.tracks[0], time).clip->montage.name;
  events.hold(montage.events, time, emitter);
  for (const MontageTrack& track : montage.tracks) {
    const MontageSegment& segment = segment_at(track, time);
    emitter.clip = segment.clip->montage.name;
    if (time <= segment.end) events.hold(segment.clip->events, segment.clip_time(time), emitter);
  }
}

}  // namespace lissom
