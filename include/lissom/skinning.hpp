#pragma once
// From model-space matrices to what a renderer wants. Any thread may call these, none allocates, and one that
// fails has written nothing.
#include "lissom/detail/push_macros.hpp"

#include <span>

#include "lissom/skeleton.hpp"

namespace lissom {

/// Each joint's model-space matrix times its inverse bind matrix, by JointIndex. `model` is by BoneIndex, and
/// does not overlap `out`. Fails if there is no such skin, or a span is too short.
LISSOM_API Status skin_matrices(const Skeleton& skeleton, std::size_t skin, std::span<const Matrix> model,
                                std::span<Matrix> out) noexcept;

/// A model-space box around every Bone::bounds, and so around every skinned vertex; or around the bones'
/// origins, if none has bounds, less loose ones such as cameras. Empty if `model` is too short.
LISSOM_API Bounds pose_bounds(const Skeleton& skeleton, std::span<const Matrix> model) noexcept;

/// A mesh in its bind pose.
struct BindVertices {
  std::span<const Vec3> positions;
  std::span<const Vec3> normals;  ///< One for each position, or none.
  /// `influences` of each for one vertex after another. A vertex's weights should add up to 1.
  std::span<const JointIndex> joints;
  std::span<const float> weights;
  std::size_t influences = 4;
};

/// Linear blend skinning by the matrices that skin_matrices gave. Normals, if wanted, come out of unit length
/// and stay at right angles to the surface under any scale. The outputs may be the inputs. Fails if the sizes
/// disagree or a joint has no matrix.
LISSOM_API Status skin_vertices(std::span<const Matrix> matrices, const BindVertices& mesh,
                                std::span<Vec3> positions, std::span<Vec3> normals = {}) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
