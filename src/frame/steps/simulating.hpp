#pragma once
// What a frame does for the nodes that simulate: it hands them impulses, and lets them fade before a LOD.
#include "frame/data/character_data.hpp"
#include "graph/state/simulation_state.hpp"

namespace lissom {

/// Null if the graph does not simulate.
inline SimulationInputs* simulation_inputs(const CharacterData& character) noexcept {
  return SimulationInputs::in(character.graph(), character.memory.state);
}

/// For a graph that simulates. Impulses wait for a frame whose pose is due.
void freeze_impulses(CharacterData& character) noexcept;
/// Takes the LOD that the host has set, unless a simulation that it drops has yet to fade out.
void change_lod(CharacterData& character) noexcept;

}  // namespace lissom
