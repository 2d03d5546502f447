// The order of the passes, and the second one.
#include "graph/update/updater.hpp"

#include <algorithm>

#include "graph/clips/root_motion.hpp"
#include "graph/inertial/blending.hpp"
#include "graph/state/simulation_state.hpp"

namespace lissom {
namespace {

float seconds_left(const Player& player, const Travel& way, double rate, const Tick& tick) {
  const double time = player.playhead->time;
  // A lap's end counts for one frame, or a condition on it could be stepped over for ever.
  const bool left_from_seam = !way.forward && way.from < player.loop_start() + time_slack;
  if (way.seams > (left_from_seam ? 1U : 0U)) {
    const double since_seam = way.forward ? time - player.loop_start() : player.loop_end() - time;
    if (tick.dt <= tick.frame_dt || since_seam < std::fabs(rate) * tick.frame_dt - time_slack) return 0;
  }
  const double left = rate < 0 ? time - player.loop_start() : player.loop_end() - time;
  return left <= 0                           ? 0
         : left >= std::fabs(rate) * endless ? endless
                                             : static_cast<float>(left / std::fabs(rate));
}

/// Skipped frames are played from where the playheads were before the host moved them.
void set_seeks_aside(std::span<Player> players, std::span<Playhead> aside, std::uint32_t tick) {
  for (std::size_t i = 0; const Player& player : players) {
    Playhead& playhead = *player.playhead;
    aside[i++] = playhead;
    if (playhead.tick == Playhead::placed_by_host) playhead = {playhead.sought_from, tick - 1};
    playhead.skip = 0;
  }
}

void put_seeks_back(std::span<Player> players, std::span<const Playhead> aside) {
  for (std::size_t i = 0; const Player& player : players) {
    Playhead& playhead = *player.playhead;
    const Playhead& sought = aside[i++];
    if (sought.tick == Playhead::placed_by_host) {
      playhead = {sought.time, sought.tick, sought.skip, playhead.speed, static_cast<float>(playhead.time)};
    } else if (sought.skip != 0) {
      playhead.skip = static_cast<float>(sought.time + sought.skip - playhead.time);
    }
  }
}

}  // namespace

Updater::Updater(Arena& arena, const Demands& demands, std::size_t nodes, std::size_t words,
                 PoseProbe& probe) noexcept
    : probe_(probe),
      weights_(arena.array<Weights>(nodes)),
      reached_(arena.array<std::uint64_t>(words)),
      players_(arena.array<Player>(demands.players)),
      sought_(arena.array<Playhead>(demands.players)),
      edges_(arena.array<WeightEdge>(demands.edges)),
      advancing_(arena.array<Visit>(nodes)),
      notes_(arena.array<NodeNotes>(nodes)),
      ground_(arena.array<Ground>(nodes)) {}

Updater::Outcome Updater::run(const Tick& tick, EventList& events,
                              std::span<const MontagePlay> previous_plays, Trace* trace,
                              CachedPlan* plan) noexcept {
  const GraphData& graph = *tick.graph;
  tick_ = &tick;
  events_ = &events;
  previous_plays_ = previous_plays;
  player_count_ = edge_count_ = advancing_count_ = 0;
  keeps_edges_ = graph.has_root_motion || graph.tracks_remaining || graph.catches_cuts || trace != nullptr;
  keeps_updating_ = blends_turns_ = needs_altitude_ = false;
  tracks_remaining_ = graph.tracks_remaining;
  allows_replay_ = plan != nullptr && tick.plays.empty();
  replay_seconds_ = endless;
  clock_count_ = 0;
  // A recording needs every player in the list.
  const bool records = allows_replay_ && plan->stage == CachedPlan::Stage::ready;
  moves_early_ = graph.moves_early && !records;

  weigh_from_output(*graph.main);
  if (graph.post_process != nullptr) weigh_from_output(*graph.post_process);
  if (player_count_ > 0 || graph.has_spans) move_players();
  if (graph.tracks_remaining) find_leads();
  const RootMotion motion = graph.has_root_motion ? hand_motion_up(edges_.first(edge_count_)) : RootMotion{};
  if (advancing_count_ > 0) advance_nodes();
  if (trace != nullptr) keep_trace(*trace);

  for (const Instance* instance : graph.instances) {
    std::uint64_t* visited = tick.visited(*instance);
    for (std::size_t word = 0; word < instance->program->word_count; ++word)
      visited[word] = std::exchange(reached_[instance->first_word + word], 0);
  }
  const bool has_blends = tick.blend_poses != nullptr && InertialClocks::of(tick).any_in_use != 0;
  if (has_blends) advance_blends(probe_, tick);
  if (plan != nullptr) {
    using Stage = CachedPlan::Stage;
    // In a paused frame everything stands still, which says nothing of the next.
    const bool would_repeat =
        allows_replay_ && tick.dt > 0 && !keeps_updating_ && !has_blends && replay_seconds_ > 0;
    plan->stage = !would_repeat                     ? Stage::changing
                  : records                         ? (record(*plan) ? Stage::update : Stage::too_large)
                  : plan->stage == Stage::too_large ? Stage::too_large
                                                    : Stage::ready;
  }
  return {motion, keeps_updating_ || blends_turns_};
}

inline Travel Updater::move(Player& player, const Move& move) noexcept {
  const ClipEntry& clip = player.clip();
  const Playback& playback = player.playback;
  const bool bounces = playback.looping == Looping::ping_pong;
  const Travel way = playback.looping == Looping::once
                         ? travel_of(move.from, move.step, clip.duration, false)
                         : travel_in_loop(move.from, move.step, clip.loop_start, player.loop_end());
  const bool has_ended = playback.looping == Looping::once && way.to == (move.rate < 0 ? 0 : clip.duration);
  *player.playhead = {
      .time = way.to, .tick = tick_->number, .speed = has_ended ? 0 : static_cast<float>(move.rate)};
  player.moved = true;
  if (way.seams > 0 && snaps(player)) [[unlikely]]
    note_cut(*tick_);

  if (clip.has_root_motion && tick_->root_motion == RootMotionMode::everything) {
    const double length = 2.0 * clip.duration;
    const RootMotion motion = bounces ? motion_between(clip, math::min(way.from, length - way.from),
                                                       math::min(way.to, length - way.to))
                                      : motion_over(clip, way);
    add_motion(player.node, motion, playback.share);
  }
  if (tracks_remaining_ && playback.share > notes_[player.node].lead.weight) {
    notes_[player.node].lead = {playback.share, seconds_left(player, way, move.rate, *tick_)};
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
  if (tick_->purpose == TickPurpose::catching_up) set_seeks_aside(players, sought_, tick_->number);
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
  if (tick_->purpose == TickPurpose::catching_up) put_seeks_back(players, sought_);
}

inline void Updater::add_motion(std::size_t node, const RootMotion& motion, float share) noexcept {
  // A blend of arcs is not the arc of their blend, and over a long step the difference adds up.
  constexpr float least_turn = 0.01F;  // Radians a second.
  if (share > 0 && share < 1 && std::fabs(motion.yaw) > least_turn * tick_->dt) blends_turns_ = true;
  notes_[node].motion = notes_[node].motion + motion * share;
}

inline const RootMotion& Updater::finished_motion(std::uint16_t node) noexcept {
  NodeNotes& notes = notes_[node];
  if (const Visit visit = std::exchange(notes.changes_motion, {}); visit.node != nullptr) {
    MotionPass pass(pass_for(visit), notes.motion);
    visit.node->type->change_motion(visit.node->settings, tick_->state_of(*visit.instance, *visit.node),
                                    pass);
  }
  return notes.motion;
}

RootMotion Updater::hand_motion_up(std::span<const WeightEdge> edges) noexcept {
  // A node's edges were noted after all those that lead to it, so in reverse it is complete when it is first
  // read.
  for (std::size_t i = edges.size(); i-- > 0;) {
    const WeightEdge& edge = edges[i];
    const RootMotion& motion = finished_motion(edge.to);
    add_motion(edge.from,
               edge.mirror_axis == WeightEdge::unmirrored ? motion : reflected(motion, edge.mirror_axis),
               edge.motion_share);
  }
  const RootMotion& motion = finished_motion(output_node());
  return tick_->root_motion == RootMotionMode::everything || tick_->root_motion == RootMotionMode::montages
             ? motion
             : RootMotion{};
}

int Updater::mirror_axis(const Tick& tick, std::size_t slot) const noexcept {
  const auto edges = edges_.first(edge_count_);
  const auto mirror = std::find_if(edges.begin(), edges.end(), [](const WeightEdge& edge) {
    return edge.mirror_axis != WeightEdge::unmirrored;
  });
  if (mirror == edges.end()) return -1;
  for (const Instance* instance : tick.graph->instances) {
    // Each slot node has an entry among the blends, whether or not it gets one.
    for (const ProgramBlend& entry : instance->program->blends.items()) {
      if (entry.slot && instance->slots[entry.slot.value] == slot &&
          has_bit(tick.visited(*instance), entry.node))
        return weights_[instance->first_node + entry.node.value].is_mirrored() ? mirror->mirror_axis : -1;
    }
  }
  return -1;
}

void Updater::find_leads() noexcept {
  if (tick_->graph->tracks_ground) forget_ground();
  // A node's edges were noted before those of its inputs.
  for (std::size_t i = edge_count_; i-- > 0;) {
    const WeightEdge& edge = edges_[i];
    const Lead& below = notes_[edge.to].lead;
    // A layer or an additive at full weight still yields to its base, which has the root.
    const float weight = below.weight * (edge.share * 0.999F + edge.motion_share * 0.001F);
    if (below.weight >= 0 && weight > notes_[edge.from].lead.weight)
      notes_[edge.from].lead = {weight, below.remaining};
  }
}

WeightPass Updater::pass_for(const Visit& visit) noexcept {
  WeightPass pass(*this, *tick_, *visit.instance);
  stand_at(pass, *visit.node);
  current_ = static_cast<std::uint16_t>(visit.instance->first_node + visit.node->id.value);
  here_ = weights_[current_];
  return pass;
}

void Updater::advance_nodes() noexcept {
  for (const Visit& visit : advancing_.first(advancing_count_)) {
    WeightPass pass = pass_for(visit);
    visit.node->type->advance(visit.node->settings, tick_->state_of(*visit.instance, *visit.node), pass);
  }
}

void Updater::keep_trace(Trace& trace) const noexcept {
  for (std::size_t i = 0; i < tick_->graph->nodes.size(); ++i) trace.weights[i] = weights_[i].total();
  trace.edge_count = math::min(edge_count_, tick_->graph->demands.edges);
  std::copy_n(edges_.begin(), trace.edge_count, trace.edges);
}

}  // namespace lissom
