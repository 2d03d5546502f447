#include "graph/matching/index.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/sort.hpp"

namespace lissom::matching {
namespace {

std::size_t rows_for(std::size_t items) { return (items + fan_out - 1) / fan_out; }

/// The feature of greatest variance.
std::size_t widest_feature(const FeatureTable& table, std::span<const std::uint32_t> frames) {
  std::size_t widest = 0;
  double most = -1;
  for (std::size_t feature = 0; feature < table.size; ++feature) {
    std::int64_t sum = 0, squares = 0;
    for (const std::uint32_t frame : frames) {
      const std::int64_t value = table.of(frame)[feature];
      sum += value;
      squares += value * value;
    }
    const double spread = static_cast<double>(squares) - static_cast<double>(sum) * static_cast<double>(sum) /
                                                             static_cast<double>(frames.size());
    if (spread <= most) continue;
    most = spread;
    widest = feature;
  }
  return widest;
}

/// Orders the frames as a k-d tree does, with every split at the edge of a row of some level. The order is
/// total, so each standard library gives the same one.
void cluster(const FeatureTable& table, std::span<std::uint32_t> frames) {
  if (frames.size() <= fan_out) return heap_sort(frames.begin(), frames.end(), std::less<>());
  std::size_t unit = fan_out;
  while (unit * fan_out < frames.size()) unit *= fan_out;
  const std::size_t half = (frames.size() + unit - 1) / unit / 2 * unit,
                    feature = widest_feature(table, frames);
  std::nth_element(frames.data(), frames.data() + half, frames.data() + frames.size(),
                   [&](std::uint32_t a, std::uint32_t b) {
                     const int difference = table.of(a)[feature] - table.of(b)[feature];
                     return difference != 0 ? difference < 0 : a < b;
                   });
  cluster(table, frames.first(half));
  cluster(table, frames.subspan(half));
}

}  // namespace

SearchTree::SearchTree(const std::byte* memory, std::size_t frame_count, std::size_t feature_count) noexcept
    : pairs(feature_count / 2) {
  const auto take = [&](std::size_t rows) {
    const std::size_t at = std::exchange(bytes_, bytes_ + rows * sizeof(PairRow));
    return memory != nullptr ? memory + at : nullptr;
  };
  numbers = reinterpret_cast<const NumberRow*>(take(rows_for(frame_count)));
  for (std::size_t count = frame_count; levels == 0 || counts[levels - 1] > fan_out;
       count = rows_for(count)) {
    counts[levels] = count;
    biases[levels] = reinterpret_cast<const NumberRow*>(take(rows_for(count)));
    values[levels] = reinterpret_cast<const PairRow*>(take(rows_for(count) * pairs * (levels == 0 ? 1 : 2)));
    ++levels;
  }
}

void SearchTree::build(const FeatureTable& table, std::span<std::uint32_t> frames) const noexcept {
  cluster(table, frames);
  for (std::size_t level = 0, span = 1; level < levels; ++level, span *= fan_out) {
    const std::size_t sides = level == 0 ? 1 : 2;
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const std::size_t row = i / span / fan_out, lane = i / span % fan_out;
      const bool is_first = i % span == 0;
      if (level == 0)
        const_cast<NumberRow&>(numbers[row]).values[lane] = static_cast<std::int32_t>(frames[i]);
      std::int32_t& bias = const_cast<NumberRow&>(biases[level][row]).values[lane];
      bias = is_first ? table.biases[frames[i]] : std::min(bias, table.biases[frames[i]]);
      for (std::size_t feature = 0; feature < table.size; ++feature) {
        auto* pair = const_cast<PairRow*>(values[level] + (row * pairs + feature / 2) * sides);
        const std::int16_t value = table.of(frames[i])[feature];
        std::int16_t &low = pair[0].values[2 * lane + feature % 2],
                     &high = pair[sides - 1].values[2 * lane + feature % 2];
        low = is_first ? value : std::min(low, value);
        high = is_first ? value : std::max(high, value);
      }
    }
  }
}

std::int32_t squared_distance(const std::int16_t* one, const std::int16_t* other,
                              std::size_t count) noexcept {
  // Unsigned, so that the numbers of a forged pack only wrap.
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto difference = static_cast<std::uint32_t>(one[i] - other[i]);
    sum += difference * difference;
  }
  return static_cast<std::int32_t>(std::min<std::uint32_t>(sum, most_feature_cost));
}

Match scan(const FeatureTable& table, std::span<const std::int32_t> frames, const Query& query) noexcept {
  Match best{Match::none, query.below};
  for (const std::uint32_t frame : frames) {
    const std::int32_t cost =
        table.biases[frame] + squared_distance(query.values, table.of(frame), query.size);
    const bool is_better =
        cost < best.cost || (cost == best.cost && best.frame != Match::none && frame < best.frame);
    if (is_better && !query.banned[0].has(frame) && !query.banned[1].has(frame)) best = {frame, cost};
  }
  return best;
}

}  // namespace lissom::matching
