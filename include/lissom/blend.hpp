#pragma once
// Blending without a graph. All the poses of one call are local poses of one skeleton, and each input has at
// least the bones of `out`. `out` may be the same pose as `base` or as any input of `blend`. Any thread may
// call these, and none allocates.
#include "lissom/detail/push_macros.hpp"

#include <span>

#include "lissom/pose.hpp"

namespace lissom {

struct BlendInput {
  ConstPoseView pose;
  float weight = 1;
};

/// The weighted mean: linear for translation and scale, and for rotation the normalised sum, each taken in
/// the hemisphere of the sum so far. Weights need not add up to 1, and one that is not above 0 and finite
/// counts as 0. Returns false, leaving `out` alone, if that leaves none.
LISSOM_API bool blend(std::span<const BlendInput> inputs, PoseView out) noexcept;

struct Layer {
  ConstPoseView pose;
  float weight = 1;
  /// From 0 to 1 for each bone, by CompactIndex. Empty means all bones; those past its end have 0.
  std::span<const float> mask;
};

/// Blends each layer in turn over `base`, by its weight (clamped to 0..1) times its mask. A bone with no
/// weight keeps the bits that it has in `base`.
LISSOM_API void blend_layers(ConstPoseView base, std::span<const Layer> layers, PoseView out) noexcept;

/// What `add_layers` must apply to `base` to get `pose`. The identity transform means no change. Scale is a
/// ratio, which is 1 where `base` has a scale of 0 (within 0.00001).
LISSOM_API void difference(ConstPoseView pose, ConstPoseView base, PoseView out) noexcept;

/// Applies each layer's difference in turn to `base`, by its weight times its mask. A weight may be negative
/// or above 1.
LISSOM_API void add_layers(ConstPoseView base, std::span<const Layer> layers, PoseView out) noexcept;

/// Multiplies rotations down the hierarchy in place, and undoes that. Between the two, the calls above work
/// on rotations in model space: an upper body keeps its aim however the hips swing.
LISSOM_API void to_model_rotations(const Skeleton& skeleton, PoseView pose) noexcept;
LISSOM_API void to_local_rotations(const Skeleton& skeleton, PoseView pose) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
