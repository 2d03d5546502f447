// Moves the montages' clocks and weights on, and freezes them for the slots.
#include "graph/clips/root_motion.hpp"
#include "graph/montage/montages.hpp"

namespace lissom {
namespace {

/// Adds the stretch's motion times `weight_at(seconds into the update)`. A fade is taken in short pieces, so
/// that how far it goes does not depend on the length of the update.
template <class WeightAt>
void add_motion(const Montage& montage, const Stretch& stretch, float dt, WeightAt weight_at,
                std::span<SlotPlay> plays) {
  constexpr float pieces_a_second = 240, most_pieces = 256;
  const float seconds = stretch.end - stretch.start;
  const bool is_steady = weight_at(stretch.start) == 1 && weight_at(stretch.end) == 1;
  const int pieces =
      is_steady
          ? 1
          : static_cast<int>(math::clamp(std::ceil(seconds * pieces_a_second - 1e-3F), 1.0F, most_pieces));
  const float each = seconds / static_cast<float>(pieces);
  Stretch piece = stretch;
  for (int i = 1; i <= pieces; ++i, piece.from = piece.to) {
    piece.to = i == pieces ? stretch.to : stretch.from + (stretch.to - stretch.from) * i / pieces;
    const float weight = is_steady ? 1 : weight_at(stretch.start + each * (static_cast<float>(i) - 0.5F));
    for (std::size_t track = 0; track < plays.size(); ++track) {
      plays[track].motion = then(plays[track].motion, motion_over(montage.tracks[track], piece) * weight);
      if (dt > 0) plays[track].mean_weight += weight * each / dt;
    }
  }
}

/// The playing montage's weight after `dt`, with `left` seconds then to go.
float weight_after(const MontageGroup& group, float dt, float left) {
  if (group.is_inertial != 0) return 1;
  const float rising = group.blend_in > 0 ? group.weight + dt / group.blend_in : 1;
  const float falling = group.blend_out > 0 ? left / group.blend_out : 1;
  // If the end has suddenly come nearer, it goes on down from where it is.
  const float unhurried = left + dt > 0 ? group.weight * (left / (left + dt)) : group.weight;
  const float weight = math::max(math::min(rising, falling), unhurried);
  return weight > 1 - 1e-5F ? 1 : weight;
}

}  // namespace

std::span<SlotPlay> Montages::add_plays(const MontageClock& clock, SlotPlays& plays) const noexcept {
  const Montage& montage = montage_of(clock);
  const std::span<SlotPlay> added(plays.items + plays.count, montage.tracks.size());
  plays.count += added.size();
  for (std::size_t track = 0; track < added.size(); ++track)
    added[track] = {.montage = &montage, .slot = slot_of(clock, track), .is_first_track = track == 0};
  return added;
}

void Montages::show(const MontageClock& clock, float weight, std::span<SlotPlay> plays) const noexcept {
  for (std::size_t track = 0; track < plays.size(); ++track) {
    const MontageSegment& segment = segment_at(montage_of(clock).tracks[track], clock.time);
    plays[track].clip = segment.clip;
    plays[track].time = static_cast<float>(segment.clip_time(clock.time));
    plays[track].weight = weight;
  }
}

void Montages::freeze(SlotPlays& plays) const noexcept {
  plays.count = 0;
  for (const MontageGroup& group : groups()) {
    for (const MontageFade& fade : group.fading())
      show(fade.clock, fade.weight, add_plays(fade.clock, plays));
    if (group.is_playing != 0) show(group.clock, group.weight, add_plays(group.clock, plays));
  }
}

void Montages::advance_fades(MontageGroup& group, float dt, SlotPlays& plays) const noexcept {
  const std::span<MontageFade> fades = group.fading();
  group.fade_count = 0;
  for (MontageFade& place : fades) {
    MontageFade fade = std::exchange(place, {});
    const float hold = &place == &fades.back() ? std::exchange(group.hold, 0.0F) : 0;
    if (fade.left < 1e-5F) continue;
    const auto weight_at = [&](float time) {
      if (fade.left - time < 1e-5F) return 0.0F;
      return time < hold ? fade.weight : fade.weight * ((fade.left - time) / (fade.left - hold));
    };
    const Montage& montage = montage_of(fade.clock);
    const std::span<SlotPlay> tracks = add_plays(fade.clock, plays);
    Route{montage}.run(fade.clock, double{fade.clock.rate} * dt, dt, [&](const Stretch& stretch, bool) {
      add_motion(montage, stretch, dt, weight_at, tracks);
    });
    const float weight = weight_at(dt) < 1e-6F ? 0 : weight_at(dt);
    show(fade.clock, weight, tracks);
    if (weight > 0) group.fades[group.fade_count++] = {fade.clock, weight, fade.left - dt};
  }
}

void Montages::advance_playing(MontageGroup& group, const Tick& tick, EventList& list,
                               SlotPlays& plays) const noexcept {
  MontageClock& clock = group.clock;
  const Route route = route_of(group);
  const Montage& montage = route.montage;
  const float wait = math::min(std::exchange(group.wait, 0.0F), tick.dt), dt = tick.dt - wait;
  const double step = double{clock.rate} * dt + std::exchange(group.skip, 0.0F);
  MontageClock after = clock;
  const float ended = route.run(after, step, dt, [](const Stretch&, bool) {});
  const float left = ended < 0 ? route.seconds_left(after) : ended - dt;
  const auto weight_at = [&](float time) {
    return weight_after(group, time - wait, math::max(left + (tick.dt - time), 0.0F));
  };
  // In its last step a montage has no weight in the pose, but its events have that of the way there.
  const float weight =
      ended < 0 ? weight_at(tick.dt) : math::max(group.weight, weight_after(group, dt, ended));

  const std::span<SlotPlay> tracks = add_plays(clock, plays);
  const Emitter emitter{origin_of(group), Origin::of(Origin::montage, clock.montage), "", weight, weight};
  EventWriter events(tick, list);
  route.run(clock, step, dt, [&](Stretch stretch, bool enters_section) {
    stretch.start += wait;
    stretch.end += wait;
    const std::string_view section = montage.sections[clock.section].name;
    if ((std::exchange(group.has_jumped, 0) != 0 || enters_section) && !section.empty())
      list.add({event::section_entered, montage.name, section, weight, stretch.start});
    stretch.includes_from |= std::exchange(group.is_fresh, 0) != 0;
    fire_events(montage, stretch, emitter, events);
    add_motion(montage, stretch, tick.dt, weight_at, tracks);
  });
  group.weight = ended < 0 ? weight : 0;
  show(clock, group.weight, tracks);
  if (ended < 0) {
    hold_spans(montage, clock.time, emitter, events);
    return events.sweep(&emitter.owner);
  }

  events.end_all(emitter.owner, wait + ended);
  list.insist(
      {event::montage_completed, montage.name, montage.sections[clock.section].name, 0, wait + ended});
  group.is_playing = 0;
  if (group.is_inertial != 0) group.cut = group.blend_out;
}

void Montages::advance(MontageGroup& group, const Tick& tick, EventList& events, SlotPlays& plays) noexcept {
  advance_fades(group, tick.dt, plays);
  if (group.is_playing != 0) advance_playing(group, tick, events, plays);
  if (group.cut > 0)
    plays.items[plays.count++] = {.time = std::exchange(group.cut, 0.0F),
                                  .slot = static_cast<std::uint8_t>(origin_of(group).index())};
}

}  // namespace lissom
