#pragma once
// Where the target's ankles must be, over a whole clip, for its feet to stand as still as the source's.
#include <span>
#include <vector>

#include "lissom/math.hpp"

namespace lissom::retargeting {

/// One leg in one frame, in the target's model space.
struct Footing {
  Vec3 source_ankle, source_toe;     ///< To the target's scale.
  Vec3 hip, ankle, toe;              ///< The target's, with the source's angles.
  float reach = 0, least_reach = 0;  ///< How far from the hip the ankle may go, and how near.
  float rise = 0;                    ///< What would make the foot as high as the source's, to scale.
  float least_rise = 0;              ///< What would just keep it out of the ground.
  float hips_excess = 0;             ///< How much higher the hips are than the source's, to scale.
  bool down = false, on_toe = false;
};

struct Planting {
  std::vector<std::vector<Vec3>> ankles;  ///< By leg and frame. Empty if the feet need no help.
  std::vector<Vec3> hips;                 ///< By frame: how far the hips give way for the legs to reach.
};

/// `legs` holds a Footing for each of `times`. A clip that loops still does afterwards.
Planting plant_feet(std::span<const float> times, std::span<const std::vector<Footing>> legs,
                    float leg_length);

}  // namespace lissom::retargeting
