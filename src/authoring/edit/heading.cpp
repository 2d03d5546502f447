#include "authoring/edit/heading.hpp"

#include <algorithm>

namespace lissom {
namespace {

constexpr float heading_tolerance = 5e-4F;
constexpr double degree = math::pi / 180;

double wrapped(double angle) { return angle - 2 * math::pi * std::floor(angle / (2 * math::pi) + 0.5); }

/// The twist about Y of a turn that starts at none, unwrapped.
Keys trace_yaw(std::span<const Moment> moments, const std::function<Quat(double)>& turn) {
  // The squared cosine of half the tilt. At 0 the bone is upside down, and any twist fits.
  const auto uprightness = [&](double time) {
    const Quat q = turn(time);
    return q.y * q.y + q.w * q.w;
  };
  constexpr float leaning = 0.85F, overturned = 0.25F;  // 45 and 120 degrees
  const auto twist = [&](double time) {
    const Quat q = turn(time);
    return normalized(Quat{0, q.y, 0, q.w});
  };
  // Sparse keys can hide a whole somersault, as the twist on either side of it is the same.
  Timeline looks(moments.back().time);
  const auto tilts = fit_numbers(moments, uprightness, 0.02F);
  looks.add(tilts);
  const Keys twists = fit_rotations(looks.moments(), twist, heading_tolerance);

  const std::size_t count = twists.times.size();
  std::vector<bool> trusted(count, true);
  for (std::size_t first = 1, end = 1; first < count; first = ++end) {
    float least = 1;
    for (; end < count; ++end) {
      const float upright = uprightness(twists.times[end]);
      if (upright >= leaning) break;
      least = std::min(least, upright);
    }
    if (least >= overturned) continue;
    for (std::size_t i = first; i < end; ++i) trusted[i] = false;
  }
  Keys yaw;
  double angle = 0;
  append(yaw, 0, 0.0F);
  for (std::size_t i = 1; i < count; ++i) {
    if (trusted[i])
      angle += wrapped(2 * math::atan2(twists.values[4 * i + 1], twists.values[4 * i + 3]) - angle);
    if (trusted[i] || i + 1 == count) append(yaw, twists.times[i], static_cast<float>(angle));
  }
  return yaw;
}

double bearing(Vec3 direction) { return math::atan2(direction.x, direction.z); }

}  // namespace

Keys trace_twist(const BoundClip& clip, Bones bones, BoneIndex bone) {
  const auto facing = [&](double time) {
    const Matrix parent = clip.model(bones[bone.value].parent, time);
    return orientation(parent * to_matrix({.rotation = clip.local(bone, time).rotation}));
  };
  const Quat back = conjugate(facing(0));
  Timeline timeline = clip.timeline(bone);
  return trace_yaw(timeline.moments(), [&](double time) { return facing(time) * back; });
}

Lap::Lap(const BoundClip& clip, Bones bones, BoneIndex bone, float start, float end)
    : clip_(clip), bone_(bone), start_(start), end_(end), twist_(trace_twist(clip, bones, bone)) {
  constexpr int samples = 256;
  constexpr double widest_swing = 60 * degree, least_swing = 0.5 * degree;
  const double first = sample_number(twist_, start);
  net_twist_ = sample_number(twist_, end) - first;
  turn_ = really_turns() ? net_twist_ : 0;
  double low = 0, high = 0, swept = 0, before = 0;
  for (int i = 1; i <= samples; ++i) {
    const double part = static_cast<double>(i) / samples;
    const double twist = sample_number(twist_, start + (double{end} - start) * part) - first;
    const double swing = twist - net_twist_ * part;
    low = std::min(low, swing);
    high = std::max(high, swing);
    mean_swing_ += swing / samples;
    swept += std::fabs(twist - std::exchange(before, twist));
  }
  // On the spot, a twist that never goes back is a turn at its own pace. A very wide one is a turn there and
  // back.
  swings_ = (travels() || swept - std::fabs(turn_) > least_swing) && high - low < widest_swing;
}

Vec3 Lap::travel(double from, double to) const {
  return (column(clip_.model(bone_, to), 3) - column(clip_.model(bone_, from), 3)) * Vec3{1, 0, 1};
}

double Lap::share(double time) const {
  return end_ > start_ ? math::clamp((time - start_) / (double{end_} - start_), 0.0, 1.0) : 0;
}

/// A small net twist is a turn only if the path bends with it, and a middling one unless the path is
/// straight.
bool Lap::really_turns() const {
  constexpr double small = 15 * degree, large = 45 * degree;
  const double size = std::fabs(net_twist_), seconds = double{end_} - start_, middle = start_ + seconds / 2;
  if (size >= large) return true;
  const double window = std::min(seconds / 8, 1.0 / 30);
  const Vec3 leaving = travel(start_, start_ + window), arriving = travel(end_ - window, end_);
  // A path that begins or ends at a crawl has no direction there.
  const double crawl = length(travel(start_, end_)) * window / seconds / 4;
  if (!travels() || !(std::min(length(leaving), length(arriving)) > crawl)) return size > small;
  const double at_ends = wrapped(bearing(arriving) - bearing(leaving)) / (1 - window / seconds);
  const double by_halves = 2 * wrapped(bearing(travel(middle, end_)) - bearing(travel(start_, middle)));
  if (size > small) return std::max(at_ends / net_twist_, by_halves / net_twist_) > 1.0 / 3;
  return std::fabs(at_ends - net_twist_) < size / 8 && std::fabs(by_halves - net_twist_) < size / 4;
}

/// Far enough, for the bone's height, that it is no mere sway.
bool Lap::travels() const {
  return length(travel(start_, end_)) >
         std::max(0.2F * std::fabs(column(clip_.model(bone_, start_), 3).y), 1e-3F);
}

Keys Lap::heading() const {
  Keys keys;
  if (swings_) {
    append(keys, start_, 0.0F);
    append(keys, end_, static_cast<float>(turn_));
    return keys;
  }
  keys = twist_;
  for (std::size_t i = 0; i < keys.times.size(); ++i)
    keys.values[i] -= static_cast<float>((net_twist_ - turn_) * share(keys.times[i]));
  return keys;
}

double Lap::start_heading() const { return swings_ ? mean_swing_ : 0; }

double Lap::course_error(double heading, Vec3 forward) const {
  if (!travels() || std::fabs(turn_) > 120 * degree) return 0;
  // An arc's chord is half way round its turn.
  const double course = bearing(travel(start_, end_)) - turn_ / 2 - heading - bearing(forward);
  const double off_square = wrapped(4 * course) / 4, off_diagonal = wrapped(8 * course) / 8;
  if (std::fabs(off_square) < 20 * degree) return off_square;
  return std::fabs(off_diagonal) < 10 * degree ? off_diagonal : 0;
}

}  // namespace lissom
