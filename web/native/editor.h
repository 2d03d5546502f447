// What the authoring module exports for editors. Each buffer is JSON; see src/authoring/editor.
#ifndef LISSOM_WEB_EDITOR_H
#define LISSOM_WEB_EDITOR_H

#include "lissom/lissom.h"

/// As open_draft. `schema` may be empty, and `graph` is 0 if there is an error among the problems.
LISSOM_C_API lissom_status lissom_web_open_graph(lissom_context* context, const char* json,
                                                 const char* schema, const char* path,
                                                 LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options,
                                                 LISSOM_OUT lissom_graph* graph,
                                                 LISSOM_OUT lissom_buffer* problems);
/// As load_take. The source's handles are 0 if it has none.
LISSOM_C_API lissom_status lissom_web_load_take(lissom_context* context, const char* json, const char* name,
                                                float shortest, float longest, const char* path,
                                                LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options,
                                                LISSOM_OUT lissom_clip* clip,
                                                LISSOM_OUT lissom_skeleton* source_skeleton,
                                                LISSOM_OUT lissom_clip* source_clip,
                                                LISSOM_OUT lissom_buffer* facts);
/// As TOPIC_facts. `handle` is the graph's or the character's, where the topic needs one.
LISSOM_C_API lissom_status lissom_web_facts(lissom_context* context, const char* topic, uint32_t handle,
                                            const char* subject, LISSOM_OUT lissom_buffer* out);

#endif
