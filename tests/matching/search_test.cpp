#include <numeric>
#include <random>

#include "base/pattern.hpp"
#include "graph/matching/database.hpp"
#include "lissom/simd.hpp"
#include "math/spring.hpp"
#include "support/support.hpp"

namespace lissom::matching {
namespace {

/// Frames on a random walk within `most` of 0. A small range makes many ties.
struct RandomFrames {
  RandomFrames(std::size_t count, std::size_t features, int most, std::mt19937& random)
      : size(features), values(count * features), biases(count), frames(count) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const int step = static_cast<int>(random() % (most / 2 + 3)) - most / 4 - 1;
      values[i] =
          static_cast<std::int16_t>(std::clamp((i < size ? 0 : values[i - size]) + step, -most, most));
    }
    for (std::int32_t& bias : biases)
      bias = random() % 4 == 0 ? static_cast<std::int32_t>(random() % (most * most)) : 0;
    std::iota(frames.begin(), frames.end(), 0);
    memory.resize(SearchTree(nullptr, count, size).bytes() / sizeof(PairRow));
    tree = SearchTree(reinterpret_cast<const std::byte*>(memory.data()), count, size);
    tree.build(table(), frames);
  }
  FeatureTable table() const { return {values.data(), biases.data(), size}; }

  /// From the definition, in 64 bits.
  Match best(const Query& query) const {
    Match found{Match::none, query.below};
    for (std::uint32_t frame = 0; frame < biases.size(); ++frame) {
      std::int64_t cost = biases[frame];
      for (std::size_t i = 0; i < query.size; ++i) {
        const std::int64_t difference = query.values[i] - values[frame * size + i];
        cost += difference * difference;
      }
      if (cost < found.cost && !query.banned[0].has(frame) && !query.banned[1].has(frame))
        found = {frame, static_cast<std::int32_t>(cost)};
    }
    return found;
  }

  std::size_t size;
  std::vector<std::int16_t> values;
  std::vector<std::int32_t> biases;
  std::vector<std::uint32_t> frames;
  std::vector<PairRow> memory;
  SearchTree tree;
};

TEST(MatchingSearch, FindsWhatAPlainScanDoesOnEveryInstructionSet) {
  const Simd usual = active_simd();
  std::mt19937 random(1);
  int found = 0, missed = 0;
  for (const std::size_t count : {1, 15, 16, 17, 256, 257, 4200}) {
    for (const std::size_t size : {std::size_t{4}, std::size_t{28}, max_features}) {
      const int most = size == 4 ? 2 : static_cast<int>(Database::most_for(size));
      const RandomFrames data(count, size, most, random);
      for (int trial = 0; trial < 12; ++trial) {
        std::vector<std::int16_t> wanted(size);
        const std::size_t near = random() % count;
        for (std::size_t i = 0; i < size; ++i)
          wanted[i] = static_cast<std::int16_t>(
              trial == 0 ? most : data.values[near * size + i] * (trial % 3 + 1) / 3);
        Query query{wanted.data(), trial % 4 == 3 ? 2 : size};
        if (trial % 2 == 1) query.banned[trial / 2 % 2] = {data.best(query).frame, 3};
        if (trial >= 10) query.below = math::min(data.best(query).cost, INT32_MAX - 1) + trial % 2;
        const Match expected = data.best(query);
        ++(expected.frame == Match::none ? missed : found);
        ASSERT_EQ(scan(data.table(), data.tree.frames(), query), expected)
            << count << " " << size << " " << trial;
        for (const Simd simd : all_simd) {
          if (!use_simd(simd)) continue;
          EXPECT_EQ(data.tree.search(query), expected)
              << simd_name(simd) << " " << count << " " << size << " " << trial;
        }
      }
    }
  }
  test::must(use_simd(usual));
  EXPECT_GT(found, 200);
  EXPECT_GT(missed, 20);
}

TEST(MatchingSpring, MakesHalfOfAChangeInItsHalflifeAndAgreesWithSmallSteps) {
  EXPECT_NEAR(Spring<float>(0, 0, 4, frequency_of_halflife(0.3F)).after(0.3F).value, 2, 1e-4);
  const double damping = 1.678347 / 0.2, step = 1e-5;
  double value = 1, rate = -3, integral = 0;
  for (int i = 0; i < 50'000; ++i) {
    rate += (damping * damping * (4 - value) - 2 * damping * rate) * step;
    value += rate * step;
    integral += value * step;
  }
  const auto moment = Spring<float>(1, -3, 4, frequency_of_halflife(0.2F)).after(0.5F);
  EXPECT_NEAR(moment.value, value, 1e-3);
  EXPECT_NEAR(moment.rate, rate, 1e-3);
  EXPECT_NEAR(moment.integral, integral, 1e-3);
}

TEST(Pattern, AStarIsAnyTextAndAQuestionMarkOneLetter) {
  for (const char* pattern : {"*", "Lauf*", "*_*_?", "Lauf_?ber_2", "**2", "Lauf_über_2*"})
    EXPECT_TRUE(matches_pattern("Lauf_über_2", pattern)) << pattern;
  for (const char* pattern : {"", "Lauf", "lauf*", "*_", "Lauf_??ber_2", "*2?"})
    EXPECT_FALSE(matches_pattern("Lauf_über_2", pattern)) << pattern;
}

}  // namespace
}  // namespace lissom::matching
