// The host's own skeletons and stored clips, and poses in the host's own layout; see docs/own-assets.md.
// Include lissom/lissom.h, which has the rules for every call.
#ifndef LISSOM_C_ASSETS_H
#define LISSOM_C_ASSETS_H

#include "lissom/c/pose.h"

typedef struct lissom_skin_arrays {
  LISSOM_OPTIONAL const char* name;
  LISSOM_IN_ARRAY(joint_count) const uint16_t* joints;  ///< The bone of each joint.
  LISSOM_IN_ARRAY(joint_count) const lissom_matrix* inverse_binds;
  size_t joint_count;
} lissom_skin_arrays;

/// Bones may come in any order, and every pose keeps that order.
typedef struct lissom_skeleton_arrays {
  LISSOM_IN_ARRAY(bone_count) const char* const* names;      ///< Unique in the skeleton.
  LISSOM_IN_ARRAY(bone_count) const uint32_t* parents;       ///< LISSOM_NONE for a root.
  LISSOM_IN_ARRAY(bone_count) const lissom_transform* rest;  ///< Each on its parent.
  /// May be null. Around the vertices that each bone moves, in its own space; all zeros if it moves none.
  LISSOM_IN_ARRAY(bone_count) LISSOM_OPTIONAL const lissom_bounds* bounds;
  /// May be null. The LOD from which each bone and all below it stay at rest; 0 if there is none.
  LISSOM_IN_ARRAY(bone_count) LISSOM_OPTIONAL const uint32_t* dropped_at_lod;
  size_t bone_count;
  LISSOM_IN_ARRAY(skin_count) const lissom_skin_arrays* skins;
  size_t skin_count;
  lissom_vec3 forward;  ///< The way that the rest pose faces. Zeros find it from the bones' names.
  uint32_t reserved[9];
} lissom_skeleton_arrays;

LISSOM_C_API lissom_status lissom_skeleton_create(
    lissom_context* context, LISSOM_IN const lissom_skeleton_arrays* arrays, LISSOM_OUT lissom_skeleton* out);

/// The whole clip, to store in a file of your own. The bytes are the same on every platform, and last as long
/// as the handle.
LISSOM_C_API lissom_status lissom_clip_bytes(
    lissom_context* context, lissom_clip clip, LISSOM_BORROWED_ARRAY(clip, size) const void** data,
    LISSOM_OUT size_t* size);
/// Checks those bytes in full. Fails if they are damaged or for another skeleton.
LISSOM_C_API lissom_status lissom_clip_load(
    lissom_context* context, lissom_skeleton skeleton, LISSOM_IN_ARRAY(size) const void* data, size_t size,
    LISSOM_OUT lissom_clip* out);
/// Fails if there are none, if two share a name, or if their skeletons differ.
LISSOM_C_API lissom_status lissom_clip_set_create(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_clip* clips, size_t count,
    LISSOM_OUT lissom_clip_set* out);

/// Where translations, rotations or scales go in a buffer, in bytes. Nothing needs to be aligned.
typedef struct lissom_pose_channel {
  size_t offset;            ///< Of the first character's first bone.
  size_t bone_stride;       ///< From one bone to the next; 0 leaves the channel out.
  size_t character_stride;  ///< From one character to the next; 0 means `bone_stride` times the bones.
} lissom_pose_channel;

/// A null layout means an array of lissom_transform, in the skeleton's order.
typedef struct lissom_pose_layout {
  lissom_pose_channel translation, rotation, scale;
  /// The skeleton's bone for each of the host's; at LISSOM_NONE the buffer is left as it is. With none, all
  /// the skeleton's bones come in their order.
  LISSOM_IN_ARRAY(bone_count) const uint32_t* bones;
  size_t bone_count;
  bool doubles;  ///< Numbers are doubles, not floats.
  bool w_first;  ///< A rotation is w, x, y, z, not x, y, z, w.
  uint32_t reserved[7];
} lissom_pose_layout;

/// Writes each bone's transform on its parent. The characters need the `local_pose` option and one skeleton.
/// It allocates nothing.
LISSOM_C_API lissom_status lissom_characters_write_local_poses(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters, size_t count,
    LISSOM_IN LISSOM_OPTIONAL const lissom_pose_layout* layout, LISSOM_OUT_ARRAY(size) void* out,
    size_t size);
/// The same for one pose.
LISSOM_C_API lissom_status lissom_pose_write(
    lissom_context* context, lissom_pose pose, LISSOM_IN LISSOM_OPTIONAL const lissom_pose_layout* layout,
    LISSOM_OUT_ARRAY(size) void* out, size_t size);

/// What lissom_add_layer must apply to `base` to get `pose`. `out` may be either.
LISSOM_C_API lissom_status
lissom_difference(lissom_context* context, lissom_pose pose, lissom_pose base, lissom_pose out);
/// Applies a difference to `base` in place. The weight may be negative or above 1.
LISSOM_C_API lissom_status
lissom_add_layer(lissom_context* context, lissom_pose base, lissom_pose difference, float weight);
/// Linear blend skinning of `count` positions in place, by skin matrices. Each vertex has an equal share of
/// the joints and weights.
LISSOM_C_API lissom_status lissom_skin_vertices(
    lissom_context* context, LISSOM_IN_ARRAY(matrix_count) const lissom_matrix* matrices, size_t matrix_count,
    LISSOM_IN_ARRAY(weight_count) const uint16_t* joints, LISSOM_IN_ARRAY(weight_count) const float* weights,
    size_t weight_count, LISSOM_INOUT_ARRAY(count) lissom_vec3* positions, size_t count);

#endif
