#pragma once
#include "authoring/import/fbx/scene.hpp"

namespace lissom::fbx {

/// One animated number.
struct Curve {
  enum class Shape : std::uint8_t { hold, hold_next, linear, cubic };

  struct Tangent {
    double slope = 0;
    double weight = 1.0 / 3;  ///< The share of the segment's time that the handle spans.
  };
  struct Key {
    double time = 0, value = 0;
    Shape shape = Shape::linear;  ///< Of the segment after the key.
    Tangent in, out;
  };
  /// What happens beyond the first or last key.
  struct Beyond {
    char mode = 'C';  ///< Constant, 'K'eep slope, 'R'epeat, 'M'irror, or repeat and 'A'dd.
    double repeats = INFINITY;
  };

  std::vector<Key> keys;  ///< In order of time.
  Beyond before, after;

  static Result<Curve> read(Scene& scene, const Object& object);
  /// The curve must have keys.
  double at(double time) const;
};

}  // namespace lissom::fbx
