#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

using Additive = OnEveryRig;
ON_EVERY_RIG(Additive);
using AimOffset = OnEveryRig;
ON_EVERY_RIG(AimOffset);

Quat pitch(double degrees) { return turn(left, -degrees); }

Puppet added(const Model& body, const std::string& keys, const std::string& more = "") {
  return {body,
          R"("under": {"type": "clip", "clip": "under"}, "source": {"type": "clip", "clip": "source"},
                   "out": {"type": "additive", "input": "under", "pose": "source", "weight": "w", )" +
              keys + "}",
          R"("parameters": {"w": 1}, )" + more};
}

TEST_P(Additive, B2InMeshSpaceRaisesARolledSpineWithNoYaw) {
  body.add_clip("under", 1, {{"spine", {turn(ahead, 30)}}});
  body.add_clip("source", 1, {{"chest", {pitch(20)}}});
  const Vec3 raised = rotate(pitch(20), ahead);
  EXPECT_TRUE(near(rotate(added(body, R"("mesh_space_rotation": true)").turn_of("chest"), ahead), raised));
  EXPECT_TRUE(near(rotate(added(body, "").turn_of("chest"), ahead), rotate(turn(ahead, 30), raised)));
}

TEST_P(Additive, B3AddsTheDifferenceFromItsBase) {
  body.add_clip("reference", 1, {{"arm_r", {turn(up, 0), turn(up, 20)}}});
  body.add_clip("source", 1, {{"arm_r", {turn(up, 40)}}});
  body.add_clip("under", 1, {{"arm_r", {turn(up, 5)}}});
  for (const std::string space : {"false", "true"}) {
    Puppet puppet =
        added(body, R"("base": {"clip": "reference", "time": 0.5}, "mesh_space_rotation": )" + space);
    for (const float weight : {0.0F, 0.5F, 1.0F}) {
      const Quat expected = turn(up, 5 + 30 * weight);
      EXPECT_TRUE(near(puppet.with("w", weight).step().turn_of("arm_r"), expected));
      EXPECT_TRUE(near(puppet.at("hand_r"), puppet.at("arm_r") + rotate(expected, left * -0.6F)));
    }
  }
}

TEST(AdditiveScale, IsARatioSoHiddenBonesStayHiddenAndNoneTurnsInsideOut) {
  struct Case {
    float input, base, pose, ratio;
  };
  for (const Case& sizes : {Case{1, 1, 1.2F, 1.2F}, Case{1, 0, 0, 1}, Case{2, 0, 1, 1}, Case{3, 2, 3, 1.5F},
                            Case{0, 1, 1.2F, 1.2F}, Case{0.5F, 1, 0.25F, 0.25F}, Case{2, 1, 0, 0}}) {
    Humanoid body;
    for (const auto& [clip, size] :
         {std::pair{"under", sizes.input}, {"reference", sizes.base}, {"source", sizes.pose}}) {
      body.add_clip(clip, 1, {})
          .tracks.push_back({.bone = "prop", .scale = {.times = {0}, .values = {size, size, size}}});
    }
    Puppet puppet = added(body, R"("base": {"clip": "reference"})");
    for (const float weight : {0.0F, 0.5F, 1.0F}) {
      EXPECT_NEAR(column(puppet.with("w", weight).step().matrix("prop"), 0).x,
                  sizes.input * (1 - weight + weight * sizes.ratio), 1e-4);
    }
  }
}

TEST_P(Additive, OnItsOwnBaseGivesTheClipBack) {
  body.add_clip("under", 1, {{"spine", {turn(up, 50)}, {up * 0.1F}}, {"arm_r", {turn(ahead, 70)}}});
  body.add_curve("smile", 0.25F, 0.25F);
  body.add_clip("source", 1, {{"spine", {pitch(35)}, {left * 0.2F}}, {"forearm_r", {turn(up, 80)}}});
  body.add_curve("smile", 0.75F, 0.75F);
  const Puppet alone(body, R"("out": {"type": "clip", "clip": "source"})");
  for (const std::string space : {"false", "true"}) {
    const Puppet puppet = added(body, R"("base": {"clip": "under"}, "mesh_space_rotation": )" + space);
    for (const ModelBone& bone : body.bones) EXPECT_TRUE(near(puppet.at(bone.name), alone.at(bone.name)));
    EXPECT_NEAR(puppet.curve("smile"), 0.75F, 1e-3F);
  }
}

TEST_P(Additive, LeavesRootMotionToItsInput) {
  body.add_clip("under", 1, {{"root", {}, {{}, ahead}}});
  body.add_clip("source", 1, {{"root", {}, {{}, left}}});
  Puppet puppet =
      added(body, "", R"("clips": {"under": {"root_motion": true}, "source": {"root_motion": true}})");
  puppet.run(0.5F);
  EXPECT_NEAR(puppet.travelled.position.z, 0.5, 1e-3);
  EXPECT_NEAR(puppet.travelled.position.x, 0, 1e-3);
}

Puppet aiming(Humanoid& body, const std::string& keys) {
  body.add_clip("rolled", 1, {{"spine", {turn(ahead, 30)}}});
  body.add_clip("sweep", 2, {{"chest", {pitch(-40), pitch(0), pitch(40)}}});
  body.add_clip("aside", 0, {{"chest", {turn(up, 60)}}});
  return {body,
          R"("rolled": {"type": "clip", "clip": "rolled"},
                   "out": {"type": "aim_offset", "input": "rolled", "x": "yaw", "y": "pitch", "weight": "w",
                           "samples": [{"clip": "sweep", "time": 0, "at": [0, -40]},
                                       {"clip": "sweep", "time": 1, "at": [0, 0]},
                                       {"clip": "sweep", "time": 2, "at": [0, 40]},
                                       {"clip": "aside", "at": [60, 0]}], )" +
              keys + "}",
          R"("parameters": {"yaw": 0, "pitch": 0, "w": 1}, "lods": [["arm_l", "arm_r"], ["neck"]])"};
}

TEST_P(AimOffset, B2AimsInModelSpaceHoweverTheInputLeans) {
  Puppet puppet = aiming(body, "");
  const Quat roll = turn(ahead, 30);
  EXPECT_TRUE(near(puppet.turn_of("chest"), roll));
  EXPECT_TRUE(near(puppet.with("pitch", 20.0F).step().turn_of("chest"), pitch(20) * roll));
  EXPECT_TRUE(near(puppet.turn_of("hand_r"), pitch(20) * roll));
  EXPECT_TRUE(near(puppet.turn_of("spine"), roll));
  EXPECT_TRUE(near(puppet.with("pitch", -90.0F).with("w", 0.5F).step().turn_of("chest"), pitch(-20) * roll));
  EXPECT_TRUE(
      near(puppet.with("pitch", 0.0F).with("yaw", 60.0F).step().turn_of("chest"), turn(up, 30) * roll));
}

TEST_P(AimOffset, MeasuresFromTheBaseThatIsGiven) {
  EXPECT_TRUE(
      near(aiming(body, R"("base": {"clip": "sweep"})").turn_of("chest"), pitch(40) * turn(ahead, 30)));
}

TEST_P(AimOffset, WorksUpToItsLodAndPassesThroughBeyond) {
  Puppet puppet = aiming(body, R"("max_lod": 1)");
  puppet.set_lod(1);
  EXPECT_TRUE(near(puppet.with("pitch", 40.0F).step().turn_of("head"), pitch(40) * turn(ahead, 30)));
  puppet.set_lod(2);
  EXPECT_TRUE(near(puppet.step().turn_of("head"), turn(ahead, 30)));
}

}  // namespace
}  // namespace lissom::test
