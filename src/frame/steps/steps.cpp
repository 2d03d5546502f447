#include "frame/steps/steps.hpp"

#include <cstring>

#include "frame/steps/following.hpp"
#include "graph/clips/root_motion.hpp"

namespace lissom {
namespace {

void plan_frame(CharacterData& character, float dt, bool poses) {
  CharacterState& state = character.state;
  FramePlan& plan = character.plan = {};
  OutOfSight sight = state.is_visible != 0 ? OutOfSight::everything : state.out_of_sight;
  if (sight == OutOfSight::montages_with_pose)
    sight = character.montages().any_shows() ? OutOfSight::everything : OutOfSight::montages_only;
  const std::uint32_t frame = state.frames++;
  // With the graph paused, nothing can tell later how the character got to where it is.
  if (sight == OutOfSight::montages_only || sight == OutOfSight::nothing) character.pending().teleported = 1;
  if (sight == OutOfSight::nothing) return;

  plan.plays = true;
  plan.poses = poses && sight == OutOfSight::everything;
  state.carried += dt;
  if (state.every > 1 && frame % state.every != state.offset && state.ticks > 0 &&
      state.is_primed >= state.interpolates)
    return;
  state.dt = static_cast<float>(std::exchange(state.carried, 0.0));
  plan.advances_montages = true;
  plan.updates = sight != OutOfSight::montages_only;
}

void freeze_inputs(CharacterData& character) {
  const GraphData& graph = character.graph();
  float *pending = character.pending_values(), *values = character.values();
  for (std::size_t i = 0; i < graph.value_count; ++i) values[i] = pending[i];
  for (const std::uint16_t slot : graph.trigger_slots.items()) pending[slot] = 0;
  freeze_surroundings(character);
  character.state.is_posed = 0;
  ++character.state.ticks;
}

/// Each instance in turn advances its montages, then calls back.
void take_turns(CharacterData& character) {
  const Montages montages = character.montages();
  for (const Instance* instance : character.graph().instances) {
    for (MontageGroup& group : montages.groups()) {
      if (&montages.instance_of(group) == instance) advance_group_once(character, group);
    }
    const CharacterCallbacks& callbacks = character.callbacks;
    if (character.plan.updates && callbacks.update != nullptr) {
      callbacks.update(callbacks.user, *character.handle, instance->kind, instance->path, character.state.dt);
    }
  }
}

}  // namespace

void begin_frame(CharacterData& character, float dt, const FrameOptions& options) noexcept {
  CharacterBody& body = character.body;
  body.events.start(options.replayed);
  if (character.has_farewells) {
    for (const Event& event : character.farewells->events.items()) body.events.insist(event);
    character.has_farewells = false;
  }
  plan_frame(character, dt, options.poses);
  const bool has_montages = character.graph().group_count > 0;
  if (has_montages) {
    if (!character.montages().unreported().empty())
      character.montages().report_interruptions(character.tick(), body.events);
    body.plays.count = 0;
  }
  if (character.plan.advances_montages) {
    if (character.has_update_callback) take_turns(character);
    for (MontageGroup& group : character.montages().groups()) advance_group_once(character, group);
    character.state.root_motion = character.state.pending_root_motion;
  } else if (has_montages) {
    character.montages().freeze(body.plays);
  }
  if (character.plan.updates) freeze_inputs(character);
  character.transform_was_set = false;
}

void advance_group_once(CharacterData& character, MontageGroup& group) noexcept {
  if (std::exchange(group.frame, character.state.frames) == character.state.frames || group.is_idle()) return;
  if (character.tie_count > 0) keep_in_step(character, group);
  character.montages().advance(group, character.tick(), character.body.events, character.body.plays);
}

void freeze_surroundings(CharacterData& character) noexcept {
  CharacterState& state = character.state;
  for (std::size_t i = 0; i < character.graph().host_inputs.size(); ++i) character.host_input(i).freeze();
  if (state.surroundings_changed == 0) return;
  Surroundings next = state.pending;
  if (state.is_posed == 0) {
    next.teleported |= state.frozen.teleported;
    next.reset |= state.frozen.reset;
    for (std::size_t axis = 0; axis < 3; ++axis) next.shift[axis] += state.frozen.shift[axis];
  }
  state.frozen = next;
  state.pending = {next.transform, next.wind, next.lod};
  state.lod = next.lod;
  // A jump counts once, so the next update has to clear it.
  state.surroundings_changed = next.teleported != 0 || next.reset != 0 || next.shift[0] != 0 ||
                                       next.shift[1] != 0 || next.shift[2] != 0
                                   ? 1
                                   : 0;
}

void pay_root_motion(CharacterData& character, const RootMotion* fresh) noexcept {
  CharacterState& state = character.state;
  RootMotion& paid = character.next_motion = {};
  if (fresh != nullptr) {
    if (fresh->yaw != 0 || fresh->translation != Vec3{}) state.owed = then(state.owed, *fresh);
    state.frames_to_pay = 1;
    if (state.interpolates != 0 && std::exchange(state.is_primed, 1) != 0) {
      state.frames_to_pay += (state.offset + state.every - state.frames % state.every) % state.every;
    }
  }
  if (!character.plan.plays || state.frames_to_pay == 0) return;
  character.plan.part = 1 / static_cast<float>(state.frames_to_pay--);
  paid = state.owed * character.plan.part;
  state.owed = state.frames_to_pay == 0 ? RootMotion{} : remainder_of(state.owed, paid);
  if (character.applies_root_motion && character.plan.updates)
    state.frozen.transform = moved(state.frozen.transform, paid);
}

void finish_frame(CharacterData& character) noexcept {
  if (character.plan.wrote_back) std::swap(character.body.front, character.body.back);
  character.motion = character.next_motion;
  if (character.applies_root_motion && !character.transform_was_set) {
    character.pending().transform = moved(character.state.pending.transform, character.motion);
  }
  character.body.events.finish(character.state.dt);
}

}  // namespace lissom
