#include "peer.hpp"

#include <fmt/core.h>

namespace lissom::bench {

float pose_gap(std::span<const Matrix> ours, std::span<const Matrix> theirs) {
  constexpr float shell = 0.03F;
  float worst = 0;
  for (std::size_t bone = 0; bone < ours.size(); ++bone) {
    for (const Vec3 point : {Vec3{}, Vec3{shell, 0, 0}, Vec3{0, shell, 0}, Vec3{0, 0, shell}}) {
      const float gap = length(transform_point(ours[bone], point) - transform_point(theirs[bone], point));
      if (!std::isfinite(gap)) return gap;
      worst = math::max(worst, gap);
    }
  }
  return worst;
}

void expect_same_poses(const Row& row, float gap) {
  constexpr float most = 0.01F;
  if (gap <= most) return;
  throw std::runtime_error(
      fmt::format("{} on {}: our poses and ozz's are {:.1f} mm apart", row.workload, row.rig, gap * 1000));
}

}  // namespace lissom::bench
