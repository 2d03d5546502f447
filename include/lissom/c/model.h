// Models: a rig with uncompressed clips, from a file or from the host's arrays. They can be edited,
// retargeted, played by a graph and exported; see docs/own-assets.md. These calls need the authoring library.
// Include lissom/lissom.h, which has the rules for every call.
//
// Bones are numbered as in the model's skeleton. Pointers in what a call gives last until the next call that
// takes the same model.
#ifndef LISSOM_C_MODEL_H
#define LISSOM_C_MODEL_H

#include "lissom/c/authoring.h"
#include "lissom/c/pose.h"

// clang-format off
typedef struct lissom_model { uint32_t id; } lissom_model;
// clang-format on

/// A model with the skeleton's bones, skins and LODs, and no clips yet.
LISSOM_C_API lissom_status
lissom_model_create(lissom_context* context, lissom_skeleton skeleton, LISSOM_OUT lissom_model* out);
/// Reads a glTF, VRM, FBX or BVH file with its meshes. What was guessed goes to the options' `report`.
LISSOM_C_API lissom_status lissom_import_model(
    lissom_context* context, const char* path, LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options,
    LISSOM_OUT lissom_model* out);
/// The same for the model that a graph file or a pack names.
LISSOM_C_API lissom_status lissom_load_model_of(
    lissom_context* context, const char* graph_path,
    LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options, LISSOM_OUT lissom_model* out);
LISSOM_C_API lissom_status lissom_model_destroy(lissom_context* context, lissom_model model);
/// Gives a new handle.
LISSOM_C_API lissom_status
lissom_model_skeleton(lissom_context* context, lissom_model model, LISSOM_OUT lissom_skeleton* out);

typedef struct lissom_model_info {
  LISSOM_BORROWED(call)
  const char* format;  ///< Such as "glTF" or "FBX"; empty for a model that came from no file.
  LISSOM_BORROWED_ARRAY(call, clip_count) const char* const* clip_names;
  size_t clip_count;
  LISSOM_BORROWED_ARRAY(call, curve_count)
  const char* const* curve_names;  ///< Morph targets, and other numbers that the file's clips animate.
  size_t curve_count;
  LISSOM_BORROWED_ARRAY(call, expression_count) const char* const* expression_names;
  size_t expression_count;
  uint32_t bone_count, mesh_count;
  uint32_t reserved[8];
} lissom_model_info;

LISSOM_C_API lissom_status
lissom_model_describe(lissom_context* context, lissom_model model, LISSOM_OUT lissom_model_info* out);
/// The error names the nearest clip.
LISSOM_C_API lissom_status lissom_model_find_clip(
    lissom_context* context, lissom_model model, const char* name, LISSOM_OUT uint32_t* clip);

/// Triangles in the bind pose, either skinned or riding on one bone.
typedef struct lissom_mesh_info {
  LISSOM_BORROWED(call) const char* name;
  uint32_t bone, skin;  ///< Either may be LISSOM_NONE.
  LISSOM_BORROWED_ARRAY(call, vertex_count) const lissom_vec3* positions;
  size_t vertex_count;
  LISSOM_BORROWED_ARRAY(call, normal_count) const lissom_vec3* normals;
  size_t normal_count;  ///< One for each vertex, or none.
  LISSOM_BORROWED_ARRAY(call, index_count) const uint32_t* indices;
  size_t index_count;
  LISSOM_BORROWED_ARRAY(call, weight_count)
  const uint16_t* joints;  ///< Four or eight for each vertex of a skinned mesh, as are the weights.
  LISSOM_BORROWED_ARRAY(call, weight_count) const float* weights;
  size_t weight_count;
  uint32_t reserved[8];
} lissom_mesh_info;

LISSOM_C_API lissom_status lissom_model_mesh(
    lissom_context* context, lissom_model model, uint32_t mesh, LISSOM_OUT lissom_mesh_info* out);

typedef int32_t lissom_interpolation;
enum { LISSOM_INTERPOLATION_LINEAR = 0, LISSOM_INTERPOLATION_STEP = 1, LISSOM_INTERPOLATION_CUBIC = 2 };

/// One animated value, as glTF has it. It holds its first key before it and its last after it.
typedef struct lissom_keys {
  LISSOM_IN_ARRAY(time_count)
  const float* times;  ///< Seconds, never falling. Two keys at one time are a jump.
  size_t time_count;
  /// 1, 3 or 4 numbers a key; for a cubic, the in-tangent, the value and the out-tangent in turn.
  LISSOM_IN_ARRAY(value_count) const float* values;
  size_t value_count;
  lissom_interpolation interpolation;
} lissom_keys;

/// What has no keys stays at rest.
typedef struct lissom_bone_track {
  const char* bone;
  lissom_keys translation, rotation, scale;
} lissom_bone_track;

typedef struct lissom_curve_track {
  const char* name;
  lissom_keys keys;
} lissom_curve_track;

/// An uncompressed clip. Its bones move by `tracks` or by `frames`, not by both.
typedef struct lissom_raw_clip {
  const char* name;
  float duration;    ///< Seconds; 0 takes the time of the last key.
  float loop_start;  ///< Where a loop goes back to; below 0 it is found from the keys.
  LISSOM_IN_ARRAY(track_count) const lissom_bone_track* tracks;
  size_t track_count;
  /// Frame after frame from time 0, each bone's transform on its parent, in the skeleton's order.
  LISSOM_IN_ARRAY(transform_count) const lissom_transform* frames;
  size_t transform_count;
  float fps;  ///< Of `frames`.
  LISSOM_IN_ARRAY(curve_count) const lissom_curve_track* curves;
  size_t curve_count;
  /// Root motion that is not in the pose: how far the character has moved since time 0, and its turn about
  /// the up axis in radians, not wrapped. Both are linear.
  lissom_keys root_translation, root_yaw;
  uint32_t reserved[8];
} lissom_raw_clip;

/// Fails if the name is taken, if a track's bone is not there, or if keys are out of order or not finite.
LISSOM_C_API lissom_status
lissom_model_add_clip(lissom_context* context, lissom_model model, LISSOM_IN const lissom_raw_clip* clip);
/// The clip's keys, as tracks.
LISSOM_C_API lissom_status lissom_model_clip(
    lissom_context* context, lissom_model model, uint32_t clip, LISSOM_OUT lissom_raw_clip* out);
/// Samples the keys themselves, with no compression. The pose is of the model's skeleton.
LISSOM_C_API lissom_status
lissom_model_sample(lissom_context* context, lissom_model model, uint32_t clip, double time, lissom_pose out);
/// Compresses a clip for the model's skeleton, with the options' `tolerance`, `compression` and `progress`.
LISSOM_C_API lissom_status lissom_model_compress(
    lissom_context* context, lissom_model model, uint32_t clip,
    LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options, LISSOM_OUT lissom_clip* out);

typedef struct lissom_clip_loop {
  float start, end;  ///< Seconds.
  float gap;         ///< Metres by which a joint typically differs between the two ends.
} lissom_clip_loop;

/// The part of a take that loops best, with a lap between `shortest` and `longest` seconds; 0 means 0.4
/// and 4.
LISSOM_C_API lissom_status lissom_model_find_loop(
    lissom_context* context, lissom_model model, uint32_t clip, float shortest, float longest,
    LISSOM_OUT lissom_clip_loop* out);

typedef int32_t lissom_travel;
enum {
  LISSOM_TRAVEL_KEEP = 0,         ///< It stays in the pose.
  LISSOM_TRAVEL_ROOT_MOTION = 1,  ///< It becomes root motion, with the turn about the up axis.
  LISSOM_TRAVEL_IN_PLACE = 2      ///< It is thrown away, and the turn stays in the pose.
};

/// The edits are made in this order; lissom/clip_edit.hpp says more about each.
typedef struct lissom_clip_edit {
  LISSOM_OPTIONAL const char*
      motion_bone;   ///< Null takes the topmost bone that travels in any of the model's clips.
  float start, end;  ///< Keeps this part, in seconds; an `end` of 0 is the clip's end.
  bool center;       ///< Starts over the rest position, facing as at rest.
  lissom_travel travel;
  bool turn;            ///< In place, the turn is thrown away too.
  bool vertical;        ///< The travel includes the bone's rise and fall.
  bool close_loop;      ///< Makes the last pose equal the first.
  bool keep_turn;       ///< With root motion, the turn stays in the pose.
  float close_seconds;  ///< The difference is spread over this many; 0 is the whole clip.
  uint32_t reserved[8];
} lissom_clip_edit;

LISSOM_C_API lissom_status lissom_model_edit_clip(
    lissom_context* context, lissom_model model, uint32_t clip, LISSOM_IN const lissom_clip_edit* edit);

typedef struct lissom_name_pair {
  const char* target;
  const char* source;
} lissom_name_pair;

typedef int32_t lissom_translation_mode;
enum {
  LISSOM_TRANSLATION_ANIMATION = 0,  ///< The clip's, as it is.
  LISSOM_TRANSLATION_SKELETON = 1,   ///< The target's rest pose.
  LISSOM_TRANSLATION_SCALED = 2,     ///< The clip's, times the ratio of the bone's two rest lengths.
  LISSOM_TRANSLATION_RELATIVE = 3,   ///< The target's rest, plus the clip's offset from the source's rest.
  LISSOM_TRANSLATION_ORIENT_AND_SCALE = 4  ///< Scaled, and turned as the bone's two rest directions differ.
};

typedef struct lissom_translation_rule {
  const char* bone;  ///< The target's; "*" stands for the others.
  lissom_translation_mode mode;
} lissom_translation_rule;

typedef struct lissom_bone_offset {
  const char* bone;  ///< The target's, or a part of the body.
  lissom_quat turn;  ///< About the bone's own axes.
} lissom_bone_offset;

/// lissom/retarget.hpp and docs/retargeting.md say more about each.
typedef struct lissom_retarget_options {
  LISSOM_OPTIONAL const char* prefix;  ///< Goes before the name of each clip; may be null.
  /// Corrections to the guessed map. An empty `source` leaves the target's bone at rest.
  LISSOM_IN_ARRAY(map_count) const lissom_name_pair* map;
  size_t map_count;
  LISSOM_IN_ARRAY(translation_count)
  const lissom_translation_rule* translation;  ///< Any entry makes the rigs be matched by name.
  size_t translation_count;
  LISSOM_IN_ARRAY(offset_count) const lissom_bone_offset* offsets;
  size_t offset_count;
  LISSOM_IN_ARRAY(curve_count) const lissom_name_pair* curves;
  size_t curve_count;
  lissom_model rig;  ///< The rig that the clips were made on, if their own file lacks its rest pose.
  /// A model whose clip `reference_clip` stands upright at `reference_time`, in place of the rest pose.
  lissom_model reference;
  uint32_t reference_clip;
  float reference_time;  ///< Seconds.
  bool contacts;         ///< Adds the source's foot contacts, as curves.
  uint32_t reserved[9];
} lissom_retarget_options;

typedef int32_t lissom_retarget_method;
enum { LISSOM_RETARGET_SAME_RIG = 0, LISSOM_RETARGET_BY_NAME = 1, LISSOM_RETARGET_BY_POSE = 2 };

typedef struct lissom_retarget_info {
  lissom_retarget_method method;
  uint32_t first_clip, clip_count;                                        ///< The model's new clips.
  LISSOM_BORROWED_ARRAY(call, pair_count) const lissom_name_pair* pairs;  ///< The bones that were matched.
  size_t pair_count;
  LISSOM_BORROWED_ARRAY(call, warning_count)
  const char* const* warnings;  ///< Where the posture is far from the source's, or planted feet slide.
  size_t warning_count;
  uint32_t reserved[8];
} lissom_retarget_info;

/// Brings all of `source`'s clips onto the model's bones, and adds them to it. Fails if a name is taken.
LISSOM_C_API lissom_status lissom_model_retarget(
    lissom_context* context, lissom_model model, lissom_model source,
    LISSOM_IN LISSOM_OPTIONAL const lissom_retarget_options* options, LISSOM_OUT lissom_retarget_info* out);

/// Loads a graph that plays the model's clips on its skeleton: the text needs no `model`.
LISSOM_C_API lissom_status lissom_model_parse_graph(
    lissom_context* context, lissom_model model, const char* json,
    LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options, LISSOM_OUT lissom_graph* out);
/// The same for a skeleton, with compressed clips from the options' `clip_sets`. A pack of the graph holds
/// none of those.
LISSOM_C_API lissom_status lissom_skeleton_parse_graph(
    lissom_context* context, lissom_skeleton skeleton, const char* json,
    LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options, LISSOM_OUT lissom_graph* out);
/// The text of a graph that runs as it is, as `lissom new` writes it. `model_path` becomes its "model"; null
/// makes it for lissom_model_parse_graph. If `takes` is not null, the graph does motion matching on that
/// file, folder or pattern, whose clips have those names.
LISSOM_C_API lissom_status lissom_model_starter_graph(
    lissom_context* context, lissom_model model, LISSOM_OPTIONAL const char* model_path,
    LISSOM_OPTIONAL const char* takes,
    LISSOM_IN_ARRAY(take_count) LISSOM_OPTIONAL const char* const* take_names, size_t take_count,
    LISSOM_OUT lissom_buffer* out);

/// An animation as frames at a steady rate, from time 0.
typedef struct lissom_recording {
  const char* name;
  double fps;
  LISSOM_IN_ARRAY(frame_count)
  const lissom_transform* placements;  ///< Where the model is in the world in each frame.
  size_t frame_count;
  LISSOM_IN_ARRAY(transform_count)
  const lissom_transform* poses;  ///< Frame after frame, each bone's transform on its parent.
  size_t transform_count;
  LISSOM_IN_ARRAY(curve_count) const char* const* curve_names;
  size_t curve_count;
  LISSOM_IN_ARRAY(value_count) const float* curve_values;  ///< Frame after frame, a value for each name.
  size_t value_count;
  uint32_t reserved[8];
} lissom_recording;

/// The bytes of a GLB file whose only animation is `recording`, which may be null.
LISSOM_C_API lissom_status lissom_model_export_glb(
    lissom_context* context, lissom_model model, LISSOM_IN LISSOM_OPTIONAL const lissom_recording* recording,
    LISSOM_OUT lissom_buffer* out);

typedef struct lissom_bake_options {
  LISSOM_OPTIONAL const char* name;  ///< Of the animation; may be null.
  double fps;                        ///< 0 means 60.
  double seconds;                    ///< The time of the last frame; 0 means 1.
  lissom_model model;                ///< What is exported. Zero exports the graph's skeleton, with no meshes.
  lissom_script script;              ///< May be zero. Unless it has a path, root motion moves the character.
  uint32_t seed;
  uint32_t reserved[9];
} lissom_bake_options;

/// Plays the graph, and gives the bytes of a GLB file with that run as its animation, as `lissom bake` does.
LISSOM_C_API lissom_status lissom_bake(
    lissom_context* context, lissom_graph graph, LISSOM_IN LISSOM_OPTIONAL const lissom_bake_options* options,
    LISSOM_OUT lissom_buffer* out);

#endif
