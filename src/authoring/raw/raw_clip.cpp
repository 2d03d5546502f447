#include "lissom/raw_clip.hpp"

#include <algorithm>
#include <array>

#include "base/try.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

Status validate_keys(const Keys& keys, std::size_t width) {
  const std::size_t stride = width * (keys.interpolation == Interpolation::cubic ? 3 : 1);
  if (keys.values.size() != keys.times.size() * stride) {
    return Error(ErrorCode::bad_input, keys.times.size(), " keys need ", keys.times.size() * stride,
                 " numbers, not ", keys.values.size());
  }
  for (std::size_t i = 0; i < keys.times.size(); ++i) {
    if (!std::isfinite(keys.times[i]))
      return Error(ErrorCode::bad_input, "the time of key ", i, " is NaN or infinite");
    if (i > 0 && keys.times[i] < keys.times[i - 1])
      return Error(ErrorCode::bad_input, "key ", i, " is earlier than the key before it");
  }
  for (std::size_t i = 0; i < keys.values.size(); ++i) {
    if (!std::isfinite(keys.values[i]))
      return Error(ErrorCode::bad_input, "key ", i / stride, " is NaN or infinite");
  }
  return {};
}

/// The keys on either side of a time, and how far between them it is.
struct Interval {
  std::size_t from = 0, to = 0;
  double fraction = 0, seconds = 0;
};

Interval interval_at(const Keys& keys, double time) {
  const auto after = static_cast<std::size_t>(std::upper_bound(keys.times.begin(), keys.times.end(), time) -
                                              keys.times.begin());
  if (after == 0) return {};
  if (after == keys.times.size() || keys.interpolation == Interpolation::step) return {after - 1, after - 1};
  const double seconds = double{keys.times[after]} - keys.times[after - 1];
  return {after - 1, after, (time - keys.times[after - 1]) / seconds, seconds};
}

template <std::size_t Width>
std::array<float, Width> interpolate(const Keys& keys, const Interval& at) {
  std::array<float, Width> result{};
  const double t = at.fraction, s = 1 - t;
  for (std::size_t i = 0; i < Width; ++i) {
    const auto item = [&](std::size_t index) { return double{keys.values[index * Width + i]}; };
    if (keys.interpolation == Interpolation::cubic) {
      const double leaving = (1 + 2 * t) * item(3 * at.from + 1) + t * at.seconds * item(3 * at.from + 2);
      const double arriving = (1 + 2 * s) * item(3 * at.to + 1) - s * at.seconds * item(3 * at.to);
      result[i] = static_cast<float>(s * s * leaving + t * t * arriving);
    } else {
      result[i] = static_cast<float>(s * item(at.from) + t * item(at.to));
    }
  }
  return result;
}

}  // namespace

Status validate(const RawClip& clip) {
  const auto check = [&](const Keys& keys, std::size_t width, std::string_view what,
                         std::string_view name) -> Status {
    const Status status = validate_keys(keys, width);
    return status ? status : status.error().in("clip ", Quoted{clip.name}, ": ", what, " ", Quoted{name});
  };
  if (!(clip.duration >= 0) || !std::isfinite(clip.duration)) {
    return Error(ErrorCode::bad_input, "clip ", Quoted{clip.name}, ": its duration is ", clip.duration);
  }
  for (const BoneTrack& track : clip.tracks) {
    LISSOM_TRY(check(track.translation, 3, "translation of", track.bone));
    LISSOM_TRY(check(track.rotation, 4, "rotation of", track.bone));
    LISSOM_TRY(check(track.scale, 3, "scale of", track.bone));
  }
  for (const CurveTrack& curve : clip.curves) LISSOM_TRY(check(curve.keys, 1, "curve", curve.name));
  LISSOM_TRY(check(clip.root_translation, 3, "root motion", "translation"));
  return check(clip.root_yaw, 1, "root motion", "yaw");
}

float loop_start_of(const RawClip& clip) noexcept {
  constexpr float longest_frame = 0.1001F, longest_baked_frame = 1 / 11.9F;
  constexpr std::size_t fewest_baked_keys = 8;
  if (clip.loop_start >= 0) return clip.loop_start < clip.duration ? clip.loop_start : 0;
  float first = clip.duration, first_baked = clip.duration;
  const auto consider = [&](const Keys& keys) {
    const std::size_t count = keys.times.size();
    if (count < 2) return;
    first = std::min(first, keys.times.front());
    const float step = (clip.duration - keys.times.front()) / static_cast<float>(count - 1);
    if (count >= fewest_baked_keys && step <= longest_baked_frame)
      first_baked = std::min(first_baked, keys.times.front());
  };
  for (const BoneTrack& track : clip.tracks) {
    for (const Keys* keys : {&track.translation, &track.rotation, &track.scale}) consider(*keys);
  }
  for (const CurveTrack& curve : clip.curves) consider(curve.keys);
  consider(clip.root_translation);
  consider(clip.root_yaw);
  return first > 0 && first < clip.duration && (first <= longest_frame || first == first_baked) ? first : 0;
}

float sample_number(const Keys& keys, double time) noexcept {
  return interpolate<1>(keys, interval_at(keys, time))[0];
}

Vec3 sample_vector(const Keys& keys, double time) noexcept {
  const auto [x, y, z] = interpolate<3>(keys, interval_at(keys, time));
  return {x, y, z};
}

Quat sample_rotation(const Keys& keys, double time) noexcept {
  const auto unit = [&](const Interval& at) {
    const auto [x, y, z, w] = interpolate<4>(keys, at);
    return normalized(Quat{x, y, z, w});
  };
  const Interval at = interval_at(keys, time);
  if (keys.interpolation == Interpolation::cubic || at.fraction == 0) return unit(at);
  return slerp(unit({at.from, at.from}), unit({at.to, at.to}), static_cast<float>(at.fraction));
}

Transform sample(const BoneTrack& track, const Transform& rest, double time) noexcept {
  return {track.translation.empty() ? rest.translation : sample_vector(track.translation, time),
          track.rotation.empty() ? rest.rotation : sample_rotation(track.rotation, time),
          track.scale.empty() ? rest.scale : sample_vector(track.scale, time)};
}

void sample(const RawClip& clip, const Skeleton& skeleton, double time, PoseView out) noexcept {
  const SkeletonData& data = *skeleton.data().own;
  std::copy_n(data.rest.begin(), group_count(out.size()), out.groups());
  for (const BoneTrack& track : clip.tracks) {
    const std::uint32_t bone = data.names.find(track.bone);
    if (bone == NameTable::absent || !out.has(data.compact_of_bone[bone])) continue;
    out.set(data.compact_of_bone[bone], sample(track, out.get(data.compact_of_bone[bone]), time));
  }
  if (skeleton.data().from_own != nullptr) skeleton.data().to_host.pose(out, out);
}

}  // namespace lissom
