#include "support/gltf_text.hpp"

namespace lissom::test {
namespace {

constexpr float half_root = 0.70710678F;

Vec3 place(const Model& model, std::string_view bone, double time = 0) {
  return column(posed(model, bone, time), 3);
}

TEST(Gltf, JointsWithoutKeysKeepTheirRestTransforms) {
  const Model model = must(GltfText()
                               .floats("SCALAR", {0, 1})
                               .floats("VEC4", {0, 0, 0, 1, 0, 0, half_root, half_root})
                               .load(R"(
      "nodes": [{"name": "a", "translation": [0, 1, 0], "children": [1]},
                {"name": "b", "translation": [0, 1, 0], "children": [2]}, {"name": "c", "translation": [0, 1, 0]}],)" +
                                     one_channel(2, "rotation")));
  for (const double time : {0.0, 0.5, 1.0}) {
    EXPECT_TRUE(near(place(model, "a", time), {0, 1, 0}));
    EXPECT_TRUE(near(place(model, "b", time), {0, 2, 0}));
    EXPECT_TRUE(near(place(model, "c", time), {0, 3, 0}));
  }
  EXPECT_TRUE(near(column(posed(model, "c", 0.5), 0), {half_root, half_root, 0}));
}

TEST(Gltf, AMatrixAboveTheSkeletonCountsAtRestAndWhilePlaying) {
  Model model = must(GltfText().floats("SCALAR", {0, 1}).floats("VEC3", {1, 1, 1, 2, 2, 2}).load(R"(
      "nodes": [{"name": "joint", "translation": [0, 0, 1]},
                {"children": [0], "matrix": [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1]}],
      "skins": [{"joints": [0]}],)" + one_channel(0, "scale")));
  EXPECT_EQ(bone_names(model), "#1 joint");
  EXPECT_TRUE(near(place(model, "joint", 0.5), {0, 1, 0}));
  model.clips.clear();
  EXPECT_TRUE(near(place(model, "joint"), {0, 1, 0}));
}

TEST(Gltf, OneKeyHoldsForEverInAClipOfNoLength) {
  const Model model = must(GltfText()
                               .floats("SCALAR", {0})
                               .floats("VEC3", {1, 2, 3})
                               .load(R"("nodes": [{}],)" + one_channel(0, "translation")));
  EXPECT_EQ(model.clips[0].duration, 0);
  for (const double time : {-1.0, 0.0, 5.0}) EXPECT_EQ(place(model, "#0", time), (Vec3{1, 2, 3}));
}

TEST(Gltf, CubicTangentsAreScaledByTheInterval) {
  const Model model = must(GltfText()
                               .floats("SCALAR", {0, 2})
                               .floats("VEC3", {9, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 9, 0, 0})
                               .load(R"("nodes": [{}],)" + one_channel(0, "translation", "CUBICSPLINE")));
  EXPECT_FLOAT_EQ(place(model, "#0", 1).x, 0.75F);
}

TEST(Gltf, StepsHoldAndClipTimeIsTheFilesOwn) {
  const Model model = must(GltfText()
                               .floats("SCALAR", {2, 3})
                               .floats("VEC3", {1, 0, 0, 5, 0, 0})
                               .load(R"("nodes": [{}],)" + one_channel(0, "translation", "STEP")));
  EXPECT_EQ(model.clips[0].start, 0);
  EXPECT_EQ(model.clips[0].duration, 3);
  EXPECT_EQ(place(model, "#0", 2.999).x, 1);
  EXPECT_EQ(place(model, "#0", 3).x, 5);
}

TEST(Gltf, RepeatedAndMissingNamesEachGetTheirOwnTrack) {
  const Model model = must(GltfText()
                               .floats("SCALAR", {0})
                               .floats("VEC3", {1, 0, 0})
                               .floats("VEC3", {2, 0, 0})
                               .floats("VEC3", {3, 0, 0})
                               .load(R"(
      "nodes": [{"name": "Twist"}, {"name": "Twist"}, {}], "skins": [{"joints": [0, 1, 2]}],
      "animations": [{"samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 2}, {"input": 0, "output": 3}],
                      "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}},
                                   {"sampler": 1, "target": {"node": 1, "path": "translation"}},
                                   {"sampler": 2, "target": {"node": 2, "path": "translation"}}]},
                     {"name": "Run"}, {"name": "Run"}])"));
  EXPECT_EQ(place(model, "Twist#0").x, 1);
  EXPECT_EQ(place(model, "Twist#1").x, 2);
  EXPECT_EQ(place(model, "#2").x, 3);
  const Result<BoneIndex> found = must(make_skeleton(model)).find("Twist");
  EXPECT_TRUE(fails_with(found, "Twist#0"));
  EXPECT_TRUE(fails_with(found, "Twist#1"));
  EXPECT_EQ(model.clips[0].name + model.clips[1].name + model.clips[2].name, "#0Run#1Run#2");
}

TEST(Gltf, TheOnlyJointOfASharedNameKeepsIt) {
  EXPECT_EQ(bone_names(must(GltfText().load(
                R"("nodes": [{"name": "a"}, {"name": "a"}, {"name": "a#0"}], "skins": [{"joints": [1]}])"))),
            "a#0#0 a a#0");
}

TEST(Gltf, ASkinKeepsItsOwnOrder) {
  std::vector<float> binds;
  for (const float height : {5.0F, 1.0F, 3.0F})
    binds.insert(binds.end(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -height, 0, 1});
  const Model model = must(GltfText().floats("MAT4", binds).load(R"(
      "nodes": [{"translation": [0, 1, 0], "children": [1]}, {"translation": [0, 1, 0], "children": [2]},
                {"translation": [0, 1, 0], "children": [3]}, {"translation": [0, 1, 0], "children": [4]}, {"translation": [0, 1, 0]}],
      "skins": [{"joints": [4, 0, 2], "inverseBindMatrices": 0}])"));
  const ModelSkin& skin = model.skins.at(0);
  ASSERT_EQ(skin.joints.size(), 3U);
  const char* names[] = {"#4", "#0", "#2"};
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(model.bones[skin.joints[i].value].name, names[i]);
    EXPECT_EQ(posed(model, names[i]) * skin.inverse_binds[i], Matrix{});
  }
}

TEST(Gltf, UnevenScaleShearsTheChildAndAMirrorSurvives) {
  const Model model = must(GltfText().load(R"(
      "nodes": [{"scale": [2, 1, 1], "children": [1]}, {"rotation": [0, 0, 0.38268343, 0.92387953]},
                {"matrix": [0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1]}])"));
  EXPECT_TRUE(near(transform_point(posed(model, "#1"), {1, 0, 0}), {1.414F, 0.707F, 0}));
  EXPECT_TRUE(near(transform_point(posed(model, "#2"), {1, 1, 1}), {10, 2, 1}));
  EXPECT_TRUE(model.notes.empty());
}

TEST(Gltf, SaysWhichMatrixHasShear) {
  const Model model = must(GltfText().load(
      R"("nodes": [{"name": "slant", "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}])"));
  ASSERT_EQ(model.notes.size(), 1U);
  EXPECT_TRUE(contains(model.notes[0], R"(node "slant" has shear)"));
}

TEST(Gltf, MorphWeightsAreNamedCurves) {
  const Model model = must(GltfText()
                               .floats("SCALAR", {0, 1})
                               .floats("SCALAR", {0, 1, 1, 0})
                               .floats("VEC3", {1, 0, 0})
                               .floats("VEC3", {0, 2, 0})
                               .load(R"(
      "nodes": [{"name": "face", "mesh": 0}, {"name": "twin", "mesh": 0, "weights": [0.1, 0.2]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 2}, "targets": [{"POSITION": 3}, {}]}],
                  "weights": [0.5, 0], "extras": {"targetNames": ["smile"]}}],)" +
                                     one_channel(0, "weights")));
  const std::vector<CurveTrack>& curves = model.clips[0].curves;
  ASSERT_EQ(curves.size(), 2U);
  EXPECT_EQ(curves[0].name + " " + curves[1].name, "face/smile face/1");
  EXPECT_FLOAT_EQ(sample_number(curves[0].keys, 0.25), 0.25F);
  EXPECT_FLOAT_EQ(sample_number(curves[1].keys, 0.25), 0.75F);
  ASSERT_EQ(model.curves.size(), 4U);
  EXPECT_EQ(model.curves[0].rest, 0.5F);
  EXPECT_EQ(model.curves[3].name, "twin/1");
  EXPECT_EQ(model.curves[3].rest, 0.2F);
  EXPECT_EQ(model.bones[1].bounds.min, (Vec3{1, 0, 0}));
  EXPECT_EQ(model.bones[1].bounds.max, (Vec3{1, 2, 0}));
}

TEST(Gltf, ReadsQuantisedSparseAndInterleavedData) {
  const Model turned =
      must(GltfText()
               .floats("SCALAR", {0})
               .data<std::int16_t>("VEC4", 5122, {0, -32768, 0, 32767}, R"(, "normalized": true)")
               .load(R"("nodes": [{}],)" + one_channel(0, "rotation")));
  EXPECT_EQ(turned.clips[0].tracks[0].rotation.values, (std::vector<float>{0, -1, 0, 1}));

  const Model sparse =
      must(GltfText()
               .view<float>({0, 9, 1, 9, 2, 9}, R"(, "byteStride": 8)")
               .view<std::uint8_t>({1})
               .view<float>({4, 5, 6})
               .accessor(R"({"bufferView": 0, "componentType": 5126, "count": 3, "type": "SCALAR"})")
               .accessor(R"({"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
                        "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}}})")
               .load(R"("nodes": [{}],)" + one_channel(0, "translation")));
  EXPECT_EQ(sparse.clips[0].tracks[0].translation.times, (std::vector<float>{0, 1, 2}));
  EXPECT_EQ(sparse.clips[0].tracks[0].translation.values, (std::vector<float>{0, 0, 0, 4, 5, 6, 0, 0, 0}));
}

TEST(Gltf, AnAnimationPointerToANodeIsAChannel) {
  const Model model =
      must(GltfText().floats("SCALAR", {0}).floats("VEC3", {1, 2, 3}).load(R"("nodes": [{}, {}],
      "animations": [{"samplers": [{"input": 0, "output": 1}], "channels": [
        {"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/1/translation"}}}},
        {"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}}}}]}])"));
  EXPECT_EQ(place(model, "#1"), (Vec3{1, 2, 3}));
  EXPECT_TRUE(contains(model.notes.at(0), "move no node"));
}

TEST(Gltf, OnlyLeavesThatCannotMatterAreLeftOut) {
  const Model model = must(GltfText().floats("VEC3", {0, 0, 0}).load(R"(
      "nodes": [{"name": "hand", "children": [1, 2]}, {"name": "sword", "mesh": 0}, {"name": "socket"},
                {"name": "body", "mesh": 0, "skin": 0}, {"name": "camera", "camera": 0},
                {"name": "lamp", "extensions": {"KHR_lights_punctual": {"light": 0}}}, {"name": "elsewhere"},
                {"name": "holder", "children": [8]}, {"name": "stray joint"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "skins": [{"joints": [0, 8]}],
      "scenes": [{"nodes": [6]}, {"nodes": [0, 3, 4, 5]}], "scene": 1)"));
  EXPECT_EQ(bone_names(model), "hand sword socket holder stray joint");
}

TEST(Gltf, AHugeSceneKeepsWhatIsAboveAndBelowItsJoints) {
  std::string nodes =
      R"("nodes": [{"name": "above", "children": [1]}, {"name": "joint", "children": [2]}, {"name": "below"})";
  for (std::size_t i = 3; i < max_bones; ++i) nodes += ", {}";
  EXPECT_EQ(must(GltfText().load(nodes + R"(], "skins": [{"joints": [1]}])")).bones.size(), max_bones);
  EXPECT_EQ(bone_names(must(GltfText().load(nodes + R"(, {}], "skins": [{"joints": [1]}])"))),
            "above joint below");
}

/// A face with two morph targets. Each pointer has a sampler: one from 0 to 1, or for both weights from
/// (0.25, 0.5) to (0.75, 0).
Result<Model> face_driven_by(std::initializer_list<std::string> pointers) {
  std::string channels;
  for (const std::string& pointer : pointers) {
    channels +=
        std::string(channels.empty() ? "" : ",") + R"({"sampler": )" + (pointer == "weights" ? "1" : "0") +
        R"(, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/)" +
        pointer + R"("}}}})";
  }
  return GltfText()
      .floats("SCALAR", {0, 1})
      .floats("SCALAR", {0.25F, 0.5F, 0.75F, 0})
      .floats("VEC3", {1, 0, 0})
      .load(R"("nodes": [{"name": "face", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 2}, "targets": [{"POSITION": 2}, {"POSITION": 2}]}]}],
        "animations": [{"samplers": [{"input": 0, "output": 0}, {"input": 0, "output": 1}], "channels": [)" +
            channels + "]}]");
}

TEST(Gltf, APointerMayDriveOneMorphWeight) {
  const RawClip one = must(face_driven_by({"weights/1"})).clips.at(0);
  ASSERT_EQ(one.curves.size(), 1U);
  EXPECT_EQ(one.curves[0].name, "face/1");
  EXPECT_EQ(one.duration, 1);
  EXPECT_EQ(sample_number(one.curves[0].keys, 0.75), 0.75F);

  const RawClip both = must(face_driven_by({"weights", "weights/1"})).clips.at(0);
  ASSERT_EQ(both.curves.size(), 2U);
  EXPECT_EQ(sample_number(both.curves[0].keys, 1), 0.75F);
  EXPECT_EQ(sample_number(both.curves[1].keys, 1), 1);

  EXPECT_TRUE(fails_with(face_driven_by({"weights/2"}), "morph target 2 of a node that has 2"));
  for (const char* pointer : {"weights/", "weights/-1", "weights/1x"})
    EXPECT_TRUE(fails_with(face_driven_by({pointer}), "does not end in the number of a morph target"));
}

TEST(Gltf, MeshesKeepTheirFourHeaviestJointsAndGiveTheBonesBounds) {
  GltfText file;
  file.floats("VEC3", {1, 2, 3})
      .data<std::uint8_t>("VEC4", 5121, {0, 1, 2, 3})
      .floats("VEC4", {0.25F, 0.25F, 0.25F, 0.0625F});
  file.data<std::uint16_t>("VEC4", 5123, {4, 0, 0, 0}).floats("VEC4", {0.25F, 0, 0, 0});
  const std::string members =
      R"("nodes": [{}, {}, {}, {}, {}, {"mesh": 0, "skin": 0}], "skins": [{"joints": [0, 1, 2, 3, 4]}],
      "meshes": [{"primitives": [{"material": 0, "attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "JOINTS_1": 3, "WEIGHTS_1": 4}}]}],
      "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": {"index": 0}}}],
      "textures": [{"source": 0}], "images": [{"uri": "data:image/png;base64,YWJj"}])";
  const Model model = must(file.load(members));
  EXPECT_EQ(model.meshes.at(0).joints[0][3].value, 4);
  EXPECT_EQ(model.meshes[0].weights[0], (std::array{0.25F, 0.25F, 0.25F, 0.25F}));
  EXPECT_EQ(model.materials.at(0).color[1], 0.5F);
  EXPECT_EQ(as_text(model.materials[0].texture), "abc");

  const Model bare = must(file.load(members, {.meshes = false}));
  EXPECT_TRUE(bare.meshes.empty());
  EXPECT_EQ(bare.bones[4].bounds.max, (Vec3{1, 2, 3}));
}

TEST(Gltf, VertexColorsWithoutAlphaAreOpaque) {
  const Model model = must(GltfText()
                               .floats("VEC3", {1, 0.5F, 0})
                               .data<std::uint8_t>("VEC4", 5121, {0, 255, 0, 0}, R"(, "normalized": true)")
                               .load(R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [
      {"attributes": {"POSITION": 0, "COLOR_0": 0}}, {"attributes": {"POSITION": 0, "COLOR_0": 1}}]}])"));
  EXPECT_EQ(model.meshes.at(0).colors.at(0), (std::array{1.0F, 0.5F, 0.0F, 1.0F}));
  EXPECT_EQ(model.meshes.at(1).colors.at(0), (std::array{0.0F, 1.0F, 0.0F, 0.0F}));
}

TEST(Gltf, StripsAndFansBecomeTriangles) {
  const Model model = must(GltfText()
                               .floats("VEC3", std::vector<float>(12))
                               .load(R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [
      {"mode": 5, "attributes": {"POSITION": 0}}, {"mode": 6, "attributes": {"POSITION": 0}}, {"mode": 1, "attributes": {"POSITION": 0}}]}])"));
  EXPECT_EQ(model.meshes.at(0).indices, (std::vector<std::uint32_t>{0, 1, 2, 1, 3, 2}));
  EXPECT_EQ(model.meshes.at(1).indices, (std::vector<std::uint32_t>{1, 2, 0, 2, 3, 0}));
  EXPECT_TRUE(model.meshes.at(2).indices.empty());
}

TEST(Vrm, OldThumbsAreRenamedAndCollidersLeaveUnitysAxes) {
  const Model model = must(GltfText().load(R"("nodes": [{"children": [1]}, {}], "extensions": {"VRM": {
      "humanoid": {"humanBones": [{"bone": "leftThumbProximal", "node": 0}, {"bone": "leftThumbIntermediate", "node": 1}, {"bone": "jaw", "node": -1}]},
      "secondaryAnimation": {
        "colliderGroups": [{"node": -1, "colliders": [{"radius": 9}]}, {"node": 0, "colliders": [{"radius": 0.5, "offset": {"x": 1, "y": 2, "z": 3}}]}],
        "boneGroups": [{"bones": [1, -1], "center": -1, "colliderGroups": [0, 1], "stiffiness": 2, "gravityPower": 0.5}]}}})"));
  EXPECT_EQ(model.format, "VRM 0.x");
  ASSERT_EQ(model.humanoid.size(), 2U);
  EXPECT_EQ(model.humanoid[0].part + " " + model.humanoid[1].part, "leftThumbMetacarpal leftThumbProximal");
  ASSERT_EQ(model.springs.size(), 1U);
  EXPECT_TRUE(model.springs[0].branch);
  EXPECT_EQ(model.springs[0].joints[0].stiffness, 2);
  EXPECT_EQ(model.springs[0].joints[0].gravity, (Vec3{0, -0.5F, 0}));
  EXPECT_EQ(model.colliders.at(model.springs[0].colliders.at(0)).offset, (Vec3{1, 2, -3}));
}

TEST(Vrm, ReadsVersionOneAndItsAnimations) {
  const Model model =
      must(GltfText().load(R"("nodes": [{"name": "tip"}, {"name": "hips", "children": [0]}], "extensions": {
      "VRMC_vrm": {"humanoid": {"humanBones": {"hips": {"node": 1}}}},
      "VRMC_springBone": {"colliders": [{"node": 1, "shape": {"capsule": {"radius": 0.5, "tail": [0, 1, 0]}}},
          {"node": 1, "shape": {"sphere": {}}, "extensions": {"VRMC_springBone_extended_collider": {"shape": {"plane": {"normal": [1, 0, 0]}}}}}],
        "colliderGroups": [{"colliders": [0, 1]}], "springs": [{"joints": [{"node": 1, "hitRadius": 0.25}, {"node": 0}], "colliderGroups": [0]}]}})"));
  EXPECT_EQ(model.format, "VRM 1.0");
  EXPECT_EQ(model.bones[model.humanoid.at(0).bone.value].name, "hips");
  EXPECT_EQ(model.bones[model.springs.at(0).joints.at(1).bone.value].name, "tip");
  EXPECT_EQ(model.springs[0].joints[0].radius, 0.25F);
  EXPECT_EQ(model.colliders.at(0).shape, SpringCollider::Shape::capsule);
  EXPECT_EQ(model.colliders[0].tail, (Vec3{0, 1, 0}));
  EXPECT_EQ(model.colliders.at(1).shape, SpringCollider::Shape::plane);
  EXPECT_EQ(model.colliders[1].normal, (Vec3{1, 0, 0}));

  const Model motion = must(GltfText().load(
      R"("nodes": [{}], "extensions": {"VRMC_vrm_animation": {"humanoid": {"humanBones": {"head": {"node": 0}}}}})"));
  EXPECT_EQ(motion.format, "VRM animation");
  EXPECT_EQ(motion.humanoid.at(0).part, "head");
}

TEST(Vrm, GodetteHasHerHair) {
  NEED_DATA(path, "vrm/Godette.vrm");
  const Model model = must(import_model(path));
  EXPECT_EQ(model.springs.size(), 8U);
  EXPECT_EQ(model.colliders.size(), 4U);
  EXPECT_EQ(model.skins.at(0).joints.size(), 68U);
}

}  // namespace
}  // namespace lissom::test
