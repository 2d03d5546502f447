#include <random>

#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

using TwoBoneIk = OnEveryRig;
ON_EVERY_RIG(TwoBoneIk);
using ChainIk = OnEveryRig;
ON_EVERY_RIG(ChainIk);

constexpr Vec3 hip{-0.1F, 1.1F, 0}, tail_root{0, 1.1F, -0.2F};

Puppet leg(Humanoid& body, const std::string& keys = "", const std::vector<Move>& moves = {}) {
  return controlled(body, R"("type": "two_bone_ik", "bone": "foot_r", "target": "target", )" + keys, moves);
}

Vec3 any_direction(std::mt19937& random) {
  const auto any = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
  return normalized(Vec3{any(), any(), any()});
}

TEST_P(TwoBoneIk, B8ReachStopsAtFullLengthAndTheKneeNeverFlips) {
  for (const std::string pole : {"", R"("pole": "pole")"}) {
    Puppet puppet = leg(body, pole);
    for (int centimetres = 80; centimetres <= 120; ++centimetres) {
      const float asked = static_cast<float>(centimetres) / 100, reach = std::min(asked, 1.0F);
      puppet.with("target", hip - up * asked).step();
      ASSERT_TRUE(near(puppet.at("foot_r"), hip - up * reach)) << asked;
      ASSERT_TRUE(near(puppet.at("shin_r"), hip + Vec3{0, -reach / 2, std::sqrt(1 - reach * reach) / 2}))
          << asked;
      ASSERT_TRUE(near(puppet.turn_of("thigh_r"), turn(left, -math::degrees(std::acos(reach))))) << asked;
    }
  }
}

TEST_P(TwoBoneIk, ReachesAnyTargetWithTheJointTowardsThePole) {
  Puppet puppet =
      leg(body, R"("pole": "pole")",
          {{"hips", {turn(up, 40)}}, {"thigh_r", {turn(ahead, 25)}}, {"shin_r", {turn(left, 30)}}});
  std::mt19937 random(2);
  const Vec3 root = puppet.at("thigh_r");
  for (int i = 0; i < 200; ++i) {
    const Vec3 axis = any_direction(random), side = normalized(cross(axis, any_direction(random)));
    const float distance = 0.02F + 0.0048F * static_cast<float>(i);
    puppet.with("target", root + axis * distance).with("pole", root + side + axis * 3).step();
    ASSERT_TRUE(near(puppet.at("foot_r"), root + axis * distance)) << i;
    ASSERT_TRUE(near(puppet.at("shin_r"),
                     root + (axis * distance + side * std::sqrt(1 - distance * distance)) * 0.5F))
        << i;
  }
}

TEST_P(TwoBoneIk, ATargetWhereTheFootIsChangesNothing) {
  for (const double bend : {0.0, 3.0, 60.0}) {
    Puppet puppet = leg(body, "", {{"thigh_r", {turn(up, 50)}}, {"shin_r", {turn(left, bend)}}});
    const Vec3 knee = puppet.with("w", 0.0F).step().at("shin_r");
    EXPECT_TRUE(near(puppet.with("target", puppet.at("foot_r")).with("w", 1.0F).step().at("shin_r"), knee))
        << bend;
  }
}

TEST_P(TwoBoneIk, DegenerateTargetsAndPolesKeepTheLengths) {
  Puppet puppet = leg(body, R"("pole": "pole")");
  for (const Vec3 target : {hip, hip + up, hip + up * 0.5F, hip - up * 0.5F, Vec3{1e9F, -1e9F, 1e9F}}) {
    for (const Vec3 pole : {hip, target, hip - up}) {
      puppet.with("target", target).with("pole", pole).step();
      EXPECT_NEAR(length(puppet.at("shin_r") - hip), 0.5F, 1e-3F);
      EXPECT_TRUE(
          near(puppet.at("foot_r"), hip + normalized(target - hip) * std::min(length(target - hip), 1.0F)));
    }
  }
}

TEST_P(TwoBoneIk, HalfTheWeightTurnsEachJointHalfWay) {
  Puppet puppet = leg(body);
  puppet.with("target", hip - up * 0.5F).with("w", 0.5F).step();
  EXPECT_TRUE(near(puppet.turn_of("thigh_r"), turn(left, -30)));
  EXPECT_TRUE(near(puppet.turn_of("shin_r"), turn(left, 30)));
}

TEST_P(TwoBoneIk, StretchesUpToItsLimit) {
  Puppet puppet = leg(body, R"("stretch": 1.25)");
  EXPECT_TRUE(near(puppet.with("target", hip + ahead * 1.2F).step().at("foot_r"), hip + ahead * 1.2F));
  EXPECT_TRUE(near(puppet.at("shin_r"), hip + ahead * 0.6F));
  EXPECT_TRUE(near(puppet.with("target", hip + ahead * 3).step().at("foot_r"), hip + ahead * 1.25F));
}

TEST_P(TwoBoneIk, SoftnessEasesIntoFullReach) {
  Puppet puppet = leg(body, R"("softness": 0.1)");
  for (const float asked : {0.7F, 0.9F, 0.95F, 1.0F, 1.3F}) {
    const float reach = asked <= 0.9F ? asked : 1 - 0.1F * std::exp((0.9F - asked) / 0.1F);
    EXPECT_TRUE(near(puppet.with("target", hip - up * asked).step().at("foot_r"), hip - up * reach)) << asked;
  }
}

TEST_P(TwoBoneIk, TheEndKeepsItsRotationInModelSpaceOrOnItsParent) {
  const Vec3 target = hip - up * 0.5F;
  EXPECT_TRUE(near(leg(body).with("target", target).step().turn_of("foot_r"), Quat{}));
  EXPECT_TRUE(near(leg(body, R"("rotation": "local")").with("target", target).step().turn_of("foot_r"),
                   turn(left, 60)));
}

TEST_P(TwoBoneIk, FollowsAnotherBoneInTheSameFrameOverATwistBone) {
  Puppet puppet = controlled(body, R"("type": "two_bone_ik", "bone": "hand_l", "rotation": "target",
                                      "target": {"bone": "prop", "offset": [0.1, 0, 0]})",
                             {{"prop", {Quat{}, turn(up, 90)}, {{0.3F, 1.3F, 0.2F}, {0.2F, 1.7F, 0.3F}}}});
  for (int frame = 0; frame < 9; ++frame) {
    const Matrix prop = puppet.step(0.1F).matrix("prop");
    ASSERT_TRUE(near(puppet.at("hand_l"), column(prop, 3) + normalized(column(prop, 0)) * 0.1F));
    ASSERT_TRUE(near(to_transform(puppet.matrix("hand_l")).rotation, to_transform(prop).rotation));
    ASSERT_NEAR(length(puppet.at("hand_l") - puppet.at("forearm_l")), 0.3F, 1e-3F)
        << "it bent at the twist bone";
  }
}

TEST_P(TwoBoneIk, TakesAWorldTargetFarFromTheOrigin) {
  Puppet puppet = leg(body, R"("space": "world")");
  must(puppet.set_transform({{4096, 0, 0}, turn(up, 90), {2, 2, 2}}));
  EXPECT_TRUE(near(puppet.with("target", Vec3{4097, 1, 0}).step().at("foot_r"), {0, 0.5F, 0.5F}));
}

TEST_P(TwoBoneIk, ReachesUnderUnevenScale) {
  for (const char* bone : {"hips", "thigh_r", "shin_r"}) {
    Vec3& scale = body.bones[body.find(bone).value].rest.scale;
    scale = scale * Vec3{1.2F, 0.9F, 1.1F};
    const Vec3 target{-0.3F, 0.6F, 0.3F};
    EXPECT_TRUE(near(leg(body, R"("pole": "pole")").with("target", target).step().at("foot_r"), target))
        << bone;
  }
}

TEST_P(TwoBoneIk, StillReachesWhenALodDropsTheEndAndRestsWhenItDropsTheLimb) {
  Puppet puppet = leg(body);
  puppet.set_lod(1);
  EXPECT_TRUE(near(puppet.with("target", hip + ahead * 0.7F).step().at("foot_r"), hip + ahead * 0.7F));
  puppet.set_lod(2);
  EXPECT_TRUE(near(puppet.step().at("foot_r"), hip - up));
}

TEST(Limbs, ANameThatOnlyContainsRollIsNoTwistBone) {
  Humanoid body;
  body.bones[body.find("shin_r").value].name = "TrollShin";
  const Puppet puppet(body, R"("in": {"type": "rest"},
                         "out": {"type": "two_bone_ik", "input": "in", "bone": "foot_r", "target": [-0.1, 0.5, 0]})");
  EXPECT_TRUE(near(puppet.at("TrollShin"), {-0.1F, 0.8F, 0.4F}));
}

Puppet tail(Humanoid& body, const std::string& keys = "") {
  return controlled(body,
                    R"("type": "chain_ik", "root": "tail_1", "bone": "tail_5", "target": "target", )" + keys);
}

Vec3 tail_bone(const Puppet& puppet, int index) {
  if (index == 0) return ahead * -0.2F;
  return puppet.at("tail_" + std::to_string(index + 1)) - puppet.at("tail_" + std::to_string(index));
}

TEST_P(ChainIk, ReachesWhatIsInRangeAndPointsAtWhatIsNot) {
  Puppet puppet = tail(body);
  std::mt19937 random(3);
  for (int i = 0; i < 1000; ++i) {
    const Vec3 direction = i % 10 == 0 ? -ahead : i % 10 == 1 ? ahead : any_direction(random);
    const float distance = 0.0012F * static_cast<float>(i);
    puppet.with("target", tail_root + direction * distance).step();
    ASSERT_TRUE(near(puppet.at("tail_5"), tail_root + direction * std::min(distance, 0.8F), 1.1e-3F)) << i;
    for (int bone = 1; bone < 5; ++bone) ASSERT_NEAR(length(tail_bone(puppet, bone)), 0.2F, 1e-4F);
  }
}

TEST_P(ChainIk, KeepsEachBoneWithinItsLimit) {
  Puppet puppet = tail(body, R"("limit": 40, "limits": {"tail_1": 10})");
  std::mt19937 random(4);
  for (int i = 0; i < 100; ++i) {
    puppet.with("target", tail_root + any_direction(random) * 0.6F).step();
    for (int bone = 1; bone < 5; ++bone)
      ASSERT_LE(degrees_between(tail_bone(puppet, bone - 1), tail_bone(puppet, bone)),
                bone == 1 ? 10.1F : 40.1F);
  }
  Vec3 curled = tail_root;
  for (const double degrees : {5, 35, 65, 95}) curled = curled + rotate(turn(up, degrees), ahead * -0.2F);
  EXPECT_TRUE(near(puppet.with("target", curled).step().at("tail_5"), curled, 2e-3F));
}

TEST_P(ChainIk, ReachesWithTheBonesThatALodLeaves) {
  Puppet puppet = tail(body);
  const Vec3 target = tail_root + Vec3{0.3F, 0.3F, -0.3F};
  puppet.set_lod(1);
  EXPECT_TRUE(near(puppet.with("target", target).step().at("tail_5"), target, 1.1e-3F));
  puppet.set_lod(2);
  EXPECT_TRUE(near(puppet.step().at("tail_5"), tail_root - ahead * 0.8F));
}

TEST(Limbs, BonesThatAreNotInLineAreErrors) {
  const auto load = [](const std::string& keys) {
    return graph_of(Humanoid(),
                    R"("in": {"type": "rest"}, "out": {"input": "in", "target": [0, 0, 0], )" + keys + "}");
  };
  EXPECT_TRUE(fails_with(load(R"("type": "two_bone_ik", "bone": "root")"), "needs two bones above it"));
  EXPECT_TRUE(fails_with(load(R"("type": "two_bone_ik", "bone": "foot_l", "joint": "shin_r")"),
                         R"(bone "shin_r" is not above "foot_l")"));
  EXPECT_TRUE(fails_with(load(R"("type": "chain_ik", "bone": "hips", "root": "head")"), "is not above"));
  EXPECT_TRUE(
      fails_with(load(R"("type": "chain_ik", "bone": "head", "root": "spine", "limits": {"hips": 5})"),
                 "not one that this chain turns"));
}

}  // namespace
}  // namespace lissom::test
