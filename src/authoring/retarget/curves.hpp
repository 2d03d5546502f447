#pragma once
// Morph curves are named "NODE/TARGET", and two files seldom agree on the node.
#include <map>

#include "lissom/model.hpp"

namespace lissom::retargeting {

/// What follows the last slash, in lower case.
std::string target_name(std::string_view curve);

/// Renames each curve that the model lacks to the model's curve or expression with the same target's name,
/// where only one can be meant. `map` takes the model's curves to the clips', and comes first. The other
/// curves keep their names.
Status bind_curves(std::span<RawClip> clips, const Model& model,
                   const std::map<std::string, std::string>& map);

}  // namespace lissom::retargeting
