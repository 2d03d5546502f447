#pragma once
#include "lissom/fields.hpp"

namespace lissom {

/// A Delaunay triangulation, by the points' places in their list.
struct Triangulation {
  struct Point {
    double x = 0, y = 0;
  };
  struct Triangle {
    std::size_t corners[3] = {};  ///< Anticlockwise.
  };

  /// The points are distinct, sorted by x and then y, and span about 1. Points in a line give no triangles.
  /// Everything is empty if memory is refused.
  static Triangulation of(std::span<const Point> points, Storage& storage);

  std::span<Triangle> triangles;
  std::span<std::size_t> lower,
      upper;  ///< The two halves of the hull, each from the first point to the last.
};

}  // namespace lissom
