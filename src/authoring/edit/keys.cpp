#include "authoring/edit/keys.hpp"

#include <algorithm>

namespace lissom {
namespace {

constexpr float shortest_gap = 1.0F / 2000;
constexpr int most_halvings = 10;
/// Smaller errors than this fraction of a value are the rounding of floats, which more keys cannot mend.
constexpr float rounding = 5e-7F;

float miss(float a, float b, float t, float exact) {
  return std::fabs(math::lerp(a, b, t) - exact) - rounding * std::fabs(exact);
}
float miss(Vec3 a, Vec3 b, float t, Vec3 exact) {
  return length(lerp(a, b, t) - exact) - rounding * length(exact);
}
float miss(Quat a, Quat b, float t, Quat exact) {
  const Quat difference = conjugate(slerp(a, b, t)) * exact;
  return 2 * length({difference.x, difference.y, difference.z});
}

template <class Value>
struct Fitter {
  const std::function<Value(double)>& value;
  float tolerance;
  Keys keys;

  void fill(float from, Value first, float to, Value last, int halvings) {
    const float middle = from + (to - from) / 2;
    if (halvings == 0 || to - from < shortest_gap || middle <= from || middle >= to) return;
    const auto off = [&](float t) {
      return miss(first, last, t, value(from + (double{to} - from) * t)) > tolerance;
    };
    // An S-shaped curve crosses the straight line in the middle.
    if (!off(0.5F) && !off(0.2F) && !off(0.8F)) return;
    const Value between = value(middle);
    fill(from, first, middle, between, halvings - 1);
    append(keys, middle, between);
    fill(middle, between, to, last, halvings - 1);
  }
};

template <class Value>
Keys fit(std::span<const Moment> moments, const std::function<Value(double)>& value, float tolerance) {
  Fitter<Value> fitter{value, tolerance, {}};
  Value previous{};
  for (std::size_t i = 0; i < moments.size(); ++i) {
    const Value next = value(moments[i].instant());
    if (i > 0) fitter.fill(moments[i - 1].time, previous, moments[i].time, next, most_halvings);
    append(fitter.keys, moments[i].time, next);
    previous = next;
  }
  return std::move(fitter.keys);
}

}  // namespace

void Timeline::add(float time, bool jump) {
  if (!(time > 0 && time <= duration_)) return;
  if (jump) moments_.push_back({time, false});
  moments_.push_back({time});
}

void Timeline::add(const Keys& keys) {
  if (keys.empty()) return;
  const bool stepped = keys.interpolation == Interpolation::step;
  const std::size_t width = keys.values.size() / keys.times.size();
  for (std::size_t i = 0; i < keys.times.size(); ++i) {
    const float* value = &keys.values[i * width];
    const bool jump = i > 0 && (stepped ? !std::equal(value, value + width, value - width)
                                        : keys.times[i] == keys.times[i - 1]);
    add(keys.times[i], jump);
  }
  // Tracks mostly share their times, so this keeps the list as short as one of them.
  if (moments_.size() > 4 * sorted_) moments();
}

void Timeline::add(const BoneTrack& track) {
  for (const Keys* keys : {&track.translation, &track.rotation, &track.scale}) add(*keys);
}

std::span<const Moment> Timeline::moments() {
  if (sorted_ != moments_.size()) {
    std::stable_sort(moments_.begin(), moments_.end());
    moments_.erase(std::unique(moments_.begin(), moments_.end()), moments_.end());
    sorted_ = moments_.size();
  }
  return moments_;
}

void append(Keys& keys, float time, float value) {
  keys.times.push_back(time);
  keys.values.push_back(value);
}

void append(Keys& keys, float time, Vec3 value) {
  keys.times.push_back(time);
  keys.values.insert(keys.values.end(), {value.x, value.y, value.z});
}

void append(Keys& keys, float time, Quat value) {
  if (!keys.empty()) {
    const float* last = &keys.values[keys.values.size() - 4];
    if (dot(value, {last[0], last[1], last[2], last[3]}) < 0) value = value * -1;
  }
  keys.times.push_back(time);
  keys.values.insert(keys.values.end(), {value.x, value.y, value.z, value.w});
}

void collapse_if_constant(Keys& keys, std::size_t width) {
  if (keys.empty()) return;
  const auto second = keys.values.begin() + static_cast<std::ptrdiff_t>(width);
  if (!std::equal(second, keys.values.end(), keys.values.begin())) return;
  keys = {Interpolation::linear, {keys.times[0]}, {keys.values.begin(), second}};
}

void collapse_constants(BoneTrack& track) {
  collapse_if_constant(track.translation, 3);
  collapse_if_constant(track.rotation, 4);
  collapse_if_constant(track.scale, 3);
}

bool is_empty(const BoneTrack& track) {
  return track.translation.empty() && track.rotation.empty() && track.scale.empty();
}

Keys fit_numbers(std::span<const Moment> moments, const std::function<float(double)>& value,
                 float tolerance) {
  return fit(moments, value, tolerance);
}

Keys fit_vectors(std::span<const Moment> moments, const std::function<Vec3(double)>& value, float tolerance) {
  return fit(moments, value, tolerance);
}

Keys fit_rotations(std::span<const Moment> moments, const std::function<Quat(double)>& value,
                   float tolerance) {
  return fit(moments, value, tolerance);
}

}  // namespace lissom
