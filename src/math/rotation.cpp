#include "lissom/math.hpp"

namespace lissom {

Quat slerp(Quat a, Quat b, float t) noexcept {
  if (dot(a, b) < 0) b = b * -1;
  // The angle comes from chord lengths, which stay precise at small angles where the dot product does not.
  const Quat gap = a + b * -1, sum = a + b;
  const double angle = 2 * math::atan2(std::sqrt(dot(gap, gap)), std::sqrt(dot(sum, sum)));
  if (angle < 1e-3) return nlerp(a, b, t);
  return normalized(a * static_cast<float>(math::sin((1 - t) * angle)) +
                    b * static_cast<float>(math::sin(t * angle)));
}

Quat axis_angle(Vec3 axis, float angle) noexcept {
  const Vec3 part = axis * static_cast<float>(math::sin(0.5 * angle));
  return {part.x, part.y, part.z, static_cast<float>(math::cos(0.5 * angle))};
}

Vec3 to_rotation_vector(Quat rotation) noexcept {
  if (rotation.w < 0) rotation = rotation * -1;
  const Vec3 part{rotation.x, rotation.y, rotation.z};
  const float sine = length(part);
  return part * (sine < 1e-6F ? 2 : static_cast<float>(2 * math::atan2(sine, rotation.w) / sine));
}

Quat from_rotation_vector(Vec3 turn) noexcept {
  const float angle = length(turn);
  return angle < 1e-6F ? Quat{turn.x / 2, turn.y / 2, turn.z / 2, 1} : axis_angle(turn * (1 / angle), angle);
}

Vec3 perpendicular(Vec3 direction) noexcept {
  const bool mostly_x = std::fabs(direction.x) > std::fabs(direction.z);
  return normalized(mostly_x ? Vec3{-direction.y, direction.x, 0} : Vec3{0, -direction.z, direction.y},
                    {1, 0, 0});
}

Quat rotation_between(Vec3 from, Vec3 to) noexcept {
  from = normalized(from, {});
  to = normalized(to, {});
  if (from == Vec3{} || to == Vec3{}) return {};
  const Vec3 halfway = from + to;
  const float square = dot(halfway, halfway);
  const Vec3 axis = square < 1e-10F ? perpendicular(from) : cross(from, halfway);
  return normalized(Quat{axis.x, axis.y, axis.z, square / 2});
}

}  // namespace lissom
