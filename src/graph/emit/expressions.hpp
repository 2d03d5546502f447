#pragma once
#include "graph/state/graph_data.hpp"

namespace lissom {

/// Replaces each facial expression's curve with the weight that it shows at, and adds to the curves that it
/// drives. `curves` are a character's final ones, by CurveId.
void apply_expressions(const GraphData& graph, float* curves) noexcept;

}  // namespace lissom
