#pragma once
#include "graph/state/host_inputs.hpp"
#include "graph/state/tick.hpp"

namespace lissom {

/// The inputs that the last pose had, where this update has others: the old pose of an inertial blend is
/// computed from them. They last for one update, so no snapshot holds them.
struct PreviousInputs {
  /// Comes before the frozen parameters change.
  void keep_values(const Tick& tick) noexcept;
  /// Comes before the host's poses are frozen.
  void keep_poses(const Tick& tick) noexcept;
  /// Puts them in place of the frozen inputs in a copy of the state.
  void write_to(const GraphData& graph, std::byte* state) const noexcept;

  bool has_values = false, has_poses = false;
  float* values = nullptr;
  BoneGroup* poses = nullptr;  ///< One for each host input.
  /// Kept with the values, since a target in world space means nothing without it.
  WorldTransform* transform = nullptr;
};

}  // namespace lissom
