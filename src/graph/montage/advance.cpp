// Moves the montages' clocks and weights on, and freezes them for the slots.
#include <algorithm>

#include "graph/clips/root_motion.hpp"
#include "graph/montage/montages.hpp"
#include "graph/montage/warp_state.hpp"

namespace lissom {
namespace {

/// Adds the stretch's motion times `weight_at(seconds into the update)`. A fade is taken in short pieces, so
/// that how far it goes does not depend on the length of the update.
template <class WeightAt>
void add_motion(const Montage& montage, const Stretch& stretch, const Tick& tick, WeightAt weight_at,
                std::span<MontagePlay> plays) {
  constexpr float pieces_a_second = 240, most_pieces = 256;
  if (montage.is_additive || !tick.graph->has_root_motion) return;
  const bool gives_motion =
      tick.root_motion == RootMotionMode::everything || tick.root_motion == RootMotionMode::montages;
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
      if (gives_motion)
        plays[track].motion = then(plays[track].motion, motion_over(montage.tracks[track], piece) * weight);
      if (tick.dt > 0) plays[track].mean_weight += weight * each / tick.dt;
    }
  }
}

/// Notices where a clock's way makes the pose jump: on a link between sections, or from one clip to the next.
struct JumpWatch {
  /// No pose after the time `latest` is shown.
  void see(const Montage& montage, const Stretch& stretch, double latest = endless) {
    has_jumped |= std::fabs(stretch.from - time) > time_slack ||
                  changes_clip(montage, math::min(stretch.from, latest), math::min(stretch.to, latest));
    time = stretch.to;
  }
  double time;
  bool has_jumped = false;
};

/// The time whose pose a montage ends on. A section's very end may be the first frame of the next one's clip.
double last_pose_time(const Montage& montage, const MontageClock& ended) {
  const Section& section = montage.sections[ended.section];
  return ended.time == section.end && section.end < montage.duration
             ? math::max<double>(section.end - 2 * time_slack, section.at)
             : ended.time;
}

/// A weight this close to where it should be differs only by rounding.
constexpr float weight_slack = 1e-4F;

/// How the playing montage's weight rises and falls.
struct Envelope {
  Envelope(const MontageGroup& group, const Montage& montage)
      : weight(group.weight),
        blend_in(montage.blend == BlendKind::inertial ? 0 : group.blend_in),
        blend_out(montage.blend == BlendKind::inertial ? 0 : group.blend_out),
        trigger(montage.blend_out_trigger < 0 ? blend_out : montage.blend_out_trigger) {}

  /// After `dt`, with `left` seconds then to go to the montage's end.
  float after(float dt, float left) const {
    const float rising = blend_in > 0 ? weight + dt / blend_in : 1;
    if (blend_out == 0 && trigger > 0 && left <= trigger) return 0;
    const float fade_left = math::max(left + (blend_out - trigger), 0.0F);
    const float falling = blend_out > 0 ? fade_left / blend_out : 1;
    // If the end has suddenly come nearer, the fade keeps its speed and outlasts the montage.
    const float on_time = math::min(rising, falling), lowest = blend_out > 0 ? weight - dt / blend_out : 0;
    const float result = lowest > on_time + weight_slack ? lowest : on_time;
    return result > 1 - 1e-5F ? 1 : result < 1e-6F ? 0 : result;
  }

  float weight, blend_in, blend_out, trigger;
};

void set_cut(std::span<MontagePlay> plays, float seconds) {
  for (MontagePlay& play : plays) play.cut = math::max(play.cut, seconds);
}

/// One update of a group's playing montage.
class PlayingStep {
 public:
  PlayingStep(MontageGroup& group, const Route& route, Origin origin, const Tick& tick, EventList& list)
      : group_(group),
        tick_(tick),
        route_(route),
        montage_(route_.montage),
        envelope_(group, montage_),
        events_(tick, list),
        is_seeking_(group.skip != 0 && (group.has_cut != 0 || group.weight == 0)),
        step_(double{group.clock.rate} * tick.dt + std::exchange(group.skip, 0.0F)) {
    MontageClock after = group.clock;
    ended_ = route_.run(after, step_, tick.dt, [](const Stretch&, bool) {});
    shown_time_ = ended_ < 0 ? after.time : last_pose_time(montage_, after);
    last_section_ = ended_ < 0 ? Section::none : after.section;
    left_ = montage_.holds ? endless : ended_ < 0 ? route_.seconds_left(after) : ended_ - tick.dt;
    // In its last step a montage has no weight in the pose, but its events have that of the way there.
    const float weight = ended_ < 0 || montage_.holds
                             ? weight_at(tick.dt)
                             : math::max(group.weight, envelope_.after(tick.dt, ended_));
    emitter_ = {origin, Origin::of(Origin::montage, group.clock.montage), "", weight, weight, {}, group.play};
  }

  /// What warping needs to know of this update, but for the motion. Call it before `play`.
  WarpStep warp_step() const {
    const float played = ended_ < 0 ? tick_.dt : ended_;
    const bool is_cut = ended_ >= 0 && !lingers();
    WarpStep step{.clock = group_.clock,
                  .seconds = step_,
                  .played = played,
                  .first_weight = weight_at(0),
                  .last_weight = weight_at(played),
                  .final_weight = is_cut ? 0 : weight_at(tick_.dt),
                  .play = group_.play};
    std::copy_n(group_.next, max_sections, step.next);
    return step;
  }

  /// Moves the clock, and returns the weight that the montage ends the update with.
  float play(std::span<MontagePlay> tracks) {
    MontageClock& clock = group_.clock;
    const auto weights = [&](float time) { return weight_at(time); };
    JumpWatch watch{clock.time};
    route_.run(clock, step_, tick_.dt, [&](Stretch stretch, bool enters_section) {
      const bool announces = std::exchange(group_.has_jumped, 0) != 0 || enters_section;
      if (announces && !section().empty())
        events_.list().add(own_event(event::section_entered, stretch.start));
      stretch.includes_from |= std::exchange(group_.is_fresh, 0) != 0;
      fire_events(montage_, stretch, emitter_, events_);
      add_motion(montage_, stretch, tick_, weights, tracks);
      watch.see(montage_, stretch, clock.section == last_section_ && stretch.forward ? shown_time_ : endless);
    });
    group_.shown_time = shown_time_;
    if (watch.has_jumped && !is_seeking_) group_.add_cut(montage_.blend_between);
    if (ended_ >= 0 && !lingers()) return 0;
    if (ended_ >= 0) add_motion(montage_, {clock.time, clock.time, ended_, tick_.dt}, tick_, weights, tracks);
    return weight_at(tick_.dt);
  }

  /// Moves the group's stage on, with the events that go with that.
  void change_stage() {
    const MontageGroup::Stage before = group_.stage;
    if (ended_ >= 0 && montage_.holds) {
      events_.end_all(emitter_.owner, ended_);
      if (before < MontageGroup::held) events_.list().add(own_event(event::montage_held, ended_));
      group_.stage = group_.weight == 1 ? MontageGroup::resting : MontageGroup::held;
      return;
    }
    group_.stage = left_ <= envelope_.trigger ? MontageGroup::going_out : MontageGroup::playing;
    if (group_.stage == MontageGroup::going_out && before != MontageGroup::going_out) {
      if (envelope_.blend_out == 0) group_.add_cut(group_.blend_out);
      const float when = math::clamp(tick_.dt - (envelope_.trigger - left_), 0.0F, tick_.dt);
      if (!montage_.blend_out_event.empty()) events_.list().add(own_event(montage_.blend_out_event, when));
    } else if (group_.stage == MontageGroup::playing && before == MontageGroup::going_out &&
               envelope_.blend_in == 0) {
      group_.add_cut(group_.blend_in);
    }
    if (ended_ < 0) {
      hold_spans(montage_, group_.clock.time, emitter_, events_);
      return events_.sweep(&emitter_.owner);
    }
    events_.end_all(emitter_.owner, ended_);
    Event completed = own_event(event::montage_completed, ended_);
    completed.weight = 0;
    events_.list().insist(completed);
    group_.stage = MontageGroup::none;
    if (group_.weight == 0) return;
    // With no rate, the fade stays on the last pose, whatever follows the section in the file.
    group_.clock.rate = 0;
    group_.add_fade({group_.shown_clock(), group_.weight,
                     math::max(tail() + left_, group_.weight * envelope_.blend_out)});
  }

 private:
  /// The seconds of its fade that come after its end.
  float tail() const { return envelope_.blend_out - envelope_.trigger; }
  /// Whether it has reached its end with too little time for its fade.
  bool is_late() const { return envelope_.blend_out > 0 && weight_at(ended_) > weight_slack; }
  /// Whether it still shows once it has reached its end.
  bool lingers() const { return montage_.holds || tail() > 0 || is_late(); }
  float weight_at(float time) const {
    const float left = left_ + (tick_.dt - time);
    return envelope_.after(time, tail() > 0 ? left : math::max(left, 0.0F));
  }
  std::string_view section() const { return montage_.sections[group_.clock.section].name; }
  Event own_event(std::string_view name, float when) const {
    return {.name = name,
            .source = montage_.name,
            .detail = section(),
            .weight = emitter_.weight,
            .time = when,
            .play = group_.play};
  }

  MontageGroup& group_;
  const Tick& tick_;
  Route route_;
  const Montage& montage_;
  Envelope envelope_;
  EventWriter events_;
  Emitter emitter_;
  bool is_seeking_;  ///< The host has asked for a cut. A follower that skips to keep in step has not.
  double step_, shown_time_ = 0;
  std::uint8_t last_section_ = Section::none;  ///< The one that it ends in, if it does in this update.
  float ended_ = -1;  ///< Seconds into the update at which it reaches its end, if it does.
  float left_ = 0;    ///< Seconds from the end of the update to that; below 0 if it has passed.
};

}  // namespace

std::span<MontagePlay> Montages::add_plays(const MontageClock& clock, MontagePlays& plays) const noexcept {
  const Montage& montage = montage_of(clock);
  const std::span<MontagePlay> added(plays.items + plays.count, montage.tracks.size());
  plays.count += added.size();
  for (std::size_t track = 0; track < added.size(); ++track) {
    const MontageSegment& first = montage.tracks[track].segments[0];
    added[track] = {.name = montage.name,
                    .base = montage.has_base ? montage.base : first.clip,
                    .base_time = montage.has_base ? montage.base_time : first.from,
                    .slot = slot_of(clock, track),
                    .track = static_cast<std::uint8_t>(track),
                    .is_additive = montage.is_additive,
                    .model_rotation = montage.model_rotation,
                    .montage = &montage};
  }
  return added;
}

void Montages::show(const MontageClock& clock, float weight, std::span<MontagePlay> plays) const noexcept {
  for (std::size_t track = 0; track < plays.size(); ++track) {
    const MontageSegment& segment = segment_at(montage_of(clock).tracks[track], clock.time);
    const bool has_ended = clock.rate < 0 ? clock.time <= 0 : clock.time >= segment.end;
    plays[track].clip = segment.clip;
    plays[track].time = static_cast<float>(segment.clip_time(clock.time));
    plays[track].speed = has_ended ? 0 : clock.rate * segment.rate;
    plays[track].weight = weight;
    plays[track].montage_time = static_cast<float>(clock.time);
  }
}

void Montages::freeze(MontagePlays& plays) const noexcept {
  plays.count = 0;
  for (const MontageGroup& group : groups()) {
    for (const MontageFade& fade : group.fading())
      show(fade.clock, fade.weight, add_plays(fade.clock, plays));
    if (!group.is_playing()) continue;
    const MontageClock shown = group.shown_clock();
    show(shown, group.weight, add_plays(shown, plays));
  }
  for (MontagePlay& play : std::span(plays.items, plays.count)) play.mean_weight = play.weight;
}

void Montages::advance_fades(MontageGroup& group, const Tick& tick, MontagePlays& plays) const noexcept {
  const std::span<MontageFade> fades = group.fading();
  group.fade_count = 0;
  for (MontageFade& place : fades) {
    MontageFade fade = std::exchange(place, {});
    const Montage& montage = montage_of(fade.clock);
    const std::span<MontagePlay> tracks = add_plays(fade.clock, plays);
    if (fade.left < 1e-5F) {
      show(fade.clock, 0, tracks);
      set_cut(tracks, math::max(-fade.left, 0.0F));
      continue;
    }
    const auto weight_at = [&](float time) {
      return fade.left - time < 1e-5F ? 0 : fade.weight * ((fade.left - time) / fade.left);
    };
    JumpWatch watch{fade.clock.time};
    const auto visit = [&](const Stretch& stretch, bool) {
      add_motion(montage, stretch, tick, weight_at, tracks);
      watch.see(montage, stretch);
    };
    const double rate = fade.clock.rate;
    const float ended = rate == 0 ? 0 : Route{montage}.run(fade.clock, rate * tick.dt, tick.dt, visit);
    if (ended >= 0)
      add_motion(montage, {fade.clock.time, fade.clock.time, ended, tick.dt}, tick, weight_at, tracks);
    if (watch.has_jumped) set_cut(tracks, montage.blend_between);
    const float weight = weight_at(tick.dt) < 1e-6F ? 0 : weight_at(tick.dt);
    show(fade.clock, weight, tracks);
    if (weight > 0) group.fades[group.fade_count++] = {fade.clock, weight, fade.left - tick.dt};
  }
}

void Montages::advance(MontageGroup& group, const Tick& tick, EventList& events,
                       MontagePlays& plays) noexcept {
  advance_fades(group, tick, plays);
  if (!group.is_playing()) return;
  const std::span<MontagePlay> tracks = add_plays(group.clock, plays);
  PlayingStep step(group, route_of(group), origin_of(group), tick, events);
  const Montage& montage = montage_of(group.clock);
  WarpStep* warp = montage.warps.empty() ? nullptr : &WarpState::steps(tick)[&group - groups().data()];
  if (warp != nullptr) *warp = step.warp_step();
  group.weight = step.play(tracks);
  if (warp != nullptr) warp->motion = tracks[montage.motion_track].motion;
  step.change_stage();
  show(group.shown_clock(), group.weight, tracks);
  if (std::exchange(group.has_cut, 0) != 0) set_cut(tracks, std::exchange(group.cut, 0.0F));
}

}  // namespace lissom
