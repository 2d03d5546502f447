#pragma once
#include "lissom/detail/push_macros.hpp"

#include "lissom/skeleton.hpp"

namespace lissom {

/// The most that a character takes between two poses.
inline constexpr std::size_t max_impulses = 8;

/// A hit or a blast: a sudden change in the velocity of simulated bodies, whatever their masses. Their joints
/// then share it out. Vectors are in world space, and speeds are at most 1,000 metres a second.
struct Impulse {
  WorldPoint position;  ///< Where it strikes. Only `outward` and `radius` need it.
  Vec3 velocity;        ///< What a body gains, in metres a second.
  float outward = 0;    ///< What it gains besides, away from `position`, in metres a second.
  /// The push fades evenly to nothing at this many metres from `position`. The default of 0 does not fade.
  float radius = 0;
  /// Pushes only this bone's body, or else the nearest body above it. By default, it pushes them all.
  BoneIndex bone;
  std::uint16_t reserved = 0;

  /// Whether its numbers are finite and in range.
  bool is_valid() const noexcept {
    const double square = position.x * position.x + position.y * position.y + position.z * position.z;
    return square <= 1e30 && dot(velocity, velocity) <= 1e6F && outward * outward <= 1e6F && radius >= 0 &&
           radius <= 1e9F;
  }
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
