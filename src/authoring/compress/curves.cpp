#include "authoring/compress/curves.hpp"

#include <functional>
#include <limits>
#include <map>

#include "authoring/compress/frames.hpp"
#include "base/hash.hpp"
#include "base/try.hpp"

namespace lissom::compression {
namespace {

using Function = std::function<float(double time)>;
constexpr std::size_t max_keys = std::size_t{1} << 24;

/// Adds the keys that a cubic needs strictly between two.
void subdivide(const Function& value, CurveKey from, CurveKey to, float error, int depth,
               std::vector<CurveKey>& out) {
  const float time = from.time + (to.time - from.time) / 2;
  if (depth == 0 || time <= from.time || time >= to.time) return;
  bool strays = false;
  for (const float t : probes) {
    strays |= std::fabs(value(from.time + (double{to.time} - from.time) * t) -
                        math::lerp(from.value, to.value, t)) > error;
  }
  if (!strays) return;
  const CurveKey middle{time, value(time)};
  subdivide(value, from, middle, error, depth - 1, out);
  out.push_back(middle);
  subdivide(value, middle, to, error, depth - 1, out);
}

/// Drops the keys that a line passes near enough, in one pass: it keeps the range of slopes that would serve
/// all those since the last one kept. Jumps and the ends of level stretches stay, so that 0 is still 0.
void thin(std::span<const CurveKey> keys, float error, std::vector<CurveKey>& out) {
  constexpr double endless = std::numeric_limits<double>::infinity();
  out.push_back(keys[0]);
  double least = -endless, most = endless;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const CurveKey anchor = out.back(), key = keys[i];
    if (i + 1 < keys.size() && key.time > keys[i - 1].time && keys[i + 1].time > key.time &&
        (key.value == keys[i - 1].value) == (key.value == keys[i + 1].value)) {
      const auto slope = [&](CurveKey to, double offset) {
        return (to.value + offset - anchor.value) / (double{to.time} - anchor.time);
      };
      least = math::max(least, slope(key, -error));
      most = math::min(most, slope(key, error));
      if (const double next = slope(keys[i + 1], 0); next >= least && next <= most) continue;
    }
    if (i + 1 < keys.size() || key.value != anchor.value || key.value != keys[i - 1].value)
      out.push_back(key);
    least = -endless;
    most = endless;
  }
}

/// `error` grows with the curve's size if it is `relative`.
Status add_curve(Curves& out, std::string_view name, const Keys& keys, const Function& value, float duration,
                 float error, bool relative) {
  const Keys* const tracks[] = {&keys};
  std::vector<CurveKey> given, dense;
  float size = 1;
  for (const double moment : key_moments(tracks, duration)) {
    given.push_back({static_cast<float>(moment), value(moment)});
    if (relative) size = math::max(size, std::fabs(given.back().value));
  }
  if (given.empty()) given.emplace_back();
  const bool cubic = keys.interpolation == Interpolation::cubic;
  for (const CurveKey key : given) {
    if (cubic && !dense.empty()) subdivide(value, dense.back(), key, error * size, 10, dense);
    dense.push_back(key);
    if (dense.size() + out.keys.size() > max_keys)
      return Error(ErrorCode::over_limit, "its curves need over ", max_keys, " keys");
  }
  for (const CurveKey key : dense) {
    if (!(std::fabs(key.value) <= max_clip_value))
      return Error(ErrorCode::over_limit, "curve ", Quoted{name}, " is too large");
  }
  const auto narrow = [](std::size_t count) { return static_cast<std::uint32_t>(count); };
  const std::size_t first = out.keys.size();
  thin(dense, error * size, out.keys);
  out.curves.push_back({hash_text(name), narrow(out.text.size()), narrow(name.size()), narrow(first),
                        narrow(out.keys.size() - first)});
  out.text.append(name).push_back('\0');
  return {};
}

}  // namespace

Result<Curves> reduce_curves(const RawClip& clip, float tolerance) {
  Curves out{{}, {}, clip.name + '\0', !clip.root_translation.empty() || !clip.root_yaw.empty()};
  // As with bones, the last track of a name wins.
  std::map<std::string_view, const CurveTrack*> last;
  for (const CurveTrack& curve : clip.curves) {
    if (!curve.keys.empty()) last[curve.name] = &curve;
  }
  for (const CurveTrack& curve : clip.curves) {
    if (last[curve.name] != &curve) continue;
    const auto value = [&](double time) { return sample_number(curve.keys, time); };
    LISSOM_TRY(add_curve(out, curve.name, curve.keys, value, clip.duration, 1e-4F, true));
  }
  if (!out.root_motion) return out;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto value = [&](double time) {
      return component(Transform{sample_vector(clip.root_translation, time)}, axis);
    };
    LISSOM_TRY(add_curve(out, "", clip.root_translation, value, clip.duration, tolerance / 10, false));
  }
  const auto yaw = [&](double time) { return sample_number(clip.root_yaw, time); };
  LISSOM_TRY(add_curve(out, "", clip.root_yaw, yaw, clip.duration, 5e-6F, false));
  return out;
}

}  // namespace lissom::compression
