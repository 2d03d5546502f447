#pragma once
// What a graph shows to the host, in the host's convention.
#include "graph/state/graph_data.hpp"

namespace lissom {

/// The last step of assembling: settles each parameter's quantity, and fills the graph's `host_` fields.
Status derive_host_view(GraphData& graph, const Assembly& parts) noexcept;

/// Converts whole items of a parameter in place: numbers, vectors or a rotation.
void convert_values(const Converter& converter, const ParameterInfo& info, std::span<float> values) noexcept;

}  // namespace lissom
