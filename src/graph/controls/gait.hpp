#pragma once
// How fast a clip walks. Velocities are level, in metres a second, in model space.
#include "graph/controls/legs.hpp"
#include "lissom/clip.hpp"

namespace lissom {

/// At most one of the two is large.
struct Gait {
  Vec3 velocity() const { return travel + in_place; }

  Vec3 travel;    ///< By root motion, or in the pose.
  Vec3 in_place;  ///< What its planted feet show, if it does not travel.
};

/// Over the clip from the time `start` on. With no legs it sees only root motion. It fails only for want of
/// memory.
Result<Gait> measure_gait(const Clip& clip, const RigLegs& legs, float start,
                          const Allocator& allocator) noexcept;

/// In the character's own frame, so a clip that walks an arc goes straight ahead.
Vec3 mean_root_velocity(const Clip& clip, float from, float to) noexcept;

}  // namespace lissom
