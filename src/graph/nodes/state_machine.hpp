#pragma once
// What the host can ask of a machine. Each pass stands at a node of this type.
#include "lissom/node.hpp"

namespace lissom {

extern const NodeType state_machine_node;

std::string_view current_state(const NodePass& machine) noexcept;
/// Has the next update go there.
Status request_state(const NodePass& machine, std::string_view state, float duration) noexcept;
/// Puts an edited machine in the state that `old` is in, if it still has it.
void take_over_state(const NodePass& machine, const NodePass& old) noexcept;

}  // namespace lissom
