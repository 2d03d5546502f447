#pragma once
#include "authoring/compile/source_file.hpp"

namespace lissom {

/// Fits the bodies of the file's `ragdoll` nodes, and leaves them among its blobs. The clips of all `files`
/// must have been made.
void fit_ragdolls(Loading& loading, const SourceFiles& files, SourceFile& file, const Model& model,
                  const Skeleton& skeleton);

}  // namespace lissom
