#include "graph/update/player.hpp"

namespace lissom {
namespace {

/// `stretch` is counted from the loop start. The lead-in's events fire as if they were at that time.
void cross_with_lead_in(const ClipEntry& clip, bool loops_late, Stretch stretch, const Emitter& emitter,
                        EventWriter& events) {
  const double origin = clip.loop_start;
  const bool starts_there = origin > 0 && stretch.from >= 0 && stretch.from <= time_slack;
  const bool returns = loops_late && !stretch.forward && stretch.to <= time_slack;
  stretch.from += origin;
  stretch.to += origin;
  if (returns && starts_there) {
    // It does not move, so it must not begin the spans that reach from the lead-in into the loop.
    if (stretch.includes_from)
      events.cross(clip.events, Stretch::skipped(origin + 3 * time_slack, 0, stretch.end), emitter);
    return;
  }
  if (starts_there && stretch.forward && stretch.includes_from)
    events.cross(clip.events, Stretch::skipped(0, origin, stretch.start), emitter);
  events.cross(clip.events, stretch, emitter);
  if (returns) events.cross(clip.events, Stretch::skipped(origin, 0, stretch.end), emitter);
}

}  // namespace

double Player::start_time() const noexcept {
  const double start = playback.start, end = loop_end();
  if (playback.looping == Looping::once)
    return start == 0 && playback.rate < 0 ? end : math::clamp(start, 0.0, end);
  if (start >= 0 && start < end) return start;
  const double lap = end - loop_start(), beyond = start < 0 ? start : start - end;
  return lap > 0 ? loop_start() + math::clamp(beyond - lap * std::floor(beyond / lap), 0.0, lap) : 0;
}

void fire_events(const Player& player, const Travel& way, bool is_first, float dt, const Emitter& emitter,
                 EventWriter& events) noexcept {
  const ClipEntry& clip = player.clip();
  // Until a stretch is fired, times are counted from the loop start.
  const double origin = clip.loop_start, length = clip.lap();
  const bool bounces = player.playback.looping == Looping::ping_pong;
  // A ping-pong is taken as laps of the clip's own length, of which every other one runs backwards.
  const int first_half = bounces && way.from > clip.duration ? 1 : 0,
            last_half = bounces && way.to > clip.duration ? 1 : 0;
  const double from = way.from - origin - first_half * length, to = way.to - origin - last_half * length;
  const std::int64_t seams = std::int64_t{way.seams} * (bounces ? 2 : 1) +
                             (way.forward ? last_half - first_half : first_half - last_half);
  const double entry = way.forward ? 0 : length, exit = length - entry;
  const double distance = static_cast<double>(seams) * length + (way.forward ? to - from : from - to);

  double done = 0;
  const auto moment = [&] {
    return distance > 0 ? static_cast<float>(math::min(done / distance, 1.0) * dt) : 0;
  };
  for (std::int64_t lap = 0; lap <= seams; ++lap) {
    if (lap > 1 && lap < seams && (events.list().overflowed() || lap > 4096)) {
      if (lap > 4096) events.list().lose();
      lap = seams;
      done = distance - std::fabs(to - entry);
    }
    Stretch stretch{lap == 0 ? from : entry,       lap == seams ? to : exit, moment(), 0, way.forward,
                    lap == 0 ? is_first : !bounces};
    done += std::fabs(stretch.to - stretch.from);
    stretch.end = moment();
    if (bounces && (first_half + lap) % 2 != 0) {
      stretch.from = length - stretch.from;
      stretch.to = length - stretch.to;
      stretch.forward = !way.forward;
    }
    cross_with_lead_in(clip, player.loop_start() > 0, stretch, emitter, events);
  }
  events.hold(clip.events, origin + (last_half != 0 ? length - to : to), emitter);
}

}  // namespace lissom
