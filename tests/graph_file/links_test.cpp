#include "support/doll.hpp"

namespace lissom::test {
namespace {

std::string linking(const std::string& path) {
  return R"("nodes": {"part": {"type": "linked", "graph": ")" + path + R"("}}, "output": "part")";
}

class Links : public ::testing::Test {
 protected:
  Doll doll;
};

TEST_F(Links, AreRelativeToTheFileThatNamesThem) {
  doll.part("parts/outer.json", linking("inner.json"));
  doll.part("parts/inner.json", playing("Lift"));
  const Graph graph = must(load_graph(doll.graph(linking("parts\\\\outer.json"))));
  EXPECT_TRUE(graph.find_node("part/part/play").ok());
  EXPECT_TRUE(near(place_of(played(graph, 1), "hand"), hand_at(45)));
}

TEST_F(Links, BringTheirOwnAnimations) {
  doll.write_model("far", 4);
  doll.part("part.json",
            R"("animations": ["far.gltf"], "clips": {"Walk": {"root_motion": true}}, )" + playing("Walk"));
  const Graph graph = must(load_graph(doll.graph(linking("part.json"))));
  EXPECT_TRUE(near(played(graph, 0.5F).root_motion().translation, {0, 0, 2}));
}

TEST_F(Links, SetTheMainGraphsClipsForThemselves) {
  doll.part("part.json",
            R"("clips": {"Walk": {"root_motion": true, "events": [{"name": "step", "at": 0.25}]}}, )" +
                playing("Walk"));
  const Graph graph = must(load_graph(doll.graph(linking("part.json"))));
  const Character character = played(graph, 0.5F);
  EXPECT_TRUE(near(character.root_motion().translation, {0, 0, 0.75F}));
  ASSERT_EQ(character.events().size(), 1U);
  EXPECT_EQ(character.events()[0].name, "step");
  EXPECT_FALSE(must(graph.find_clip("Walk")).has_root_motion());
}

TEST_F(Links, ThatNameTheModelStillPlayTheClipsAsTheMainGraphSetThem) {
  const std::string alone = doll.graph(playing("Walk"), "part.json");
  const Graph graph =
      must(load_graph(doll.graph(R"("clips": {"Walk": {"root_motion": true}}, )" + linking("part.json"))));
  EXPECT_TRUE(near(played(graph, 1).root_motion().translation, {0, 0, 1.5F}));
  const Graph swapped = must(graph.with_link("part", must(load_graph(alone, {.graph = {.host = &graph}}))));
  EXPECT_TRUE(near(played(swapped, 1).root_motion().translation, {0, 0, 1.5F}));
}

TEST_F(Links, IncludeThePostProcessGraph) {
  doll.part("post.json", R"("nodes": {"in": {"type": "input", "name": "pose"}, "rest": {"type": "rest"},
      "half": {"type": "blend", "a": "in", "b": "rest", "weight": "calm"}}, "output": "half")");
  const std::string path =
      doll.graph(R"("parameters": {"calm": 0.5}, "post_process": "post.json", )" + playing("Lift"));
  EXPECT_TRUE(near(place_of(played(must(load_graph(path)), 2), "hand"), hand_at(45)));
}

TEST_F(Links, InACycleAreRefusedHoweverThePathIsSpelt) {
  doll.part("parts/part.json", linking("../parts/../doll.json"));
  EXPECT_TRUE(fails_with(load_graph(doll.graph(linking("parts/part.json"))), "a cycle of graphs"));
  EXPECT_TRUE(fails_with(load_graph(doll.graph(linking("./doll.json"))), "a cycle of graphs"));
}

TEST_F(Links, WithoutEndAreRefused) {
  int reads = 0;
  GraphFileOptions options;
  options.import.read = [&](const std::string& path) -> Result<Bytes> {
    if (!path.ends_with("deeper.json")) return read_file(path);
    ++reads;
    const std::string text = "{\"format\": 1, " + linking("a/deeper.json") + "}";
    return Bytes(bytes_of(text).begin(), bytes_of(text).end());
  };
  EXPECT_TRUE(fails_with(load_graph(doll.graph(linking("deeper.json")), options), "more than 64 graphs"));
  EXPECT_EQ(reads, 64);
}

TEST_F(Links, ThatAreMissingNameTheLineAndTheNearestFile) {
  doll.part("arms.json", playing("Lift"));
  const auto graph = load_graph(doll.graph(linking("amrs.json")));
  EXPECT_TRUE(fails_with(graph, "doll.json:2: "));
  EXPECT_TRUE(fails_with(graph, R"(did you mean "arms.json"?)"));
}

TEST_F(Links, ShareOneMotionBone) {
  doll.part("part.json", R"("motion_bone": "root", )" + playing("Walk"));
  EXPECT_TRUE(fails_with(load_graph(doll.graph(R"("motion_bone": "hips", )" + linking("part.json"))),
                         R"(part.json:2: the graph that links this one has the motion bone "hips")"));
}

TEST_F(Links, ToClipSetsLendTheirClips) {
  const std::string set = doll.graph(R"("only_clips": [], "clips": {"Wave": {"from": "Lift"}})", "set.json");
  must(write_file(doll / "set.lissom", make_pack(must(load_clip_set(set)))));
  for (const std::string name : {"set.json", "set.lissom"}) {
    const Graph graph =
        must(load_graph(doll.graph(R"("clip_sets": [")" + name + R"("], )" + playing("Wave"))));
    EXPECT_TRUE(near(place_of(played(graph, 1), "hand"), hand_at(45)));
  }
  EXPECT_TRUE(fails_with(
      load_graph(doll.graph(R"("clip_sets": ["set.lissom"], "lods": [["arm"]], )" + playing("Wave"))),
      R"(doll.json:2: "set.lissom" is for another skeleton)"));
}

}  // namespace
}  // namespace lissom::test
