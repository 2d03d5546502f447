// A host's skeleton may list its bones in any order.
#include <algorithm>
#include <numeric>
#include <random>

#include "authoring/io/files.hpp"
#include "authoring/io/text.hpp"
#include "graph/compile/compile.hpp"
#include "lissom/bake.hpp"
#include "lissom/retarget.hpp"
#include "support/support.hpp"

namespace lissom::test {
namespace {

/// The model as a host would hand it over, with its bones shuffled.
Model shuffled(const Model& model, unsigned seed, std::string_view dropped_at_lod_1 = {}) {
  std::vector<std::size_t> place(model.bones.size());
  std::iota(place.begin(), place.end(), 0);
  std::ranges::shuffle(place, std::mt19937(seed));
  const auto moved = [&](BoneIndex bone) { return bone ? BoneIndex(place[bone.value]) : bone; };
  std::vector<Bone> bones(place.size());
  std::vector<LodCut> lods;
  for (std::size_t i = 0; i < place.size(); ++i) {
    const ModelBone& bone = model.bones[i];
    bones[place[i]] = {bone.name, moved(bone.parent), bone.rest, bone.bounds};
    if (bone.name == dropped_at_lod_1) lods.push_back({BoneIndex(place[i]), 1});
  }
  std::vector<ModelSkin> renumbered = model.skins;
  std::vector<Skin> skins;
  for (ModelSkin& skin : renumbered) {
    std::ranges::transform(skin.joints, skin.joints.begin(), moved);
    skins.push_back({skin.name, skin.joints, skin.inverse_binds});
  }
  Model own = model_of(must(Skeleton::create(bones, skins, lods)));
  own.clips = model.clips;
  own.curves = model.curves;
  return own;
}

const Model& hero_model() {
  static const Model model = must(import_model("demo/hero.glb"));
  return model;
}

Graph graph_on(const Model& model, const std::string& folder, const std::string& file) {
  GraphFileOptions options;
  options.import.read = [&](const std::string& path) { return read_file(folder + path); };
  return must(parse_graph(as_text(must(read_file(folder + file))), model, options));
}

/// The two compress their clips in different orders, so they agree only within the tolerance of that.
void expect_same_motion(const Graph& original, const Graph& own, const std::string& script_path = {}) {
  Character a = must(Character::create(original, {.apply_root_motion = true}));
  Character b = must(Character::create(own, {.apply_root_motion = true}));
  const Script script = script_path.empty() ? Script() : must(Script::load(script_path, original));
  for (int frame = 0; frame < (script_path.empty() ? 40 : 400); ++frame) {
    for (Character* character : {&a, &b}) {
      must(script.apply(*character, (frame - 1) / 60.0, frame / 60.0));
      must(character->tick(1.0F / 60));
    }
    ASSERT_NEAR(a.transform().position.z, b.transform().position.z, 2e-3) << frame;
    for (std::size_t i = 0; i < a.model_pose().size(); ++i) {
      const std::string_view name = original.skeleton().bones()[i].name;
      const Matrix& theirs = b.model_pose()[must(own.skeleton().find(name)).value];
      ASSERT_TRUE(near(column(theirs, 3), column(a.model_pose()[i], 3), 5e-3F)) << name << " at " << frame;
    }
  }
}

class AnyBoneOrder : public ::testing::TestWithParam<const NodeType*> {};
INSTANTIATE_TEST_SUITE_P(, AnyBoneOrder,
                         ::testing::ValuesIn(built_in_node_types().begin(), built_in_node_types().end()),
                         [](const auto& type) { return std::string(type.param->name); });

TEST_P(AnyBoneOrder, TheNodesExampleMovesAsItDoesInTheFilesOrder) {
  const std::string file = std::string(GetParam()->name) + ".json";
  const Model model = must(load_model_of("examples/nodes/" + file));
  expect_same_motion(graph_on(model, "examples/nodes/", file),
                     graph_on(shuffled(model, 1), "examples/nodes/", file));
}

TEST(OwnSkeleton, TheDemoPlaysOnItAndSoDoesItsPack) {
  const Model own = shuffled(hero_model(), 2);
  const Graph packed = must(Graph::load_pack(make_pack(graph_on(own, "demo/", "hero.json"))));
  EXPECT_TRUE(
      std::ranges::equal(packed.skeleton().bones(), own.skeleton.bones(), {}, &Bone::name, &Bone::name));
  expect_same_motion(must(load_graph("demo/hero.json")), packed, "demo/script.json");
}

TEST(OwnSkeleton, ItsLodsJoinThoseOfTheGraph) {
  const Skeleton skeleton = graph_on(shuffled(hero_model(), 3, "foot_l"), "demo/", "hero.json").skeleton();
  // The foot and its toe, five bones of hair and twelve of cape.
  EXPECT_EQ(skeleton.bone_count() - skeleton.bones_at_lod(1), 2 + 5 + 12);
}

TEST(OwnSkeleton, ItTakesClipsFromARealPerformerAsTheFilesOrderDoes) {
  NEED_DATA(path, "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf");
  Model source = must(import_model(path, {.meshes = false}));
  std::erase_if(source.clips, [](const RawClip& clip) { return clip.name != "Roll_RM"; });
  const auto graph_of = [&](Model target) {
    target.clips = must(retarget(source, target)).clips;
    return must(parse_graph(R"({ "format": 1, "clips": { "Roll_RM": { "root_motion": true } },
      "nodes": { "roll": { "type": "clip", "clip": "Roll_RM" } }, "output": "roll" })",
                            target));
  };
  expect_same_motion(graph_of(hero_model()), graph_of(shuffled(hero_model(), 4)));
}

TEST(OwnSkeleton, AModelThatWasFilledInWronglyIsRefused) {
  constexpr std::string_view rest = R"({ "format": 1, "nodes": { "a": { "type": "rest" } }, "output": "a" })";
  const Model backwards{.bones = {{"hand", BoneIndex(1)}, {"arm"}}};
  EXPECT_TRUE(fails_with(parse_graph(rest, backwards), "model_of takes a skeleton in any order"));
  EXPECT_TRUE(fails_with(retarget(hero_model(), backwards), "must come after its parent"));
  EXPECT_TRUE(fails_with(export_glb(backwards), "must come after its parent"));
  Model renamed = shuffled(hero_model(), 5);
  renamed.bones.back().name = "stranger";
  EXPECT_TRUE(fails_with(parse_graph(rest, renamed), "no longer those of its skeleton"));
  EXPECT_TRUE(fails_with(bake(must(parse_graph(rest, hero_model())), renamed), "stranger"));
}

}  // namespace
}  // namespace lissom::test
