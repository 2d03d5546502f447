#pragma once
// What a character accepts from the host, or from a snapshot. Within these bounds no pose overflows.
#include "lissom/expression.hpp"

namespace lissom {

inline bool is_bounded(float value, float bound = largest_value) noexcept {
  return std::fabs(value) <= bound;
}
inline bool is_bounded(Vec3 value, float bound = largest_value) noexcept {
  return is_bounded(value.x, bound) && is_bounded(value.y, bound) && is_bounded(value.z, bound);
}
inline bool is_bounded(double x, double y, double z) noexcept {
  return std::fabs(x) + std::fabs(y) + std::fabs(z) <= 1e18;
}
inline bool is_sound(Quat rotation) noexcept {
  return dot(rotation, rotation) > 1e-12F && dot(rotation, rotation) < 1e12F;
}
inline bool is_sound(const Transform& bone) noexcept {
  return is_bounded(bone.translation) && is_sound(bone.rotation) && is_bounded(bone.scale, 1e6F);
}
inline bool is_sound(const WorldTransform& transform) noexcept {
  const auto [x, y, z] = transform.position;
  return is_bounded(x, y, z) && is_sound(transform.rotation) && is_bounded(transform.scale, 1e6F);
}

}  // namespace lissom
