#include "authoring/contacts/contacts.hpp"

#include <algorithm>
#include <new>

#include "graph/controls/contacts.hpp"

namespace lissom::contacts {
namespace {

/// Traces a raw clip's feet, and turns their contacts into keys.
class Detector {
 public:
  Detector(const RawClip& clip, Bones bones, std::span<const Foot> feet)
      : feet_(feet), start_(loop_start_of(clip)), rest_(rest_matrices(bones)) {
    constexpr float most_steps = 1 << 18;
    const float seconds = clip.duration - start_;
    const long steps = std::lround(math::clamp(seconds * contact_sample_rate, 1.0F, most_steps));
    trace_ = {std::max(seconds, 1e-3F) / static_cast<float>(steps), feet[0].leg_length};
    if (!trace_.allocate(feet.size(), static_cast<std::size_t>(steps) + 1, arena_)) throw std::bad_alloc();
    follow(clip, bones);
    if (!trace_.find_contacts(arena_)) throw std::bad_alloc();
  }

  FootContact detect(std::size_t foot) const {
    const FootTrace& found = trace_.feet[foot];
    constexpr float airborne = 0.6F;  // A clip whose feet all stay this many legs up has no floor.
    if (lowest_ <= airborne * trace_.leg && !dangles(foot))
      return {to_keys(found.is_planted), to_keys(found.is_toe_planted)};
    constexpr bool never[] = {false};
    return {to_keys(never), to_keys(never)};
  }

 private:
  static BoneIndex tip_of(const Foot& foot) { return foot.toe ? foot.toe : foot.ankle; }

  void follow(const RawClip& clip, Bones bones) {
    const BoundClip bound(clip, bones, index_names(bones));
    std::vector<bool> needed(bones.size());
    for (const Foot& foot : feet_) {
      for (const BoneIndex end : {foot.top, foot.ankle, foot.toe}) {
        for (BoneIndex bone = end; bone; bone = bones[bone.value].parent) needed[bone.value] = true;
      }
    }
    std::vector<Matrix> pose = rest_;
    for (std::size_t sample = 0; sample < trace_.body.size(); ++sample) {
      const double time = start_ + double{trace_.step} * static_cast<double>(sample);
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
      trace_.body[sample] = at(feet_[0].top);
      for (std::size_t i = 0; i < feet_.size(); ++i) {
        trace_.feet[i].ankle[sample] = at(feet_[i].ankle);
        trace_.feet[i].toe[sample] = at(tip_of(feet_[i]));
        trace_.feet[i].is_front = feet_[i].is_front;
        lowest_ = std::min({lowest_, trace_.feet[i].ankle[sample].y, trace_.feet[i].toe[sample].y});
      }
    }
  }

  /// A fall or a swim that stays in place is often authored at the height of the floor. Its foot drifts, and
  /// is pointed at its lowest, where it neither meets the floor nor rests.
  bool dangles(std::size_t foot) const {
    // Lengths are in legs, and speeds in legs a second.
    constexpr float pointed = 0.2F;     // How much the sine of a pointed foot's pitch exceeds that at rest.
    constexpr float off_floor = 0.05F;  // How far a toe that dangles is from its height at rest.
    constexpr float steady = 0.005F;    // How far a toe that bears weight rises and falls.
    constexpr float stepping = 2;       // A toe that goes faster is taking steps.
    constexpr float drift = 0.3F;       // How far a body that falls or swims in place may stray.
    const float leg = trace_.leg;
    const std::span<const Vec3> toe = trace_.feet[foot].toe;
    const Vec3 rest_ankle = column(rest_[feet_[foot].ankle.value], 3),
               rest_toe = column(rest_[tip_of(feet_[foot]).value], 3);
    const auto lowest = static_cast<std::size_t>(std::ranges::min_element(toe, {}, &Vec3::y) - toe.begin());
    const float pitch = normalized(trace_.feet[foot].ankle[lowest] - toe[lowest], {}).y;
    if (pitch < normalized(rest_ankle - rest_toe, {}).y + pointed ||
        std::fabs(toe[lowest].y - rest_toe.y) < off_floor * leg)
      return false;
    std::size_t resting = 0;
    for (std::size_t i = 0; i < toe.size(); ++i) {
      if (length(trace_.velocity(toe, i)) > stepping * leg ||
          length(trace_.body[i] - trace_.body[0]) > drift * leg)
        return false;
      if (toe[i].y < toe[lowest].y + steady * leg) ++resting;
    }
    return resting < toe.size() / 3;
  }

  Keys to_keys(std::span<const bool> flags) const {
    Keys keys{.interpolation = Interpolation::step};
    for (std::size_t i = 0; i < flags.size(); ++i) {
      if (i > 0 && flags[i] == flags[i - 1]) continue;
      append(keys, i == 0 ? 0 : start_ + trace_.step * (static_cast<float>(i) - 0.5F),
             flags[i] ? 1.0F : 0.0F);
    }
    return keys;
  }

  std::span<const Foot> feet_;
  float start_;  ///< The pause before the first key is no part of the motion.
  float lowest_ = INFINITY;
  std::vector<Matrix> rest_;
  Arena arena_;
  LegsTrace trace_;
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
