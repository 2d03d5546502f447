#include "graph/controls/gait.hpp"

#include "base/try.hpp"
#include "graph/controls/foot_markers.hpp"

namespace lissom {

Vec3 mean_root_velocity(const Clip& clip, float from, float to) noexcept {
  if (!clip.has_root_motion() || !(to - from > 1e-4F)) return {};
  // Each part is about a stride, over which the hips' swing cancels.
  const int parts = static_cast<int>(math::clamp(to - from + 0.5F, 1.0F, 1024.0F));
  Vec3 total;
  RootMotion before = clip.sample_root(from);
  for (int i = 1; i <= parts; ++i) {
    const RootMotion after =
        clip.sample_root(math::lerp(from, to, static_cast<float>(i) / static_cast<float>(parts)));
    const Vec3 chord = (after.translation - before.translation) * Vec3{1, 0, 1};
    const float heading = (before.yaw + after.yaw) / 2;
    total = total + (heading == 0 ? chord : rotate(axis_angle({0, 1, 0}, -heading), chord));
    before = after;
  }
  return total * (1 / (to - from));
}

Result<Gait> measure_gait(const Clip& clip, float start, const Allocator& allocator) noexcept {
  const float lap = clip.duration() - start;
  LISSOM_LET(feet, measure_feet(clip, allocator, start));
  Gait gait{.travel = mean_root_velocity(clip, start, clip.duration()), .has_feet = feet.leg > 0};
  if (!(lap > 1e-4F) || !gait.has_feet) return gait;
  // Less than this, in legs, is a shift of weight; and slower than this, in legs a second, is noise.
  constexpr float least_travel = 0.3F, least_speed = 0.08F;
  if (length(feet.travel) > least_travel * feet.leg) gait.travel = gait.travel + feet.travel * (1 / lap);
  if (length(gait.travel) * lap > least_travel * feet.leg) return gait;
  if (length(feet.ground_velocity) > least_speed * feet.leg) gait.in_place = -feet.ground_velocity;
  return gait;
}

}  // namespace lissom
