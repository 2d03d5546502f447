// Ragdolls on the game's own physics engine; see docs/ragdolls.md. Include lissom/lissom.h.
// Under a convention, all but lissom_ragdoll_drive have its unit in place of the metre.
#ifndef LISSOM_C_RAGDOLL_H
#define LISSOM_C_RAGDOLL_H

#include "lissom/c/character.h"

/// A position and a rotation, in the frame of a bone or a body.
typedef struct lissom_rigid_transform {
  lissom_vec3 position;
  lissom_quat rotation;
} lissom_rigid_transform;

/// Where a body is in the world.
typedef struct lissom_body_transform {
  lissom_world_point position;
  lissom_quat rotation;
} lissom_body_transform;

/// A ball joint that twists about the X axis of its frames, which coincide in the middle of its range.
typedef struct lissom_ragdoll_joint {
  lissom_rigid_transform in_parent, in_child;  ///< In the frames of the two bodies.
  lissom_vec3 limits;  ///< The most radians that it turns either way, about X, Y and Z.
  float max_torque;    ///< Of its motor at full strength, in newton metres.
} lissom_ragdoll_joint;

/// A capsule along its own Y axis, or the convention's up axis, centred on its origin.
typedef struct lissom_ragdoll_body {
  uint16_t bone;
  uint16_t parent;                ///< An earlier body. The first body has 65,535, and no joint.
  lissom_rigid_transform offset;  ///< From its bone.
  float radius;                   ///< Metres, at a scale of 1.
  float half_height;              ///< Metres from its centre to the centre of a cap.
  float mass;                     ///< Kilograms.
  lissom_ragdoll_joint joint;     ///< To its parent.
} lissom_ragdoll_body;

/// Indices of two bodies.
typedef struct lissom_body_pair {
  uint16_t a, b;
} lissom_body_pair;

typedef uint32_t lissom_ragdoll_mode;
enum {
  LISSOM_RAGDOLL_KINEMATIC = 0,  ///< It follows the animation exactly, and pushes other things.
  LISSOM_RAGDOLL_POWERED = 1,    ///< It is simulated, and motors pull it towards the animation.
  LISSOM_RAGDOLL_LIMP = 2        ///< It is simulated, with no motors.
};

/// Start from lissom_default_ragdoll_drive, as zero means something here.
typedef struct lissom_ragdoll_drive {
  lissom_ragdoll_mode mode;
  float weight;         ///< How much of the simulation shows in the pose, from 0 to 1; 1 by default.
  float frequency;      ///< Of the springs of a powered body, in hertz; 20 by default.
  float damping_ratio;  ///< Of those springs. The default of 1 is critical damping.
  float strength;       ///< Times the joint's `max_torque`; 1 by default.
  /// The most acceleration towards its place in the world, in metres a second squared; 200 by default.
  float pin;
} lissom_ragdoll_drive;

/// What the engine should do with one body in its next step.
typedef struct lissom_ragdoll_target {
  lissom_body_transform transform;         ///< Where the animation has it at the end of the step.
  lissom_vec3 velocity, angular_velocity;  ///< The animation's, in the world: metres and radians a second.
  lissom_quat joint_rotation;              ///< Of the joint's child frame in its parent frame.
  lissom_vec3 joint_anchor;  ///< In place of the joint's `in_parent.position`, as the animation moves it.
  lissom_ragdoll_mode mode;
  float frequency, damping_ratio;  ///< As in its drive.
  float max_torque;                ///< Newton metres; 0 unless it is powered.
  float pin;                       ///< Metres a second squared; 0 unless it is powered.
  uint32_t has_jumped;             ///< If 1, put a kinematic body there, and do not sweep it.
  uint32_t reserved;
} lissom_ragdoll_target;

typedef struct lissom_ragdoll_posture {
  lissom_world_transform root;  ///< Under the pelvis, at the height of the ragdoll's lowest point.
  float face_up;                ///< 1 when it lies face up, and -1 when face down.
  float reserved;
} lissom_ragdoll_posture;

LISSOM_C_API lissom_ragdoll_drive lissom_default_ragdoll_drive(void);

/// Both arrays last as long as the graph. The bodies of each pair must not collide.
LISSOM_C_API lissom_status lissom_graph_ragdoll(
    lissom_context* context, lissom_graph graph,
    LISSOM_BORROWED_ARRAY(graph, body_count) const lissom_ragdoll_body** bodies,
    LISSOM_OUT size_t* body_count,
    LISSOM_BORROWED_ARRAY(graph, pair_count) const lissom_body_pair** ignored_pairs,
    LISSOM_OUT size_t* pair_count);

// These three are called between frames, in a callback, or after lissom_crowd_evaluate_to_barrier.

/// For the bodies of `bone` and of all below it, or with LISSOM_NONE for all. Weights change over `blend`
/// seconds.
LISSOM_C_API lissom_status lissom_character_drive_ragdoll(
    lissom_context* context, lissom_character character, uint32_t bone,
    LISSOM_IN const lissom_ragdoll_drive* drive, float blend);
/// One target for each body: this frame's at the barrier, and otherwise those of the last pose.
LISSOM_C_API lissom_status lissom_character_ragdoll_targets(
    lissom_context* context, lissom_character character, LISSOM_OUT_ARRAY(count) lissom_ragdoll_target* out,
    size_t count);
/// Takes the transforms of all the bodies after the engine's step. They hold until the next call.
LISSOM_C_API lissom_status lissom_character_set_ragdoll_pose(
    lissom_context* context, lissom_character character,
    LISSOM_IN_ARRAY(count) const lissom_body_transform* bodies, size_t count);

// These two are called between frames, while a body is simulated.

/// How a fallen character lies. Fails unless a body is simulated.
LISSOM_C_API lissom_status lissom_character_ragdoll_posture(
    lissom_context* context, lissom_character character, LISSOM_OUT lissom_ragdoll_posture* out);
/// Plays a montage or a clip, with the character placed at the world height `ground` so that its first frame
/// lies where the ragdoll does. All bodies then become kinematic over `blend` seconds.
LISSOM_C_API lissom_status lissom_character_get_up(
    lissom_context* context, lissom_character character, const char* montage, double ground, float blend,
    LISSOM_IN LISSOM_OPTIONAL const lissom_play_options* options);

#endif
