// Retargeting and clip settings as a graph file asks for them.
#include <fmt/core.h>

#include "authoring/io/paths.hpp"
#include "lissom/character.hpp"
#include "lissom/graph_file.hpp"
#include "lissom/starter.hpp"
#include "mocap/fbx_text.hpp"
#include "mocap/humanoid.hpp"
#include "support/scratch.hpp"

namespace lissom::test {
namespace {

/// A rig with no rotations at rest, as FBX. Its bones' ids follow the base layer's.
FbxText as_fbx(const Model& rig) {
  FbxText file;
  for (const ModelBone& bone : rig.bones) {
    const auto [x, y, z] = bone.rest.translation;
    file.node(bone.name, bone.parent ? FbxText::base_layer + 1 + bone.parent.value : 0,
              property("Lcl Translation", fmt::format("{},{},{}", x, y, z)));
  }
  return file;
}

Vec3 position_of(const Character& character, std::string_view bone) {
  return column(character.model_pose()[must(character.graph().skeleton().find(bone)).value], 3);
}

/// On a half-size model whose own clip travels by its root, a capture that starts 5 m off, faces +X, walks 2
/// m and bends its left elbow.
class AnimationsEntry : public ::testing::Test {
 protected:
  AnimationsEntry() {
    constexpr int hips = FbxText::base_layer + 2, forearm = hips + 11;
    FbxText capture = as_fbx(humanoid(mixamo));
    capture.animate(hips, "Lcl Translation", "X", {{0, 5}, {1, 7}});
    capture.animate(hips, "Lcl Rotation", "Y", {{0, 90}});
    capture.animate(forearm, "Lcl Rotation", "Y", {{0, -90}});
    capture.add("AnimationStack", "Take 001", "", "");
    folder_.write("walk.fbx", capture.text());
    folder_.write("tall.fbx", as_fbx(humanoid(mixamo, {.size = 2})).text());
    model_.clips = {
        {.name = "dodge", .duration = 1, .tracks = {{"Armature", spread<Vec3>({{}, {1, 0, 0}})}}}};
  }

  Result<Graph> load(std::string_view entry, std::string_view clip_settings = "") {
    GraphFileOptions options;
    options.graph.reporter = {
        [](void* notes, Severity, std::string_view text) { static_cast<std::string*>(notes)->append(text); },
        &notes_};
    options.import.read = [&](const std::string& path) {
      return read_file(folder_ / std::string(file_name_of(path)));
    };
    return parse_graph(
        fmt::format(R"({{"format": 1, "animations": [{{"file": "walk.fbx", "name": "walk", {}}}],
        "clips": {{"walk": {{{}}}}}, "nodes": {{"a": {{"type": "clip", "clip": "walk", "loop": false}}}}, "output": "a"}})",
                    entry, clip_settings),
        model_, options);
  }
  Character after(float seconds, std::string_view entry, std::string_view clip_settings = "") {
    Character character = must(Character::create(must(load(entry, clip_settings))));
    must(character.tick(0));
    must(character.tick(seconds));
    return character;
  }

  ScratchFolder folder_;
  Model model_ = humanoid(unreal, {.size = 0.5F});
  std::string notes_;
};

TEST_F(AnimationsEntry, PlaysOnAnUnlikeRigAndPrintsItsMap) {
  const Character character = after(1, "");
  EXPECT_TRUE(near(position_of(character, "pelvis"), {3.5F, 0.5F, 0}));
  EXPECT_TRUE(near(position_of(character, "hand_l") - position_of(character, "lowerarm_l"), {0.15F, 0, 0}));
  EXPECT_TRUE(
      contains(notes_, R"(walk.fbx is retargeted by pose, with "map": {"pelvis": "mixamorig:Hips", )"));
}

TEST_F(AnimationsEntry, TakesCorrectionsToTheMap) {
  const Character character = after(1, R"("map": {"lowerarm_l": null, "hand_l": null})");
  EXPECT_TRUE(near(position_of(character, "hand_l") - position_of(character, "lowerarm_l"), {0, 0, -0.15F}));
  EXPECT_TRUE(fails_with(load(R"("map": {"hand_L": "mixamorig:LeftHand"})"),
                         R"(no bone "hand_L"; did you mean "hand_l"?)"));
  EXPECT_TRUE(fails_with(load(R"("translation": "scalled")"), R"(did you mean "scaled"?)"));
  EXPECT_TRUE(fails_with(load(R"("source": "missing.fbx")"), "missing.fbx"));
}

TEST_F(AnimationsEntry, TakesAReferenceFrameAndOffsets) {
  const auto forearm = [&](std::string_view entry) {
    const Character character = after(1, entry);
    return position_of(character, "hand_l") - position_of(character, "lowerarm_l");
  };
  EXPECT_TRUE(near(forearm(R"("offsets": {"leftLowerArm": [0, 0, 90]})"), {0, 0.15F, 0}));
  for (const char* reference : {R"({"time": 0.5})", R"({"clip": "walk"})", R"({"file": "walk.fbx"})"})
    EXPECT_TRUE(near(forearm(std::string(R"("reference": )") + reference), {0.15F, 0, 0})) << reference;
  EXPECT_TRUE(fails_with(load(R"("reference": {"clip": "wlak"})"), R"(did you mean "walk"?)"));
  EXPECT_TRUE(fails_with(load(R"("reference": {"time": 9})"), "9 s is outside clip"));
  EXPECT_TRUE(fails_with(load(R"("reference": {"file": "tall.fbx"})"), "no clip that moves bones"));
}

TEST_F(AnimationsEntry, TakesTranslationModesAndASource) {
  model_ = humanoid(mixamo, {.size = 0.5F});
  const auto hips = [&](std::string_view entry) { return position_of(after(1, entry), "mixamorig:Hips"); };
  EXPECT_TRUE(near(hips(R"("translation": "animation")"), {7, 1, 0}));
  EXPECT_TRUE(near(hips(R"("translation": {"*": "skeleton", "mixamorig:Hips": "relative"})"), {7, 0.5F, 0}));
  EXPECT_TRUE(near(hips(R"("translation": "scaled", "source": "tall.fbx")"), {1.75F, 0.25F, 0}));
}

TEST_F(AnimationsEntry, ACutCentredRangeGivesRootMotionFromItsHips) {
  const Character character = after(1, "", R"("range": [0.25, 0.75], "center": true, "root_motion": true)");
  EXPECT_TRUE(near(position_of(character, "pelvis"), {0, 0.5F, 0}));
  EXPECT_TRUE(near(character.root_motion().translation, {0, 0, 0.5F}));
}

TEST_F(AnimationsEntry, AClipIsMadeInPlaceOrIntoALoop) {
  const Character in_place = after(1, "", R"("in_place": true)");
  EXPECT_TRUE(near(position_of(in_place, "pelvis"), {2.5F, 0.5F, 0}));
  EXPECT_EQ(in_place.root_motion().translation, Vec3{});
  EXPECT_TRUE(near(position_of(after(0.5F, "", R"("close_loop": 0.25)"), "pelvis"), {3, 0.5F, 0}));
  EXPECT_TRUE(near(position_of(after(1, "", R"("close_loop": 0.25)"), "pelvis"), {2.5F, 0.5F, 0}));
}

TEST(RealRigs, GodettesHairSwingsToClipsFromThreeOtherRigs) {
  NEED_DATA(path, "vrm/Godette.vrm");
  const std::string starter = starter_graph(must(import_model(path)), "Godette.vrm");
  const std::string text = replaced(starter, R"("format": 1,)",
                                    R"("format": 1, "only_clips": ["zombie", "run", "Jog_Fwd_Loop"],
      "clips": {"run": {"root_motion": true}}, "animations": [
      {"file": "../bvh/fair_zombie_walk.bvh", "name": "zombie"}, {"file": "../fbx/pab_run.fbx", "name": "run"},
      "../characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf"],)");
  for (const char* clip : {"zombie", "run", "Jog_Fwd_Loop"}) {
    const Graph graph = must(parse_graph(
        replaced(text, R"("type": "rest")", fmt::format(R"("type": "clip", "clip": "{}")", clip)), path));
    Character character = must(Character::create(graph, {.apply_root_motion = true}));
    const BoneIndex head = must(graph.skeleton().find("head_Armature"));
    Bounds swing;
    for (int frame = 0; frame < 600; ++frame) {
      must(character.tick(1.0F / 60));
      swing = including(swing, transform_point(inverse(character.model_pose()[head.value]),
                                               position_of(character, "HairBall_L_End")));
    }
    // The bun is 0.29 m long.
    EXPECT_GT(length(swing.max - swing.min), 0.005F) << clip;
    EXPECT_LT(length(swing.max - swing.min), 0.29F) << clip;
  }
}

}  // namespace
}  // namespace lissom::test
