#include "graph/compile/compile.hpp"
#include "graph/nodes/list.hpp"

namespace lissom {

#define LISSOM_DECLARE(name) extern const NodeType name##_node;
LISSOM_NODES(LISSOM_DECLARE)

std::span<const NodeType* const> built_in_node_types() noexcept {
#define LISSOM_ADDRESS(name) &name##_node,
  static constexpr const NodeType* types[] = {LISSOM_NODES(LISSOM_ADDRESS)};
  return types;
}

const NodeType* find_node_type(std::string_view name, std::span<const NodeType> own) noexcept {
  for (const NodeType& type : own) {
    if (type.name == name) return &type;
  }
  for (const NodeType* type : built_in_node_types()) {
    if (type->name == name) return type;
  }
  return nullptr;
}

}  // namespace lissom
