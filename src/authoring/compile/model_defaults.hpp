#pragma once
// What a graph takes from its model without saying so: expressions, constraints, and the keys of `gaze` and
// `blink` nodes. They are written into its documents, so that the runtime and packs need no model.
#include "authoring/compile/source_file.hpp"

namespace lissom {

/// Sets the `completed` document of each file that lacks something. Unless `is_own`, the model is that of a
/// host graph, which has its expressions and constraints already.
void add_model_defaults(Loading& loading, SourceFiles& files, const Model& model, bool is_own);

}  // namespace lissom
