#include "graph/emit/expressions.hpp"

namespace lissom {

void apply_expressions(const GraphData& graph, float* curves) noexcept {
  float left[] = {1, 1, 1, 1};  // By group: the share that overrides leave.
  for (const auto& [expression, curve] : graph.expressions.items()) {
    float& weight = curves[curve.value];
    weight = !expression->is_binary ? math::saturate(weight) : weight > 0.5F ? 1 : 0;
    for (std::size_t group = 0; weight > 0 && group < FaceExpression::no_group; ++group) {
      const FaceExpression::Override mode = expression->overrides[group];
      if (mode != FaceExpression::Override::none)
        left[group] -= mode == FaceExpression::Override::block ? 1 : weight;
    }
  }
  for (const auto& [expression, curve] : graph.expressions.items()) {
    const float share = left[expression->group];
    const float weight = curves[curve.value] *=
        share > 0 && (share == 1 || !expression->is_binary) ? share : 0;
    if (weight == 0) continue;
    for (const FaceExpression::Bind& bind : expression->binds)
      curves[graph.find_curve(bind.key).value] += weight * bind.weight;
  }
}

}  // namespace lissom
