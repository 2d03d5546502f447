// An engine's own skeleton, clip, node and pose struct, in C99. The engine is Z-up and in centimetres.
#include <stdio.h>
#include <stdlib.h>

#include "lissom/lissom.h"

enum { hand, body, arm, bone_count };
enum { crowd_size = 3 };

typedef struct engine_joint {
  lissom_quat rotation;
  lissom_vec3 position;
  uint32_t flags;
} engine_joint;

static lissom_context* context;

static void must(lissom_status status) {
  if (status == LISSOM_OK) return;
  fprintf(stderr, "%s\n", lissom_error_message(context));
  exit(1);
}

// The arm reaches out by 20 cm in a second, while root motion carries the character 100 cm forward.
static lissom_model make_model(void) {
  const char* const names[] = {"hand", "body", "arm"};
  const uint32_t parents[] = {arm, LISSOM_NONE, body};
  const lissom_transform rest[] = {{{30, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                   {{0, 0, 100}, {0, 0, 0, 1}, {1, 1, 1}},
                                   {{0, 20, 40}, {0, 0, 0, 1}, {1, 1, 1}}};
  const lissom_skeleton_arrays arrays = {
      .names = names, .parents = parents, .rest = rest, .bone_count = bone_count};
  lissom_skeleton skeleton;
  lissom_model model;
  must(lissom_skeleton_create(context, &arrays, &skeleton));
  must(lissom_model_create(context, skeleton, &model));

  const float times[] = {0, 1}, reach[] = {30, 0, 0, 50, 0, 0}, travel[] = {0, 0, 0, 100, 0, 0};
  const lissom_bone_track track = {.bone = "hand",
                                   .translation = {times, 2, reach, 6, LISSOM_INTERPOLATION_LINEAR}};
  const lissom_raw_clip clip = {.name = "reach",
                                .tracks = &track,
                                .track_count = 1,
                                .root_translation = {times, 2, travel, 6, LISSOM_INTERPOLATION_LINEAR}};
  must(lissom_model_add_clip(context, model, &clip));
  return model;
}

// The node "stretch" moves a bone further from its parent.
enum { stretch_input, stretch_bone, stretch_factor, stretch_field_count };

static void stretch(void* user, const lissom_node_pass* pass) {
  (void)user;
  const uint32_t bone = pass->values[stretch_bone].bone;
  const float factor = pass->values[stretch_factor].number;
  lissom_transform local;
  if (lissom_node_bone(pass, bone, &local) != LISSOM_OK) return;
  local.translation.x *= factor;
  local.translation.y *= factor;
  local.translation.z *= factor;
  lissom_node_set_bone(pass, bone, &local);
}

static void register_stretch(void) {
  const lissom_node_field fields[] = {{.key = "input", .kind = LISSOM_FIELD_INPUT},
                                      {.key = "bone", .kind = LISSOM_FIELD_BONE, .required = true},
                                      {.key = "factor", .kind = LISSOM_FIELD_NUMBER, .initial = {1, 0, 0}}};
  const lissom_node_type type = {
      .name = "stretch", .fields = fields, .field_count = stretch_field_count, .evaluate = stretch};
  must(lissom_register_node(context, &type));
}

static const char graph_text[] =
    "{ \"format\": 1, \"parameters\": { \"length\": 1 }, \"output\": \"long\", \"nodes\": {"
    "  \"play\": { \"type\": \"clip\", \"clip\": \"reach\" },"
    "  \"long\": { \"type\": \"stretch\", \"input\": \"play\", \"bone\": \"hand\", \"factor\": \"length\" } "
    "} }";

int main(void) {
  const lissom_convention convention = lissom_convention_unreal();
  const lissom_context_options context_options = {.convention = &convention};
  must(lissom_context_create(&context_options, &context));
  register_stretch();
  lissom_graph graph;
  uint32_t length;
  must(lissom_model_parse_graph(context, make_model(), graph_text, NULL, &graph));
  must(lissom_graph_find_parameter(context, graph, "length", &length));

  const lissom_character_options options = {.local_pose = true};
  const float lengths[crowd_size] = {1, 1.5F, 2};
  lissom_crowd crowd;
  lissom_character characters[crowd_size];
  must(lissom_crowd_create(context, NULL, &crowd));
  must(lissom_crowd_spawn(context, crowd, graph, &options, characters, crowd_size));
  must(lissom_characters_set(context, characters, crowd_size, length, lengths));
  must(lissom_crowd_tick(context, crowd, 0.5F, 0));

  const lissom_pose_layout layout = {
      .translation = {offsetof(engine_joint, position), sizeof(engine_joint), 0},
      .rotation = {offsetof(engine_joint, rotation), sizeof(engine_joint), 0}};
  engine_joint joints[crowd_size][bone_count];
  lissom_root_motion motions[crowd_size];
  must(lissom_characters_write_local_poses(context, characters, crowd_size, &layout, joints, sizeof joints));
  must(lissom_characters_root_motion(context, characters, crowd_size, motions));
  for (int i = 0; i < crowd_size; ++i)
    printf("moved %.0f cm, and reaches %.0f cm\n", motions[i].translation.x, joints[i][hand].position.x);
  lissom_context_destroy(context);
  return 0;
}
