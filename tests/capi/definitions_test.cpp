// Graphs, skeletons, clips and source files through C.
#include <map>

#include "authoring/io/files.hpp"
#include "game.hpp"
#include "lissom/blend.hpp"
#include "lissom/ik.hpp"
#include "lissom/model_space.hpp"

namespace lissom::test {
namespace {

TEST_F(CApi, ListsWhatAGraphDeclares) {
  const auto info = get<lissom_graph_info>(lissom_graph_describe, graph);
  EXPECT_EQ(std::tuple(info.parameter_count, info.montage_count, info.slot_count, info.socket_count,
                       info.node_count),
            std::tuple(4U, 1U, 1U, 1U, 7U));
  EXPECT_STREQ(get<const char*>(lissom_graph_montage, graph, 0), "swing");
  EXPECT_STREQ(get<const char*>(lissom_graph_slot, graph, 0), "arms");
  EXPECT_STREQ(get<const char*>(lissom_graph_socket, graph, 0), "grip");
  ASSERT_GT(info.curve_count, 0U);
  EXPECT_EQ(get<const char*>(lissom_graph_curve, graph, 0), cpp_graph.curves()[0]);

  const auto gaze = get<lissom_parameter_info>(
      lissom_graph_parameter, graph, get<std::uint32_t>(lissom_graph_find_parameter, graph, "gaze"));
  EXPECT_EQ(std::tuple(std::string(gaze.name), gaze.type, gaze.initial.z),
            std::tuple("gaze", LISSOM_PARAMETER_VECTOR, 3));

  const auto output = get<lissom_node_info>(lissom_graph_node, graph, info.output);
  EXPECT_STREQ(output.type, "dynamics");
  ASSERT_EQ(output.input_count, 1U);
  EXPECT_STREQ(get<lissom_node_info>(lissom_graph_node, graph, output.inputs[0]).name, "arms");

  ASSERT_GE(info.clip_count, 3U);
  for (std::uint32_t i = 0; i < info.clip_count; ++i) {
    const auto clip =
        get<lissom_clip_info>(lissom_clip_describe, get<lissom_clip>(lissom_graph_clip, graph, i));
    EXPECT_EQ(clip.duration, must(cpp_graph.find_clip(clip.name)).duration());
    EXPECT_EQ(clip.has_root_motion, std::string_view(clip.name) == "Jump");
  }
}

TEST_F(CApi, ListsBonesAndSkins) {
  const auto skeleton = get<lissom_skeleton>(lissom_graph_skeleton, graph);
  const auto bone_named = [&](const char* name) {
    return get<lissom_bone_info>(lissom_skeleton_bone, skeleton,
                                 get<std::uint32_t>(lissom_skeleton_find, skeleton, name));
  };
  EXPECT_EQ(get<lissom_skeleton_info>(lissom_skeleton_describe, skeleton).lod_count, 2U);
  EXPECT_EQ(get<lissom_skeleton_info>(lissom_skeleton_describe, skeleton).forward.z, 1);
  EXPECT_EQ(bone_named("root").parent, LISSOM_NONE);
  EXPECT_STREQ(get<lissom_bone_info>(lissom_skeleton_bone, skeleton, bone_named("toe_l").parent).name,
               "foot_l");
  EXPECT_EQ(bone_named("toe_l").lod_count, 1U);
  EXPECT_EQ(bone_named("toe_r").lod_count, 2U);

  const auto skin = get<lissom_skin_info>(lissom_skeleton_skin, skeleton, 0);
  const Skin& expected = cpp_graph.skeleton().skins()[0];
  ASSERT_EQ(skin.joint_count, expected.joints.size());
  EXPECT_EQ(skin.joints[5], expected.joints[5].value);
  EXPECT_TRUE(same_bits(skin.inverse_binds[5], expected.inverse_binds[5]));
}

TEST_F(CApi, SamplesAndBlendsWithNoGraph) {
  const auto skeleton = get<lissom_skeleton>(lissom_graph_skeleton, graph);
  const Skeleton& cpp_skeleton = cpp_graph.skeleton();
  const std::size_t bones = cpp_skeleton.bone_count();
  lissom_pose poses[2];
  Pose cpp_poses[2];
  for (const auto& [i, name] : {std::pair(0, "Walk"), std::pair(1, "Attack")}) {
    poses[i] = get<lissom_pose>(lissom_pose_create, skeleton);
    call(lissom_clip_sample, get<lissom_clip>(lissom_graph_find_clip, graph, name), 0.3F, poses[i]);
    cpp_poses[i] = must(Pose::create(cpp_skeleton));
    must(cpp_graph.find_clip(name)).sample(0.3F, cpp_poses[i]);
  }

  const float weights[] = {3, 1};
  call(lissom_blend, poses, weights, 2, poses[0]);
  const BlendInput inputs[] = {{cpp_poses[0], 3}, {cpp_poses[1], 1}};
  blend(inputs, cpp_poses[0]);

  const BoneIndex arm = must(cpp_skeleton.find("upper_arm_r"));
  std::vector<float> mask(bones), compact_mask(bones);
  mask[arm.value] = compact_mask[cpp_skeleton.compact(arm).value] = 1;
  call(lissom_blend_layer, poses[0], poses[1], 0.5F, mask.data(), bones);
  const Layer layers[] = {{cpp_poses[1], 0.5F, compact_mask}};
  blend_layers(cpp_poses[0], layers, cpp_poses[0]);

  std::vector<lissom_matrix> model(bones);
  std::vector<Matrix> expected(bones);
  call(lissom_to_model_space, poses[0], model.data(), bones);
  to_model_space(cpp_skeleton, cpp_poses[0], expected);
  for (std::size_t bone = 0; bone < bones; ++bone)
    EXPECT_TRUE(same_bits(model[bone], expected[bone])) << bone;
}

TEST_F(CApi, SolvesIkWithNoGraph) {
  const Skeleton& skeleton = cpp_graph.skeleton();
  const auto pose = get<lissom_pose>(lissom_pose_create, get<lissom_skeleton>(lissom_graph_skeleton, graph));
  const Pose cpp_pose = must(Pose::create(skeleton));
  const BoneIndex hand = must(skeleton.find("hand_r")), chest = must(skeleton.find("chest"));
  const Vec3 target{-0.9F, 1, 0.4F};

  lissom_two_bone_ik_options limb = lissom_default_two_bone_ik_options();
  lissom_aim_ik_options aim = lissom_default_aim_ik_options();
  lissom_chain_ik_options chain = lissom_default_chain_ik_options();
  EXPECT_TRUE(refused(lissom_solve_aim_ik(context, pose, &aim, nullptr), "not given"));
  limb.target = aim.target = chain.target = {target.x, target.y, target.z};
  limb.end = chain.tip = hand.value;
  aim.bone = chain.root = chest.value;
  aim.limit = chain.limit = 10;
  const CompactIndex tip = skeleton.compact(hand), root = skeleton.compact(chest);
  EXPECT_EQ(get<float>(lissom_solve_two_bone_ik, pose, &limb),
            must(solve_two_bone_ik(skeleton, cpp_pose, {.end = tip, .target = target})));
  EXPECT_EQ(get<float>(lissom_solve_aim_ik, pose, &aim),
            must(solve_aim_ik(skeleton, cpp_pose, {.bone = root, .target = target, .limit = 10})));
  EXPECT_EQ(
      get<float>(lissom_solve_chain_ik, pose, &chain),
      must(solve_chain_ik(skeleton, cpp_pose, {.root = root, .tip = tip, .target = target, .limit = 10})));
}

TEST_F(CApi, APoseIsSetByTheSkeletonsOwnOrder) {
  const auto skeleton = get<lissom_skeleton>(lissom_graph_skeleton, graph);
  const auto pose = get<lissom_pose>(lissom_pose_create, skeleton);
  const std::size_t bones = cpp_graph.skeleton().bone_count();
  std::vector<lissom_transform> locals(bones);
  call(lissom_pose_get, pose, locals.data(), bones);
  locals[get<std::uint32_t>(lissom_skeleton_find, skeleton, "hips")].translation.y += 2;
  call(lissom_pose_set, pose, locals.data(), bones);

  // The mesh is bound at rest, so all that hangs from the hips is simply lifted.
  std::vector<lissom_matrix> model(bones), skin(bones);
  call(lissom_to_model_space, pose, model.data(), bones);
  call(lissom_skin_matrices, skeleton, 0, model.data(), bones, skin.data(), bones);
  EXPECT_NEAR(skin[5].rows[1][3], 2, 1e-5F);

  std::vector<lissom_matrix> followed(bones);
  call(lissom_leader_pose_follow, get<lissom_leader_pose>(lissom_leader_pose_create, skeleton, skeleton),
       model.data(), bones, followed.data(), bones);
  EXPECT_TRUE(same_bits(followed[5], model[5]));

  locals[4].scale.x = NAN;
  EXPECT_TRUE(refused(lissom_pose_set(context, pose, locals.data(), bones), "bone 4 is not finite"));
}

/// Files that exist only in the host's memory.
class CFiles : public CApi {
 protected:
  CFiles() {
    files["vault/hero.glb"] = as_text(must(read_file("demo/hero.glb")));
    files["vault/bow.json"] = R"({"format": 1, "nodes": {"n": {"type": "rest"}}, "output": "n"})";
    files["vault/main.json"] =
        R"({"format": 1, "model": "hero.glb", "parameters": {"speed": 0}, "output": "part",
                                   "nodes": {"part": {"type": "linked", "graph": "bow.json"}}})";
    options.user = options.graph.user = this;
    options.read = [](void* user, const char* path, const void** data, std::size_t* size) -> lissom_status {
      const auto& held = static_cast<CFiles*>(user)->files;
      if (!held.contains(path)) return LISSOM_NOT_FOUND;
      *data = held.at(path).data();
      *size = held.at(path).size();
      return LISSOM_OK;
    };
    options.file = [](void* user, const char* path) { static_cast<CFiles*>(user)->named.emplace_back(path); };
    options.graph.report = [](void* user, lissom_severity severity, const char* message) {
      if (severity == LISSOM_SEVERITY_ERROR) static_cast<CFiles*>(user)->errors.emplace_back(message);
    };
  }
  lissom_graph load(const char* path) const { return get<lissom_graph>(lissom_load_graph, path, &options); }
  std::string_view text_of(lissom_buffer buffer) const {
    const void* data = nullptr;
    const auto size = get<std::size_t>(lissom_buffer_data, buffer, &data);
    return {static_cast<const char*>(data), size};
  }

  std::map<std::string, std::string> files;
  std::vector<std::string> named, errors;
  lissom_file_options options{};
};

TEST_F(CFiles, AGraphLoadsThroughTheHostAndPacks) {
  options.cache = get<lissom_load_cache>(lissom_load_cache_create);
  const lissom_graph loaded = load("vault/main.json");
  std::ranges::sort(named);
  EXPECT_EQ(named, (std::vector<std::string>{"vault/bow.json", "vault/hero.glb", "vault/main.json"}));

  const std::string_view pack = text_of(get<lissom_buffer>(lissom_make_pack, loaded));
  EXPECT_EQ(must(Graph::load_pack(bytes_of(pack))).fingerprint(),
            get<lissom_graph_info>(lissom_graph_describe, loaded).fingerprint);
  EXPECT_EQ(text_of(get<lissom_buffer>(lissom_make_pack, load("vault/main.json"))), pack);
  EXPECT_TRUE(contains(text_of(get<lissom_buffer>(lissom_graph_schema)), "layered_blend"));
}

TEST_F(CFiles, ErrorsNameTheirFileAndAllAreReported) {
  lissom_graph loaded{};
  EXPECT_EQ(lissom_load_graph(context, "demo/hero.json", &options, &loaded), LISSOM_NOT_FOUND);
  EXPECT_STREQ(lissom_error_message(context), "demo/hero.json: no such file");

  errors.clear();
  const char* text = R"({"format": 1, "model": "hero.glb", "output": "b", "nodes": {
      "a": {"type": "clip", "clip": "Wakl"},
      "b": {"type": "modify_bone", "input": "a", "bone": "spnie"}}})";
  EXPECT_TRUE(
      refused(lissom_parse_graph(context, text, "vault/bad.json", &options, &loaded), "vault/bad.json:2:"));
  ASSERT_EQ(errors.size(), 2U);
  EXPECT_TRUE(contains(errors[1], R"(did you mean "spine"?)"));
  EXPECT_EQ(loaded.id, 0U);
}

TEST_F(CFiles, AnExceptionFromTheHostDoesNotCrossTheApi) {
  options.read = [](void*, const char*, const void**, std::size_t*) -> lissom_status {
    throw std::bad_alloc();
  };
  lissom_graph loaded;
  EXPECT_EQ(lissom_load_graph(context, "vault/main.json", &options, &loaded), LISSOM_OUT_OF_MEMORY);
  options.read = [](void*, const char*, const void**, std::size_t*) -> lissom_status { throw 7; };
  EXPECT_NE(lissom_load_graph(context, "vault/main.json", &options, &loaded), LISSOM_OK);
}

TEST_F(CFiles, LinkingIsReloadingWithTheLinkedGraph) {
  graph = options.graph.host = load("vault/main.json");
  const char* text = R"({"format": 1, "nodes": {"n": {"type": "clip", "clip": "Run"}}, "output": "n"})";
  const auto running = get<lissom_graph>(lissom_parse_graph, text, "vault/run.json", &options);
  const lissom_character linked = make_character(), reloaded = make_character(), resting = make_character();
  call(lissom_character_link, linked, "part", running);
  call(lissom_character_reload, reloaded, get<lissom_graph>(lissom_graph_with_link, graph, "part", running));
  for (const lissom_character each : {linked, reloaded, resting}) call(lissom_character_tick, each, 0.5F, 0);
  EXPECT_EQ(hash_of(linked), hash_of(reloaded));
  EXPECT_NE(hash_of(linked), hash_of(resting));
}

TEST_F(CFiles, AScriptDrivesACharacter) {
  files["vault/script.json"] = R"({"steps": [{"at": 0.5, "set": {"speed": 4}}],
                                   "path": [{"at": 0, "position": [0, 0, 0]}, {"at": 2, "position": [0, 0, 6]}]})";
  const auto script = get<lissom_script>(lissom_script_load, "vault/script.json", graph, &options);
  EXPECT_TRUE(get<bool>(lissom_script_has_path, script));
  const lissom_character hero = make_character();
  call(lissom_script_apply, script, hero, -1, 1);
  EXPECT_EQ(get<lissom_vec3>(lissom_character_get, hero, speed).x, 4);
  EXPECT_EQ(get<lissom_world_transform>(lissom_character_transform, hero).position.z, 3);
}

}  // namespace
}  // namespace lissom::test
