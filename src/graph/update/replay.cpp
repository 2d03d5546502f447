// Records an update that later ones would only repeat, and replays it.
#include <algorithm>

#include "graph/update/updater.hpp"

namespace lissom {
namespace {

/// A player whose clip fires nothing, gives no root motion and keeps step with no other.
struct PlainPlayer {
  Playhead* playhead;
  float rate, loop_start, duration;
  bool loops;
};

bool concerns_nothing_else(const Player& player) {
  return !player.playback.group && !player.clip().has_root_motion && player.clip().events.empty() &&
         player.playback.looping != Looping::ping_pong;
}

}  // namespace

bool Updater::record(CachedPlan& plan) noexcept {
  const std::span<Player> players = players_.first(player_count_);
  const auto is_plain = [&](const Player& player) { return concerns_nothing_else(player) && !snaps(player); };
  if (!plan.reserve<PlainPlayer>(CachedPlan::plain_players,
                                 std::count_if(players.begin(), players.end(), is_plain)))
    return false;
  PlainPlayer* plain = plan.get<PlainPlayer>(CachedPlan::plain_players).data();
  std::size_t others = 0, edges = 0;
  for (const WeightEdge& edge : edges_.first(edge_count_))
    notes_[edge.from].is_marked = notes_[edge.to].is_marked = false;
  for (Player& player : players) {
    const ClipEntry& clip = player.clip();
    player.moved = false;
    notes_[player.node].is_marked |= clip.has_root_motion;
    if (is_plain(player)) {
      *plain++ = {player.playhead, player.playback.rate, clip.loop_start, clip.duration,
                  player.playback.looping == Looping::loop};
    } else {
      players[others++] = player;
    }
  }
  // Only the edges that root motion comes up by are kept. They stay in order, at the end of the list.
  for (std::size_t i = edge_count_; i-- > 0;) {
    if (!notes_[edges_[i].to].is_marked) continue;
    notes_[edges_[i].from].is_marked = true;
    edges_[edge_count_ - ++edges] = edges_[i];
  }
  plan.seconds_left = replay_seconds_;
  plan.needs_altitude = needs_altitude_;
  return plan.store(CachedPlan::clocks, std::span(clocks_, clock_count_)) &&
         plan.store(CachedPlan::players, players.first(others)) &&
         plan.store(CachedPlan::edges, edges_.subspan(edge_count_ - edges, edges));
}

void Updater::replay_clocks(CachedPlan& plan, float dt, std::uint32_t update) noexcept {
  plan.seconds_left -= dt;
  for (const PlainPlayer& player : plan.get<PlainPlayer>(CachedPlan::plain_players)) {
    Playhead& playhead = *player.playhead;
    const double step = double{player.rate} * dt;
    playhead.tick = update;
    if (step > 0 && playhead.time + step + time_slack < player.duration) [[likely]] {
      playhead.time += step;
    } else if (player.loops) {
      playhead.time = travel_in_loop(playhead.time, step, player.loop_start, player.duration).to;
    } else {
      playhead.time = travel_of(playhead.time, step, player.duration, false).to;
      playhead.speed = playhead.time == (player.rate < 0 ? 0 : player.duration) ? 0 : player.rate;
    }
  }
  for (double* clock : plan.get<double*>(CachedPlan::clocks)) *clock += dt;
}

Updater::Outcome Updater::replay(const Tick& tick, EventList& events, CachedPlan& plan) noexcept {
  replay_clocks(plan, tick.dt, tick.number);
  const std::span<const Player> players = plan.get<Player>(CachedPlan::players);
  return players.empty() ? Outcome{}
                         : replay_players(tick, events, players, plan.get<WeightEdge>(CachedPlan::edges));
}

Updater::Outcome Updater::replay_players(const Tick& tick, EventList& events, std::span<const Player> players,
                                         std::span<const WeightEdge> edges) noexcept {
  tick_ = &tick;
  events_ = &events;
  blends_turns_ = tracks_remaining_ = false;
  player_count_ = std::copy(players.begin(), players.end(), players_.begin()) - players_.begin();
  bool has_motion = false;
  for (const Player& player : players) {
    if (player.clip().has_root_motion) notes_[player.node] = {};
    has_motion |= player.clip().has_root_motion;
  }
  if (!has_motion) {
    move_players();
    return {};
  }
  notes_[output_node()] = {};
  for (const WeightEdge& edge : edges) notes_[edge.from] = {};
  move_players();
  const RootMotion motion = hand_motion_up(edges);
  return {motion, blends_turns_};
}

void WeightPass::limit_replay(float seconds) noexcept {
  updater_->replay_seconds_ = math::min(updater_->replay_seconds_, seconds);
}

void WeightPass::limit_replay_to_altitude() noexcept { updater_->needs_altitude_ = true; }

void WeightPass::run_clock(double& seconds) noexcept {
  Updater& updater = *updater_;
  seconds += dt();
  if (updater.clock_count_ == std::size(updater.clocks_)) return limit_replay(0);
  updater.clocks_[updater.clock_count_++] = &seconds;
}

}  // namespace lissom
