#pragma once
// Metres, radians, right-handed, Y up. Everything here gives the same bits on every platform, provided that
// the calling code is compiled with -ffp-contract=off.
#include "lissom/detail/push_macros.hpp"

#include <cmath>

#include "lissom/detail/attributes.hpp"

namespace lissom {

struct Vec3 {
  float x = 0, y = 0, z = 0;
  friend bool operator==(const Vec3&, const Vec3&) = default;
};

struct Quat {
  float x = 0, y = 0, z = 0, w = 1;
  friend bool operator==(const Quat&, const Quat&) = default;
};

/// Scales, then rotates, then translates.
struct Transform {
  Vec3 translation;
  Quat rotation;
  Vec3 scale{1, 1, 1};
  friend bool operator==(const Transform&, const Transform&) = default;
};

/// An affine matrix as three rows of four, the translation in the last column: three vec4s on a GPU.
struct Matrix {
  float rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
  friend bool operator==(const Matrix&, const Matrix&) = default;
};

/// A point in the world, in doubles so that movement is as smooth far from the origin as near it.
struct WorldPoint {
  double x = 0, y = 0, z = 0;
  friend bool operator==(const WorldPoint&, const WorldPoint&) = default;
};

/// Places a character's model space in the world.
struct WorldTransform {
  WorldPoint position;
  Quat rotation;
  Vec3 scale{1, 1, 1};
  float reserved = 0;  ///< Explicit padding, so that every byte is defined.
};

/// An axis-aligned box; empty while `min` is above `max`.
struct Bounds {
  Vec3 min{1, 1, 1}, max{-1, -1, -1};
  bool empty() const noexcept { return min.x > max.x; }
};

namespace math {

inline constexpr double pi = 3.14159265358979323846;

/// These replace the C library's functions, whose last bits differ between platforms. The error is about
/// 1e-15.
LISSOM_API double sin(double angle) noexcept;
LISSOM_API double cos(double angle) noexcept;
LISSOM_API double atan2(double y, double x) noexcept;
/// The argument is clamped to [-1, 1].
LISSOM_API double asin(double sine) noexcept;
LISSOM_API double acos(double cosine) noexcept;
/// Returns zero for an argument below -700.
LISSOM_API double exp(double x) noexcept;
LISSOM_API double log(double x) noexcept;

template <class T>
LISSOM_INLINE constexpr T min(T a, T b) noexcept {
  return b < a ? b : a;
}
template <class T>
LISSOM_INLINE constexpr T max(T a, T b) noexcept {
  return b > a ? b : a;
}
/// NaN gives `low`.
template <class T>
LISSOM_INLINE constexpr T clamp(T x, T low, T high) noexcept {
  return x > low ? (x < high ? x : high) : low;
}
LISSOM_INLINE constexpr float saturate(float x) noexcept { return clamp(x, 0.0F, 1.0F); }
LISSOM_INLINE constexpr float lerp(float a, float b, float t) noexcept { return a + (b - a) * t; }
LISSOM_INLINE constexpr float radians(float angle) noexcept { return angle * static_cast<float>(pi / 180); }
LISSOM_INLINE constexpr float degrees(float angle) noexcept { return angle * static_cast<float>(180 / pi); }

}  // namespace math

LISSOM_INLINE Vec3 operator+(Vec3 a, Vec3 b) noexcept { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
LISSOM_INLINE Vec3 operator-(Vec3 a, Vec3 b) noexcept { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
LISSOM_INLINE Vec3 operator-(Vec3 a) noexcept { return {-a.x, -a.y, -a.z}; }
LISSOM_INLINE Vec3 operator*(Vec3 a, float s) noexcept { return {a.x * s, a.y * s, a.z * s}; }
LISSOM_INLINE Vec3 operator*(Vec3 a, Vec3 b) noexcept { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
LISSOM_INLINE float dot(Vec3 a, Vec3 b) noexcept { return a.x * b.x + a.y * b.y + a.z * b.z; }
LISSOM_INLINE Vec3 cross(Vec3 a, Vec3 b) noexcept {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
LISSOM_INLINE float length(Vec3 a) noexcept { return std::sqrt(dot(a, a)); }
LISSOM_INLINE Vec3 lerp(Vec3 a, Vec3 b, float t) noexcept { return a + (b - a) * t; }
/// Returns `fallback` for a vector too short to have a direction.
LISSOM_INLINE Vec3 normalized(Vec3 a, Vec3 fallback = {0, 1, 0}) noexcept {
  const float square = dot(a, a);
  return square > 1e-30F ? a * (1 / std::sqrt(square)) : fallback;
}
LISSOM_INLINE bool is_finite(Vec3 a) noexcept {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

/// Rotates by `b`, then by `a`.
LISSOM_INLINE Quat operator*(Quat a, Quat b) noexcept {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
LISSOM_INLINE Quat operator*(Quat a, float s) noexcept { return {a.x * s, a.y * s, a.z * s, a.w * s}; }
LISSOM_INLINE Quat operator+(Quat a, Quat b) noexcept { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
LISSOM_INLINE float dot(Quat a, Quat b) noexcept { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
/// The inverse of a unit quaternion.
LISSOM_INLINE Quat conjugate(Quat a) noexcept { return {-a.x, -a.y, -a.z, a.w}; }
/// A zero quaternion gives the identity.
LISSOM_INLINE Quat normalized(Quat a) noexcept {
  const float square = dot(a, a);
  return square > 1e-30F ? a * (1 / std::sqrt(square)) : Quat{};
}
LISSOM_INLINE Vec3 rotate(Quat q, Vec3 v) noexcept {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = cross(axis, v) * 2;
  return v + twice * q.w + cross(axis, twice);
}
/// Normalised linear interpolation along the shorter arc.
LISSOM_INLINE Quat nlerp(Quat a, Quat b, float t) noexcept {
  return normalized(a * (1 - t) + b * (dot(a, b) < 0 ? -t : t));
}
LISSOM_INLINE bool is_finite(Quat a) noexcept { return is_finite(Vec3{a.x, a.y, a.z}) && std::isfinite(a.w); }
LISSOM_INLINE bool is_finite(const Transform& a) noexcept {
  return is_finite(a.translation) && is_finite(a.rotation) && is_finite(a.scale);
}

/// Spherical linear interpolation along the shorter arc.
LISSOM_API Quat slerp(Quat a, Quat b, float t) noexcept;
/// `axis` is of unit length.
LISSOM_API Quat axis_angle(Vec3 axis, float angle) noexcept;
/// Convert to and from a rotation vector: the axis times the angle, which is at most pi.
LISSOM_API Vec3 to_rotation_vector(Quat rotation) noexcept;
LISSOM_API Quat from_rotation_vector(Vec3 turn) noexcept;
/// The shortest-arc rotation that takes one direction to another; neither need be of unit length.
LISSOM_API Quat rotation_between(Vec3 from, Vec3 to) noexcept;
/// An arbitrary unit vector perpendicular to `direction`.
LISSOM_API Vec3 perpendicular(Vec3 direction) noexcept;

/// Column 0, 1 or 2 is an axis, and 3 the translation.
LISSOM_INLINE Vec3 column(const Matrix& m, int index) noexcept {
  return {m.rows[0][index], m.rows[1][index], m.rows[2][index]};
}
LISSOM_INLINE Vec3 transform_vector(const Matrix& m, Vec3 v) noexcept {
  return column(m, 0) * v.x + column(m, 1) * v.y + column(m, 2) * v.z;
}
LISSOM_INLINE Vec3 transform_point(const Matrix& m, Vec3 p) noexcept {
  return transform_vector(m, p) + column(m, 3);
}
/// Applies `b`, then `a`.
LISSOM_API Matrix operator*(const Matrix& a, const Matrix& b) noexcept;
LISSOM_API float determinant(const Matrix& m) noexcept;
/// A singular matrix gives zeros.
LISSOM_API Matrix inverse(const Matrix& m) noexcept;
LISSOM_API Matrix to_matrix(const Transform& transform) noexcept;
/// Decomposes a matrix, dropping any shear. A reflection becomes a negative scale on the axis that leaves the
/// smallest rotation.
LISSOM_API Transform to_transform(const Matrix& m) noexcept;
/// Convert to and from 16 numbers in column-major order, as glTF and OpenGL have them.
LISSOM_API void to_column_major(const Matrix& m, float* sixteen) noexcept;
LISSOM_API Matrix from_column_major(const float* sixteen) noexcept;
LISSOM_API bool is_finite(const Matrix& m) noexcept;

/// The smallest box around `bounds` and `point`.
LISSOM_API Bounds including(const Bounds& bounds, Vec3 point) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
