#pragma once
#include <array>
#include <vector>

#include "authoring/script/reading.hpp"

namespace lissom {

/// Where a script has the character at each time.
class ScriptPath {
 public:
  void read(Diagnostics& diagnostics, const Place& points);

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
