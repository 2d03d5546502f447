// A worker's part in update.
#include "frame/data/replica.hpp"
#include "frame/steps/warping.hpp"
#include "frame/steps/worker.hpp"
#include "graph/clips/root_motion.hpp"
#include "graph/update/readings.hpp"

namespace lissom {
namespace {

/// Skipped frames are expected to be at most this much longer than the last. Longer ones get an update.
constexpr float longer_frames = 1.25F;

/// The triggers were for the last update, and what it left for expressions to read is for the next.
void reuse_parameters(const Tick& tick) {
  const GraphData& graph = *tick.graph;
  float* values = tick.at<float>(graph.layout.values);
  for (const std::uint16_t slot : graph.trigger_slots.items()) values[slot] = 0;
  for (const GraphReading& reading : graph.readings.items())
    values[reading.slot] = tick.at<float>(graph.layout.pending_values)[reading.slot];
}

[[gnu::noinline]] void swap_sent_transform(CharacterData& character) {
  std::swap(character.state.update.surroundings.transform, character.replica->sent_transform);
}

}  // namespace

inline Updater::Outcome Worker::run_update(CharacterData& character, const Tick& tick,
                                           EventList& events) noexcept {
  CharacterMemory& memory = character.memory;
  Updater::Outcome outcome =
      Updater::can_replay(memory.cached_plan, tick.dt + tick.lookahead)
          ? updater_.replay(tick, events, memory.cached_plan)
          : updater_.run(tick, events, memory.previous_plays.all(),
                         memory.trace.weights != nullptr ? &memory.trace : nullptr, &memory.cached_plan);
  if (tick.graph->readings.size() > 0) outcome.keeps_updating |= take_readings(tick, probe_);
  return outcome;
}

void Worker::catch_up(CharacterData& character, EventList& events) noexcept {
  CharacterState& state = character.state;
  state.update.dt = static_cast<float>(std::exchange(state.schedule.skipped, 0.0));
  ++state.update.count;
  // Frames are skipped only while no montage moves, and commands change no weight until the next advance.
  character.montages().freeze(character.memory.plays);
  Tick tick = character.tick();
  if (!character.graph().blends.empty()) {
    character.montages().freeze(character.memory.previous_plays);
    character.memory.previous_inputs.keep_values(tick);
    character.memory.previous_inputs.has_poses = false;
  }
  tick.previous_inputs = &character.memory.previous_inputs;
  tick.purpose = TickPurpose::catching_up;
  tick.frame_number = state.schedule.frames - 1;
  tick.frame_dt = state.update.skipped_dt;
  reuse_parameters(tick);
  // The plan would know neither of the triggers that were cleared nor of the commands that are waiting.
  character.memory.cached_plan.discard();
  state.presentation.receive(run_update(character, tick, events).motion);
  character.memory.cached_plan.discard();
  events.pass_time(tick.dt);
}

void Worker::update(CharacterData& character) noexcept {
  if (std::exchange(character.progress.has_updated, true)) return;
  CharacterState& state = character.state;
  CachedPlan& cached = character.memory.cached_plan;
  // Most of a crowd only moves its clocks, which needs no tick.
  if (!character.plan.updates || state.schedule.due_in > 0 || !Updater::can_replay(cached, state.update.dt) ||
      !cached.get<Player>(CachedPlan::players).empty() || character.graph().readings.size() > 0 ||
      character.uses.root_motion)
    return update_in_full(character);
  state.update.may_skip = 0;
  // A temporary would be stored in parts and loaded whole, which stalls the processor.
  static constexpr RootMotion still;
  character.memory.outputs.next_motion = state.presentation.consume(character.plan, still);
  Updater::replay_clocks(cached, state.update.dt, state.update.count);
}

[[gnu::noinline]] void Worker::update_in_full(CharacterData& character) noexcept {
  const FramePlan& plan = character.plan;
  CharacterState& state = character.state;
  Outputs& outputs = character.memory.outputs;
  if (!plan.updates) {
    state.update.may_skip = plan.montages_only ? 0 : state.update.may_skip;
    const RootMotion motion = plan.montages_only ? paused_motion(character) : RootMotion{};
    outputs.next_motion = plan.plays ? state.presentation.consume(plan, motion) : motion;
    return;
  }

  Tick tick = character.tick();
  tick.previous_inputs = &character.memory.previous_inputs;
  tick.frame_number = state.schedule.frames;
  tick.frame_dt = plan.dt;
  const int due_in = state.schedule.due_in;
  if (due_in > 0)
    tick.lookahead = math::min(static_cast<float>(due_in + 1) * plan.dt * longer_frames, longest_skip);
  RootMotion held_back;
  if (state.presentation.queued() != nullptr && tick.graph->has_root_motion)
    tick.held_back = &(held_back = state.presentation.held_back());
  if (character.uses.sent_transform) swap_sent_transform(character);
  Updater::Outcome outcome = run_update(character, tick, outputs.events);
  if (tick.graph->layout.warps != 0) outcome.motion = warp_update(character, updater_, outcome.motion);
  if (character.uses.sent_transform) swap_sent_transform(character);
  outputs.next_motion = state.presentation.consume(plan, outcome.motion);
  state.update.may_skip = outcome.keeps_updating || plan.updates_next ? 0 : tick.lookahead;
  if (state.update.may_skip > 0 && tick.graph->has_root_motion && state.presentation.wants_forecast())
    look_ahead(character, tick);
  if (character.uses.root_motion && is_moving(outputs.next_motion)) {
    WorldTransform& transform = state.update.surroundings.transform;
    const WorldTransform before = std::exchange(transform, moved(transform, outputs.next_motion));
    character.memory.cached_plan.note_move(before, transform);
  }
}

/// Plays the frames up to the due one on a copy of the state, for their root motion.
void Worker::look_ahead(CharacterData& character, Tick tick) noexcept {
  const auto frames = static_cast<float>(character.state.schedule.due_in + 1);
  tick.state = probe_.copy_state(tick);
  tick.dt = math::min(frames * character.plan.dt, longest_skip);
  tick.lookahead = 0;
  tick.blend_poses = nullptr;
  tick.purpose = TickPurpose::forecast;
  ++tick.number;
  reuse_parameters(tick);
  EventList ignored;
  character.state.presentation.expect(updater_.run(tick, ignored, {}, nullptr, nullptr).motion, tick.dt);
}

}  // namespace lissom
