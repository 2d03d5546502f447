#include "graph/spaces/sample_space.hpp"

#include <algorithm>

#include "base/sort.hpp"
#include "graph/spaces/triangulation.hpp"

namespace lissom {
namespace {

/// Leaves out what is too light to see, and joins the copies of a sample that wrapping makes.
Shares tidied(std::initializer_list<Shares::Part> parts) {
  Shares shares;
  float total = 0;
  for (const Shares::Part& part : parts) {
    if (!(part.weight > 1e-5F)) continue;
    std::uint32_t at = 0;
    while (at < shares.count && shares.items[at].sample != part.sample) ++at;
    shares.count = math::max(shares.count, at + 1);
    shares.items[at] = {part.sample, shares.items[at].weight + part.weight};
    total += part.weight;
  }
  for (std::uint32_t i = 0; i < shares.count; ++i) shares.items[i].weight /= total;
  return shares;
}

}  // namespace

const Shares::Part& Shares::heaviest() const {
  std::uint32_t best = 0;
  for (std::uint32_t i = 1; i < count; ++i) best = items[i].weight > items[best].weight ? i : best;
  return items[best];
}

void SampleSpace::describe(Fields& fields) {
  fields.expression(required("x", "The first input."), x_);
  has_y_ = fields.expression({"y", "The second input, for samples in a plane."}, y_);
  fields.expression({"smoothing", "Seconds in which it follows nine tenths of a step in the inputs."},
                    smoothing_);
  wraps_ = fields.numbers({"wrap", "Two values of x that are the same place, such as [-180, 180]."}, wrap_);
  if (wraps_ && !(period() > 1e-6F))
    fields.error("wrap", Error(ErrorCode::bad_input, "the second value must be above the first"));
}

void SampleSpace::describe(Fields& fields, Place& place, bool may_be_measured) const {
  fields.clip(required("clip", "The sample."), place.clip);
  const Field at = required(
      "at", may_be_measured ? R"(Its place: x, [x, y], or `"auto"` to measure how fast the clip walks.)"
                            : "Its place: x, or [x, y].");
  if (may_be_measured && fields.is(at, Shape::text)) {
    int word = 0;
    place.is_measured = fields.choice(at, word, {"auto"});
    if (fields.reading()) return;
  }
  const bool is_pair = fields.is(at, Shape::list);
  if (!is_pair || !fields.reading()) fields.number(at, place.at[0]);
  if (is_pair) fields.numbers(at, place.at);
  if (is_pair && !has_y_ && place.at[1] != 0)
    fields.error("at", Error(ErrorCode::bad_input, R"(a sample off the line needs the node to have a "y")"));
}

SampleSpace::Point SampleSpace::scaled(float x, float y) const {
  double along = (x - origin_[0]) * scale_[0];
  if (wraps_) along -= std::floor(along);
  return {static_cast<float>(math::clamp(along, -1e6, 1e6)),
          static_cast<float>(math::clamp((y - origin_[1]) * scale_[1], -1e6, 1e6))};
}

std::span<SampleSpace::Point> SampleSpace::distinct_points(NodeBuilder& builder) {
  for (std::size_t axis = 0; axis < 2; ++axis) {
    double low = largest_value, high = -largest_value;
    for (const Place& place : places_) {
      low = math::min<double>(low, place.at[axis]);
      high = math::max<double>(high, place.at[axis]);
    }
    const double extent = axis == 0 && wraps_ ? period() : high - low;
    origin_[axis] = low;
    scale_[axis] = extent > 1e-9 ? 1 / extent : 0;
  }

  const auto points = builder.array<Point>(places_.size() * (wraps_ ? 3 : 1));
  if (points.empty()) return {};
  std::size_t count = 0;
  for (std::uint32_t sample = 0; sample < places_.size(); ++sample) {
    Point point = scaled(places_[sample].at[0], places_[sample].at[1]);
    point.sample = sample;
    const auto taken = points.first(count);
    const auto same = std::find_if(taken.begin(), taken.end(), [&](const Point& other) {
      return std::fabs(other.x - point.x) + std::fabs(other.y - point.y) < 1e-5F;
    });
    if (same == taken.end()) {
      points[count++] = point;
      if (!wraps_) continue;
      for (const float turn : {-1.0F, 1.0F}) points[count++] = {point.x + turn, point.y, sample};
    } else if (const ClipRef first = places_[same->sample].clip; first != places_[sample].clip) {
      builder.warn("samples",
                   Error(ErrorCode::bad_input, "sample ", Quoted{clip_of(places_[sample].clip).name()},
                         " is at the same place as ", Quoted{clip_of(first).name()}, ", and is never used"));
    }
  }
  heap_sort(points.data(), points.data() + count,
            [](const Point& a, const Point& b) { return a.x != b.x ? a.x < b.x : a.y < b.y; });
  return points.first(count);
}

bool SampleSpace::triangulate(NodeBuilder& builder) {
  if (places_.empty() || places_.size() > max_samples) {
    builder.error("samples", Error(ErrorCode::bad_input, "it needs from 1 to ", max_samples, " samples"));
    return false;
  }
  const std::span<const Point> points = distinct_points(builder);
  const auto plain = builder.array<Triangulation::Point>(points.size());
  for (std::size_t i = 0; i < plain.size(); ++i) plain[i] = {points[i].x, points[i].y};
  const Triangulation mesh = Triangulation::of(plain, builder);
  triangles_ = builder.array<Triangle>(mesh.triangles.size());
  hull_ = builder.array<Edge>(mesh.lower.size() + mesh.upper.size());
  if (hull_.empty() || triangles_.size() != mesh.triangles.size()) return false;

  const auto is_reached = [&](float low, float high) { return !wraps_ || (high >= 0 && low <= 1); };
  std::size_t count = 0;
  for (const auto& [corners] : mesh.triangles) {
    const Point a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
    if (!is_reached(std::min({a.x, b.x, c.x}), std::max({a.x, b.x, c.x}))) continue;
    const float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    triangles_[count++] = {a,
                           {(c.y - a.y) / area, (a.x - c.x) / area},
                           {(a.y - b.y) / area, (b.x - a.x) / area},
                           b.sample,
                           c.sample};
  }
  triangles_ = triangles_.first(count);

  count = 0;
  for (const auto chain : {mesh.lower, mesh.triangles.empty() ? mesh.upper.first(0) : mesh.upper}) {
    for (std::size_t i = 1; i < chain.size(); ++i) {
      const Edge edge{points[chain[i - 1]], points[chain[i]]};
      if (is_reached(edge.from.x, edge.to.x)) hull_[count++] = edge;
    }
  }
  hull_ = hull_.first(count);
  return true;
}

Shares SampleSpace::shares_at(float x, float y) const {
  const Point point = scaled(x, y);
  for (const Triangle& triangle : triangles_) {
    const float dx = point.x - triangle.corner.x, dy = point.y - triangle.corner.y;
    const float second = dx * triangle.to_second[0] + dy * triangle.to_second[1];
    const float third = dx * triangle.to_third[0] + dy * triangle.to_third[1];
    const float first = 1 - second - third;
    if (math::min(first, math::min(second, third)) >= -1e-4F)
      return tidied({{triangle.corner.sample, first}, {triangle.second, second}, {triangle.third, third}});
  }

  // Doubles, since two edges that meet are almost equally near to a point that is far from both.
  Edge nearest;
  double least = 1e30, part = 0;
  for (const Edge& edge : hull_) {
    const double ex = double{edge.to.x} - edge.from.x, ey = double{edge.to.y} - edge.from.y;
    const double dx = double{point.x} - edge.from.x, dy = double{point.y} - edge.from.y;
    const double along = math::clamp((dx * ex + dy * ey) / (ex * ex + ey * ey), 0.0, 1.0);
    const double square = (dx - ex * along) * (dx - ex * along) + (dy - ey * along) * (dy - ey * along);
    if (square >= least) continue;
    least = square;
    nearest = edge;
    part = along;
  }
  return tidied(
      {{nearest.from.sample, static_cast<float>(1 - part)}, {nearest.to.sample, static_cast<float>(part)}});
}

void SampleSpace::move(Cursor& cursor, WeightPass& pass) const {
  const bool carries_on = cursor.is_moving != 0 && pass.was_visited();
  const float seconds = carries_on ? pass.get(smoothing_) : 0;
  const float x = pass.get(x_), y = pass.get(y_), was_x = cursor.x.value, was_y = cursor.y.value;
  if (wraps_) cursor.x.value += period() * std::floor((x - was_x) / period() + 0.5F);  // The short way round.
  cursor.x.follow(x, seconds, pass.dt());
  cursor.y.follow(y, seconds, pass.dt());
  // The glide after a step in the inputs is followed frame by frame. Inputs that keep changing are only
  // sampled.
  const bool is_gliding = !cursor.x.rests_at(x) || !cursor.y.rests_at(y);
  if (is_gliding && x == cursor.goal_x && y == cursor.goal_y) pass.keep_updating();
  cursor.goal_x = x;
  cursor.goal_y = y;
  if (!carries_on || cursor.shares.count == 0 || cursor.x.value != was_x || cursor.y.value != was_y)
    cursor.shares = shares_at(cursor.x.value, cursor.y.value);
  cursor.is_moving = 1;
}

bool SampleSpace::is_valid(const Cursor& cursor) const {
  if (cursor.shares.count > 3 || !cursor.x.is_valid() || !cursor.y.is_valid()) return false;
  return std::all_of(std::begin(cursor.shares.items), std::end(cursor.shares.items),
                     [&](const Shares::Part& part) {
                       return part.sample < places_.size() && part.weight >= 0 && part.weight <= 1;
                     });
}

std::array<SampleSpace::Corner, 3> SampleSpace::triangle(std::size_t index) const {
  const auto& [first, to_second, to_third, second, third] = triangles_[index];
  const auto corner = [&](std::uint32_t sample, float x) {
    const float* at = places_[sample].at;
    const double turns = wraps_ ? std::floor(x - (at[0] - origin_[0]) * scale_[0] + 0.5) : 0;
    return Corner{static_cast<float>(at[0] + turns * period()), at[1], sample};
  };
  // The gradients are the inverse of the matrix of the two edges from the first corner.
  const float area = 1 / (to_second[0] * to_third[1] - to_second[1] * to_third[0]);
  return {corner(first.sample, first.x), corner(second, first.x + to_third[1] * area),
          corner(third, first.x - to_second[1] * area)};
}

void SampleSpace::inspect(const Cursor& cursor, InspectPass& pass) const {
  pass.out.number("x", cursor.x.value);
  if (has_y_) pass.out.number("y", cursor.y.value);
  for (const Shares::Part& part : cursor.shares.parts())
    pass.out.share(clip_of(places_[part.sample].clip).name(), part.weight);
}

}  // namespace lissom
