// Source files: graphs with their models, and scripts. These calls need the authoring library, which works on
// the C++ heap and takes only what it returns from the allocator. Include lissom/lissom.h, which has the
// rules for every call.
#ifndef LISSOM_C_AUTHORING_H
#define LISSOM_C_AUTHORING_H

#include "lissom/c/graph.h"

typedef int32_t lissom_compression;
enum { LISSOM_COMPRESSION_FASTEST = 0, LISSOM_COMPRESSION_SMALLEST = 1 };

typedef int32_t lissom_up_axis;
enum { LISSOM_UP_GUESS = 0, LISSOM_UP_Y = 1, LISSOM_UP_Z = 2 };

typedef struct lissom_file_options {
  lissom_graph_options graph;
  /// Reads every file, in place of the disk. It points `data` at bytes that last until it is next called or
  /// the load ends, or returns LISSOM_NOT_FOUND or LISSOM_IO.
  lissom_status (*read)(
      void* user, const char* path, LISSOM_BORROWED_ARRAY(call, size) const void** data,
      LISSOM_OUT size_t* size);
  void (*progress)(void* user, double fraction);
  /// Receives the path of every file that a graph names, itself included, even when loading fails.
  void (*file)(void* user, const char* path);
  void* user;
  double unit;      ///< Metres per file unit; 0 reads it from the file, or guesses.
  float tolerance;  ///< The compression error allowed, in metres; 0 means 0.1 mm.
  lissom_compression compression;
  lissom_up_axis up;
  bool allow_outside_files;  ///< Lets a model refer to files outside its own folder.
  lissom_load_cache cache;
  uintptr_t reserved[8];
} lissom_file_options;

/// Remembers the models and clips of the last load that it was given to, so that reloading a graph imports
/// and compresses only what has changed. Keep one for each graph file.
LISSOM_C_API lissom_status
lissom_load_cache_create(lissom_context* context, LISSOM_OUT lissom_load_cache* out);
LISSOM_C_API lissom_status lissom_load_cache_destroy(lissom_context* context, lissom_load_cache cache);

/// Bytes or text that a call below made. They are followed by a zero byte, and last as long as the handle.
LISSOM_C_API lissom_status lissom_buffer_data(
    lissom_context* context, lissom_buffer buffer, LISSOM_BORROWED_ARRAY(buffer, size) const void** data,
    LISSOM_OUT size_t* size);
LISSOM_C_API lissom_status lissom_buffer_destroy(lissom_context* context, lissom_buffer buffer);

/// Loads a pack, or a graph with its model, clips and linked graphs. An error names the file and the line.
LISSOM_C_API lissom_status lissom_load_graph(
    lissom_context* context, const char* path, LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options,
    LISSOM_OUT lissom_graph* out);
/// Loads a graph from text. `path` names it in errors, and is the base of its relative paths.
LISSOM_C_API lissom_status lissom_parse_graph(
    lissom_context* context, const char* json, const char* path,
    LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options, LISSOM_OUT lissom_graph* out);
/// Loads only the clips of a pack or a graph file. The file needs no `nodes` or `output`.
LISSOM_C_API lissom_status lissom_load_clip_set(
    lissom_context* context, const char* path, LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options,
    LISSOM_OUT lissom_clip_set* out);

/// The bytes of a pack, the same on every platform.
LISSOM_C_API lissom_status
lissom_make_pack(lissom_context* context, lissom_graph graph, LISSOM_OUT lissom_buffer* out);
LISSOM_C_API lissom_status
lissom_make_clip_set_pack(lissom_context* context, lissom_clip_set clips, LISSOM_OUT lissom_buffer* out);
/// The JSON Schema of a graph file.
LISSOM_C_API lissom_status lissom_graph_schema(lissom_context* context, LISSOM_OUT lissom_buffer* out);

/// Timed inputs for a character, as `lissom run` plays them. Every name is checked against `graph`.
LISSOM_C_API lissom_status lissom_script_load(
    lissom_context* context, const char* path, lissom_graph graph,
    LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options, LISSOM_OUT lissom_script* out);
LISSOM_C_API lissom_status lissom_script_parse(
    lissom_context* context, const char* json, const char* path, lissom_graph graph,
    LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options, LISSOM_OUT lissom_script* out);
LISSOM_C_API lissom_status lissom_script_destroy(lissom_context* context, lissom_script script);
/// Without a path, the character should have the `apply_root_motion` option.
LISSOM_C_API lissom_status
lissom_script_has_path(lissom_context* context, lissom_script script, LISSOM_OUT bool* out);
/// Call before the frame at `time`: gives the character the steps after `previous_time` and up to `time`, and
/// its position on the path. For the first frame, `previous_time` is below 0.
LISSOM_C_API lissom_status lissom_script_apply(
    lissom_context* context, lissom_script script, lissom_character character, double previous_time,
    double time);

#endif
