#include "frame/steps/simulating.hpp"

namespace lissom {
namespace {

bool waits_for_simulations(CharacterData& character) {
  SimulationInputs* pending = simulation_inputs(character);
  if (pending == nullptr) return false;
  const UpdateState& update = character.state.update;
  const auto up_to = [](std::uint32_t lod) { return (2U << math::min(lod, 30U)) - 1; };
  const bool drops_one =
      (character.graph().simulated_lods & up_to(update.surroundings.lod) & ~up_to(update.lod)) != 0;
  // After the update, as in apply_inputs_now, no node can answer, so the question is left for the next.
  if (character.progress.has_updated) return drops_one;
  const bool is_new = std::exchange(pending->lod_is_new, 0) != 0;
  const bool is_held = std::exchange(SimulationState::of(character.tick()).holds_lod, 0) != 0;
  return drops_one && update.count > 0 && (is_new || is_held);
}

}  // namespace

void freeze_impulses(CharacterData& character) noexcept {
  SimulationInputs& pending = *simulation_inputs(character);
  if (pending.impulse_count == 0) return;
  if (!character.plan.is_due) {
    character.state.inputs.parameters_changed = 1;
    return;
  }
  // The update is what counts this frame's pose.
  const Tick tick = character.tick();
  Disturbances& frozen =
      SimulationState::of(tick).disturb(tick.pose_number + (character.progress.has_updated ? 0 : 1));
  const std::size_t count = math::min<std::size_t>(std::exchange(pending.impulse_count, 0), max_impulses);
  for (std::size_t i = 0; i < count && frozen.impulse_count < max_impulses; ++i)
    frozen.impulses[frozen.impulse_count++] = pending.impulses[i];
}

void change_lod(CharacterData& character) noexcept {
  character.memory.cached_plan.discard();
  if (waits_for_simulations(character)) {
    character.state.inputs.surroundings_changed = 1;
  } else {
    character.state.update.lod = character.state.update.surroundings.lod;
  }
}

}  // namespace lissom
