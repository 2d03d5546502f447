#pragma once
// Swing-twist decomposition. Axes have unit length.
#include "lissom/math.hpp"

namespace lissom {

/// The part of the rotation that is about `axis`. The swing is `rotation * conjugate(twist)`.
inline Quat twist_about(Quat rotation, Vec3 axis) {
  const Vec3 part = axis * dot({rotation.x, rotation.y, rotation.z}, axis);
  return normalized(Quat{part.x, part.y, part.z, rotation.w});
}

/// The angle of that twist in radians, the shorter way round.
inline float twist_angle(Quat rotation, Vec3 axis) {
  const float along = dot({rotation.x, rotation.y, rotation.z}, axis);
  return static_cast<float>(2 * math::atan2(rotation.w < 0 ? -along : along, std::fabs(rotation.w)));
}

}  // namespace lissom
