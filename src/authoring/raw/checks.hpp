#pragma once
#include "lissom/model.hpp"

namespace lissom {

/// For a model that the host has filled in: parents come first, and the bones are those of any
/// Model::skeleton.
Status check_bones(const Model& model);

}  // namespace lissom
