#pragma once
#include "authoring/compile/loading.hpp"

namespace lissom {

/// Warns of each state that has an open way out whatever the parameters are, and so is never seen. An initial
/// state may be there only to choose another.
void warn_of_passing_states(Loading& loading, const Graph& graph);

}  // namespace lissom
