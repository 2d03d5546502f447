#include "pose/reference.hpp"

#include <cmath>
#include <numeric>

namespace lissom::test::reference {
namespace {

template <std::size_t N>
std::array<double, N> mix(std::array<double, N> a, double of_a, const std::array<double, N>& b, double of_b) {
  for (std::size_t i = 0; i < N; ++i) a[i] = a[i] * of_a + b[i] * of_b;
  return a;
}

double inner(const Rotation& a, const Rotation& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}
double side(const Rotation& a, const Rotation& b) { return inner(a, b) < 0 ? -1 : 1; }
Rotation unit(const Rotation& q) { return mix(q, 1 / std::sqrt(inner(q, q)), q, 0); }
Rotation undo(const Rotation& q) { return {-q[0], -q[1], -q[2], q[3]}; }

Rotation times(const Rotation& a, const Rotation& b) {
  Rotation out{0, 0, 0, a[3] * b[3]};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t j = (i + 1) % 3, k = (i + 2) % 3;
    out[i] = a[3] * b[i] + b[3] * a[i] + a[j] * b[k] - a[k] * b[j];
    out[3] -= a[i] * b[i];
  }
  return out;
}

Affine to_affine(const Local& local) {
  Affine out{};
  for (std::size_t column = 0; column < 3; ++column) {
    Rotation axis{};
    axis[column] = local.scale[column];
    axis = times(times(local.rotation, axis), undo(local.rotation));
    for (std::size_t row = 0; row < 3; ++row) out[row][column] = axis[row];
    out[column][3] = local.translation[column];
  }
  return out;
}

template <std::size_t N>
bool within(const std::array<double, N>& a, const std::array<double, N>& b, double limit) {
  return std::equal(a.begin(), a.end(), b.begin(), [=](double x, double y) {
    return std::fabs(x - y) <= limit * std::fmax(1, std::fabs(y));
  });
}

}  // namespace

Locals read(ConstPoseView pose) {
  Locals out;
  for (std::size_t i = 0; i < pose.size(); ++i) {
    const auto [t, r, s] = pose.get(CompactIndex(i));
    out.push_back({{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}});
  }
  return out;
}

Affine read(const Matrix& matrix) {
  Affine out{};
  for (std::size_t row = 0; row < 3; ++row) std::copy_n(matrix.rows[row], 4, out[row].begin());
  return out;
}

Locals blend(const std::vector<Locals>& poses, const std::vector<double>& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  Locals out(poses[0].size());
  for (std::size_t i = 0; i < out.size(); ++i) {
    for (std::size_t k = 0; k < poses.size(); ++k) {
      const Local& next = poses[k][i];
      const double weight = weights[k] / total;
      out[i] = {mix(out[i].translation, 1, next.translation, weight),
                mix(out[i].rotation, 1, next.rotation, weight * side(out[i].rotation, next.rotation)),
                mix(out[i].scale, 1, next.scale, weight)};
    }
    out[i].rotation = unit(out[i].rotation);
  }
  return out;
}

Locals layer(Locals base, const Locals& top, const std::vector<double>& amounts) {
  for (std::size_t i = 0; i < base.size(); ++i)
    base[i] = blend({{base[i]}, {top[i]}}, {1 - amounts[i], amounts[i]})[0];
  return base;
}

Locals add(Locals base, const Locals& difference, const std::vector<double>& amounts) {
  constexpr Rotation none{0, 0, 0, 1};
  for (std::size_t i = 0; i < base.size(); ++i) {
    const Local& change = difference[i];
    const double t = amounts[i];
    const Rotation turn = unit(mix(none, 1 - t, change.rotation, t * side(none, change.rotation)));
    base[i].translation = mix(base[i].translation, 1, change.translation, t);
    base[i].rotation = times(turn, base[i].rotation);
    for (std::size_t k = 0; k < 3; ++k) base[i].scale[k] *= 1 - t + t * change.scale[k];
  }
  return base;
}

Locals difference(Locals pose, const Locals& base) {
  for (std::size_t i = 0; i < pose.size(); ++i) {
    pose[i].translation = mix(pose[i].translation, 1, base[i].translation, -1);
    pose[i].rotation = times(pose[i].rotation, undo(base[i].rotation));
    for (std::size_t k = 0; k < 3; ++k)
      pose[i].scale[k] = base[i].scale[k] == 0 ? 1 : pose[i].scale[k] / base[i].scale[k];
  }
  return pose;
}

Locals accumulated(const Skeleton& skeleton, Locals pose, bool rotation, bool scale) {
  for (std::size_t i = 0; i < pose.size(); ++i) {
    const CompactIndex parent = skeleton.parent(CompactIndex(i));
    if (parent && rotation) pose[i].rotation = times(pose[parent.value].rotation, pose[i].rotation);
    for (std::size_t k = 0; parent && scale && k < 3; ++k) pose[i].scale[k] *= pose[parent.value].scale[k];
  }
  return pose;
}

Locals separated(const Skeleton& skeleton, Locals pose, bool rotation, bool scale) {
  for (std::size_t i = pose.size(); i-- > 0;) {
    const CompactIndex parent = skeleton.parent(CompactIndex(i));
    if (parent && rotation) pose[i].rotation = times(undo(pose[parent.value].rotation), pose[i].rotation);
    for (std::size_t k = 0; parent && scale && k < 3; ++k) pose[i].scale[k] /= pose[parent.value].scale[k];
  }
  return pose;
}

Affine product(const Affine& a, const Affine& b) {
  Affine out{};
  for (std::size_t row = 0; row < 3; ++row) {
    out[row][3] = a[row][3];
    for (std::size_t k = 0; k < 3; ++k) out[row] = mix(out[row], 1, b[k], a[row][k]);
  }
  return out;
}

Vector moved(const Affine& matrix, const Vector& point) {
  const Rotation full{point[0], point[1], point[2], 1};
  return {inner(matrix[0], full), inner(matrix[1], full), inner(matrix[2], full)};
}

std::vector<Affine> model_space(const Skeleton& skeleton, const Locals& pose) {
  Locals whole = read(rest_pose(skeleton));
  std::copy(pose.begin(), pose.end(), whole.begin());
  std::vector<Affine> out(whole.size());
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const BoneIndex bone = skeleton.bone(CompactIndex(i)), parent = skeleton.bones()[bone.value].parent;
    out[bone.value] = parent ? product(out[parent.value], to_affine(whole[i])) : to_affine(whole[i]);
  }
  return out;
}

::testing::AssertionResult agrees(ConstPoseView actual, const Locals& expected, double limit) {
  const Locals found = read(actual);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Local &a = found.at(i), &b = expected[i];
    if (!within(a.translation, b.translation, limit))
      return ::testing::AssertionFailure() << "translation " << i;
    if (!within(a.scale, b.scale, limit)) return ::testing::AssertionFailure() << "scale " << i;
    if (!within(mix(a.rotation, side(a.rotation, b.rotation), {}, 0), b.rotation, limit))
      return ::testing::AssertionFailure() << "rotation " << i;
  }
  return ::testing::AssertionSuccess();
}

::testing::AssertionResult agrees(std::span<const Matrix> actual, const std::vector<Affine>& expected,
                                  double limit) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Affine found = read(actual[i]);
    for (std::size_t row = 0; row < 3; ++row) {
      if (!within(found[row], expected[i][row], limit))
        return ::testing::AssertionFailure() << "matrix " << i << ", row " << row;
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace lissom::test::reference
