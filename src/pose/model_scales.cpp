#include "pose/model_scales.hpp"

namespace lissom {

void accumulate_scales(const SkeletonData& skeleton, PoseView pose) noexcept {
  for (std::size_t i = 0; i < pose.size(); ++i) {
    const CompactIndex bone(i), parent = skeleton.parents[i];
    if (parent) pose.set_scale(bone, pose.scale(parent) * pose.scale(bone));
  }
}

void separate_scales(const SkeletonData& skeleton, PoseView pose, ConstPoseView fallback) noexcept {
  const auto ratio = [](float own, float above, float otherwise) {
    const float quotient = std::fabs(above) > 1e-20F ? own / above : otherwise;
    return std::isfinite(quotient) ? quotient : otherwise;
  };
  for (std::size_t i = pose.size(); i-- > 0;) {
    const CompactIndex bone(i), parent = skeleton.parents[i];
    if (!parent) continue;
    const Vec3 own = pose.scale(bone), above = pose.scale(parent), local = fallback.scale(bone);
    pose.set_scale(bone, {ratio(own.x, above.x, local.x), ratio(own.y, above.y, local.y),
                          ratio(own.z, above.z, local.z)});
  }
}

void copy_reached_scales(const SkeletonData& skeleton, ConstPoseView from, const float* mask,
                         PoseView to) noexcept {
  for (std::size_t i = 0; i < to.size(); ++i) {
    const CompactIndex bone(i), parent = skeleton.parents[i];
    if (mask == nullptr || mask[i] != 0 || (parent && mask[parent.value] != 0))
      to.set_scale(bone, from.scale(bone));
  }
}

}  // namespace lissom
