// What the importer reads must survive compression and a character's frame.
#include "support/doll.hpp"

namespace lissom::test {
namespace {

Character moved_for(const Model& model, float seconds) {
  return played(must(parse_graph(R"({"format": 1, )" + playing("Move") + "}", model)), seconds);
}

TEST(Playing, UnkeyedJointsKeepTheirHeightsUnderATurnedMatrix) {
  const Character character = moved_for(must(GltfText()
                                                 .floats("SCALAR", {0, 1})
                                                 .floats("VEC4", {0, 0, 0, 1, 0, 0, 1, 0})
                                                 .load(R"(
      "nodes": [{"name": "a", "translation": [0, 0, 1], "children": [1]},
                {"name": "b", "translation": [0, 0, 1], "children": [2]}, {"name": "c", "translation": [0, 0, 1]},
                {"children": [0], "matrix": [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1]}],)" +
                                                       one_channel(2, "rotation"))),
                                        0.5F);
  EXPECT_TRUE(near(place_of(character, "a"), {0, 1, 0}));
  EXPECT_TRUE(near(place_of(character, "b"), {0, 2, 0}));
  EXPECT_TRUE(near(place_of(character, "c"), {0, 3, 0}));
}

TEST(Playing, OneKeyHoldsInALoopOfNoLength) {
  const Model model = must(GltfText()
                               .floats("SCALAR", {0})
                               .floats("VEC3", {1, 2, 3})
                               .load(R"("nodes": [{}],)" + one_channel(0, "translation")));
  const Graph graph = must(parse_graph(
      R"({"format": 1, "nodes": {"a": {"type": "clip", "clip": "Move"}}, "output": "a"})", model));
  for (const float seconds : {0.0F, 0.1F, 5.0F})
    EXPECT_TRUE(near(place_of(played(graph, seconds), "#0"), {1, 2, 3}));
}

TEST(Playing, CubicKeysKeepTheirCurve) {
  const Model model = must(GltfText()
                               .floats("SCALAR", {0, 2})
                               .floats("VEC3", {0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0})
                               .load(R"("nodes": [{}],)" + one_channel(0, "translation", "CUBICSPLINE")));
  EXPECT_TRUE(near(place_of(moved_for(model, 1), "#0"), {0.75F, 0, 0}));
}

TEST(Playing, UnevenScaleShearsTheChild) {
  const Model model =
      must(GltfText()
               .floats("SCALAR", {0, 1})
               .floats("VEC3", {2, 1, 1, 2, 1, 1})
               .load(R"("nodes": [{"children": [1]}, {"rotation": [0, 0, 0.38268343, 0.92387953]}],)" +
                     one_channel(0, "scale")));
  EXPECT_TRUE(near(transform_point(moved_for(model, 1).model_pose()[1], {1, 0, 0}), {1.414F, 0.707F, 0}));
}

TEST(Playing, SkinMatricesAreInTheSkinsOrder) {
  std::vector<float> binds;
  for (const float height : {5.0F, 1.0F, 3.0F})
    binds.insert(binds.end(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -height, 0, 1});
  const Model model = must(
      GltfText().floats("SCALAR", {0, 1}).floats("VEC3", {0, 1, 0, 7, 1, 0}).floats("MAT4", binds).load(R"(
      "nodes": [{"translation": [0, 1, 0], "children": [1]}, {"translation": [0, 1, 0], "children": [2]},
                {"translation": [0, 1, 0], "children": [3]}, {"translation": [0, 1, 0], "children": [4]},
                {"translation": [0, 1, 0]}],
      "skins": [{"joints": [4, 0, 2], "inverseBindMatrices": 2}],)" + one_channel(3, "translation")));
  for (const float seconds : {0.0F, 1.0F}) {
    Matrix palette[3];
    must(moved_for(model, seconds).write_skin_matrices(0, palette));
    EXPECT_TRUE(near(transform_point(palette[0], {1, 2, 3}), {1 + 7 * seconds, 2, 3}));
    EXPECT_TRUE(near(transform_point(palette[1], {1, 2, 3}), {1, 2, 3}));
    EXPECT_TRUE(near(transform_point(palette[2], {1, 2, 3}), {1, 2, 3}));
  }
}

TEST(Playing, MorphWeightsAreTheGraphsCurves) {
  const Model model = must(
      GltfText().floats("SCALAR", {0, 1}).floats("SCALAR", {0, 1, 1, 0}).floats("VEC3", {1, 0, 0}).load(R"(
      "nodes": [{"name": "face", "mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 2}, "targets": [{}, {}]}],
                  "extras": {"targetNames": ["smile", "frown"]}}],)" + one_channel(0, "weights")));
  const Character character = moved_for(model, 0.25F);
  EXPECT_NEAR(character.curves()[must(character.graph().find_curve("face/smile")).value], 0.25F, 1e-3F);
  EXPECT_NEAR(character.curves()[must(character.graph().find_curve("face/frown")).value], 0.75F, 1e-3F);
}

}  // namespace
}  // namespace lissom::test
