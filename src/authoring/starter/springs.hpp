#pragma once
#include "authoring/starter/text.hpp"
#include "lissom/model.hpp"

namespace lissom::starter {

/// Adds a `dynamics` node for each space that the model's VRM spring bones swing in, which is usually one.
void add_springs(const Model& model, NodeList& nodes);

}  // namespace lissom::starter
