#pragma once
#include "authoring/starter/text.hpp"
#include "lissom/model.hpp"

namespace lissom::starter {

/// Adds a `dynamics` node for each of the hair, skirt, cape, tail and pendants that the rig seems to have.
void add_loose_nodes(const Model& model, NodeList& nodes);

}  // namespace lissom::starter
