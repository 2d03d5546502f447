#include "lissom/export.hpp"

#include <cstring>
#include <limits>

#include "authoring/json/parse.hpp"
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
