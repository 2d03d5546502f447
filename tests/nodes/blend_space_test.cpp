#include <fmt/core.h>

#include <random>

#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

using Names = std::vector<std::string>;

/// Each sample holds the prop at its own place, so the prop shows the point that the weights stand for.
Puppet space_of(const std::vector<Vec3>& places, const std::string& keys) {
  Humanoid body;
  std::string samples;
  for (const Vec3 place : places) {
    const std::string name = std::to_string(body.clips.size());
    body.add_prop_clip(name, place);
    samples += fmt::format(R"({{"clip": "{}", "at": [{}, {}]}},)", name, place.x, place.y);
  }
  return {body, R"("out": {"type": "blend_space", "x": "x", "samples": [)" + samples + "], " + keys + "}",
          R"("parameters": {"x": 0, "y": 0})"};
}

Vec3 shown_for(Puppet& puppet, float x, float y = 0) {
  return puppet.with("x", x).with("y", y).step().at("prop");
}

TEST(BlendSpace, OnALineBlendsTheTwoNeighboursAndClampsAtTheEnds) {
  Puppet line = space_of({{4, 0, 1}, {0, 0, 0}, {1, 0, 3}}, "");
  EXPECT_TRUE(near(shown_for(line, 0.25F), {0.25F, 0, 0.75F}));
  EXPECT_TRUE(near(shown_for(line, 1), {1, 0, 3}));
  EXPECT_EQ(line.facts().shares.size(), 1);
  EXPECT_TRUE(near(shown_for(line, 2.5F), {2.5F, 0, 2}));
  EXPECT_TRUE(near(shown_for(line, -7), {0, 0, 0}));
  EXPECT_TRUE(near(shown_for(line, 1e9F), {4, 0, 1}));
}

TEST(BlendSpace, OneSampleHasAllTheWeight) {
  Puppet single = space_of({{2, 3, 1}}, R"("y": "y")");
  EXPECT_TRUE(near(shown_for(single, -5, 9), {2, 3, 1}));
}

TEST(BlendSpace, APointOutsideGoesToTheNearestEdge) {
  Puppet diamond = space_of({{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}, R"("y": "y")");
  EXPECT_TRUE(near(shown_for(diamond, 1, 1), {0.5F, 0.5F, 0}));
  EXPECT_TRUE(near(shown_for(diamond, -1, -0.5F), {-0.75F, -0.25F, 0}));
  EXPECT_TRUE(near(shown_for(diamond, 5, 0.3F), {1, 0, 0}));

  Puppet slanted = space_of({{0, 0}, {1, 1}, {2, 2}}, R"("y": "y")");
  EXPECT_TRUE(near(shown_for(slanted, 1, 0), {0.5F, 0.5F, 0}));
}

TEST(BlendSpace, ScatteredAndGriddedSamplesGetDelaunayWeights) {
  std::mt19937 random(1);
  const auto any = [&] { return static_cast<float>(random() % 1001) / 1000; };
  for (int round = 0; round < 8; ++round) {
    std::vector<Vec3> places = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    for (int i = 1; i < 15; ++i) {
      const auto cell = std::div(i, 4);
      const Vec3 on_grid{static_cast<float>(cell.rem) / 3, static_cast<float>(cell.quot) / 3};
      if (i != 3 && i != 12) places.push_back(round == 0 ? on_grid : Vec3{any(), any()});
    }
    Puppet plane = space_of(places, R"("y": "y")");
    for (int i = 0; i < 60; ++i) {
      const Vec3 point{any(), any()};
      ASSERT_TRUE(near(shown_for(plane, point.x, point.y), point));
      // Of all weights that give the point, Delaunay's give the least mean square distance to their samples.
      const auto square = [&](Vec3 place) { return dot(place - point, place - point); };
      float spread = 0;
      for (const auto& [name, share] : plane.facts().shares)
        spread += share * square(places[std::stoul(name)]);
      for (std::size_t a = 0; a < places.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
          for (std::size_t c = 0; c < b; ++c) {
            const Vec3 p = places[a] - point, q = places[b] - point, r = places[c] - point;
            const Vec3 areas{cross(q, r).z, cross(r, p).z, cross(p, q).z};
            const float whole = dot(areas, {1, 1, 1});
            const Vec3 weights = areas * (1 / whole);
            if (std::fabs(whole) < 1e-3F || std::min({weights.x, weights.y, weights.z}) < 0) continue;
            ASSERT_LE(spread, dot(weights, {dot(p, p), dot(q, q), dot(r, r)}) + 1e-3F);
          }
        }
      }
    }
  }
}

TEST(BlendSpace, AWrappingAxisJoinsItsEnds) {
  Puppet compass = space_of({{-90, 0, 1}, {0, 0, 2}, {90, 0, 3}, {180, 0, 4}}, R"("wrap": [-180, 180])");
  EXPECT_NEAR(shown_for(compass, -135).z, 2.5F, 1e-3F);
  EXPECT_NEAR(shown_for(compass, -180).z, 4, 1e-3F);
  EXPECT_NEAR(shown_for(compass, 45 + 720).z, 2.5F, 1e-3F);
}

TEST(BlendSpace, SmoothingGoesTheShortWayRound) {
  Puppet compass =
      space_of({{-90, 0}, {0, 0, 1}, {90, 0}, {180, 0}}, R"("wrap": [-180, 180], "smoothing": 0.3)");
  compass.with("x", 170.0F).run(2).with("x", -170.0F);
  for (int frame = 0; frame < 90; ++frame) ASSERT_EQ(compass.step(1.0F / 60).facts().shares.count("1"), 0);
  EXPECT_NEAR(compass.facts().shares["0"], 1.0F / 9, 1e-3F);
}

TEST(BlendSpace, SmoothingFollowsNineTenthsOfAStepInItsTimeAtAnyFrameRate) {
  for (const float fps : {10.0F, 60.0F, 240.0F}) {
    Puppet line = space_of({{0, 0}, {1, 0}}, R"("smoothing": 0.5)");
    EXPECT_NEAR(line.with("x", 1.0F).run(0.5F, fps).at("prop").x, 0.9F, 1e-3F) << fps;
    EXPECT_EQ(line.run(4, fps).facts().shares.size(), 1) << "it never arrives";
  }
}

TEST(BlendSpace, SmoothingGoesOnAfterAStepInAPausedGame) {
  Puppet line = space_of({{0, 0}, {1, 0}}, R"("smoothing": 0.5)");
  line.with("x", 1.0F);
  for (int frame = 0; frame < 3; ++frame) line.step(0);
  EXPECT_NEAR(line.run(0.5F).at("prop").x, 0.9F, 1e-3F);
}

class Gaits : public ::testing::Test {
 protected:
  Gaits() {
    body.add_clip("walk", 1, {{"prop", {}, {{}, left}}, {"root", {}, {{}, ahead * 1.5F}}});
    body.add_clip("jog", 0.8F, {{"prop", {}, {{}, up}}, {"root", {}, {{}, ahead * 3}}});
    body.add_prop_clip("still", {}, 0);
  }
  Puppet blended(float x, const std::string& walk = "", const std::string& jog = "") {
    return {body,
            R"("out": {"type": "blend_space", "x": "x", "samples":
                 [{"clip": "still", "at": -1}, {"clip": "walk", "at": 0}, {"clip": "jog", "at": 1}]})",
            fmt::format(R"("parameters": {{"x": {}}}, "clips": {{"walk": {{"root_motion": true, {}}},
                                                                "jog": {{"root_motion": true, {}}}}})",
                        x, walk, jog)};
  }
  /// At equal weights: the walk's phase in x, and the jog's in y.
  static Vec3 phases(const Puppet& puppet) { return puppet.at("prop") * 2; }

  Humanoid body;
};

TEST_F(Gaits, B6UnequalCyclesShareOneOfTheirMeanLength) {
  Puppet puppet = blended(0.5F);
  EXPECT_TRUE(near(phases(puppet.run(0.45F)), {0.5F, 0.5F, 0}));
  EXPECT_TRUE(near(phases(puppet.run(90)), {0.5F, 0.5F, 0}));
  EXPECT_NEAR(puppet.travelled.position.z, 100.5 * 2.25, 0.01);
}

TEST_F(Gaits, WithASpeedAxisTheStrideCoversTheSpeedAskedFor) {
  body.add_prop_clip("idle", {}, 3);
  for (const float speed : {0.0F, 0.6F, 1.5F, 2.5F, 5.0F}) {
    Puppet puppet(body,
                  fmt::format(R"("out": {{"type": "blend_space", "x": {}, "speed_axis": "x", "samples":
        [{{"clip": "idle", "at": 0}}, {{"clip": "walk", "at": 1.5}}, {{"clip": "jog", "at": 3.75}}]}})",
                              speed),
                  R"("clips": {"walk": {"root_motion": true}, "jog": {"root_motion": true}})");
    EXPECT_NEAR(puppet.run(2).travelled.position.z, 2 * speed, 1e-3);
  }
}

TEST_F(Gaits, MarkersLineUpTheFeet) {
  Puppet puppet = blended(0.5F, R"("markers": {"left": [0.1], "right": [0.6]})",
                          R"("markers": {"left": [0.6], "right": [0.2]})");
  for (int frame = 0; frame < 200; ++frame) {
    const Vec3 phase = phases(puppet.step(1.0F / 60));
    ASSERT_NEAR(std::remainder((phase.x - 0.1F) - (phase.y - 0.75F), 1), 0, 1e-3F) << frame;
  }
}

TEST_F(Gaits, AStepFiresOnceACycleWhileTheLeadChangesHands) {
  Puppet puppet = blended(0.5F, R"("events": [{"name": "step", "at": 0.5}])",
                          R"("events": [{"name": "step", "at": 0.4}])");
  for (int frame = 0; frame < 540; ++frame) puppet.with("x", frame % 2 == 0 ? 0.49F : 0.51F).step(1.0F / 60);
  EXPECT_EQ(puppet.heard, Names(10, "step"));
}

TEST_F(Gaits, ASampleThatJoinsTakesThePhase) {
  Puppet puppet = blended(0);
  puppet.run(0.3F);
  EXPECT_TRUE(near(phases(puppet.with("x", 0.5F).step()), {0.3F, 0.3F, 0}));
  EXPECT_TRUE(near(puppet.with("x", 0.0F).run(0.4F).with("x", 1.0F).step().at("prop"), up * 0.7F));
}

TEST_F(Gaits, ASinglePoseDoesNotHurryTheCycle) {
  EXPECT_TRUE(near(blended(-0.75F).run(0.6F).at("prop"), left * (0.25F * 0.6F)));
}

TEST(BlendSpace, ReportsSamplesThatMakeNoSense) {
  Humanoid body;
  body.add_prop_clip("a", {});
  body.add_prop_clip("b", {});
  std::string warnings;
  const auto load = [&](const std::string& keys) {
    return graph_of(body, R"("out": {"type": "blend_space", "x": 0, )" + keys + "}", "", &warnings);
  };
  EXPECT_TRUE(fails_with(load(R"("samples": [])"), "from 1 to 128 samples"));
  EXPECT_TRUE(fails_with(load(R"("samples": [{"clip": "a", "at": [0, 1]}])"), R"(have a "y")"));
  EXPECT_TRUE(fails_with(load(R"("wrap": [1, 1], "samples": [{"clip": "a", "at": 0}])"), "above the first"));
  EXPECT_TRUE(load(R"("samples": [{"clip": "a", "at": 1}, {"clip": "b", "at": 1}])").ok());
  EXPECT_TRUE(contains(warnings, R"(sample "b" is at the same place as "a")"));
}

}  // namespace
}  // namespace lissom::test
