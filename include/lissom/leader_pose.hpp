#pragma once
#include "lissom/detail/push_macros.hpp"

#include "lissom/skeleton.hpp"

namespace lissom {

struct LeaderPoseData;

/// Makes another mesh's skeleton, such as a piece of armour's, follow a character's pose by bone name. It is
/// an immutable shared handle, which any thread may use.
class LISSOM_API LeaderPose : public detail::Shared<LeaderPoseData> {
 public:
  using Shared::Shared;

  /// Fails if the two skeletons have no bone name in common.
  static Result<LeaderPose> create(const Skeleton& leader, const Skeleton& follower,
                                   const Allocator& allocator = {}) noexcept;

  /// Maps the leader's model-space matrices to the follower's, both by BoneIndex; a bone that the leader
  /// lacks follows its parent. Pass the result to skin_matrices. Fails if a span is too short, and never
  /// allocates.
  Status follow(std::span<const Matrix> leader, std::span<Matrix> follower) const noexcept;
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
