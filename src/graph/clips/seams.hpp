#pragma once
#include "graph/clips/clip_entry.hpp"

namespace lissom {

/// Whether a bone jumps as the clip loops: by over 1 cm or 5 degrees, and further than it moves in the
/// thirtieth of a second before. The poses are room to work in.
inline bool snaps_at_seam(const ClipEntry& entry, PoseView first, PoseView late, PoseView last) noexcept {
  const Skeleton& skeleton = entry.clip.skeleton();
  entry.clip.sample(entry.loop_start, first);
  entry.clip.sample(entry.duration - 1.0F / 30, late);
  entry.clip.sample(entry.duration, last);
  for (CompactIndex bone(0); first.has(bone); ++bone.value) {
    const CompactIndex parent = skeleton.parent(bone);
    const Matrix to_metres = parent ? skeleton.rest_matrices()[skeleton.bone(parent).value] : Matrix();
    const auto distance = [&](PoseView pose) {
      return length(transform_vector(to_metres, pose.translation(bone) - last.translation(bone)));
    };
    const auto likeness = [&](PoseView pose) {
      return std::fabs(dot(pose.rotation(bone), last.rotation(bone)));
    };
    if (distance(first) > math::max(distance(late), 0.01F) ||
        likeness(first) < math::min(likeness(late), 0.999F))
      return true;
  }
  return false;
}

}  // namespace lissom
