#include "lissom/export.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "authoring/import/gltf/file.hpp"
#include "authoring/json/parse.hpp"
#include "lissom/bake.hpp"
#include "lissom/graph_file.hpp"
#include "support/gltf_text.hpp"

namespace lissom::test {
namespace {

constexpr int frames = 7;

Document json_of(const Bytes& glb) {
  std::uint32_t size = 0;
  std::memcpy(&size, &glb.at(12), sizeof size);
  return must(Document::parse(as_text(glb).substr(20, size), "exported"));
}

Transform placement_at(int frame) { return {{0, 0, 0.5F * frame}, turn({0, 1, 0}, 50.0 * frame)}; }

/// Every other bone turns, the model walks a curve, and each morph fades in.
Recording sway(const Model& model) {
  Recording recording{.name = "Sway", .fps = 30};
  for (const ModelCurve& curve : model.curves) recording.curve_names.push_back(curve.name);
  for (int frame = 0; frame < frames; ++frame) {
    recording.placements.push_back(placement_at(frame));
    for (std::size_t bone = 0; bone < model.bones.size(); ++bone) {
      Transform& local = recording.poses.emplace_back(model.bones[bone].rest);
      if (bone % 2 == 1) local.rotation = local.rotation * turn({1, 0, 0}, 10.0 * frame);
    }
    for (std::size_t curve = 0; curve < model.curves.size(); ++curve)
      recording.curves.push_back(0.1F * frame / (1.0F + curve));
  }
  return recording;
}

void expect_plays_back(const Model& model) {
  const Recording recording = sway(model);
  const Model baked = must(import_model(must(export_glb(model, &recording)).bytes, "baked.glb"));
  ASSERT_EQ(baked.clips.size(), 1U);
  EXPECT_EQ(baked.clips[0].name, "Sway");
  EXPECT_FLOAT_EQ(baked.clips[0].duration, (frames - 1) / 30.0F);
  const int frame = 5;
  std::vector<Matrix> wanted;
  for (const ModelBone& bone : model.bones) {
    const Matrix above = bone.parent ? wanted[bone.parent.value] : to_matrix(placement_at(frame));
    wanted.push_back(above * to_matrix(recording.poses[frame * model.bones.size() + wanted.size()]));
    const Vec3 point = transform_point(wanted.back(), {0.01F, 0.02F, 0.03F});
    EXPECT_TRUE(near(transform_point(posed(baked, bone.name, frame / 30.0), {0.01F, 0.02F, 0.03F}), point,
                     1e-5F * (1 + length(point))))
        << bone.name;
  }
  ASSERT_EQ(baked.clips[0].curves.size(), model.curves.size());
  for (std::size_t i = 0; i < model.curves.size(); ++i) {
    EXPECT_EQ(baked.clips[0].curves[i].name, model.curves[i].name);
    EXPECT_NEAR(sample_number(baked.clips[0].curves[i].keys, frame / 30.0), 0.5 / (1.0 + i), 1e-6);
  }
  ASSERT_EQ(baked.meshes.size(), model.meshes.size());
  for (std::size_t i = 0; model.gltf && i < model.meshes.size(); ++i) {
    EXPECT_TRUE(baked.meshes[i].positions == model.meshes[i].positions);
    EXPECT_TRUE(baked.meshes[i].indices == model.meshes[i].indices);
    EXPECT_TRUE(baked.meshes[i].uvs == model.meshes[i].uvs);
  }
  ASSERT_EQ(baked.materials.size(), model.materials.size());
  for (std::size_t i = 0; i < model.materials.size(); ++i)
    EXPECT_TRUE(baked.materials[i].texture == model.materials[i].texture);
}

Model small_model(const std::string& more = R"("extras": {})") {
  return must(
      GltfText()
          .floats("SCALAR", {0, 9})
          .floats("VEC3", {1, 1, 1, 2, 2, 2})
          .floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0})
          .data<std::uint8_t>("VEC4", 5121, {0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0})
          .floats("VEC4", {1, 1, 0, 0, 0.5F, 0.5F, 0, 0, 1, 0, 0, 0})
          .load(
              R"("nodes": [{"name": "root_motion", "children": [1]}, {"name": "arm", "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 1, 0, 1]},
                         {"name": "body", "mesh": 0, "skin": 0}], "skins": [{"joints": [0, 1], "skeleton": 1}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 2, "JOINTS_0": 3, "WEIGHTS_0": 4}, "targets": [{"POSITION": 2}]}]}],
        "images": [{"uri": "gone.png"}],)" +
              one_channel(0, "scale") + "," + more));
}

TEST(Export, PlaysBackFromGltfAndFromArrays) {
  Model model = small_model();
  expect_plays_back(model);
  model.gltf = nullptr;
  expect_plays_back(model);
}

class RealFile : public ::testing::TestWithParam<const char*> {};

TEST_P(RealFile, PlaysBack) {
  NEED_DATA(path, GetParam());
  expect_plays_back(must(import_model(path)));
}

INSTANTIATE_TEST_SUITE_P(Export, RealFile,
                         ::testing::Values("gltf/Fox_meshopt.glb", "gltf/CesiumMan.gltf",
                                           "gltf/MorphStressTest.gltf", "gltf/SimpleSparseAccessor.gltf",
                                           "gltf/Character_mirrored_squash.glb",
                                           "characters/kenney_character.glb", "vrm/Godette.vrm",
                                           "fbx/max_transformed_skin.fbx",
                                           "bvh/Platformer_Character_run_blender.bvh"));

TEST(Export, DropsTheOldAnimationAndMendsWhatTheValidatorWouldRefuse) {
  const ExportedGlb exported = must(export_glb(small_model()));
  const Document document = json_of(exported.bytes);
  const Json root = document.root();
  EXPECT_FALSE(root["animations"]);
  EXPECT_EQ(root["accessors"].size(), 3U);
  EXPECT_EQ(root["accessors"].at(0)["max"].at(1).number(), 1);
  EXPECT_FALSE(root["skins"].at(0)["skeleton"]);
  EXPECT_EQ(root["images"].at(0)["mimeType"].string(), "image/png");
  EXPECT_EQ(root["nodes"].at(exported.node_of_bone.at(1))["name"].string(), "arm");
}

TEST(Export, AnUnknownExtensionKeepsItsNumbers) {
  const Model model = small_model(
      R"("extensionsUsed": ["ACME_glow"], "extensions": {"ACME_glow": {"accessor": 1, "bufferView": 4}})");
  const Document document = json_of(must(export_glb(model)).bytes);
  const Json root = document.root();
  EXPECT_EQ(root["extensions"]["ACME_glow"]["accessor"].number(), 1);
  EXPECT_EQ(root["accessors"].at(1)["count"].number(), 2);
  EXPECT_EQ(root["bufferViews"].at(4)["byteLength"].number(), 48);
  expect_plays_back(model);
}

/// The names of the roots of the one scene, or of what is under the node that carries root motion.
std::string shown_by(const Model& model, const Recording* recording) {
  const Document document = json_of(must(export_glb(model, recording)).bytes);
  const Json nodes = document.root()["nodes"], scenes = document.root()["scenes"];
  EXPECT_EQ(scenes.size(), 1U);
  std::string names;
  const auto node_at = [&](Json index) { return nodes.at(static_cast<std::size_t>(index.number())); };
  for (const Json root : scenes.at(0)["nodes"]) {
    if (node_at(root)["name"].string() != "root_motion") {
      names += node_at(root)["name"].string();
      continue;
    }
    for (const Json child : node_at(root)["children"]) names += node_at(child)["name"].string();
  }
  std::ranges::sort(names);
  return names;
}

TEST(Export, ShowsTheDefaultSceneAloneWithTheJointsThatItNeeds) {
  const Model model = must(
      GltfText()
          .floats("SCALAR", {0, 1})
          .floats("VEC3", {0, 0, 0, 1, 0, 0})
          .load(
              R"("nodes": [{"name": "X", "mesh": 0}, {"name": "A", "mesh": 0, "skin": 0}, {"name": "B"}, {"name": "C", "children": [4]}, {},
                   {"name": "Y", "mesh": 0, "skin": 1}, {"name": "Z"}],
         "scene": 1, "scenes": [{"nodes": [0, 5, 6]}, {"nodes": [1, 2]}], "skins": [{"joints": [4]}, {"joints": [6]}],
         "meshes": [{"primitives": [{"attributes": {"POSITION": 1}}]}],)" +
              one_channel(0, "translation")));
  const Recording recording = sway(model);
  EXPECT_EQ(shown_by(model, nullptr), "ABC");
  EXPECT_EQ(shown_by(model, &recording), "ABC");
}

TEST(Export, AMissingWebpOrKtx2ImageLeavesItsExtension) {
  const Model model = must(GltfText().load(R"("nodes": [{}],
      "extensionsUsed": ["KHR_texture_basisu", "EXT_texture_webp"], "extensionsRequired": ["KHR_texture_basisu"],
      "images": [{"uri": "gone.ktx2"}, {"uri": "gone.webp", "mimeType": "image/webp"}, {"uri": "data:,%89PNG"},
                 {"uri": "data:,RIFF....WEBPVP8"}],
      "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}},
                   {"source": 2, "extensions": {"EXT_texture_webp": {"source": 1}}},
                   {"extensions": {"EXT_texture_webp": {"source": 3}}}])"));
  const Document document = json_of(must(export_glb(model)).bytes);
  const Json root = document.root(), textures = root["textures"];
  EXPECT_EQ(textures.at(0)["source"].number(-1), 0);
  EXPECT_EQ(root["images"].at(0)["mimeType"].string(), "image/png");
  EXPECT_EQ(textures.at(1)["source"].number(-1), 2);
  EXPECT_FALSE(textures.at(0)["extensions"] || textures.at(1)["extensions"] || textures.at(2)["source"]);
  EXPECT_EQ(textures.at(2)["extensions"]["EXT_texture_webp"]["source"].number(), 3);
  EXPECT_EQ(root["images"].at(3)["mimeType"].string(), "image/webp");
  ASSERT_EQ(root["extensionsUsed"].size(), 1U);
  EXPECT_EQ(root["extensionsUsed"].at(0).string(), "EXT_texture_webp");
  EXPECT_FALSE(root["extensionsRequired"]);
}

/// The last key of the channel with that pointer; empty if there is none.
std::vector<float> last_key_at(const Bytes& glb, std::string_view pointer) {
  const Model model = must(import_model(glb, "baked.glb"));
  const Json animation = model.gltf->root()["animations"].at(0);
  for (const Json channel : animation["channels"]) {
    if (channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].string() != pointer) continue;
    const Json sampler = animation["samplers"].at(static_cast<std::size_t>(channel["sampler"].number()));
    const GltfAccessor& keys = model.gltf->accessors.at(static_cast<std::size_t>(sampler["output"].number()));
    std::vector<float> key(keys.width());
    const auto bytes = model.gltf->views.at(keys.data.view).bytes.last(keys.element_size());
    std::memcpy(key.data(), bytes.data(), bytes.size());
    return key;
  }
  return {};
}

TEST(Export, AnimatesTheMaterialsThatExpressionsChange) {
  const Model model = must(GltfText().load(R"("nodes": [{"name": "hips"}], "textures": [{}],
      "materials": [{"name": "Skin"}, {"name": "Skin", "emissiveFactor": [1, 0, 0], "normalTexture": {"index": 0},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
                                 "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "rotation": 1}}}},
        "extensions": {"VRMC_materials_mtoon": {"shadeColorFactor": [0.5, 0.5, 0.5]}}}],
      "extensionsUsed": ["VRMC_vrm", "KHR_texture_transform"],
      "extensions": {"VRMC_vrm": {"humanoid": {"humanBones": {"hips": {"node": 0}}}, "expressions": {"preset": {
        "sad": {"materialColorBinds": [{"material": 0, "type": "emissionColor", "targetValue": [0, 0, 1, 1]}]},
        "angry": {"textureTransformBinds": [{"material": 1, "scale": [3, 1], "offset": [0, 1]}],
                  "materialColorBinds": [{"material": 0, "type": "color", "targetValue": [1, 0, 0, 0.5]},
                                         {"material": 1, "type": "emissionColor", "targetValue": [0, 4, 1, 1]},
                                         {"material": 1, "type": "shadeColor", "targetValue": [1, 0, 0, 1]}]}}}}})"));
  const Graph graph = must(parse_graph(R"({"format": 1, "output": "out", "nodes": {"rest": {"type": "rest"},
      "out": {"type": "set_curves", "input": "rest", "curves": {"angry": 0.5}}}})",
                                       model));
  const Recording recording = must(bake(graph, model, {.fps = 2}));
  const Bytes glb = must(export_glb(model, &recording)).bytes;

  // Each is halfway from the file's value to the expression's.
  const std::pair<std::string, std::vector<float>> wanted[] = {
      {"0/pbrMetallicRoughness/baseColorFactor", {1, 0.5F, 0.5F, 0.75F}},
      {"0/emissiveFactor", {}},
      {"1/emissiveFactor", {0.5F, 1, 0.5F}},
      {"1/extensions/VRMC_materials_mtoon/shadeColorFactor", {0.75F, 0.25F, 0.25F}},
      {"1/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset", {0.25F, 0.5F}},
      {"1/normalTexture/extensions/KHR_texture_transform/offset", {0, 0.5F}},
      {"1/normalTexture/extensions/KHR_texture_transform/scale", {2, 1}}};
  for (const auto& [path, key] : wanted) EXPECT_EQ(last_key_at(glb, "/materials/" + path), key) << path;

  const Document document = json_of(glb);
  const Json plain = document.root()["materials"].at(0), textured = document.root()["materials"].at(1);
  EXPECT_TRUE(plain["pbrMetallicRoughness"] &&
              textured["normalTexture"]["extensions"]["KHR_texture_transform"]);
  const Json base = textured["pbrMetallicRoughness"]["baseColorTexture"];
  EXPECT_EQ(base["extensions"]["KHR_texture_transform"]["rotation"].number(), 1);
  std::vector<std::string_view> used;
  for (const Json name : document.root()["extensionsUsed"]) used.push_back(name.string());
  EXPECT_EQ(used,
            (std::vector<std::string_view>{"KHR_animation_pointer", "KHR_texture_transform", "VRMC_vrm"}));
}

TEST(Export, ScalesTwoSetsOfWeightsToAddUpToOne) {
  const Model model = must(
      GltfText()
          .floats("VEC3", {0, 0, 0})
          .data<std::uint8_t>("VEC4", 5121, {0, 0, 0, 0})
          .floats("VEC4", {1, 1, 1, 1})
          .floats("VEC4", {4, 0, 0, 0})
          .load(
              R"("nodes": [{}, {"mesh": 0, "skin": 0}], "skins": [{"joints": [0]}], "meshes": [{"primitives": [
        {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "JOINTS_1": 1, "WEIGHTS_1": 3}}]}])"));
  const Bytes glb = must(export_glb(model)).bytes;
  for (const std::array<float, 4>& set : {std::array{0.125F, 0.125F, 0.125F, 0.125F}, {0.5F, 0, 0, 0}})
    EXPECT_TRUE(contains(as_text(glb), as_text(std::as_bytes(std::span(set)))));
}

TEST(Export, RefusesARecordingThatDoesNotFit) {
  const Model model = small_model();
  Recording recording = sway(model);
  recording.poses[3].scale.x = std::numeric_limits<float>::infinity();
  EXPECT_TRUE(fails_with(export_glb(model, &recording), "not finite"));
  recording.poses.pop_back();
  EXPECT_TRUE(fails_with(export_glb(model, &recording), "a value for each bone"));
  recording = {};
  EXPECT_TRUE(fails_with(export_glb(model, &recording), "no frames"));
}

}  // namespace
}  // namespace lissom::test
