#include "body_ik/figure.hpp"

namespace lissom::test {
namespace {

/// The left arm is turned by the degrees in `a`, about model axes, which are also its own.
Puppet driving(const std::string& keys, const std::string& more = "") {
  Humanoid body;
  body.add_clip("raise", 1, {{"arm_l", {{}, turn(z_axis, 80)}}});
  return {
      body,
      R"("rest": {"type": "rest"}, "in": {"type": "modify_bone", "input": "rest", "bone": "arm_l", "rotation": "a"},
             "out": {"type": "pose_driver", "input": "in", "weight": "w", )" +
          keys + "}",
      R"("parameters": {"a": [0, 0, 0], "w": 1},)" + more};
}

const char* const raised =
    R"("bone": "arm_l", "poses": [{"rotation": [0, 0, 40], "curves": {"half": 1, "lift": 0.2}},
    {"rotation": [0, 0, 80], "curves": {"lift": 1}}, {"rotation": [0, -90, 0], "curves": {"ahead": 1}}])";

TEST(PoseDriver, IsExactAtItsPosesLinearBetweenThemAndSteadyBeyond) {
  Puppet puppet = driving(raised);
  for (const auto& [degrees, half, lift] : {std::array{-30.0F, 0.0F, 0.0F},
                                            {0, 0, 0},
                                            {10, 0.25F, 0.05F},
                                            {40, 1, 0.2F},
                                            {60, 0.5F, 0.6F},
                                            {80, 0, 1},
                                            {120, 0, 1}}) {
    puppet.with("a", z_axis * degrees).step();
    EXPECT_NEAR(puppet.curve("half"), half, 1e-4F) << degrees;
    EXPECT_NEAR(puppet.curve("lift"), lift, 1e-4F) << degrees;
    EXPECT_NEAR(puppet.curve("ahead"), 0, 1e-4F) << degrees;
  }
  puppet.with("a", y_axis * -45).with("w", 0.5F).step();
  EXPECT_NEAR(puppet.curve("ahead"), 0.25F, 1e-4F);
  EXPECT_NEAR(puppet.curve("lift"), 0, 1e-4F);
}

TEST(PoseDriver, NeverJumpsOverAWholeTurn) {
  Puppet puppet = driving(raised);
  float last = 0;
  for (int degrees = 0; degrees <= 360; ++degrees) {
    const float now = puppet.with("a", z_axis * static_cast<float>(degrees)).step().curve("lift");
    EXPECT_NEAR(now, std::exchange(last, now), 0.07F) << degrees;
  }
}

TEST(PoseDriver, TellsASwingFromATwist) {
  Puppet swing =
      driving(R"("bone": "arm_l", "by": "swing", "poses": [{"rotation": [0, 0, 80], "curves": {"c": 1}}])");
  Puppet twist =
      driving(R"("bone": "arm_l", "by": "twist", "poses": [{"rotation": [100, 0, 0], "curves": {"c": 1}}])");
  EXPECT_NEAR(swing.with("a", Vec3{70, 0, 20}).step().curve("c"), 0.25F, 1e-4F);
  EXPECT_NEAR(twist.with("a", Vec3{70, 0, 20}).step().curve("c"), 0.7F, 1e-4F);
}

TEST(PoseDriver, MeasuresFromABoneFurtherUpAndTakesAPoseFromAClip) {
  Puppet puppet = driving(R"("bone": "forearm_l", "relative_to": "chest",
                             "poses": [{"clip": "raise", "time": 0.5, "curves": {"c": 1}}])");
  EXPECT_NEAR(puppet.with("a", z_axis * 10).step().curve("c"), 0.25F, 1e-3F);
}

TEST(PoseDriver, MovesTurnsAndScalesOtherBonesThatTheLodHas) {
  Puppet puppet = driving(R"("bone": "arm_l", "poses": [{"rotation": [0, 0, 80],
      "bones": {"nose": {"translation": [0, 0.1, 0], "rotation": [60, 0, 0], "scale": [2, 1, 1]}}}])",
                          R"("lods": [["nose"]])");
  const Transform nose = to_transform(puppet.with("a", z_axis * 40).step().matrix("nose"));
  EXPECT_TRUE(near(nose.translation, {0, 1.75F, 0.1F}));
  EXPECT_TRUE(near(nose.rotation, turn(x_axis, 30)));
  EXPECT_TRUE(near(nose.scale, {1.5F, 1, 1}));
  puppet.set_lod(1);
  EXPECT_TRUE(near(puppet.step().at("nose"), {0, 1.7F, 0.1F}));
}

TEST(PoseDriver, KeepsItsCurvesBetweenThePosesOfASlowRate) {
  for (const bool interpolates : {false, true}) {
    Puppet puppet = driving(raised);
    must(puppet.set_update_rate({.every = 3, .interpolate = interpolates}));
    puppet.with("a", z_axis * 80).run(0.5F);
    for (int frame = 0; frame < 6; ++frame) EXPECT_NEAR(puppet.step(tick).curve("lift"), 1, 1e-4F) << frame;
  }
}

TEST(PoseDriver, RefusesPosesThatItCannotTellApart) {
  const auto load = [](const std::string& keys) {
    return graph_of(Humanoid(),
                    R"("in": {"type": "rest"}, "out": {"type": "pose_driver", "input": "in", )" + keys + "}");
  };
  EXPECT_TRUE(fails_with(load(R"("bone": "arm_l", "by": "swing", "poses": [{"rotation": [50, 0, 0]}])"),
                         "same as the rest pose"));
  EXPECT_TRUE(
      fails_with(load(R"("bone": "arm_l", "poses": [{"rotation": [9, 0, 0]}, {"rotation": [9, 0, 0]}])"),
                 "pose 2 measures the same as an earlier one"));
  EXPECT_TRUE(
      fails_with(load(R"("bone": "arm_l", "poses": [{"rotation": [175, 0, 0]}])"), "over 165 degrees"));
  EXPECT_TRUE(fails_with(load(R"("bone": "arm_l", "poses": [{}])"), R"(either a "rotation" or a "clip")"));
  EXPECT_TRUE(fails_with(load(R"("bone": "nose", "by": "twist", "poses": [])"), R"(give an "axis")"));
}

}  // namespace
}  // namespace lissom::test
