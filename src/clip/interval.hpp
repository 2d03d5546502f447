#pragma once
// An interval is the part of a clip between two neighbouring keyframes, unpacked to floats so that sampling
// it only interpolates. Its rows of eight floats are, in order:
//
//   6 for each group that has its own translations: x, y and z at the earlier keyframe, then their changes
//   6 for each group that has its own scales, likewise
//   10 for each group in which a bone rotates: an arc
//
// A lane that does not move has a change of -0, the one number whose addition keeps every bit.
#include "clip/format.hpp"
#include "skeleton/sparse_pose.hpp"

namespace lissom {

/// The rows of one group's translations or scales.
inline constexpr std::size_t lerp_rows = 6;

/// An arc is the earlier quaternion, its change to the later one, and two rows of terms for slerp.
inline constexpr std::size_t arc_change_row = 4, arc_terms_row = 8, arc_rows = 10;

constexpr std::size_t first_scale_row(PoseParts parts) noexcept { return parts.translated * lerp_rows; }
constexpr std::size_t first_arc_row(PoseParts parts) noexcept {
  return first_scale_row(parts) + parts.scaled * lerp_rows;
}

/// Where a clip keeps the rotations of one bone group.
struct GroupRotations {
  /// Four rows of the clip's constants or of the rest pose. It is null if a bone of the group rotates.
  const PoseRow* constant = nullptr;
  /// If a bone rotates, the offset in bytes of the group's arc in an interval.
  std::uint32_t arc_at = 0;
};

}  // namespace lissom
