#include "graph/update/sync.hpp"

#include <algorithm>

namespace lissom {
namespace {

SyncClip sync_clip_of(const Player& player) { return {player.playback.clip, player.weights.is_mirrored()}; }

int rank_of(const Player& player) {
  if (player.clip().duration == 0) return 0;
  return player.playback.role == SyncRole::follower ? 1 : player.playback.role == SyncRole::any ? 2 : 3;
}

double into_clip(const Player& player, double time) {
  const double start = player.clip().loop_start, end = player.clip().duration, lap = player.clip().lap();
  if (player.playback.looping == Looping::once || lap == 0) return math::clamp(time, 0.0, end);
  return math::clamp(time - lap * periods_below(time - start + time_slack, lap), start, end);
}

/// The time from one marker of a clip to the next, which may cross the loop's seam.
struct MarkerGap {
  double start = 0, length = 0;
};

LISSOM_INLINE MarkerGap gap_after(const ClipEntry& clip, const Marker* marker) {
  const double start = math::max(marker->time, clip.loop_start);
  const bool is_last = marker == &clip.markers.back();
  const double next = math::max((is_last ? clip.markers[0] : marker[1]).time, clip.loop_start);
  return {start, next + (is_last ? clip.lap() : 0) - start};
}

/// Follows a leader that stays between two markers, without the search that PhaseScale makes. It gives up
/// unless the follower has just one marker like the first of them.
LISSOM_INLINE bool follow_within_gap(const SyncClip& leader, double at, double to, const SyncClip& follower,
                                     Move& move) {
  const std::span<const Marker> markers = leader.clip->markers;
  const Marker* passed = &markers.back();
  while (passed != nullptr && !(passed->time <= at)) passed = passed != markers.data() ? passed - 1 : nullptr;
  const Marker* before = passed != nullptr ? passed : &markers.back();
  MarkerGap theirs = gap_after(*leader.clip, before);
  if (passed == nullptr) theirs.start -= leader.clip->lap();
  if (math::min(at, to) < theirs.start || math::max(at, to) >= theirs.start + theirs.length) return false;

  const Marker* twin = nullptr;
  const std::uint32_t name = leader.name_of(*before);
  const auto own_name = follower.mirrored ? &Marker::mirrored_name : &Marker::name;
  for (const Marker& marker : follower.clip->markers) {
    if (marker.*own_name == name && std::exchange(twin, &marker) != nullptr) return false;
  }
  if (twin == nullptr) return false;
  const MarkerGap ours = gap_after(*follower.clip, twin);
  const double stretch = ours.length / theirs.length;
  move.from = ours.start + (at - theirs.start) * stretch;
  if (move.from + time_slack >= follower.clip->duration)
    move.from = math::max<double>(move.from - follower.clip->lap(), follower.clip->loop_start);
  move.step = (to - at) * stretch;
  return true;
}

}  // namespace

SyncGroup::SyncGroup(const Tick& tick, std::span<Player> players) noexcept
    : tick_(tick),
      first_(players[0]),
      state_(sync_state(tick, *first_.instance, first_.playback.group.value)) {
  int best_rank = -1;
  float best_claim = 0;
  for (Player& player : players) {
    if (!includes(player)) continue;
    common_.narrow(sync_clip_of(player));
    total_weight_ += player.weight();
    const int rank = rank_of(player);
    const float claim = player.weights.total() * player.playback.precedence;
    const bool stays = claim == best_claim && player.clip().key == state_.clip_key;
    if (rank < best_rank || (rank == best_rank && claim <= best_claim && !stays)) continue;
    best_rank = rank;
    best_claim = claim;
    leader_ = &player;
  }
}

Emitter SyncGroup::emitter() const noexcept {
  Emitter emitter = leader_->emitter();
  emitter.owner = origin_of_sync_group(*first_.instance, first_.playback.group.value);
  emitter.gate_weight = total_weight_;
  emitter.muted = state_.muted;
  return emitter;
}

bool SyncGroup::played_last_update(const Player& player) const noexcept {
  return player.playhead->tick != 0 && player.playhead->tick + 1 == tick_.number;
}

/// Where `player` would be, if the clip of `with` were at `time`.
double SyncGroup::aligned(const Player& player, const SyncClip& with, double time) const noexcept {
  CommonMarkers common = common_;
  common.narrow(with);
  const PhaseScale theirs(with, common), ours(sync_clip_of(player), common);
  time = math::max<double>(time, with.clip->loop_start);
  const double part = with.clip->duration > 0 ? (time - with.clip->loop_start) / with.clip->lap() : 0;
  const double same_part = player.clip().loop_start + part * player.clip().lap();
  return into_clip(player, ours.time_at(ours.match(theirs, theirs.phase_at(time), same_part)));
}

Move SyncGroup::lead(EventWriter& events) noexcept {
  const Player& leader = *leader_;
  lead_ = {leader.time(), leader.step(tick_.dt), leader.playback.rate, leader.playhead->tick == 0};
  const bool carries_on = state_.tick != 0 && state_.tick + 1 == tick_.number &&
                          leader.playhead->tick != Playhead::placed_by_host &&
                          leader.playback.role != SyncRole::joining_leader;
  const bool backwards = lead_.step == 0 ? state_.backwards != 0 : lead_.step < 0;
  if (!carries_on || backwards != (state_.backwards != 0))
    std::fill_n(state_.muted, std::size(state_.muted), 0);
  state_.backwards = backwards ? 1 : 0;
  if (!carries_on || (state_.clip_key == leader.clip().key && played_last_update(leader))) return lead_;

  const auto clips = leader.instance->program->clips.items();
  const auto found =
      std::find_if(clips.begin(), clips.end(), [&](ClipRef clip) { return clip->key == state_.clip_key; });
  if (found == clips.end() || (*found)->duration == 0) return lead_;
  const SyncClip old{*found, state_.mirrored != 0};
  if (!played_last_update(leader)) {
    lead_.from = aligned(leader, old, state_.time);
    lead_.is_first = false;
  }
  if (old.clip != &leader.clip() && !old.clip->events.empty()) hand_over(old, events);
  return lead_;
}

void SyncGroup::hand_over(const SyncClip& old, EventWriter& events) noexcept {
  CommonMarkers common = common_;
  common.narrow(old);
  const PhaseScale theirs(old, common), ours(sync_clip_of(*leader_), common);
  const bool backwards = state_.backwards != 0;
  const double sign = backwards ? -1 : 1;
  const auto opening = [&](const EventDefinition& event) {
    return backwards ? math::max(event.at, event.until) : event.at;
  };
  const auto closing = [&](const EventDefinition& event) {
    return backwards ? event.at : math::max(event.at, event.until);
  };
  const SyncState before = state_;
  std::fill_n(state_.muted, std::size(state_.muted), 0);
  std::size_t muted = 0;

  const std::span<const EventDefinition> all = leader_->clip().events;
  for (const EventDefinition& event : all) {
    const double ahead = sign * ours.distance(lead_.from + sign * time_slack, opening(event));
    const auto namesakes = std::count_if(
        all.begin(), all.end(), [&](const EventDefinition& other) { return other.name == event.name; });
    double nearest = ours.phases_in_a_lap() / static_cast<double>(2 * namesakes);
    bool has_twin = false, twin_fired = false;
    for (const EventDefinition& twin : old.clip->events) {
      if (twin.name != event.name) continue;
      const double twin_ahead = sign * theirs.distance(before.time + sign * time_slack, opening(twin));
      if (std::fabs(twin_ahead - ahead) >= nearest) continue;
      nearest = std::fabs(twin_ahead - ahead);
      has_twin = true;
      twin_fired =
          twin_ahead <= 0 || std::count(std::begin(before.muted), std::end(before.muted), twin.key) > 0;
    }
    if (!has_twin) continue;
    const bool is_behind =
        ahead + sign * (ours.phase_at(closing(event)) - ours.phase_at(opening(event))) <= 0;
    if (twin_fired && !is_behind && muted < std::size(state_.muted)) state_.muted[muted++] = event.key;
    if (!twin_fired && is_behind) events.fire(event, emitter(), 0);
  }
}

Move SyncGroup::follow(const Player& follower) const noexcept {
  const ClipEntry& leading = leader_->clip();
  if (leading.duration == 0 || follower.clip().duration == 0) return {};
  // The phase stands still through the leader's lead-in.
  const double first = leading.loop_start, at = math::max(lead_.from, first),
               unwrapped = lead_.from + lead_.step;
  const double to = leader_->playback.looping == Looping::once
                        ? math::clamp<double>(unwrapped, first, leading.duration)
                    : lead_.step < 0 ? at + lead_.step
                                     : math::max(unwrapped, first);
  const double stretch = follower.clip().lap() / leading.lap();
  const double same_part = follower.clip().loop_start + (at - first) * stretch;
  if (common_.empty()) return {same_part, (to - at) * stretch, lead_.rate * stretch};

  const SyncClip leader = sync_clip_of(*leader_), member = sync_clip_of(follower);
  if (Move move; follower.playback.looping != Looping::once && common_.leaves_none_out() &&
                 follow_within_gap(leader, at, to, member, move))
    return {move.from, move.step, lead_.rate * stretch};

  const PhaseScale theirs(leader, common_), ours(member, common_);
  const double phase = theirs.phase_at(at);
  const double matched =
      ours.match(theirs, phase, played_last_update(follower) ? follower.time() : same_part);
  const double start = ours.time_at(matched), end = ours.time_at(matched + (theirs.phase_at(to) - phase));
  const double from = into_clip(follower, start);
  return {from, follower.playback.looping == Looping::once ? into_clip(follower, end) - from : end - start,
          lead_.rate * stretch};
}

void SyncGroup::remember() const noexcept {
  state_.time = leader_->playhead->time;
  state_.tick = tick_.number;
  state_.clip_key = leader_->clip().key;
  state_.mirrored = leader_->weights.is_mirrored() ? 1 : 0;
}

}  // namespace lissom
