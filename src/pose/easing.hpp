#pragma once
// Interpolates a stored pose towards another, for the frames between a character's updates.
#include "pose/executor.hpp"

namespace lissom {

/// How far into the skeleton each of the two poses may differ from rest.
struct EasedExtents {
  PoseExtent shown, target;
};

struct EaseJob {
  /// Both are whole poses. `shown` is changed in place.
  BoneGroup* shown = nullptr;
  const BoneGroup* target = nullptr;
  EasedExtents* extents = nullptr;
  float part = 0;  ///< The share of the way to `target` that this frame covers, from 0 to 1.
  Matrix* model = nullptr;
  std::span<const SkinJob> skins;
};

/// Runs jobs of one skeleton, with the workspace and the promises of `execute`. A workspace for `batch_size`
/// jobs serves any number.
void ease(const SkeletonData& skeleton, std::span<const EaseJob> jobs, std::span<std::byte> workspace,
          bool streaming) noexcept;

}  // namespace lissom
