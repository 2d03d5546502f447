#pragma once
#include "graph/controls/bone_path.hpp"

namespace lissom {

/// A bone that faces a target, perhaps with the help of those above it.
struct Aim {
  /// Call it once `path` is set. It gives an `axis` of zeros its meaning.
  void fit(const Skeleton& skeleton);
  /// `target` is in model space.
  void face(const ControlledPose& pose, Vec3 target, float weight) const;

  BonePath path;            ///< From the skeleton's root to the bone.
  Vec3 axis;                ///< The bone's own that faces; zeros mean the skeleton's forward at rest.
  Vec3 up;                  ///< In model space; zeros take the shortest turn.
  Cone cone;                ///< How far it may turn.
  std::span<float> shares;  ///< Of the turn, for each bone of `path`; empty if the last does it all.
};

}  // namespace lissom
