#pragma once
#include <array>
#include <vector>

#include "graph/compile/reader.hpp"

namespace lissom {

/// Whether something timed `at` has happened by `time`. The slack is for times that are equal but for
/// rounding.
inline bool is_due(double at, double time) { return at <= time + 1e-9; }

/// The required key `at`, as a double: a float 0.1 would fall after frame 6 at 60 a second.
double read_time(FieldReader& reader);

/// Where a script has the character at each time.
class ScriptPath {
 public:
  void read(const ReadContext& context, Json points);

  bool empty() const { return points_.empty(); }
  WorldTransform at(double time) const;

 private:
  struct Point {
    double at = 0;
    std::array<double, 3> position{}, scale{1, 1, 1};
    std::array<double, 3> degrees{};  ///< Yaw, pitch and roll.
  };

  static void read_point(FieldReader& reader, Json json, Point& point);

  std::vector<Point> points_;
};

}  // namespace lissom
