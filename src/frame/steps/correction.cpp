#include "frame/data/correction.hpp"

#include "graph/controls/bone_path.hpp"

namespace lissom {

void Correction::hide_transform_jump(const GraphData& graph, const WorldTransform& next) noexcept {
  const Vec3 jump = shift_between(corrected, shown_at), beyond = shift_between(corrected, next) - step;
  // A game that does not roll its transform back carries on from the old one, and so has no jump to hide.
  if (!(length(jump) <= longest_correction) || length(beyond - jump) < length(beyond)) return;
  if (jump == Vec3{} && shown_at.rotation == corrected.rotation) return;
  const Quat to_model = conjugate(corrected.rotation), whole = to_model * shown_at.rotation;
  const Vec3 scale = corrected.scale, shift = rotate(to_model, jump) * reciprocal(scale);
  // A mirror image turns the other way.
  const Quat turn{scale.y * scale.z < 0 ? -whole.x : whole.x, scale.x * scale.z < 0 ? -whole.y : whole.y,
                  scale.x * scale.y < 0 ? -whole.z : whole.z, whole.w};
  for (const std::size_t which : {0, 1}) {
    const PoseView pose = InertialBlend{&clock, poses.at()}.pose(graph, which);
    for (CompactIndex bone(0); pose.has(bone); ++bone.value) {
      if (graph.skeleton.parent(bone)) continue;
      pose.set_translation(bone, rotate(turn, pose.translation(bone)) + shift);
      pose.set_rotation(bone, turn * pose.rotation(bone));
    }
  }
}

}  // namespace lissom
