#pragma once
// From local poses to model-space matrices, without a graph. Any thread may call these, and none allocates.
#include "lissom/detail/push_macros.hpp"

#include <cstddef>
#include <span>

#include "lissom/pose.hpp"

namespace lissom {

/// Writes every bone's matrix, by BoneIndex. Bones that `pose` lacks, being a LOD's, ride at their rest
/// transforms. Does nothing if `out` is too short.
LISSOM_API void to_model_space(const Skeleton& skeleton, ConstPoseView pose, std::span<Matrix> out) noexcept;

/// The bytes of scratch that let the call below run at full speed.
LISSOM_API std::size_t model_space_scratch_size(const Skeleton& skeleton) noexcept;

/// The same bits for many poses, faster, with a character in each SIMD lane. `out` takes one pose's matrices
/// after another's. With too little `scratch` it does one pose at a time.
LISSOM_API void to_model_space(const Skeleton& skeleton, std::span<const ConstPoseView> poses,
                               std::span<Matrix> out, std::span<std::byte> scratch) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
