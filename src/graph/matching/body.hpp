#pragma once
// The parts of a rig that matching goes by.
#include "graph/matching/settings.hpp"
#include "graph/matching/tuning.hpp"

namespace lissom::matching {

/// A turn about Y, for turning several vectors by one angle.
struct Yaw {
  explicit Yaw(float radians) {
    if (std::fabs(radians) < 0.25F) {
      // A frame's turn is small, and for that these series are as exact as a float.
      const float square = radians * radians;
      sine = radians * (1 - square * (1.0F / 6 - square * (1.0F / 120)));
      cosine = 1 - square * (0.5F - square * (1.0F / 24 - square * (1.0F / 720)));
    } else {
      sine = static_cast<float>(math::sin(radians));
      cosine = static_cast<float>(math::cos(radians));
    }
  }
  Vec3 turn(Vec3 v) const { return {v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine}; }
  Vec3 turn_back(Vec3 v) const { return {v.x * cosine - v.z * sine, v.y, v.z * cosine + v.x * sine}; }

  float sine, cosine;
};

inline Vec3 level(Vec3 vector) { return {vector.x, 0, vector.z}; }
/// Into the range from -pi to pi.
inline float wrapped(float radians) {
  return static_cast<float>(radians - 2 * math::pi * std::floor(radians / (2 * math::pi) + 0.5));
}
/// The turn about Y that takes one level direction to another.
inline float yaw_between(Vec3 from, Vec3 to) {
  return static_cast<float>(math::atan2(cross(from, to).y, from.x * to.x + from.z * to.z));
}

struct Body {
  /// It has no twins if memory is refused.
  static Body find(const Settings& settings, NodeBuilder& builder);

  /// The way that a pose faces, as a level vector of any length. `model` is by BoneIndex.
  Vec3 facing(const Skeleton& skeleton, std::span<const Matrix> model) const;

  CompactIndex hips;
  /// Left and right. A rig may lack any of them.
  CompactIndex feet[2], toes[2], thighs[2], upper_arms[2], hands[2];
  std::span<CompactIndex> twins;
  float leg = 1;      ///< Metres from the top of a leg to its ankle.
  Vec3 forward;       ///< The model axis nearest to the skeleton's.
  int side_axis = 0;  ///< 0 for X or 2 for Z.
};

/// 1 at a speed that counts as standing, and 0 from twice that.
inline float stillness_at(float speed, const Body& body) {
  return math::saturate(2 - speed / (tuning::standing_speed * body.leg));
}

inline const Matrix& matrix_of(const Skeleton& skeleton, std::span<const Matrix> model, CompactIndex bone) {
  return model[skeleton.bone(bone).value];
}
inline Vec3 place_of(const Skeleton& skeleton, std::span<const Matrix> model, CompactIndex bone) {
  return column(matrix_of(skeleton, model, bone), 3);
}

}  // namespace lissom::matching
