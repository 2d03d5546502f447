// Moves the montages' clocks and weights on, and freezes them for the slots.
#include "graph/montage/montages.hpp"
#include "graph/update/root_motion.hpp"

namespace lissom {
namespace {

void add_motion(const Montage& montage, const Stretch& stretch, std::span<SlotPlay> plays) {
  for (std::size_t track = 0; track < plays.size(); ++track)
    plays[track].motion = then(plays[track].motion, motion_over(montage.tracks[track], stretch));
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
    plays[track].weight = plays[track].motion_weight = weight;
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
    if (fade.left - dt < 1e-5F) continue;
    fade.weight *= (fade.left - dt) / fade.left;
    fade.left -= dt;
    if (fade.weight < 1e-6F) continue;
    const Montage& montage = montage_of(fade.clock);
    const std::span<SlotPlay> tracks = add_plays(fade.clock, plays);
    Route{montage}.run(fade.clock, double{fade.clock.rate} * dt, dt,
                       [&](const Stretch& stretch, bool) { add_motion(montage, stretch, tracks); });
    show(fade.clock, fade.weight, tracks);
    group.fades[group.fade_count++] = fade;
  }
}

void Montages::advance_playing(MontageGroup& group, const Tick& tick, EventList& list,
                               SlotPlays& plays) const noexcept {
  MontageClock& clock = group.clock;
  const Route route = route_of(group);
  const Montage& montage = route.montage;
  const double step = double{clock.rate} * tick.dt + std::exchange(group.skip, 0.0F);
  MontageClock after = clock;
  const float ended = route.run(after, step, tick.dt, [](const Stretch&, bool) {});
  // In its last step a montage has no weight in the pose, but has had some on the way.
  group.weight = ended < 0 ? weight_after(group, tick.dt, route.seconds_left(after))
                           : math::max(group.weight, weight_after(group, tick.dt, ended));

  const std::span<SlotPlay> tracks = add_plays(clock, plays);
  const Emitter emitter{origin_of(group), Origin::of(Origin::montage, clock.montage), "", group.weight,
                        group.weight};
  EventWriter events(tick, list);
  route.run(clock, step, tick.dt, [&](Stretch stretch, bool enters_section) {
    const std::string_view section = montage.sections[clock.section].name;
    if ((std::exchange(group.has_jumped, 0) != 0 || enters_section) && !section.empty())
      list.add({event::section_entered, montage.name, section, group.weight, stretch.start});
    stretch.includes_from |= std::exchange(group.is_fresh, 0) != 0;
    fire_events(montage, stretch, emitter, events);
    add_motion(montage, stretch, tracks);
  });
  show(clock, group.weight, tracks);
  if (ended < 0) {
    hold_spans(montage, clock.time, emitter, events);
    return events.sweep(&emitter.owner);
  }

  for (SlotPlay& play : tracks) {
    play.weight = 0;
    play.covered = tick.dt > 0 ? ended / tick.dt : 1;
  }
  events.end_all(emitter.owner, ended);
  list.insist({event::montage_completed, montage.name, montage.sections[clock.section].name, 0, ended});
  group.is_playing = 0;
  group.weight = 0;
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
