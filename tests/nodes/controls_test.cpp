// look_at, modify_bone, copy_bone and foot_placement.
#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

using LookAt = OnEveryRig;
ON_EVERY_RIG(LookAt);
using ModifyBone = OnEveryRig;
ON_EVERY_RIG(ModifyBone);
using CopyBone = OnEveryRig;
ON_EVERY_RIG(CopyBone);
using FootPlacement = OnEveryRig;
ON_EVERY_RIG(FootPlacement);

constexpr Vec3 head{0, 1.7F, 0};

Puppet looking(Humanoid& body, const std::string& keys, const std::vector<Move>& moves = {}) {
  return controlled(body, R"("type": "look_at", "bone": "head", "target": "target", )" + keys, moves);
}

Quat turn_towards(Puppet& puppet, Quat direction) {
  return puppet.with("target", head + rotate(direction, ahead * 3)).step().turn_of("head");
}

TEST_P(LookAt, FacesTheTargetUpToItsLimit) {
  Puppet puppet = looking(body, R"("limit": 60)");
  EXPECT_TRUE(near(turn_towards(puppet, turn(up, 45)), turn(up, 45)));
  EXPECT_TRUE(near(turn_towards(puppet, turn(left, -80)), turn(left, -60)));
  EXPECT_TRUE(near(turn_towards(puppet.with("w", 0.25F), turn(up, -120)), turn(up, -15)));
  EXPECT_TRUE(near(puppet.with("target", puppet.at("head")).with("w", 0.0F).step().turn_of("head"), Quat{}));
}

TEST_P(LookAt, MeasuresItsLimitFromTheAnimation) {
  Puppet puppet = looking(body, R"("limit": 30)", {{"spine", {turn(up, 50)}}});
  EXPECT_TRUE(near(turn_towards(puppet, turn(up, 75)), turn(up, 75)));
  EXPECT_TRUE(near(turn_towards(puppet, Quat{}), turn(up, 20)));
}

TEST_P(LookAt, SpreadsTheTurnAndStillHitsTheTarget) {
  Puppet puppet = looking(body, R"("spread": {"chest": 0.25, "neck": 0.25})");
  EXPECT_TRUE(near(turn_towards(puppet, turn(up, 80)), turn(up, 80)));
  EXPECT_TRUE(near(puppet.turn_of("chest"), turn(up, 20)));
  EXPECT_TRUE(near(puppet.turn_of("neck"), turn(up, 40)));

  const Vec3 target{0.3F, 1.2F, 0.6F};
  puppet.with("target", target).step();
  EXPECT_LT(degrees_between(puppet.at("nose") - puppet.at("head"), target - puppet.at("head")), 0.1F);
}

TEST_P(LookAt, WithAnUpKeepsTheEyesLevel) {
  const Quat level = turn(up, 60) * turn(left, -40);
  Puppet puppet = looking(body, R"("up": [0, 1, 0])");
  EXPECT_TRUE(near(turn_towards(puppet, level), level));
}

TEST_P(LookAt, DoesNotWhipAsTheTargetPassesBehind) {
  Puppet puppet = looking(body, R"("limit": 70)");
  Quat before;
  for (int degrees = 0; degrees <= 360; ++degrees) {
    const Quat now = turn_towards(puppet, turn(up, degrees));
    ASSERT_TRUE(near(now, std::exchange(before, now), 4)) << degrees;
  }
}

TEST_P(LookAt, AimsTheAxisThatItIsGiven) {
  Puppet puppet =
      controlled(body, R"("type": "look_at", "bone": "hand_r", "target": "target", "axis": [0, -2, 0],
                                      "limit": 180)");
  const Vec3 target{1, 2, 3};
  const Matrix hand = puppet.with("target", target).step().matrix("hand_r");
  EXPECT_LT(degrees_between(-column(hand, 1), target - column(hand, 3)), 0.1F);
}

Puppet modified(Humanoid& body, const std::string& keys) {
  return controlled(body, R"("type": "modify_bone", "bone": "forearm_r", )" + keys,
                    {{"spine", {turn(up, 90)}}});
}

constexpr Vec3 turned_elbow{0, 1.5F, 0.5F};

TEST_P(ModifyBone, AddsInModelSpace) {
  Puppet puppet = modified(body, R"("translation": [0, 0.1, 0.2], "rotation": [30, 0, 40])");
  EXPECT_TRUE(near(puppet.at("forearm_r"), turned_elbow + Vec3{0, 0.1F, 0.2F}));
  EXPECT_TRUE(near(puppet.turn_of("forearm_r"), turn(ahead, 40) * turn(left, 30) * turn(up, 90)));
}

TEST_P(ModifyBone, GoesPartOfTheWayByItsWeight) {
  Puppet puppet =
      modified(body, R"("translation": [0.4, 0, 0], "rotation": [0, 120, 0], "scale": [3, 3, 3])");
  puppet.with("w", 0.25F).step();
  EXPECT_TRUE(near(puppet.at("forearm_r"), turned_elbow + left * 0.1F));
  EXPECT_TRUE(near(puppet.at("hand_r") - puppet.at("forearm_r"), rotate(turn(up, 120), left * -0.45F)));
}

TEST_P(ModifyBone, AddsAlongABonesAxesInMetres) {
  Puppet puppet =
      modified(body, R"("space": {"bone": "chest"}, "translation": [0, 0.1, 0], "rotation": [0, 0, 25])");
  const Matrix chest = puppet.matrix("chest");
  EXPECT_TRUE(near(puppet.at("forearm_r"), turned_elbow + normalized(column(chest, 1)) * 0.1F));
  EXPECT_TRUE(near(puppet.turn_of("forearm_r"), turn(normalized(column(chest, 2)), 25) * turn(up, 90)));
}

TEST_P(ModifyBone, ReplacesInTheWorld) {
  Puppet puppet = modified(
      body, R"("mode": "replace", "space": "world", "translation": [10, 2, 1], "rotation": [90, 0, 0])");
  must(puppet.set_transform({{10, 0, 0}, turn(up, 180)}));
  const Matrix elbow = puppet.step().matrix("forearm_r");
  EXPECT_TRUE(near(column(elbow, 3), {0, 2, -1}));
  EXPECT_TRUE(near(normalized(column(elbow, 1)), -ahead));
  EXPECT_TRUE(near(normalized(column(elbow, 2)), -up));
}

TEST_P(ModifyBone, AScaleOfZeroAboveAControlLeavesAFinitePose) {
  const Puppet puppet(body, R"("in": {"type": "rest"},
      "gone": {"type": "modify_bone", "input": "in", "bone": "chest", "scale": [0, 0, 0]},
      "reach": {"type": "two_bone_ik", "input": "gone", "bone": "hand_r", "target": [1, 1, 1]},
      "bend": {"type": "chain_ik", "input": "reach", "root": "spine", "bone": "hand_l", "target": [1, 1, 1]},
      "copy": {"type": "copy_bone", "input": "bend", "bone": "neck", "source": "hips", "scale": true},
      "out": {"type": "look_at", "input": "copy", "bone": "head", "target": [1, 1, 1]})");
  EXPECT_TRUE(puppet.is_finite());
  EXPECT_TRUE(near(puppet.at("hand_r"), puppet.at("chest")));
}

Puppet copying(Humanoid& body, const std::string& keys) {
  return controlled(body, R"("type": "copy_bone", "bone": "prop", "source": "hand_l", )" + keys,
                    {{"arm_l", {turn(up, -90)}}, {"hand_l", {turn(ahead, 30)}}});
}

TEST_P(CopyBone, MakesTwoBonesCoincide) {
  Vec3& scale = body.bones[body.find("arm_l").value].rest.scale;
  scale = scale * 2;
  Puppet puppet = copying(body, R"("scale": true)");
  const Vec3 hand{0.2F, 1.5F, 1.2F};
  const Transform prop = to_transform(puppet.matrix("prop")), source = to_transform(puppet.matrix("hand_l"));
  EXPECT_TRUE(near(prop.translation, hand));
  EXPECT_TRUE(near(prop.rotation, source.rotation));
  EXPECT_NEAR(prop.scale.x / source.scale.x, 1, 1e-4F);
  EXPECT_TRUE(near(puppet.with("w", 0.5F).step().at("prop"), hand * 0.5F));
}

TEST_P(CopyBone, CopiesOnlyWhatItIsAsked) {
  EXPECT_TRUE(near(copying(body, R"("rotation": false)").turn_of("prop"), Quat{}));
  EXPECT_TRUE(near(copying(body, R"("translation": false)").at("prop"), {}));
}

TEST_P(CopyBone, LocallySitsOnItsOwnParentAlike) {
  const Puppet puppet = copying(body, R"("space": "local")");
  const Transform prop = to_transform(inverse(puppet.matrix("root")) * puppet.matrix("prop"));
  const Transform hand = to_transform(inverse(puppet.matrix("forearm_twist_l")) * puppet.matrix("hand_l"));
  EXPECT_TRUE(near(prop.translation, hand.translation));
  EXPECT_TRUE(near(prop.rotation, hand.rotation));
}

/// The ground is at target.x under the left foot and target.y under the right, and its normal is `pole`.
Puppet standing(Humanoid& body, const std::string& keys = "", const std::vector<Move>& moves = {}) {
  Puppet puppet = controlled(body,
                             R"("type": "foot_placement",
      "feet": [{"bone": "foot_l", "height": "target.x", "normal": "pole"},
               {"bone": "foot_r", "height": "target.y", "normal": "pole"}], )" +
                                 keys,
                             moves);
  puppet.with("pole", up).run(3);
  return puppet;
}

TEST_P(FootPlacement, StandsEachFootOnItsGroundAndThePelvisOnTheLowest) {
  Puppet puppet = standing(body);
  EXPECT_TRUE(near(puppet.at("shin_r"), {-0.1F, 0.6F, 0}));
  puppet.with("target", Vec3{-0.1F, 0.3F}).step();
  EXPECT_TRUE(near(puppet.at("hips"), up));
  EXPECT_TRUE(near(puppet.at("toe_l"), {0.1F, -0.1F, 0.15F}));
  EXPECT_TRUE(near(puppet.at("toe_r"), {-0.1F, 0.3F, 0.15F}));
  EXPECT_TRUE(near(puppet.at("shin_r"), {-0.1F, 0.7F, 0.4F}));
  EXPECT_TRUE(near(puppet.with("w", 0.5F).step().at("toe_r"), {-0.1F, 0.15F, 0.15F}));
}

TEST_P(FootPlacement, FollowsNoFurtherThanItsLimits) {
  Puppet puppet = standing(body, R"("max_rise": 0.2, "max_drop": 0.3, "max_tilt": 20)");
  EXPECT_NEAR(puppet.with("target", Vec3{-9, 9}).step().at("toe_l").y, -0.3F, 1e-3F);
  EXPECT_NEAR(puppet.at("toe_r").y, 0.2F, 1e-3F);
  EXPECT_TRUE(near(puppet.with("pole", ahead).step().turn_of("foot_r"), turn(left, 20)));
}

TEST_P(FootPlacement, LaysAPlantedSoleOnASlopeAndLeavesALiftedFootItsLift) {
  Puppet puppet = standing(body, "", {{"thigh_l", {turn(left, -90)}}, {"shin_l", {turn(left, 90)}}});
  const Vec3 normal = rotate(turn(left, -25), up);
  puppet.with("target", Vec3{0.1F, 0.1F}).with("pole", normal).step();
  EXPECT_NEAR(dot(puppet.at("toe_r") - up * 0.1F, normal), 0, 1e-3F);
  EXPECT_NEAR(dot(puppet.at("foot_r") - up * 0.1F, normal), 0.1F, 1e-3F);
  EXPECT_TRUE(near(puppet.at("toe_l"), {0.1F, 0.6F, 0.65F}));
}

TEST_P(FootPlacement, TakesHeightsInTheWorld) {
  Puppet puppet = standing(body, R"("space": "world")");
  must(puppet.set_transform({{0, 50, 0}, turn(up, 90), {2, 2, 2}}));
  EXPECT_NEAR(puppet.with("target", Vec3{50, 50.5F}).step().at("toe_r").y, 0.25F, 1e-3F);
  EXPECT_TRUE(
      near(puppet.with("pole", rotate(turn(ahead, 10), up)).step().turn_of("foot_r"), turn(left, -10)));
}

TEST_P(FootPlacement, SmoothsAStepButNotATeleport) {
  Puppet puppet = standing(body, R"("smoothing": 0.2)");
  EXPECT_NEAR(puppet.with("target", Vec3{0, 0.3F}).run(0.2F).at("toe_r").y, 0.27F, 1e-3F);
  const std::uint64_t hash = puppet.hash();
  must(puppet.compute_pose());
  EXPECT_EQ(puppet.hash(), hash) << "posing again let time pass";
  must(puppet.teleport({{100, 0, 0}}));
  EXPECT_NEAR(puppet.with("target", Vec3{0, 0.1F}).step(0.01F).at("toe_r").y, 0.1F, 1e-3F);
}

TEST(Controls, SettingsThatMakeNoSenseAreErrors) {
  const auto load = [](const std::string& keys) {
    return graph_of(Humanoid(), R"("in": {"type": "rest"}, "out": {"input": "in", )" + keys + "}");
  };
  const std::string look = R"("type": "look_at", "bone": "head", "target": [0, 0, 1], "spread": )";
  EXPECT_TRUE(fails_with(load(look + R"({"neck": 0.6, "chest": 0.6})"), "more than 1"));
  EXPECT_TRUE(fails_with(load(look + R"({"arm_l": 0.5})"), R"("arm_l" is not above "head")"));
  EXPECT_TRUE(fails_with(load(R"("type": "foot_placement", "feet": [])"), "from 1 to 16 feet"));
  EXPECT_TRUE(fails_with(
      load(R"("type": "foot_placement", "pelvis": "chest", "feet": [{"bone": "foot_l", "height": 0}])"),
      R"("chest" is not above "thigh_l")"));
}

}  // namespace
}  // namespace lissom::test
