#include "graph/feet/ground_frame.hpp"

#include <algorithm>
#include <cstring>

#include "graph/controls/bone_path.hpp"
#include "lissom/root_motion.hpp"

namespace lissom {

void MovingPlatform::describe(Fields& fields) {
  is_given = fields.expression(
      {"platform_velocity", "Of the ground under the character's origin: metres a second in the world."},
      velocity, Quantity::length);
  is_given |= fields.expression({"platform_turn", "Of that ground: degrees a second about the world's Y."},
                                turn, Quantity::angle);
}

LISSOM_INLINE GroundStep MovingPlatform::step_to(const WorldTransform& now, const Surroundings& around,
                                                 WorldTransform& last, const PosePass& pass) const {
  Vec3 way{static_cast<float>(last.position.x + around.shift[0] - now.position.x),
           static_cast<float>(last.position.y + around.shift[1] - now.position.y),
           static_cast<float>(last.position.z + around.shift[2] - now.position.z)};
  if (is_given) {
    way = way + pass.get(velocity) * pass.dt();
    if (const float degrees = pass.get(turn) * pass.dt(); degrees != 0)
      last.rotation = axis_angle({0, 1, 0}, math::radians(math::clamp(degrees, -1e4F, 1e4F))) * last.rotation;
  }
  const Quat inward = conjugate(now.rotation);
  const Flat per_scale{1 / now.scale.x, 1 / now.scale.z};
  const auto in_model = [&](Vec3 unscaled) {
    return Flat{unscaled.x * per_scale.x, unscaled.z * per_scale.z};
  };
  // Most characters turn about Y alone.
  const float cosine = 1 - 2 * inward.y * inward.y, sine = 2 * inward.y * inward.w;
  GroundStep step{.origin =
                      in_model(!(inward.x * inward.x + inward.z * inward.z > 0)
                                   ? Vec3{way.x * cosine + way.z * sine, 0, way.z * cosine - way.x * sine}
                                   : rotate(inward, way))};
  float size = dot(step.origin, step.origin);
  // Comparing bits is quicker, and a zero that has changed its sign only takes the longer way.
  // NOLINTBEGIN(bugprone-suspicious-memory-comparison)
  step.turns = std::memcmp(&last.rotation, &now.rotation, sizeof now.rotation) != 0 ||
               std::memcmp(&last.scale, &now.scale, sizeof now.scale) != 0;
  // NOLINTEND(bugprone-suspicious-memory-comparison)
  if (step.turns) {
    const Quat q = inward * last.rotation;
    const float xz = 2 * q.x * q.z, yw = 2 * q.y * q.w, level = 1 - 2 * q.y * q.y;
    step.x_axis = in_model({level - 2 * q.z * q.z, 0, xz - yw}) * last.scale.x;
    step.z_axis = in_model({xz + yw, 0, level - 2 * q.x * q.x}) * last.scale.z;
    // A mirrored character sees the turn the other way.
    step.turn = math::clamp(q.y / q.w, -10.0F, 10.0F) * (now.scale.x * now.scale.z < 0 ? -1.0F : 1.0F);
    size += dot(step.x_axis, step.x_axis) + dot(step.z_axis, step.z_axis);
  }
  last = now;
  if (around.teleported != 0 || !(size < 1e8F)) return {.is_jump = true};
  return step;
}

GroundStep MovingPlatform::step(WorldTransform& last, const PosePass& pass) const {
  const Surroundings& around = pass.surroundings();
  if (const RootMotion* to_come = pass.held_back_motion())
    return step_to(moved(around.transform, *to_come), around, last, pass);
  return step_to(around.transform, around, last, pass);
}

bool are_bounded(std::span<const float> numbers) {
  return std::all_of(numbers.begin(), numbers.end(),
                     [](float number) { return std::fabs(number) <= largest_value; });
}

}  // namespace lissom
