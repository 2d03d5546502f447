#include "authoring/compress/frames.hpp"

#include <algorithm>
#include <bit>

#include "base/try.hpp"
#include "clip/format.hpp"

namespace lissom::compression {
namespace {

constexpr std::uint64_t max_stored = std::uint64_t{1} << 24, max_measured = std::uint64_t{1} << 26;
/// Of the ten tolerances allowed between keys; quantisation and what the probes miss take the rest.
constexpr float interpolation_share = 7.5F;

bool jumps_at(const Keys& keys, std::size_t key) {
  if (key == 0 || (keys.interpolation != Interpolation::step && keys.times[key] != keys.times[key - 1]))
    return false;
  const std::size_t stride = keys.values.size() / keys.times.size();
  const float* values = keys.values.data() + key * stride;
  return !std::equal(values - stride, values, values);
}

double just_before(double time) { return std::bit_cast<double>(std::bit_cast<std::uint64_t>(time) - 1); }

void sort_unique(std::vector<double>& moments) {
  std::sort(moments.begin(), moments.end());
  moments.erase(std::unique(moments.begin(), moments.end()), moments.end());
}

bool nearly_equal(const Transform& a, const Transform& b) {
  return length(a.translation - b.translation) < 1e-3F && length(a.scale - b.scale) < 1e-3F &&
         std::fabs(dot(a.rotation, b.rotation)) > 1 - 1e-6F;
}

bool in_range(const Transform& local) {
  for (std::size_t i = 0; i < vector_components; ++i) {
    if (!(std::fabs(component(local, i)) < max_clip_value / 4)) return false;
  }
  return is_finite(local.rotation);
}

}  // namespace

std::vector<double> key_moments(std::span<const Keys* const> tracks, float duration) {
  std::vector<double> moments;
  std::size_t sorted = 0;
  const Keys* previous = nullptr;
  for (const Keys* keys : tracks) {
    const bool same_times = previous != nullptr && previous->times == keys->times;
    for (std::size_t key = 0; key < keys->times.size(); ++key) {
      const float time = keys->times[key];
      if (!same_times) moments.push_back(math::clamp(time, 0.0F, duration));
      if (time <= 0 || time > duration || !jumps_at(*keys, key)) continue;
      moments.push_back(just_before(time));
      // Holding the first value before a jump needs a frame to hold it from.
      if (time == keys->times[0]) moments.push_back(0);
    }
    previous = keys;
    if (moments.size() > 2 * sorted) {
      sort_unique(moments);
      sorted = moments.size();
    }
  }
  sort_unique(moments);
  return moments;
}

Transform between(const Transform& a, const Transform& b, float fraction) {
  const float cosine = dot(a.rotation, b.rotation), gap = 1 - std::fabs(cosine);
  const auto share = [&](float t) {
    return t + t * (1 - t * t) * gap * (arc[0] + arc[1] * (4 - t * t) * gap * (1 + arc[2] * gap));
  };
  const Quat turn = a.rotation * share(1 - fraction) + b.rotation * std::copysign(share(fraction), cosine);
  return {lerp(a.translation, b.translation, fraction), normalized(turn), lerp(a.scale, b.scale, fraction)};
}

/// Halves intervals until the decoder's way across each is close enough to the raw clip's.
class Frames::Refiner {
 public:
  explicit Refiner(const Frames& frames) : frames_(frames), meter_(*frames.rig_), exact_(frames.first_) {}

  Result<std::vector<double>> refine(const std::vector<double>& moments, const Progress& progress) {
    Pose from = exact_, to = exact_;
    moments_ = {moments[0]};
    for (std::size_t i = 1; i < moments.size(); ++i) {
      if (i % 64 == 0) progress(static_cast<double>(i) / static_cast<double>(moments.size()));
      frames_.get(i - 1, from);
      frames_.get(i, to);
      LISSOM_TRY(split(frames_.times[i - 1], frames_.times[i], from, to, 0));
      moments_.push_back(moments[i]);
    }
    return std::move(moments_);
  }

 private:
  using Pose = std::vector<Transform>;
  static constexpr int deepest = 14;

  bool strays(float start, float end, const Pose& from, const Pose& to) {
    const float limit = interpolation_share * frames_.rig_->tolerance;
    for (const float fraction : probes) {
      frames_.sample(start + (double{end} - start) * fraction, exact_);
      meter_.set_exact(exact_);
      for (std::size_t i = 0; i < from.size(); ++i) {
        const bool fixed = from[i] == to[i];
        meter_.set_lossy(i, fixed ? from[i] : between(from[i], to[i], fraction));
      }
      const float reachable = math::max(limit, meter_.noise());
      if (meter_.error(reachable) > reachable) return true;
    }
    return false;
  }

  Status split(float start, float end, const Pose& from, const Pose& to, int depth) {
    const float middle = start + (end - start) / 2;
    if (middle <= start || middle >= end || depth == deepest || !strays(start, end, from, to)) return {};
    Pose halfway(from.size());
    frames_.sample(middle, halfway);
    LISSOM_TRY(split(start, middle, from, halfway, depth + 1));
    moments_.push_back(middle);
    LISSOM_TRY(frames_.check_count(moments_.size()));
    return split(middle, end, halfway, to, depth + 1);
  }

  const Frames& frames_;
  Meter meter_;
  Pose exact_;
  std::vector<double> moments_;
};

Frames::Frames(const Rig& rig) : levers(rig.size()), rig_(&rig) {
  for (const Rig::Joint& joint : rig.joints) {
    first_.push_back(joint.at(0));
    column_.push_back(joint.varies ? columns_++ : still);
  }
}

void Frames::get(std::size_t frame, std::span<Transform> pose) const {
  for (std::size_t i = 0; i < pose.size(); ++i) pose[i] = at(frame, i);
}

void Frames::sample(double time, std::span<Transform> pose) const {
  for (std::size_t i = 0; i < pose.size(); ++i)
    pose[i] = column_[i] == still ? first_[i] : rig_->joints[i].at(time);
}

Status Frames::check_count(std::size_t frames) const {
  const std::uint64_t most =
      std::min(max_stored / std::max<std::size_t>(columns_, 1), max_measured / first_.size());
  if (frames <= most) return {};
  return Error(ErrorCode::over_limit, "it needs over ", most, " frames, the limit for ", first_.size(),
               " bones of which ", columns_,
               " move; cut it into shorter clips, or put its keys on common times");
}

Status Frames::fill(const std::vector<double>& moments) {
  LISSOM_TRY(check_count(moments.size()));
  times.assign(moments.begin(), moments.end());
  varying_.resize(moments.size() * columns_);
  std::vector<Transform> pose(first_.size());
  Meter meter(*rig_);
  for (std::size_t frame = 0; frame < moments.size(); ++frame) {
    sample(moments[frame], pose);
    for (std::size_t i = 0; i < pose.size(); ++i) {
      if (!in_range(pose[i])) return Error(ErrorCode::over_limit, "a translation or scale is too large");
      if (column_[i] != still) varying_[frame * columns_ + column_[i]] = pose[i];
    }
    meter.set_exact(pose);
    if (!(meter.noise() < 1e9F)) return Error(ErrorCode::over_limit, "a bone gets too far away or too large");
    meter.widen(pose, levers);
  }
  return {};
}

/// Exporters write still tracks as two steps that differ by a rounding error, which would cost a frame and
/// the even spacing of the others.
bool Frames::drop_unseen_jumps(std::vector<double>& moments) const {
  const float unseen = rig_->tolerance / 10;
  Meter meter(*rig_);
  std::vector<Transform> before(first_.size()), after(first_.size());
  const auto is_unseen = [&](std::size_t frame) {
    if (frame + 1 == size() || times[frame] != times[frame + 1]) return false;
    get(frame, before);
    get(frame + 1, after);
    // What is under a bone of no size is not seen here, but is in a blend.
    if (!std::ranges::equal(before, after, nearly_equal)) return false;
    meter.set_exact(after);
    meter.set_lossy(before);
    return meter.error(unseen) <= unseen;
  };
  std::vector<double> kept;
  for (std::size_t frame = 0; frame < size(); ++frame) {
    if (!is_unseen(frame)) kept.push_back(moments[frame]);
  }
  if (kept.size() == size() || kept.size() < 2) return false;
  moments = std::move(kept);
  return true;
}

Result<Frames> Frames::take(const Rig& rig, float duration, const Progress& progress) {
  Frames frames(rig);
  std::vector<const Keys*> tracks;
  for (const Rig::Joint& joint : rig.joints) {
    for (const Keys* keys : {joint.translation, joint.rotation, joint.scale}) {
      if (keys != nullptr && frames.columns_ > 0) tracks.push_back(keys);
    }
  }
  std::vector<double> moments = key_moments(tracks, duration);
  if (moments.size() < 2) moments.assign(2, moments.empty() ? 0 : moments[0]);
  LISSOM_TRY(frames.fill(moments));

  if (frames.drop_unseen_jumps(moments)) LISSOM_TRY(frames.fill(moments));
  LISSOM_LET(refined, Refiner(frames).refine(moments, progress));
  if (refined.size() > moments.size()) LISSOM_TRY(frames.fill(refined));
  return frames;
}

}  // namespace lissom::compression
