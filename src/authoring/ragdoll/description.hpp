#pragma once
#include "authoring/ragdoll/body_plan.hpp"

namespace lissom::ragdoll {

/// Fits a ragdoll to the figure, and returns the blob that the node reads. Errors start with the key at
/// fault.
Result<std::vector<std::byte>> make_blob(const Figure& figure, const Edits& edits);

}  // namespace lissom::ragdoll
