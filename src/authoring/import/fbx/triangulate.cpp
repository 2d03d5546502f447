#include "authoring/import/fbx/triangulate.hpp"

#include <algorithm>
#include <numeric>

namespace lissom::fbx {

std::vector<std::uint32_t> triangulate(std::span<const Vec3> corners) {
  std::vector<std::uint32_t> ring(corners.size()), triangles;
  std::iota(ring.begin(), ring.end(), 0);
  Vec3 normal;
  for (std::size_t i = 2; i < corners.size(); ++i)
    normal = normal + cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  const auto side = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return dot(cross(corners[b] - corners[a], corners[c] - corners[a]), normal);
  };
  // Cutting off ears takes quadratic time or worse, so a polygon that uses up its share ends as a fan.
  std::size_t effort = 256 * corners.size();
  for (std::size_t at = 1; ring.size() > 3 && effort >= ring.size(); ++at) {
    effort -= ring.size();
    at %= ring.size();
    const std::uint32_t a = ring[(at + ring.size() - 1) % ring.size()], b = ring[at],
                        c = ring[(at + 1) % ring.size()];
    const auto inside = [&](std::uint32_t other) {
      const Vec3 point = corners[other];
      return point != corners[a] && point != corners[b] && point != corners[c] && side(a, b, other) >= 0 &&
             side(b, c, other) >= 0 && side(c, a, other) >= 0;
    };
    if (side(a, b, c) < 0 || std::ranges::any_of(ring, inside)) continue;
    triangles.insert(triangles.end(), {a, b, c});
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at));
  }
  for (std::size_t i = 2; i < ring.size(); ++i)
    triangles.insert(triangles.end(), {ring[0], ring[i - 1], ring[i]});
  return triangles;
}

}  // namespace lissom::fbx
