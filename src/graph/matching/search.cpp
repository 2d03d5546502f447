// Walks the search tree, with a frame or a box in each lane.
#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "graph/matching/search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "graph/matching/index.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

using matching::fan_out;
using matching::NumberRow;
using matching::PairRow;

/// Writes the costs of a row of frames, or the least costs within a row of boxes. Returns a bit for each that
/// is at most `limit`.
template <bool Boxes>
HWY_INLINE unsigned cost_row(const matching::Query& query, const PairRow* rows, const NumberRow& biases,
                             std::int32_t limit, NumberRow& costs) {
  constexpr std::size_t sides = Boxes ? 2 : 1;
  const std::size_t pairs = query.size / 2;
  unsigned within = 0;
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t lane = 0; lane < fan_out; ++lane) {
    auto sum = static_cast<std::uint32_t>(biases.values[lane]);
    for (std::size_t i = 0; i < 2 * pairs; ++i) {
      const PairRow* row = rows + i / 2 * sides;
      const std::int16_t wanted = query.values[i], low = row[0].values[2 * lane + i % 2],
                         high = row[sides - 1].values[2 * lane + i % 2];
      const auto difference = static_cast<std::uint32_t>(wanted - std::min(std::max(wanted, low), high));
      sum += difference * difference;
    }
    costs.values[lane] = static_cast<std::int32_t>(sum);
    within |= (costs.values[lane] <= limit ? 1U : 0U) << lane;
  }
#else
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<std::int32_t, fan_out> wide;
  const hn::Repartition<std::int16_t, decltype(wide)> narrow;
  for (std::size_t lane = 0; lane < fan_out; lane += hn::Lanes(wide)) {
    auto sum = hn::Zero(wide), other_sum = hn::Zero(wide);
    for (std::size_t i = 0; i < pairs; ++i) {
      std::int32_t both = 0;
      std::memcpy(&both, query.values + 2 * i, sizeof both);
      const auto wanted = hn::BitCast(narrow, hn::Set(wide, both));
      auto nearest = hn::Load(narrow, rows[i * sides].values + 2 * lane);
      if constexpr (Boxes)
        nearest = hn::Min(hn::Max(wanted, nearest), hn::Load(narrow, rows[i * sides + 1].values + 2 * lane));
      const auto difference = hn::Sub(wanted, nearest);
      sum = hn::ReorderWidenMulAccumulate(wide, difference, difference, sum, other_sum);
    }
    sum = hn::Add(hn::RearrangeToOddPlusEven(sum, other_sum), hn::Load(wide, biases.values + lane));
    hn::Store(sum, wide, costs.values + lane);
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(wide, hn::Not(hn::Gt(sum, hn::Set(wide, limit))), bits);
    within |= (bits[0] | unsigned{bits[1]} << 8) << lane;
  }
#endif
  return within;
}

class TreeWalk {
 public:
  TreeWalk(const matching::SearchTree& tree, const matching::Query& query)
      : tree_(tree), query_(query), limit_(query.below - 1) {}

  matching::Match run() {
    tree_.levels == 1 ? visit_frames(0) : visit_boxes(tree_.levels - 1, 0);
    return {frame_, frame_ == matching::Match::none ? query_.below : limit_};
  }

 private:
  /// A level's last row may not be full.
  HWY_INLINE unsigned lanes_in(std::size_t level, std::size_t row) const {
    return (1U << std::min(tree_.counts[level] - row * fan_out, fan_out)) - 1;
  }

  HWY_INLINE void visit_frames(std::size_t row) {
    NumberRow costs;
    unsigned within =
        cost_row<false>(query_, tree_.values[0] + row * tree_.pairs, tree_.biases[0][row], limit_, costs);
    for (within &= lanes_in(0, row); within != 0; within &= within - 1) {
      const int lane = std::countr_zero(within);
      const std::int32_t cost = costs.values[lane];
      const auto frame = static_cast<std::uint32_t>(tree_.numbers[row].values[lane]);
      if (cost > limit_ || (cost == limit_ && frame > frame_) || query_.banned[0].has(frame) ||
          query_.banned[1].has(frame))
        continue;
      limit_ = cost;
      frame_ = frame;
    }
  }

  void visit_boxes(std::size_t level, std::size_t row) {
    NumberRow costs;
    unsigned within = cost_row<true>(query_, tree_.values[level] + 2 * row * tree_.pairs,
                                     tree_.biases[level][row], limit_, costs);
    within &= lanes_in(level, row);
    if (within == 0) return;
    // The nearest box goes first, as what it holds is likely to rule out the others.
    std::int64_t nearest = INT64_MAX;
    for (unsigned left = within; left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      nearest = std::min(nearest, std::int64_t{costs.values[lane]} * 16 + lane);
    }
    for (int lane = static_cast<int>(nearest & 15); within != 0; lane = std::countr_zero(within)) {
      within &= ~(1U << lane);
      if (costs.values[lane] > limit_) continue;
      level == 1 ? visit_frames(row * fan_out + lane) : visit_boxes(level - 1, row * fan_out + lane);
    }
  }

  const matching::SearchTree& tree_;
  const matching::Query query_;
  std::int32_t limit_;  ///< The best cost so far, or until there is one the most that is accepted.
  std::uint32_t frame_ = matching::Match::none;
};

matching::Match search_tree(const matching::SearchTree& tree, const matching::Query& query) noexcept {
  return TreeWalk(tree, query).run();
}

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
lissom::matching::Match lissom::matching::SearchTree::search(const Query& query) const noexcept {
  return LISSOM_DISPATCH(search_tree)(*this, query);
}
#endif
