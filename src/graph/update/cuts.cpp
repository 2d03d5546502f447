// What update does when a node's pose jumps.
#include <algorithm>

#include "graph/inertial/blending.hpp"
#include "graph/state/previous_inputs.hpp"
#include "graph/state/simulation_state.hpp"
#include "graph/update/updater.hpp"

namespace lissom {

void Updater::start_blend(const Instance& instance, const CompiledNode& node, float seconds) noexcept {
  const InertialBlend blend = blend_of(*tick_, instance, node);
  if (!blend || !has_bit(tick_->visited(instance), node.id)) return;
  seconds = math::min(seconds, largest_value);
  if (blend.clock->phase == InertialClock::captured) {
    blend.clock->duration = math::max(blend.clock->duration, seconds);
    return;
  }
  // The nodes under this one have yet to be visited, so their state is still that of the last update.
  Tick before = *tick_;
  before.plays = previous_plays_;
  before.uses_previous_inputs = true;
  Surroundings surroundings = *before.surroundings;
  if (before.previous_inputs->has_values) surroundings.transform = *before.previous_inputs->transform;
  before.surroundings = &surroundings;
  capture_old_pose(probe_, before, {.instance = &instance, .node = node.id}, *tick_->graph, blend, seconds);
  InertialClocks::of(*tick_).any_in_use = 1;
}

/// Follows the weight that reached the current node back up, as far as the nearest nodes that catch cuts.
void Updater::report_cut() noexcept {
  const GraphData& graph = *tick_->graph;
  const std::span<const WeightEdge> edges = edges_.first(edge_count_);
  for (const WeightEdge& edge : edges) notes_[edge.from].is_marked = notes_[edge.to].is_marked = false;
  notes_[current_].is_marked = true;
  for (std::size_t i = edges.size(); i-- > 0;) {
    const WeightEdge& edge = edges[i];
    if (!notes_[edge.to].is_marked || !(edge.share > 0)) continue;
    NodeNotes& above = notes_[edge.from];
    above.is_marked = above.catch_seconds < 0;
    if (above.catch_seconds > 0)
      start_blend(graph.instance_of(NodeId(edge.from)), graph.node(NodeId(edge.from)), above.catch_seconds);
  }
}

bool Updater::snaps(const Player& player) const noexcept {
  if (!tick_->graph->simulates || player.playback.looping != Looping::loop) return false;
  const auto clips = tick_->graph->snapping_clips.items();
  return (player.clip().has_root_motion && tick_->root_motion == RootMotionMode::off) ||
         std::find(clips.begin(), clips.end(), player.playback.clip) != clips.end();
}

void WeightPass::hold_lod() noexcept {
  if (context().graph->simulates) SimulationState::of(context()).holds_lod = 1;
}

void WeightPass::start_inertial_blend(float seconds) noexcept {
  seconds > 0 ? updater_->start_blend(instance(), node(), seconds) : report_cut();
}

void WeightPass::report_cut() noexcept {
  note_cut(context());
  if (context().graph->catches_cuts) updater_->report_cut();
}

void WeightPass::catch_cuts(float seconds) noexcept {
  if (context().graph->catches_cuts)
    updater_->notes_[updater_->current_].catch_seconds = math::max(seconds, 0.0F);
}

}  // namespace lissom
