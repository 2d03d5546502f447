// What a game in C gained with lissom 0.2.0. The game is Z-up and in centimetres.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lissom/lissom.h"

static lissom_context* context;

static void expect(bool holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "broken: %s; the last error was: %s\n", what, context ? lissom_error_message(context) : "");
  exit(1);
}
#define EXPECT(condition) expect(condition, #condition)
#define CALL(name, ...) EXPECT(lissom_##name(context, __VA_ARGS__) == LISSOM_OK)

static void lift(void* user, const lissom_node_pass* pass) {
  lissom_transform local;
  (void)user;
  EXPECT(lissom_node_bone(pass, pass->values[1].bone, &local) == LISSOM_OK);
  local.translation.y += 0.05F;  // Nodes work in lissom's own convention.
  EXPECT(lissom_node_set_bone(pass, pass->values[1].bone, &local) == LISSOM_OK);
}

static void brings_its_own_assets(void) {
  const lissom_node_field fields[] = {{.key = "input", .kind = LISSOM_FIELD_INPUT},
                                      {.key = "bone", .kind = LISSOM_FIELD_BONE, .required = true}};
  const lissom_node_type type = {.name = "lift", .fields = fields, .field_count = 2, .evaluate = lift};
  CALL(register_node, &type);

  const char* const names[] = {"tip", "base"};
  const uint32_t parents[] = {1, LISSOM_NONE};
  const lissom_transform rest[] = {{{30, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                   {{0, 0, 100}, {0, 0, 0, 1}, {1, 1, 1}}};
  const lissom_skeleton_arrays arrays = {.names = names, .parents = parents, .rest = rest, .bone_count = 2};
  const float times[] = {0, 1}, reach[] = {30, 0, 0, 50, 0, 0};
  const lissom_bone_track track = {.bone = "tip",
                                   .translation = {times, 2, reach, 6, LISSOM_INTERPOLATION_LINEAR}};
  const lissom_raw_clip clip = {.name = "reach", .tracks = &track, .track_count = 1};
  lissom_skeleton skeleton;
  lissom_model model;
  lissom_graph graph;
  CALL(skeleton_create, &arrays, &skeleton);
  CALL(model_create, skeleton, &model);
  CALL(model_add_clip, model, &clip);
  CALL(model_parse_graph, model,
       "{\"format\": 1, \"output\": \"b\", \"nodes\": {\"a\": {\"type\": \"clip\", \"clip\": \"reach\"},"
       "\"b\": {\"type\": \"lift\", \"input\": \"a\", \"bone\": \"tip\"}}}",
       NULL, &graph);

  const lissom_character_options options = {.local_pose = true};
  const lissom_pose_layout layout = {.translation = {0, sizeof(lissom_vec3), 0}};
  lissom_character character;
  lissom_vec3 places[2];
  CALL(character_create, graph, &options, &character);
  CALL(character_tick, character, 0.5F, 0);
  CALL(characters_write_local_poses, &character, 1, &layout, places, sizeof places);
  EXPECT(fabsf(places[0].x - 40) < 0.05F && fabsf(places[0].z - 5) < 0.05F &&
         fabsf(places[1].z - 100) < 0.05F);
}

static void lunges_over_a_network(void) {
  static unsigned char bytes[1 << 20];
  FILE* file = fopen("every_field.lissom", "rb");
  EXPECT(file != NULL);
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  const lissom_character_options options = {.apply_root_motion = true};
  const float target[] = {200, -100, 0};
  lissom_graph graph;
  lissom_character server, client;
  uint32_t parameter, acknowledged;
  CALL(graph_load_pack, bytes, size, NULL, &graph);
  CALL(graph_find_parameter, graph, "target", &parameter);
  CALL(character_create, graph, &options, &server);
  CALL(character_create, graph, &options, &client);
  CALL(character_start_sending, server, true);
  CALL(character_start_receiving, client, 0, 0, true);
  CALL(character_set_values, server, parameter, target, 3);
  CALL(character_play, server, "lunge", NULL);
  for (int frame = 0; frame < 54; ++frame) CALL(character_tick, server, 1.0F / 60, LISSOM_FRAME_NO_POSES);

  lissom_world_transform place;
  uint64_t sent, received;
  CALL(character_write_packet, server, 0, bytes, sizeof bytes, &size);
  CALL(character_read_packet, client, bytes, size, &acknowledged);
  CALL(character_restore_received, client, 0);
  CALL(character_state_hash, server, &sent);
  CALL(character_state_hash, client, &received);
  CALL(character_transform, client, &place);
  EXPECT(sent == received && fabs(place.position.x - 200) < 0.2 && fabs(place.position.y + 100) < 0.2);
}

int main(void) {
  const lissom_convention convention = lissom_convention_unreal();
  const lissom_context_options options = {.convention = &convention};
  EXPECT(lissom_context_create(&options, &context) == LISSOM_OK);
  brings_its_own_assets();
  lunges_over_a_network();
  lissom_context_destroy(context);
  return 0;
}
