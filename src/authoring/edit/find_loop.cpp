// The part of a take that loops best: its ends are alike for how much happens between them.
#include <algorithm>
#include <optional>

#include "authoring/edit/heading.hpp"
#include "base/float_mode.hpp"
#include "lissom/clip_edit.hpp"

namespace lissom {
namespace {

class LoopFinder {
 public:
  static constexpr double rate = 60;  ///< Samples a second.

  LoopFinder(const RawClip& clip, Bones bones, BoneIndex motion_bone)
      : start_(loop_start_of(clip)),
        count_(1 + static_cast<std::size_t>(std::lround((clip.duration - start_) * rate))),
        step_((double{clip.duration} - start_) / static_cast<double>(count_ - 1)) {
    choose_joints(bones, motion_bone);
    trace(BoundClip(clip, bones, index_names(bones)), bones, motion_bone);
  }

  /// Empty if no pose comes back.
  std::optional<ClipLoop> best(LoopOptions options) const {
    const auto fewest = static_cast<std::size_t>(std::max(std::ceil(options.shortest / step_ - 1e-3), 1.0));
    const auto most = static_cast<std::size_t>(std::min(options.longest / step_ + 1e-3, 1e9));
    std::optional<ClipLoop> found;
    double least = INFINITY;
    std::vector<double> gaps;
    for (std::size_t from = 0; from + fewest < count_; ++from) {
      gaps.clear();
      double handicap = 1;
      for (std::size_t to = from + fewest; to < count_ && to <= from + most; ++to)
        gaps.push_back(squared_gap(from, to));
      for (std::size_t i = 0; i < gaps.size(); ++i) {
        const bool has_before = i > 0, has_after = i + 1 < gaps.size();
        if ((has_before && gaps[i - 1] < gaps[i]) || (has_after && gaps[i + 1] < gaps[i])) continue;
        // A cycle is seldom a whole number of samples, so a parabola finds where the gap is least.
        const double bend = has_before && has_after ? gaps[i - 1] - 2 * gaps[i] + gaps[i + 1] : 0;
        const double shift = bend > 0 ? (gaps[i - 1] - gaps[i + 1]) / (2 * bend) : 0;
        const double gap = std::sqrt(std::max(gaps[i] - bend * shift * shift / 2, 0.0));
        const double seconds = (static_cast<double>(fewest + i) + shift) * step_;
        const double movement = spread(from, from + fewest + i);
        if (gap > movement && gap > visible_gap * size_) continue;
        // Standing still matches itself too, so the gap is held against the movement.
        const double ratio = (gap + unseen_gap * size_) / (movement + unseen_movement * size_),
                     cost = ratio * handicap;
        // Two strides have to loop far better than one.
        if (ratio < good_ratio) handicap = 3;
        if (!(cost < least)) continue;
        least = cost;
        const double begins = start_ + step_ * static_cast<double>(from);
        found = {static_cast<float>(begins), static_cast<float>(begins + seconds), static_cast<float>(gap)};
      }
    }
    return found;
  }

 private:
  static constexpr std::size_t most_joints = 20;
  static constexpr double velocity_seconds = 0.1;  ///< A velocity counts as the way it goes in this time.
  static constexpr double good_ratio = 0.35;  ///< Of the gap to the movement, at which a cycle has closed.
  // In sizes of the body.
  static constexpr double unseen_gap = 0.01, unseen_movement = 0.015, visible_gap = 0.1,
                          gap_of_a_radian = 0.15;

  /// The ends of the longest bones say most about a pose, and leave out fingers and faces.
  void choose_joints(Bones bones, BoneIndex motion_bone) {
    const std::vector<Matrix> rest = rest_matrices(bones);
    const auto reach = [&](BoneIndex bone) {
      const BoneIndex parent = bones[bone.value].parent;
      return parent ? length(column(rest[bone.value], 3) - column(rest[parent.value], 3)) : 0;
    };
    for (std::size_t i = 0; i < bones.size(); ++i) {
      if (!motion_bone || descends_from(bones, BoneIndex(i), motion_bone)) joints_.emplace_back(i);
    }
    std::ranges::stable_sort(joints_, std::ranges::greater(), reach);
    joints_.resize(std::min(joints_.size(), most_joints));
    Bounds box;
    for (const BoneIndex joint : joints_) box = including(box, column(rest[joint.value], 3));
    size_ = std::max(length(box.max - box.min) / 3, 1e-6F);
  }

  /// Places and velocities are taken in the body's own frame, so that travel and heading do not count.
  void trace(const BoundClip& clip, Bones bones, BoneIndex motion_bone) {
    const Keys twist = motion_bone ? trace_twist(clip, bones, motion_bone) : Keys();
    const std::size_t width = joints_.size();
    std::vector<Vec3> places, origins;
    for (std::size_t sample = 0; sample < count_; ++sample) {
      const double time = start_ + step_ * static_cast<double>(sample);
      headings_.push_back(twist.empty() ? 0 : sample_number(twist, time));
      origins.push_back(column(clip.model(motion_bone, time), 3) * Vec3{1, 0, 1});
      for (const BoneIndex joint : joints_) places.push_back(column(clip.model(joint, time), 3));
    }
    sums_.resize(3 * width);
    squares_.push_back(0);
    for (std::size_t sample = 0; sample < count_; ++sample) {
      const Quat back = axis_angle({0, 1, 0}, -headings_[sample]);
      const std::size_t before = sample - std::min<std::size_t>(sample, 2),
                        after = std::min(sample + 2, count_ - 1);
      const auto scale = static_cast<float>(velocity_seconds / (step_ * static_cast<double>(after - before)));
      squares_.push_back(squares_.back());
      for (std::size_t i = 0; i < width; ++i) {
        const Vec3 place = rotate(back, places[sample * width + i] - origins[sample]);
        features_.push_back(place);
        features_.push_back(rotate(back, places[after * width + i] - places[before * width + i]) * scale);
        for (const double part : {place.x, place.y, place.z}) {
          sums_.push_back(sums_[sums_.size() - 3 * width] + part);
          squares_.back() += part * part;
        }
      }
    }
  }

  /// The mean over the joints. A turn counts too, so that a straight lap is preferred.
  double squared_gap(std::size_t from, std::size_t to) const {
    const std::size_t width = 2 * joints_.size();
    double total = 0;
    // A clip that is a loop already has its velocities measured on opposite sides of the seam.
    const std::size_t stride = from == 0 && to + 1 == count_ ? 2 : 1;
    for (std::size_t i = 0; i < width; i += stride) {
      const Vec3 gap = features_[to * width + i] - features_[from * width + i];
      total += dot(gap, gap) * static_cast<double>(stride);
    }
    const double turn = (headings_[to] - headings_[from]) * gap_of_a_radian * size_;
    return total / static_cast<double>(joints_.size()) + turn * turn;
  }

  /// The standard deviation of the joints' places.
  double spread(std::size_t from, std::size_t to) const {
    const std::size_t width = 3 * joints_.size();
    const auto samples = static_cast<double>(to - from);
    double variance = (squares_[to] - squares_[from]) / samples;
    for (std::size_t i = 0; i < width; ++i) {
      const double mean = (sums_[to * width + i] - sums_[from * width + i]) / samples;
      variance -= mean * mean;
    }
    return std::sqrt(std::max(variance, 0.0) / static_cast<double>(joints_.size()));
  }

  double start_;
  std::size_t count_;
  double step_, size_ = 0;
  std::vector<BoneIndex> joints_;
  std::vector<float> headings_;
  std::vector<Vec3> features_;          ///< A place, then a velocity, for each joint of each sample.
  std::vector<double> sums_, squares_;  ///< Of the places in all samples before each.
};

}  // namespace

Result<ClipLoop> find_loop(const RawClip& clip, std::span<const ModelBone> bones, BoneIndex motion_bone,
                           LoopOptions options) {
  constexpr double longest_take = 1200, most_pairs = 2e7;
  const StandardFloatMode mode;
  const auto refusal = [&](ErrorCode code) {
    return Error(code, "cannot find a loop in clip ", Quoted{clip.name}, ": ");
  };
  const double seconds = double{clip.duration} - loop_start_of(clip);
  if (!(options.shortest >= 0.05F && options.longest >= options.shortest + 0.02F))
    return refusal(ErrorCode::bad_argument).add("the shortest must be 0.05 s or more, and below the longest");
  if (bones.empty() || (motion_bone && motion_bone.value >= bones.size()))
    return refusal(ErrorCode::bad_argument).add("there is no such bone");
  if (seconds < options.shortest) {
    return refusal(ErrorCode::bad_argument)
        .add("it lasts ", clip.duration, " s, and the shortest loop ", options.shortest, " s");
  }
  const double lengths = std::min<double>(options.longest, seconds) - options.shortest;
  if (seconds > longest_take || seconds * lengths * LoopFinder::rate * LoopFinder::rate > most_pairs) {
    return refusal(ErrorCode::over_limit)
        .add(R"(there is too much to search; give it a "range", or fewer lengths of loop)");
  }
  const std::optional<ClipLoop> found = LoopFinder(clip, bones, motion_bone).best(options);
  if (found) return *found;
  return refusal(ErrorCode::bad_input)
      .add("no pose comes back after ", options.shortest, " to ", options.longest, " s");
}

}  // namespace lissom
