// Graphs and sets of clips, from packs. Include lissom/lissom.h, which has the rules for every call.
// Both are immutable, and a character keeps its own alive. Text that they give lasts as long as the handle.
#ifndef LISSOM_C_GRAPH_H
#define LISSOM_C_GRAPH_H

#include "lissom/c/convention.h"

typedef int32_t lissom_severity;
enum { LISSOM_SEVERITY_NOTE = 0, LISSOM_SEVERITY_WARNING = 1, LISSOM_SEVERITY_ERROR = 2 };

typedef struct lissom_graph_options {
  /// Receives every note, warning and error, where lissom_error_message has only the first error.
  void (*report)(void* user, lissom_severity severity, const char* message);
  void* user;
  /// Where to look for clips that the graph's own files lack.
  LISSOM_IN_ARRAY(clip_set_count) const lissom_clip_set* clip_sets;
  size_t clip_set_count;
  /// For a graph that is to be linked into this one: it needs no `model`, and sees its clips and parameters.
  lissom_graph host;
  uintptr_t reserved[8];
} lissom_graph_options;

/// Loads and fully validates what `lissom pack` wrote. For JSON, see lissom_load_graph.
LISSOM_C_API lissom_status lissom_graph_load_pack(
    lissom_context* context, LISSOM_IN_ARRAY(size) const void* pack, size_t size,
    LISSOM_IN LISSOM_OPTIONAL const lissom_graph_options* options, LISSOM_OUT lissom_graph* out);
LISSOM_C_API lissom_status lissom_graph_destroy(lissom_context* context, lissom_graph graph);
/// Shares a graph of `from` with `context` without copying it, for example from a loading thread. No other
/// thread may be using either context, and both must have the same convention.
LISSOM_C_API lissom_status lissom_graph_share(
    lissom_context* context, lissom_context* from, lissom_graph graph, LISSOM_OUT lissom_graph* out);

/// Parameters, montages, slots, curves, sockets, nodes and clips are each numbered from 0.
typedef struct lissom_graph_info {
  uint64_t fingerprint;  ///< Equal for graphs whose characters can exchange snapshots.
  uint32_t parameter_count, montage_count, slot_count, curve_count, socket_count, node_count, clip_count;
  uint32_t bone_count;
  uint32_t motion_bone;
  uint32_t output;             ///< The main graph's output node.
  uint32_t max_snapshot_size;  ///< Room enough for any snapshot of a character that plays it.
  uint32_t reserved[7];
} lissom_graph_info;

typedef int32_t lissom_parameter_type;
enum {
  LISSOM_PARAMETER_NUMBER = 0,
  LISSOM_PARAMETER_FLAG = 1,
  LISSOM_PARAMETER_TRIGGER = 2,
  LISSOM_PARAMETER_VECTOR = 3,
  LISSOM_PARAMETER_ROTATION = 4,
  LISSOM_PARAMETER_NUMBERS = 5,
  LISSOM_PARAMETER_VECTORS = 6
};

typedef struct lissom_parameter_info {
  LISSOM_BORROWED(handle) const char* name;
  lissom_parameter_type type;
  lissom_vec3 initial;  ///< A number, a flag and a trigger use only `x`.
  lissom_quantity quantity;
  uint32_t reserved[3];
} lissom_parameter_info;

typedef struct lissom_node_info {
  /// "LINK/NAME" in a linked graph, "post_process/NAME" in the post-process one.
  LISSOM_BORROWED(handle) const char* name;
  LISSOM_BORROWED(handle) const char* type;
  LISSOM_BORROWED_ARRAY(handle, input_count) const uint16_t* inputs;  ///< The indices of its input nodes.
  uint32_t input_count;
  bool is_state_machine;
  uint32_t reserved[4];
} lissom_node_info;

LISSOM_C_API lissom_status
lissom_graph_describe(lissom_context* context, lissom_graph graph, LISSOM_OUT lissom_graph_info* out);
LISSOM_C_API lissom_status lissom_graph_parameter(
    lissom_context* context, lissom_graph graph, uint32_t parameter, LISSOM_OUT lissom_parameter_info* out);
/// The first value of a rotation or an array, as numbers in a row; `count` is 0 for the other types.
LISSOM_C_API lissom_status lissom_graph_parameter_values(
    lissom_context* context, lissom_graph graph, uint32_t parameter,
    LISSOM_BORROWED_ARRAY(graph, count) const float** values, LISSOM_OUT size_t* count);
LISSOM_C_API lissom_status lissom_graph_node(
    lissom_context* context, lissom_graph graph, uint32_t node, LISSOM_OUT lissom_node_info* out);
LISSOM_C_API lissom_status lissom_graph_montage(
    lissom_context* context, lissom_graph graph, uint32_t montage, LISSOM_BORROWED(graph) const char** name);
LISSOM_C_API lissom_status lissom_graph_slot(
    lissom_context* context, lissom_graph graph, uint32_t slot, LISSOM_BORROWED(graph) const char** name);
LISSOM_C_API lissom_status lissom_graph_curve(
    lissom_context* context, lissom_graph graph, uint32_t curve, LISSOM_BORROWED(graph) const char** name);
LISSOM_C_API lissom_status lissom_graph_socket(
    lissom_context* context, lissom_graph graph, uint32_t socket, LISSOM_BORROWED(graph) const char** name);

// The error names the nearest valid name. An index is valid for every character of the graph.
LISSOM_C_API lissom_status lissom_graph_find_parameter(
    lissom_context* context, lissom_graph graph, const char* name, LISSOM_OUT uint32_t* parameter);
LISSOM_C_API lissom_status lissom_graph_find_curve(
    lissom_context* context, lissom_graph graph, const char* name, LISSOM_OUT uint32_t* curve);
LISSOM_C_API lissom_status lissom_graph_find_socket(
    lissom_context* context, lissom_graph graph, const char* name, LISSOM_OUT uint32_t* socket);
LISSOM_C_API lissom_status lissom_graph_find_node(
    lissom_context* context, lissom_graph graph, const char* name, LISSOM_OUT uint32_t* node);

// Each of these gives a new handle.
LISSOM_C_API lissom_status
lissom_graph_skeleton(lissom_context* context, lissom_graph graph, LISSOM_OUT lissom_skeleton* out);
LISSOM_C_API lissom_status
lissom_graph_clip(lissom_context* context, lissom_graph graph, uint32_t clip, LISSOM_OUT lissom_clip* out);
LISSOM_C_API lissom_status lissom_graph_find_clip(
    lissom_context* context, lissom_graph graph, const char* name, LISSOM_OUT lissom_clip* out);
/// A graph like this one, with `linked` in the `linked` node of that name.
LISSOM_C_API lissom_status lissom_graph_with_link(
    lissom_context* context, lissom_graph graph, const char* node, lissom_graph linked,
    LISSOM_OUT lissom_graph* out);
/// A graph like this one that can also play these clips as montages, or that no longer can.
LISSOM_C_API lissom_status lissom_graph_with_clips(
    lissom_context* context, lissom_graph graph, lissom_clip_set clips, LISSOM_OUT lissom_graph* out);
LISSOM_C_API lissom_status lissom_graph_without_clips(
    lissom_context* context, lissom_graph graph, lissom_clip_set clips, LISSOM_OUT lissom_graph* out);

/// Loads the clips of any pack.
LISSOM_C_API lissom_status lissom_clip_set_load_pack(
    lissom_context* context, LISSOM_IN_ARRAY(size) const void* pack, size_t size,
    LISSOM_OUT lissom_clip_set* out);
LISSOM_C_API lissom_status lissom_clip_set_destroy(lissom_context* context, lissom_clip_set clips);

#endif
