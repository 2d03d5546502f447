#pragma once
// Sums up several runs of a workload.
#include "harness.hpp"

namespace lissom::bench {

struct Spread {
  double median = 0, low = 0, high = 0;
};

struct Summary {
  Row row;  ///< As the first run reported it.
  /// Each run has a ratio of its own, since the two sides of a run met the same machine.
  Spread ns, peer_ns, ratio;
};

/// One summary for each row of a run. Every run must report the same rows in the same order.
std::vector<Summary> summarize(const std::vector<std::vector<Row>>& runs);

}  // namespace lissom::bench
