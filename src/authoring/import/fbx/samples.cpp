#include "authoring/import/fbx/samples.hpp"

#include <algorithm>

namespace lissom::fbx {
namespace {

constexpr double same_time = 1e-4;
/// Up to this many frames between two keys, all are taken: evenly spaced frames are the quickest to play.
constexpr double most_even_frames = 256;

using Gap = std::pair<double, double>;

bool changes(const Curve::Key& from, const Curve::Key& to) {
  return from.value != to.value || from.out.slope != 0 || to.in.slope != 0;
}

class SampleChooser {
 public:
  explicit SampleChooser(const Sampling& sampling) : take_(sampling), samples_{{take_.start}, {take_.stop}} {}

  void add_curve(const Curve& curve) {
    bool ever_changes = false;
    add(curve.keys[0].time);
    for (std::size_t i = 1; i < curve.keys.size(); ++i) {
      const Curve::Key &from = curve.keys[i - 1], &to = curve.keys[i];
      const bool differs = from.value != to.value, holds = from.shape < Curve::Shape::linear;
      add(to.time, differs && (from.shape == Curve::Shape::hold || from.time == to.time));
      if (differs && from.shape == Curve::Shape::hold_next) add(from.time + 2 * same_time, true);
      if (changes(from, to) && !holds && (to.time - from.time) * take_.rate > 1.5)
        add_gap(from.time, to.time);
      ever_changes = ever_changes || changes(from, to);
    }
    if (!ever_changes) return;
    add_beyond(curve, curve.before, curve.keys.front().time, take_.start);
    add_beyond(curve, curve.after, curve.keys.back().time, take_.stop);
  }

  std::vector<Sample> finish() {
    merge();
    std::ranges::sort(even_gaps_);
    double covered = take_.start;
    // Frames may fall on keys, so they are counted apart.
    const std::size_t most = samples_.size() + take_.most + even_gaps_.size();
    for (const auto& [from, to] : even_gaps_) {
      auto frame = to_integer(std::ceil(std::max(from, covered) * take_.rate));
      for (; frame < to * take_.rate && samples_.size() <= most; ++frame) add(frame / take_.rate);
      covered = std::max(covered, to);
    }
    merge();
    std::ranges::sort(long_gaps_);
    auto gap = long_gaps_.begin();
    for (std::size_t i = 1, count = samples_.size(); i < count; ++i) {
      const double from = samples_[i - 1].time, to = samples_[i].time;
      while (gap != long_gaps_.end() && gap->second <= from) ++gap;
      // The pose at a jump is the one after it.
      if (gap != long_gaps_.end() && gap->first < to)
        bisect(from, samples_[i].jump ? to - 2.1 * same_time : to);
    }
    merge();
    return std::move(samples_);
  }

 private:
  bool has_room() const { return samples_.size() <= take_.most; }

  void add(double time, bool jump = false) {
    if (time > take_.start && time <= take_.stop) samples_.push_back({time, jump});
  }

  void add_gap(double from, double to) {
    const Gap gap{std::max(from, take_.start), std::min(to, take_.stop)};
    ((gap.second - gap.first) * take_.rate <= most_even_frames ? even_gaps_ : long_gaps_).push_back(gap);
  }

  /// Extrapolation from the curve's key at `edge` to the take's `end`.
  void add_beyond(const Curve& curve, const Curve::Beyond& beyond, double edge, double end) {
    const double first = curve.keys.front().time, last = curve.keys.back().time, period = last - first;
    if (beyond.mode == 'C' || !(period > 0) || (edge == first ? end >= edge : end <= edge)) return;
    const double reach = beyond.mode == 'K' ? INFINITY : beyond.repeats * period + 1 / take_.rate;
    const double from = std::max(edge == first ? edge - reach : edge, take_.start),
                 to = std::min(edge == first ? edge : edge + reach, take_.stop);
    if (beyond.mode == 'K') return add_gap(from, to);
    if (period * take_.rate <= most_even_frames * static_cast<double>(curve.keys.size())) {
      even_gaps_.emplace_back(from, to);
      return;
    }
    // A slow cycle is its keys again in every lap, and a mirrored one has them backwards in every other.
    long_gaps_.emplace_back(from, to);
    if (samples_.size() > 2 * merged_size_) merge();
    for (auto lap = to_integer(std::floor((from - first) / period)); first + lap * period < to; ++lap) {
      const bool backwards = beyond.mode == 'M' && lap % 2 != 0;
      for (const Curve::Key& key : curve.keys)
        add(first + lap * period + (backwards ? last - key.time : key.time - first));
    }
  }

  /// Adds the frame halfway between two times, and so on in each half, for as long as the poses stray.
  void bisect(double from, double to) {
    const double middle = std::round((from + to) / 2 * take_.rate) / take_.rate;
    if (middle - from <= same_time || to - middle <= same_time || !has_room() || !take_.strays(from, to))
      return;
    add(middle);
    bisect(from, middle);
    bisect(middle, to);
  }

  void merge() {
    std::ranges::sort(samples_, {}, &Sample::time);
    std::vector<Sample> merged;
    for (const Sample& sample : samples_) {
      if (merged.empty() || sample.time - merged.back().time > same_time) {
        merged.push_back(sample);
      } else if (sample.jump) {
        merged.back() = sample;
      }
    }
    samples_ = std::move(merged);
    merged_size_ = samples_.size();
  }

  const Sampling& take_;
  std::vector<Sample> samples_;
  std::size_t merged_size_ = 0;
  std::vector<Gap> even_gaps_, long_gaps_;
};

}  // namespace

std::vector<Sample> choose_samples(const std::deque<Curve>& curves, const Sampling& sampling) {
  SampleChooser chooser(sampling);
  for (const Curve& curve : curves) chooser.add_curve(curve);
  return chooser.finish();
}

}  // namespace lissom::fbx
