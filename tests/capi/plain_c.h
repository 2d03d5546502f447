#ifndef LISSOM_TESTS_PLAIN_C_H
#define LISSOM_TESTS_PLAIN_C_H

#include "lissom/lissom.h"

#ifdef __cplusplus
extern "C" {
#endif

/// What a game in C saw.
typedef struct plain_c_game {
  lissom_status status;
  char message[256];
  lissom_matrix last_bone;
  uint64_t hash;
  size_t allocations, allocations_in_frames, bytes_leaked;
} plain_c_game;

/// Loads a pack from memory, plays 60 frames with "speed" at 1, and destroys all that it made. Its allocator
/// refuses after `allowed` allocations.
plain_c_game plain_c_play(const void* pack, size_t size, size_t allowed);

#ifdef __cplusplus
}
#endif

#endif
