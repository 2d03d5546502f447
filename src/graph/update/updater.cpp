// The order of the passes, and the second one.
#include "graph/update/updater.hpp"

#include <algorithm>

#include "graph/clips/root_motion.hpp"

namespace lissom {
namespace {

float seconds_left(const Player& player, const Travel& way, double rate) {
  // A lap's end counts for one update, or a condition on it could be stepped over for ever.
  const bool left_from_seam = !way.forward && way.from < player.loop_start() + time_slack;
  if (way.seams > (left_from_seam ? 1U : 0U)) return 0;
  const double time = player.playhead->time;
  const double left = rate < 0 ? time - player.loop_start() : player.loop_end() - time;
  return left <= 0                           ? 0
         : left >= std::fabs(rate) * endless ? endless
                                             : static_cast<float>(left / std::fabs(rate));
}

}  // namespace

Updater::Updater(Arena& arena, const Demands& demands, std::size_t nodes, std::size_t words) noexcept
    : weights_(arena.array<Weights>(nodes)),
      reached_(arena.array<std::uint64_t>(words)),
      players_(arena.array<Player>(demands.players)),
      edges_(arena.array<WeightEdge>(demands.edges)),
      advancing_(arena.array<Visit>(nodes)),
      leads_(arena.array<Lead>(nodes)) {}

RootMotion Updater::run(const Tick& tick, EventList& events, Trace* trace) noexcept {
  const GraphData& graph = *tick.graph;
  tick_ = &tick;
  events_ = &events;
  player_count_ = edge_count_ = advancing_count_ = 0;
  keeps_edges_ = graph.demands.tracks_remaining || trace != nullptr;
  motion_ = {};

  weigh_from_output(*graph.main, {1, 1});
  if (graph.post_process != nullptr) weigh_from_output(*graph.post_process, {1, 0});
  if (player_count_ > 0 || graph.has_spans) move_players();
  if (graph.demands.tracks_remaining) find_leads();
  if (advancing_count_ > 0) advance_nodes();
  if (trace != nullptr) keep_trace(*trace);

  for (const Instance* instance : graph.instances) {
    std::uint64_t* visited = tick.visited(*instance);
    for (std::size_t word = 0; word < instance->program->word_count; ++word)
      visited[word] = std::exchange(reached_[instance->first_word + word], 0);
  }
  return motion_;
}

void Updater::add_motion(const RootMotion& motion, const Weights& weights) noexcept {
  motion_ = motion_ + motion * weights.motion;
  if (weights.mirrored_motion != 0)
    motion_ = motion_ + reflected(motion, mirror_axis_) * weights.mirrored_motion;
}

inline Travel Updater::move(Player& player, const Move& move) noexcept {
  const ClipEntry& clip = player.clip();
  const Playback& playback = player.playback;
  const bool bounces = playback.looping == Looping::ping_pong;
  const Travel way = playback.looping == Looping::once
                         ? travel(move.from, move.step, clip.duration, false)
                         : travel_in_loop(move.from, move.step, clip.loop_start, player.loop_end());
  *player.playhead = {way.to, tick_->number};
  player.moved = true;

  if (clip.has_root_motion && tick_->root_motion == RootMotionMode::everything) {
    const double length = 2.0 * clip.duration;
    const RootMotion motion = bounces ? motion_between(clip, math::min(way.from, length - way.from),
                                                       math::min(way.to, length - way.to))
                                      : motion_over(clip, way);
    add_motion(motion, player.weights.shared(playback.share, playback.share));
  }
  if (tick_->graph->demands.tracks_remaining && playback.share > leads_[player.node].weight) {
    leads_[player.node] = {playback.share, seconds_left(player, way, move.rate)};
  }
  return way;
}

void Updater::move_group(std::span<Player> players, EventWriter& events) noexcept {
  SyncGroup group(*tick_, players);
  Player& leader = group.leader();
  const Move lead = group.lead(events);
  const Travel way = move(leader, lead);
  if (!leader.clip().events.empty())
    fire_events(leader, way, lead.is_first, tick_->dt, group.emitter(), events);
  for (Player& player : players) {
    if (!player.moved && group.includes(player)) move(player, group.follow(player));
  }
  group.remember();
}

void Updater::move_players() noexcept {
  EventWriter events(*tick_, *events_);
  const std::span<Player> players = players_.first(player_count_);
  for (std::size_t i = 0; i < players.size(); ++i) {
    Player& player = players[i];
    if (player.moved) continue;
    if (player.playback.group) {
      move_group(players.subspan(i), events);
      continue;
    }
    const bool is_first = player.playhead->tick == 0;
    const Travel way = move(player, {player.time(), player.step(tick_->dt), player.playback.rate});
    if (!player.clip().events.empty())
      fire_events(player, way, is_first, tick_->dt, player.emitter(), events);
  }
  if (tick_->graph->has_spans) events.sweep();
}

void Updater::find_leads() noexcept {
  // A node's edges were noted before those of its inputs.
  for (std::size_t i = edge_count_; i-- > 0;) {
    const WeightEdge& edge = edges_[i];
    const Lead& below = leads_[edge.to];
    // A layer or an additive at full weight still yields to its base, which has the root.
    const float weight = below.weight * (edge.share * 0.999F + edge.motion_share * 0.001F);
    if (below.weight >= 0 && weight > leads_[edge.from].weight) leads_[edge.from] = {weight, below.remaining};
  }
}

void Updater::advance_nodes() noexcept {
  for (const auto& [instance, node] : advancing_.first(advancing_count_)) {
    WeightPass pass(*this, *tick_, *instance);
    stand_at(pass, *node);
    current_ = static_cast<std::uint16_t>(instance->first_node + node->id.value);
    here_ = weights_[current_];
    node->type->advance(node->settings, tick_->state_of(*instance, *node), pass);
  }
}

void Updater::keep_trace(Trace& trace) const noexcept {
  for (std::size_t i = 0; i < tick_->graph->nodes.size(); ++i) trace.weights[i] = weights_[i].total();
  trace.edge_count = math::min(edge_count_, tick_->graph->demands.edges);
  std::copy_n(edges_.begin(), trace.edge_count, trace.edges);
}

}  // namespace lissom
