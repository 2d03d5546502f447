#include "support/doll.hpp"

namespace lissom::test {
namespace {

std::string clip_names(const Graph& graph) {
  std::string names;
  for (const Clip& clip : graph.clip_sets()[0].clips())
    names.append(names.empty() ? "" : " ").append(clip.name());
  return names;
}

std::string_view motion_bone(const Graph& graph) {
  return graph.skeleton().bones()[graph.motion_bone().value].name;
}

class Clips : public ::testing::Test {
 protected:
  Graph load(const std::string& members) { return must(load_graph(doll.graph(members), messages.options())); }

  Doll doll;
  LoadMessages messages;
};

TEST_F(Clips, ComeFromTheModelInItsOrder) {
  const Graph graph = load(playing("Lift"));
  EXPECT_EQ(clip_names(graph), "Idle Walk Lift Turn");
  EXPECT_TRUE(near(place_of(played(graph, 1), "hand"), hand_at(45)));
  EXPECT_EQ(messages.warnings + messages.errors, "");
}

TEST_F(Clips, OfAnotherFileAreBoundByNameAndTakeItsNameOnAClash) {
  doll.write_model("far", 4);
  const Graph graph = load(R"("animations": ["far.gltf"], )" + playing("far/Walk"));
  EXPECT_TRUE(near(place_of(played(graph, 0.5F), "hips"), {0, 1, 2}));
  EXPECT_TRUE(contains(messages.notes,
                       R"(doll.json:2: an earlier file has a clip "Walk", so this one's is "far/Walk")"));
}

TEST_F(Clips, TakeAPrefix) {
  const Graph graph = load(R"("animations": [{"file": "doll.gltf", "prefix": "x_"}], )" + playing("x_Lift"));
  EXPECT_EQ(clip_names(graph), "Idle Walk Lift Turn x_Idle x_Walk x_Lift x_Turn");
}

TEST_F(Clips, AreNotDoubledByListingTheModelAgain) {
  EXPECT_EQ(clip_names(load(R"("animations": ["doll.gltf"], )" + playing("Idle"))), "Idle Walk Lift Turn");
}

TEST_F(Clips, OfABvhFileTakeItsUnitAndANewName) {
  doll.write("one.bvh",
             "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n"
             "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 1\n0 0 0\n8 0 0\n");
  const std::string file = R"({"file": "one.bvh", "unit": 0.25, "up": "y")";
  const std::string path = doll.part("bvh.json", R"("model": )" + file + R"(}, "animations": [)" + file +
                                                     R"(, "name": "Slide"}], )" + playing("Slide"));
  EXPECT_TRUE(near(place_of(played(must(load_graph(path)), 0.5F), "a"), {1, 0, 0}));
  EXPECT_EQ(must(model_path_of(path)), doll / "one.bvh");
  const Model model = must(load_model_of(path));
  EXPECT_TRUE(near(sample_vector(model.clips[0].tracks[0].translation, 1), {2, 0, 0}));
}

TEST_F(Clips, CanBeCutOutOfAnother) {
  const Graph graph = load(R"("clips": {"Top": {"from": "Lift", "range": [1, 1.5]}}, )" + playing("Top"));
  EXPECT_FLOAT_EQ(must(graph.find_clip("Top")).duration(), 0.5F);
  EXPECT_FLOAT_EQ(must(graph.find_clip("Lift")).duration(), 2);
  EXPECT_TRUE(near(place_of(played(graph, 0.25F), "hand"), hand_at(1.25 * 45)));
}

TEST_F(Clips, CanSwapNames) {
  const Graph graph =
      load(R"("clips": {"Idle": {"from": "Lift"}, "Lift": {"from": "Idle"}}, )" + playing("Idle"));
  EXPECT_FLOAT_EQ(must(graph.find_clip("Idle")).duration(), 2);
  EXPECT_FLOAT_EQ(must(graph.find_clip("Lift")).duration(), 1);
}

TEST_F(Clips, AreDroppedUnlessListedOrSet) {
  const Graph graph =
      load(R"("only_clips": ["Turn"], "clips": {"Up": {"from": "Lift"}, "Idle": {}}, )" + playing("Up"));
  EXPECT_EQ(clip_names(graph), "Idle Turn Up");
  EXPECT_TRUE(fails_with(load_graph(doll.graph(R"("only_clips": ["Turn"], )" + playing("Lift"))),
                         R"("only_clips" drops)"));
}

TEST_F(Clips, HandTheirRootMotionToTheCaller) {
  const Graph graph = load(R"("clips": {"Walk": {"root_motion": true}}, )" + playing("Walk"));
  const Character character = played(graph, 0.5F);
  EXPECT_EQ(motion_bone(graph), "hips");
  EXPECT_TRUE(near(place_of(character, "hips"), {0, 1, 0}));
  EXPECT_TRUE(near(character.root_motion().translation, {0, 0, 0.75F}));
}

TEST_F(Clips, InPlaceHaveNoMotionAtAll) {
  const Character character =
      played(load(R"("clips": {"Walk": {"in_place": true}}, )" + playing("Walk")), 0.5F);
  EXPECT_TRUE(near(place_of(character, "hips"), {0, 1, 0}));
  EXPECT_TRUE(near(character.root_motion().translation, {}));
}

TEST_F(Clips, KeepTheirTurnInThePoseIfAsked) {
  const Character taken = played(load(R"("clips": {"Turn": {"root_motion": true}}, )" + playing("Turn")), 1);
  EXPECT_NEAR(math::degrees(taken.root_motion().yaw), 90, 0.01);
  EXPECT_TRUE(near(place_of(taken, "hand"), hand_at(0)));
  const Character kept =
      played(load(R"("clips": {"Turn": {"root_motion": {"turn": false}}}, )" + playing("Turn")), 1);
  EXPECT_EQ(kept.root_motion().yaw, 0);
  EXPECT_TRUE(near(place_of(kept, "hand"), {0, 1.5F, -1}));
}

TEST_F(Clips, ThatOnlyTurnStillHaveAMotionBone) {
  doll.write_model("doll", 0);
  const Graph graph = load(R"("clips": {"Turn": {"root_motion": true}}, )" + playing("Turn"));
  EXPECT_EQ(motion_bone(graph), "hips");
  EXPECT_NEAR(math::degrees(played(graph, 1).root_motion().yaw), 90, 0.01);
}

TEST_F(Clips, WithNothingToTakeOutGetAWarning) {
  doll.write_model("doll", 0);
  load(R"("clips": {"Idle": {"root_motion": true}}, )" + playing("Idle"));
  EXPECT_TRUE(contains(messages.warnings, R"(doll.json:2: clip "Idle" has no root motion)"));
}

TEST_F(Clips, TakeTheStatedMotionBone) {
  const Graph graph =
      load(R"("motion_bone": "root", "clips": {"Walk": {"root_motion": true}}, )" + playing("Walk"));
  EXPECT_EQ(motion_bone(graph), "root");
  EXPECT_TRUE(near(place_of(played(graph, 0.5F), "hips"), {0, 1, 0.75F}));
}

TEST_F(Clips, CloseTheirLoop) {
  const Graph graph = load(R"("clips": {"Lift": {"close_loop": 0.5}}, )" + playing("Lift"));
  EXPECT_TRUE(near(place_of(played(graph, 1), "hand"), hand_at(45)));
  EXPECT_TRUE(near(place_of(played(graph, 2), "hand"), hand_at(0)));
}

TEST_F(Clips, TakeTheNearestTolerance) {
  const auto bytes = [&](const std::string& members, float given) {
    const Graph graph =
        must(load_graph(doll.graph(members + playing("Lift")), {.compress = {.tolerance = given}}));
    const auto span = must(graph.find_clip("Lift")).bytes();
    return Bytes(span.begin(), span.end());
  };
  const Bytes rough = bytes("", 0.05F);
  EXPECT_NE(bytes("", 0), rough);
  EXPECT_EQ(bytes(R"("tolerance": 0.05, )", 1e-5F), rough);
  EXPECT_EQ(bytes(R"("tolerance": 1e-5, "clips": {"Lift": {"tolerance": 0.05}}, )", 0), rough);
}

TEST_F(Clips, LoseTheBonesThatALodDrops) {
  const Graph graph = load(R"("lods": [["tail"], ["arm"]], )" + playing("Lift"));
  EXPECT_EQ(graph.skeleton().bones_at_lod(1), 6U);
  EXPECT_EQ(graph.skeleton().bones_at_lod(2), 4U);
  Character character = must(Character::create(graph));
  character.set_lod(2);
  must(character.tick(1));
  EXPECT_TRUE(near(place_of(character, "hand"), hand_at(0)));
}

TEST_F(Clips, OfAModelInMemoryNeedNoFile) {
  const Model model = must(import_model(doll / "doll.gltf"));
  const std::string text =
      R"({"format": 1, "clips": {"Top": {"from": "Lift", "range": [1, 2]}}, )" + playing("Top") + "}";
  EXPECT_TRUE(near(place_of(played(must(parse_graph(text, model)), 0), "hand"), hand_at(45)));

  const Skeleton skeleton = must(make_skeleton(model));
  const Clip clips[] = {must(compress(model.clips[2], skeleton))};
  EXPECT_TRUE(
      fails_with(parse_graph(text, skeleton, clips), R"(graph:1: clip "Lift" is compressed already)"));
  const Graph ready = must(parse_graph(R"({"format": 1, )" + playing("Lift") + "}", skeleton, clips));
  EXPECT_TRUE(near(place_of(played(ready, 1), "hand"), hand_at(45)));
}

TEST_F(Clips, FromFilesBindToASkeletonWhoseChildrenComeFirst) {
  Model model = must(import_model(doll / "doll.gltf"));
  std::vector<Bone> bones;
  const std::size_t last = model.bones.size() - 1;
  for (const ModelBone& bone : model.bones)
    bones.insert(bones.begin(),
                 {bone.name, bone.parent ? BoneIndex(last - bone.parent.value) : BoneIndex(), bone.rest});
  const std::string text = R"({"format": 1, "animations": [")" + doll / "doll.gltf" +
                           R"("], "clips": {"Walk": {"root_motion": true}}, )" + playing("Walk") + "}";
  const Graph graph = must(parse_graph(text, must(Skeleton::create(bones)), {}));
  EXPECT_EQ(motion_bone(graph), "hips");
  EXPECT_TRUE(near(played(graph, 1).root_motion().translation, {0, 0, 1.5F}));
}

}  // namespace
}  // namespace lissom::test
