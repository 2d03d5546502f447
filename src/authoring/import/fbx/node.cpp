#include "authoring/import/fbx/node.hpp"

#include <algorithm>

#include "authoring/import/space.hpp"

namespace lissom::fbx {
namespace {

constexpr int axis_orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};

bool is_even(Vec3 scale) {
  return std::fabs(scale.x - scale.y) + std::fabs(scale.x - scale.z) <= 1e-5F * std::fabs(scale.x);
}

Vec3 reciprocal(Vec3 scale) {
  const auto one_over = [](float x) { return std::fabs(x) > 1e-12F ? 1 / x : 1; };
  return {one_over(scale.x), one_over(scale.y), one_over(scale.z)};
}

/// How a bone's axes in model space miss the wanted ones, with each axis at its best scale.
struct ShapeFit {
  ShapeFit(const Matrix& parent, const Matrix& wanted, Quat turn) : rotation(turn) {
    const Matrix axes = to_matrix({.rotation = turn});
    Vec3 slope, curvature[3];
    float scales[3];
    for (int i = 0; i < 3; ++i) {
      const Vec3 axis = transform_vector(parent, column(axes, i)), along = normalized(axis);
      scales[i] = dot(along, column(wanted, i)) / length(axis);
      const Vec3 miss = column(wanted, i) - axis * scales[i];
      error += dot(miss, miss);
      // How the axis swings, at right angles to itself, as the bone turns about each of its parent's axes.
      Vec3 swings[3];
      for (int j = 0; j < 3; ++j) {
        const Vec3 moved = transform_vector(parent, cross(column(Matrix{}, j), column(axes, i))) * scales[i];
        swings[j] = moved - along * dot(moved, along);
      }
      const auto against = [&](Vec3 v) {
        return Vec3{dot(swings[0], v), dot(swings[1], v), dot(swings[2], v)};
      };
      slope = slope + against(miss);
      for (int j = 0; j < 3; ++j) curvature[j] = curvature[j] + against(swings[j]);
    }
    scale = {scales[0], scales[1], scales[2]};
    const float unit = 1 / (curvature[0].x + curvature[1].y + curvature[2].z);
    const auto [a, b, c] = std::array{curvature[0] * unit, curvature[1] * unit, curvature[2] * unit};
    const Matrix normal{{{a.x, a.y, a.z, 0}, {b.x, b.y, b.z, 0}, {c.x, c.y, c.z, 0}}};
    step = transform_vector(inverse(normal), slope * unit);
  }

  Quat rotation;
  Vec3 scale;
  float error = 0;  ///< The sum of the three squared distances.
  Vec3 step;        ///< The Gauss-Newton step towards a better rotation, as an axis times an angle.
};

/// Turns and scales `local` so that under `parent` its axes are nearest to those of `wanted`, by least
/// squares in model space. The number of steps is fixed, so that the result changes smoothly from frame to
/// frame.
Transform nearest_in_model_space(const Matrix& parent, const Matrix& wanted, Transform local) {
  ShapeFit best(parent, wanted, local.rotation);
  float share = 0.5F;  // A quaternion holds half the angle.
  for (int round = 0; round < 12; ++round) {
    const Vec3 half = best.step * share;
    if (!is_finite(half)) break;
    const ShapeFit next(parent, wanted, normalized(Quat{half.x, half.y, half.z, 1} * best.rotation));
    if (next.error <= best.error * 1.0001F) {
      best = next;
    } else {
      share /= 2;
    }
  }
  return is_finite(best.scale) ? Transform{local.translation, best.rotation, best.scale} : local;
}

/// How far a matrix's axes are from the identity's.
float distortion(const Matrix& matrix) {
  float most = 0;
  for (int axis = 0; axis < 3; ++axis)
    most = std::max(most, length(column(matrix, axis) - column(Matrix{}, axis)));
  return most;
}

}  // namespace

Quat from_euler(const Triple& degrees, int order) {
  const auto [first, second, third] = axis_orders[order];
  return turn_about(third, degrees[third]) * turn_about(second, degrees[second]) *
         turn_about(first, degrees[first]);
}

Triple to_euler(Quat turn, int order) {
  const auto [i, j, k] = axis_orders[order];
  const double sign = (i + 1) % 3 == j ? 1 : -1;
  const auto m = to_matrix({.rotation = turn});
  const double sine = -sign * m.rows[k][i];
  const bool locked = std::fabs(sine) > 0.999999;
  Triple angles;
  angles[i] = locked ? math::atan2(-sign * m.rows[j][k], m.rows[j][j])
                     : math::atan2(sign * m.rows[k][j], m.rows[k][k]);
  angles[j] = math::asin(sine);
  angles[k] = locked ? 0 : math::atan2(sign * m.rows[j][i], m.rows[i][i]);
  for (double& angle : angles) angle *= 180 / math::pi;
  return angles;
}

Node::Node(const Object& source) : object(&source) {
  const Properties& properties = source.properties;
  for (std::size_t i = 0; i < rest.size(); ++i)
    rest[i] = properties.triple(node_property_names[i], i == scaling ? 1 : 0);
  uses_pre_and_post =
      properties.integer("RotationActive", 1) != 0 && properties.integer("RotationSpaceForLimitOnly", 0) == 0;
  const std::int64_t stated_order = properties.integer("RotationOrder", 0),
                     type = properties.integer("InheritType", 1);
  if (uses_pre_and_post && stated_order >= 0 && stated_order < 6) order = static_cast<int>(stated_order);
  if (type == 0 || type == 2) inherits = static_cast<Inherits>(type);
}

Transform Node::local(const NodeValues& values) const {
  // T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1
  Quat turn = from_euler(values[rotation], order);
  if (uses_pre_and_post)
    turn = from_euler(values[pre_rotation]) * turn * conjugate(from_euler(values[post_rotation]));
  Triple outer, inner;
  for (std::size_t i = 0; i < 3; ++i) {
    outer[i] = values[translation][i] + values[rotation_offset][i] + values[rotation_pivot][i];
    inner[i] = values[scaling_offset][i] + values[scaling_pivot][i] * (1 - values[scaling][i]) -
               values[rotation_pivot][i];
  }
  turn = normalized(turn);
  return {to_vector(outer) + rotate(turn, to_vector(inner)), turn, to_vector(values[scaling])};
}

void Inheritance::apply(std::span<Transform> locals) {
  const State top;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    const State& above = node.parent ? states_[node.parent.value] : top;
    State& state = states_[i];
    Transform& local = locals[i];
    // The other two types take the parent's scale out, turn, and put back all of it or all but the parent's
    // own.
    const bool plain = node.inherits == Node::Inherits::matrix;
    state = {.handed_on = plain                                                ? top.scale
                          : node.inherits == Node::Inherits::scale_by_own_axes ? above.scale
                                                                               : above.handed_on};
    state.scale = local.scale * state.handed_on;
    const Vec3 undo = plain ? top.scale : reciprocal(above.scale);
    if (above.exact && is_even(undo)) {
      if (!plain && state.handed_on != above.scale) local.scale = state.scale * undo;
      state.model = above.model * to_matrix(local);
      continue;
    }
    const Matrix wanted = above.owed * to_matrix({.translation = local.translation, .scale = undo}) *
                          to_matrix({.rotation = local.rotation, .scale = state.scale});
    local = to_transform(wanted);
    if (std::fabs(determinant(wanted)) > 1e-20F) {
      const float shear = distortion(inverse(to_matrix(local)) * wanted);
      state.exact = shear < 1e-5F;
      if (shear > 1e-2F && !sheared_) sheared_ = BoneIndex(i);
      if (!state.exact) local = nearest_in_model_space(above.model, above.model * wanted, local);
      state.owed = inverse(to_matrix(local)) * wanted;
    }
    state.model = above.model * to_matrix(local);
  }
}

}  // namespace lissom::fbx
