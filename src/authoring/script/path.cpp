#include "authoring/script/path.hpp"

#include <algorithm>

namespace lissom {
namespace {

using Triple = std::array<double, 3>;

constexpr float largest_scale = 1e6F;

/// The reader checks the numbers as floats, and they are then taken in full.
bool read_triple(FieldReader& reader, Json object, std::string_view key, Triple& values, Range range = {}) {
  Vec3 checked;
  if (!reader.vector({key}, checked, range)) return false;
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = object[key].at(i).number();
  return true;
}

bool read_number(FieldReader& reader, Json object, std::string_view key, double& value, Range range = {}) {
  float checked = 0;
  if (!reader.number({key}, checked, range)) return false;
  value = object[key].number();
  return true;
}

Triple between(const Triple& a, const Triple& b, double t) {
  return {a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t};
}

Quat turn_about(Vec3 axis, double degrees) {
  const double half = degrees * (math::pi / 360);
  const Vec3 part = axis * static_cast<float>(math::sin(half));
  return {part.x, part.y, part.z, static_cast<float>(math::cos(half))};
}

}  // namespace

void ScriptPath::read_point(FieldReader& reader, Json json, Point& point) {
  read_triple(reader, json, "position", point.position);
  read_number(reader, json, "yaw", point.degrees[0]);
  read_number(reader, json, "pitch", point.degrees[1]);
  read_number(reader, json, "roll", point.degrees[2]);
  const Triple earlier = point.scale;
  const Range scales{-largest_scale, largest_scale};
  if (double all = 0; read_number(reader, json, "scale", all, scales)) point.scale = {all, all, all};
  read_triple(reader, json, "scale", point.scale, scales);
  if (std::ranges::any_of(point.scale, [](double scale) { return std::fabs(scale) < 1 / largest_scale; })) {
    reader.error("scale", Error(ErrorCode::bad_input, R"("scale" cannot be 0)"));
    point.scale = earlier;
  }
}

void ScriptPath::read(Diagnostics& diagnostics, const Place& points) {
  Point point;
  for (std::size_t i = 0; i < points.value.size() && !diagnostics.has_had_enough(); ++i) {
    const Json json = points.value.at(i);
    read_object(diagnostics, points.at(i), [&](FieldReader& reader) {
      const double earlier = std::exchange(point.at, read_time(reader));
      if (point.at < earlier && json["at"].is(JsonKind::number)) {
        reader.error("at", Error(ErrorCode::bad_input, "the path goes back in time, from ", earlier, " s to ",
                                 point.at, " s"));
      }
      read_point(reader, json, point);
    });
    points_.push_back(point);
  }
}

WorldTransform ScriptPath::at(double time) const {
  const auto next =
      std::ranges::partition_point(points_, [&](const Point& point) { return is_due(point.at, time); });
  const Point& from = next == points_.begin() ? *next : next[-1];
  const Point& to = next == points_.end() ? from : *next;
  const double t = to.at > from.at && !is_due(time, from.at) ? (time - from.at) / (to.at - from.at) : 0;
  const Triple position = between(from.position, to.position, t), scale = between(from.scale, to.scale, t);
  const Triple degrees = between(from.degrees, to.degrees, t);
  return {{position[0], position[1], position[2]},
          turn_about({0, 1, 0}, degrees[0]) * turn_about({1, 0, 0}, degrees[1]) *
              turn_about({0, 0, 1}, degrees[2]),
          {static_cast<float>(scale[0]), static_cast<float>(scale[1]), static_cast<float>(scale[2])}};
}

}  // namespace lissom
