// A game in C as it was written against lissom 0.1.0. What it expects follows from the files beside it.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lissom/lissom.h"

enum { extras = 20, joints = 42 };

static lissom_context* context;

static void expect(bool holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "broken: %s; the last error was: %s\n", what, context ? lissom_error_message(context) : "");
  exit(1);
}
#define EXPECT(condition) expect(condition, #condition)
#define CALL(name, ...) EXPECT(lissom_##name(context, __VA_ARGS__) == LISSOM_OK)

static unsigned char bytes[1 << 20];

static size_t read_file(const char* path) {
  FILE* file = fopen(path, "rb");
  EXPECT(file != NULL);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  return size;
}

static void count_hits(void* user, const lissom_event* event) {
  *(int*)user += strcmp(event->name, "hit") == 0 && event->phase == LISSOM_EVENT_BEGIN;
}

static void run_a_crowd(lissom_graph graph) {
  static lissom_matrix palettes[extras * joints];
  lissom_crowd crowd;
  lissom_character all[extras];
  uint32_t speed, move, effort;
  float speeds[extras];
  int hits = 0;
  const lissom_character_callbacks callbacks = {.event = count_hits, .user = &hits};
  const lissom_play_options options = lissom_default_play_options();
  CALL(graph_find_parameter, graph, "speed", &speed);
  CALL(graph_find_node, graph, "move", &move);
  CALL(graph_find_curve, graph, "effort", &effort);
  CALL(crowd_create, NULL, &crowd);
  CALL(crowd_spawn, crowd, graph, NULL, all, extras);
  for (int i = 0; i < extras; ++i) speeds[i] = (float)i / 4;
  CALL(characters_set, all, extras, speed, speeds);
  CALL(characters_set_skin_target, all, extras, 0, palettes, joints);

  const lissom_character hero = all[8];
  CALL(character_set_callbacks, hero, &callbacks);
  CALL(character_play, hero, "attack", &options);
  for (int frame = 0; frame < 30; ++frame) CALL(crowd_tick, crowd, 1.0F / 60, 0);

  const char* state;
  const float* curves;
  size_t count;
  lissom_montage_status attack;
  lissom_matrix palette[joints];
  CALL(character_state, all[0], move, &state);
  EXPECT(strcmp(state, "idle") == 0);
  CALL(character_state, hero, move, &state);
  CALL(character_montage, hero, "attack", &attack);
  CALL(character_curves, hero, &curves, &count);
  CALL(character_write_skin_matrices, hero, 0, palette, joints);
  EXPECT(strcmp(state, "gait") == 0 && hits == 1 && attack.playing && fabsf(attack.time - 0.5F) < 1e-4F);
  EXPECT(count == 2 && curves[effort] == 0.25F + 2.0F / 8);
  EXPECT(palette[joints - 1].rows[1][3] == palettes[9 * joints - 1].rows[1][3]);

  uint64_t first, again;
  CALL(character_snapshot_size, hero, &count);
  CALL(character_save, hero, bytes, sizeof bytes);
  CALL(crowd_tick, crowd, 1.0F / 60, 0);
  CALL(character_hash, hero, &first);
  CALL(character_restore, hero, bytes, count);
  CALL(character_tick, hero, 1.0F / 60, LISSOM_FRAME_REPLAYED);
  CALL(character_hash, hero, &again);
  EXPECT(first == again);

  CALL(character_destroy, hero);
  EXPECT(lissom_character_tick(context, hero, 0, 0) == LISSOM_BAD_ARGUMENT);
  for (int i = 0; i < extras; ++i) {
    if (i != 8) CALL(character_destroy, all[i]);
  }
  CALL(crowd_destroy, crowd);
}

int main(void) {
  lissom_clip_set emotes;
  lissom_graph graphs[2];
  EXPECT(lissom_context_create(NULL, &context) == LISSOM_OK);
  CALL(clip_set_load_pack, bytes, read_file("emotes.lissom"), &emotes);
  const lissom_graph_options options = {.clip_sets = &emotes, .clip_set_count = 1};
  const size_t size = read_file("every_field.lissom");
  EXPECT(lissom_graph_load_pack(context, bytes, size / 2, &options, &graphs[0]) == LISSOM_BAD_INPUT);
  CALL(graph_load_pack, bytes, size, &options, &graphs[0]);
  CALL(load_graph, "every_field.json", NULL, &graphs[1]);
  for (int i = 0; i < 2; ++i) {
    lissom_graph_info info;
    CALL(graph_describe, graphs[i], &info);
    EXPECT(info.bone_count == 43 && info.node_count == 29 && info.montage_count == 3);
    run_a_crowd(graphs[i]);
  }
  lissom_context_destroy(context);
  return 0;
}
