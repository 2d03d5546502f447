#pragma once
// Part of lissom::authoring.
#include "lissom/detail/push_macros.hpp"

#include <functional>

#include "lissom/clip.hpp"
#include "lissom/raw_clip.hpp"

namespace lissom {

enum class Compression : std::uint8_t { fastest, smallest };

struct CompressOptions {
  /// The furthest, in metres, that a point 3 cm from any bone may be from where the raw clip puts it, in
  /// model space, at the clip's keys; ten times as much between them. 0 means 0.1 mm, which, like the 3 cm,
  /// grows in proportion for a rig over 2 m from corner to corner. That is measured on the bones that deform
  /// its main skin, or without one on those that the clip animates.
  float tolerance = 0;
  Compression compression = Compression::fastest;
  Allocator allocator;
  std::function<void(double fraction)> progress;  ///< May be empty.
};

/// Any thread. Tracks of bones that the skeleton lacks are passed over. The raw clip is in lissom's own
/// convention, whatever the skeleton's. Fails if the clip is not valid or is
/// past a limit.
LISSOM_API Result<Clip> compress(const RawClip& clip, const Skeleton& skeleton,
                                 const CompressOptions& options = {});

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
