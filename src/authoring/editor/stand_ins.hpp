#pragma once
#include "authoring/json/parse.hpp"
#include "lissom/node.hpp"

namespace lissom::editor {

/// A game's own kinds of node, for tools that lack their code. Each has its settings checked, and passes on
/// its `input`, or else its first input, or else the rest pose.
class StandIns {
 public:
  /// From what graph_schema wrote for the game. `path` names it in errors.
  static Result<StandIns> from_schema(std::string_view json, const std::string& path);

  /// For GraphOptions::node_types. They point into this object, which may be moved.
  std::span<const NodeType> types() const { return types_; }

 private:
  Document document_;
  std::vector<Json> schemas_;
  std::vector<NodeType> types_;
};

}  // namespace lissom::editor
