#pragma once
// Stands in for a game's collision world: level ground at height 0, with boxes on it.
#include <algorithm>
#include <optional>
#include <vector>

#include "lissom/math.hpp"

namespace course {

using lissom::Vec3;

inline constexpr float rise = 0.17F, tread = 0.3F;  ///< Of every stair.

struct Level {
  /// The height at which a ray cast down through that place hits.
  float ground(float x, float z) const {
    float height = 0;
    for (const lissom::Bounds& box : boxes) {
      if (x >= box.min.x && x <= box.max.x && z >= box.min.z && z <= box.max.z)
        height = std::max(height, box.max.y);
    }
    return height;
  }
  float ground(Vec3 place) const { return ground(place.x, place.z); }

  /// The first edge within `reach` at which the ground rises or drops.
  std::optional<Vec3> edge(Vec3 from, Vec3 direction, float reach) const {
    std::optional<Vec3> nearest;
    for (const lissom::Bounds& box : boxes) {
      for (const Vec3 corner : {box.min, box.max}) {
        for (const float Vec3::* axis : {&Vec3::x, &Vec3::z}) {
          const float distance = direction.*axis != 0 ? (corner.*axis - from.*axis) / direction.*axis : -1;
          if (distance < 0 || distance > reach) continue;
          const Vec3 place = from + direction * distance;
          const float before = ground(place - direction * 0.001F), after = ground(place + direction * 0.001F);
          if (before == after) continue;
          nearest = {place.x, std::max(before, after), place.z};
          reach = distance;
        }
      }
    }
    return nearest;
  }

  std::vector<lissom::Bounds> boxes;
};

}  // namespace course
