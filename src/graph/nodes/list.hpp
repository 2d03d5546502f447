#pragma once

/// Every kind of node. Each is defined in the file of its name, as `const NodeType NAME_node`.
#define LISSOM_NODES(X) \
  X(blend)              \
  X(clip)               \
  X(input)              \
  X(layered_blend)      \
  X(linked)             \
  X(multi_blend)        \
  X(rest)               \
  X(slot)               \
  X(state_machine)
