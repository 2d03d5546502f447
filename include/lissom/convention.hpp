#pragma once
// An engine's axes and unit of length, and conversions between them. See docs/conventions.md.
#include "lissom/detail/push_macros.hpp"

#include <cstdint>
#include <string_view>

#include "lissom/result.hpp"
#include "lissom/root_motion.hpp"

namespace lissom {

enum class SignedAxis : std::uint8_t { plus_x, minus_x, plus_y, minus_y, plus_z, minus_z };
enum class Handedness : std::uint8_t { right, left };

/// The default is lissom's own, which is glTF's.
struct Convention {
  SignedAxis up = SignedAxis::plus_y;
  SignedAxis forward = SignedAxis::plus_z;  ///< The way that a character faces.
  Handedness handedness = Handedness::right;
  float units_per_metre = 1;  ///< From 0.001 to 1,000.

  static constexpr Convention unity() noexcept {
    return {SignedAxis::plus_y, SignedAxis::plus_z, Handedness::left, 1};
  }
  static constexpr Convention unreal() noexcept {
    return {SignedAxis::plus_z, SignedAxis::plus_x, Handedness::left, 100};
  }
  static constexpr Convention blender() noexcept {
    return {SignedAxis::plus_z, SignedAxis::minus_y, Handedness::right, 1};
  }

  friend bool operator==(const Convention&, const Convention&) = default;
};

/// Fails if up and forward lie on one axis, or a value is out of range.
LISSOM_API Status check_convention(const Convention& convention) noexcept;

/// The preset of that name: "lissom", "unity", "unreal" or "blender".
LISSOM_API Result<Convention> find_convention(std::string_view name) noexcept;

/// What a parameter's numbers measure, which decides how a convention changes them.
enum class Quantity : std::uint8_t {
  automatic,  ///< Taken from the settings that read it.
  plain,      ///< Never converted.
  scale,      ///< A vector of factors along the axes.
  angle,      ///< A number: an angle or a rate of turn about the up axis.
  direction,  ///< A vector without a unit.
  length,     ///< A distance, a position, a velocity or an acceleration.
};

struct WorldCollider;
class ConstPoseView;
class PoseView;

/// Takes values from one convention to another. Axes are only swapped and negated, so nothing is rounded
/// unless the units differ. Any thread may use it.
class LISSOM_API Converter {
 public:
  /// Changes nothing.
  Converter() = default;
  /// Both must pass check_convention.
  Converter(const Convention& from, const Convention& to) noexcept;
  static Converter to_host(const Convention& host) noexcept { return {Convention(), host}; }
  static Converter from_host(const Convention& host) noexcept { return {host, Convention()}; }

  /// A length, a speed or an acceleration.
  float distance(float value) const noexcept { return value * to_unit_ / from_unit_; }
  /// An angle about an axis that is converted too, such as a yaw. A change of handedness negates it.
  float angle(float value) const noexcept { return value * handedness_ + 0.0F; }
  /// A position, an offset, a velocity or an acceleration.
  Vec3 point(Vec3 value) const noexcept;
  WorldPoint world_point(const WorldPoint& value) const noexcept;
  /// A vector without a unit, such as a normal.
  Vec3 direction(Vec3 value) const noexcept;
  /// An angular velocity or a rotation vector.
  Vec3 angular(Vec3 value) const noexcept;
  /// Factors along the axes, which are swapped but never negated.
  Vec3 scale(Vec3 value) const noexcept;
  Quat rotation(Quat value) const noexcept;

  // With C the change of axes and unit, a transform M becomes C M C^-1. So converted transforms compose as
  // they did, and apply to converted points.
  Transform transform(const Transform& value) const noexcept;
  WorldTransform world_transform(const WorldTransform& value) const noexcept;
  Matrix matrix(const Matrix& value) const noexcept;
  /// Converts the bones that both have. They may be the same pose.
  void pose(ConstPoseView from, PoseView to) const noexcept;

  Bounds bounds(const Bounds& value) const noexcept;
  RootMotion root_motion(const RootMotion& value) const noexcept;
  WorldCollider collider(const WorldCollider& value) const noexcept;

  /// Component `axis` of a converted direction is component `source(axis)` of the original, times
  /// `sign(axis)`.
  int source(int axis) const noexcept { return source_[axis]; }
  float sign(int axis) const noexcept { return sign_[axis]; }
  /// Whether the handedness changes, which also reverses the winding of a mesh's triangles.
  bool mirrors() const noexcept { return handedness_ < 0; }

 private:
  std::uint8_t source_[3] = {0, 1, 2};
  float sign_[3] = {1, 1, 1};
  float handedness_ = 1, from_unit_ = 1, to_unit_ = 1;
};

/// Where a character ends up after the movement, with all three in `convention`.
LISSOM_API WorldTransform moved(const WorldTransform& from, const RootMotion& motion,
                                const Convention& convention) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
