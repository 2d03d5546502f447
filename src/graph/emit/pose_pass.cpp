// What a node may call while it is evaluated.
#include <cstring>

#include "graph/emit/model_cache.hpp"
#include "graph/state/tick.hpp"

namespace lissom {

Matrix ModelCache::get(const Skeleton& skeleton, ConstPoseView pose, CompactIndex bone) noexcept {
  std::size_t depth = 0;
  for (; bone; bone = skeleton.parent(bone)) path_[depth++] = bone;
  const ConstPoseView rest = rest_pose(skeleton);
  const Entry* parent = nullptr;
  while (depth-- > 0) {
    const CompactIndex at = path_[depth];
    const Transform local = (pose.has(at) ? pose : rest).get(at);
    const std::uint64_t above = parent != nullptr ? parent->version : 0;
    Entry& entry = entries_[at.value];
    // The bits are compared, since 0 and -0 are equal and can give different results.
    if (entry.version == 0 || entry.parent_version != above ||
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
        std::memcmp(&entry.local, &local, sizeof local) != 0)
      entry = {parent != nullptr ? parent->model * to_matrix(local) : to_matrix(local), local,
               ++last_version_, above};
    parent = &entry;
  }
  return parent != nullptr ? parent->model : Matrix{};
}

Matrix PosePass::model(CompactIndex bone) const noexcept {
  return context().model_cache->get(skeleton(), pose, bone);
}

const RootMotion* PosePass::held_back_motion() const noexcept { return context().held_back; }

float PosePass::output_curve(CurveRef id) const noexcept {
  const CurveId index = context().graph->find_curve(id.key);
  if (!index) return 0;
  return (context().output_curves != nullptr ? context().output_curves
                                             : context().graph->curve_rests.data())[index.value];
}

void PosePass::set_output_curve(CurveRef id, float value) noexcept {
  const CurveId index = context().graph->find_curve(id.key);
  if (index && context().output_curves != nullptr && std::isfinite(value))
    context().output_curves[index.value] = value;
}

}  // namespace lissom
