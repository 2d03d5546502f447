// Stride warping, orientation warping, and blend spaces that measure their samples.
#include <fmt/core.h>

#include <algorithm>

#include "lissom/clip_edit.hpp"
#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

/// A split stance with bent knees, which travels at 1 m/s along `course`.
void add_stride(Humanoid& body, const std::string& name, Vec3 course) {
  body.add_clip(name, 1,
                {{"root", {}, {{}, course}},
                 {"hips", {}, {{0, -0.1F, 0}}},
                 {"thigh_l", {turn(left, -40)}, {}},
                 {"shin_l", {turn(left, 50)}, {}},
                 {"thigh_r", {turn(left, -10)}, {}},
                 {"shin_r", {turn(left, 50)}, {}}});
}

class Warping : public OnEveryRig {
 protected:
  Warping() { add_stride(body, "Walk", ahead); }
  Puppet warped(const std::string& nodes, const std::string& rate = "1") const {
    return {body, R"("in": {"type": "clip", "clip": "Walk", "rate": )" + rate + "}, " + nodes,
            R"("parameters": {"x": 1, "v": [0, 0, 0]}, "lods": [["toe_l"], ["thigh_r"]],
               "clips": {"Walk": {"root_motion": true}})"};
  }
  Puppet plain() const { return warped(R"("out": {"type": "inertial", "input": "in"})"); }
  static Vec3 travel(const Puppet& puppet) {
    const WorldPoint at = puppet.travelled.position;
    return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
  }
};
ON_EVERY_RIG(Warping);

TEST_P(Warping, AStrideScalesTheToesAndTheRootMotionAlike) {
  const Puppet before = plain();
  for (const auto& [speed, scale] : {std::pair{0.6F, 0.6F}, {1.25F, 1.25F}, {0.0F, 0.4F}}) {
    Puppet puppet =
        warped(fmt::format(R"("out": {{"type": "stride_warp", "input": "in", "speed": {}}})", speed));
    EXPECT_TRUE(near(travel(puppet.run(2)), ahead * 2 * scale));
    for (const char* toe : {"toe_l", "toe_r"}) {
      const Vec3 was = before.at(toe);
      EXPECT_TRUE(near(puppet.at(toe), {was.x, was.y, 0.15F + (was.z - 0.15F) * scale}, 2e-3F)) << speed;
    }
    EXPECT_TRUE(near(puppet.turn_of("foot_r"), before.turn_of("foot_r")));
    EXPECT_EQ(puppet.at("hips").y < before.at("hips").y - 0.01F, scale > 1);
  }
}

TEST_P(Warping, TheInputsRateAndMirroringCount) {
  const std::string stride = R"("out": {"type": "stride_warp", "input": "in", "speed": 2.4})";
  EXPECT_NEAR(warped(stride, "-2").facts().numbers["scale"], 1.2, 1e-3);
  Puppet puppet = warped(R"("left": {"type": "orientation_warp", "input": "in", "direction": 30},
                            "right": {"type": "mirror", "input": "left"},
                            "out": {"type": "orientation_warp", "input": "right", "direction": 10})");
  EXPECT_NEAR(puppet.facts().numbers["angle"], 40, 0.01);
}

TEST_P(Warping, TheLegsAndTheRootMotionTurnAndTheChestDoesNot) {
  const Puppet before = plain();
  for (const auto& [direction, angle] : {std::pair{60, 60}, {-90, -90}, {-330, 30}, {140, 90}}) {
    Puppet puppet = warped(
        fmt::format(R"("out": {{"type": "orientation_warp", "input": "in", "direction": {}}})", direction));
    EXPECT_TRUE(near(travel(puppet.run(1)), rotate(turn(up, angle), ahead)));
    for (const char* toe : {"toe_l", "toe_r"})
      EXPECT_TRUE(near(puppet.at(toe), rotate(turn(up, angle), before.at(toe)), 2e-3F)) << direction;
    EXPECT_TRUE(near(puppet.turn_of("foot_r"), turn(up, angle) * before.turn_of("foot_r")));
    EXPECT_TRUE(near(puppet.turn_of("hips"), turn(up, angle / 2.0)));
    EXPECT_TRUE(near(puppet.turn_of("chest"), Quat{}));
  }
}

TEST_P(Warping, AVelocityIsInTheWorldAndZeroKeepsTheDirection) {
  Puppet puppet = warped(R"("out": {"type": "orientation_warp", "input": "in", "velocity": "v"})");
  must(puppet.set_transform({.rotation = turn(up, 50)}));
  EXPECT_NEAR(puppet.with("v", left).run(0.25F).facts().numbers["angle"], 0.9 * 40, 0.1);
  EXPECT_NEAR(puppet.with("v", Vec3{}).run(2).facts().numbers["angle"], 40, 0.01);
}

TEST_P(Warping, AVelocityIsInTheWorldUnderAMirror) {
  Puppet puppet = warped(R"("legs": {"type": "orientation_warp", "input": "in", "velocity": "v"},
                            "out": {"type": "mirror", "input": "legs"})");
  must(puppet.set_transform({.rotation = turn(up, 50)}));
  EXPECT_NEAR(puppet.with("v", left).run(2).facts("legs").numbers["angle"], -40, 0.01);
}

TEST_P(Warping, TravelIsTheSameAtAnyRateOrLodAndAfterAnEdit) {
  const auto both = [&](const std::string& keys) {
    return warped(R"("legs": {"type": "orientation_warp", "input": "in", "direction": "x * 40"},
                     "out": {"type": "stride_warp", "input": "legs", "speed": "x")" +
                  keys + "}");
  };
  Puppet full = both(""), slow = both(""), far = both(""), edited = both("");
  must(slow.set_update_rate({.every = 4, .interpolate = false}));
  far.set_lod(2);
  for (Puppet* puppet : {&full, &slow, &far, &edited}) puppet->run(0.2F).with("x", 1.4F).run(0.1F);
  must(edited.reload(both(R"(, "max_scale": 2)").graph()));
  for (Puppet* puppet : {&full, &slow, &far, &edited}) EXPECT_TRUE(puppet->run(1.7F).is_finite());
  for (const Puppet* other : {&slow, &far, &edited}) EXPECT_TRUE(near(travel(*other), travel(full)));
  full.travelled = {};
  EXPECT_TRUE(near(travel(full.run(1)), rotate(turn(up, 56), ahead) * 1.4F));
}

TEST_P(Warping, SamplesSitAtTheirOwnVelocities) {
  add_stride(body, "Left", left * 2);
  add_stride(body, "Back", ahead * -0.5F);
  body.add_clip("Idle", 1, {});
  const std::string samples = R"("samples": [{"clip": "Idle", "at": "auto"}, {"clip": "Walk", "at": "auto"},
      {"clip": "Left", "at": "auto"}, {"clip": "Back", "at": "auto", "rate": 2}]})";
  const std::string clips = R"("clips": {"Walk": {"root_motion": true}, "Left": {"root_motion": true},
                                         "Back": {"root_motion": true}})";
  Puppet plane(body, R"("out": {"type": "blend_space", "x": 0.5, "y": -0.25, )" + samples, clips);
  EXPECT_NEAR(plane.facts().shares["Left"], 0.25, 1e-3);
  EXPECT_NEAR(plane.facts().shares["Back"], 0.25, 1e-3);
  Puppet polar(body, R"("out": {"type": "blend_space", "x": 90, "y": 2, "wrap": [-180, 180], )" + samples,
               clips);
  EXPECT_TRUE(near(travel(polar.run(1)), left * 2));
}

TEST(WarpingErrors, NameTheirCause) {
  Humanoid body;
  const std::string in = R"("in": {"type": "rest"}, "out": {"input": "in", )";
  EXPECT_TRUE(fails_with(graph_of(body, in + R"("type": "orientation_warp"})"), R"(one of "direction" and)"));
  EXPECT_TRUE(
      fails_with(graph_of(body, in + R"("type": "orientation_warp", "direction": 1, "chest": "hips"})"),
                 "carries the legs"));
  body.bones.resize(body.find("thigh_l").value);
  EXPECT_TRUE(fails_with(graph_of(body, in + R"("type": "stride_warp", "speed": 1})"), "no pair of legs"));
  body.add_clip("Idle", 1, {});
  EXPECT_TRUE(fails_with(
      graph_of(body,
               R"("out": {"type": "blend_space", "x": 0, "samples": [{"clip": "Idle", "at": "auto"}]})"),
      "no legs to measure"));
}

/// The demo character, whose clips walk in place at 1.4 m/s and run at 4.
Puppet demo_character(const std::string& nodes) {
  return Puppet(must(parse_graph(R"({"format": 1, "model": "hero.glb", "only_clips": ["Walk", "Run"],
                                     "output": "out", "nodes": {)" +
                                     nodes + "}}",
                                 "demo/example.json")));
}

/// The median speed of the left toe while it is on the ground, under a character that the game moves.
float toe_slide(Puppet puppet, Vec3 velocity) {
  std::vector<Vec3> path;
  path.reserve(300);
  for (int i = 0; i < 300; ++i)
    path.push_back(puppet.step(1.0F / 60).at("toe_l") + velocity * (static_cast<float>(i) / 60));
  const float floor = std::ranges::min(path, {}, &Vec3::y).y + 0.01F;
  std::vector<float> speeds;
  for (std::size_t i = 1; i < path.size(); ++i) {
    if (path[i - 1].y < floor && path[i].y < floor)
      speeds.push_back(60 * length((path[i] - path[i - 1]) * Vec3{1, 0, 1}));
  }
  std::ranges::sort(speeds);
  return speeds.size() > 10 ? speeds[speeds.size() / 2] : largest_value;
}

TEST(WarpingInPlace, OneWalkServesOtherSpeedsAndDirectionsWithoutSliding) {
  for (const auto& [speed, direction] : {std::pair{0.7F, 0}, {1.9F, 0}, {1.4F, 90}, {1.7F, -50}}) {
    const std::string nodes = fmt::format(R"("walk": {{"type": "clip", "clip": "Walk"}},
        "stride": {{"type": "stride_warp", "input": "walk", "speed": {}}},
        "out": {{"type": "orientation_warp", "input": "stride", "direction": {}}})",
                                          speed, direction);
    EXPECT_LT(toe_slide(demo_character(nodes), rotate(turn(up, direction), ahead) * speed), 0.01F) << speed;
  }
}

TEST(WarpingInPlace, ABlendSpaceSharesAChangeOfSpeedWithTheStride) {
  Puppet puppet = demo_character(R"("walk": {"type": "blend_space", "x": 2.016, "stride_share": 0.5,
                                             "samples": [{"clip": "Walk", "at": "auto"}]},
                                    "out": {"type": "stride_warp", "input": "walk", "speed": 2.016})");
  EXPECT_NEAR(puppet.step().facts().numbers["scale"], 1.2, 0.005);
  EXPECT_LT(toe_slide(std::move(puppet), ahead * 2.016F), 0.01F);
}

TEST(MeasuredSamples, FeetSlideUnderHalfAsMuchAsWithSamplesPlacedByHand) {
  for (const float speed : {1.0F, 2.0F, 2.7F, 3.4F}) {
    const auto slide = [&](const char* walk, const char* run) {
      const std::string nodes = fmt::format(R"("out": {{"type": "blend_space", "x": {},
          "samples": [{{"clip": "Walk", "at": {}}}, {{"clip": "Run", "at": {}}}]}})",
                                            speed, walk, run);
      return toe_slide(demo_character(nodes), ahead * speed);
    };
    EXPECT_LT(slide(R"("auto")", R"("auto")"), slide("1.4", "4") / 2) << speed;
  }
}

/// It stands for 2 s, then swings its legs with that period while it travels and veers.
RawClip& add_take(Humanoid& body, double period) {
  Move root{"root"}, left_leg{"thigh_l"}, right_leg{"thigh_r"};
  for (int frame = 0; frame <= 720; ++frame) {
    const double time = std::max(frame / 120.0 - 2, 0.0), swing = 30 * std::sin(2 * math::pi * time / period);
    root.shifts.push_back(rotate(turn(up, 40), ahead) * static_cast<float>(time));
    root.turns.push_back(turn(up, 40));
    left_leg.turns.push_back(turn(left, swing));
    right_leg.turns.push_back(turn(left, -swing));
  }
  return body.add_clip("Take", 6, {root, left_leg, right_leg});
}

TEST(FindLoop, KeepsOneCycleAndPassesOverStanding) {
  for (const double period : {0.55, 0.913, 1.3}) {
    Humanoid body;
    const RawClip& take = add_take(body, period);
    const ClipLoop loop = must(find_loop(take, body.bones, body.find("root")));
    EXPECT_GE(loop.from, 2);
    EXPECT_NEAR(loop.to - loop.from, period, 0.003);
    const ClipLoop longer =
        must(find_loop(take, body.bones, body.find("root"), {1.5F * static_cast<float>(period)}));
    EXPECT_NEAR(longer.to - longer.from, 2 * period, 0.003);

    Puppet puppet(body, R"("out": {"type": "clip", "clip": "Take"})",
                  R"("clips": {"Take": {"find_loop": true, "center": true, "root_motion": true}})");
    const Vec3 toe = puppet.at("toe_l");
    EXPECT_TRUE(near(puppet.step(loop.to - loop.from - 1e-4F).at("toe_l"), toe));
    EXPECT_NEAR(puppet.travelled.position.z, period, 0.004);
  }
}

TEST(FindLoop, CutsTheTakesCurvesAndCountsEventsFromTheLapsStart) {
  Humanoid body;
  add_take(body, 1.3);
  RawClip& take = body.clips.back();
  take.curves.push_back({"clock", {.times = {0, take.duration}, .values = {0, take.duration}}});
  const ClipLoop loop = must(find_loop(take, body.bones, body.find("root")));
  Puppet puppet(body, R"("out": {"type": "clip", "clip": "Take"})",
                R"("curves": {"clock": 0}, "clips": {"Take": {"find_loop": true, "close_loop": 0.1,
                   "events": [{"name": "step", "at": 0.25}]}})");
  ASSERT_EQ(puppet.step(0.5F).events().size(), 1);
  EXPECT_NEAR(puppet.events()[0].time, 0.25F, 1e-4F);
  EXPECT_NEAR(puppet.curve("clock"), loop.from + 0.5F, 0.01F);
}

TEST(FindLoop, SaysWhyThereIsNone) {
  Humanoid body;
  const RawClip bow = body.add_clip("Bow", 1, {{"spine", {Quat{}, turn(left, 170)}, {}}});
  EXPECT_TRUE(fails_with(find_loop(bow, body.bones, {}), "no pose comes back"));
  EXPECT_TRUE(fails_with(find_loop(bow, body.bones, {}, {2, 3}), "it lasts 1 s"));
  EXPECT_TRUE(fails_with(find_loop(bow, body.bones, {}, {0.8F, 0.5F}), "below the longest"));
  EXPECT_TRUE(fails_with(find_loop({"Long", 1e6F}, body.bones, {}), "too much to search"));
  EXPECT_TRUE(fails_with(
      parse_graph(R"({"format": 1, "clips": {"Bow": {"find_loop": true, "range": [0, 0.9]}},
      "nodes": {"out": {"type": "clip", "clip": "Bow"}}, "output": "out"})",
                  body),
      R"(remove "find_loop" if the clip does not repeat, or else give it other lengths of loop or a longer "range")"));
}

TEST(MeasuredSamples, LoopsFoundInCapturesKeepInStepAndTravelAsAsked) {
  NEED_DATA(walk, "locomotion/Male1_B3_Walk.bvh");
  NEED_DATA(run, "locomotion/Male1_C03_Run.bvh");
  Puppet puppet(
      must(parse_graph(fmt::format(R"({{"format": 1, "model": "{0}", "output": "out", "only_clips": [],
      "animations": [{{"file": "{0}", "name": "Walk"}}, {{"file": "{1}", "name": "Run"}}],
      "clips": {{"Walk": {{{2}}}, "Run": {{{2}}}}},
      "nodes": {{"out": {{"type": "blend_space", "x": 3,
                        "samples": [{{"clip": "Walk", "at": "auto"}}, {{"clip": "Run", "at": "auto"}}]}}}}}})",
                                   walk, run, R"("find_loop": true, "center": true, "root_motion": true)"),
                       "graph.json")));
  // Legs that were out of step would cancel each other's swing.
  const Vec3 forward = puppet.graph().skeleton().forward();
  float widest = 0, travel = 0;
  for (int i = 0; i < 300; ++i) {
    travel += dot(puppet.step(1.0F / 30).root_motion().translation, forward);
    widest = std::max(widest, dot(puppet.at("LeftFoot") - puppet.at("RightFoot"), forward));
  }
  EXPECT_GT(widest, 0.6F);
  EXPECT_NEAR(travel, 30, 0.3);
}

}  // namespace
}  // namespace lissom::test
