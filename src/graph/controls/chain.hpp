#pragma once
#include "graph/controls/bone_path.hpp"

namespace lissom {

/// A line of bones that reaches with its last one.
struct Chain {
  static constexpr std::size_t max_bones = 64;

  /// Call it once, when `path` is set and `tolerance` is still in metres. Fails if the path is too long.
  Status fit(const Skeleton& skeleton);
  /// `target` is outside `path`.
  void reach(const ControlledPose& pose, Vec3 target, float weight) const;

  BonePath path;
  std::span<Cone> limits;  ///< How far each bone may swing from where it is animated on its parent.
  int iterations = 32;
  float tolerance = 0.001F;  ///< In the units outside `path`.
};

}  // namespace lissom
