#pragma once
// What a character keeps for the nodes that simulate. A graph that has none has none of this.
#include "graph/state/tick.hpp"

namespace lissom {

/// What the host has given. While a frame is open, only the caller's thread touches it.
struct SimulationInputs {
  /// Null if the graph does not simulate.
  static SimulationInputs* in(const GraphData& graph, std::byte* state) noexcept {
    return graph.simulates ? reinterpret_cast<SimulationInputs*>(state + graph.layout.simulation_inputs)
                           : nullptr;
  }

  std::uint32_t lod_is_new = 0;  ///< No update has seen the LOD that the host has set.
  std::uint32_t impulse_count = 0;
  Impulse impulses[max_impulses];
};

struct SimulationState {
  /// A graph that only hears of cuts has no room for impulses.
  static std::size_t size(bool simulates) noexcept {
    return sizeof(SimulationState) - (simulates ? 0 : sizeof(Disturbances::impulses));
  }
  static SimulationState& of(const Tick& tick) noexcept {
    return *tick.at<SimulationState>(tick.graph->layout.simulation);
  }
  /// Those of an earlier pose are forgotten.
  Disturbances& disturb(std::uint32_t pose_number) noexcept {
    if (std::exchange(pose, pose_number) != pose_number) disturbances.cut = disturbances.impulse_count = 0;
    return disturbances;
  }

  std::uint32_t pose = 0;       ///< The number of the pose that the disturbances are for.
  std::uint32_t holds_lod = 0;  ///< A node is still fading out.
  Disturbances disturbances;
};

/// The bits of Disturbances::cut.
enum CutKind : std::uint8_t {
  cut_in_animation = 1,
  cut_by_correction = 2,  ///< The state was replaced, and a blend over the graph's output hides the jump.
};

/// In an update, or before it: tells the simulations that the next pose may not follow on from the last.
inline void note_cut(const Tick& tick, CutKind kind = cut_in_animation) noexcept {
  if (tick.graph->hears_cuts) SimulationState::of(tick).disturb(tick.pose_number + 1).cut |= kind;
}

/// For a graph that hears of cuts: whether a correction comes just before the pose that is so many ahead.
inline bool is_corrected(const Tick& tick, std::uint32_t poses_ahead) noexcept {
  const SimulationState& state = SimulationState::of(tick);
  return state.pose == tick.pose_number + poses_ahead && (state.disturbances.cut & cut_by_correction) != 0;
}

}  // namespace lissom
