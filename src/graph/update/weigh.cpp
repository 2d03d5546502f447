// The first pass.
#include <bit>
#include <cstring>

#include "graph/clips/marker_phase.hpp"
#include "graph/state/simulation_state.hpp"
#include "graph/update/updater.hpp"

namespace lissom {

inline void Updater::reach(const Instance& instance, NodeRef node, const Weights& weights, float share,
                           float motion_share) noexcept {
  const auto index = static_cast<std::uint16_t>(instance.first_node + node.value);
  std::uint64_t* reached = reached_.data() + instance.first_word;
  Weights& sum = weights_[index];
  const bool is_new = !has_bit(reached, node);
  sum = is_new ? weights : Weights{sum.plain + weights.plain, sum.mirrored + weights.mirrored};
  set_bit(reached, node);
  if (!keeps_edges_) return;
  if (is_new) notes_[index] = {};
  if (edge_count_ < edges_.size()) edges_[edge_count_++] = {current_, index, share, motion_share};
}

void Updater::restart(const Instance& instance, NodeRef node) const noexcept {
  // In the first update all is fresh, and a time that the host has set must stay.
  if (tick_->number != 1 && !has_bit(tick_->visited(instance), node))
    set_bit(tick_->restarting(instance), node);
}

void Updater::forget(const Instance& instance, NodeRef node) const noexcept {
  if (!has_bit(tick_->visited(instance), node)) return;
  clear_bit(tick_->visited(instance), node);
  for (const NodeRef input : instance.nodes[node.value].inputs) forget(instance, input);
  for (std::size_t i = 0; i < instance.links.size(); ++i) {
    if (instance.program->links.items()[i].node == node)
      forget(*instance.links[i], instance.links[i]->program->output);
  }
}

/// The inputs are only marked, and restart in their turn when they next get weight.
void Updater::start_afresh(const Instance& instance, const CompiledNode& node) const noexcept {
  clear_bit(tick_->restarting(instance), node.id);
  const std::size_t offset = instance.state_offset + node.state_offset;
  std::memcpy(tick_->state + offset, tick_->graph->initial_state.data() + offset, node.state_size());
  for (const NodeRef input : node.inputs) restart(instance, input);
}

inline bool Updater::move_at_once(const Playback& playback, Playhead& playhead) const noexcept {
  const ClipEntry& clip = *playback.clip;
  const double from = playhead.time, to = from + double{playback.rate} * tick_->dt;
  const bool concerns_others =
      playback.group || clip.has_root_motion || !clip.events.empty() || !moves_early_;
  // One more than the tick is 1 for a playhead that has yet to start, and 0 for one that the host has placed.
  if (concerns_others || playhead.tick + 1 <= 1 || playhead.skip != 0 ||
      !(from >= 0 && to >= from && to + time_slack < clip.duration))
    return false;
  playhead.time = to;
  playhead.tick = tick_->number;
  return true;
}

void Updater::weigh(const Instance& instance) noexcept {
  WeightPass pass(*this, *tick_, instance);
  const std::uint64_t* reached = reached_.data() + instance.first_word;
  const std::uint64_t* restarting = tick_->restarting(instance);
  std::byte* state = tick_->state + instance.state_offset;
  // Inputs have lower numbers, so each node has all its weight by the time that its turn comes.
  for (std::size_t word = instance.program->word_count; word-- > 0;) {
    for (std::uint64_t waiting = reached[word]; waiting != 0;) {
      const int bit = 63 - std::countl_zero(waiting);
      const CompiledNode& node = instance.nodes[word * 64 + bit];
      if ((restarting[word] >> bit & 1) != 0) start_afresh(instance, node);
      if (node.steady != nullptr &&
          move_at_once(*node.steady, *reinterpret_cast<Playhead*>(state + node.state_offset))) {
        waiting ^= std::uint64_t{1} << bit;
        continue;
      }
      current_ = static_cast<std::uint16_t>(instance.first_node + node.id.value);
      here_ = weights_[current_];
      stand_at(pass, node);
      if (node.weigh != nullptr) {
        node.weigh(node.settings, state + node.state_offset, pass);
      } else {
        for (const NodeRef input : node.inputs) reach(instance, input, here_, 1, 1);
      }
      allows_replay_ &= node.allows_replay;
      if (node.has_second_pass) {
        if (node.type->advance != nullptr) advancing_[advancing_count_++] = {&instance, &node};
        if (node.type->change_motion != nullptr && keeps_edges_)
          notes_[current_].changes_motion = {&instance, &node};
      }
      waiting = reached[word] & ((std::uint64_t{1} << bit) - 1);
    }
  }
}

void Updater::weigh_from_output(const Instance& instance) noexcept {
  const std::size_t edges = edge_count_;
  reach(instance, instance.program->output, {1}, 1, 1);
  edge_count_ = edges;
  weigh(instance);
}

float WeightPass::weight() const noexcept { return updater_->here_.total(); }

void WeightPass::give(NodeRef input, float share, float motion_share) noexcept {
  const Weights& here = updater_->here_;
  if (share > 0)
    updater_->reach(instance(), input, {here.plain * share, here.mirrored * share}, share, motion_share);
}

void WeightPass::give_mirrored(NodeRef input, float share, int axis) noexcept {
  if (!(share > 0)) return;
  Updater& updater = *updater_;
  const std::size_t edge = updater.edge_count_;
  updater.mirror_axis_ = static_cast<std::int8_t>(axis);
  const Weights& here = updater.here_;
  const Weights swapped = here.total() > 0 || here.is_mirrored()
                              ? Weights{here.mirrored * share, here.plain * share}
                              : Weights{0, 1}.without_weight();
  updater.reach(instance(), input, swapped, share, share);
  if (updater.edge_count_ > edge) updater.edges_[edge].mirror_axis = updater.mirror_axis_;
}

Vec3 WeightPass::mirror_scale() const noexcept {
  if (!updater_->here_.is_mirrored()) return {1, 1, 1};
  return updater_->mirror_axis_ == 0 ? Vec3{-1, 1, 1} : Vec3{1, 1, -1};
}

void WeightPass::give(LinkRef link, bool afresh) noexcept {
  Updater& updater = *updater_;
  const Instance& linked = *instance().links[link.value];
  const Weights here = updater.here_;
  const std::uint16_t current = updater.current_;
  if (afresh) updater.restart(linked, linked.program->output);
  updater.reach(linked, linked.program->output, here, 1, 1);
  updater.weigh(linked);
  updater.here_ = here;
  updater.current_ = current;
}

void WeightPass::give(InputRef input) noexcept {
  const InputBinding binding = instance().inputs[input.value];
  if (binding.kind == InputBinding::node_above)
    updater_->reach(*instance().above, NodeRef(binding.index), updater_->here_, 1, 1);
}

void WeightPass::keep_running(NodeRef input, float motion_share) noexcept {
  updater_->reach(instance(), input, updater_->here_.without_weight(), 0, motion_share);
}

void WeightPass::restart(NodeRef input, bool even_if_playing) noexcept {
  if (even_if_playing) updater_->forget(instance(), input);
  updater_->restart(instance(), input);
}

void WeightPass::keep_updating() noexcept { updater_->keeps_updating_ = true; }
float WeightPass::lookahead() const noexcept { return context().lookahead; }
std::uint32_t WeightPass::frame_number() const noexcept { return context().frame_number; }
bool WeightPass::is_catching_up() const noexcept { return context().purpose == TickPurpose::catching_up; }

bool WeightPass::was_visited() const noexcept { return was_visited(node().id); }
bool WeightPass::was_visited(NodeRef node) const noexcept {
  return has_bit(context().visited(instance()), node);
}

void WeightPass::play(Playhead& playhead, const Playback& playback) noexcept {
  Updater& updater = *updater_;
  if (updater.player_count_ == updater.players_.size()) return;
  if (playhead.tick == Playhead::placed_by_host && !is_catching_up()) report_cut();
  updater.players_[updater.player_count_++] = {playback, &playhead, &instance(), updater.here_,
                                               updater.current_};
}

void WeightPass::play_mirrored(Playhead& playhead, const Playback& playback) noexcept {
  Weights& here = updater_->here_;
  std::swap(here.plain, here.mirrored);
  play(playhead, playback);
  std::swap(here.plain, here.mirrored);
}

bool WeightPass::takes_root_motion() const noexcept {
  return context().root_motion == RootMotionMode::everything;
}

std::span<const MontagePlay> WeightPass::previous_plays() const noexcept { return updater_->previous_plays_; }

ConstPoseView WeightPass::sample(ClipRef clip, float time) noexcept {
  return updater_->probe_.sample(clip->clip, time);
}

MarkerPhase WeightPass::sync_phase(SyncGroupId group) const noexcept {
  if (!group) return {};
  const SyncState& state = sync_state(context(), instance(), group.value);
  if (state.tick == 0 || state.tick + 1 != tick()) return {};
  for (const ClipRef clip : instance().program->clips.items()) {
    if (clip->key != state.clip_key) continue;
    return marker_phase(clip->markers, state.time, clip->lap(),
                        (state.mirrored != 0) != updater_->here_.is_mirrored());
  }
  return {};
}

void WeightPass::fire(std::string_view name, std::string_view detail, float value,
                      std::string_view text) noexcept {
  if (context().graph->has_events)
    updater_->events_->add({.name = name,
                            .source = context().graph->node_names[updater_->current_],
                            .detail = detail,
                            .weight = weight(),
                            .value = value,
                            .text = text});
}

float WeightPass::remaining(NodeRef input) const noexcept {
  const bool reached = has_bit(updater_->reached_.data() + instance().first_word, input);
  const bool is_known = reached && context().graph->tracks_remaining;
  return is_known ? updater_->notes_[instance().first_node + input.value].lead.remaining : endless;
}

}  // namespace lissom
