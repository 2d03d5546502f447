#include "graph/state/previous_inputs.hpp"

#include <algorithm>

namespace lissom {

void PreviousInputs::keep_values(const Tick& tick) noexcept {
  std::copy_n(tick.at<float>(tick.graph->layout.values), tick.graph->value_count, values);
  *transform = tick.surroundings->transform;
  has_values = true;
}

void PreviousInputs::keep_poses(const Tick& tick) noexcept {
  const GraphData& graph = *tick.graph;
  const std::size_t bones = graph.skeleton.bone_count(), groups = group_count(bones);
  for (std::size_t i = 0; i < graph.host_inputs.size(); ++i) {
    HostInput& input = HostInput::in(tick.state + graph.layout.host_inputs, i, bones);
    std::copy_n(input.has_frozen != 0 ? input.frozen(bones).groups() : rest_pose(graph.skeleton).groups(),
                groups, poses + i * groups);
  }
  has_poses = true;
}

void PreviousInputs::write_to(const GraphData& graph, std::byte* state) const noexcept {
  if (has_values)
    std::copy_n(values, graph.value_count, reinterpret_cast<float*>(state + graph.layout.values));
  const std::size_t bones = graph.skeleton.bone_count(), groups = group_count(bones);
  for (std::size_t i = 0; has_poses && i < graph.host_inputs.size(); ++i) {
    std::copy_n(poses + i * groups, groups,
                HostInput::in(state + graph.layout.host_inputs, i, bones).frozen(bones).groups());
  }
}

}  // namespace lissom
