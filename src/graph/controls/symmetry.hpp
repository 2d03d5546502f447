#pragma once
// Which bones of a rig are each other's opposites, and the pose in which it is most nearly symmetrical.
#include "lissom/pose.hpp"

namespace lissom {

inline constexpr int any_axis = -1;

/// `axis` is 0 for X or 2 for Z.
inline Vec3 reflection(int axis) { return axis == 0 ? Vec3{-1, 1, 1} : Vec3{1, 1, -1}; }

/// Gives each bone that has none yet its twin, or itself: by name, or by place in a rig whose names have no
/// sides.
void find_twins(const Skeleton& skeleton, int axis, std::span<CompactIndex> twins);

/// The pose that the mesh was bound in if that is clearly more symmetrical, and otherwise the rest pose,
/// which in many files is just a frame of a clip. `model` gets its matrices by CompactIndex. Returns the axis
/// that runs from side to side, which it finds if `axis` is any_axis.
int find_even_pose(const Skeleton& skeleton, int axis, std::span<const CompactIndex> twins, PoseView pose,
                   std::span<Matrix> model);

}  // namespace lissom
