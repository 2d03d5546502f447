// A snapshot is a header, the CharacterState, the graph's state, and any poses being interpolated.
#include <algorithm>
#include <cstring>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "frame/rollback/snapshot_format.hpp"
#include "frame/data/validity.hpp"

namespace lissom {
namespace {

constexpr std::size_t fixed_size = sizeof(SnapshotHeader) + sizeof(CharacterState);
static_assert(fixed_size == 272);

std::size_t size_for(const GraphData& graph, const CharacterState& state) {
  return fixed_size + graph.layout.size + (state.has_shown != 0 ? InBetween::size(graph) : 0);
}

bool is_valid(const Surroundings& surroundings) {
  return is_sound(surroundings.transform) && is_bounded(surroundings.wind) &&
         is_bounded(surroundings.shift[0], surroundings.shift[1], surroundings.shift[2]);
}

bool is_valid(const CharacterState& state) {
  return state.carried >= 0 && state.carried <= 1e6 && state.dt >= 0 && state.dt <= 1e6F &&
         state.offset < state.every && state.interpolates <= 1 && state.has_shown <= state.interpolates &&
         state.out_of_sight <= OutOfSight::nothing && state.root_motion <= RootMotionMode::off &&
         state.pending_root_motion <= RootMotionMode::off && is_finite(state.owed.translation) &&
         std::isfinite(state.owed.yaw) && is_valid(state.frozen) && is_valid(state.pending);
}

bool has_valid_spans(const Tick& tick) {
  const GraphData& graph = *tick.graph;
  if (!graph.has_spans) return true;
  const OpenSpans& spans = *tick.at<OpenSpans>(graph.layout.spans);
  return spans.count <= OpenSpans::capacity &&
         std::all_of(spans.items, spans.items + spans.count, [&](const OpenSpan& span) {
           const std::size_t sources =
               span.source.kind() == Origin::montage ? graph.montages.size() : graph.nodes.size();
           return find_span(graph, span.key) != nullptr && span.source.index() < sources;
         });
}

/// The checksum catches accidents; this keeps a forged snapshot from leading anything out of range.
bool is_valid(const Tick& tick) {
  const GraphData& graph = *tick.graph;
  for (const std::uint32_t values : {graph.layout.values, graph.layout.pending_values}) {
    if (!std::all_of(tick.at<float>(values), tick.at<float>(values) + graph.value_count,
                     [](float value) { return is_bounded(value); }))
      return false;
  }
  for (const Instance* instance : graph.instances) {
    NodePass pass(tick, *instance);
    for (const CompiledNode& node : instance->program->nodes) {
      stand_at(pass, node);
      if (node.type->is_valid != nullptr && !node.type->is_valid(node.settings, detail::state_at(pass), pass))
        return false;
    }
  }
  return Montages(graph, tick.state).is_valid() && has_valid_spans(tick);
}

Error refusal(std::string_view cause) { return Error(ErrorCode::bad_input, "the snapshot ", cause); }

}  // namespace

std::size_t Graph::max_snapshot_size() const noexcept { return size_for(data(), {.has_shown = 1}); }

std::size_t Character::snapshot_size() const noexcept { return size_for(data_->graph(), data_->state); }

Status Character::save(std::span<std::byte> snapshot) const noexcept {
  const GraphData& graph = data_->graph();
  LISSOM_TRY(data_->crowd->check_between_frames("save"));
  const std::size_t size = size_for(graph, data_->state), poses_at = fixed_size + graph.layout.size;
  if (snapshot.size() < size)
    return Error(ErrorCode::bad_argument, "a snapshot needs ", size, " bytes, and was given ",
                 snapshot.size());
  SummingCopier copier;
  copier.copy(&data_->state, &snapshot[sizeof(SnapshotHeader)], sizeof(CharacterState));
  copier.copy(data_->body.state, &snapshot[fixed_size], graph.layout.size);
  if (size > poses_at) copier.copy(data_->interpolation.at(), &snapshot[poses_at], size - poses_at);
  const SnapshotHeader header{.size = static_cast<std::uint32_t>(size),
                              .fingerprint = graph.fingerprint,
                              .checksum = copier.checksum()};
  std::memcpy(snapshot.data(), &header, sizeof header);
  return {};
}

Status Character::restore(std::span<const std::byte> snapshot) noexcept {
  const StandardFloatMode mode;
  const GraphData& graph = data_->graph();
  LISSOM_TRY(data_->crowd->check_between_frames("restore"));
  if (snapshot.size() < fixed_size) return refusal("is cut short");
  SnapshotHeader header;
  std::memcpy(&header, snapshot.data(), sizeof header);
  if (header.magic != SnapshotHeader::version_1) return refusal("is damaged, or is not one");
  if (header.fingerprint != graph.fingerprint)
    return refusal("is from another graph or version, or is damaged");
  if (header.size > snapshot.size()) return refusal("is cut short, or is damaged");

  // It is checked in a copy, so that a refusal changes nothing.
  CharacterState state;
  SummingCopier copier;
  copier.copy(&snapshot[sizeof header], &state, sizeof state);
  if (header.size != size_for(graph, state)) return refusal("is damaged");
  std::byte* copy = data_->crowd->workers()[0]->spare_state();
  const std::size_t poses_size = header.size - fixed_size - graph.layout.size;
  copier.copy(&snapshot[fixed_size], copy, graph.layout.size);
  if (poses_size > 0) copier.copy(&snapshot[header.size - poses_size], copy + graph.layout.size, poses_size);
  if (copier.checksum() != header.checksum || !is_valid(state) ||
      !is_valid(Tick{&graph, copy, &state.frozen, {}, state.dt, state.ticks, state.seed})) {
    return refusal("is damaged");
  }

  if (state.interpolates != 0) LISSOM_TRY(data_->allocate_interpolation());
  data_->state = state;
  std::memcpy(data_->body.state, copy, graph.layout.size);
  if (poses_size > 0) std::memcpy(data_->interpolation.at(), copy + graph.layout.size, poses_size);
  data_->montages().freeze(data_->body.plays);
  data_->has_stale_results = true;
  return {};
}

}  // namespace lissom
