#include <random>

#include "support/rig.hpp"

namespace lissom::test {
namespace {

const std::string markers =
    R"("Walk": {"markers": {"left": [0.1], "right": [0.7]}, "events": [{"name": "step", "at": 0.12}, {"name": "step", "at": 0.75}]},
                               "Run": {"markers": {"right": [0.1], "left": [0.35]}, "events": [{"name": "step", "at": 0.08}, {"name": "step", "at": 0.42}]})";

Character pair(const std::string& clips, const std::string& run_keys = "") {
  return Rig()
      .holds("Walk", "arm", 0, 1)
      .holds("Run", "arm", 0, 0.5F)
      .character(R"("parameters": {"w": 0.25, "rate": 1}, "clips": {)" + clips +
                 R"(}, "output": "out", "nodes": {
      "out": {"type": "blend", "a": "walk", "b": "run", "weight": "w"}, "walk": {"type": "clip", "clip": "Walk", "sync": "feet", "rate": "rate"},
      "run": {"type": "clip", "clip": "Run", "sync": "feet", "rate": "rate")" +
                 run_keys + "}}");
}

float time_of(const Character& character, std::string_view name) {
  return must(character.time(node(character, name)));
}

TEST(Sync, WithoutMarkersFollowersKeepTheLeadersNormalisedTime) {
  Character character = pair("");
  run(character, 13, 0.1F);
  EXPECT_NEAR(time_of(character, "walk"), 0.3, 1e-5);
  EXPECT_NEAR(time_of(character, "run"), 0.15, 1e-5);
  must(character.set("w", 0.75F));
  run(character, 1, 0.1F);
  EXPECT_NEAR(time_of(character, "run"), 0.25, 1e-5);
  EXPECT_NEAR(time_of(character, "walk"), 0.5, 1e-5);
}

TEST(Sync, FollowersKeepThePhaseBetweenMarkers) {
  Character character = pair(markers);
  run(character, 1, 0.1F);
  EXPECT_NEAR(time_of(character, "run"), 0.35, 1e-5);
  run(character, 1, 0.3F);  // Half way from left to right, which the run has across its seam.
  EXPECT_NEAR(time_of(character, "run"), 0.475, 1e-5);
  run(character, 1, 2.5F);  // Half way from right to left.
  EXPECT_NEAR(time_of(character, "run"), 0.225, 1e-5);
}

TEST(Sync, ARoleOverrulesWeight) {
  Character character = pair("", R"(, "role": "leader")");
  run(character, 1, 0.1F);
  EXPECT_NEAR(time_of(character, "walk"), 0.2, 1e-5);
}

TEST(Sync, AJoinerTakesTheGroupsPhaseEvenAsItsLeader) {
  Character character = pair(markers);
  must(character.set("w", 0));
  run(character, 7, 0.1F);
  must(character.set("w", 1));
  run(character, 1, 0.05F);
  EXPECT_NEAR(time_of(character, "run"), 0.15, 1e-5);
}

TEST(Sync, AChangeOfLeaderNeitherDropsNorDoublesAnEvent) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Character character = pair(markers);
    must(character.set("rate", seed % 2 == 0 ? 1 : -1));
    must(character.set("w", 0));
    run(character, 4, 0.1F);
    // From half way between the walk's steps, each time that it is there again one more has to have fired.
    int halves = 0, steps = 0, side = time_of(character, "walk") > 0.45F ? 1 : 0;
    for (int i = 0; i < 2000; ++i) {
      must(character.set("w", random() % 2 == 0 ? 0.25F : 0.75F));
      steps += static_cast<int>(run(character, 1).size());
      const float time = time_of(character, "walk");
      const int now = time > 0.45F && time < 0.92F ? 1 : 0;
      if (std::exchange(side, now) == now) continue;
      if (halves++ == 0) steps = 1;
      ASSERT_EQ(steps, halves) << seed << " " << i;
    }
    EXPECT_GT(halves, 50);
  }
}

}  // namespace
}  // namespace lissom::test
