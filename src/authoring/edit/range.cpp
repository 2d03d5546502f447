// Cutting a clip and closing its loop.
#include <algorithm>

#include "authoring/edit/keys.hpp"
#include "lissom/clip_edit.hpp"

namespace lissom {
namespace {

/// Adds a cubic key that splits the segment holding `time` without changing its shape.
void append_cubic_split(Keys& out, const Keys& keys, std::size_t width, float time) {
  const auto after =
      static_cast<std::size_t>(std::ranges::upper_bound(keys.times, time) - keys.times.begin());
  const std::size_t from = after == 0 ? 0 : after - 1, to = std::min(after, keys.times.size() - 1);
  const std::size_t first = out.values.size();
  out.values.resize(first + 3 * width);
  for (std::size_t i = 0; i < width; ++i) {
    const double a = keys.values[(3 * from + 1) * width + i], b = keys.values[(3 * to + 1) * width + i];
    double value = a, slope = 0;
    if (from != to) {
      const double span = double{keys.times[to]} - keys.times[from], t = (time - keys.times[from]) / span;
      const double leaving = span * keys.values[(3 * from + 2) * width + i];
      const double arriving = span * keys.values[3 * to * width + i];
      const double square = 3 * (b - a) - 2 * leaving - arriving, cube = 2 * (a - b) + leaving + arriving;
      value = a + t * (leaving + t * (square + t * cube));
      slope = (leaving + t * (2 * square + 3 * t * cube)) / span;
    }
    out.values[first + i] = out.values[first + 2 * width + i] = static_cast<float>(slope);
    out.values[first + width + i] = static_cast<float>(value);
  }
}

Keys cut_keys(const Keys& keys, std::size_t width, float from, float to) {
  if (keys.empty()) return {};
  Keys out{.interpolation = keys.interpolation};
  const auto split = [&](float time) {
    if (keys.interpolation == Interpolation::cubic) {
      out.times.push_back(time - from);
      append_cubic_split(out, keys, width, time);
    } else if (width == 4) {
      append(out, time - from, sample_rotation(keys, time));
    } else if (width == 3) {
      append(out, time - from, sample_vector(keys, time));
    } else {
      append(out, time - from, sample_number(keys, time));
    }
  };
  auto first = std::ranges::lower_bound(keys.times, from);
  const auto last = std::ranges::upper_bound(keys.times, to);
  // Outside its keys a track holds its value, so only an end between two keys needs one of its own.
  if (first == last || (first != keys.times.begin() && *first != from)) split(from);
  const std::size_t stride = keys.values.size() / keys.times.size();
  for (; first != last; ++first) {
    const float* value = &keys.values[static_cast<std::size_t>(first - keys.times.begin()) * stride];
    out.times.push_back(*first - from);
    out.values.insert(out.values.end(), value, value + stride);
  }
  if (last != keys.times.end() && last != keys.times.begin() && out.times.back() < to - from) split(to);
  return out;
}

/// The cut's root motion, as seen from where the character is at its start.
void cut_root_motion(const RawClip& clip, float from, float to, RawClip& out) {
  out.root_translation = cut_keys(clip.root_translation, 3, from, to);
  out.root_yaw = cut_keys(clip.root_yaw, 1, from, to);
  const float yaw = clip.root_yaw.empty() ? 0 : sample_number(clip.root_yaw, from);
  for (float& value : out.root_yaw.values) value -= yaw;
  if (clip.root_translation.empty()) return;
  const Vec3 origin = sample_vector(clip.root_translation, from);
  const Quat back = axis_angle({0, 1, 0}, -yaw);
  Keys moved;
  for (std::size_t i = 0; i < out.root_translation.times.size(); ++i) {
    const float* at = &out.root_translation.values[3 * i];
    append(moved, out.root_translation.times[i], rotate(back, Vec3{at[0], at[1], at[2]} - origin));
  }
  out.root_translation = std::move(moved);
}

class Seam {
 public:
  Seam(float loop_start, float duration, float seconds)
      : loop_start_(loop_start),
        duration_(duration),
        start_(seconds > 0 ? std::max(duration - seconds, loop_start) : loop_start) {}

  template <class Value, class Fit, class Mend>
  void close(Keys& keys, Value (*value)(const Keys&, double) noexcept, Fit fit, Mend mend) const {
    if (keys.empty() || keys.interpolation == Interpolation::step) return;
    const Value first = value(keys, loop_start_), last = value(keys, duration_);
    if (first == last) return;
    Timeline timeline(duration_);
    timeline.add(keys);
    timeline.add(start_);
    const auto mended = [&](double time) {
      if (time >= duration_) return first;
      const float share = math::saturate(static_cast<float>((time - start_) / (duration_ - start_)));
      return mend(value(keys, time), first, last, share);
    };
    // Linear keys are only nudged; cubic ones need their shape traced.
    keys = fit(timeline.moments(), mended, keys.interpolation == Interpolation::cubic ? 5e-5F : INFINITY);
  }

 private:
  float loop_start_, duration_, start_;
};

}  // namespace

Result<RawClip> cut(const RawClip& clip, float from, float to) {
  if (!(from >= 0 && from <= clip.duration)) {
    return Error(ErrorCode::bad_argument, "cannot cut clip ", Quoted{clip.name}, " from ", from,
                 " s: it runs from 0 to ", clip.duration, " s");
  }
  if (!(to >= from)) {
    return Error(ErrorCode::bad_argument, "cannot cut clip ", Quoted{clip.name}, " from ", from, " s to ", to,
                 " s: the end is before the start");
  }
  to = std::min(to, clip.duration);
  RawClip out{.name = clip.name, .duration = to - from, .start = clip.start + from};
  out.loop_start = std::max(loop_start_of(clip) - from, 0.0F);
  for (const BoneTrack& track : clip.tracks) {
    out.tracks.push_back({track.bone, cut_keys(track.translation, 3, from, to),
                          cut_keys(track.rotation, 4, from, to), cut_keys(track.scale, 3, from, to)});
  }
  for (const CurveTrack& curve : clip.curves)
    out.curves.push_back({curve.name, cut_keys(curve.keys, 1, from, to)});
  cut_root_motion(clip, from, to, out);
  return out;
}

RawClip close_loop(RawClip clip, float seconds) {
  clip.loop_start = loop_start_of(clip);
  const Seam seam(clip.loop_start, clip.duration, seconds);
  const auto shift = [](auto value, auto first, auto last, float share) {
    return value + (first - last) * share;
  };
  const auto turn = [](Quat value, Quat first, Quat last, float share) {
    return normalized(slerp({}, first * conjugate(last), share) * value);
  };
  for (BoneTrack& track : clip.tracks) {
    seam.close(track.translation, sample_vector, fit_vectors, shift);
    seam.close(track.rotation, sample_rotation, fit_rotations, turn);
    seam.close(track.scale, sample_vector, fit_vectors, shift);
  }
  for (CurveTrack& curve : clip.curves) seam.close(curve.keys, sample_number, fit_numbers, shift);
  return clip;
}

}  // namespace lissom
