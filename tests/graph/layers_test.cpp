#include <array>

#include "support/rig.hpp"

namespace lissom::test {
namespace {

constexpr std::array<const char*, 6> upper_body = {"spine1", "spine2", "head", "arm", "forearm", "hand"};

/// Each clip moves every bone by a metre along an axis of its own, so a translation shows the weights.
Rig shifted_rig() {
  Rig rig;
  for (const auto& [name, shift] : {std::pair{"X", x_axis}, {"Y", y_axis}}) {
    RawClip& clip = rig.model.clips.emplace_back(RawClip{name, 1});
    for (const ModelBone& bone : rig.model.bones) {
      const Vec3 to = bone.rest.translation + shift;
      clip.tracks.push_back({bone.name, {.times = {0}, .values = {to.x, to.y, to.z}}});
    }
  }
  return rig;
}

Vec3 shift_of(const Character& character, std::string_view name) {
  const Skeleton& skeleton = character.graph().skeleton();
  const BoneIndex bone = must(skeleton.find(name));
  return character.local_pose().translation(skeleton.compact(bone)) -
         skeleton.bones()[bone.value].rest.translation;
}

Character layered(const std::string& layers) {
  Character character = shifted_rig().character(R"("parameters": {"second": 1}, "output": "out", "nodes": {
      "base": {"type": "rest"}, "x": {"type": "clip", "clip": "X"}, "y": {"type": "clip", "clip": "Y"},
      "out": {"type": "layered_blend", "base": "base", "layers": [)" +
                                                layers + "]}}");
  run(character, 1);
  return character;
}

TEST(LayeredBlend, FiltersGiveTheMaskTable) {
  const std::pair<std::string, std::array<float, 6>> rows[] = {
      {R"({"bone": "spine1"})", {1, 1, 1, 1, 1, 1}},
      {R"({"bone": "spine1", "depth": 1})", {1, 1, 1, 1, 1, 1}},
      {R"({"bone": "spine1", "depth": 4})", {.25F, .5F, .75F, .75F, 1, 1}},
      {R"({"bone": "spine1", "depth": 4}, {"bone": "spine1", "depth": 4})", {.5F, 1, 1, 1, 1, 1}},
      {R"({"bone": "spine1", "depth": 1}, {"bone": "arm", "depth": -1})", {1, 1, 1, 0, 0, 0}},
      {R"({"bone": "arm", "depth": -1}, {"bone": "spine1", "depth": 1})", {1, 1, 1, 1, 1, 1}},
      {R"({"bone": "spine1", "depth": 1}, {"bone": "arm", "depth": -3})", {1, 1, 1, 2 / 3.0F, 1 / 3.0F, 0}}};
  for (const auto& [filters, weights] : rows) {
    const Character character = layered(R"({"pose": "x", "filters": [)" + filters + "]}");
    for (std::size_t i = 0; i < weights.size(); ++i)
      EXPECT_TRUE(near(shift_of(character, upper_body[i]), x_axis * weights[i])) << filters << upper_body[i];
    EXPECT_EQ(shift_of(character, "knee"), Vec3{});
  }
}

TEST(LayeredBlend, EachBoneHasOneSource) {
  Character character = layered(R"({"pose": "x", "filters": [{"bone": "spine1", "depth": 4}]},
                                   {"pose": "y", "weight": "second", "filters": [{"bone": "arm", "depth": 8}]})");
  const Vec3 wanted[] = {{.25F}, {.5F}, {.75F}, {0, .875F}, y_axis, y_axis};
  for (std::size_t i = 0; i < upper_body.size(); ++i)
    EXPECT_TRUE(near(shift_of(character, upper_body[i]), wanted[i])) << upper_body[i];
  must(character.set("second", 0));
  run(character, 1);
  EXPECT_EQ(shift_of(character, "hand"), Vec3{});
}

TEST(LayeredBlend, AMaskTakesOnlyTheBonesThatItLists) {
  const Character character = layered(R"({"pose": "x", "filters": [{"bone": "spine1"}]},
                                         {"pose": "y", "weight": 7, "mask": {"arm": 0.5, "hand": 0}})");
  EXPECT_TRUE(near(shift_of(character, "arm"), y_axis * 0.5F));
  EXPECT_TRUE(near(shift_of(character, "forearm"), x_axis));
  EXPECT_TRUE(near(shift_of(character, "hand"), x_axis));
}

TEST(LayeredBlend, AMissingBoneIsAnErrorUnlessOptional) {
  EXPECT_THROW(layered(R"({"pose": "x", "filters": [{"bone": "wing"}]})"), std::runtime_error);
  EXPECT_EQ(shift_of(layered(R"({"pose": "x", "filters": [{"bone": "wing", "optional": true}]})"), "hand"),
            Vec3{});
}

TEST(LayeredBlend, B1MeshSpaceKeepsTheChestForward) {
  for (const bool mesh_space : {true, false}) {
    Character character =
        Rig()
            .turns("Base", "pelvis", 30, 30, 1, y_axis)
            .holds("Top", "spine2", 0)
            .character(
                R"("output": "out", "nodes": {"base": {"type": "clip", "clip": "Base"}, "top": {"type": "clip", "clip": "Top"},
           "out": {"type": "layered_blend", "base": "base", "layers": [{"pose": "top", "filters": [{"bone": "spine1"}]}],
                   "mesh_space_rotation": )" +
                std::string(mesh_space ? "true" : "false") + "}}");
    run(character, 1);
    EXPECT_TRUE(near(to_transform(matrix(character, "spine2")).rotation, turn(y_axis, mesh_space ? 0 : 30)));
    EXPECT_TRUE(near(to_transform(matrix(character, "knee")).rotation, turn(y_axis, 30)));
  }
}

TEST(LayeredBlend, B4B5FadesTheArmAndLeavesTheLegs) {
  Character character =
      Rig()
          .holds("Run", "knee", 60)
          .holds("Hit", "arm", 80)
          .holds("Hit", "forearm", 90)
          .holds("Hit", "knee", 5)
          .character(
              R"("parameters": {"w": 0}, "output": "out", "nodes": {"run": {"type": "clip", "clip": "Run"}, "hit": {"type": "clip", "clip": "Hit"},
         "out": {"type": "layered_blend", "base": "run", "layers": [{"pose": "hit", "weight": "w", "filters": [{"bone": "spine1"}]}]}})");
  run(character, 1);
  const Matrix knee = matrix(character, "knee");
  for (const float weight : {0.0F, 0.5F, 1.0F}) {
    must(character.set("w", weight));
    run(character, 1);
    EXPECT_NEAR(angle(character, "arm"), 80 * weight, 0.1);
    EXPECT_EQ(matrix(character, "knee"), knee);
  }
  EXPECT_NEAR(angle(character, "forearm"), 90, 0.1);
  EXPECT_NEAR(angle(character, "knee"), 60, 0.1);
}

TEST(LayeredBlend, CurveModes) {
  // The base has "both" at 0.2; the layer, at half weight, has it at 0.8 and "own" at 0.6.
  const std::tuple<std::string, float, float> modes[] = {
      {"override", .8F, .6F},   {"keep_base", .2F, .6F}, {"base_only", .2F, 0}, {"weighted", .6F, .3F},
      {"normalized", .4F, .2F}, {"max", .8F, .6F},       {"min", .2F, .6F}};
  for (const auto& [mode, both, own] : modes) {
    Character character =
        Rig()
            .curve("A", "both", .2F, .2F)
            .curve("B", "both", .8F, .8F)
            .curve("B", "own", .6F, .6F)
            .character(
                R"("output": "out", "nodes": {"a": {"type": "clip", "clip": "A"}, "b": {"type": "clip", "clip": "B"},
           "out": {"type": "layered_blend", "base": "a", "layers": [{"pose": "b", "weight": 0.5, "filters": [{"bone": "arm"}]}], "curves": ")" +
                mode + "\"}}");
    run(character, 1);
    EXPECT_NEAR(curve(character, "both"), both, 1e-3) << mode;
    EXPECT_NEAR(curve(character, "own"), own, 1e-3) << mode;
  }
}

TEST(Blend, B7GoesTheShortWayRound) {
  for (const double rest : {0, 90, 180}) {
    Rig rig;
    rig.model.bones[5].rest.rotation = turn(z_axis, rest);
    Character character =
        rig.holds("A", "arm", 178).holds("B", "arm", -178).character(R"("output": "out", "nodes": {
        "a": {"type": "clip", "clip": "A"}, "b": {"type": "clip", "clip": "B"}, "out": {"type": "blend", "a": "a", "b": "b", "weight": 0.5}})");
    run(character, 1);
    EXPECT_NEAR(std::fabs(angle(character, "arm")), 180, 0.1);
  }
}

TEST(Blend, ASharedNodeRunsOnceAndOneWithoutWeightPauses) {
  Character character = Rig()
                            .turns("A", "arm", 0, 60)
                            .curve("A", "c", 1, 1)
                            .character(R"("parameters": {"w": 0.25}, "output": "out", "nodes": {
      "a": {"type": "clip", "clip": "A"}, "rest": {"type": "rest"}, "half": {"type": "blend", "a": "a", "b": "a", "weight": 0.5},
      "out": {"type": "blend", "a": "half", "b": "rest", "weight": "w"}})");
  run(character, 30);
  EXPECT_NEAR(facts(character, "a")["time"], 0.5, 1e-5);
  EXPECT_NEAR(facts(character, "a")[""], 0.75, 1e-6);
  EXPECT_NEAR(curve(character, "c"), 0.75, 1e-3);
  must(character.set("w", 1));
  run(character, 10);
  EXPECT_TRUE(facts(character, "a").empty());
  EXPECT_NEAR(must(character.time(node(character, "a"))), 0.5, 1e-5);
}

}  // namespace
}  // namespace lissom::test
