#pragma once
// The times at which a take's curves become linear keys.
#include <deque>
#include <functional>

#include "authoring/import/fbx/curve.hpp"

namespace lissom::fbx {

struct Sample {
  double time;
  bool jump = false;
};

struct Sampling {
  double start = 0, stop = 0;  ///< Of the take, in seconds.
  double rate = 30;            ///< Frames a second.
  std::size_t most = 0;        ///< Choosing stops soon after there are more samples than this.
  /// Whether interpolating between the poses at two times would stray from the curves.
  std::function<bool(double from, double to)> strays;
};

/// The curves' keys, and frames wherever a curve that changes has keys further apart. Between two frames
/// rotations then slerp, which is safe where Euler angles flip. Between keys that are very far apart, only
/// the frames that `strays` asks for are taken, so that cost follows the keys and not the take's length.
std::vector<Sample> choose_samples(const std::deque<Curve>& curves, const Sampling& sampling);

}  // namespace lissom::fbx
