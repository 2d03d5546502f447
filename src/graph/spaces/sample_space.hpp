#pragma once
#include <array>

#include "graph/spaces/smoothing.hpp"
#include "lissom/node.hpp"

namespace lissom {

/// The samples that have weight at one point. The weights add up to 1.
struct Shares {
  struct Part {
    std::uint32_t sample = 0;
    float weight = 0;
  };
  std::span<const Part> parts() const { return {items, count}; }
  const Part& heaviest() const;

  Part items[3];
  std::uint32_t count = 0;
};

/// Samples on a line or in a plane, and the inputs that move among them.
class SampleSpace {
 public:
  static constexpr std::size_t max_samples = 128;

  /// Where a character is in the space. It lives in a node's state.
  struct Cursor {
    Smoothed x, y;
    float goal_x = 0, goal_y = 0;  ///< The inputs of the last update.
    Shares shares;
    std::uint32_t is_moving = 0;  ///< It was moved when its node was last visited.
  };
  struct Place {
    float at[2] = {};
    ClipRef clip = nullptr;
    bool is_measured = false;  ///< Its node is to fill in `at`.
  };

  /// The keys `x`, `y`, `smoothing` and `wrap`.
  void describe(Fields& fields);
  /// A sample's keys `clip` and `at`.
  void describe(Fields& fields, Place& place, bool may_be_measured = false) const;
  /// For a space in which either input is a ground speed.
  void mark_speeds(Fields& fields, bool x, bool y) const {
    if (x) fields.set_quantity(x_, Quantity::length);
    if (y) fields.set_quantity(y_, Quantity::length);
  }
  bool has_y() const { return has_y_; }
  bool wraps() const { return wraps_; }
  /// Triangulates. False if it cannot, with an error.
  template <class Sample>
  bool prepare(std::span<Sample> samples, NodeBuilder& builder) {
    places_ = builder.array<Place>(samples.size());
    for (std::size_t i = 0; i < places_.size(); ++i) places_[i] = samples[i].place;
    return triangulate(builder);
  }

  void move(Cursor& cursor, WeightPass& pass) const;
  Shares shares_at(float x, float y) const;
  bool is_valid(const Cursor& cursor) const;
  void inspect(const Cursor& cursor, InspectPass& pass) const;

  // For editors.
  struct Corner {
    float x = 0, y = 0;  ///< A copy that wrapping makes is a period away from its sample.
    std::uint32_t sample = 0;
  };
  std::span<const Place> places() const { return places_; }
  std::size_t triangle_count() const { return triangles_.size(); }
  std::array<Corner, 3> triangle(std::size_t index) const;

 private:
  /// Scaled so that the samples span 1 on each axis, since the two are seldom in the same units.
  struct Point {
    float x = 0, y = 0;
    std::uint32_t sample = 0;
  };
  struct Triangle {
    Point corner;
    float to_second[2] = {}, to_third[2] = {};  ///< The gradients of their weights.
    std::uint32_t second = 0, third = 0;
  };
  struct Edge {
    Point from, to;
  };

  bool triangulate(NodeBuilder& builder);
  std::span<Point> distinct_points(NodeBuilder& builder);
  Point scaled(float x, float y) const;
  float period() const { return wrap_[1] - wrap_[0]; }

  Expression x_, y_, smoothing_;
  bool has_y_ = false, wraps_ = false;
  float wrap_[2] = {};
  double origin_[2] = {}, scale_[2] = {};
  std::span<Place> places_;
  std::span<Triangle> triangles_;
  std::span<Edge> hull_;
};

}  // namespace lissom
