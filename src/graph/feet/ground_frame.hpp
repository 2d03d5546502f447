#pragma once
// How the ground moves through a character's model space from one pose to the next.
#include "lissom/node.hpp"

namespace lissom {

/// A point or a vector on the ground: the X and Z of model space.
struct Flat {
  float x = 0, z = 0;
  friend bool operator==(const Flat&, const Flat&) = default;
};

LISSOM_INLINE Flat flat(Vec3 a) { return {a.x, a.z}; }
LISSOM_INLINE Flat operator+(Flat a, Flat b) { return {a.x + b.x, a.z + b.z}; }
LISSOM_INLINE Flat operator-(Flat a, Flat b) { return {a.x - b.x, a.z - b.z}; }
LISSOM_INLINE Flat operator*(Flat a, float s) { return {a.x * s, a.z * s}; }
LISSOM_INLINE float dot(Flat a, Flat b) { return a.x * b.x + a.z * b.z; }
LISSOM_INLINE float length(Flat a) { return std::sqrt(dot(a, a)); }
LISSOM_INLINE Vec3 at_height(Flat a, float y) { return {a.x, y, a.z}; }

/// The part of `change` that goes the same way as `bound`, and no further.
LISSOM_INLINE float part_within(float change, float bound) {
  return bound > 0 ? math::clamp(change, 0.0F, bound) : math::clamp(change, bound, 0.0F);
}

/// Takes a place on the ground from the last pose's model space to this one's.
struct GroundStep {
  LISSOM_INLINE Flat vector(Flat last) const { return turns ? x_axis * last.x + z_axis * last.z : last; }
  LISSOM_INLINE Flat point(Flat last) const { return vector(last) + origin; }

  Flat origin, x_axis{1, 0}, z_axis{0, 1};
  float turn = 0;  ///< The tangent of half the ground's turn about Y.
  bool turns = false;
  bool is_jump = false;  ///< Nothing tells where the ground went.
};

/// What the character stands on, if that moves.
struct MovingPlatform {
  /// The keys `platform_velocity` and `platform_turn`.
  void describe(Fields& fields);
  /// Also makes `last` the transform at which this pose is shown.
  GroundStep step(WorldTransform& last, const PosePass& pass) const;

  VectorExpression velocity;
  Expression turn;
  bool is_given = false;

 private:
  GroundStep step_to(const WorldTransform& now, const Surroundings& around, WorldTransform& last,
                     const PosePass& pass) const;
};

/// Whether every float of a snapshot's record is finite and within `largest_value`.
bool are_bounded(std::span<const float> numbers);

}  // namespace lissom
