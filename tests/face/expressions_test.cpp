// Expected values follow from the VRM specification's expressions.md.
#include "face/avatar.hpp"

namespace lissom::test {
namespace {

std::string binding(int morph, const std::string& more = "") {
  return R"({"morphTargetBinds": [{"node": 8, "weight": 1, "index": )" + std::to_string(morph) + "}]" + more +
         "}";
}

/// "happy" is m0 with those keys; "blink" is m1 with those; "aa" is m2.
void give_face(Avatar& avatar, const std::string& of_happy = "", const std::string& of_blink = "") {
  avatar.vrm(R"(, "expressions": {"preset": {"happy": )" + binding(0, of_happy) + R"(, "blink": )" +
             binding(1, of_blink) + R"(, "aa": )" + binding(2) + "}}");
}

TEST(Expression, IsClampedAndAddsToWhatElseDrivesItsMorphs) {
  Avatar avatar;
  avatar.mesh_keys = R"(, "weights": [0.5, 0, 0, 0.25])";
  avatar.vrm(
      R"(, "expressions": {"preset": {"happy": {"morphTargetBinds": [{"node": 8, "index": 0, "weight": 0.5},
      {"node": 8, "index": 1, "weight": 0.25}]}}, "custom": {"smirk": )" +
      binding(1) + "}}");
  const Character face = avatar.with_curves(R"("happy": 3, "smirk": 0.5, "Face/m1": 0.125)");
  EXPECT_EQ(avatar.messages, "");
  EXPECT_EQ(curve(face, "happy"), 1);
  EXPECT_EQ(curve(face, "Face/m0"), 0.5F) << "a bound morph starts from 0";
  EXPECT_EQ(curve(face, "Face/m1"), 0.875F);
  EXPECT_EQ(curve(face, "Face/m3"), 0.25F);
  EXPECT_EQ(curve(avatar.with_curves(R"("happy": -1)"), "Face/m0"), 0);
}

TEST(Expression, OverridesAndBinaryFlagsCombineAsSpecified) {
  const std::string binary = R"(, "isBinary": true)", block = R"(, "overrideBlink": "block")",
                    blend = R"(, "overrideBlink": "blend")";
  struct Case {
    std::string of_happy, of_blink;
    float happy, shown_happy, shown_blink;
  };
  const Case cases[] = {{blend, "", 0.25F, 0.25F, 0.5625F}, {block, "", 0.25F, 0.25F, 0},
                        {block, "", 0, 0, 0.75F},           {block + binary, "", 0.5F, 0, 0.75F},
                        {blend + binary, "", 0.625F, 1, 0}, {blend, binary, 0.125F, 0.125F, 0},
                        {blend, binary, 0, 0, 1},           {"", block, 1, 1, 0.75F}};
  Avatar avatar;
  for (const Case& one : cases) {
    give_face(avatar, one.of_happy, one.of_blink);
    const Character face =
        avatar.with_curves(R"("blink": 0.75, "aa": 0.5, "happy": )" + std::to_string(one.happy));
    SCOPED_TRACE(&one - cases);
    EXPECT_EQ(curve(face, "Face/m0"), one.shown_happy);
    EXPECT_EQ(curve(face, "Face/m1"), one.shown_blink);
    EXPECT_EQ(curve(face, "blink"), one.shown_blink);
    EXPECT_EQ(curve(face, "Face/m2"), 0.5F);
  }
}

TEST(Expression, OfVrm0HasItsNewNameAndItsMaterials) {
  Avatar avatar;
  avatar.old_vrm(R"(, "blendShapeMaster": {"blendShapeGroups": [
      {"name": "Joy", "presetName": "joy", "binds": [{"mesh": 0, "index": 2, "weight": 50}], "materialValues": [
        {"materialName": "Skin", "propertyName": "_Color", "targetValue": [1, 0.5, 0, 1]},
        {"materialName": "Skin", "propertyName": "_MainTex_ST", "targetValue": [1, 0.5, 0, 0.125]}]},
      {"name": "Tears", "presetName": "unknown", "isBinary": true, "binds": [{"mesh": 0, "index": 3, "weight": 100}]}]})");
  const Character face = avatar.with_curves(R"("happy": 0.5, "Tears": 0.6)");
  EXPECT_EQ(curve(face, "Face/m2"), 0.25F);
  EXPECT_EQ(curve(face, "Face/m3"), 1);
  EXPECT_EQ(curve(face, "material/Skin/color.weight"), 0.5F);
  EXPECT_EQ(curve(face, "material/Skin/color.g"), 0.25F);
  EXPECT_EQ(curve(face, "material/Skin/uv.offset_y"), 0.5F * 0.375F);
}

TEST(Expression, InAGraphJoinsTheModelsOrReplacesIt) {
  Avatar avatar;
  give_face(avatar);
  const Character face =
      avatar.with_curves(R"("happy": 0.5, "oo": 1, "aa": 1, "blink": 1)", R"("expressions": {
      "happy": {"curves": {"Face/m3": 0.5}, "override_mouth": "blend"},
      "oo": {"curves": {"Face/m0": 1}, "group": "mouth"}},)");
  EXPECT_EQ(avatar.messages, "");
  EXPECT_EQ(curve(face, "Face/m0"), 0.5F);
  EXPECT_EQ(curve(face, "Face/m1"), 1);
  EXPECT_EQ(curve(face, "Face/m2"), 0.5F);
  EXPECT_EQ(curve(face, "Face/m3"), 0.25F);
}

TEST(Expression, InALinkedGraphWorksOnAnyModel) {
  Avatar avatar;
  avatar.write("face.json",
               R"({"format": 1, "expressions": {"smile": {"curves": {"Face/m1": 0.5}}}, "output": "set",
      "nodes": {"rest": {"type": "rest"}, "set": {"type": "set_curves", "input": "rest", "curves": {"smile": 1}}}})");
  EXPECT_EQ(curve(avatar.posed(R"("nodes": {"out": {"type": "linked", "graph": "face.json"}})"), "Face/m1"),
            0.5F);
}

TEST(Expression, MistakesAreReportedOnTheirOwnLines) {
  Avatar avatar;
  give_face(avatar);
  avatar.with_curves(R"("hapy": 1, "Happy": 1)", R"("expressions": {"a": {"curves": {"Face/mm1": 1}}},)");
  EXPECT_TRUE(contains(avatar.messages, R"(did you mean "happy"?)"));
  EXPECT_TRUE(contains(avatar.messages, R"(no morph "Face/mm1"; did you mean "Face/m1"?)"));
  const std::string rest = R"("nodes": {"out": {"type": "rest"}})";
  EXPECT_TRUE(fails_with(avatar.parse("\n" + rest + R"(, "expressions": {"a": {"curves": {"happy": 1}}})"),
                         R"(:2: expression "a" drives the expression "happy")"));
  EXPECT_TRUE(
      fails_with(avatar.parse("\n// A comment.\n\"nodes\": {\n\"out\":\n {\"type\": \"rest\",\n\"x\": 1}}"),
                 "graph.json:6:"));
}

TEST(Expression, WithABrokenBindGetsANoteAndTheRestPlays) {
  Avatar avatar;
  avatar.vrm(R"(, "expressions": {"preset": {"happy": {"morphTargetBinds": [{"node": 99, "index": 0},
      {"node": 8, "index": 9}, {"node": 8, "index": 1}]}}, "custom": {"happy": {}}})");
  EXPECT_EQ(curve(avatar.with_curves(R"("happy": 1)"), "Face/m1"), 1);
  EXPECT_TRUE(contains(avatar.messages, R"(expression "happy" binds a morph target that is not there)"));
  EXPECT_TRUE(contains(avatar.messages, "has no name of its own"));
}

TEST(Expression, AppliesOnceAtEveryRateAndStaysBinaryWhileInterpolated) {
  Avatar avatar;
  give_face(avatar, R"(, "isBinary": true)");
  Character face = avatar.character(R"("parameters": {"x": 0}, "nodes": {"rest": {"type": "rest"},
      "out": {"type": "set_curves", "input": "rest", "curves": {"happy": "x", "aa": "x"}}})");
  bool was_between = false;
  for (int i = 0; i < 60; ++i) {
    if (i == 5) must(face.set_update_rate({.every = 4}));
    if (i == 25) must(face.set_update_rate({.every = 3, .interpolate = false}));
    if (i == 40) must(face.set_update_rate({}));
    if (i == 50) must(face.set_pose_sharing());
    must(face.set("x", i / 10 % 2 == 1 ? 1.0F : 0.0F));
    must(face.tick(frame));
    was_between |= curve(face, "aa") > 0 && curve(face, "aa") < 1;
    ASSERT_EQ(curve(face, "Face/m2"), curve(face, "aa")) << i;
    ASSERT_EQ(curve(face, "Face/m0"), curve(face, "aa") > 0.5F ? 1 : 0) << i;
  }
  EXPECT_TRUE(was_between);
  EXPECT_EQ(curve(face, "Face/m2"), 1);
}

TEST(Face, PlaysTheSameFromAPackASnapshotOrAReloadAtAnyLod) {
  Avatar avatar;
  give_face(avatar, R"(, "overrideBlink": "blend")");
  avatar.constrain(6, R"("roll": {"source": 5, "rollAxis": "X", "weight": 0.5})");
  const Graph graph = must(avatar.parse(R"("lods": [["eye_l", "hand"], ["head", "twist"]],
      "nodes": {"rest": {"type": "rest"}, "bent": )" +
                                        turning("rest", "hand", "60, 0, 0") + R"(,
      "set": {"type": "set_curves", "input": "bent", "curves": {"happy": 0.5}},
      "lids": {"type": "blink", "input": "set", "interval": 0.4},
      "out": {"type": "gaze", "input": "lids", "target": [1, 1, 1]}})"));
  const Graph packed = must(Graph::load_pack(make_pack(graph)));
  for (const std::size_t lod : {0, 1, 2}) {
    Character original = must(Character::create(graph)), reloaded = must(Character::create(graph)),
              restored = must(Character::create(packed));
    for (Character* character : {&original, &reloaded}) {
      character->set_lod(lod);
      run(*character, 20);
    }
    must(reloaded.reload(packed));
    must(restored.restore(snapshot(original)));
    float most_shut = 0;
    for (int i = 0; i < 60; ++i) {
      for (Character* character : {&original, &reloaded, &restored}) run(*character, 1);
      ASSERT_EQ(reloaded.hash(), original.hash()) << lod;
      ASSERT_EQ(restored.hash(), original.hash()) << lod;
      most_shut = std::max(most_shut, curve(restored, "Face/m1"));
    }
    EXPECT_EQ(most_shut, 0.5F);
  }
}

constexpr const char* blinking =
    R"("nodes": {"rest": {"type": "rest"}, "out": {"type": "blink", "input": "rest"}})";

/// The frames, at 30 a second, in which the eyes have just shut fully.
std::vector<int> blinks(Character character, int seconds) {
  std::vector<int> frames;
  bool was_shut = false;
  for (int i = 0; i < 30 * seconds; ++i) {
    must(character.tick(1.0F / 30));
    const bool is_shut = curve(character, "Face/m1") == 1;
    if (is_shut && !was_shut) frames.push_back(i);
    was_shut = is_shut;
  }
  return frames;
}

TEST(Blink, FollowsTheSeedAtIrregularTimesWithTheGivenMean) {
  Avatar avatar;
  give_face(avatar);
  const std::vector<int> frames = blinks(avatar.character(blinking, 7), 200);
  EXPECT_NEAR(static_cast<double>(frames.size()), 50, 1);
  EXPECT_EQ(blinks(avatar.character(blinking, 7), 200), frames);
  EXPECT_NE(blinks(avatar.character(blinking, 8), 200), frames);
  std::vector<int> gaps;
  for (std::size_t i = 1; i < frames.size(); ++i) gaps.push_back(frames[i] - frames[i - 1]);
  const auto [shortest, longest] = std::ranges::minmax(gaps);
  EXPECT_TRUE(shortest >= 30 && shortest < 90 && longest > 150 && longest <= 210)
      << shortest << ' ' << longest;
}

TEST(Blink, StartsWithOpenEyesAndSparesAWink) {
  Avatar avatar;
  avatar.vrm(R"(, "expressions": {"preset": {"blink": )" + binding(1) + R"(, "blinkLeft": )" + binding(0) +
             "}}");
  const Graph graph = must(avatar.parse(blinking));
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    Character character = must(Character::create(graph, {.seed = seed}));
    must(character.tick(0));
    ASSERT_EQ(curve(character, "Face/m1"), 0) << seed;
  }
  EXPECT_TRUE(
      blinks(avatar.character(R"("curves": {"blinkLeft": 1}, )" + std::string(blinking)), 20).empty());
}

TEST(Blink, WarnsIfTheModelHasNothingToBlinkWith) {
  Avatar avatar;
  avatar.character(blinking);
  EXPECT_TRUE(contains(avatar.messages, R"(node "out" drives nothing: no morph "blink")"));
}

TEST(Import, NotesAnExtensionThatMayChangeThePose) {
  Avatar avatar;
  avatar.extensions = R"("KHR_lights_punctual": {}, "KHR_interactivity": {})";
  avatar.more[6] = R"(, "extensions": {"VRMC_constraints": {}})";
  EXPECT_EQ(avatar.model().notes, (Names{R"(the extension "KHR_interactivity" is not read)",
                                         R"(the extension "VRMC_constraints" is not read)"}));
}

}  // namespace
}  // namespace lissom::test
