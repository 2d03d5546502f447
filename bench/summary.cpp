#include "summary.hpp"

#include <algorithm>

namespace lissom::bench {
namespace {

Spread spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  return {(values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2, values.front(), values.back()};
}

}  // namespace

std::vector<Summary> summarize(const std::vector<std::vector<Row>>& runs) {
  std::vector<Summary> summaries;
  for (std::size_t i = 0; i < runs.front().size(); ++i) {
    std::vector<double> ours, theirs, ratios;
    for (const std::vector<Row>& run : runs) {
      const Row& row = run.at(i);
      ours.push_back(row.ns);
      theirs.push_back(row.peer_ns);
      ratios.push_back(row.peer_ns / row.ns);
    }
    summaries.push_back({runs.front()[i], spread_of(ours), spread_of(theirs), spread_of(ratios)});
  }
  return summaries;
}

}  // namespace lissom::bench
