#pragma once
// Loading for an editor, which wants each message at its place in the file.
#include <variant>

#include "lissom/graph_file.hpp"

namespace lissom::editor {

struct Problem {
  Severity severity = Severity::note;
  std::string message;  ///< Without the file, the line or the node before it.
  std::string file;
  std::uint32_t line = 0;
  /// The keys and indices that lead to the value. The last may be a key that should be there.
  std::vector<std::variant<std::string, std::size_t>> path;
  std::string missing;  ///< The path of the file that it could not find, if that is the cause.
  /// It is a warning of what is not connected yet: an unused node or parameter, or an unreachable state.
  bool is_loose_end = false;
};

struct Draft {
  /// Empty if there is an error. It plays as parse_graph's does, but its pack has other line numbers.
  Graph graph;
  std::vector<Problem> problems;
};

/// As parse_graph, but the options' reporter hears nothing.
Draft open_draft(std::string_view json, const std::string& path, const GraphFileOptions& options = {});

/// As a JSON list.
std::string to_json(std::span<const Problem> problems);

}  // namespace lissom::editor
