// Why a pose looks as it does, for debuggers. Include lissom/lissom.h, which has the rules for every call.
#ifndef LISSOM_C_INSPECTOR_H
#define LISSOM_C_INSPECTOR_H

#include "lissom/c/types.h"

typedef int32_t lissom_shape_kind;
enum {
  LISSOM_SHAPE_POINT = 0,
  LISSOM_SHAPE_LINE = 1,
  LISSOM_SHAPE_BOX = 2,
  LISSOM_SHAPE_CONE = 3,
  LISSOM_SHAPE_PLANE = 4,
  LISSOM_SHAPE_SPHERE = 5,
  LISSOM_SHAPE_CAPSULE = 6
};

/// A debug shape, in model space.
typedef struct lissom_debug_shape {
  LISSOM_BORROWED(call) const char* role;  ///< Such as "body", "inside", "outside" or "target".
  lissom_shape_kind kind;
  int32_t index;  ///< Its index among the node's shapes of that role.
  lissom_vec3 a;  ///< The centre, the start, a cone's apex or a point on the plane.
  lissom_vec3 b;  ///< The end, a box's edge lengths, a cone's axis at its length or the plane's normal.
  lissom_quat rotation;  ///< The orientation of a box.
  float size;            ///< A radius, or a cone's half-angle.
  uint32_t reserved[5];
} lissom_debug_shape;

/// `node` is called for each node that had weight, followed by the callbacks that describe that node. Any may
/// be null. What they are given lasts until they return, and they may not create, destroy, tick, reload or
/// restore a character.
typedef struct lissom_inspector {
  void (*node)(void* user, const char* name, const char* type, float weight);
  /// Reports the weight that the node gave to one of its inputs.
  void (*link)(void* user, const char* input, float weight);
  void (*number)(void* user, const char* key, double value);
  void (*text)(void* user, const char* key, const char* value);
  /// Reports what one of the node's clips, states or montages contributes to its pose.
  void (*share)(void* user, const char* name, float weight);
  void (*shape)(void* user, LISSOM_IN const lissom_debug_shape* shape);
  void* user;
  uintptr_t reserved[4];
} lissom_inspector;

/// Reports on the last update; between frames. Fails without the `trace` option.
LISSOM_C_API lissom_status lissom_character_inspect(
    lissom_context* context, lissom_character character, LISSOM_IN const lissom_inspector* inspector);

#endif
