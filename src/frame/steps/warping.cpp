#include "frame/steps/warping.hpp"

#include <algorithm>

#include "graph/clips/root_motion.hpp"
#include "graph/emit/mirrors.hpp"

namespace lissom {
namespace {

int pending_mirror_axis(const Tick& tick, const float* values, std::size_t slot) {
  const MirrorTable* mirror = mirror_above_slot(tick, values, slot);
  return mirror != nullptr ? mirror->axis() : -1;
}

/// If montages of several groups are in windows at once, the first group's moves the character.
void take_warp_steps(const Tick& tick, WarpScene scene, const Updater* updater, RootMotion& motion) {
  bool has_warped = false;
  for (WarpStep& step : WarpState::steps(tick)) {
    if (step.play != 0 && !has_warped) {
      const std::size_t slot = Montages(*tick.graph, tick.state).motion_slot(step.clock);
      scene.mirror_axis = updater != nullptr ? updater->mirror_axis(tick, slot)
                                             : pending_mirror_axis(tick, scene.values, slot);
      has_warped = apply_warp(tick, step, scene, motion);
    }
    step = {};
  }
}

WarpScene pending_scene(const CharacterData& character) {
  const CharacterState& state = character.state;
  return {character.pending_values(),
          moved(state.inputs.surroundings.transform, state.presentation.held_back())};
}

}  // namespace

WarpScene pending_warp_scene(const CharacterData& character, const MontageClock& clock) noexcept {
  WarpScene scene = pending_scene(character);
  scene.mirror_axis =
      pending_mirror_axis(character.tick(), scene.values, character.montages().motion_slot(clock));
  return scene;
}

RootMotion warp_update(const CharacterData& character, const Updater& updater, RootMotion motion) noexcept {
  const Tick tick = character.tick();
  const std::span<const WarpStep> steps = WarpState::steps(tick);
  if (std::all_of(steps.begin(), steps.end(), [](const WarpStep& step) { return step.play == 0; }))
    return motion;
  const WorldTransform origin = moved(tick.surroundings->transform, character.state.presentation.held_back());
  take_warp_steps(tick, {character.values(), origin}, &updater, motion);
  return motion;
}

void gather_paused_motion(CharacterData& character) noexcept {
  if (character.memory.plays.count == 0) return;
  const Tick tick = character.tick();
  const WarpScene scene = pending_scene(character);
  // With the graph paused there are no weights but the montages' own.
  RootMotion motion;
  for (const MontagePlay& play : tick.plays) {
    if (play.track != play.montage->motion_track) continue;
    const int axis = pending_mirror_axis(tick, scene.values, play.slot);
    motion = motion + (axis < 0 ? play.motion : reflected(play.motion, axis));
  }
  if (character.graph().layout.warps != 0) take_warp_steps(tick, scene, nullptr, motion);
  character.memory.plays.items[0].motion = motion;
}

RootMotion paused_motion(const CharacterData& character) noexcept {
  return character.memory.plays.count > 0 ? character.memory.plays.items[0].motion : RootMotion{};
}

}  // namespace lissom
