#pragma once
#include <string>
#include <vector>

#include "lissom/graph.hpp"

namespace lissom::cli {

/// For each `motion_matching` node: which speeds and turns its takes lack, and which clips it never chooses.
std::vector<std::string> coverage_report(const Graph& graph);

}  // namespace lissom::cli
