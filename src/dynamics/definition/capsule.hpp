#pragma once
#include <algorithm>

#include "lissom/skeleton.hpp"

namespace lissom::dynamics {

struct FittedCapsule {
  Vec3 a, b;
  float radius = 0;
};

/// The capsule along the longest edge of a bone's box. `scales` are the metres to a unit along the bone's
/// axes, and the result is in metres.
inline FittedCapsule capsule_in(const Bounds& bounds, Vec3 scales) {
  const Vec3 centre = (bounds.min + bounds.max) * scales * 0.5F,
             half = (bounds.max - bounds.min) * scales * 0.5F;
  const float longest = std::max({half.x, half.y, half.z});
  const Vec3 axis = half.y == longest ? Vec3{0, 1, 0} : (half.x == longest ? Vec3{1, 0, 0} : Vec3{0, 0, 1});
  const float radius = (half.x + half.y + half.z - longest) / 2;
  const Vec3 reach = axis * (longest - radius);
  return {centre - reach, centre + reach, radius};
}

}  // namespace lissom::dynamics
