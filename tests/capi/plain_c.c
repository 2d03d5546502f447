#include "plain_c.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct heap {
  plain_c_game* game;
  size_t allowed;
} heap;

// C99 has no aligned allocation, so the block's own address is kept just before the aligned one.
static void* allocate(void* user, size_t size, size_t alignment) {
  const heap* self = user;
  if (self->game->allocations == self->allowed) return NULL;
  char* block = malloc(size + alignment + sizeof(void*));
  if (block == NULL) return NULL;
  self->game->allocations += 1;
  self->game->bytes_leaked += size;
  char* first = block + sizeof(void*);
  void** aligned = (void**)(first + alignment - (uintptr_t)first % alignment);
  aligned[-1] = block;
  return (void*)aligned;
}

static void deallocate(void* user, void* memory, size_t size, size_t alignment) {
  (void)alignment;
  ((heap*)user)->game->bytes_leaked -= size;
  free(((void**)memory)[-1]);
}

#define TRY(call)                           \
  do {                                      \
    const lissom_status status = (call);    \
    if (status != LISSOM_OK) return status; \
  } while (0)

static lissom_status play(lissom_context* context, const void* pack, size_t size, plain_c_game* game) {
  lissom_graph graph;
  lissom_crowd crowd;
  lissom_character characters[3];
  uint32_t speed;
  TRY(lissom_graph_load_pack(context, pack, size, NULL, &graph));
  TRY(lissom_graph_find_parameter(context, graph, "speed", &speed));
  TRY(lissom_crowd_create(context, NULL, &crowd));
  TRY(lissom_crowd_spawn(context, crowd, graph, NULL, characters, 3));
  TRY(lissom_graph_destroy(context, graph));

  const size_t before = game->allocations;
  for (int frame = 0; frame < 60; ++frame) {
    TRY(lissom_character_set(context, characters[0], speed, 1));
    TRY(lissom_crowd_tick(context, crowd, 1.0F / 60, 0));
  }
  game->allocations_in_frames = game->allocations - before;

  const lissom_matrix* bones;
  size_t count;
  TRY(lissom_character_model_pose(context, characters[0], &bones, &count));
  game->last_bone = bones[count - 1];
  TRY(lissom_character_hash(context, characters[0], &game->hash));
  return lissom_character_destroy(context, characters[0]);
}

plain_c_game plain_c_play(const void* pack, size_t size, size_t allowed) {
  plain_c_game game = {0};
  heap memory = {&game, allowed};
  const lissom_context_options options = {.allocator = {allocate, deallocate, &memory}};
  lissom_context* context = NULL;
  game.status = lissom_context_create(&options, &context);
  if (game.status == LISSOM_OK) game.status = play(context, pack, size, &game);
  snprintf(game.message, sizeof game.message, "%s", lissom_error_message(context));
  lissom_context_destroy(context);
  return game;
}
