#include "harness.hpp"

#include <algorithm>
#include <chrono>

namespace lissom::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<double, std::nano>;

/// A round is short enough to run without being preempted on a busy machine.
constexpr Nanoseconds round_length = std::chrono::milliseconds(2);

}  // namespace

/// Not inlined, so that a profiler can count what happens inside it by name.
[[gnu::noinline]] double timed_steps(const Step& step, std::size_t count) {
  const auto start = Clock::now();
  for (std::size_t i = 0; i < count; ++i) step();
  return Nanoseconds(Clock::now() - start).count() / static_cast<double>(count);
}

std::vector<double> Bench::measure(const std::vector<Step>& steps) const {
  std::vector<double> medians(steps.size());
  std::vector<std::vector<double>> rounds(steps.size());
  std::vector<std::size_t> counts(steps.size(), 1);
  if (options.steps > 0) {
    steps[0]();
    medians[0] = timed_steps(steps[0], options.steps);
    return medians;
  }
  const auto end = Clock::now() + std::chrono::milliseconds(options.quick ? 250 : 750);
  for (int turn = 0; turn < (options.quick ? 3 : 8) || Clock::now() < end; ++turn) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (!steps[i]) continue;
      const double warm = std::max(timed_steps(steps[i], counts[i]), 1.0);
      counts[i] = 1 + static_cast<std::size_t>(round_length.count() / warm);
      for (int round = 0; round < 2; ++round) rounds[i].push_back(timed_steps(steps[i], counts[i]));
    }
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    std::ranges::sort(rounds[i]);
    if (!rounds[i].empty()) medians[i] = rounds[i][rounds[i].size() / 2];
  }
  return medians;
}

void Bench::measure(Row row, const Step& ours, const Step& peer) const {
  const std::vector<double> times = measure({ours, peer});
  row.ns = times[0] / static_cast<double>(row.characters);
  row.peer_ns = times[1] / static_cast<double>(row.characters);
  if (row.peer_ns == 0) row.peer.clear();
  report(row);
}

std::vector<std::size_t> Bench::sizes(const std::vector<std::size_t>& usual) const {
  return options.characters > 0 ? std::vector{options.characters} : usual;
}

}  // namespace lissom::bench
