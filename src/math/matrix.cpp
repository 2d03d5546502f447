#include <initializer_list>

#include "lissom/math.hpp"

namespace lissom {
namespace {

Matrix from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 origin) {
  return {{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

Quat rotation_of_axes(Vec3 x, Vec3 y, Vec3 z) {
  const float trace = x.x + y.y + z.z;
  if (trace > 0) return normalized(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + trace});
  if (x.x > y.y && x.x > z.z) return normalized(Quat{1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y});
  if (y.y > z.z) return normalized(Quat{y.x + x.y, 1 + y.y - x.x - z.z, z.y + y.z, z.x - x.z});
  return normalized(Quat{z.x + x.z, z.y + y.z, 1 + z.z - x.x - y.y, x.y - y.x});
}

/// Gives a direction to each axis that has a scale of zero.
void complete_axes(Vec3 (&axes)[3]) {
  if (axes[0] == Vec3{} && axes[1] == Vec3{} && axes[2] == Vec3{}) {
    axes[0] = {1, 0, 0};
    axes[1] = {0, 1, 0};
  }
  for (int i = 0; i < 3; ++i) {
    if (axes[i] != Vec3{}) continue;
    const Vec3 next = axes[(i + 1) % 3], last = axes[(i + 2) % 3];
    axes[i] = normalized(cross(next, last), perpendicular(next == Vec3{} ? last : next));
  }
}

}  // namespace

Matrix operator*(const Matrix& a, const Matrix& b) noexcept {
  Matrix product;
  for (int row = 0; row < 3; ++row) {
    const float* left = a.rows[row];
    for (int i = 0; i < 4; ++i) {
      product.rows[row][i] = left[0] * b.rows[0][i] + left[1] * b.rows[1][i] + left[2] * b.rows[2][i];
    }
    product.rows[row][3] += left[3];
  }
  return product;
}

float determinant(const Matrix& m) noexcept { return dot(column(m, 0), cross(column(m, 1), column(m, 2))); }

Matrix inverse(const Matrix& m) noexcept {
  const float volume = determinant(m);
  const float factor = std::fabs(volume) > 1e-30F ? 1 / volume : 0;
  Matrix result;
  for (int row = 0; row < 3; ++row) {
    const Vec3 normal = cross(column(m, (row + 1) % 3), column(m, (row + 2) % 3)) * factor;
    result.rows[row][0] = normal.x;
    result.rows[row][1] = normal.y;
    result.rows[row][2] = normal.z;
    result.rows[row][3] = -dot(normal, column(m, 3));
  }
  return result;
}

Matrix to_matrix(const Transform& transform) noexcept {
  const auto [x, y, z, w] = transform.rotation;
  const Vec3 right{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)};
  const Vec3 up{2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)};
  const Vec3 ahead{2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)};
  const Vec3 scale = transform.scale;
  return from_columns(right * scale.x, up * scale.y, ahead * scale.z, transform.translation);
}

Transform to_transform(const Matrix& m) noexcept {
  Vec3 axes[3];
  float scale[3];
  for (int i = 0; i < 3; ++i) {
    axes[i] = normalized(column(m, i), {});
    scale[i] = length(column(m, i));
  }
  complete_axes(axes);
  if (dot(axes[0], cross(axes[1], axes[2])) < 0) {
    // Flipping the axis that points most backwards raises the trace most, and so leaves the smallest
    // rotation.
    const float diagonal[3] = {axes[0].x, axes[1].y, axes[2].z};
    int flipped = 0;
    for (const int i : {1, 2}) flipped = diagonal[i] < diagonal[flipped] ? i : flipped;
    axes[flipped] = -axes[flipped];
    scale[flipped] = -scale[flipped];
  }
  return {column(m, 3), rotation_of_axes(axes[0], axes[1], axes[2]), {scale[0], scale[1], scale[2]}};
}

void to_column_major(const Matrix& m, float* sixteen) noexcept {
  for (int i = 0; i < 4; ++i) {
    for (int row = 0; row < 3; ++row) sixteen[4 * i + row] = m.rows[row][i];
    sixteen[4 * i + 3] = i == 3 ? 1 : 0;
  }
}

Matrix from_column_major(const float* sixteen) noexcept {
  const auto at = [&](int first) { return Vec3{sixteen[first], sixteen[first + 1], sixteen[first + 2]}; };
  return from_columns(at(0), at(4), at(8), at(12));
}

bool is_finite(const Matrix& m) noexcept {
  return is_finite(column(m, 0)) && is_finite(column(m, 1)) && is_finite(column(m, 2)) &&
         is_finite(column(m, 3));
}

Bounds including(const Bounds& bounds, Vec3 point) noexcept {
  if (bounds.empty()) return {point, point};
  const auto& [low, high] = bounds;
  return {{math::min(low.x, point.x), math::min(low.y, point.y), math::min(low.z, point.z)},
          {math::max(high.x, point.x), math::max(high.y, point.y), math::max(high.z, point.z)}};
}

}  // namespace lissom
