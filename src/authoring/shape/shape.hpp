#pragma once
#include "authoring/edit/posing.hpp"
#include "authoring/names/bone_names.hpp"

namespace lissom::retargeting {

/// What each bone would be called, going by the rest pose alone: a body that stands upright, with a pair of
/// legs and a pair of arms. Where there is no such body, nothing has a meaning.
std::vector<Meaning> read_shape(const Model& model);

}  // namespace lissom::retargeting
