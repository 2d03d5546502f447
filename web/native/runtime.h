// What both WebAssembly modules export beside lissom.h.
#ifndef LISSOM_WEB_RUNTIME_H
#define LISSOM_WEB_RUNTIME_H

#include "lissom/lissom.h"

/// JavaScript cannot make a function pointer, so these are pointers to the imports below.
typedef struct lissom_web_hooks {
  lissom_file_options files;
  lissom_character_callbacks callbacks;
  lissom_inspector inspector;
} lissom_web_hooks;

LISSOM_C_API lissom_status lissom_web_find_hooks(LISSOM_OUT lissom_web_hooks* out);

/// What is drawn with: one bone's matrix times a fixed one.
typedef struct lissom_web_joint {
  lissom_matrix inverse_bind;
  uint32_t bone;  ///< LISSOM_NONE stands for the model's origin.
} lissom_web_joint;

/// For each character, a matrix for each joint in `matrices` and its transform in `placements`, as 16 numbers
/// in column-major order. Fails on a stale handle or a bone that a character lacks.
LISSOM_C_API lissom_status
lissom_web_write_palettes(lissom_context* context, LISSOM_IN_ARRAY(count) const lissom_character* characters,
                          size_t count, LISSOM_IN_ARRAY(joint_count) const lissom_web_joint* joints,
                          size_t joint_count, LISSOM_OUT_ARRAY(count, joint_count) lissom_matrix* matrices,
                          LISSOM_OUT_ARRAY(count, 16) float* placements);

#endif
