#pragma once
#include <string>
#include <vector>

#include "clip/format.hpp"
#include "lissom/raw_clip.hpp"

namespace lissom::compression {

/// A clip's curves and root motion, as it stores them.
struct Curves {
  std::vector<Curve> curves;
  std::vector<CurveKey> keys;
  std::string text;  ///< The clip's name, then the curves'.
  bool root_motion = false;
};

/// Curves keep to a ten-thousandth of their size, and root motion to a tenth of `tolerance`.
Result<Curves> reduce_curves(const RawClip& clip, float tolerance);

}  // namespace lissom::compression
