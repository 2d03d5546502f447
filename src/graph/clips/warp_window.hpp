#pragma once
#include <span>

#include "lissom/expression.hpp"
#include "lissom/skeleton.hpp"

namespace lissom {

inline constexpr std::size_t max_warps = 16;

/// The parts of root motion that are warped one by one. Windows may overlap if they share none.
struct WarpChannel {
  enum Kind : std::uint8_t { travel, height, turn, count };
};

/// A stretch of a montage in which its root motion is bent towards a target.
struct WarpWindow {
  /// How much the clips have done of each channel since the window opened, in metres or radians. It never
  /// falls.
  struct Progress {
    float done[WarpChannel::count] = {};
  };

  float at = 0, until = -1;
  VectorExpression target, facing;
  bool warps[WarpChannel::count] = {true, true, false};
  bool faces_target = false;
  CompactIndex bone;
  Vec3 offset;
  float max_stretch = largest_value, max_distance = largest_value, max_height = largest_value;
  float max_turn = largest_value;  ///< Radians.

  /// The point in model space that lands on the target: at `until`, and at `at` for backward play.
  Vec3 anchor, backward_anchor;
  std::span<Progress> progress;  ///< At even steps from `at` to `until`.
};

}  // namespace lissom
