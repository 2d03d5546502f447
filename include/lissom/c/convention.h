// An engine's axes and unit of length; see docs/conventions.md. Include lissom/lissom.h, which has the rules
// for every call.
#ifndef LISSOM_C_CONVENTION_H
#define LISSOM_C_CONVENTION_H

#include "lissom/c/types.h"

typedef int32_t lissom_signed_axis;
enum {
  LISSOM_AXIS_DEFAULT = 0,
  LISSOM_AXIS_PLUS_X = 1,
  LISSOM_AXIS_MINUS_X = 2,
  LISSOM_AXIS_PLUS_Y = 3,
  LISSOM_AXIS_MINUS_Y = 4,
  LISSOM_AXIS_PLUS_Z = 5,
  LISSOM_AXIS_MINUS_Z = 6
};

typedef int32_t lissom_handedness;
enum { LISSOM_HANDEDNESS_RIGHT = 0, LISSOM_HANDEDNESS_LEFT = 1 };

/// All zeros is lissom's own, which is glTF's.
typedef struct lissom_convention {
  lissom_signed_axis up;       ///< By default +Y.
  lissom_signed_axis forward;  ///< The way that a character faces; by default +Z.
  lissom_handedness handedness;
  float units_per_metre;  ///< From 0.001 to 1,000; 0 means 1.
} lissom_convention;

/// What a parameter's numbers measure, which decides how a convention changes them.
typedef int32_t lissom_quantity;
enum {
  LISSOM_QUANTITY_AUTOMATIC = 0,  ///< Taken from the settings that read it.
  LISSOM_QUANTITY_PLAIN = 1,      ///< Never converted, unless it is a rotation.
  LISSOM_QUANTITY_SCALE = 2,      ///< A vector of factors along the axes.
  LISSOM_QUANTITY_ANGLE = 3,      ///< An angle or a rate of turn about the up axis.
  LISSOM_QUANTITY_DIRECTION = 4,  ///< A vector without a unit.
  LISSOM_QUANTITY_LENGTH = 5      ///< A distance, a position, a velocity or an acceleration.
};

// The presets, for any thread.
LISSOM_C_API lissom_convention lissom_convention_unity(void);
LISSOM_C_API lissom_convention lissom_convention_unreal(void);
LISSOM_C_API lissom_convention lissom_convention_blender(void);

/// Where a character ends up after a movement, with all three in `convention`; `out` may be `from`. Any
/// thread.
LISSOM_C_API lissom_status lissom_convention_moved(
    LISSOM_IN LISSOM_OPTIONAL const lissom_convention* convention,
    LISSOM_IN const lissom_world_transform* from, LISSOM_IN const lissom_root_motion* motion,
    LISSOM_OUT lissom_world_transform* out);

// These convert `count` values in place, whatever the context's convention. A null convention is lissom's
// own.

/// For positions, offsets and velocities.
LISSOM_C_API lissom_status lissom_convert_points(
    lissom_context* context, LISSOM_IN LISSOM_OPTIONAL const lissom_convention* source,
    LISSOM_IN LISSOM_OPTIONAL const lissom_convention* target, LISSOM_INOUT_ARRAY(count) lissom_vec3* values,
    size_t count);
/// For vectors without a unit, such as normals.
LISSOM_C_API lissom_status lissom_convert_directions(
    lissom_context* context, LISSOM_IN LISSOM_OPTIONAL const lissom_convention* source,
    LISSOM_IN LISSOM_OPTIONAL const lissom_convention* target, LISSOM_INOUT_ARRAY(count) lissom_vec3* values,
    size_t count);
LISSOM_C_API lissom_status lissom_convert_transforms(
    lissom_context* context, LISSOM_IN LISSOM_OPTIONAL const lissom_convention* source,
    LISSOM_IN LISSOM_OPTIONAL const lissom_convention* target,
    LISSOM_INOUT_ARRAY(count) lissom_transform* values, size_t count);
LISSOM_C_API lissom_status lissom_convert_matrices(
    lissom_context* context, LISSOM_IN LISSOM_OPTIONAL const lissom_convention* source,
    LISSOM_IN LISSOM_OPTIONAL const lissom_convention* target,
    LISSOM_INOUT_ARRAY(count) lissom_matrix* values, size_t count);

#endif
