#include "lissom/convention.hpp"

#include "base/float_mode.hpp"
#include "base/names.hpp"
#include "lissom/pose.hpp"
#include "lissom/world.hpp"

namespace lissom {
namespace {

/// The axis and the sign of a convention's left, up and forward, which are lissom's X, Y and Z.
struct Basis {
  explicit Basis(const Convention& convention) {
    const auto up = static_cast<int>(convention.up), forward = static_cast<int>(convention.forward);
    axis[1] = up / 2 % 3;
    axis[2] = forward / 2 % 3;
    axis[0] = (6 - axis[1] - axis[2]) % 3;
    sign[1] = up % 2 == 0 ? 1 : -1;
    sign[2] = forward % 2 == 0 ? 1 : -1;
    // Left is up cross forward, or the opposite in a left-handed convention.
    const bool is_cyclic = axis[2] == (axis[1] + 1) % 3;
    sign[0] = sign[1] * sign[2] * (is_cyclic == (convention.handedness == Handedness::right) ? 1 : -1);
  }
  int axis[3];
  float sign[3];
};

}  // namespace

Status check_convention(const Convention& convention) noexcept {
  const auto up = static_cast<int>(convention.up), forward = static_cast<int>(convention.forward);
  if (up > 5 || forward > 5 || up / 2 == forward / 2)
    return Error(ErrorCode::bad_argument, "a convention's up and forward must be two different axes");
  if (convention.handedness > Handedness::left)
    return Error(ErrorCode::bad_argument, "a convention's handedness must be right or left");
  if (!(convention.units_per_metre >= 0.001F && convention.units_per_metre <= 1000))
    return Error(ErrorCode::bad_argument, "a convention's units per metre must be from 0.001 to 1000");
  return {};
}

Result<Convention> find_convention(std::string_view name) noexcept {
  constexpr std::pair<std::string_view, Convention> presets[] = {{"lissom", {}},
                                                                 {"unity", Convention::unity()},
                                                                 {"unreal", Convention::unreal()},
                                                                 {"blender", Convention::blender()}};
  Suggestion suggestion(name);
  for (const auto& [known, convention] : presets) {
    if (known == name) return convention;
    suggestion.consider(known);
  }
  return suggestion.not_found("convention");
}

Converter::Converter(const Convention& from, const Convention& to) noexcept
    : handedness_(from.handedness == to.handedness ? 1 : -1) {
  const Basis old_basis(from), new_basis(to);
  for (int i = 0; i < 3; ++i) {
    source_[new_basis.axis[i]] = static_cast<std::uint8_t>(old_basis.axis[i]);
    sign_[new_basis.axis[i]] = old_basis.sign[i] * new_basis.sign[i];
  }
  if (from.units_per_metre == to.units_per_metre) return;
  from_unit_ = from.units_per_metre;
  to_unit_ = to.units_per_metre;
}

Vec3 Converter::scale(Vec3 value) const noexcept {
  const float parts[] = {value.x, value.y, value.z};
  return {parts[source_[0]], parts[source_[1]], parts[source_[2]]};
}

// Here and below, adding zero turns a negated 0 back into 0, which keeps it out of hashes and of text.
Vec3 Converter::direction(Vec3 value) const noexcept {
  return scale(value) * Vec3{sign_[0], sign_[1], sign_[2]} + Vec3{};
}

Vec3 Converter::angular(Vec3 value) const noexcept { return direction(value * handedness_); }

Vec3 Converter::point(Vec3 value) const noexcept {
  return direction({distance(value.x), distance(value.y), distance(value.z)});
}

WorldPoint Converter::world_point(const WorldPoint& value) const noexcept {
  const double parts[] = {value.x, value.y, value.z};
  const auto part = [&](int i) { return parts[source_[i]] * (sign_[i] * to_unit_) / from_unit_ + 0.0; };
  return {part(0), part(1), part(2)};
}

Quat Converter::rotation(Quat value) const noexcept {
  const Vec3 axis = angular({value.x, value.y, value.z});
  return {axis.x, axis.y, axis.z, value.w};
}

Transform Converter::transform(const Transform& value) const noexcept {
  return {point(value.translation), rotation(value.rotation), scale(value.scale)};
}

WorldTransform Converter::world_transform(const WorldTransform& value) const noexcept {
  return {world_point(value.position), rotation(value.rotation), scale(value.scale)};
}

Matrix Converter::matrix(const Matrix& value) const noexcept {
  Matrix result;
  for (int row = 0; row < 3; ++row) {
    const float* from = value.rows[source_[row]];
    for (int i = 0; i < 3; ++i) result.rows[row][i] = from[source_[i]] * sign_[i] * sign_[row] + 0.0F;
    result.rows[row][3] = distance(from[3]) * sign_[row] + 0.0F;
  }
  return result;
}

void Converter::pose(ConstPoseView from, PoseView to) const noexcept {
  const StandardFloatMode mode;
  for (CompactIndex bone(0); from.has(bone) && to.has(bone); ++bone.value)
    to.set(bone, transform(from.get(bone)));
}

Bounds Converter::bounds(const Bounds& value) const noexcept {
  return value.empty() ? Bounds() : including(including({}, point(value.min)), point(value.max));
}

WorldCollider Converter::collider(const WorldCollider& value) const noexcept {
  const auto [x, y, z] = value.extent;
  WorldCollider result = value;
  result.position = world_point(value.position);
  result.extent = value.shape == WorldShape::plane ? direction(value.extent)
                  : value.shape == WorldShape::box ? scale({distance(x), distance(y), distance(z)})
                                                   : point(value.extent);
  result.radius = distance(value.radius);
  result.rotation = rotation(value.rotation);
  return result;
}

RootMotion Converter::root_motion(const RootMotion& value) const noexcept {
  return {point(value.translation), angle(value.yaw)};
}

}  // namespace lissom
