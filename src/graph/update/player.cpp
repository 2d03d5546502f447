#include "graph/update/player.hpp"

namespace lissom {

double Player::time() const noexcept {
  const double duration = clip().duration;
  const double length = playback.looping == Looping::ping_pong ? 2 * duration : duration;
  if (playhead->tick != 0) return math::clamp(playhead->time, 0.0, length);
  if (playback.looping == Looping::once)
    return playback.start == 0 && playback.rate < 0 ? duration
                                                    : math::clamp<double>(playback.start, 0, duration);
  return length > 0 ? math::clamp(playback.start - length * std::floor(playback.start / length), 0.0, length)
                    : 0;
}

void fire_events(const Player& player, const Travel& way, bool is_first, float dt, const Emitter& emitter,
                 EventWriter& events) noexcept {
  const ClipEntry& clip = player.clip();
  const double length = clip.duration;
  const bool bounces = player.playback.looping == Looping::ping_pong;
  // A ping-pong is taken as laps of the clip's own length, of which every other one runs backwards.
  const int first_half = bounces && way.from > length ? 1 : 0, last_half = bounces && way.to > length ? 1 : 0;
  const double from = way.from - first_half * length, to = way.to - last_half * length;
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
    events.cross(clip.events, stretch, emitter);
  }
  events.hold(clip.events, last_half != 0 ? length - to : to, emitter);
}

}  // namespace lissom
