#include <fmt/core.h>

#include "mocap/humanoid.hpp"

namespace lissom::test {
namespace {

const Transform as_blender_exports{{}, {0.70710678F, 0, 0, 0.70710678F}, {0.01F, 0.01F, 0.01F}};

Model with_clip(Model model, std::vector<BoneTrack> tracks) {
  model.clips = {{.name = "move", .duration = 1, .tracks = std::move(tracks)}};
  return model;
}

/// The left forearm swings from pointing left to pointing ahead.
Model bending_elbow(const Build& build = {}) {
  const Model rig = humanoid(mixamo, build);
  return with_clip(rig, {bend(rig, "leftLowerArm", turn(y_axis, -90))});
}

/// The hips sink 0.2 m, and the feet stay where they are.
Model crouching() {
  const Model rig = humanoid(mixamo);
  const double angle = std::acos(0.7 / 0.9) * 180 / math::pi;
  std::vector<Vec3> hips;
  for (int i = 0; i <= 30; ++i)
    hips.push_back({0, static_cast<float>(0.1 + 0.9 * std::cos(angle * i / 30 * math::pi / 180)), 0});
  std::vector<BoneTrack> tracks{{bone_of(rig, "hips"), spread(hips)}};
  for (const std::string side : {"left", "right"}) {
    tracks.push_back(bend(rig, side + "UpperLeg", turn(x_axis, -angle)));
    tracks.push_back(bend(rig, side + "LowerLeg", turn(x_axis, 2 * angle)));
    tracks.push_back(bend(rig, side + "Foot", turn(x_axis, -angle)));
  }
  return with_clip(rig, tracks);
}

Vec3 joint(const Model& model, std::string_view part, double time = 1) {
  return position_at(model, bone_of(model, part), time);
}
Vec3 segment(const Model& model, std::string_view from, std::string_view to, double time = 1) {
  return joint(model, to, time) - joint(model, from, time);
}

/// How a part has turned from its rest, in model space.
Quat turn_of(const Model& model, std::string_view part) {
  const std::string& bone = bone_of(model, part);
  return orientation(matrix_at(model, bone, 1)) * conjugate(orientation(matrix_at(model.bones, {}, bone, 0)));
}

TEST(Retarget, T1AnElbowBendsAlikeOnOtherNamesAxesAndLengths) {
  for (const Transform& armature : {Transform{}, as_blender_exports}) {
    const Model model =
        playing(bending_elbow(), humanoid(unreal, {.arms = 1.5F, .odd_axes = true, .armature = armature}));
    EXPECT_TRUE(near(segment(model, "leftUpperArm", "leftLowerArm"), {0.45F, 0, 0}, 1e-5F));
    EXPECT_TRUE(near(segment(model, "leftLowerArm", "leftHand"), {0, 0, 0.45F}, 1e-5F));
    EXPECT_TRUE(near(segment(model, "leftLowerArm", "leftHand", 0.5),
                     rotate(turn(y_axis, -45), {0.45F, 0, 0}), 1e-5F));
    EXPECT_TRUE(near(turn_of(model, "leftHand"), turn(y_axis, -90)));
    EXPECT_TRUE(near(joint(model, "hips"), {0, 1, 0}, 1e-5F));
  }
}

TEST(Retarget, T1AnArmAloneIsEnough) {
  const Quat roll = turn(z_axis, -90) * turn(y_axis, 70);
  const Model from = with_clip({.bones = {{"LeftArm", {}, {{0, 1, 0}}},
                                          {"LeftForeArm", BoneIndex(0), {{0.3F, 0, 0}}},
                                          {"LeftHand", BoneIndex(1), {{0.3F, 0, 0}}}}},
                               {{.bone = "LeftForeArm", .rotation = spread<Quat>({{}, turn(z_axis, 90)})}});
  const Model model = playing(from, {.bones = {{"upperarm_l", {}, {{0, 1, 0}, roll}},
                                               {"lowerarm_l", BoneIndex(0), {{0, 0.45F, 0}}},
                                               {"hand_l", BoneIndex(1), {{0, 0.45F, 0}}}}});
  EXPECT_TRUE(near(position_at(model, "hand_l", 0), {0.9F, 1, 0}, 1e-5F));
  EXPECT_TRUE(near(position_at(model, "hand_l", 1), {0.45F, 1.45F, 0}, 1e-5F));
}

TEST(Retarget, T2ACrouchIsHalfAsDeepAtHalfTheSize) {
  for (const Model& target :
       {humanoid(mixamo, {.size = 0.5F}),
        humanoid(unreal, {.size = 0.5F, .odd_axes = true, .armature = as_blender_exports})}) {
    const Model model = playing(crouching(), target);
    EXPECT_TRUE(near(joint(model, "hips", 0), {0, 0.5F, 0}));
    EXPECT_TRUE(near(joint(model, "hips"), {0, 0.4F, 0}));
    for (int i = 0; i <= 20; ++i)
      EXPECT_TRUE(near(joint(model, "leftFoot", i / 20.0), {0.05F, 0.05F, 0})) << i;
  }
}

TEST(Retarget, FeetStayOnTheGroundOnLegsOfOtherProportions) {
  Model target = humanoid(unreal);
  target.bones[index_names(target.bones).at("pelvis").value].rest.translation.y -= 0.4F;
  for (ModelBone& bone : target.bones) {
    if (bone.name.starts_with("calf")) bone.rest.translation.y += 0.3F;
    if (bone.name.starts_with("thigh")) bone.rest.translation.y += 0.1F;
  }
  EXPECT_NEAR(joint(playing(crouching(), target), "rightFoot").y, 0.1, 1e-3);
}

TEST(Retarget, RestingInATOrAnAMakesNoDifference) {
  const Model onto_a = playing(bending_elbow(), humanoid(unreal, {.arm_drop = 45, .odd_axes = true}));
  EXPECT_TRUE(near(segment(onto_a, "leftUpperArm", "leftHand"), {0.3F, 0, 0.3F}, 1e-5F));
  EXPECT_TRUE(near(turn_of(onto_a, "rightHand"), turn(z_axis, -45)));
  const Model from_a = playing(bending_elbow({.arm_drop = 45, .odd_axes = true}), humanoid(unreal));
  EXPECT_TRUE(near(turn_of(from_a, "rightHand"), turn(z_axis, 45)));
}

TEST(Retarget, AModelMovesTheWayThatItFaces) {
  const Model rig = humanoid(mixamo);
  const Model from = with_clip(rig, {{bone_of(rig, "hips"), spread<Vec3>({{0, 1, 0}, {0, 1, 3}})}});
  const Model model = playing(from, humanoid(unreal, {.size = 2, .yaw = 180}));
  EXPECT_TRUE(near(joint(model, "leftUpperLeg"), {-0.2F, 2, -6}));
}

TEST(Retarget, TheSameRigKeepsItsKeysWhateverItsNamespace) {
  const Model from = bending_elbow();
  Model target = humanoid(mixamo);
  for (ModelBone& bone : target.bones) bone.name = bone.name.substr(bone.name.find(':') + 1);
  const Retargeted result = must(retarget(from, target));
  EXPECT_EQ(result.method, RetargetMethod::same_rig);
  EXPECT_EQ(result.clips.at(0).tracks.at(0).bone, "LeftForeArm");
  EXPECT_EQ(result.clips[0].tracks[0].rotation.values, from.clips[0].tracks[0].rotation.values);
}

Model tail(Vec3 tip) { return {.bones = {{"base"}, {"tip", BoneIndex(0), {tip}}}}; }

TEST(Retarget, EachTranslationModeFollowsItsRule) {
  using enum TranslationMode;
  const Model source = tail({1, 0, 0}), from = with_clip(source, {{"tip", spread<Vec3>({{1.5F, 0, 0.5F}})}});
  // The clip's own file may have lost the rest pose that it was made on.
  const Model stripped = with_clip(tail({}), from.clips[0].tracks);
  const std::pair<TranslationMode, Vec3> modes[] = {{animation, {1.5F, 0, 0.5F}},
                                                    {skeleton, {0, 2, 0}},
                                                    {scaled, {3, 0, 1}},
                                                    {relative, {0.5F, 2, 0.5F}},
                                                    {orient_and_scale, {0, 3, 1}}};
  for (const auto& [mode, expected] : modes) {
    EXPECT_TRUE(near(
        position_at(playing(from, tail({0, 2, 0}), {.translation = {{"*", skeleton}, {"tip", mode}}}), "tip"),
        expected, 1e-5F));
    EXPECT_TRUE(near(
        position_at(playing(stripped, tail({0, 2, 0}), {.translation = {{"*", mode}}, .source = &source}),
                    "tip"),
        expected, 1e-5F));
  }
}

TEST(Retarget, ARigThatIsNoHumanoidKeepsItsOwnLengths) {
  const Model from = with_clip(
      tail({1, 0, 0}),
      {{.bone = "base", .rotation = spread<Quat>({turn(z_axis, 90)})}, {"tip", spread<Vec3>({{1, 0, 0}})}});
  EXPECT_TRUE(near(position_at(playing(from, tail({2, 0, 0})), "tip"), {0, 2, 0}, 1e-5F));
  const Model other{.bones = {{"one", {}, {{}, turn(z_axis, -90)}}, {"two", BoneIndex(0), {{0, 3, 0}}}}};
  EXPECT_TRUE(fails_with(retarget(from, other), R"(pair them with "map")"));
  EXPECT_TRUE(near(position_at(playing(from, other, {.map = {{"one", "base"}, {"two", "tip"}}}), "two"),
                   {0, 3, 0}, 1e-5F));
}

TEST(Retarget, TheMapCanBeCorrected) {
  const Model target = humanoid(unreal);
  for (const char* key : {"lowerarm_l", "leftLowerArm"}) {
    const Model model = playing(bending_elbow(), target, {.map = {{key, ""}}});
    EXPECT_TRUE(near(segment(model, "leftLowerArm", "leftHand"), {0.3F, 0, 0}));
  }
  Model renamed = bending_elbow();
  renamed.bones[index_names(renamed.bones).at("mixamorig:LeftForeArm").value].name =
      renamed.clips[0].tracks[0].bone = "coude";
  EXPECT_TRUE(
      near(segment(playing(renamed, target, {.map = {{"lowerarm_l", "coude"}}}), "leftLowerArm", "leftHand"),
           {0, 0, 0.3F}));
  EXPECT_TRUE(
      fails_with(retarget(renamed, target, {.map = {{"lowerarm_l", "cuode"}}}), R"(did you mean "coude"?)"));
  EXPECT_TRUE(fails_with(retarget(renamed, target, {.map = {{"lowerarml", "coude"}}}),
                         R"(did you mean "lowerarm_l"?)"));
}

TEST(Retarget, AFullMapNeedsNoGuess) {
  // Names that mean nothing, on a rig too lopsided to be known by its shape.
  Model target = humanoid(unreal, {.size = 0.5F, .arm_drop = 45, .odd_axes = true});
  for (std::size_t i = 0; i < target.bones.size(); ++i) target.bones[i].name = std::to_string(i);
  target.bones.push_back({"sword", BoneIndex(target.bones.size() - 1), {{1, 0, 0}}});
  ASSERT_TRUE(guess_humanoid(target).empty());
  const Model from = crouching();
  RetargetOptions options;
  for (const std::string& part : humanoid_parts()) options.map[bone_of(target, part)] = bone_of(from, part);
  const Model model = playing(from, target, options);
  EXPECT_TRUE(near(joint(model, "leftFoot"), {0.05F, 0.05F, 0}));
  EXPECT_TRUE(near(segment(model, "leftUpperArm", "leftHand"), {0.3F, 0, 0}));
}

TEST(Retarget, AVrmAnimationPlaysOnAnyHumanoid) {
  const Model rig = humanoid(unreal);
  std::string nodes, parts;
  for (std::size_t i = 0; i < rig.bones.size(); ++i) {
    std::string children;
    for (std::size_t k = 0; k < rig.bones.size(); ++k) {
      if (rig.bones[k].parent == BoneIndex(i))
        children += fmt::format("{}{}", children.empty() ? "" : ",", k);
    }
    const auto [x, y, z] = rig.bones[i].rest.translation;
    nodes += fmt::format(R"({}{{"translation": [{}, {}, {}], "children": [{}]}})", i > 0 ? "," : "", x, y, z,
                         children);
    if (i > 0)
      parts += fmt::format(R"({}"{}": {{"node": {}}})", i > 1 ? "," : "", humanoid_parts()[i - 1], i);
  }
  // One key at 0 s, of (0, -1, 0, 1) normalised, on the left forearm.
  const Model from = must(import_text(R"({"asset": {"version": "2.0"}, "nodes": [)" + nodes + R"(],
    "buffers": [{"byteLength": 20, "uri": "data:application/octet-stream;base64,AAAAAAAAAADzBDW/AAAAAPMENT8="}],
    "bufferViews": [{"buffer": 0, "byteLength": 20}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR"},
                  {"bufferView": 0, "byteOffset": 4, "componentType": 5126, "count": 1, "type": "VEC4"}],
    "animations": [{"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 12, "path": "rotation"}}]}],
    "extensions": {"VRMC_vrm_animation": {"specVersion": "1.0", "humanoid": {"humanBones": {)" +
                                          parts + "}}}}}",
                                      "wave.vrma"));
  const Model model = playing(from, humanoid(mixamo, {.arm_drop = 30, .odd_axes = true, .yaw = 180}));
  EXPECT_TRUE(near(segment(model, "leftUpperArm", "leftHand", 0), {-0.3F, 0, -0.3F}));
}

}  // namespace
}  // namespace lissom::test
