// Nodes that are written in C, against built-in ones that do the same.
#include <cmath>

#include "game.hpp"
#include "lissom/graph_file.hpp"

namespace lissom::test {
namespace {

using Pass = const lissom_node_pass*;

class CNodes : public CApi {
 protected:
  void define(std::span<const lissom_node_field> fields, lissom_node_type type) const {
    type.name = "mine";
    type.fields = fields.data();
    type.field_count = fields.size();
    call(lissom_register_node, &type);
  }
  lissom_status parse(const std::string& node) {
    const std::string json =
        R"({ "format": 1, "model": "hero.glb", "lods": [["toe_l"]], "animations": ["moves.glb"],
      "only_clips": ["Walk", "Run", "Walk_Forward"], "clips": { "Walk_Forward": { "root_motion": true } },
      "parameters": { "speed": 0.25 }, "output": "it", "nodes": {
        "walk": { "type": "clip", "clip": "Walk_Forward" }, "run": { "type": "clip", "clip": "Run" },
        "it": { )" +
        node + " } } }";
    return lissom_parse_graph(context, json.c_str(), "demo/nodes.json", nullptr, &graph);
  }
  lissom_character spawn(const std::string& node) {
    EXPECT_EQ(parse(node), LISSOM_OK) << lissom_error_message(context);
    return make_character({.apply_root_motion = true});
  }
  std::span<const Matrix> step(lissom_character character) const {
    call(lissom_character_tick, character, dt, 0);
    const lissom_matrix* pose = nullptr;
    std::size_t count = 0;
    call(lissom_character_model_pose, character, &pose, &count);
    return {reinterpret_cast<const Matrix*>(pose), count};
  }
  double travel(lissom_character character) const {
    return get<lissom_world_transform>(lissom_character_transform, character).position.z;
  }
  void expect_alike(lissom_character a, lissom_character b, int frames = 90) const {
    for (int frame = 0; frame < frames; ++frame) {
      const std::span<const Matrix> ours = step(a), theirs = step(b);
      for (std::size_t i = 0; i < ours.size(); ++i)
        ASSERT_TRUE(near(column(ours[i], 3), column(theirs[i], 3), 1e-4F)) << i << " at " << frame;
      ASSERT_NEAR(travel(a), travel(b), 1e-5);
    }
  }
};

TEST_F(CNodes, BlendInputsAndClipsWithTheirRootMotion) {
  const lissom_node_field fields[] = {{"a", "", LISSOM_FIELD_NODE, true},
                                      {"clip", "", LISSOM_FIELD_CLIP, true},
                                      {"weight", "", LISSOM_FIELD_NUMBER}};
  define(fields, {.update = [](void*, Pass pass) {
           lissom_node_give(pass, 0, 2 * (1 - pass->values[2].number));
           lissom_node_play(pass, 1, 2 * pass->values[2].number, 1, true);
         }});
  const lissom_character ours =
      spawn(R"("type": "mine", "a": "run", "clip": "Walk_Forward", "weight": "speed")");
  expect_alike(ours, spawn(R"("type": "blend", "a": "run", "b": "walk", "weight": "speed")"));
  EXPECT_NEAR(travel(ours), 0.25 * 1.4 * 1.5, 0.01);
}

TEST_F(CNodes, HaveTheirStateInTheStateHashAndTheirHistoryOutOfIt) {
  const lissom_node_field fields[] = {{"input", "", LISSOM_FIELD_INPUT}};
  std::uint32_t stride = 1;
  define(fields, {.state_size = 4,
                  .history_size = 6,
                  .update =
                      [](void* user, Pass pass) {
                        *static_cast<std::uint32_t*>(pass->state) += *static_cast<std::uint32_t*>(user);
                      },
                  .evaluate = [](void*, Pass pass) { ++*static_cast<std::uint32_t*>(pass->history); },
                  .user = &stride});
  const lissom_character client = spawn(R"("type": "mine", "input": "run")"),
                         server = make_character({.apply_root_motion = true});
  for (const std::uint32_t server_stride : {1U, 2U}) {
    stride = 1;
    step(client);
    stride = server_stride;
    call(lissom_character_tick, server, dt, LISSOM_FRAME_NO_POSES);
    EXPECT_EQ(get<std::uint64_t>(lissom_character_state_hash, client) ==
                  get<std::uint64_t>(lissom_character_state_hash, server),
              server_stride == 1);
  }
}

TEST_F(CNodes, ChangeBonesUpToTheirMaxLod) {
  const lissom_node_field fields[] = {{"input", "", LISSOM_FIELD_INPUT},
                                      {"bones", "", LISSOM_FIELD_BONES},
                                      {"turn", "", LISSOM_FIELD_ROTATION}};
  define(fields, {.evaluate = [](void*, Pass pass) {
           for (const std::uint32_t bone : std::span(pass->values[1].bones, pass->values[1].count)) {
             lissom_transform transform{};
             lissom_node_bone(pass, bone, &transform);
             transform.rotation = pass->values[2].rotation;
             lissom_node_set_bone(pass, bone, &transform);
           }
         }});
  const std::string rest = R"("input": "walk", "bones": ["toe_l", "spine"], "turn": ["speed * 360", 0, 0])";
  const lissom_character bent = spawn(R"("type": "mine", "max_lod": 1, )" + rest);
  const Skeleton& skeleton = cpp_graph.skeleton();
  for (const std::uint32_t lod : {0, 1}) {
    call(lissom_character_set_lod, bent, lod);
    const std::span<const Matrix> pose = step(bent);
    const Matrix local =
        inverse(pose[must(skeleton.find("hips")).value]) * pose[must(skeleton.find("spine")).value];
    EXPECT_TRUE(near(to_transform(local).rotation, turn({1, 0, 0}, 90)));
  }
  const lissom_character far = spawn(R"("type": "mine", "max_lod": 0, )" + rest);
  const lissom_character plain = spawn(R"("type": "clip", "clip": "Walk_Forward")");
  for (const lissom_character character : {far, plain}) call(lissom_character_set_lod, character, 1);
  expect_alike(far, plain);
}

TEST_F(CNodes, KeepStateThroughPacksAndSnapshotsAfterTheirContextIsGone) {
  const lissom_node_field fields[] = {{"input", "", LISSOM_FIELD_INPUT}, {"curve", "", LISSOM_FIELD_CURVE}};
  const char* events[] = {"half"};
  define(fields,
         {.events = events,
          .event_count = 1,
          .data_size = sizeof(float),
          .state_size = sizeof(float),
          .prepare = [](void*, Pass pass) { *static_cast<float*>(pass->data) = 0.5F; },
          .update =
              [](void*, Pass pass) {
                float& clock = *static_cast<float*>(pass->state);
                if (clock < 0.5F && clock + pass->dt >= 0.5F) lissom_node_fire(pass, 0, 7);
                clock += pass->dt;
              },
          .change_motion =
              [](void*, Pass pass, lissom_root_motion* motion) {
                motion->translation.z *= *static_cast<float*>(pass->data);
              },
          .change_curves =
              [](void*, Pass pass) { lissom_node_set_curve(pass, 1, *static_cast<float*>(pass->state)); }});
  const lissom_character first = spawn(R"("type": "mine", "input": "walk", "curve": "clock")");
  call(lissom_character_tick, first, 0.25F, 0);
  std::vector<std::byte> snapshot(get<std::size_t>(lissom_character_snapshot_size, first));
  call(lissom_character_save, first, snapshot.data(), snapshot.size());
  const void* pack = nullptr;
  std::size_t size = 0;
  call(lissom_buffer_data, get<lissom_buffer>(lissom_make_pack, graph), &pack, &size);
  const auto packed = get<lissom_graph>(lissom_graph_load_pack, pack, size, nullptr);

  lissom_context* loader = context;
  ASSERT_EQ(lissom_context_create(nullptr, &context), LISSOM_OK);
  EXPECT_TRUE(
      refused(lissom_graph_load_pack(context, pack, size, nullptr, &graph), R"(no node type "mine")"));
  graph = get<lissom_graph>(lissom_graph_share, loader, packed);
  lissom_context_destroy(loader);
  const lissom_character second = make_character({.apply_root_motion = true});
  call(lissom_character_restore, second, snapshot.data(), snapshot.size());
  call(lissom_character_tick, second, 0.5F, 0);

  const float* curves = nullptr;
  call(lissom_character_curves, second, &curves, &size);
  EXPECT_EQ(curves[get<std::uint32_t>(lissom_graph_find_curve, graph, "clock")], 0.75F);
  EXPECT_NEAR(travel(second), 0.5 * 1.4 * 0.75, 0.01);
  lissom_event event{};
  call(lissom_character_events, second, &event, 1, &size);
  EXPECT_STREQ(event.name, "half");
  EXPECT_EQ(event.value, 7);
}

TEST_F(CNodes, SmoothTheirOwnCuts) {
  const lissom_node_field fields[] = {{"a", "", LISSOM_FIELD_NODE}, {"b", "", LISSOM_FIELD_NODE}};
  define(fields, {.update =
                      [](void*, Pass pass) {
                        if (pass->tick == 20) lissom_node_start_inertial_blend(pass, 0.3F);
                        lissom_node_give(pass, pass->tick < 20 ? 0 : 1, 1);
                      },
                  .inertial_blends = true});
  const lissom_character ours = spawn(R"("type": "mine", "a": "walk", "b": "run")");
  const lissom_character walker = spawn(R"("type": "clip", "clip": "Walk_Forward")");
  expect_alike(ours, walker, 19);
  const std::span<const Matrix> smoothed = step(ours), walked = step(walker);
  for (std::size_t i = 0; i < smoothed.size(); ++i)
    EXPECT_TRUE(near(column(smoothed[i], 3), column(walked[i], 3), 0.03F)) << i;
}

TEST_F(CNodes, AreToldHowEachEvaluationFollowsOnAndCannotMisuseAPass) {
  const lissom_node_field fields[] = {{"input", "", LISSOM_FIELD_INPUT}, {"absent", "", LISSOM_FIELD_CLIP}};
  std::vector<lissom_continuity> seen;
  define(
      fields,
      {.history_size = 4,
       .update =
           [](void*, Pass pass) {
             const lissom_transform transform{};
             for (const lissom_status status :
                  {lissom_node_give(pass, 0, NAN), lissom_node_give(pass, 2, 1), lissom_node_fire(pass, 0, 0),
                   lissom_node_play(pass, 0, 1, 1, true), lissom_node_play(pass, 1, 1, 1, true),
                   lissom_node_set_bone(pass, 0, &transform), lissom_node_refuse(pass, 0, "late"),
                   lissom_node_start_inertial_blend(pass, 1), lissom_node_set_curve(pass, 0, 1)})
               EXPECT_EQ(status, LISSOM_BAD_ARGUMENT);
           },
       .evaluate =
           [](void* user, Pass pass) {
             lissom_matrix matrix{};
             EXPECT_EQ(lissom_node_give(pass, 0, 1), LISSOM_BAD_ARGUMENT);
             EXPECT_EQ(lissom_node_model_matrix(pass, pass->bone_count, &matrix), LISSOM_BAD_ARGUMENT);
             for (std::uint32_t bone = 0; bone < pass->bone_count; ++bone)
               EXPECT_EQ(lissom_node_model_matrix(pass, bone, &matrix), LISSOM_OK);
             auto& all = *static_cast<std::vector<lissom_continuity>*>(user);
             EXPECT_EQ((*static_cast<std::uint32_t*>(pass->history))++, all.size());
             all.push_back(pass->continuity);
           },
       .user = &seen});
  const lissom_character character = spawn(R"("type": "mine", "input": "walk")");
  call(lissom_character_set_lod, character, 1);
  step(character);
  step(character);
  call(lissom_character_compute_pose, character);
  EXPECT_EQ(seen, (std::vector<lissom_continuity>{LISSOM_CONTINUITY_FIRST, LISSOM_CONTINUITY_NEXT,
                                                  LISSOM_CONTINUITY_REPEAT}));
}

TEST_F(CNodes, HaveTheirKeysCheckedAndInTheSchema) {
  lissom_node_field fields[] = {{"bone", "What wobbles.", LISSOM_FIELD_BONE, true},
                                {"size", "", LISSOM_FIELD_NUMBER, false, {3, 0, 0}}};
  define(fields, {.prepare = [](void*, Pass pass) {
           if (pass->values[1].is_constant && pass->values[1].number > 2)
             lissom_node_refuse(pass, 1, "too large");
         }});
  EXPECT_TRUE(refused(parse(R"("type": "mine", "bone": "hed", "size": 1)"), R"(did you mean "head"?)"));
  EXPECT_TRUE(refused(parse(R"("type": "mine", "bone": "head")"), R"(nodes.json:5: node "it": too large)"));
  EXPECT_EQ(parse(R"("type": "mine", "bone": "head", "size": "speed")"), LISSOM_OK);
  const void* schema = nullptr;
  std::size_t size = 0;
  call(lissom_buffer_data, get<lissom_buffer>(lissom_graph_schema), &schema, &size);
  EXPECT_TRUE(contains(static_cast<const char*>(schema), "What wobbles."));

  lissom_node_type type{.name = "mine", .fields = fields, .field_count = 2};
  EXPECT_TRUE(refused(lissom_register_node(context, &type), "registered already"));
  type.name = "other";
  fields[1].key = "bone";
  EXPECT_TRUE(
      refused(lissom_register_node(context, &type), R"(node type "other": field "bone" is there twice)"));
  type.field_count = 33;
  EXPECT_TRUE(refused(lissom_register_node(context, &type), "at most 32 fields"));
}

}  // namespace
}  // namespace lissom::test
