// Expected values follow from the VRM specification's lookAt.md.
#include "face/avatar.hpp"
#include "lissom/starter.hpp"

namespace lissom::test {
namespace {

/// A gaze of 40 degrees gives 4 inwards, 8 outwards, 12 upwards and 16 downwards.
constexpr const char* by_bones = R"(, "lookAt": {"type": "bone", "offsetFromHeadBone": [0, 0, 0],
    "rangeMapHorizontalInner": {"inputMaxValue": 50, "outputScale": 5},
    "rangeMapHorizontalOuter": {"inputMaxValue": 50, "outputScale": 10},
    "rangeMapVerticalUp": {"inputMaxValue": 50, "outputScale": 15},
    "rangeMapVerticalDown": {"inputMaxValue": 50, "outputScale": 20}})";

constexpr const char* by_expressions = R"(, "lookAt": {"type": "expression", "offsetFromHeadBone": [0, 0, 0],
    "rangeMapHorizontalOuter": {"inputMaxValue": 80, "outputScale": 1},
    "rangeMapVerticalDown": {"inputMaxValue": 50, "outputScale": 0.5}},
    "expressions": {"preset": {"lookLeft": {"morphTargetBinds": [{"node": 8, "index": 0, "weight": 1}]},
      "lookRight": {"morphTargetBinds": [{"node": 8, "index": 1, "weight": 1}]},
      "lookDown": {"morphTargetBinds": [{"node": 8, "index": 2, "weight": 1}]}, "lookUp": {},
      "happy": {"morphTargetBinds": [{"node": 8, "index": 3, "weight": 1}], "overrideLookAt": "blend"}}})";

Quat yaw_pitch(double yaw, double pitch) { return turn(y_axis, yaw) * turn(x_axis, pitch); }

/// Looks at a point that is at those angles from the head, for a character that faces +Z.
std::string looking(double yaw, double pitch, const std::string& input = R"({"type": "rest"})",
                    const std::string& keys = "") {
  const Vec3 at = Vec3{0, 1.5F, 0} + rotate(yaw_pitch(yaw, pitch), z_axis);
  return R"("nodes": {"rest": {"type": "rest"}, "in": )" + input +
         R"(, "out": {"type": "gaze", "input": "in", )" + keys + R"("target": [)" + std::to_string(at.x) +
         ", " + std::to_string(at.y) + ", " + std::to_string(at.z) + "]}}";
}

::testing::AssertionResult eyes_are(const Character& character, double left, double right, double pitch) {
  const auto result = near(local_rotation(character, "eye_l"), yaw_pitch(left, pitch));
  return result ? near(local_rotation(character, "eye_r"), yaw_pitch(right, pitch)) : result;
}

TEST(Gaze, TurnsEachEyeByItsOwnRangeAndStopsAtItsLimit) {
  Avatar avatar;
  avatar.vrm(by_bones);
  EXPECT_TRUE(eyes_are(avatar.posed(looking(40, 40)), 8, 4, 16));
  EXPECT_TRUE(eyes_are(avatar.posed(looking(-40, -40)), -4, -8, -12));
  EXPECT_TRUE(eyes_are(avatar.posed(looking(120, 80)), 10, 5, 20));
  EXPECT_TRUE(eyes_are(avatar.posed(looking(40, 0, R"({"type": "rest"})", R"("weight": 0.5, )")), 4, 2, 0));
  EXPECT_TRUE(eyes_are(avatar.posed(looking(40, 0, R"({"type": "rest"})", R"("outer": [0, 3], )")), 3, 4, 0));
}

TEST(Gaze, IsMeasuredFromTheHeadAsItIsPosed) {
  Avatar avatar;
  avatar.vrm(by_bones);
  EXPECT_TRUE(eyes_are(avatar.posed(looking(70, 0, turning("rest", "head", "0, 30, 0"))), 8, 4, 0));
}

TEST(Gaze, DoesNotDependOnTheAxesOfTheBones) {
  Avatar avatar;
  avatar.vrm(by_bones);
  avatar.more[1] = R"(, "rotation": [0.5, 0.5, 0.5, 0.5])";
  avatar.more[2] = R"(, "rotation": [0.6, 0, 0, 0.8])";
  const Matrix rest = matrix(avatar.posed(looking(0, 0)), "eye_l"),
               turned = matrix(avatar.posed(looking(40, 40)), "eye_l");
  EXPECT_TRUE(near(to_transform(turned * inverse(rest)).rotation, yaw_pitch(8, 16)));
}

TEST(Gaze, OfVrm0FacesTheOtherWay) {
  Avatar avatar;
  avatar.old_vrm(
      R"(, "firstPerson": {"firstPersonBoneOffset": {"x": 0, "y": 0, "z": 0}, "lookAtTypeName": "Bone",
      "lookAtHorizontalOuter": {"xRange": 50, "yRange": 10, "curve": [0, 0, 0, 0, 1, 1, 0, 0]}})");
  EXPECT_TRUE(eyes_are(avatar.posed(looking(180 + 45, 0)), 9, 5, 0));
  EXPECT_TRUE(contains(avatar.messages, "straight lines"));
}

TEST(Gaze, ByExpressionsDrivesMorphsAndCanBeOverridden) {
  Avatar avatar;
  avatar.vrm(by_expressions);
  const Character left = avatar.posed(looking(40, 25));
  EXPECT_NEAR(curve(left, "Face/m0"), 0.5, 1e-4);
  EXPECT_EQ(curve(left, "Face/m1"), 0);
  EXPECT_NEAR(curve(left, "Face/m2"), 0.25, 1e-4);
  EXPECT_TRUE(eyes_are(left, 0, 0, 0));
  const Character right = avatar.posed(R"("curves": {"happy": 0.75}, )" + looking(-100, 0));
  EXPECT_NEAR(curve(right, "Face/m1"), 0.25, 1e-4);
}

TEST(Gaze, FindsTheEyesOfAnyRigByNameAndAimsThemAtTheTarget) {
  Avatar avatar;
  EXPECT_TRUE(eyes_are(avatar.posed(looking(20, -10)), 20, 20, -10));
  EXPECT_TRUE(eyes_are(avatar.posed(looking(-80, 0)), -30, -30, 0));
}

TEST(Gaze, WithoutAHeadIsAnError) {
  Rig rig;
  rig.model.bones.resize(2);
  EXPECT_TRUE(fails_with(rig.parse(R"("output": "out", )" + looking(0, 0)), R"(give a "head")"));
}

/// In a second, "happy" goes from 0 to 1 and the gaze from 40 degrees right to 40 left.
constexpr const char* playing = R"("animations": ["face.vrma"], "nodes": {
    "clip": {"type": "clip_at", "clip": "Face", "time": "t"}, "out": {"type": "mirror", "input": "clip", "when": "m"}},
    "parameters": {"t": 0, "m": false})";

Character play_animation(Avatar& avatar, float time, bool mirrored = false, const std::string& keys = "") {
  const Quat from = yaw_pitch(-40, 0), to = yaw_pitch(40, 0);
  GltfText file;
  file.floats("SCALAR", {0, 1}).floats("VEC3", {0, 0, 0, 1, 0, 0});
  file.floats("VEC4", {from.x, from.y, from.z, from.w, to.x, to.y, to.z, to.w});
  avatar.write("face.vrma", file.glb(R"("nodes": [{"name": "e"}, {"name": "look"}],
      "animations": [{"name": "Face", "samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 2}], "channels": [
        {"sampler": 0, "target": {"node": 0, "path": "translation"}}, {"sampler": 1, "target": {"node": 1, "path": "rotation"}}]}],
      "extensions": {"VRMC_vrm_animation": {"expressions": {"preset": {"happy": {"node": 0}}}, "lookAt": {"node": 1}}})"));
  Character character = avatar.character(keys + playing);
  must(character.set("t", time));
  must(character.set("m", mirrored ? 1.0F : 0.0F));
  must(character.tick(frame));
  return character;
}

TEST(VrmAnimation, MovesEyeBonesWithinTheAvatarsRanges) {
  Avatar avatar;
  avatar.vrm(by_bones);
  EXPECT_TRUE(eyes_are(play_animation(avatar, 0), -4, -8, 0));
  EXPECT_TRUE(eyes_are(play_animation(avatar, 0.5F), 0, 0, 0));
  EXPECT_TRUE(eyes_are(play_animation(avatar, 0.75F), 4, 2, 0));
  EXPECT_TRUE(eyes_are(play_animation(avatar, 0.75F, true), -2, -4, 0));
}

TEST(VrmAnimation, SetsExpressionsAndLooksByThem) {
  Avatar avatar;
  avatar.vrm(by_expressions);
  const Character face = play_animation(avatar, 0.75F);
  EXPECT_EQ(avatar.messages, "");
  EXPECT_NEAR(curve(face, "Face/m3"), 0.75, 1e-3);
  EXPECT_NEAR(curve(face, "Face/m0"), 0.25 * 20 / 80, 1e-3);
  EXPECT_NEAR(curve(play_animation(avatar, 0.75F, true), "Face/m1"), 0.25 * 20 / 80, 1e-3);
}

TEST(VrmAnimation, PlaysOnAModelThatIsNoVrm) {
  Avatar avatar;
  const Character face =
      play_animation(avatar, 0.75F, false, R"("expressions": {"happy": {"curves": {"Face/m2": 1}}}, )");
  EXPECT_EQ(avatar.messages, "");
  EXPECT_NEAR(curve(face, "Face/m2"), 0.75, 1e-3);
  EXPECT_TRUE(eyes_are(face, 20, 20, 0));
}

TEST(Starter, OfARealAvatarBlinksAndLooks) {
  NEED_DATA(path, "vrm/Godette.vrm");
  const Model model = must(import_model(path, {.meshes = false}));
  Character character = must(Character::create(must(parse_graph(starter_graph(model, ""), model))));
  must(character.set("gaze", Vec3{-5, 1, -5}));
  must(character.set("looking", 1.0F));
  float most_shut = 0;
  for (int i = 0; i < 8 * 30; ++i) {
    must(character.tick(1.0F / 30));
    most_shut = std::max(most_shut, curve(character, "blink"));
  }
  EXPECT_EQ(most_shut, 1);
  EXPECT_EQ(curve(character, "lookLeft"), 1);
  EXPECT_EQ(curve(character, "lookRight"), 0);
}

}  // namespace
}  // namespace lissom::test
