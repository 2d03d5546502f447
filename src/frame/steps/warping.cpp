#include "frame/steps/warping.hpp"

#include <algorithm>

#include "graph/clips/root_motion.hpp"

namespace lissom {
namespace {

/// If montages of several groups are in windows at once, the first group's moves the character.
void take_warp_steps(const Tick& tick, WarpScene scene, const Updater* updater, RootMotion& motion) {
  bool has_warped = false;
  for (WarpStep& step : WarpState::steps(tick)) {
    if (step.play != 0 && !has_warped) {
      const GraphMontage& entry = tick.graph->montages.items()[step.clock.montage];
      if (updater != nullptr)
        scene.mirror_axis = updater->mirror_axis(tick, entry.slots[entry.montage->motion_track]);
      has_warped = apply_warp(tick, step, scene, motion);
    }
    step = {};
  }
}

}  // namespace

WarpScene pending_warp_scene(const CharacterData& character) noexcept {
  const CharacterState& state = character.state;
  return {character.pending_values(),
          moved(state.inputs.surroundings.transform, state.presentation.held_back())};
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

void warp_paused_montages(CharacterData& character) noexcept {
  if (character.graph().layout.warps == 0 || character.memory.plays.count == 0) return;
  const Tick tick = character.tick();
  RootMotion motion = motion_of_montages(tick);
  take_warp_steps(tick, pending_warp_scene(character), nullptr, motion);
  for (MontagePlay& play : std::span(character.memory.plays.items, character.memory.plays.count))
    play.motion = std::exchange(motion, {});
}

RootMotion motion_of_montages(const Tick& tick) noexcept {
  RootMotion motion;
  for (const MontagePlay& play : tick.plays) {
    if (play.track == 0) motion = motion + play.motion;
  }
  return motion;
}

}  // namespace lissom
