#pragma once
#include "lissom/model.hpp"

namespace lissom::face {

/// The curves that shut both eyes: the expression "blink", or else morphs or expressions that are named for
/// it. Empty if there are none.
std::vector<std::string> find_blink_curves(const Model& model);

}  // namespace lissom::face
