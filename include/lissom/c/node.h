// Kinds of node that the host defines; see docs/custom-nodes.md. Include lissom/lissom.h.
#ifndef LISSOM_C_NODE_H
#define LISSOM_C_NODE_H

#include "lissom/c/convention.h"

/// What a key of the node takes, and which members of its lissom_node_value hold that.
typedef int32_t lissom_field_kind;
enum {
  LISSOM_FIELD_INPUT = 0,     ///< The node whose pose passes through beyond `max_lod`. Its key is "input".
  LISSOM_FIELD_NODE = 1,      ///< Any other node.
  LISSOM_FIELD_CLIP = 2,      ///< A clip: `text` is its name, and `number` its duration.
  LISSOM_FIELD_NUMBER = 3,    ///< A number, a flag or a formula: `number`.
  LISSOM_FIELD_VECTOR = 4,    ///< Three of those, or a vector parameter: `vector`.
  LISSOM_FIELD_ROTATION = 5,  ///< Three angles, a quaternion or a parameter: `rotation`.
  LISSOM_FIELD_TEXT = 6,      ///< `text`.
  LISSOM_FIELD_BONE = 7,      ///< `bone`.
  LISSOM_FIELD_BONES = 8,     ///< A list of bones: `bones` and `count`.
  LISSOM_FIELD_SOCKET = 9,    ///< `bone`, with `vector` and `rotation` on it.
  LISSOM_FIELD_CURVE = 10,    ///< A curve, which is added to the graph if it is new: `text`.
  LISSOM_FIELD_NUMBERS = 11,  ///< An array parameter: `count`. lissom_node_item reads it.
  LISSOM_FIELD_VECTORS = 12   ///< Likewise.
};

/// One key of the node's JSON. The calls below name it by its index among the type's fields.
typedef struct lissom_node_field {
  const char* key;
  LISSOM_OPTIONAL const char* doc;  ///< For the schema; may be null.
  lissom_field_kind kind;
  bool required;
  lissom_vec3 initial;       ///< The default of a vector, or in `x` of a number.
  lissom_quantity quantity;  ///< Of a number or a vector, for the parameters that it takes.
  uint32_t reserved[2];
} lissom_node_field;

/// A field's value for one character, now.
typedef struct lissom_node_value {
  LISSOM_BORROWED(call) const char* text;
  LISSOM_BORROWED_ARRAY(call, count) LISSOM_OPTIONAL const uint32_t* bones;
  uint32_t count;
  uint32_t bone;  ///< LISSOM_NONE if the key was left out.
  float number;
  lissom_vec3 vector;
  lissom_quat rotation;
  bool given;        ///< The graph has the key.
  bool is_constant;  ///< False for what reads a parameter. `prepare` sees no value for that.
} lissom_node_value;

/// How an evaluation follows on from the node's last.
typedef int32_t lissom_continuity;
enum {
  LISSOM_CONTINUITY_FIRST = 0,
  LISSOM_CONTINUITY_REPEAT = 1,  ///< The same moment again: give the same pose, and let no time pass.
  LISSOM_CONTINUITY_NEXT = 2,
  LISSOM_CONTINUITY_GAP = 3  ///< A pose was due, and this node was not evaluated for it.
};

/// What a hook sees. It lasts for that one call, and the calls below take this very pointer, not a copy.
/// Its three blocks start as zeros, and are aligned to 8 bytes.
typedef struct lissom_node_pass {
  LISSOM_BORROWED_ARRAY(call, value_count) const lissom_node_value* values;  ///< One for each field.
  size_t value_count;
  LISSOM_OPAQUE void* data;   ///< Shared by all characters. Only `prepare` may change it.
  LISSOM_OPAQUE void* state;  ///< The character's. Only `update` and `change_motion` may change it.
  LISSOM_OPAQUE void*
      history;  ///< The character's, in `evaluate` and `is_valid`, for what only later poses depend on.
  lissom_world_transform transform;
  lissom_vec3 wind;
  float dt;       ///< The seconds that this update covers; in `evaluate`, those since the last pose.
  uint32_t tick;  ///< Counts the character's updates, from 1.
  uint32_t seed, lod, bone_count;
  lissom_continuity continuity;  ///< In `evaluate`, for a node that has a history.
  uint32_t reserved[7];
} lissom_node_pass;

/// The node's pose is the blend of the inputs and clips that `update` gives weight to, as `evaluate` leaves
/// it. Any hook may be null. All but `prepare` run on any thread, for many characters at once, and may call
/// only the functions that take a pass.
typedef struct lissom_node_type {
  const char* name;                 ///< Its "type" in a graph. One with the name of ours takes its place.
  LISSOM_OPTIONAL const char* doc;  ///< May be null.
  LISSOM_IN_ARRAY(field_count) const lissom_node_field* fields;
  size_t field_count;                                      ///< At most 32.
  LISSOM_IN_ARRAY(event_count) const char* const* events;  ///< The names of those that it fires.
  size_t event_count;
  /// State and history are copied into snapshots, so they hold no pointers and no padding.
  size_t data_size, state_size, history_size;

  /// At load, for each node of this type.
  void (*prepare)(void* user, LISSOM_IN const lissom_node_pass* pass);
  /// Keeps clocks, gives weights, plays clips and fires events, with or without a pose. If it gives no
  /// weight, the first input or clip has it all.
  void (*update)(void* user, LISSOM_IN const lissom_node_pass* pass);
  /// Changes the root motion that the node hands up.
  void (*change_motion)(
      void* user, LISSOM_IN const lissom_node_pass* pass, LISSOM_INOUT lissom_root_motion* motion);
  /// Changes the pose. It may run twice for an update, or never.
  void (*evaluate)(void* user, LISSOM_IN const lissom_node_pass* pass);
  /// Changes the pose's curves, with or without its bones.
  void (*change_curves)(void* user, LISSOM_IN const lissom_node_pass* pass);
  /// Says whether a restored state and history are safe to use, such as that their indices are in range.
  bool (*is_valid)(void* user, LISSOM_IN const lissom_node_pass* pass);
  void* user;  ///< It must outlive every graph that has such a node.

  bool inertial_blends;  ///< It calls lissom_node_start_inertial_blend.
  uintptr_t reserved[8];
} lissom_node_type;

/// Makes the type known to all that the context loads from now on, and to its schema.
LISSOM_C_API lissom_status
lissom_register_node(lissom_context* context, LISSOM_IN const lissom_node_type* type);

// The calls below are for the hooks. One fails with LISSOM_BAD_ARGUMENT, changes nothing and leaves no
// message if it is made in another hook, on a field of another kind or one that was left out, with an index
// that is out of range, or with a number that is not finite.

/// In `prepare`: fails the load, at the line of that field, or of the node for LISSOM_NONE.
LISSOM_C_API lissom_status
lissom_node_refuse(LISSOM_IN const lissom_node_pass* pass, uint32_t field, const char* message);
/// In any hook: a root's parent is LISSOM_NONE.
LISSOM_C_API lissom_status
lissom_node_parent(LISSOM_IN const lissom_node_pass* pass, uint32_t bone, LISSOM_OUT uint32_t* parent);
/// In any hook but `prepare`: an item of an array parameter. A number is in `x`.
LISSOM_C_API lissom_status lissom_node_item(
    LISSOM_IN const lissom_node_pass* pass, uint32_t field, uint32_t index, LISSOM_OUT lissom_vec3* out);

/// In `update`: weights are in proportion to one another. An input that gets none has its clocks paused.
LISSOM_C_API lissom_status
lissom_node_give(LISSOM_IN const lissom_node_pass* pass, uint32_t field, float weight);
/// In `update`: plays a clip, with its events and root motion.
LISSOM_C_API lissom_status
lissom_node_play(LISSOM_IN const lissom_node_pass* pass, uint32_t field, float weight, float rate, bool loop);
/// In `update`: starts an input or a clip afresh.
LISSOM_C_API lissom_status lissom_node_restart(LISSOM_IN const lissom_node_pass* pass, uint32_t field);
/// In `update`, up to eight times: fires one of the type's events.
LISSOM_C_API lissom_status
lissom_node_fire(LISSOM_IN const lissom_node_pass* pass, uint32_t event, float value);
/// In `update`, before it changes its state: smooths the jump that the pose is about to make.
LISSOM_C_API lissom_status
lissom_node_start_inertial_blend(LISSOM_IN const lissom_node_pass* pass, float seconds);

/// In `evaluate`: a bone's transform on its parent, and its matrix in model space. In other hooks, and for a
/// bone that the LOD drops, the bone is at rest.
LISSOM_C_API lissom_status
lissom_node_bone(LISSOM_IN const lissom_node_pass* pass, uint32_t bone, LISSOM_OUT lissom_transform* out);
LISSOM_C_API lissom_status lissom_node_model_matrix(
    LISSOM_IN const lissom_node_pass* pass, uint32_t bone, LISSOM_OUT lissom_matrix* out);
/// In `evaluate`. The rotation is normalised, and a bone that the LOD drops is left alone.
LISSOM_C_API lissom_status lissom_node_set_bone(
    LISSOM_IN const lissom_node_pass* pass, uint32_t bone, LISSOM_IN const lissom_transform* transform);

/// In `change_curves`, a curve of the node's pose. In `evaluate`, the character's final one.
LISSOM_C_API lissom_status
lissom_node_curve(LISSOM_IN const lissom_node_pass* pass, uint32_t field, LISSOM_OUT float* value);
LISSOM_C_API lissom_status
lissom_node_set_curve(LISSOM_IN const lissom_node_pass* pass, uint32_t field, float value);

#endif
