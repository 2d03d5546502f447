// Skeletons, clips and poses, with no graph. Include lissom/lissom.h, which has the rules for every call.
// Bones are always in the skeleton's own order. Pointers in an info struct last as long as the handle does.
#ifndef LISSOM_C_POSE_H
#define LISSOM_C_POSE_H

#include "lissom/c/types.h"

typedef struct lissom_skeleton_info {
  uint64_t fingerprint;  ///< Equal for skeletons that can share clips and graphs.
  uint32_t bone_count, skin_count, lod_count;
  lissom_vec3 forward;  ///< The way that the rest pose faces: a unit vector on the ground.
  uint32_t reserved[4];
} lissom_skeleton_info;

typedef struct lissom_bone_info {
  LISSOM_BORROWED(handle) const char* name;
  uint32_t parent;     ///< LISSOM_NONE for a root. It may come after its children.
  uint32_t lod_count;  ///< The levels below this one animate it.
  lissom_transform rest;
  lissom_bounds bounds;  ///< Around the vertices that the bone moves, in its own space; may be empty.
  uint32_t reserved[4];
} lissom_bone_info;

typedef struct lissom_skin_info {
  LISSOM_BORROWED(handle) const char* name;
  LISSOM_BORROWED_ARRAY(handle, joint_count) const uint16_t* joints;              ///< The bone of each joint.
  LISSOM_BORROWED_ARRAY(handle, joint_count) const lissom_matrix* inverse_binds;  ///< One for each joint.
  uint32_t joint_count;
  uint32_t reserved[5];
} lissom_skin_info;

LISSOM_C_API lissom_status lissom_skeleton_destroy(lissom_context* context, lissom_skeleton skeleton);
LISSOM_C_API lissom_status lissom_skeleton_describe(
    lissom_context* context, lissom_skeleton skeleton, LISSOM_OUT lissom_skeleton_info* out);
LISSOM_C_API lissom_status lissom_skeleton_bone(
    lissom_context* context, lissom_skeleton skeleton, uint32_t bone, LISSOM_OUT lissom_bone_info* out);
LISSOM_C_API lissom_status lissom_skeleton_skin(
    lissom_context* context, lissom_skeleton skeleton, uint32_t skin, LISSOM_OUT lissom_skin_info* out);
LISSOM_C_API lissom_status lissom_skeleton_find(
    lissom_context* context, lissom_skeleton skeleton, const char* name, LISSOM_OUT uint32_t* bone);

typedef struct lissom_clip_info {
  LISSOM_BORROWED(handle) const char* name;
  size_t size_in_memory;
  float duration;
  float error;  ///< The worst that compression measured, in metres.
  uint32_t curve_count;
  bool has_root_motion;
  float loop_start;  ///< Where a loop goes back to: 0, or the time of a late first key.
  uint32_t reserved[3];
} lissom_clip_info;

LISSOM_C_API lissom_status lissom_clip_destroy(lissom_context* context, lissom_clip clip);
LISSOM_C_API lissom_status
lissom_clip_describe(lissom_context* context, lissom_clip clip, LISSOM_OUT lissom_clip_info* out);
/// The time is clamped to the clip. Here and below, all poses and clips must be of one skeleton.
LISSOM_C_API lissom_status
lissom_clip_sample(lissom_context* context, lissom_clip clip, float time, lissom_pose out);
LISSOM_C_API lissom_status lissom_clip_curve_name(
    lissom_context* context, lissom_clip clip, uint32_t curve, LISSOM_BORROWED(clip) const char** name);
LISSOM_C_API lissom_status lissom_clip_sample_curve(
    lissom_context* context, lissom_clip clip, uint32_t curve, float time, LISSOM_OUT float* value);
/// How far the clip has carried the character since its time 0.
LISSOM_C_API lissom_status lissom_clip_sample_root(
    lissom_context* context, lissom_clip clip, float time, LISSOM_OUT lissom_root_motion* out);

/// A local-space pose, at first the rest pose.
LISSOM_C_API lissom_status
lissom_pose_create(lissom_context* context, lissom_skeleton skeleton, LISSOM_OUT lissom_pose* out);
LISSOM_C_API lissom_status lissom_pose_destroy(lissom_context* context, lissom_pose pose);
/// Copies out a transform for each bone.
LISSOM_C_API lissom_status lissom_pose_get(
    lissom_context* context, lissom_pose pose, LISSOM_OUT_ARRAY(capacity) lissom_transform* out,
    size_t capacity);
/// Takes a finite transform for each bone, and normalises the rotations.
LISSOM_C_API lissom_status lissom_pose_set(
    lissom_context* context, lissom_pose pose, LISSOM_IN_ARRAY(count) const lissom_transform* bones,
    size_t count);

/// The weighted mean of up to 16 poses, of which `out` may be one. Fails if no weight is above 0.
LISSOM_C_API lissom_status lissom_blend(
    lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_pose* poses,
    LISSOM_IN_ARRAY(count) const float* weights, size_t count, lissom_pose out);
/// Blends `layer` over `base` in place, by `weight` times `mask`, which is null or has a number for each
/// bone.
LISSOM_C_API lissom_status lissom_blend_layer(
    lissom_context* context, lissom_pose base, lissom_pose layer, float weight,
    LISSOM_IN_ARRAY(mask_count) LISSOM_OPTIONAL const float* mask, size_t mask_count);
/// Writes a matrix for each bone.
LISSOM_C_API lissom_status lissom_to_model_space(
    lissom_context* context, lissom_pose pose, LISSOM_OUT_ARRAY(capacity) lissom_matrix* out,
    size_t capacity);
/// From a model-space matrix for each bone, writes a matrix for each of the skin's joints.
LISSOM_C_API lissom_status lissom_skin_matrices(
    lissom_context* context, lissom_skeleton skeleton, uint32_t skin,
    LISSOM_IN_ARRAY(count) const lissom_matrix* model, size_t count,
    LISSOM_OUT_ARRAY(capacity) lissom_matrix* out, size_t capacity);

// Inverse kinematics. Start each struct from its `lissom_default_` call, which any thread may make. Points
// are in model space, and a weight goes from the pose as it is at 0 to the full effect at 1. `miss` may be
// null.

typedef struct lissom_two_bone_ik_options {
  uint32_t end;    ///< The hand or foot.
  uint32_t joint;  ///< The elbow or knee. LISSOM_NONE takes the end's parent, passing over twist bones.
  uint32_t root;   ///< The shoulder or hip joint. LISSOM_NONE takes the joint's parent, likewise.
  lissom_vec3 target;
  lissom_vec3 pole;     ///< What the joint points at.
  bool has_pole;        ///< Needed only for a pole of zeros. With no pole, it bends as the pose does.
  bool keeps_rotation;  ///< The end keeps its rotation in model space. False keeps that on its parent.
  float softness;       ///< The last part of the reach, from 0 to 1, over which it eases into straight.
  float stretch;        ///< The most that the limb's length is multiplied by, from 1 to 10.
  float weight;
  uint32_t reserved[8];
} lissom_two_bone_ik_options;

typedef struct lissom_aim_ik_options {
  uint32_t bone;
  lissom_vec3 target;
  lissom_vec3 axis;  ///< The bone's own axis that faces. Zeros mean the skeleton's forward at rest.
  lissom_vec3 up;    ///< The bone gains no tilt against it. Zeros take the shortest turn.
  float limit;       ///< The most degrees that it turns, from 0 to 180.
  float weight;
  uint32_t reserved[8];
} lissom_aim_ik_options;

typedef struct lissom_chain_ik_options {
  uint32_t root;  ///< The first bone that turns; at most 63 above the tip.
  uint32_t tip;
  lissom_vec3 target;
  float limit;         ///< The most degrees that each bone swings on its parent, from 0 to 180.
  int32_t iterations;  ///< The most rounds, from 1 to 256.
  float tolerance;     ///< Metres from the target at which it stops.
  float weight;
  uint32_t reserved[8];
} lissom_chain_ik_options;

LISSOM_C_API lissom_two_bone_ik_options lissom_default_two_bone_ik_options(void);
LISSOM_C_API lissom_aim_ik_options lissom_default_aim_ik_options(void);
LISSOM_C_API lissom_chain_ik_options lissom_default_chain_ik_options(void);
/// Bends an arm or a leg. It gives the metres that are left between its end and the target.
LISSOM_C_API lissom_status lissom_solve_two_bone_ik(
    lissom_context* context, lissom_pose pose, LISSOM_IN const lissom_two_bone_ik_options* options,
    LISSOM_OUT LISSOM_OPTIONAL float* miss);
/// Turns a bone to face the target. It gives the degrees that are left.
LISSOM_C_API lissom_status lissom_solve_aim_ik(
    lissom_context* context, lissom_pose pose, LISSOM_IN const lissom_aim_ik_options* options,
    LISSOM_OUT LISSOM_OPTIONAL float* miss);
/// Bends a line of bones, by FABRIK. It gives the metres that are left between its tip and the target.
LISSOM_C_API lissom_status lissom_solve_chain_ik(
    lissom_context* context, lissom_pose pose, LISSOM_IN const lissom_chain_ik_options* options,
    LISSOM_OUT LISSOM_OPTIONAL float* miss);

/// Has another mesh's skeleton, such as a piece of armour's, follow a character's pose by bone name.
LISSOM_C_API lissom_status lissom_leader_pose_create(
    lissom_context* context, lissom_skeleton leader, lissom_skeleton follower,
    LISSOM_OUT lissom_leader_pose* out);
LISSOM_C_API lissom_status
lissom_leader_pose_destroy(lissom_context* context, lissom_leader_pose leader_pose);
/// From a model-space matrix for each of the leader's bones, writes one for each of the follower's.
LISSOM_C_API lissom_status lissom_leader_pose_follow(
    lissom_context* context, lissom_leader_pose leader_pose,
    LISSOM_IN_ARRAY(count) const lissom_matrix* leader, size_t count,
    LISSOM_OUT_ARRAY(capacity) lissom_matrix* out, size_t capacity);

#endif
