#include <algorithm>

#include "nodes/puppet.hpp"
#include "skeleton/sides.hpp"

namespace lissom::test {
namespace {

using Mirror = OnEveryRig;
ON_EVERY_RIG(Mirror);

constexpr Vec3 flip_x{-1, 1, 1};
constexpr const char* clip = R"("in": {"type": "clip", "clip": "pose"},)";
constexpr const char* once = R"("out": {"type": "mirror", "input": "in"})";

std::string twin_of(std::string_view name) {
  char buffer[64];
  return std::string(other_side(name, buffer));
}

void add_lopsided_clip(Humanoid& body) {
  std::vector<Move> moves;
  for (const ModelBone& bone : body.bones) {
    const auto n = static_cast<float>(moves.size());
    const Vec3 axis = normalized(Vec3{std::cos(5 * n), std::sin(2 * n), std::cos(n)});
    moves.push_back({bone.name, {turn(axis, 10 + 2 * n)}, {axis * 0.05F}});
  }
  body.add_clip("pose", 1, moves);
}

::testing::AssertionResult is_image_of(const Puppet& image, const Puppet& original, Vec3 flip = flip_x) {
  for (const Bone& bone : original.graph().skeleton().bones()) {
    const std::string twin = twin_of(bone.name);
    const Quat q = original.turn_of(bone.name);
    if (auto same = near(image.at(twin), original.at(bone.name) * flip); !same) return same << " at " << twin;
    if (auto same = near(image.turn_of(twin), Quat{-q.x * flip.x, -q.y, -q.z * flip.z, q.w}); !same)
      return same << " at " << twin;
  }
  return ::testing::AssertionSuccess();
}

TEST_P(Mirror, B9ALeftHandBecomesARightHand) {
  const Puppet puppet(body, R"("rest": {"type": "rest"},
      "in": {"type": "two_bone_ik", "input": "rest", "bone": "hand_l", "target": [0.4, 1.2, 0.3]},)" +
                                std::string(once));
  EXPECT_TRUE(near(puppet.at("hand_r"), {-0.4F, 1.2F, 0.3F}));
  EXPECT_TRUE(near(puppet.at("hand_l"), {0.8F, 1.5F, 0}));
}

TEST_P(Mirror, B9ReflectsEveryBoneAndTwiceRestoresThePose) {
  add_lopsided_clip(body);
  const Puppet original(body, R"("out": {"type": "clip", "clip": "pose"})");
  EXPECT_TRUE(is_image_of(Puppet(body, std::string(clip) + once), original));
  const Puppet twice(body, std::string(clip) + R"("image": {"type": "mirror", "input": "in"},
                                                  "out": {"type": "mirror", "input": "image"})");
  for (const ModelBone& bone : body.bones) {
    EXPECT_TRUE(near(twice.at(bone.name), original.at(bone.name))) << bone.name;
    EXPECT_TRUE(near(twice.turn_of(bone.name), original.turn_of(bone.name))) << bone.name;
  }
}

TEST_P(Mirror, FindsTheAxisOfARigThatFacesSideways) {
  body.bones[0].rest.rotation = turn(up, 90) * body.bones[0].rest.rotation;
  add_lopsided_clip(body);
  EXPECT_TRUE(is_image_of(Puppet(body, std::string(clip) + once),
                          Puppet(body, R"("out": {"type": "clip", "clip": "pose"})"), {1, 1, -1}));
}

TEST_P(Mirror, ARestPoseWithOneArmDownIsMirroredToo) {
  body.add_clip("lowered", 1, {{"arm_r", {turn(ahead, 50)}}});
  body.bones[body.find("arm_r").value].rest.rotation = sample_rotation(body.clips[0].tracks[0].rotation, 0);
  body.add_clip("pose", 1, {{"forearm_l", {turn(up, -70)}}});
  const Puppet original(body, R"("out": {"type": "clip", "clip": "pose"})"),
      image(body, std::string(clip) + once);
  EXPECT_TRUE(near(image.at("finger_r"), original.at("finger_l") * flip_x));
  EXPECT_TRUE(near(image.at("finger_l"), original.at("finger_r") * flip_x));
}

TEST_P(Mirror, PairsBonesWhoseNamesAreNumberedOrHaveNoSides) {
  for (const bool sided : {true, false}) {
    Humanoid renamed = body;
    add_lopsided_clip(renamed);
    const Puppet original(renamed, R"("out": {"type": "clip", "clip": "pose"})");
    const auto name = [&](const std::string& bone) {
      return (sided ? bone : "") + "_" + std::to_string(body.find(bone).value);
    };
    for (std::size_t i = 2; i < body.bones.size(); ++i)
      renamed.bones[i].name = renamed.clips[0].tracks[i].bone = name(body.bones[i].name);
    const Puppet image(renamed, std::string(clip) + once);
    EXPECT_TRUE(near(image.at(name("finger_r")), original.at("finger_l") * flip_x));
    EXPECT_TRUE(near(image.at(name("toe_l")), original.at("toe_r") * flip_x));
  }
}

TEST_P(Mirror, GoesByTheBindPoseWhereTheRestPoseIsAFrameOfAClip) {
  ModelSkin& skin = body.skins.emplace_back();
  for (std::size_t i = 1; i < body.bones.size(); ++i) {
    skin.joints.emplace_back(i);
    skin.inverse_binds.push_back(
        inverse(to_matrix({{}, turn(left, 90), {100, 100, 100}}) * body.rest(BoneIndex(i))));
  }
  add_lopsided_clip(body);
  for (std::size_t i = 1; i < body.bones.size(); ++i)
    body.bones[i].rest = sample(body.clips[0].tracks[i], body.bones[i].rest, 0);
  body.clips[0].tracks.clear();
  const Puppet original(body, R"("out": {"type": "rest"})"), image(body, std::string(clip) + once);
  for (const ModelBone& bone : body.bones)
    EXPECT_TRUE(near(image.at(twin_of(bone.name)), original.at(bone.name) * flip_x)) << bone.name;
}

TEST_P(Mirror, WorksWhereALodDropsOneSideOnly) {
  add_lopsided_clip(body);
  const std::string lods = R"("lods": [["hand_l"]])";
  Puppet original(body, R"("out": {"type": "clip", "clip": "pose"})", lods),
      image(body, std::string(clip) + once, lods);
  original.set_lod(1);
  image.set_lod(1);
  EXPECT_TRUE(near(image.step().at("finger_r"), original.step().at("finger_l") * flip_x));
}

TEST_P(Mirror, SwapsCurvesAndReflectsRootMotionWhileItIsOn) {
  body.add_clip("pose", 1, {{"root", {Quat{}, turn(up, 60)}, {{}, {1, 0, 2}}}});
  body.add_curve("blinkLeft", 0.8F, 0.8F);
  body.add_curve("jaw", 0.3F, 0.3F);
  Puppet puppet(body, std::string(clip) + R"("out": {"type": "mirror", "input": "in", "when": "on"})",
                R"("parameters": {"on": true}, "clips": {"pose": {"root_motion": true}})");
  puppet.run(0.5F);
  EXPECT_NEAR(puppet.curve("blinkRight"), 0.8F, 1e-3F);
  EXPECT_EQ(puppet.curve("blinkLeft"), 0);
  EXPECT_NEAR(puppet.curve("jaw"), 0.3F, 1e-3F);
  EXPECT_NEAR(puppet.travelled.position.x, -0.5, 1e-3);
  EXPECT_NEAR(puppet.travelled.position.z, 1, 1e-3);
  EXPECT_TRUE(near(puppet.travelled.rotation, turn(up, -30)));
  EXPECT_NEAR(puppet.with("on", 0.0F).step().curve("blinkLeft"), 0.8F, 1e-3F);
}

TEST(Mirroring, AMirroredClipSyncsOnTheOtherFoot) {
  Humanoid body;
  body.add_clock_clip("lead", up);
  body.add_clock_clip("follow", ahead);
  Puppet puppet(body, R"("lead": {"type": "clip", "clip": "lead", "sync": "feet", "role": "leader"},
                         "follow": {"type": "clip", "clip": "follow", "sync": "feet"},
                         "image": {"type": "mirror", "input": "follow"},
                         "out": {"type": "blend", "a": "lead", "b": "image", "weight": 0.5})",
                R"("clips": {"lead": {"markers": {"left": [0.1], "right": [0.6]}},
                             "follow": {"markers": {"left": [0.1], "right": [0.6]}}})");
  EXPECT_TRUE(near(puppet.run(0.3F).at("prop") * 2, {0, 0.3F, 0.8F}));
}

TEST(Mirroring, TakesPairsThatNamesDoNotTell) {
  Humanoid body;
  body.add_clip("pose", 1, {{"hand_l", {turn(up, 40)}}});
  body.bones[body.find("hand_r").value].name = "claw";
  const auto with = [](const std::string& pairs) {
    return clip + (R"("out": {"type": "mirror", "input": "in", "pairs": )" + pairs + "}");
  };
  EXPECT_TRUE(near(Puppet(body, with(R"({"hand_l": "claw"})")).turn_of("claw"), turn(up, -40)));
  EXPECT_TRUE(fails_with(graph_of(body, with(R"({"hand_l": "claw", "head": "claw"})")), "in another pair"));
}

TEST(Mirroring, KnowsTheUsualNamesForSides) {
  for (const auto& [one, other] : {std::pair{"hand.L", "hand.R"},
                                   {"mixamorig:LeftUpLeg", "mixamorig:RightUpLeg"},
                                   {"l_wrist", "r_wrist"},
                                   {"Bip01 L Calf", "Bip01 R Calf"},
                                   {"DEF-f_ring.01.L", "DEF-f_ring.01.R"},
                                   {"LHipJoint", "RHipJoint"},
                                   {"lShldr", "rShldr"},
                                   {"J_Bip_L_Little1", "J_Bip_R_Little1"},
                                   {"UpperLegL", "UpperLegR"},
                                   {"Spine_lower", "Spine_lower"},
                                   {"ROOT", "ROOT"},
                                   {"bright", "bright"}}) {
    EXPECT_EQ(twin_of(one), other);
    EXPECT_EQ(twin_of(other), one);
  }
}

TEST(Mirroring, RealRigsComeOutReflected) {
  // The wolf and the Maya character rest in a frame of a clip, and the fox's names end in serial numbers.
  for (const char* file :
       {"characters/Quaternius_Wolf.glb", "characters/KayKit_Knight.glb", "characters/Fox.glb",
        "characters/Mesh2Motion_Kaiju.glb", "fbx/maya_kenney_character.fbx",
        "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf"}) {
    NEED_DATA(path, file);
    Model model = must(import_model(path, {.meshes = false}));
    model.clips = {model.clips.back()};
    model.clips[0].name = "pose";
    const auto playing = [&](const std::string& output) {
      const std::string text =
          R"({"format": 1, "nodes": {)" + (clip + std::string(once)) + R"(}, "output": ")" + output + "\"}";
      return std::move(Puppet(must(parse_graph(text, model))).step(0.3F));
    };
    const Puppet original = playing("in"), image = playing("out");
    const float size = length(original.bounds().max - original.bounds().min);
    for (const BoneIndex joint : model.skins.at(0).joints) {
      const std::string& bone = model.bones[joint.value].name;
      const std::string twin = twin_of(bone);
      const std::string stem = twin.starts_with("b_") ? twin.substr(0, twin.rfind('_') + 1) : "?";
      const auto found = std::ranges::find_if(model.bones, [&](const ModelBone& other) {
        return other.name == twin || other.name.starts_with(stem);
      });
      EXPECT_TRUE(near(image.at(found->name), original.at(bone) * flip_x, 1e-3F * size))
          << file << " " << bone;
    }
  }
}

}  // namespace
}  // namespace lissom::test
