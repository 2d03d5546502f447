// A snapshot is a header, the CharacterState, the graph's state, the poses of the inertial blends that are in
// use, any poses that a slow update rate keeps, and any colliders of the world.
#include <algorithm>
#include <cstring>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/validity.hpp"
#include "frame/rollback/restoring.hpp"
#include "frame/rollback/snapshot_format.hpp"
#include "graph/compile/compile.hpp"
#include "graph/inertial/blending.hpp"
#include "graph/montage/warping.hpp"

namespace lissom {
namespace {

constexpr std::size_t fixed_size = sizeof(SnapshotHeader) + sizeof(CharacterState);
static_assert(fixed_size == 360);

/// Calls `visit` with the memory of each blend that is in use.
template <class Visit>
void each_blend_in_use(const Tick& tick, Visit visit) {
  for (std::size_t i = 0; i < tick.graph->blends.size(); ++i) {
    if (InertialClocks::of(tick)[i].phase != InertialClock::idle) visit(InertialBlend::at(tick, i).memory);
  }
}

std::size_t world_size(const CharacterState& state) {
  return ColliderList::bytes(state.inputs.world_mark) + ColliderList::bytes(state.update.world_mark);
}

std::size_t size_for(const Tick& tick, const CharacterState& state) {
  const GraphData& graph = *tick.graph;
  std::size_t size = fixed_size + graph.layout.size + world_size(state) +
                     KeptPoses::size(graph, state.presentation.kept_poses());
  each_blend_in_use(tick, [&](const std::byte*) { size += InertialBlend::size(graph); });
  return size;
}

bool is_valid(const Surroundings& surroundings) {
  return is_sound(surroundings.transform) && is_bounded(surroundings.wind);
}

bool is_valid(const CharacterState& state) {
  const auto& [schedule, presentation, inputs, update] = state;
  // The next update may add the two shifts.
  const auto shift = [&](std::size_t axis) {
    return std::fabs(state.inputs.surroundings.shift[axis]) +
           std::fabs(state.update.surroundings.shift[axis]);
  };
  return is_bounded(shift(0), shift(1), shift(2)) && schedule.is_valid() && presentation.is_valid() &&
         update.dt >= 0 && update.dt <= 1e6F && update.may_skip <= longest_skip &&
         inputs.out_of_sight <= OutOfSight::nothing && update.root_motion <= RootMotionMode::off &&
         inputs.root_motion <= RootMotionMode::off && inputs.world_mark <= max_character_colliders + 1 &&
         update.world_mark <= max_character_colliders + 1 && is_valid(update.surroundings) &&
         is_valid(inputs.surroundings);
}

bool is_valid(const CompiledNode& node, const NodePass& pass) {
  return node.type->is_valid == nullptr || node.type->is_valid(node.settings, detail::state_at(pass), pass);
}

bool has_valid_spans(const Tick& tick) {
  const GraphData& graph = *tick.graph;
  if (!graph.has_spans) return true;
  OpenSpans& spans = OpenSpans::of(tick);
  return spans.count <= graph.most_spans &&
         std::all_of(spans.items().begin(), spans.items().end(), [&](const OpenSpan& span) {
           const std::size_t sources =
               span.source.kind() == Origin::montage ? graph.montages.size() : graph.nodes.size();
           return find_span(graph, span) != nullptr && span.source.index() < sources;
         });
}

/// No bound on a spring or a velocity holds under every update, so a character may save a number that is past
/// its bound. Our own nodes and the warps then start afresh, and that snapshot can still be restored.
void restart_invalid_parts(const Tick& tick) {
  const GraphData& graph = *tick.graph;
  const auto restart = [&](std::size_t offset, std::size_t size) {
    std::memcpy(tick.state + offset, graph.initial_state.data() + offset, size);
  };
  for (const Instance* instance : graph.instances) {
    for (const CompiledNode& node : instance->program->nodes) {
      if (std::ranges::count(built_in_node_types(), node.type) > 0 &&
          !is_valid(node, pass_at(tick, *instance, node)))
        restart(instance->state_offset + node.state_offset, node.state_size());
    }
  }
  if (!has_valid_warps(tick)) restart(graph.layout.warps, graph.layout.blends - graph.layout.warps);
}

Error refusal(std::string_view cause) { return Error(ErrorCode::bad_input, "the snapshot ", cause); }

/// Checks the snapshot in a copy, so that a refusal changes nothing, and returns its CharacterState.
Result<CharacterState> check_snapshot(const CharacterData& character, std::span<const std::byte> snapshot,
                                      bool& needs_restarts) {
  const GraphData& graph = character.graph();
  if (snapshot.size() < fixed_size) return refusal("is cut short");
  SnapshotHeader header;
  std::memcpy(&header, snapshot.data(), sizeof header);
  if (header.magic != SnapshotHeader::version_1) return refusal("is damaged, or is not one");
  if (header.fingerprint != graph.fingerprint)
    return refusal("is from another graph or version, or is damaged");
  if (header.size > snapshot.size()) return refusal("is cut short, or is damaged");
  const std::size_t poses_at = fixed_size + graph.layout.size;
  if (header.size < poses_at || header.size > character.memory.graph.max_snapshot_size() ||
      header.size % 8 != 0)
    return refusal("is damaged");

  CharacterState state;
  SummingCopier copier;
  Tick tick = character.tick();
  tick.state = character.crowd().workers()[0]->spare_memory();
  tick.surroundings = &state.update.surroundings;
  tick.plays = {};
  copier.copy(snapshot.data() + sizeof header, &state, sizeof state);
  copier.copy(snapshot.data() + fixed_size, tick.state, graph.layout.size);
  if (header.size > poses_at) {
    if (world_size(state) > header.size - poses_at) return refusal("is damaged");
    // The sum depends on where a part that is no multiple of 32 bytes ends.
    const std::byte* next = snapshot.data() + poses_at;
    for (const std::size_t bytes :
         {header.size - poses_at - world_size(state), ColliderList::bytes(state.inputs.world_mark),
          ColliderList::bytes(state.update.world_mark)})
      copier.copy(std::exchange(next, next + bytes), tick.state + graph.layout.size, bytes);
  }
  if (copier.checksum() != header.checksum || !is_valid(state)) return refusal("is damaged");
  needs_restarts = !has_valid_state(tick);
  if (needs_restarts) restart_invalid_parts(tick);
  if ((needs_restarts && !has_valid_state(tick)) || header.size != size_for(tick, state))
    return refusal("is damaged");
  return state;
}

}  // namespace

bool has_valid_state(const Tick& tick) noexcept {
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
      if (!is_valid(node, pass)) return false;
    }
  }
  for (std::size_t i = 0; i < graph.blends.size(); ++i) {
    if (!InertialClocks::of(tick)[i].is_valid()) return false;
  }
  return Montages(graph, tick.state).is_valid() && has_valid_spans(tick) && has_valid_warps(tick);
}

Status prepare_correction(CharacterData& character, float seconds) noexcept {
  if (!(seconds >= 0 && seconds <= 1e6F))
    return Error(ErrorCode::bad_argument, "a blend time must be from 0 to a million seconds");
  Buffer& poses = character.correction.poses;
  if (seconds > 0 && !poses)
    poses = Buffer(character.crowd().allocator, InertialBlend::size(character.graph()));
  return seconds > 0 && !poses ? out_of_memory() : Status();
}

void capture_correction(CharacterData& character, PoseProbe& probe, float seconds) noexcept {
  const bool blends = seconds > 0 && character.state.presentation.shown() != Shown::nothing;
  const bool was_blending = std::exchange(character.uses.correction, blends);
  if (!blends) return;
  character.uses.special_start = true;
  character.montages().freeze(character.memory.plays);
  const InertialBlend blend = character.correction_blend();
  if (Correction& correction = character.correction;
      !was_blending || blend.clock->phase != InertialClock::captured)
    correction.shown_at = correction.corrected = character.state.update.surroundings.transform;
  character.correction.step = {};
  capture_old_pose(probe, character.tick(), {.correction = was_blending ? blend : InertialBlend()},
                   character.graph(), blend, seconds);
}

std::size_t Graph::max_snapshot_size() const noexcept {
  return fixed_size + data().layout.size + data().blends.size() * InertialBlend::size(data()) +
         KeptPoses::size(data()) + 2 * sizeof(ColliderList);
}

std::size_t Character::snapshot_size() const noexcept { return size_for(data_->tick(), data_->state); }

Status Character::save(std::span<std::byte> snapshot) const noexcept {
  const GraphData& graph = data_->graph();
  LISSOM_TRY(data_->crowd().check_between_frames("save"));
  const std::size_t size = snapshot_size();
  if (snapshot.size() < size)
    return Error(ErrorCode::bad_argument, "a snapshot needs ", size, " bytes, and was given ",
                 snapshot.size());
  SummingCopier copier;
  std::byte* next = snapshot.data() + sizeof(SnapshotHeader);
  const auto append = [&](const void* part, std::size_t bytes) {
    if (bytes > 0) copier.copy(part, std::exchange(next, next + bytes), bytes);
  };
  append(&data_->state, sizeof(CharacterState));
  append(data_->memory.state, graph.layout.size);
  each_blend_in_use(data_->tick(),
                    [&](const std::byte* poses) { append(poses, InertialBlend::size(graph)); });
  append(data_->kept_poses.at(), KeptPoses::size(graph, data_->state.presentation.kept_poses()));
  if (const WorldInput& world = data_->world; world.lists) {
    append(world.pending(), ColliderList::bytes(data_->state.inputs.world_mark));
    append(world.frozen(), ColliderList::bytes(data_->state.update.world_mark));
  }
  const SnapshotHeader header{.size = static_cast<std::uint32_t>(size),
                              .fingerprint = graph.fingerprint,
                              .checksum = copier.checksum()};
  std::memcpy(snapshot.data(), &header, sizeof header);
  return {};
}

Status Character::restore(std::span<const std::byte> snapshot, float blend) noexcept {
  const StandardFloatMode mode;
  CharacterData& character = *data_;
  const GraphData& graph = character.graph();
  LISSOM_TRY(character.crowd().check_between_frames("restore"));
  LISSOM_TRY(prepare_correction(character, blend));
  bool needs_restarts = false;
  LISSOM_LET(state, check_snapshot(character, snapshot, needs_restarts));
  if (state.schedule.every > 1 || state.presentation.may_keep_poses())
    LISSOM_TRY(character.allocate_kept_poses());
  if (world_size(state) > 0) LISSOM_TRY(character.world.allocate(character.crowd().allocator));
  capture_correction(character, character.crowd().workers()[0]->probe(), blend);
  const bool blends = character.uses.correction;
  // A blend starts from the poses that are shown now, and not from those that were.
  const bool keeps_own_poses =
      blends && character.state.presentation.kept_poses() >= state.presentation.kept_poses();

  const std::byte* next = snapshot.data() + fixed_size;
  const auto take = [&](void* part, std::size_t bytes) {
    if (bytes > 0) std::memcpy(part, std::exchange(next, next + bytes), bytes);
  };
  character.state = state;
  if (blends)
    character.correction.corrected =
        (state.update.count > 0 ? state.update.surroundings : state.inputs.surroundings).transform;
  character.memory.cached_plan.discard();
  take(character.memory.state, graph.layout.size);
  if (needs_restarts) restart_invalid_parts(character.tick());
  each_blend_in_use(character.tick(), [&](std::byte* poses) { take(poses, InertialBlend::size(graph)); });
  const std::size_t kept_size = KeptPoses::size(graph, state.presentation.kept_poses());
  if (keeps_own_poses) {
    next += kept_size;
  } else {
    take(character.kept_poses.at(), kept_size);
  }
  if (character.world.lists) {
    take(character.world.pending(), ColliderList::bytes(state.inputs.world_mark));
    take(character.world.frozen(), ColliderList::bytes(state.update.world_mark));
    character.show_world();
  }
  character.montages().freeze(character.memory.plays);
  character.uses.stale_results = true;
  return {};
}

}  // namespace lissom
