#pragma once
#include "lissom/detail/push_macros.hpp"

#include "lissom/math.hpp"

namespace lissom {

/// A movement in the character's own frame before it: a step, then a turn about its up axis.
struct RootMotion {
  Vec3 translation;
  float yaw = 0;  ///< Radians, not wrapped.
};

/// Where a character ends up after the movement, in lissom's own convention. See also convention.hpp.
LISSOM_API WorldTransform moved(const WorldTransform& from, const RootMotion& motion) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
