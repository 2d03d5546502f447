#pragma once
#include "authoring/compress/plan.hpp"

namespace lissom::compression {

/// A segment's lane words and then its frames, as the clip stores them.
struct PackedSegment {
  std::vector<std::byte> bytes;
  std::uint32_t frame_size = 0;
};

/// Gives each lane of each segment as few bits as keep every frame within `limit` metres.
std::vector<PackedSegment> quantize(const Plan& plan, float limit, const Progress& progress);

}  // namespace lissom::compression
