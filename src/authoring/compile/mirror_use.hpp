#pragma once
#include "authoring/compile/source_file.hpp"

namespace lissom {

/// Refuses a `mirror` node above a ragdoll, and warns of a node that works in the world and is shown both
/// through a mirror and without one.
void check_mirrors(Loading& loading, const SourceFile& file);

}  // namespace lissom
