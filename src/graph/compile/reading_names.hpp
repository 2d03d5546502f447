#pragma once
#include "graph/state/graph_data.hpp"

namespace lissom {

/// Finds what each of the graph's readings names, and gives it its first value. The graph is otherwise whole.
Status resolve_readings(GraphData& graph, bool is_for_a_host) noexcept;

}  // namespace lissom
