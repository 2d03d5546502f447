#include "graph/spaces/triangulation.hpp"

namespace lissom {
namespace {

using Point = Triangulation::Point;
using Triangle = Triangulation::Triangle;

/// Three points with less than this between them are in a line but for rounding.
constexpr double least_area = 1e-6;

/// Twice the signed area.
double area(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

bool is_in_circle(Point a, Point b, Point c, Point inside) {
  const auto lifted = [&](Point p) {
    return (p.x - inside.x) * (p.x - inside.x) + (p.y - inside.y) * (p.y - inside.y);
  };
  return lifted(a) * area(inside, b, c) + lifted(b) * area(inside, c, a) + lifted(c) * area(inside, a, b) >
         1e-9;
}

/// Swaps the edge that two triangles share, if they share one and are rounder for it.
bool flip(Triangle& first, Triangle& second, std::span<const Point> points) {
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t k = 0; k < 3; ++k) {
      const std::size_t a = first.corners[i], b = first.corners[(i + 1) % 3];
      if (second.corners[k] != b || second.corners[(k + 1) % 3] != a) continue;
      const std::size_t c = first.corners[(i + 2) % 3], d = second.corners[(k + 2) % 3];
      if (!is_in_circle(points[a], points[b], points[c], points[d]) ||
          area(points[a], points[d], points[c]) <= least_area ||
          area(points[d], points[b], points[c]) <= least_area)
        return false;
      first = {{a, d, c}};
      second = {{d, b, c}};
      return true;
    }
  }
  return false;
}

}  // namespace

Triangulation Triangulation::of(std::span<const Point> points, Storage& storage) {
  const auto triangles = storage.array<Triangle>(2 * points.size());
  const std::span<std::size_t> chains[2] = {storage.array<std::size_t>(points.size()),
                                            storage.array<std::size_t>(points.size())};
  if (triangles.empty() || chains[0].empty() || chains[1].empty()) return {};

  // Each point in turn is joined to the edges of the hull that it can see.
  std::size_t count = 0, sizes[2] = {};
  for (std::size_t next = 0; next < points.size(); ++next) {
    for (std::size_t half = 0; half < 2; ++half) {
      std::size_t& size = sizes[half];
      for (; size >= 2; --size) {
        const std::size_t a = chains[half][size - 2 + half], b = chains[half][size - 1 - half];
        if (area(points[a], points[next], points[b]) <= least_area) break;
        triangles[count++] = {{a, next, b}};
      }
      chains[half][size++] = next;
    }
  }

  for (bool flipped = true; flipped;) {
    flipped = false;
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = i + 1; k < count; ++k)
        flipped = flip(triangles[i], triangles[k], points) || flipped;
    }
  }
  return {triangles.first(count), chains[0].first(sizes[0]), chains[1].first(sizes[1])};
}

}  // namespace lissom
