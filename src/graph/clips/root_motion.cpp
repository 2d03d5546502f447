#include "graph/clips/root_motion.hpp"

#include "base/float_mode.hpp"
#include "clip/clip_data.hpp"
#include "lissom/convention.hpp"

namespace lissom {
namespace {

Vec3 turned(Vec3 step, float yaw) {
  if (yaw == 0) return step;
  const double sine = math::sin(yaw), cosine = math::cos(yaw);
  return {static_cast<float>(step.x * cosine + step.z * sine), step.y,
          static_cast<float>(step.z * cosine - step.x * sine)};
}

RootMotion placement(const ClipEntry& clip, double time) {
  const RootMotion root = clip.clip.data().sample_root(static_cast<float>(time));
  return {root.translation, root.yaw};
}

RootMotion repeated(RootMotion lap, std::uint32_t count) {
  RootMotion total;
  for (; count > 0; count /= 2, lap = then(lap, lap)) {
    if (count % 2 != 0) total = then(total, lap);
  }
  return total;
}

}  // namespace

RootMotion then(const RootMotion& first, const RootMotion& second) noexcept {
  return {first.translation + turned(second.translation, first.yaw), first.yaw + second.yaw};
}

RootMotion remainder_of(const RootMotion& whole, const RootMotion& done) noexcept {
  return {turned(whole.translation - done.translation, -done.yaw), whole.yaw - done.yaw};
}

RootMotion reflected(RootMotion motion, int axis) noexcept {
  (axis == 0 ? motion.translation.x : motion.translation.z) *= -1;
  return {motion.translation, -motion.yaw};
}

RootMotion motion_between(const ClipEntry& clip, double from, double to) noexcept {
  return from == to || !clip.has_root_motion ? RootMotion{}
                                             : remainder_of(placement(clip, to), placement(clip, from));
}

RootMotion motion_over(const ClipEntry& clip, const Travel& travel) noexcept {
  if (travel.seams == 0) return motion_between(clip, travel.from, travel.to);
  const double entry = travel.forward ? clip.loop_start : clip.duration;
  const double exit = travel.forward ? clip.duration : clip.loop_start;
  RootMotion total = motion_between(clip, travel.from, exit);
  if (travel.seams > 1) total = then(total, repeated(motion_between(clip, entry, exit), travel.seams - 1));
  return then(total, motion_between(clip, entry, travel.to));
}

WorldTransform moved(const WorldTransform& from, const RootMotion& motion) noexcept {
  const StandardFloatMode mode;
  WorldTransform to = from;
  const Vec3 step = rotate(from.rotation, motion.translation * from.scale);
  to.position = {from.position.x + step.x, from.position.y + step.y, from.position.z + step.z};
  // A mirrored character turns the other way.
  const float yaw = from.scale.x * from.scale.z < 0 ? -motion.yaw : motion.yaw;
  if (yaw != 0) to.rotation = normalized(from.rotation * axis_angle({0, 1, 0}, yaw));
  return to;
}

WorldTransform moved(const WorldTransform& from, const RootMotion& motion,
                     const Convention& convention) noexcept {
  const StandardFloatMode mode;
  const Converter in = Converter::from_host(convention);
  return Converter::to_host(convention)
      .world_transform(moved(in.world_transform(from), in.root_motion(motion)));
}

}  // namespace lissom
