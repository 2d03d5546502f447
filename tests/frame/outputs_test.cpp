#include <algorithm>

#include "hero.hpp"
#include "lissom/leader_pose.hpp"

namespace lissom::test {
namespace {

const std::string plays_a = R"("output": "a", "nodes": {"a": {"type": "clip", "clip": "A", "loop": false}})";

TEST(Outputs, SkinMatricesGoStraightIntoTheCallersBufferInTheSkinsOrder) {
  Rig rig;
  rig.model.skins.push_back({"skin", {BoneIndex(7), BoneIndex(0)}, {to_matrix({{-0.6F, -1.3F, 0}}), {}}});
  Character character = rig.turns("A", "arm", 0, 90).character(plays_a);
  Matrix palette[2];
  EXPECT_TRUE(fails_with(character.set_skin_target(0, {palette, 1}), "2"));
  must(character.set_skin_target(0, palette));
  EXPECT_TRUE(near(transform_point(palette[0], {0.6F, 1.3F, 0}), {0.6F, 1.3F, 0}));
  run(character, 1, 1);
  EXPECT_TRUE(near(transform_point(palette[0], {0.6F, 1.3F, 0}), {0.2F, 1.7F, 0}));
  EXPECT_EQ(palette[1], Matrix{});
}

TEST(Outputs, APoseTargetHoldsTheModelPoseHoweverTheFrameIsRun) {
  Rig rig;
  const Graph graph = rig.turns("A", "arm", 0, 90).graph(plays_a);
  Crowd crowd = must(Crowd::create());
  Character targeted = must(crowd.spawn(graph)), plain = must(crowd.spawn(graph));
  alignas(64) Matrix target[16];
  const std::span<const Matrix> shown(target, graph.skeleton().bone_count());
  EXPECT_TRUE(fails_with(targeted.set_pose_target({target, 3}), "holds 3"));
  EXPECT_TRUE(fails_with(targeted.set_pose_target({target + 1, 15}), "aligned"));
  must(targeted.set_pose_target(target));

  const auto tick = [&] { must(crowd.tick(0.1F)); };
  const auto in_steps = [&] {
    must(crowd.begin(0.1F));
    must(crowd.evaluate());
    must(crowd.finish());
  };
  const auto expect_same = [&](const char* when) {
    EXPECT_EQ(targeted.model_pose().data(), shown.data()) << when;
    EXPECT_TRUE(std::ranges::equal(shown, plain.model_pose())) << when;
  };
  expect_same("at rest");
  tick();
  expect_same("after a tick");
  in_steps();
  expect_same("after a frame in steps");
  must(targeted.reload(graph));
  expect_same("after a reload");
  must(targeted.set_pose_sharing({.time_step = 0.5F, .weight_step = 0.5F}));
  tick();
  expect_same("when it could have shared a pose");
  for (Character* each : {&targeted, &plain}) must(each->set_update_rate({.every = 3, .offset = 0}));
  for (int i = 0; i < 4; ++i) {
    in_steps();
    expect_same("at a slow rate");
  }

  must(targeted.set_pose_target({}));
  EXPECT_EQ(targeted.hash(), plain.hash());
  std::ranges::fill(target, Matrix{});
  in_steps();
  EXPECT_EQ(targeted.hash(), plain.hash());
  EXPECT_EQ(std::ranges::count(target, Matrix{}), 16);
}

TEST(Outputs, ASocketIsInMetresWhateverScaleTheRigHasBakedIn) {
  Rig rig;
  rig.model.bones[0].rest.scale = {100, 100, 100};
  for (ModelBone& bone : rig.model.bones) bone.rest.translation = bone.rest.translation * 0.01F;
  Character character =
      rig.holds("A", "hand", 90)
          .character(R"("sockets": {"grip": {"bone": "hand", "position": [0.1, 0, 0]}}, )" + plays_a);
  run(character, 1);
  const Transform grip = to_transform(character.socket(must(character.graph().find_socket("grip"))));
  EXPECT_TRUE(near(grip.translation, {0.6F, 1.4F, 0}));
  EXPECT_TRUE(near(grip.scale, {1, 1, 1}));
}

TEST(Outputs, N3BoundsHoldEverySkinnedVertex) {
  Rig rig;
  rig.model = must(import_model("demo/hero.glb"));
  rig.options = {};
  const RawClip& source = *std::ranges::find(rig.model.clips, "Run", &RawClip::name);
  RawClip far = source;
  far.name = "A";
  std::erase_if(far.tracks, [&](const BoneTrack& track) { return track.bone == rig.model.bones[0].name; });
  far.tracks.push_back({rig.model.bones[0].name, {.times = {0, far.duration}, .values = {0, 0, 0, 3, 0, 4}}});
  rig.model.clips = {far};
  Character character = rig.character(plays_a);
  for (int i = 0; i < 20; ++i) {
    run(character, 1, far.duration / 20);
    const Bounds bounds = character.bounds();
    ASSERT_LT(length(bounds.max - bounds.min), 4);
    for (const Mesh& mesh : rig.model.meshes) {
      std::vector<Matrix> palette(mesh.skin < 0 ? 0 : rig.model.skins[mesh.skin].joints.size());
      if (mesh.skin >= 0) must(character.write_skin_matrices(mesh.skin, palette));
      for (std::size_t v = 0; v < mesh.positions.size(); ++v) {
        Vec3 point = mesh.skin < 0
                         ? transform_point(character.model_pose()[mesh.bone.value], mesh.positions[v])
                         : Vec3{};
        for (int k = 0; mesh.skin >= 0 && k < 4; ++k)
          point = point +
                  transform_point(palette[mesh.joints[v][k].value], mesh.positions[v]) * mesh.weights[v][k];
        const Bounds wider = including(bounds, point);
        ASSERT_LT(length(wider.min - bounds.min) + length(wider.max - bounds.max), 1e-5);
      }
    }
  }
  EXPECT_GT(character.bounds().min.z, 2.5);
  EXPECT_GT(character.bounds().max.z, 4);
}

TEST(Outputs, AnInputNodeShowsTheHostsPose) {
  Character character =
      Rig().character(R"("output": "doll", "nodes": {"doll": {"type": "input", "name": "ragdoll"}})");
  const Skeleton& skeleton = character.graph().skeleton();
  const CompactIndex arm = skeleton.compact(must(skeleton.find("arm")));
  const Pose pose = must(Pose::create(skeleton));
  EXPECT_TRUE(fails_with(character.set_input("ragdol", pose), R"(did you mean "ragdoll")"));
  for (const double degrees : {25, 50}) {
    pose.set_rotation(arm, turn(z_axis, degrees) * 2);
    must(character.set_input("ragdoll", pose));
    run(character, 2);
    EXPECT_NEAR(angle(character, "arm"), degrees, 0.01);
  }
  pose.set_translation(arm, {NAN});
  EXPECT_TRUE(fails_with(character.set_input("ragdoll", pose), R"(bone "arm")"));
}

TEST(LeaderPose, AnotherMeshFollowsByBoneName) {
  Character character = Rig().holds("A", "arm", 90).character(plays_a);
  run(character, 1);
  const Bone bones[] = {{"spike", BoneIndex(1), {{0.1F, 0, 0}}}, {"hand"}};
  const Skeleton glove = must(Skeleton::create(bones));
  Matrix out[2];
  must(must(LeaderPose::create(character.graph().skeleton(), glove)).follow(character.model_pose(), out));
  EXPECT_EQ(out[1], matrix(character, "hand"));
  EXPECT_TRUE(near(column(out[0], 3), {0.2F, 1.8F, 0}));
  const Bone stranger{"wheel"};
  EXPECT_TRUE(
      fails_with(LeaderPose::create(glove, must(Skeleton::create({&stranger, 1}))), "shares no bone"));
}

}  // namespace
}  // namespace lissom::test
