#pragma once
// Measuring retargeted clips against their source.
#include "authoring/retarget/stance.hpp"

namespace lissom::retargeting {

struct Performance {
  Bones bones;
  Body body;
  std::span<const RawClip> clips;
};

/// A sentence for each way in which the result is far off, about the clip where it is furthest. Only parts
/// that both bodies have are compared.
std::vector<std::string> find_faults(const Performance& source, const Performance& result);

}  // namespace lissom::retargeting
