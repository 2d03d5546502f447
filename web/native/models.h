// What the authoring module exports beside that. Each reads a model, sends its notes to `report`, and gives a
// buffer.
#ifndef LISSOM_WEB_MODELS_H
#define LISSOM_WEB_MODELS_H

#include "lissom/lissom.h"

/// As export_glb.
LISSOM_C_API lissom_status lissom_web_export_glb(lissom_context* context, const char* path,
                                                 LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options,
                                                 LISSOM_OUT lissom_buffer* out);
/// The same for the model that a graph names.
LISSOM_C_API lissom_status lissom_web_export_glb_of(
    lissom_context* context, const char* graph_path,
    LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options, LISSOM_OUT lissom_buffer* out);
/// As starter_graph, for a graph that is to lie beside the model. `animations` is a JSON list of paths
/// from there.
LISSOM_C_API lissom_status lissom_web_starter_graph(
    lissom_context* context, const char* animations, const char* path,
    LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options, LISSOM_OUT lissom_buffer* out);
/// As model_path_of, which reads only the graph.
LISSOM_C_API lissom_status lissom_web_model_path_of(
    lissom_context* context, const char* graph_path,
    LISSOM_IN LISSOM_OPTIONAL const lissom_file_options* options, LISSOM_OUT lissom_buffer* out);

#endif
