#include <algorithm>

#include "base/float_mode.hpp"
#include "clip/clip_data.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {

FramePosition ClipData::search(float time) const noexcept {
  const float* times = at<float>(times_at);
  const std::uint32_t last = header().frames - 1;
  time = math::clamp(time, times[0], times[last]);
  if (time == times[last]) return {last - 1, 1};
  // Times are often nearly even, so a guess saves the search.
  std::uint32_t frame =
      math::min(static_cast<std::uint32_t>((double{time} - times[0]) * frame_rate), last - 1);
  if (time < times[frame] || time >= times[frame + 1]) {
    frame = 0;
    for (std::uint32_t count = last; count > 1; count -= count / 2) {
      frame += times[frame + count / 2] <= time ? count / 2 : 0;
    }
  }
  // Adding 0 turns a fraction of -0 into 0, which intervals rely on.
  return {frame, (time - times[frame]) / (times[frame + 1] - times[frame]) + 0.0F};
}

float ClipData::sample_curve(std::size_t curve, float time) const noexcept {
  const std::span keys(at<CurveKey>(keys_at) + curves()[curve].first_key, curves()[curve].keys);
  time = math::clamp(time, 0.0F, duration());
  if (time < keys.front().time) return keys.front().value;
  if (time >= keys.back().time) return keys.back().value;
  const CurveKey* before = keys.data();
  for (std::size_t count = keys.size() - 1; count > 1; count -= count / 2)
    before += time < before[count / 2].time ? 0 : count / 2;
  return math::lerp(before->value, before[1].value, (time - before->time) / (before[1].time - before->time));
}

RootMotion ClipData::sample_root(float time) const noexcept {
  if (!has_root_motion()) return {};
  const auto part = [&](std::size_t index) { return sample_curve(curve_count() + index, time); };
  return {{part(0), part(1), part(2)}, part(3)};
}

std::span<const std::byte> Clip::bytes() const noexcept { return {data().at<std::byte>(0), data().size}; }
std::size_t Clip::size_in_memory() const noexcept { return data().memory; }
const Skeleton& Clip::skeleton() const noexcept { return converted_ ? converted_ : data().skeleton; }
std::string_view Clip::name() const noexcept {
  return {data().at<char>(data().text_at), data().header().name_size};
}
float Clip::duration() const noexcept { return data().duration(); }
float Clip::loop_start() const noexcept { return data().loop_start(); }
float Clip::error() const noexcept { return data().header().error; }
std::size_t Clip::curve_count() const noexcept { return data().curve_count(); }
std::string_view Clip::curve_name(std::size_t curve) const noexcept { return data().curve_name(curve); }
bool Clip::has_root_motion() const noexcept { return data().has_root_motion(); }

float Clip::sample_curve(std::size_t curve, float time) const noexcept {
  const StandardFloatMode mode;
  return data().sample_curve(curve, time);
}

RootMotion Clip::sample_root(float time) const noexcept {
  const StandardFloatMode mode;
  const RootMotion motion = data().sample_root(time);
  return converted_ ? converted_.data().to_host.root_motion(motion) : motion;
}

Clip Clip::on(const Skeleton& skeleton) const noexcept {
  if (!*this || !skeleton || skeleton.fingerprint() != data().skeleton.fingerprint()) return {};
  Clip clip = *this;
  clip.converted_ = skeleton.data().original ? skeleton : Skeleton();
  return clip;
}

}  // namespace lissom
