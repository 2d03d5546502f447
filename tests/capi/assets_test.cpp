// Skeletons and clips from the arrays of an engine that is left-handed, Z-up and in centimetres.
#include <cmath>
#include <cstring>
#include <numbers>

#include "game.hpp"
#include "lissom/clip_edit.hpp"
#include "lissom/retarget.hpp"

namespace lissom::test {
namespace {

constexpr lissom_quat no_turn{0, 0, 0, 1};
constexpr lissom_vec3 unscaled{1, 1, 1};

lissom_quat about_z(float radians) { return {0, 0, std::sin(radians / 2), std::cos(radians / 2)}; }
Vec3 vec(lissom_vec3 value) { return std::bit_cast<Vec3>(value); }

/// An arm whose children come before their parents.
class HostArrays : public CApi {
 protected:
  HostArrays() {
    lissom_context_destroy(context);
    const lissom_convention unreal = lissom_convention_unreal();
    const lissom_context_options options{.convention = &unreal};
    EXPECT_EQ(lissom_context_create(&options, &context), LISSOM_OK);
    skeleton = get<lissom_skeleton>(lissom_skeleton_create, &arrays);
    model = get<lissom_model>(lissom_model_create, skeleton);
  }

  /// In a second the arm turns by a radian about the up axis, while the root motion goes 200 cm forward.
  lissom_raw_clip swing() const {
    return {.name = "swing", .tracks = &track, .track_count = 1, .root_translation = {times, 2, travel, 6}};
  }
  lissom_character play(const char* clip) const {
    const std::string json =
        std::string(R"({ "format": 1, "output": "a", "nodes": { "a": { "type": "clip", "clip": ")") + clip +
        "\" } } }";
    const lissom_character_options options{.local_pose = true};
    return get<lissom_character>(lissom_character_create,
                                 get<lissom_graph>(lissom_model_parse_graph, model, json.c_str(), nullptr),
                                 &options);
  }
  std::array<lissom_transform, 3> local_pose(lissom_character character) const {
    std::array<lissom_transform, 3> pose{};
    call(lissom_characters_write_local_poses, &character, 1, nullptr, pose.data(), sizeof pose);
    return pose;
  }
  lissom_model reimport(lissom_buffer glb) const {
    struct File {
      const void* data = nullptr;
      std::size_t size = 0;
    } file;
    call(lissom_buffer_data, glb, &file.data, &file.size);
    const auto read = [](void* user, const char*, const void** data, std::size_t* size) -> lissom_status {
      *data = static_cast<File*>(user)->data;
      *size = static_cast<File*>(user)->size;
      return LISSOM_OK;
    };
    const lissom_file_options options{.read = read, .user = &file};
    return get<lissom_model>(lissom_import_model, "baked.glb", &options);
  }
  lissom_transform sampled(lissom_model from, const char* bone, double time) const {
    const auto bones = get<lissom_skeleton>(lissom_model_skeleton, from);
    const auto pose = get<lissom_pose>(lissom_pose_create, bones);
    call(lissom_model_sample, from, 0, time, pose);
    const auto index = get<std::uint32_t>(lissom_skeleton_find, bones, bone);
    const lissom_pose_layout layout{{0, 40}, {12, 40}, {28, 40}, &index, 1};
    lissom_transform transform{};
    call(lissom_pose_write, pose, &layout, &transform, sizeof transform);
    return transform;
  }

  const char* names[3] = {"hand", "root", "arm"};
  std::uint32_t parents[3] = {2, LISSOM_NONE, 1}, dropped[3] = {1, 0, 0};
  lissom_transform rest[3] = {
      {{30, 0, 0}, no_turn, {1, 2, 3}}, {{0, 0, 100}, no_turn, unscaled}, {{0, 20, 0}, no_turn, unscaled}};
  std::uint16_t joints[1] = {2};
  lissom_matrix inverse_binds[1] = {{{{1, 0, 0, 0}, {0, 1, 0, -20}, {0, 0, 1, -100}}}};
  lissom_skin_arrays skin{"sleeve", joints, inverse_binds, 1};
  lissom_skeleton_arrays arrays{names, parents, rest, nullptr, dropped, 3, &skin, 1};
  float times[2] = {0, 1}, travel[6] = {0, 0, 0, 200, 0, 0};
  lissom_quat turns[2] = {no_turn, about_z(1)};
  lissom_bone_track track{.bone = "arm", .rotation = {times, 2, &turns[0].x, 8}};
  lissom_skeleton skeleton{};
  lissom_model model{};
};

TEST_F(HostArrays, AGraphOnThemGivesPosesInTheSameOrderAxesAndUnit) {
  const lissom_raw_clip clip = swing();
  call(lissom_model_add_clip, model, &clip);
  const lissom_character character = play("swing");
  call(lissom_character_tick, character, 0.25F, 0);
  const auto pose = local_pose(character);
  EXPECT_TRUE(near(vec(pose[0].translation), {30, 0, 0}));
  EXPECT_TRUE(near(vec(pose[0].scale), {1, 2, 3}));
  EXPECT_TRUE(near(vec(pose[1].translation), {0, 0, 100}));
  EXPECT_TRUE(near(std::bit_cast<Quat>(pose[2].rotation), std::bit_cast<Quat>(about_z(0.25F))));
  EXPECT_TRUE(near(vec(get<lissom_root_motion>(lissom_character_root_motion, character).translation),
                   {50, 0, 0}, 0.02F));

  lissom_matrix palette{};
  call(lissom_character_write_skin_matrices, character, 0, &palette, 1);
  lissom_vec3 wrist{30, 20, 100};
  const std::uint16_t joint = 0;
  const float weight = 1;
  call(lissom_skin_vertices, &palette, 1, &joint, &weight, 1, &wrist, 1);
  EXPECT_TRUE(near(vec(wrist), {30 * std::cos(0.25F), 20 + 30 * std::sin(0.25F), 100}, 0.05F));
}

TEST_F(HostArrays, FramesMakeAClipAndALodLeavesItsBonesAtRest) {
  lissom_transform frames[6] = {rest[0], rest[1], rest[2], rest[0], rest[1], rest[2]};
  frames[3].translation.x = 40;
  const lissom_raw_clip clip{.name = "reach", .frames = frames, .transform_count = 6, .fps = 2};
  call(lissom_model_add_clip, model, &clip);
  const lissom_character character = play("reach");
  call(lissom_character_tick, character, 0.25F, 0);
  EXPECT_NEAR(local_pose(character)[0].translation.x, 35, 0.02);
  call(lissom_character_set_lod, character, 1);
  call(lissom_character_tick, character, 0.01F, 0);
  EXPECT_NEAR(local_pose(character)[0].translation.x, 30, 1e-4);
}

TEST_F(HostArrays, KeysComeBackAsTheyWentIn) {
  const lissom_raw_clip clip = swing();
  call(lissom_model_add_clip, model, &clip);
  const auto back = get<lissom_raw_clip>(lissom_model_clip, model,
                                         get<std::uint32_t>(lissom_model_find_clip, model, "swing"));
  EXPECT_EQ(back.duration, 1);
  ASSERT_EQ(back.track_count, 1);
  EXPECT_TRUE(
      std::ranges::equal(std::span(back.tracks[0].rotation.values, 8), std::span(track.rotation.values, 8)));
  EXPECT_TRUE(std::ranges::equal(std::span(back.root_translation.values, 6), travel));
}

TEST_F(HostArrays, AStoredClipPlaysOnTheSkeletonAlone) {
  const lissom_raw_clip raw = swing();
  call(lissom_model_add_clip, model, &raw);
  const void* bytes = nullptr;
  std::size_t size = 0;
  call(lissom_clip_bytes, get<lissom_clip>(lissom_model_compress, model, 0, nullptr), &bytes, &size);
  const auto clip = get<lissom_clip>(lissom_clip_load, skeleton, bytes, size);
  const auto set = get<lissom_clip_set>(lissom_clip_set_create, &clip, 1);
  const lissom_file_options options{.graph = {.clip_sets = &set, .clip_set_count = 1}};
  graph = get<lissom_graph>(
      lissom_skeleton_parse_graph, skeleton,
      R"({ "format": 1, "output": "a", "nodes": { "a": { "type": "clip", "clip": "swing" } } })", &options);
  const lissom_character character = make_character({.local_pose = true});
  call(lissom_character_tick, character, 0.5F, 0);
  EXPECT_NEAR(local_pose(character)[2].rotation.z, about_z(0.5F).z, 1e-3);
}

TEST_F(HostArrays, ADifferenceIsAddedByItsWeight) {
  const lissom_raw_clip raw = swing();
  call(lissom_model_add_clip, model, &raw);
  const auto pose = get<lissom_pose>(lissom_pose_create, skeleton),
             base = get<lissom_pose>(lissom_pose_create, skeleton);
  call(lissom_model_sample, model, 0, 0.2, pose);
  call(lissom_difference, pose, base, pose);
  call(lissom_add_layer, base, pose, 0.5F);
  lissom_transform bones[3];
  call(lissom_pose_write, base, nullptr, bones, sizeof bones);
  EXPECT_NEAR(bones[2].rotation.z, about_z(0.1F).z, 1e-3);
}

TEST_F(HostArrays, ABakeHoldsTheMotionThatWasPlayed) {
  const lissom_raw_clip clip = swing();
  call(lissom_model_add_clip, model, &clip);
  const lissom_bake_options options{.fps = 10, .seconds = 0.8};
  const lissom_model baked = reimport(
      get<lissom_buffer>(lissom_bake, get<lissom_graph>(lissom_character_graph, play("swing")), &options));
  EXPECT_NEAR(sampled(baked, "arm", 0.5).rotation.z, about_z(0.5F).z, 1e-3);
  EXPECT_TRUE(near(vec(sampled(baked, "root_motion", 0.5).translation), {100, 0, 0}, 0.05F));
}

TEST_F(HostArrays, ARecordingIsExportedFromTheHostsOrder) {
  lissom_transform poses[3] = {rest[0], rest[1], rest[2]};
  poses[0].translation.z = 5;
  const lissom_transform origin{{}, no_turn, unscaled};
  const lissom_recording recording{"lift", 30, &origin, 1, poses, 3};
  const lissom_model exported = reimport(get<lissom_buffer>(lissom_model_export_glb, model, &recording));
  EXPECT_TRUE(near(vec(sampled(exported, "hand", 0).translation), {30, 0, 5}));
}

TEST_F(HostArrays, BadArraysAreRefusedByName) {
  const auto create = [&] { return lissom_skeleton_create(context, &arrays, &skeleton); };
  parents[1] = 0;
  EXPECT_TRUE(refused(create(), "is its own ancestor"));
  parents[1] = 65536;
  EXPECT_TRUE(refused(create(), R"(bone "root": parent 65536 is out of range)"));
  parents[1] = LISSOM_NONE;
  dropped[0] = 65537;
  EXPECT_TRUE(refused(create(), "LOD levels run from 1 to 15"));
  names[0] = nullptr;
  EXPECT_TRUE(refused(create(), "the name of bone 0 is null"));
  arrays.bone_count = SIZE_MAX;
  EXPECT_TRUE(refused(create(), "the limit is 4096"));

  lissom_raw_clip clip = swing();
  const auto add = [&] { return lissom_model_add_clip(context, model, &clip); };
  track.bone = "arn";
  EXPECT_TRUE(refused(add(), R"(clip "swing": no bone "arn"; did you mean "arm"?)"));
  track = {.bone = "arm", .rotation = {times, 2, travel, 6}};
  EXPECT_TRUE(refused(add(), "2 keys need 8 numbers, not 6"));
  track.rotation.time_count = SIZE_MAX;
  EXPECT_TRUE(refused(add(), "past the limit"));
  clip = {.name = "swing", .frames = rest, .transform_count = 2, .fps = 30};
  EXPECT_TRUE(refused(add(), "2 transforms are not whole frames of 3 bones"));
  clip.transform_count = 3;
  EXPECT_EQ(add(), LISSOM_OK);
  EXPECT_TRUE(refused(add(), R"(has a clip "swing" already)"));
  EXPECT_EQ(get<lissom_model_info>(lissom_model_describe, model).clip_count, 1);
}

TEST_F(CApi, RetargetingGivesTheKeysThatCppDoes) {
  NEED_DATA(path, "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf");
  const auto target = get<lissom_model>(lissom_import_model, path.c_str(), nullptr);
  const lissom_bone_offset offset{"head", about_z(0.3F)};
  const lissom_retarget_options options{.prefix = "demo/", .offsets = &offset, .offset_count = 1};
  const auto info =
      get<lissom_retarget_info>(lissom_model_retarget, target,
                                get<lissom_model>(lissom_load_model_of, "demo/hero.json", nullptr), &options);
  const Retargeted expected =
      must(retarget(must(import_model("demo/hero.glb")), must(import_model(path)),
                    {.offsets = {{"head", normalized(std::bit_cast<Quat>(offset.turn))}}}));
  EXPECT_EQ(info.method, LISSOM_RETARGET_BY_POSE);
  ASSERT_EQ(info.pair_count, expected.pairs.size());
  EXPECT_EQ(info.pairs[1].source, expected.pairs[1].source);
  ASSERT_EQ(info.clip_count, expected.clips.size());
  const auto walk = get<lissom_raw_clip>(lissom_model_clip, target, info.first_clip + 1);
  EXPECT_STREQ(walk.name, "demo/Walk");
  ASSERT_EQ(walk.track_count, expected.clips[1].tracks.size());
  for (std::size_t i = 0; i < walk.track_count; ++i) {
    const lissom_keys& keys = walk.tracks[i].rotation;
    EXPECT_TRUE(std::ranges::equal(std::span(keys.values, keys.value_count),
                                   expected.clips[1].tracks[i].rotation.values));
  }
}

TEST_F(CApi, AClipOfAModelCanBeCutToItsLoopAndGivenRootMotion) {
  const auto model = get<lissom_model>(lissom_import_model, "demo/moves.glb", nullptr);
  const auto walk = get<std::uint32_t>(lissom_model_find_clip, model, "Walk_Forward");
  const auto loop = get<lissom_clip_loop>(lissom_model_find_loop, model, walk, 0, 0);
  EXPECT_NEAR(loop.end - loop.start, 1, 0.05);
  const lissom_clip_edit edit{.end = 0.5F, .travel = LISSOM_TRAVEL_ROOT_MOTION};
  call(lissom_model_edit_clip, model, walk, &edit);
  const auto clip = get<lissom_clip>(lissom_model_compress, model, walk, nullptr);
  EXPECT_EQ(get<lissom_clip_info>(lissom_clip_describe, clip).duration, 0.5F);
  // The demo's walk covers 1.4 m in a second.
  EXPECT_NEAR(get<lissom_root_motion>(lissom_clip_sample_root, clip, 0.5F).translation.z, 0.7, 0.02);
}

TEST_F(CApi, RootMotionTakesAClipsTurnByDefault) {
  const auto model = get<lissom_model>(lissom_import_model, "demo/moves.glb", nullptr);
  const auto turn = get<std::uint32_t>(lissom_model_find_clip, model, "Turn_Left_90");
  const lissom_clip_edit edit{.travel = LISSOM_TRAVEL_ROOT_MOTION};
  call(lissom_model_edit_clip, model, turn, &edit);
  const lissom_keys yaw = get<lissom_raw_clip>(lissom_model_clip, model, turn).root_yaw;
  ASSERT_GT(yaw.value_count, 0U);
  EXPECT_NEAR(yaw.values[yaw.value_count - 1], std::numbers::pi / 2, 0.01);
}

TEST_F(CApi, AModelGivesItsMeshesAndAStarterGraphThatLoads) {
  const auto model = get<lissom_model>(lissom_import_model, "demo/hero.glb", nullptr);
  const Mesh expected = must(import_model("demo/hero.glb")).meshes[0];
  const auto mesh = get<lissom_mesh_info>(lissom_model_mesh, model, 0);
  EXPECT_TRUE(std::ranges::equal(std::span(mesh.positions, mesh.vertex_count), expected.positions, {}, vec));
  EXPECT_TRUE(std::ranges::equal(std::span(mesh.indices, mesh.index_count), expected.indices));
  EXPECT_EQ(mesh.weight_count, 4 * expected.weights.size());

  const void* text = nullptr;
  std::size_t size = 0;
  call(lissom_buffer_data,
       get<lissom_buffer>(lissom_model_starter_graph, model, nullptr, nullptr, nullptr, 0), &text, &size);
  graph = get<lissom_graph>(lissom_model_parse_graph, model, static_cast<const char*>(text), nullptr);
  EXPECT_EQ(lissom_graph_find_parameter(context, graph, "speed", &speed), LISSOM_OK);
}

}  // namespace
}  // namespace lissom::test
