#include "graph/clips/distance_curve.hpp"

#include <algorithm>

#include "base/arena.hpp"

namespace lissom {
namespace {

/// A root's way over the ground, at even steps.
struct GroundPath {
  std::size_t last() const { return points.size() - 1; }
  /// From `seconds` before a sample to as long after it, kept between two others.
  Vec3 chord(std::size_t at, float seconds, std::size_t low, std::size_t high) const {
    const auto reach = static_cast<std::size_t>(math::clamp(seconds / interval, 1.0F, 1e6F));
    return points[math::min(at + reach, high)] - points[at - math::min(reach, at - low)];
  }
  float speed(std::size_t at) const {
    const std::size_t low = at - math::min<std::size_t>(at, 4), high = math::min(at + 4, last());
    return length(points[high] - points[low]) / (interval * static_cast<float>(high - low));
  }

  std::span<Vec3> points;
  float interval = 0;
};

/// From a sample at which the clip is under way, back (-1) or on (1) to where it is at rest. A performer's
/// hips surge and sway, so it looks past a short rise in speed, and leaves out a slow creep.
std::size_t find_rest(const GroundPath& path, std::size_t from, int way, float top_speed) {
  constexpr float longest_surge = 0.35F, creeping = 0.06F, least_slowing = 0.12F;
  std::size_t best = from;
  float waited = 0;
  for (std::size_t at = from; waited < longest_surge && at != (way < 0 ? 0 : path.last());) {
    at = way < 0 ? at - 1 : at + 1;
    waited += path.interval;
    const bool creeps = path.speed(best) < creeping * top_speed;
    if (path.speed(at) < path.speed(best) - least_slowing * top_speed * waited) {
      best = at;
      waited = 0;
    } else if (creeps) {
      break;
    }
  }
  return best;
}

}  // namespace

Result<DistanceCurve> DistanceCurve::measure(const Clip& clip, DistanceMark mark, Storage& storage,
                                             const Allocator& allocator) noexcept {
  constexpr float samples_a_second = 120, most_steps = 4096, least_speed = 1e-3F;
  const auto steps =
      static_cast<std::size_t>(math::clamp(clip.duration() * samples_a_second + 0.5F, 8.0F, most_steps));
  Arena scratch(allocator);
  const GroundPath path{scratch.array<Vec3>(steps + 1), clip.duration() / static_cast<float>(steps)};
  DistanceCurve curve;
  curve.interval_ = path.interval;
  curve.distances_ = storage.array<float>(steps + 1);
  if (path.points.empty() || curve.distances_.empty()) return out_of_memory();
  for (std::size_t i = 0; i <= steps; ++i)
    path.points[i] = clip.sample_root(path.interval * static_cast<float>(i)).translation * Vec3{1, 0, 1};
  for (std::size_t i = 0; i <= steps; ++i) curve.top_speed_ = math::max(curve.top_speed_, path.speed(i));
  if (!(curve.top_speed_ > least_speed && curve.top_speed_ < largest_value)) {
    return Error(ErrorCode::bad_input, "clip ", Quoted{clip.name()},
                 clip.has_root_motion() ? " does not travel, so it has no distance to match"
                                        : R"( needs "root_motion", which its distance is measured from)");
  }

  // A performer who stands still sways at up to a sixth of a walk's speed.
  std::size_t first = 0, last = steps;
  while (path.speed(first) < curve.top_speed_ / 4) ++first;
  while (path.speed(last) < curve.top_speed_ / 4) --last;
  std::size_t slowest = first;
  for (std::size_t i = first; i <= last; ++i) slowest = path.speed(i) < path.speed(slowest) ? i : slowest;
  first = find_rest(path, first, -1, curve.top_speed_);
  last = find_rest(path, last, 1, curve.top_speed_);
  const std::size_t at = mark == DistanceMark::start ? first : mark == DistanceMark::stop ? last : slowest;
  if (mark == DistanceMark::stop) curve.has_mark_ = path.speed(at) < 0.4F * curve.top_speed_;
  if (mark == DistanceMark::pivot) {
    // A turn of less than 45 degrees is no pivot.
    const Vec3 in = path.chord(first, 0.5F, first, last), out = path.chord(last, 0.5F, first, last);
    curve.has_mark_ = dot(in, out) < 0.7F * length(in) * length(out);
  }

  // Each step counts as far as it goes along the course of a whole stride, on its own side of the mark.
  float along = 0;
  for (std::size_t i = 1; i <= steps; ++i) {
    const Vec3 course = i <= at ? path.chord(i, 0.5F, 0, at) : path.chord(i, 0.5F, at, steps);
    if (i > first && i <= last) along += dot(path.points[i] - path.points[i - 1], normalized(course, {}));
    curve.distances_[i] = math::max(curve.distances_[i - 1], along);
  }
  const float zero = curve.distances_[at];
  for (float& distance : curve.distances_) distance -= zero;
  // Speeds are smoothed, so rest is found a little too far out. The distances tell where it really is.
  constexpr float unseen = 1e-4F;
  curve.mark_time_ = mark == DistanceMark::pivot
                         ? path.interval * static_cast<float>(at)
                         : static_cast<float>(curve.time_at(mark == DistanceMark::stop ? -unseen : unseen));
  return curve;
}

float DistanceCurve::distance_at(double time) const noexcept {
  const double place = math::clamp(time / interval_, 0.0, static_cast<double>(distances_.size() - 1));
  const std::size_t index = math::min(static_cast<std::size_t>(place), distances_.size() - 2);
  return math::lerp(distances_[index], distances_[index + 1],
                    static_cast<float>(place - static_cast<double>(index)));
}

double DistanceCurve::time_at(float distance) const noexcept {
  const auto after = std::lower_bound(distances_.begin(), distances_.end(), distance);
  const auto index = static_cast<double>(after - distances_.begin());
  if (after == distances_.begin()) return 0;
  if (after == distances_.end()) return index * interval_;
  return (index - (*after - distance) / (*after - after[-1])) * interval_;
}

float DistanceCurve::speed_at(double time) const noexcept {
  const double from = math::max(time - 0.1, 0.0);
  return (distance_at(from + 0.2) - distance_at(from)) / 0.2F;
}

float stopping_distance(float speed, float braking, float friction) noexcept {
  const double v = std::fabs(speed), b = math::max(braking, 1e-9F), f = math::max(friction, 0.0F);
  const double x = f * v / b;
  // The series keeps the precision that the logarithm loses where friction hardly counts.
  const double metres = x < 1e-4 ? v * v / b * (0.5 - x / 3) : v / f * (1 - math::log(1 + x) / x);
  return static_cast<float>(math::min<double>(metres, largest_value));
}

}  // namespace lissom
