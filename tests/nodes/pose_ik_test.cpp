// The IK calls that need no graph.
#include "lissom/ik.hpp"
#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

class PoseIk : public OnEveryRig {
 protected:
  CompactIndex bone(std::string_view name) const { return skeleton.compact(must(skeleton.find(name))); }
  Vec3 at(std::string_view name) const { return column(model_matrix(skeleton, pose, bone(name)), 3); }
  void expect_the_pose_of(const std::string& keys) {
    const Puppet puppet(body, R"("rest": {"type": "rest"}, "out": {"input": "rest", )" + keys + "}");
    for (const Bone& each : skeleton.bones()) EXPECT_TRUE(near(at(each.name), puppet.at(each.name), 1e-5F));
  }

  Skeleton skeleton = must(graph_of(body, R"("out": {"type": "rest"})")).skeleton();
  Pose pose = must(Pose::create(skeleton));
};
ON_EVERY_RIG(PoseIk);

TEST_P(PoseIk, AnArmReachesWithItsElbowTowardsThePole) {
  const float miss = must(solve_two_bone_ik(
      skeleton, pose, {.end = bone("hand_r"), .target = {-0.56F, 1.5F, 0}, .pole = {0, -5, 0}}));
  EXPECT_LT(miss, 1e-5F);
  // Two bones of 0.3 m that span 0.36 m stand 0.24 m off the line.
  EXPECT_TRUE(near(at("forearm_r"), {-0.38F, 1.26F, 0}));
  EXPECT_TRUE(near(at("finger_r"), {-0.66F, 1.5F, 0}));
  expect_the_pose_of(
      R"("type": "two_bone_ik", "bone": "hand_r", "target": [-0.56, 1.5, 0], "pole": [0, -5, 0])");
}

TEST_P(PoseIk, ALegSaysHowFarItFallsShortUnlessItMayStretch) {
  TwoBoneIkOptions options{.end = bone("foot_l"), .target = {0.1F, 1.1F, 1.25F}};
  EXPECT_NEAR(must(solve_two_bone_ik(skeleton, pose, options)), 0.25F, 1e-4F);
  options.stretch = 1.5F;
  EXPECT_NEAR(must(solve_two_bone_ik(skeleton, pose, options)), 0, 1e-4F);
}

TEST_P(PoseIk, AHeadFacesItsTargetAsFarAsItsLimitAllows) {
  EXPECT_NEAR(must(solve_aim_ik(skeleton, pose, {.bone = bone("head"), .target = {3, 1.7F, 0}, .limit = 30})),
              60, 0.01F);
  expect_the_pose_of(R"("type": "look_at", "bone": "head", "target": [3, 1.7, 0], "limit": 30)");
  EXPECT_NEAR(must(solve_aim_ik(skeleton, pose, {.bone = bone("head"), .target = {3, 1.7F, 0}, .up = up})), 0,
              0.01F);
  EXPECT_TRUE(near(at("nose"), {0.1F, 1.7F, 0}));
}

TEST_P(PoseIk, ATailReachesWithItsTip) {
  const Vec3 target{0.3F, 1.4F, -0.6F};
  EXPECT_LT(
      must(solve_chain_ik(skeleton, pose, {.root = bone("tail_1"), .tip = bone("tail_5"), .target = target})),
      1e-3F);
  EXPECT_TRUE(near(at("tail_5"), target));
  expect_the_pose_of(R"("type": "chain_ik", "root": "tail_1", "bone": "tail_5", "target": [0.3, 1.4, -0.6])");
}

TEST_P(PoseIk, BadInputIsNamedAndBonesBeyondTheLodStayAtRest) {
  EXPECT_TRUE(fails_with(solve_two_bone_ik(skeleton, pose, {}), "not given"));
  EXPECT_TRUE(fails_with(solve_two_bone_ik(skeleton, pose, {.end = bone("root")}), "two bones above"));
  EXPECT_TRUE(
      fails_with(solve_aim_ik(skeleton, pose, {.bone = bone("head"), .target = {NAN, 0, 0}}), "target"));
  EXPECT_TRUE(fails_with(solve_aim_ik(skeleton, pose, {.bone = bone("head"), .weight = 2}), "weight"));
  EXPECT_TRUE(
      fails_with(solve_chain_ik(skeleton, pose, {.root = bone("head"), .tip = bone("tail_5")}), "not above"));
  EXPECT_TRUE(fails_with(solve_aim_ik({}, pose, {}), "empty handle"));
  must(solve_two_bone_ik(skeleton, {pose.groups(), 2}, {.end = bone("hand_l")}));
  expect_the_pose_of(R"("type": "look_at", "bone": "head", "target": [0, 0, 0], "weight": 0)");
}

}  // namespace
}  // namespace lissom::test
