#pragma once
// Curves follow the same tasks as bones, in a pass of their own, so that they can be had without a pose.
#include "graph/state/graph_data.hpp"
#include "pose/tasks.hpp"

namespace lissom {

/// One pose's curves, by CurveId. NaN marks one that the pose lacks.
struct CurveValues {
  const GraphData& graph;
  float* values;
};

class CurveMixer {
 public:
  CurveMixer(Arena& arena, const Demands& demands, std::size_t curves) noexcept;

  /// The curves of the last task, with rest values for those that it lacks; valid until the next call.
  std::span<const float> mix(const GraphData& graph, std::span<const Task> tasks) noexcept;

 private:
  void run(const GraphData& graph, const Task& task, float* out) const noexcept;

  std::size_t stride_;
  std::span<float> rows_;
  std::span<float*> free_, results_;
  std::span<std::uint16_t> readers_;
  std::span<float> none_;  ///< The row of every task that has no curves, which most have not.
};

}  // namespace lissom
