#pragma once
#include "lissom/skeleton.hpp"

namespace lissom {

struct LeaderPoseData;

/// Has another mesh's skeleton, such as a piece of armour's, follow a character's pose by bone name. An
/// immutable shared handle, for any thread.
class LISSOM_API LeaderPose : public detail::Shared<LeaderPoseData> {
 public:
  using Shared::Shared;

  /// Fails if the two have no bone's name in common.
  static Result<LeaderPose> create(const Skeleton& leader, const Skeleton& follower,
                                   const Allocator& allocator = {}) noexcept;

  /// From the leader's model-space matrices to the follower's, both by BoneIndex; a bone that the leader
  /// lacks rides on its parent. Pass the result to skin_matrices. Fails if a span is too short, and never
  /// allocates.
  Status follow(std::span<const Matrix> leader, std::span<Matrix> follower) const noexcept;
};

}  // namespace lissom
