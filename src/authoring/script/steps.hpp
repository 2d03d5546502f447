#pragma once
#include <functional>

#include "authoring/compile/loading.hpp"

namespace lissom {

/// One thing that a step does.
struct ScriptAction {
  double at = 0;
  Place place;
  std::function<Status(Character&)> run;
  WorldPoint shift;  ///< The sum of the teleports up to and including this action.
};

/// In the order that they take effect. Each has been tried on `stand_in`, a character of the script's graph,
/// and any that failed reported. They point into the document.
std::vector<ScriptAction> read_steps(Loading& loading, const Place& steps, Character& stand_in);

}  // namespace lissom
