// select, clip_at, random and set_curves.
#include <algorithm>

#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

using Names = std::vector<std::string>;

/// The prop's x, y and z are the weights of the clips "a", "b" and "c".
Humanoid three_poses(float duration = 1) {
  Humanoid body;
  body.add_prop_clip("a", left, duration);
  body.add_prop_clip("b", up, duration);
  body.add_prop_clip("c", ahead, duration);
  return body;
}

Puppet selecting(const std::string& keys, const Humanoid& body = three_poses()) {
  return {body,
          R"("a": {"type": "clip", "clip": "a"}, "b": {"type": "clip", "clip": "b"},
                   "c": {"type": "clip", "clip": "c"}, "out": {"type": "select", "by": "i", )" +
              keys + "}",
          R"("parameters": {"i": 1})"};
}

TEST(Select, StartsOnItsChoiceAndFadesInTheNext) {
  Puppet puppet = selecting(R"("duration": 1, "poses": ["a", "b", {"pose": "c", "duration": 0.5}])");
  EXPECT_TRUE(near(puppet.at("prop"), up));
  EXPECT_TRUE(near(puppet.with("i", 0.0F).run(0.5F).at("prop"), {0.5F, 0.5F, 0}));
  EXPECT_TRUE(near(puppet.with("i", 2.0F).run(0.1F).at("prop"), {0.4F, 0.4F, 0.2F}));
  EXPECT_TRUE(near(puppet.with("i", 0.0F).run(0.3F).at("prop"), {0.7F, 0.2F, 0.1F}));
  EXPECT_TRUE(near(puppet.run(0.3F).at("prop"), left));
  EXPECT_EQ(facts_of(puppet.step(0.01F)).size(), 2) << "a pose that has faded out still runs";
}

TEST(Select, RoundsAndClampsItsIndex) {
  Puppet puppet = selecting(R"("duration": 0, "poses": ["a", "b", "c"])");
  for (const auto& [index, pose] :
       {std::pair{-1e9F, left}, {0.4F, left}, {0.6F, up}, {2, ahead}, {1e9F, ahead}})
    EXPECT_TRUE(near(puppet.with("i", index).step().at("prop"), pose)) << index;
}

TEST(Select, APoseCarriesOnUnlessItIsToRestart) {
  Humanoid body = three_poses();
  body.clips.erase(body.clips.begin() + 1);
  body.add_clock_clip("b", up);
  for (const auto& [restart, time] : {std::pair{"false", 0.4F}, {"true", 0.1F}}) {
    Puppet puppet =
        selecting(std::string(R"("duration": 0, "poses": ["a", "b", "c"], "restart": )") + restart, body);
    puppet.run(0.3F).with("i", 0.0F).run(0.2F).with("i", 1.0F).run(0.1F);
    EXPECT_TRUE(near(puppet.at("prop"), up * time)) << restart;
  }
}

Puppet holding(const std::string& keys) {
  Humanoid body;
  body.add_clip("walk", 2, {{"prop", {}, {{}, left * 2}}, {"root", {}, {{}, ahead * 6}}});
  return {
      body, R"("out": {"type": "clip_at", "clip": "walk", "time": "t", )" + keys + "}",
      R"("parameters": {"t": 0.2}, "clips": {"walk": {"root_motion": true, "events": [{"name": "step", "at": 0.3}]}})"};
}

TEST(ClipAt, ShowsTheTimeThatItIsGiven) {
  EXPECT_TRUE(near(holding("").run(1).at("prop"), left * 0.2F));
  EXPECT_TRUE(near(holding("").with("t", 7.0F).step().at("prop"), left * 2));
  EXPECT_TRUE(near(holding(R"("normalized": true)").at("prop"), left * 0.4F));
  EXPECT_TRUE(near(holding(R"("loop": true)").with("t", -4.5F).step().at("prop"), left * 1.5F));
}

TEST(ClipAt, IsSilentUnlessItPlays) {
  Puppet puppet = holding("");
  EXPECT_EQ(puppet.with("t", 0.4F).run(0.1F).heard, Names{});
  EXPECT_EQ(puppet.travelled.position.z, 0);
}

TEST(ClipAt, PlayingFiresWhatItPassesAndGivesRootMotion) {
  Puppet puppet = holding(R"("play": true, "loop": true)");
  EXPECT_EQ(puppet.with("t", 0.4F).run(0.5F).heard, Names{"step"});
  EXPECT_NEAR(puppet.travelled.position.z, 0.6, 1e-3);
  EXPECT_EQ(puppet.with("t", 4.4F).step(0.1F).heard, Names(3, "step"));
  EXPECT_NEAR(puppet.travelled.position.z, 12.6, 1e-3);
  EXPECT_EQ(puppet.with("t", 4.2F).step(0.1F).heard, Names(4, "step"));
  EXPECT_NEAR(puppet.travelled.position.z, 12, 1e-3);
}

/// The clips in the order in which they start.
std::string order_of(const std::string& keys, std::uint32_t seed, float seconds, float fps = 4) {
  Puppet puppet(must(graph_of(three_poses(), R"("out": {"type": "random", )" + keys + "}",
                              R"("clips": {"a": {"events": [{"name": "a", "at": 0}]},
                                           "b": {"events": [{"name": "b", "at": 0}]},
                                           "c": {"events": [{"name": "c", "at": 0}]}})")),
                {.seed = seed});
  std::string order;
  for (const std::string& name : puppet.step().run(seconds, fps).heard) order += name;
  return order;
}

TEST(Random, TheOrderFollowsFromTheSeedsAndNotTheFrameRate) {
  const std::string clips = R"("clips": ["a", "b", "c"])", order = order_of(clips, 1, 30);
  EXPECT_EQ(order.size(), 38) << "each starts 0.8 s after the last";
  EXPECT_EQ(order, order_of(clips, 1, 30, 61));
  EXPECT_NE(order, order_of(clips, 2, 30));
  EXPECT_NE(order, order_of(clips + R"(, "seed": 1)", 1, 30));
}

TEST(Random, DrawsByWeight) {
  const std::string order = order_of(
      R"("duration": 0, "clips": [{"clip": "a", "weight": 6}, {"clip": "b", "weight": 3}, "c"])", 0, 1000);
  // Four standard deviations.
  EXPECT_NEAR(std::ranges::count(order, 'a'), 600, 62);
  EXPECT_NEAR(std::ranges::count(order, 'c'), 100, 38);
}

TEST(Random, CanAvoidRepeats) {
  const std::string order = order_of(R"("repeat": false, "clips": ["a", "b", "c"])", 0, 100);
  EXPECT_EQ(std::ranges::adjacent_find(order), order.end()) << order;
  EXPECT_EQ(order_of(R"("repeat": false, "clips": ["a"])", 0, 2), "aaa");
}

TEST(Random, FadesAsEachClipEnds) {
  Puppet puppet(three_poses(),
                R"("out": {"type": "random", "repeat": false, "duration": 0.4, "clips": ["a", "b"]})");
  const Vec3 first = puppet.at("prop"), second = left + up - first;
  EXPECT_TRUE(near(puppet.run(0.6F).at("prop"), first));
  EXPECT_TRUE(near(puppet.run(0.1F).at("prop"), lerp(first, second, 0.25F)));
  EXPECT_TRUE(near(puppet.run(0.4F).at("prop"), second));
}

TEST(Random, SinglePosesAndLongStepsKeepAWholePose) {
  for (const float duration : {0.0F, 0.01F, 1.0F}) {
    Puppet puppet(three_poses(duration), R"("out": {"type": "random", "clips": ["a", "b", "c"]})");
    for (const float dt : {0.0F, 0.016F, 100.0F, 0.9F, 0.0F, 0.016F})
      EXPECT_NEAR(dot(puppet.step(dt).at("prop"), {1, 1, 1}), 1, 1e-3F);
  }
}

TEST(SetCurves, ReplacesAddsOrMultipliesByItsWeight) {
  Humanoid body = three_poses();
  body.add_curve("smile", 0.5F, 0.5F);
  for (const auto& [mode, smile, fresh] :
       {std::tuple{"replace", 3.0F, 2.0F}, {"add", 3.5F, 2}, {"multiply", 1.5F, 0}}) {
    Puppet puppet(body,
                  std::string(R"("c": {"type": "clip", "clip": "c"},
                     "out": {"type": "set_curves", "input": "c", "weight": "w",
                             "curves": {"smile": "w * 0 + 3", "fresh": 2}, "mode": ")") +
                      mode + "\"}",
                  R"("parameters": {"w": 1})");
    EXPECT_NEAR(puppet.curve("smile"), smile, 1e-3F) << mode;
    EXPECT_NEAR(puppet.curve("fresh"), fresh, 1e-3F) << mode;
    EXPECT_NEAR(puppet.with("w", 0.25F).step().curve("smile"), math::lerp(0.5F, smile, 0.25F), 1e-3F) << mode;
    EXPECT_TRUE(near(puppet.at("prop"), ahead));
  }
}

TEST(SetCurves, IsReadByExpressionsInTheNextUpdateWithOrWithoutAPose) {
  Puppet puppet(Humanoid(), R"json("rest": {"type": "rest"},
                   "out": {"type": "set_curves", "input": "rest", "curves": {"count": "curve('count') + 1"}})json");
  EXPECT_EQ(puppet.curve("count"), 1);
  must(puppet.tick(0.1F, {.poses = false}));
  EXPECT_EQ(puppet.step(0.1F).curve("count"), 3);
}

}  // namespace
}  // namespace lissom::test
