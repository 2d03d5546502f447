#pragma once
// The skeleton that a graph's clips are made for.
#include "authoring/compile/source_file.hpp"

namespace lissom {

/// With the file's `lods`.
Result<Skeleton> build_skeleton(Loading& loading, const SourceFile& file, const Model& imported);

/// The name of the bone that the files state, or else the host's, or else the topmost that travels in any of
/// their clips. Empty if there is none.
std::string_view choose_motion_bone(Loading& loading, const SourceFiles& files, const Model& model,
                                    const Skeleton& skeleton);

}  // namespace lissom
