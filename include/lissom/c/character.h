// One playing copy of a graph. Include lissom/lissom.h, which has the rules for every call;
// lissom/character.hpp says more about each. While a crowd's frame is open, inputs count from the next frame,
// results are those of the last, and the calls marked "between frames" fail.
#ifndef LISSOM_C_CHARACTER_H
#define LISSOM_C_CHARACTER_H

#include "lissom/c/types.h"

typedef struct lissom_character_options {
  uint32_t max_events;     ///< In one frame; 0 sizes it from the graph.
  uint32_t seed;           ///< For random players and gusts.
  bool local_pose;         ///< Keeps what lissom_character_local_pose gives.
  bool trace;              ///< Keeps what lissom_character_inspect reports.
  bool immediate_update;   ///< Updates inside lissom_crowd_begin.
  bool apply_root_motion;  ///< Moves its own transform by its root motion.
  uint32_t reserved[9];
} lissom_character_options;

/// A hit or a blast: a sudden change in the velocity of simulated bodies. Vectors are in world space.
typedef struct lissom_impulse {
  lissom_world_point position;  ///< Where it strikes. Only `outward` and `radius` need it.
  lissom_vec3 velocity;         ///< What a body gains, in metres a second; at most 1,000.
  float outward;                ///< The metres a second that it gains besides, away from `position`.
  float radius;                 ///< The push fades to nothing at this many metres; 0 does not fade.
  uint32_t reserved[5];
} lissom_impulse;

/// Any of these together; 0 is an ordinary frame.
typedef uint32_t lissom_frame_flags;
enum {
  LISSOM_FRAME_NO_POSES = 1,  ///< Only updates: states, events and root motion come out the same.
  LISSOM_FRAME_REPLAYED = 2   ///< Marks the frame's events.
};

typedef int32_t lissom_event_phase;
enum { LISSOM_EVENT_INSTANT = 0, LISSOM_EVENT_BEGIN = 1, LISSOM_EVENT_END = 2 };

/// The texts last until the character's next frame or reload.
typedef struct lissom_event {
  LISSOM_BORROWED(frame) const char* name;    ///< The runtime's own start with "@".
  LISSOM_BORROWED(frame) const char* source;  ///< The node or montage that it came from.
  LISSOM_BORROWED(frame) const char* detail;  ///< The clip; for the runtime's own, the state or section.
  lissom_character character;
  float weight;
  float time;  ///< Seconds into the update.
  lissom_event_phase phase;
  bool replayed;
  uint16_t play;                            ///< Which play of a montage it came from; 0 for a node's.
  float value;                              ///< The number that the graph gives the event.
  LISSOM_BORROWED(frame) const char* text;  ///< The text that the graph gives it.
#if UINTPTR_MAX == UINT32_MAX
  uint32_t reserved[1];
#endif
} lissom_event;

typedef int32_t lissom_instance_kind;
enum { LISSOM_INSTANCE_LINKED = 0, LISSOM_INSTANCE_MAIN = 1, LISSOM_INSTANCE_POST_PROCESS = 2 };

/// Called on the thread that runs the frame. They may set inputs and play montages on any character, but not
/// create, destroy, tick, reload or restore one. Either may be null.
typedef struct lissom_character_callbacks {
  /// For each graph instance that is about to update. Parameters set here count for this frame.
  void (*update)(
      void* user, lissom_character character, lissom_instance_kind kind, const char* instance, float dt);
  void (*event)(void* user, LISSOM_IN const lissom_event* event);
  void* user;
  uintptr_t reserved[4];
} lissom_character_callbacks;

/// A character on its own. For many, lissom_crowd_spawn is smaller and faster.
LISSOM_C_API lissom_status lissom_character_create(
    lissom_context* context, lissom_graph graph,
    LISSOM_IN LISSOM_OPTIONAL const lissom_character_options* options, LISSOM_OUT lissom_character* out);
/// Between frames.
LISSOM_C_API lissom_status lissom_character_destroy(lissom_context* context, lissom_character character);
/// A new handle to the graph that it plays now.
LISSOM_C_API lissom_status
lissom_character_graph(lissom_context* context, lissom_character character, LISSOM_OUT lissom_graph* out);
/// Null removes them.
LISSOM_C_API lissom_status lissom_character_set_callbacks(
    lissom_context* context, lissom_character character,
    LISSOM_IN LISSOM_OPTIONAL const lissom_character_callbacks* callbacks);

/// One whole frame of this character alone; between frames. `dt` is from 0 to 3,600 seconds.
LISSOM_C_API lissom_status lissom_character_tick(
    lissom_context* context, lissom_character character, float dt, lissom_frame_flags flags);
/// Computes the pose of the state as it is, advancing nothing; between frames.
LISSOM_C_API lissom_status lissom_character_compute_pose(lissom_context* context, lissom_character character);

// Inputs. A value that is not finite, or is of the wrong type, is an error.

/// A flag or a trigger takes any number but 0 as true; 0 does not take a fired trigger back.
LISSOM_C_API lissom_status
lissom_character_set(lissom_context* context, lissom_character character, uint32_t parameter, float value);
LISSOM_C_API lissom_status lissom_character_set_vector(
    lissom_context* context, lissom_character character, uint32_t parameter,
    LISSOM_IN const lissom_vec3* value);
/// For a parameter of any type: all its numbers in a row, a rotation's as x, y, z, w.
LISSOM_C_API lissom_status lissom_character_set_values(
    lissom_context* context, lissom_character character, uint32_t parameter,
    LISSOM_IN_ARRAY(count) const float* values, size_t count);
/// The pointer lasts until the character is reloaded.
LISSOM_C_API lissom_status lissom_character_values(
    lissom_context* context, lissom_character character, uint32_t parameter,
    LISSOM_BORROWED_ARRAY(frame, count) const float** values, LISSOM_OUT size_t* count);
/// A number, a flag and a trigger use `x` alone. Fails for a rotation or an array.
LISSOM_C_API lissom_status lissom_character_get(
    lissom_context* context, lissom_character character, uint32_t parameter, LISSOM_OUT lissom_vec3* out);
LISSOM_C_API lissom_status lissom_character_set_transform(
    lissom_context* context, lissom_character character, LISSOM_IN const lissom_world_transform* transform);
LISSOM_C_API lissom_status lissom_character_transform(
    lissom_context* context, lissom_character character, LISSOM_OUT lissom_world_transform* out);
/// Like setting the transform, but simulated bodies are carried along unchanged.
LISSOM_C_API lissom_status lissom_character_teleport(
    lissom_context* context, lissom_character character, LISSOM_IN const lissom_world_transform* transform);
/// Moves the transform by a jump that they do not feel; other movement in the same frame still swings them.
LISSOM_C_API lissom_status lissom_character_teleport_by(
    lissom_context* context, lissom_character character, LISSOM_IN const lissom_vec3* shift);
/// Pushes simulated bodies when the next pose is due; at most 8 may be waiting. `bone` is LISSOM_NONE for all
/// of them, or picks that bone's body, or else the nearest above it.
LISSOM_C_API lissom_status lissom_character_add_impulse(
    lissom_context* context, lissom_character character, LISSOM_IN const lissom_impulse* impulse,
    uint32_t bone);
LISSOM_C_API lissom_status
lissom_character_reset_dynamics(lissom_context* context, lissom_character character);
LISSOM_C_API lissom_status lissom_character_set_wind(
    lissom_context* context, lissom_character character, LISSOM_IN const lissom_vec3* velocity);
/// Replaces the colliders that simulated bodies meet, beside the crowd's, with a copy of at most 64. The
/// character passes through those that have its `owner`, unless that is 0.
LISSOM_C_API lissom_status lissom_character_set_world(
    lissom_context* context, lissom_character character,
    LISSOM_IN_ARRAY(count) const lissom_world_collider* colliders, size_t count, uint32_t owner);
/// Copies a pose for the `input` nodes of that name.
LISSOM_C_API lissom_status lissom_character_set_input(
    lissom_context* context, lissom_character character, const char* name, lissom_pose pose);
/// Gives the `input` nodes of that name the pose that the character shows now; between frames.
LISSOM_C_API lissom_status
lissom_character_snapshot_pose(lissom_context* context, lissom_character character, const char* input);
/// After lissom_crowd_update: makes the inputs set since the frame began count for this frame's pose.
LISSOM_C_API lissom_status
lissom_character_apply_inputs_now(lissom_context* context, lissom_character character);

typedef int32_t lissom_root_motion_mode;
enum {
  LISSOM_ROOT_MOTION_EVERYTHING = 0,
  LISSOM_ROOT_MOTION_MONTAGES = 1,  ///< That of other clips is discarded.
  LISSOM_ROOT_MOTION_DISCARD = 2,   ///< Taken out of the pose and dropped.
  LISSOM_ROOT_MOTION_OFF = 3        ///< Left in the pose.
};

typedef int32_t lissom_out_of_sight;
enum {
  LISSOM_OUT_OF_SIGHT_UPDATE_ONLY = 0,
  LISSOM_OUT_OF_SIGHT_EVERYTHING = 1,
  LISSOM_OUT_OF_SIGHT_MONTAGES_ONLY = 2,
  LISSOM_OUT_OF_SIGHT_MONTAGES_WITH_POSE = 3,
  LISSOM_OUT_OF_SIGHT_NOTHING = 4
};

/// An update rate's offset that evens out the crowd.
#define LISSOM_SPREAD (-1)

/// Most games want an offset of LISSOM_SPREAD, with interpolation. Those are the other languages' defaults.
typedef struct lissom_update_rate {
  int32_t every;     ///< Updates once in this many frames, from 1 to 255.
  int32_t offset;    ///< Which of them, or LISSOM_SPREAD.
  bool interpolate;  ///< Blends towards the newest pose in between, where false holds it.
  uint32_t reserved[3];
} lissom_update_rate;

LISSOM_C_API lissom_status lissom_character_set_root_motion_mode(
    lissom_context* context, lissom_character character, lissom_root_motion_mode mode);
LISSOM_C_API lissom_status
lissom_character_set_lod(lissom_context* context, lissom_character character, uint32_t lod);
LISSOM_C_API lissom_status
lissom_character_set_visible(lissom_context* context, lissom_character character, bool visible);
LISSOM_C_API lissom_status lissom_character_set_out_of_sight(
    lissom_context* context, lissom_character character, lissom_out_of_sight choice);
/// Between frames. Null means every frame.
LISSOM_C_API lissom_status lissom_character_set_update_rate(
    lissom_context* context, lissom_character character,
    LISSOM_IN LISSOM_OPTIONAL const lissom_update_rate* rate);
LISSOM_C_API lissom_status lissom_character_update_rate(
    lissom_context* context, lissom_character character, LISSOM_OUT lissom_update_rate* out);
/// Rounds its clips' times to `time_step` seconds and its weights to `weight_step`, and takes one pose with
/// all in its crowd that round to the same. A `time_step` of 0 turns that off. Between frames.
LISSOM_C_API lissom_status lissom_character_set_pose_sharing(
    lissom_context* context, lissom_character character, float time_step, float weight_step);
/// From 0 to 1; a crowd's budget slows the least significant first, and never one that is exempt.
LISSOM_C_API lissom_status lissom_character_set_significance(
    lissom_context* context, lissom_character character, float significance, bool exempt);

// Montages, each by the name of a montage or of a clip. The calls that steer one fail if it is not playing.

/// Start from lissom_default_play_options, as zero means something here.
typedef struct lissom_play_options {
  LISSOM_OPTIONAL const char* section;  ///< Starts there, if not null.
  LISSOM_OPTIONAL const char* slot;     ///< For a clip; may be null if the graph has just one slot.
  float rate;                           ///< Times the montage's own.
  float start;                          ///< Seconds into the montage.
  float blend_in, blend_out;            ///< Seconds; below 0 takes the montage's own.
  uint32_t reserved[8];
} lissom_play_options;

typedef struct lissom_montage_status {
  LISSOM_BORROWED(handle) const char* section;  ///< Lasts as long as the character's graph.
  float time, weight;
  bool playing;   ///< False once it is interrupted, though it may still be fading.
  uint16_t play;  ///< Counts the character's plays of any montage from 1. Its events have it too.
  uint32_t reserved[5];
} lissom_montage_status;

typedef int32_t lissom_seek;
enum {
  LISSOM_SEEK_SILENTLY = 0,
  LISSOM_SEEK_PLAYING = 1  ///< The next update covers the stretch, with its events and root motion.
};

/// Any thread.
LISSOM_C_API lissom_play_options lissom_default_play_options(void);
/// Interrupts the one playing in its group.
LISSOM_C_API lissom_status lissom_character_play(
    lissom_context* context, lissom_character character, const char* montage,
    LISSOM_IN LISSOM_OPTIONAL const lissom_play_options* options);
/// Below 0, `blend_out` is the montage's own.
LISSOM_C_API lissom_status lissom_character_stop(
    lissom_context* context, lissom_character character, const char* montage, float blend_out);
LISSOM_C_API lissom_status lissom_character_montage(
    lissom_context* context, lissom_character character, const char* montage,
    LISSOM_OUT lissom_montage_status* out);
/// The root motion that it has yet to give up to its time `until`, or to its end if that is below 0: at full
/// weight, and as its warps would bend it if `warped`. One that is not playing
/// is measured from its start. Between frames, or in a callback.
LISSOM_C_API lissom_status lissom_character_remaining_motion(
    lissom_context* context, lissom_character character, const char* montage, float until, bool warped,
    LISSOM_OUT lissom_root_motion* out);
LISSOM_C_API lissom_status lissom_character_set_montage_rate(
    lissom_context* context, lissom_character character, const char* montage, float rate);
LISSOM_C_API lissom_status lissom_character_seek_montage(
    lissom_context* context, lissom_character character, const char* montage, float time, lissom_seek how);
LISSOM_C_API lissom_status lissom_character_jump_to_section(
    lissom_context* context, lissom_character character, const char* montage, const char* section);
/// An empty `next` ends the montage after `section`.
LISSOM_C_API lissom_status lissom_character_set_next_section(
    lissom_context* context, lissom_character character, const char* montage, const char* section,
    const char* next);
/// Ties a montage's clock to another's until either ends; between frames.
LISSOM_C_API lissom_status lissom_character_follow_montage(
    lissom_context* context, lissom_character character, const char* montage, lissom_character leader,
    const char* leader_montage);

// Nodes; between frames, or in a callback.

/// The name lasts as long as the character's graph.
LISSOM_C_API lissom_status lissom_character_state(
    lissom_context* context, lissom_character character, uint32_t machine,
    LISSOM_BORROWED(character) const char** state);
LISSOM_C_API lissom_status lissom_character_set_state(
    lissom_context* context, lissom_character character, uint32_t machine, const char* state, float duration);
/// Of a node that plays a clip.
LISSOM_C_API lissom_status lissom_character_time(
    lissom_context* context, lissom_character character, uint32_t player, LISSOM_OUT float* time);
LISSOM_C_API lissom_status lissom_character_seek(
    lissom_context* context, lissom_character character, uint32_t player, float time, lissom_seek how);

// Results, in model space. A pointer into the character lasts until its next frame ends or it is reloaded.

/// A matrix for each bone.
LISSOM_C_API lissom_status lissom_character_model_pose(
    lissom_context* context, lissom_character character,
    LISSOM_BORROWED_ARRAY(frame, count) const lissom_matrix** matrices, LISSOM_OUT size_t* count);
/// The pose that goes into the graph's barrier, after lissom_crowd_evaluate_to_barrier; otherwise `count` is
/// 0.
LISSOM_C_API lissom_status lissom_character_barrier_pose(
    lissom_context* context, lissom_character character,
    LISSOM_BORROWED_ARRAY(frame, count) const lissom_matrix** matrices, LISSOM_OUT size_t* count);
/// Copies each bone's transform on its parent. Fails without the `local_pose` option.
LISSOM_C_API lissom_status lissom_character_local_pose(
    lissom_context* context, lissom_character character, LISSOM_OUT_ARRAY(capacity) lissom_transform* out,
    size_t capacity);
/// A value for each of the graph's curves; morph weights are among them.
LISSOM_C_API lissom_status lissom_character_curves(
    lissom_context* context, lissom_character character,
    LISSOM_BORROWED_ARRAY(frame, count) const float** values, LISSOM_OUT size_t* count);
LISSOM_C_API lissom_status lissom_character_socket(
    lissom_context* context, lissom_character character, uint32_t socket, LISSOM_OUT lissom_matrix* out);
LISSOM_C_API lissom_status
lissom_character_bounds(lissom_context* context, lissom_character character, LISSOM_OUT lissom_bounds* out);
/// The motion bone's offset from its rest position.
LISSOM_C_API lissom_status lissom_character_root_translation(
    lissom_context* context, lissom_character character, LISSOM_OUT lissom_vec3* out);
LISSOM_C_API lissom_status lissom_character_root_motion(
    lissom_context* context, lissom_character character, LISSOM_OUT lissom_root_motion* out);
/// A matrix for each of the skin's joints.
LISSOM_C_API lissom_status lissom_character_write_skin_matrices(
    lissom_context* context, lissom_character character, uint32_t skin,
    LISSOM_OUT_ARRAY(capacity) lissom_matrix* out, size_t capacity);
/// Has the workers write them there with every pose, until `capacity` is set to 0; between frames. `out` is
/// not copied: it must stay alive, and is not to be read while a frame is open.
LISSOM_C_API lissom_status lissom_character_set_skin_target(
    lissom_context* context, lissom_character character, uint32_t skin,
    LISSOM_OUT_ARRAY(capacity) LISSOM_KEPT lissom_matrix* out, size_t capacity);
/// Copies the last frame's events, in time order. `count` is set even if the buffer is too short, and a null
/// `out` asks for the count alone.
LISSOM_C_API lissom_status lissom_character_events(
    lissom_context* context, lissom_character character,
    LISSOM_OUT_ARRAY(capacity) LISSOM_OPTIONAL lissom_event* out, size_t capacity, LISSOM_OUT size_t* count);
/// Covers the exact bits of the pose, the curves and the transform.
LISSOM_C_API lissom_status
lissom_character_hash(lissom_context* context, lissom_character character, LISSOM_OUT uint64_t* hash);
LISSOM_C_API lissom_status
lissom_character_size_in_memory(lissom_context* context, lissom_character character, LISSOM_OUT size_t* size);

/// Where a character ends up after a movement; `out` may be `from`. Any thread. Fails on a null pointer.
/// It is for lissom's own convention; see lissom_convention_moved.
LISSOM_C_API lissom_status lissom_moved(
    LISSOM_IN const lissom_world_transform* from, LISSOM_IN const lissom_root_motion* motion,
    LISSOM_OUT lissom_world_transform* out);

// Rollback and reloading; between frames.

LISSOM_C_API lissom_status
lissom_character_snapshot_size(lissom_context* context, lissom_character character, LISSOM_OUT size_t* size);
/// Writes that many bytes, which mean the same on every platform.
LISSOM_C_API lissom_status lissom_character_save(
    lissom_context* context, lissom_character character, LISSOM_OUT_ARRAY(capacity) void* snapshot,
    size_t capacity);
/// Refuses one that is damaged or from another graph. The results stay until the next pose or frame.
LISSOM_C_API lissom_status lissom_character_restore(
    lissom_context* context, lissom_character character, LISSOM_IN_ARRAY(size) const void* snapshot,
    size_t size);
/// Takes a snapshot, and blends what is shown now into its pose over `blend` seconds. Refuses one that is
/// damaged or from another graph. The results stay until the next pose or frame.
LISSOM_C_API lissom_status lissom_character_restore_blended(
    lissom_context* context, lissom_character character, LISSOM_IN_ARRAY(size) const void* snapshot,
    size_t size, float blend);
/// Swaps in another graph, keeping what state it can.
LISSOM_C_API lissom_status
lissom_character_reload(lissom_context* context, lissom_character character, lissom_graph graph);
LISSOM_C_API lissom_status lissom_character_link(
    lissom_context* context, lissom_character character, const char* node, lissom_graph linked);
LISSOM_C_API lissom_status
lissom_character_attach(lissom_context* context, lissom_character character, lissom_clip_set clips);
LISSOM_C_API lissom_status
lissom_character_detach(lissom_context* context, lissom_character character, lissom_clip_set clips);

#endif
