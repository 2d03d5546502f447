#pragma once
// A montage's way through its sections.
#include "graph/montage/montage_state.hpp"

namespace lissom {

/// A montage with its sections' links as they now are.
struct Route {
  const Montage& montage;
  const std::uint8_t* next = nullptr;  ///< Null for the montage's own.

  /// Backwards, it is the section that leads here, and by preference this one itself.
  std::uint8_t after(std::size_t section, bool forward) const noexcept;
  std::uint8_t section_at(double time) const noexcept;
  /// The seconds that a link passes over: the lead-in of the earlier section, if the link closes a loop.
  float skipped_by(std::size_t from, std::size_t to, bool forward) const noexcept {
    const bool loops = to != Section::none && (forward ? to <= from : to >= from);
    return loops ? montage.sections[forward ? to : from].lead_in : 0;
  }
  /// Until the montage ends.
  float seconds_left(const MontageClock& clock) const noexcept;

  /// Moves the clock by `step`, calling `visit(Stretch, bool enters_section)` for each part of the way.
  /// Returns the seconds into `dt` at which the montage ended, or -1.
  template <class Visit>
  float run(MontageClock& clock, double step, float dt, Visit visit) const noexcept {
    constexpr int most_sections = 4096;
    const bool forward = step == 0 ? clock.rate >= 0 : step > 0;
    const double distance = std::fabs(step), sign = forward ? 1 : -1;
    double left = distance;
    const auto moment = [&] { return distance > 0 ? static_cast<float>((1 - left / distance) * dt) : 0; };
    bool announces = false;
    for (int entered = 0; entered < most_sections; ++entered) {
      const Section& section = montage.sections[clock.section];
      const double first =
          section.at + (forward ? 0.0 : skipped_by(clock.section, after(clock.section, false), false));
      const double edge = forward ? section.end : math::min(first, clock.time),
                   room = (edge - clock.time) * sign;
      const bool stays = left + time_slack < room;
      Stretch stretch{clock.time, stays ? clock.time + sign * left : edge, moment(), 0, forward, entered > 0};
      left = stays ? 0 : math::max(left - room, 0.0);
      stretch.end = moment();
      const std::uint8_t following = stays ? Section::none : after(clock.section, forward);
      // A moment on the border belongs to the later section, and fires once.
      stretch.excludes_to = !stays && (forward ? edge < montage.duration : following + 1 == clock.section);
      clock.time = stretch.to;
      visit(stretch, announces);
      if (stays) break;
      if (following == Section::none) return stretch.end;
      const float lead_in = skipped_by(clock.section, following, forward);
      if (lead_in > 0 && !forward) visit(Stretch::skipped(edge, section.at, stretch.end), false);
      clock.section = following;
      clock.time = forward ? montage.sections[following].at : montage.sections[following].end;
      announces = !(lead_in > 0 && forward);
      if (!announces) {
        const double at = std::exchange(clock.time, clock.time + lead_in);
        visit(Stretch::skipped(at, clock.time, stretch.end), true);
      }
      if (left < time_slack) left = 0;
    }
    return -1;
  }
};

/// The last one, if the track has ended.
const MontageSegment& segment_at(const MontageTrack& track, double time) noexcept;
/// Whether a track goes from one clip to another between the two times.
bool changes_clip(const Montage& montage, double from, double to) noexcept;
RootMotion motion_over(const MontageTrack& track, const Stretch& stretch) noexcept;
/// The montage's own events and those of its clips.
void fire_events(const Montage& montage, const Stretch& stretch, Emitter emitter,
                 EventWriter& events) noexcept;
void hold_spans(const Montage& montage, double time, Emitter emitter, EventWriter& events) noexcept;

}  // namespace lissom
