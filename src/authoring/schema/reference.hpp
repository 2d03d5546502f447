#pragma once
#include <string>

#include "lissom/result.hpp"

namespace lissom {

/// Every key of a graph file, as Markdown. If `examples` names a folder, each node's entry shows the file
/// NAME.json from it, and one that cannot be read is an error.
Result<std::string> graph_reference(const std::string& examples = "");

}  // namespace lissom
