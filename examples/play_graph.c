// play_graph.cpp in C99, from a pack and with the runtime library alone.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lissom/lissom.h"

enum { max_joints = 256 };

static lissom_context* context;

static void must(lissom_status status) {
  if (status == LISSOM_OK) return;
  fprintf(stderr, "%s\n", lissom_error_message(context));
  exit(1);
}

static lissom_graph load_pack(const char* path) {
  static char pack[16 << 20];
  FILE* file = fopen(path, "rb");
  if (file == NULL) {
    perror(path);
    exit(1);
  }
  const size_t size = fread(pack, 1, sizeof pack, file);
  fclose(file);

  lissom_graph graph;
  must(lissom_graph_load_pack(context, pack, size, NULL, &graph));
  return graph;
}

static uint32_t armed;

static void on_event(void* user, const lissom_event* event) {
  printf("frame %d: %s\n", *(const int*)user, event->name);
  if (strcmp(event->name, "grab") == 0) must(lissom_character_set(context, event->character, armed, 1));
}

int main(int argc, char** argv) {
  must(lissom_context_create(NULL, &context));
  const lissom_graph graph = load_pack(argc > 1 ? argv[1] : "hero.lissom");
  uint32_t speed, hand;
  must(lissom_graph_find_parameter(context, graph, "speed", &speed));
  must(lissom_graph_find_parameter(context, graph, "armed", &armed));
  lissom_skeleton skeleton;
  must(lissom_graph_skeleton(context, graph, &skeleton));
  must(lissom_skeleton_find(context, skeleton, "hand_r", &hand));
  lissom_character hero;
  must(lissom_character_create(context, graph, NULL, &hero));
  int frame = 0;
  const lissom_character_callbacks callbacks = {.event = on_event, .user = &frame};
  must(lissom_character_set_callbacks(context, hero, &callbacks));

  for (; frame < 60; ++frame) {
    must(lissom_character_set(context, hero, speed, 4));
    if (frame == 20) must(lissom_character_play(context, hero, "switch_weapon", NULL));
    must(lissom_character_tick(context, hero, 1.0F / 60, 0));

    lissom_matrix skin[max_joints];  // A renderer uploads these matrices.
    must(lissom_character_write_skin_matrices(context, hero, 0, skin, max_joints));
  }

  const lissom_matrix* bones;
  size_t bone_count;
  uint64_t hash;
  must(lissom_character_model_pose(context, hero, &bones, &bone_count));
  must(lissom_character_hash(context, hero, &hash));
  printf("the hand is at %.3f %.3f %.3f\n", bones[hand].rows[0][3], bones[hand].rows[1][3],
         bones[hand].rows[2][3]);
  printf("hash %016" PRIx64 "\n", hash);

  lissom_context_destroy(context);  // This destroys every handle too.
  return 0;
}
