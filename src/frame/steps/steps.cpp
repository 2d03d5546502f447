#include "frame/steps/steps.hpp"

#include <bit>
#include <cstring>

#include "frame/data/replica.hpp"
#include "frame/steps/following.hpp"
#include "frame/steps/foothold.hpp"
#include "frame/steps/simulating.hpp"
#include "frame/steps/warping.hpp"
#include "graph/inertial/blending.hpp"

namespace lissom {
namespace {

/// Returns whether the skipped frames have to be played on their own, before this one.
bool plan_frame(CharacterData& character, float dt, const FrameOptions& options) {
  auto& [schedule, presentation, inputs, update] = character.state;
  FramePlan& plan = character.plan = {.replayed = options.replayed, .dt = dt};
  OutOfSight sight = inputs.is_visible != 0 ? OutOfSight::everything : inputs.out_of_sight;
  if (sight == OutOfSight::montages_with_pose)
    sight = character.montages().any_shows() ? OutOfSight::everything : OutOfSight::montages_only;
  // With the graph paused, nothing can tell later how the character got to where it is.
  if (sight == OutOfSight::montages_only || sight == OutOfSight::nothing) {
    inputs.note_teleport();
    if (SimulationInputs* pending = simulation_inputs(character)) pending->impulse_count = 0;
  }
  if (sight == OutOfSight::nothing) {
    ++schedule.frames;
    return false;
  }

  plan.plays = true;
  plan.poses = options.poses && sight == OutOfSight::everything;
  plan.montages_only = sight == OutOfSight::montages_only;
  plan.is_due = schedule.step();
  presentation.begin(schedule, plan);
  if (presentation.queued() != nullptr && character.kept_poses) keep_foothold(character);
  const bool is_urgent = std::exchange(inputs.is_urgent, 0) != 0;
  if (plan.is_due && schedule.due_in == 0 && schedule.skipped == 0) {
    plan.updates = !plan.montages_only;
    return false;
  }
  plan.updates_next = is_urgent || character.uses.ties > 0 || character.montages().any_moves();
  const bool cannot_wait = plan.updates_next || plan.montages_only || schedule.skipped + dt > update.may_skip;
  plan.updates = !plan.montages_only && (plan.is_due || cannot_wait);
  return cannot_wait && schedule.skipped > 0;
}

void keep_previous_poses(CharacterData& character) {
  PreviousInputs& previous = character.memory.previous_inputs;
  previous.has_values = previous.has_poses = false;
  for (std::size_t i = 0; i < character.graph().host_inputs.size() && !previous.has_poses; ++i) {
    if (character.host_input(i).has_pending != 0) previous.keep_poses(character.tick());
  }
}

void freeze_parameters(CharacterData& character) {
  const GraphData& graph = character.graph();
  float *pending = character.pending_values(), *values = character.values();
  const std::size_t bytes = graph.value_count * sizeof(float);
  if (std::memcmp(values, pending, bytes) != 0) {
    if (!graph.blends.empty()) character.memory.previous_inputs.keep_values(character.tick());
    std::memcpy(values, pending, bytes);
    character.memory.cached_plan.discard();
  }
  // Readings change by themselves, and a trigger changes as it is cleared.
  bool will_differ = graph.readings.size() > 0;
  for (const std::uint16_t slot : graph.trigger_slots.items())
    will_differ |= std::exchange(pending[slot], 0.0F) != 0;
  character.state.inputs.parameters_changed = will_differ ? 1 : 0;
  if (graph.simulates) freeze_impulses(character);
}

void freeze_inputs(CharacterData& character) {
  if (!character.graph().blends.empty()) keep_previous_poses(character);
  if (character.state.inputs.parameters_changed != 0) freeze_parameters(character);
  character.state.inputs.is_urgent = 0;
  if (character.state.inputs.surroundings_changed != 0 || character.graph().host_inputs.size() > 0) {
    freeze_surroundings(character);
  } else {
    character.state.update.surroundings_were_seen = 0;
  }
  ++character.state.update.count;
}

void freeze_world(CharacterData& character) {
  const std::uint8_t mark = std::exchange(character.state.inputs.world_mark, 0);
  std::memcpy(character.world.frozen(), character.world.pending(), ColliderList::bytes(mark));
  character.state.update.world_mark = mark;
  character.show_world();
}

/// Each instance in turn advances its montages, then calls back.
void take_turns(CharacterData& character, float seconds) {
  const Montages montages = character.montages();
  for (const Instance* instance : character.graph().instances) {
    for (MontageGroup& group : montages.groups()) {
      if (&montages.instance_of(group) == instance) advance_group_once(character, group);
    }
    const CharacterCallbacks& callbacks = character.callbacks;
    if (callbacks.update != nullptr)
      callbacks.update(callbacks.user, *character.member.handle, instance->kind, instance->path, seconds);
  }
}

/// Comes before the montages advance.
void ready_montages(CharacterData& character) {
  CharacterMemory& memory = character.memory;
  Montages montages = character.montages();
  if (memory.plays.count + memory.previous_plays.count == 0 && !montages.any_shows() &&
      montages.unreported().empty())
    return;
  memory.cached_plan.discard();
  if (!montages.unreported().empty()) montages.report_interruptions(character.tick(), memory.outputs.events);
  if (!character.graph().blends.empty()) montages.freeze(memory.previous_plays);
  memory.plays.count = 0;
  if (!character.plan.updates && !character.plan.montages_only) montages.freeze(memory.plays);
}

/// Measures before the frame, where both poses are of one moment, so a state that was right adds no offset.
/// At a slow rate, or before the first update, there is no such moment, and the next pose measures instead.
void start_correction(CharacterData& character, Worker& worker) {
  const CharacterState& state = character.state;
  if (state.schedule.every > 1 || state.update.count == 0) return;
  Tick tick = character.tick();
  tick.dt = 0;
  character.correction.hide_transform_jump(character.graph(), state.inputs.surroundings.transform);
  measure_offsets(worker.probe(), tick, {}, character.correction_blend());
}

[[gnu::noinline]] void start_specially(CharacterData& character, Worker& worker, float dt, bool replayed) {
  const bool awaits_blend =
      character.uses.correction && character.correction.clock.phase == InertialClock::captured;
  if (awaits_blend && !replayed) start_correction(character, worker);
  if (character.replica != nullptr) return character.replica->begin(character, worker, dt, replayed);
  character.uses.special_start = awaits_blend && replayed;
  start_events(character, replayed);
}

}  // namespace

void start_events(CharacterData& character, bool replayed) noexcept {
  EventList& events = character.memory.outputs.events;
  events.start(replayed);
  if (std::exchange(character.uses.pending_events, false))
    events.carry(character.pending_events->events.items());
}

void begin_frame(CharacterData& character, Worker& worker, float dt, const FrameOptions& options) noexcept {
  CharacterState& state = character.state;
  EventList& events = character.memory.outputs.events;
  character.progress = {};
  if (character.uses.special_start) [[unlikely]] {
    start_specially(character, worker, dt, options.replayed);
  } else {
    events.start(options.replayed);
  }
  const bool catches_up = plan_frame(character, dt, options);
  const auto since_update = static_cast<float>(state.schedule.skipped + dt);
  if (catches_up) worker.catch_up(character, events);
  const bool has_montages = character.graph().group_count > 0;
  if (has_montages) ready_montages(character);

  const FramePlan& plan = character.plan;
  if (plan.updates || plan.montages_only) {
    state.update.dt = catches_up ? dt : since_update;
    state.schedule.skipped = 0;
    if (plan.updates && character.uses.update_callback) take_turns(character, since_update);
    if (std::exchange(state.update.root_motion, state.inputs.root_motion) != state.inputs.root_motion) {
      character.memory.cached_plan.discard();
      note_cut(character.tick());
    }
    if (has_montages) {
      for (MontageGroup& group : character.montages().groups()) advance_group_once(character, group);
    }
    if (plan.updates) {
      freeze_inputs(character);
    } else {
      gather_paused_motion(character);
    }
  } else if (plan.plays) {
    state.schedule.skipped += dt;
    state.update.skipped_dt = dt;
  }
  state.inputs.transform_was_set = 0;
}

void advance_group_once(CharacterData& character, MontageGroup& group) noexcept {
  const std::uint32_t frame = character.state.schedule.frames;
  if (std::exchange(group.frame, frame) == frame || group.is_idle()) return;
  if (character.uses.ties > 0) {
    keep_in_step(character, group);
    if (character.replica != nullptr) character.replica->note_tie(character, group);
  }
  character.montages().advance(group, character.tick(), character.memory.outputs.events,
                               character.memory.plays);
}

void freeze_surroundings(CharacterData& character) noexcept {
  Inputs& inputs = character.state.inputs;
  UpdateState& update = character.state.update;
  for (std::size_t i = 0; i < character.graph().host_inputs.size(); ++i) {
    if (character.host_input(i).freeze()) character.memory.cached_plan.discard();
  }
  const bool were_seen = std::exchange(update.surroundings_were_seen, 0) != 0;
  if (inputs.surroundings_changed == 0) return;
  if (inputs.world_mark != 0) freeze_world(character);
  Surroundings& next = inputs.surroundings;
  if (!were_seen) {
    next.teleported |= update.surroundings.teleported;
    next.reset |= update.surroundings.reset;
    for (std::size_t axis = 0; axis < 3; ++axis) next.shift[axis] += update.surroundings.shift[axis];
  }
  character.memory.cached_plan.note_move(update.surroundings.transform, next.transform);
  update.surroundings = next;
  // A jump counts once, so the next update has to clear it.
  const auto bits = [&](std::size_t axis) { return std::bit_cast<std::uint64_t>(next.shift[axis]); };
  const bool has_jump =
      (bits(0) | bits(1) | bits(2) | next.teleported | next.reset | next.just_teleported) != 0;
  inputs.surroundings_changed = has_jump ? 1 : 0;
  if (has_jump) next = {next.transform, next.wind, next.lod};
  if (update.lod != next.lod) change_lod(character);
}

void finish_frame(CharacterData& character) noexcept {
  Outputs& outputs = character.memory.outputs;
  Inputs& inputs = character.state.inputs;
  if (character.progress.wrote_back) std::swap(outputs.front, outputs.back);
  outputs.motion = outputs.next_motion;
  if (character.uses.root_motion && inputs.transform_was_set == 0 && is_moving(outputs.motion))
    inputs.change_surroundings().transform = moved(inputs.surroundings.transform, outputs.motion);
  outputs.events.finish(character.state.update.dt);
}

}  // namespace lissom
