// Many characters at once. Include lissom/lissom.h, which has the rules for every call.
#ifndef LISSOM_C_CROWD_H
#define LISSOM_C_CROWD_H

#include "lissom/c/character.h"

/// The host's threads. Left zero, all work is done on the calling thread.
typedef struct lissom_parallel_for {
  /// Calls `job(data, i)` once for each `i` below `count`, on any threads and in any order, and returns when
  /// all have. Jobs never wait for one another.
  void (*run)(
      void* user, size_t count, void (*job)(LISSOM_OPAQUE void* data, size_t index),
      LISSOM_OPAQUE void* data);
  void* user;
  size_t workers;  ///< How many jobs can run at once, up to 256; 0 means 1.
} lissom_parallel_for;

typedef struct lissom_crowd_options {
  lissom_parallel_for parallel_for;
  uintptr_t reserved[8];
} lissom_crowd_options;

typedef struct lissom_budget {
  float milliseconds;         ///< Wall time allowed in the crowd's calls each frame; 0 is no budget.
  int32_t slowest;            ///< No character updates less often than once in this many frames; 0 means 16.
  int32_t interpolate_up_to;  ///< Slower characters hold their pose; 0 means 4.
  uint32_t reserved[5];
} lissom_budget;

LISSOM_C_API lissom_status lissom_crowd_create(
    lissom_context* context, LISSOM_IN LISSOM_OPTIONAL const lissom_crowd_options* options,
    LISSOM_OUT lissom_crowd* out);
/// Between frames. Its characters may outlive it.
LISSOM_C_API lissom_status lissom_crowd_destroy(lissom_context* context, lissom_crowd crowd);
/// Makes `count` characters, with seeds that count up from the options'; between frames. Each is in the crowd
/// until it is destroyed.
LISSOM_C_API lissom_status lissom_crowd_spawn(
    lissom_context* context, lissom_crowd crowd, lissom_graph graph,
    LISSOM_IN LISSOM_OPTIONAL const lissom_character_options* options,
    LISSOM_OUT_ARRAY(count) lissom_character* out, size_t count);
LISSOM_C_API lissom_status
lissom_crowd_size(lissom_context* context, lissom_crowd crowd, LISSOM_OUT size_t* size);
/// Between frames. While there is one, it sets the update rates of all but exempt characters.
LISSOM_C_API lissom_status lissom_crowd_set_budget(
    lissom_context* context, lissom_crowd crowd, LISSOM_IN LISSOM_OPTIONAL const lissom_budget* budget);
/// Between frames. Replaces the colliders that all its characters meet with a copy of at most 4,096. They are
/// in no snapshot.
LISSOM_C_API lissom_status lissom_crowd_set_world(
    lissom_context* context, lissom_crowd crowd,
    LISSOM_IN_ARRAY(count) const lissom_world_collider* colliders, size_t count);

/// Runs a whole frame, faster than the separate steps do. It allocates nothing.
LISSOM_C_API lissom_status
lissom_crowd_tick(lissom_context* context, lissom_crowd crowd, float dt, lissom_frame_flags flags);
/// Opens a frame: advances montages, calls the update callbacks and freezes the inputs.
LISSOM_C_API lissom_status
lissom_crowd_begin(lissom_context* context, lissom_crowd crowd, float dt, lissom_frame_flags flags);
/// Optional: runs every update early, so that root motion can be read before poses are computed.
LISSOM_C_API lissom_status lissom_crowd_update(lissom_context* context, lissom_crowd crowd);
/// Optional: evaluates each character as far as its graph's barrier, for lissom_character_barrier_pose.
LISSOM_C_API lissom_status lissom_crowd_evaluate_to_barrier(lissom_context* context, lissom_crowd crowd);
/// The parallel part. Alone among the calls, it may run on another thread while the context's own sets inputs
/// and reads results; so it leaves no message, and fails only for a stale handle or when out of order.
LISSOM_C_API lissom_status lissom_crowd_evaluate(lissom_context* context, lissom_crowd crowd);
/// Swaps the new poses in and delivers events.
LISSOM_C_API lissom_status lissom_crowd_finish(lissom_context* context, lissom_crowd crowd);

// The calls of lissom/c/character.h for `count` characters, each with its own element of the other array: for
// languages in which a call is costly. One that fails names the character's index; those before it were done.

LISSOM_C_API lissom_status lissom_characters_set(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    uint32_t parameter, LISSOM_IN_ARRAY(count) const float* values);
LISSOM_C_API lissom_status lissom_characters_set_vector(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    uint32_t parameter, LISSOM_IN_ARRAY(count) const lissom_vec3* values);
LISSOM_C_API lissom_status lissom_characters_set_transform(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    LISSOM_IN_ARRAY(count) const lissom_world_transform* transforms);
LISSOM_C_API lissom_status lissom_characters_set_lod(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    LISSOM_IN_ARRAY(count) const uint32_t* lods);
LISSOM_C_API lissom_status lissom_characters_set_visible(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    LISSOM_IN_ARRAY(count) const bool* visible);
LISSOM_C_API lissom_status lissom_characters_transform(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    LISSOM_OUT_ARRAY(count) lissom_world_transform* out);
LISSOM_C_API lissom_status lissom_characters_root_motion(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    LISSOM_OUT_ARRAY(count) lissom_root_motion* out);
LISSOM_C_API lissom_status lissom_characters_bounds(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    LISSOM_OUT_ARRAY(count) lissom_bounds* out);

// Here each character has `stride` matrices of `out`, which holds `count * stride`.
LISSOM_C_API lissom_status lissom_characters_write_model_pose(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    LISSOM_OUT_ARRAY(count, stride) lissom_matrix* out, size_t stride);
LISSOM_C_API lissom_status lissom_characters_write_skin_matrices(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    uint32_t skin, LISSOM_OUT_ARRAY(count, stride) lissom_matrix* out, size_t stride);
LISSOM_C_API lissom_status lissom_characters_set_skin_target(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    uint32_t skin, LISSOM_OUT_ARRAY(count, stride) LISSOM_KEPT lissom_matrix* out, size_t stride);
/// Keeps their model poses in `out`, so that they are computed there and never copied, until `stride` is set
/// to 0; between frames. `out` is aligned to 64 bytes, `stride` is a multiple of 4, and no pose is to be read
/// while a frame is open.
LISSOM_C_API lissom_status lissom_characters_set_pose_target(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    LISSOM_OUT_ARRAY(count, stride) LISSOM_KEPT lissom_matrix* out, size_t stride);

/// One character's events after another's. `total` is set even if the buffer is too short, and a null `out`
/// asks for the total alone.
LISSOM_C_API lissom_status lissom_characters_events(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    LISSOM_OUT_ARRAY(capacity) LISSOM_OPTIONAL lissom_event* out, size_t capacity, LISSOM_OUT size_t* total);

#endif
