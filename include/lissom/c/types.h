// Handles, errors and math. Seconds and radians; and metres, right-handed and Y up, unless the context has
// another convention. Include lissom/lissom.h.
#ifndef LISSOM_C_TYPES_H
#define LISSOM_C_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lissom/c/annotations.h"
#include "lissom/detail/attributes.hpp"

#ifdef __cplusplus
#define LISSOM_C_API extern "C" LISSOM_API
#else
#define LISSOM_C_API LISSOM_API
#endif

/// Owns handles and the last error. There is no other state, so contexts never affect one another.
typedef struct lissom_context lissom_context;

// A handle means something only in the context that made it, which never gives out an id twice. Zero is none.
// clang-format off
typedef struct lissom_skeleton { uint32_t id; } lissom_skeleton;
typedef struct lissom_clip { uint32_t id; } lissom_clip;
typedef struct lissom_clip_set { uint32_t id; } lissom_clip_set;
typedef struct lissom_pose { uint32_t id; } lissom_pose;
typedef struct lissom_leader_pose { uint32_t id; } lissom_leader_pose;
typedef struct lissom_graph { uint32_t id; } lissom_graph;
typedef struct lissom_character { uint32_t id; } lissom_character;
typedef struct lissom_crowd { uint32_t id; } lissom_crowd;
typedef struct lissom_script { uint32_t id; } lissom_script;
typedef struct lissom_load_cache { uint32_t id; } lissom_load_cache;
typedef struct lissom_buffer { uint32_t id; } lissom_buffer;
// clang-format on

/// No bone, parent or node.
#define LISSOM_NONE UINT32_MAX

typedef int32_t lissom_status;
enum {
  LISSOM_OK = 0,
  LISSOM_BAD_INPUT = 1,      ///< A file, graph, pack or snapshot is malformed.
  LISSOM_BAD_ARGUMENT = 2,   ///< A call was given something that it cannot use, or came at the wrong time.
  LISSOM_NOT_FOUND = 3,      ///< No such name or file.
  LISSOM_UNSUPPORTED = 4,    ///< Well formed, but of a kind or version that is not read.
  LISSOM_OVER_LIMIT = 5,     ///< Past one of the limits in docs/limits.md.
  LISSOM_OUT_OF_MEMORY = 6,  ///< The allocator refused.
  LISSOM_IO = 7              ///< Reading or writing failed.
};

typedef struct lissom_vec3 {
  float x, y, z;
} lissom_vec3;

typedef struct lissom_quat {
  float x, y, z, w;
} lissom_quat;

/// Scales, then rotates, then translates.
typedef struct lissom_transform {
  lissom_vec3 translation;
  lissom_quat rotation;
  lissom_vec3 scale;
} lissom_transform;

/// An affine matrix as three rows of four, the translation in the last column: three vec4s on a GPU.
typedef struct lissom_matrix {
  float rows[3][4];
} lissom_matrix;

typedef struct lissom_world_point {
  double x, y, z;
} lissom_world_point;

/// Places a character's model space in the world.
typedef struct lissom_world_transform {
  lissom_world_point position;
  lissom_quat rotation;
  lissom_vec3 scale;
  float reserved;
} lissom_world_transform;

typedef uint32_t lissom_world_shape;
enum { LISSOM_WORLD_PLANE = 0, LISSOM_WORLD_SPHERE = 1, LISSOM_WORLD_CAPSULE = 2, LISSOM_WORLD_BOX = 3 };

/// A solid shape in world space, in metres, that simulated bodies stay out of.
typedef struct lissom_world_collider {
  lissom_world_point position;  ///< A point of a plane, or the centre of any other shape.
  lissom_world_shape shape;
  uint32_t owner;  ///< If not 0, the character that has this number passes through it.
  /// A plane's normal; from a capsule's centre to one end of its axis; or half of each of a box's edges.
  lissom_vec3 extent;
  float radius;          ///< Of a sphere or a capsule.
  lissom_quat rotation;  ///< Of a box. All zeros is no rotation.
  float friction;        ///< The coefficient, from 0 to 10; 0.5 is usual.
  float reserved;
} lissom_world_collider;

/// An axis-aligned box; empty while `min` is above `max`.
typedef struct lissom_bounds {
  lissom_vec3 min, max;
} lissom_bounds;

/// A movement in the character's own frame before it: a step, then a turn about its up axis.
typedef struct lissom_root_motion {
  lissom_vec3 translation;
  float yaw;
} lissom_root_motion;

#endif
