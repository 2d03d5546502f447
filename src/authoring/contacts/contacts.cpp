#include "authoring/contacts/contacts.hpp"

#include <algorithm>

namespace lissom::contacts {
namespace {

constexpr float samples_a_second = 60, most_samples = 1 << 18;
constexpr float nearby_seconds = 0.4F;  ///< To each side; together they hold a stance of any gait.
constexpr float shortest_contact = 0.04F, shortest_step = 0.1F;

// Lengths are in legs, and speeds in legs a second.
constexpr float creep = 0.25F;          ///< How fast a planted joint may move under a body that stands.
constexpr float share_of_pace = 0.15F;  ///< How much of the body's speed is added to that.
constexpr float above_lowest = 0.06F;   ///< How far it may be above its own lowest place nearby.
constexpr float above_partner = 0.1F;   ///< How far a foot that bears weight may be above the other one.
constexpr float shortest_push = 0.15F;  ///< A contact that covers this much ground counts, however brief.
constexpr float above_other_pair = 0.35F;
constexpr float airborne = 0.6F;    ///< A clip whose feet all stay higher than this has no floor.
constexpr float in_place = 0.6F;    ///< How far the body may stray in a clip that does not travel.
constexpr float pointed = 0.2F;     ///< How much the sine of a pointed foot's pitch exceeds that at rest.
constexpr float off_floor = 0.05F;  ///< How far a toe that dangles is from its height at rest.
constexpr float steady = 0.005F;    ///< How far a toe that bears weight rises and falls.
constexpr float stepping = 2;       ///< A toe that goes faster is taking steps.

using Path = std::vector<Vec3>;
using Flags = std::vector<bool>;

/// Calls `visit(first, end)` for each run of `value`. It may change that run.
void for_each_run(const Flags& flags, bool value, const auto& visit) {
  for (std::size_t first = 0, end = 0; first < flags.size(); first = end) {
    while (end < flags.size() && flags[end] == flags[first]) ++end;
    if (flags[first] == value) visit(first, end);
  }
}

void set_run(Flags& flags, std::size_t first, std::size_t end, bool value) {
  for (std::size_t i = first; i < end; ++i) flags[i] = value;
}

float median(std::vector<float>& values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

class Detector {
 public:
  Detector(const RawClip& clip, Bones bones, std::span<const Foot> feet)
      : feet_(feet),
        start_(loop_start_of(clip)),
        count_(1 + static_cast<std::size_t>(std::lround(
                       math::clamp((clip.duration - start_) * samples_a_second, 1.0F, most_samples)))),
        step_(std::max(clip.duration - start_, 1e-3F) / static_cast<float>(count_ - 1)),
        leg_(feet[0].leg_length),
        ankles_(feet.size()),
        toes_(feet.size()) {
    trace(clip, bones);
    find_ground_velocity();
  }

  FootContact detect(std::size_t foot) const {
    if (dangles(foot)) return {to_keys(Flags(count_)), to_keys(Flags(count_))};
    const Flags toe = planted(foot, toes_[foot]);
    Flags either = planted(foot, ankles_[foot]);
    for (std::size_t i = 0; i < count_; ++i) either[i] = either[i] || toe[i];
    bridge(either);
    return {to_keys(either), to_keys(toe)};
  }

 private:
  void trace(const RawClip& clip, Bones bones) {
    const BoundClip bound(clip, bones, index_names(bones));
    std::vector<bool> needed(bones.size());
    for (const Foot& foot : feet_) {
      for (const BoneIndex end : {foot.top, foot.ankle, foot.toe}) {
        for (BoneIndex bone = end; bone; bone = bones[bone.value].parent) needed[bone.value] = true;
      }
    }
    std::vector<Matrix> pose = rest_matrices(bones);
    for (const Foot& foot : feet_) {
      rest_ankles_.push_back(column(pose[foot.ankle.value], 3));
      rest_toes_.push_back(column(pose[(foot.toe ? foot.toe : foot.ankle).value], 3));
    }
    for (std::size_t sample = 0; sample < count_; ++sample) {
      const double time = start_ + double{step_} * static_cast<double>(sample);
      Transform root;
      if (!clip.root_translation.empty()) root.translation = sample_vector(clip.root_translation, time);
      if (!clip.root_yaw.empty()) root.rotation = axis_angle({0, 1, 0}, sample_number(clip.root_yaw, time));
      for (std::size_t i = 0; i < bones.size(); ++i) {
        if (!needed[i]) continue;
        const BoneIndex parent = bones[i].parent;
        pose[i] =
            (parent ? pose[parent.value] : to_matrix(root)) * to_matrix(bound.local(BoneIndex(i), time));
      }
      const auto at = [&](BoneIndex bone) {
        const Vec3 place = column(pose[bone.value], 3);
        return is_finite(place) ? place : Vec3{};
      };
      body_.push_back(at(feet_[0].top));
      for (std::size_t i = 0; i < feet_.size(); ++i) {
        ankles_[i].push_back(at(feet_[i].ankle));
        toes_[i].push_back(at(feet_[i].toe ? feet_[i].toe : feet_[i].ankle));
        lowest_ = std::min(lowest_, height(i, sample));
      }
    }
  }

  float height(std::size_t foot, std::size_t sample) const {
    return std::min(ankles_[foot][sample].y, toes_[foot][sample].y);
  }
  Vec3 velocity(const Path& path, std::size_t sample) const {
    const std::size_t before = sample > 0 ? sample - 1 : 0, after = std::min(sample + 1, count_ - 1);
    return (path[after] - path[before]) * (1 / (step_ * static_cast<float>(after - before)));
  }
  /// The samples around one, as many at the clip's ends as in its middle.
  std::pair<std::size_t, std::size_t> nearby(std::size_t sample) const {
    const auto reach = static_cast<std::size_t>(nearby_seconds / step_);
    const std::size_t width = std::min(2 * reach + 1, count_);
    const std::size_t first = std::min(sample - std::min(sample, reach), count_ - width);
    return {first, first + width};
  }
  bool is_low(const Path& path, std::size_t sample, float margin) const {
    const auto [first, end] = nearby(sample);
    for (std::size_t i = first; i < end; ++i) {
      if (path[sample].y > path[i].y + margin * leg_) return false;
    }
    return true;
  }
  /// A foot that is held still in the air is above another.
  bool bears_weight(std::size_t foot, std::size_t sample) const {
    for (std::size_t other = 0; other < feet_.size(); ++other) {
      const float margin = feet_[other].is_front == feet_[foot].is_front ? above_partner : above_other_pair;
      if (height(foot, sample) > height(other, sample) + margin * leg_) return false;
    }
    return true;
  }

  /// A fall or a swim that stays in place is often authored at the height of the floor. Its foot drifts, and
  /// is pointed at its lowest, where it neither meets the floor nor rests.
  bool dangles(std::size_t foot) const {
    const Path& toe = toes_[foot];
    const auto lowest = static_cast<std::size_t>(std::ranges::min_element(toe, {}, &Vec3::y) - toe.begin());
    const float pitch = normalized(ankles_[foot][lowest] - toe[lowest], {}).y;
    if (pitch < normalized(rest_ankles_[foot] - rest_toes_[foot], {}).y + pointed ||
        std::fabs(toe[lowest].y - rest_toes_[foot].y) < off_floor * leg_)
      return false;
    std::size_t resting = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (length(velocity(toe, i)) > stepping * leg_ || length(body_[i] - body_[0]) > in_place / 2 * leg_)
        return false;
      if (toe[i].y < toe[lowest].y + steady * leg_) ++resting;
    }
    return resting < count_ / 3;
  }

  /// Under a clip that stays in place the ground moves as the lowest feet mostly do.
  void find_ground_velocity() {
    ground_.resize(count_);
    const auto strays = [&](Vec3 place) {
      return length((place - body_[0]) * Vec3{1, 0, 1}) > in_place * leg_;
    };
    if (std::ranges::any_of(body_, strays)) return;
    std::vector<std::vector<Vec3>> witnesses(count_);
    for (std::size_t sample = 0; sample < count_; ++sample) {
      for (std::size_t foot = 0; foot < feet_.size(); ++foot) {
        for (const Path* path : {&ankles_[foot], &toes_[foot]}) {
          if (is_low(*path, sample, above_lowest / 4) && bears_weight(foot, sample))
            witnesses[sample].push_back(velocity(*path, sample));
        }
      }
    }
    std::vector<float> values;
    for (std::size_t sample = 0; sample < count_; ++sample) {
      const auto [first, end] = nearby(sample);
      for (const auto axis : {&Vec3::x, &Vec3::z}) {
        values.clear();
        for (std::size_t i = first; i < end; ++i) {
          for (const Vec3& seen : witnesses[i]) values.push_back(math::clamp(seen.*axis, -1e30F, 1e30F));
        }
        ground_[sample].*axis = median(values);
      }
    }
  }

  bool keeps_to_ground(const Path& path, std::size_t sample) const {
    const Vec3 ground = ground_[sample], own = velocity(path, sample);
    if (length(ground) < creep * leg_)
      return length(own - ground) <
             creep * leg_ + share_of_pace * length(velocity(body_, sample) * Vec3{1, 0, 1});
    // Animators ease a foot in and out along a treadmill, so its direction says more than its speed.
    const float along = dot(own, normalized(ground));
    // In a gallop a foot may touch at a single key, and so never moves level.
    const Vec3 astray = (own - normalized(ground) * along) * Vec3{1, 0.4F, 1};
    return along > 0.25F * length(ground) && length(astray) < creep * leg_ + 0.25F * along;
  }

  Flags planted(std::size_t foot, const Path& path) const {
    Flags flags(count_);
    if (lowest_ > airborne * leg_) return flags;
    for (std::size_t i = 0; i < count_; ++i)
      flags[i] = keeps_to_ground(path, i) && is_low(path, i, above_lowest);
    bridge(flags);
    for_each_run(flags, true, [&](std::size_t first, std::size_t end) {
      bool bears = false;
      for (std::size_t i = first; i < end && !bears; ++i) bears = bears_weight(foot, i);
      const float covered = length(ground_[first]) * step_ * static_cast<float>(end - first);
      if (!bears || (is_brief(first, end, shortest_contact) && covered < shortest_push * leg_))
        set_run(flags, first, end, false);
    });
    return flags;
  }

  /// A run at either end of the clip may go on beyond it.
  bool is_brief(std::size_t first, std::size_t end, float seconds) const {
    return first > 0 && end < count_ && static_cast<float>(end - first) * step_ < seconds;
  }
  /// Closes the gaps that a capture's noise leaves.
  void bridge(Flags& flags) const {
    for_each_run(flags, false, [&](std::size_t first, std::size_t end) {
      if (is_brief(first, end, shortest_step)) set_run(flags, first, end, true);
    });
  }

  Keys to_keys(const Flags& flags) const {
    Keys keys{.interpolation = Interpolation::step};
    for (std::size_t i = 0; i < count_; ++i) {
      if (i == 0 || flags[i] != flags[i - 1])
        append(keys, i == 0 ? 0 : start_ + step_ * (static_cast<float>(i) - 0.5F), flags[i] ? 1.0F : 0.0F);
    }
    return keys;
  }

  std::span<const Foot> feet_;
  float start_;  ///< The pause before the first key is no part of the motion.
  std::size_t count_;
  float step_, leg_, lowest_ = INFINITY;
  Path body_, ground_;
  std::vector<Vec3> rest_ankles_, rest_toes_;
  std::vector<Path> ankles_, toes_;
};

}  // namespace

std::vector<FootContact> find_contacts(const RawClip& clip, Bones bones, std::span<const Foot> feet) {
  std::vector<FootContact> contacts;
  if (feet.empty()) return contacts;
  contacts.reserve(feet.size());
  const Detector detector(clip, bones, feet);
  for (std::size_t i = 0; i < feet.size(); ++i) contacts.push_back(detector.detect(i));
  return contacts;
}

void add_curves(RawClip& clip, std::span<const Foot> feet, std::span<const FootContact> contacts) {
  const auto add = [&](const std::string& name, const Keys& keys) {
    if (!name.empty() && std::ranges::count(clip.curves, name, &CurveTrack::name) == 0)
      clip.curves.push_back({name, keys});
  };
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    add(feet[i].curve, contacts[i].foot);
    add(feet[i].toe_curve, contacts[i].toe);
  }
}

}  // namespace lissom::contacts
