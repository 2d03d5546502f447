// Defaults follow the way that the skeleton faces.
#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

using Facing = OnEveryRig;
ON_EVERY_RIG(Facing);

Humanoid yawed(Humanoid body, double degrees) {
  body.bones[0].rest.rotation = turn(up, degrees) * body.bones[0].rest.rotation;
  return body;
}

Vec3 facing_of(const Model& model) { return must(make_skeleton(model)).forward(); }

TEST_P(Facing, IsFoundFromTheSidesAndSquaredUpNearAnAxis) {
  for (const double degrees : {0, 90, 180, 270, 40})
    EXPECT_TRUE(near(facing_of(yawed(body, degrees)), rotate(turn(up, degrees), ahead), 1e-5F)) << degrees;
  EXPECT_EQ(facing_of(yawed(body, 170)), (Vec3{0, 0, -1}));
}

TEST_P(Facing, IsNotMisledByAMirrorOrBySidesNamedFromTheFront) {
  Humanoid mirrored = body;
  mirrored.bones[0].rest = to_transform(to_matrix({.scale = {-1, 1, 1}}) * body.rest(BoneIndex(0)));
  EXPECT_EQ(facing_of(mirrored), ahead);
  for (ModelBone& bone : body.bones) {
    if (bone.name.ends_with("_l") || bone.name.ends_with("_r"))
      bone.name.back() = bone.name.back() == 'l' ? 'r' : 'l';
  }
  EXPECT_EQ(facing_of(body), ahead);
}

TEST_P(Facing, IsFoundFromNumberedNamesAndIsPlusZWithoutSides) {
  Humanoid numbered = yawed(body, 180), nameless = numbered;
  for (std::size_t i = 0; i < body.bones.size(); ++i) {
    numbered.bones[i].name += "_" + std::to_string(i);
    nameless.bones[i].name = "bone" + std::to_string(i);
  }
  EXPECT_EQ(facing_of(numbered), (Vec3{0, 0, -1}));
  EXPECT_EQ(facing_of(nameless), ahead);
  nameless.forward = {2, 1, 0};
  EXPECT_EQ(facing_of(nameless), left);
  nameless.forward = up;
  EXPECT_TRUE(fails_with(make_skeleton(nameless), "not vertical"));
}

TEST_P(Facing, TurnsTheFaceToALookAtTarget) {
  for (const double degrees : {90, 180, 270}) {
    Humanoid turned = yawed(body, degrees);
    Puppet puppet = controlled(turned, R"("type": "look_at", "bone": "head", "target": "target")");
    const Vec3 way = rotate(turn(up, degrees), {2, 0.5F, 2});
    puppet.with("target", Vec3{0, 1.7F, 0} + way).step();
    EXPECT_LT(degrees_between(puppet.at("nose") - puppet.at("head"), way), 0.1F) << degrees;
  }
}

TEST_P(Facing, BendsAStraightKneeForwardsAndAStraightElbowBackwards) {
  for (const double degrees : {90, 180, 270}) {
    const Quat yaw = turn(up, degrees);
    Humanoid one = yawed(body, degrees), other = one;
    Puppet leg = controlled(one, R"("type": "two_bone_ik", "bone": "foot_l", "target": "target")");
    leg.with("target", rotate(yaw, {0.1F, 0.5F, 0})).step();
    EXPECT_TRUE(near(leg.at("shin_l"), rotate(yaw, {0.1F, 0.8F, 0.4F}))) << degrees;
    Puppet arm = controlled(other, R"("type": "two_bone_ik", "bone": "hand_l", "target": "target")");
    arm.with("target", rotate(yaw, {0.56F, 1.5F, 0})).step();
    EXPECT_TRUE(near(arm.at("forearm_l"), rotate(yaw, {0.38F, 1.5F, -0.24F}))) << degrees;
  }
}

TEST(FacingOfRealRigs, FollowsTheHipsWhateverTheRestPose) {
  // The second rests in mid-stride with its IK handles, and the third with its chest turned round.
  // The bones of the fourth have no names.
  for (const auto& [name, forward] : {std::pair{"vrm/Godette.vrm", Vec3{0, 0, -1}},
                                      {"fbx/maya_kenney_character.fbx", ahead},
                                      {"locomotion/Male1_C03_Run.bvh", left},
                                      {"gltf/CesiumMan.gltf", left},
                                      {"gltf/Character_mirrored_squash.glb", ahead},
                                      {"characters/Quaternius_Wolf.glb", ahead}}) {
    NEED_DATA(path, name);
    EXPECT_EQ(must(import_model(path, {.meshes = false})).forward, forward) << name;
  }
}

TEST(FacingOfAGraph, CanBeStatedWithItsModel) {
  const std::string text = R"({"format": 1, "model": {"file": "hero.glb", "forward": "-x"}, "only_clips": [],
                               "nodes": {"out": {"type": "rest"}}, "output": "out"})";
  EXPECT_EQ(must(parse_graph(text, "demo/turned.json", {})).skeleton().forward(), (Vec3{-1, 0, 0}));
}

TEST_P(Facing, IsKeptInAPack) {
  body.forward = normalized(Vec3{3, 0, -4});
  const Graph graph = must(graph_of(body, R"("out": {"type": "rest"})"));
  EXPECT_EQ(must(Graph::load_pack(make_pack(graph))).skeleton().forward(), body.forward);
}

}  // namespace
}  // namespace lissom::test
