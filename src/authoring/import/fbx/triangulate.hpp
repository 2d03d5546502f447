#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "lissom/math.hpp"

namespace lissom::fbx {

/// Triangles that cover a polygon, concave or not, as indices into `corners`.
std::vector<std::uint32_t> triangulate(std::span<const Vec3> corners);

}  // namespace lissom::fbx
