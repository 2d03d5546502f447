#pragma once
#include "authoring/compile/source_file.hpp"

namespace lissom {

/// Fits the bodies of the file's `ragdoll` nodes, and leaves them among its blobs.
void fit_ragdolls(Loading& loading, SourceFile& file, const Model& model, const Skeleton& skeleton);

}  // namespace lissom
