#pragma once
// Both fill in, by bone, the orientation in the T of each bone that plays a part.
#include "authoring/retarget/stance.hpp"

namespace lissom::retargeting {

/// From a pose that stands evenly, in a T, an A or with its arms down: only the limbs are moved. With
/// `soles_follow_legs` the feet roll as the legs close, as in motion capture; a modelled foot is flat
/// already.
void straighten(const Body& body, const ModelPose& pose, Quat heading, bool soles_follow_legs,
                std::span<Quat> t_pose);

/// From poses of a moving body: by where its bones point, how its knees and elbows bend, and how its feet
/// land. `trunk` is the bones of the back and then of the neck, and those that play no part are filled in
/// too.
void infer_t_pose(const Body& body, std::span<const BoneIndex> trunk, std::span<const ModelPose> poses,
                  std::span<Quat> t_pose);

}  // namespace lissom::retargeting
