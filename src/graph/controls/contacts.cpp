#include "graph/controls/contacts.hpp"

#include <algorithm>

namespace lissom {
namespace {

class ContactFinder : LegsTrace {
 public:
  explicit ContactFinder(const LegsTrace& trace) : LegsTrace(trace), count_(trace.body.size()) {}

  bool run(Arena& scratch) {
    ground_ = scratch.array<Vec3>(count_);
    if (scratch.failed()) return false;
    bool travels = false;
    for (const Vec3& place : body) travels |= length((place - body[0]) * Vec3{1, 0, 1}) > in_place * leg;
    if (!travels && !find_ground_velocity(scratch)) return false;
    for (const FootTrace& foot : feet) {
      mark_planted(foot, foot.toe, foot.is_toe_planted);
      mark_planted(foot, foot.ankle, foot.is_planted);
      for (std::size_t i = 0; i < count_; ++i) foot.is_planted[i] |= foot.is_toe_planted[i];
      bridge(foot.is_planted);
    }
    return true;
  }

 private:
  using Path = std::span<const Vec3>;

  static constexpr float nearby_seconds = 0.4F;  ///< To each side; together they hold a stance of any gait.
  static constexpr float shortest_contact = 0.04F, shortest_step = 0.1F;

  // Lengths are in legs, and speeds in legs a second.
  static constexpr float creep = 0.25F;  ///< How fast a planted joint may move under a body that stands.
  static constexpr float share_of_pace = 0.15F;  ///< How much of the body's speed is added to that.
  static constexpr float above_lowest = 0.06F;   ///< How far it may be above its own lowest place nearby.
  static constexpr float above_partner = 0.1F;   ///< How far a foot that bears weight may be above the other.
  static constexpr float shortest_push = 0.15F;  ///< A contact that covers this much counts, however brief.
  static constexpr float above_other_pair = 0.35F;
  static constexpr float in_place = 0.6F;  ///< How far the body may stray in a clip that does not travel.

  static float height(const FootTrace& foot, std::size_t sample) {
    return math::min(foot.ankle[sample].y, foot.toe[sample].y);
  }
  /// The samples around one, as many at the clip's ends as in its middle.
  std::pair<std::size_t, std::size_t> nearby(std::size_t sample) const {
    const auto reach = static_cast<std::size_t>(nearby_seconds / step);
    const std::size_t width = math::min(2 * reach + 1, count_);
    const std::size_t first = math::min(sample - math::min(sample, reach), count_ - width);
    return {first, first + width};
  }
  bool is_low(Path path, std::size_t sample, float margin) const {
    const auto [first, end] = nearby(sample);
    for (std::size_t i = first; i < end; ++i) {
      if (path[sample].y > path[i].y + margin * leg) return false;
    }
    return true;
  }
  /// A foot that is held still in the air is above another.
  bool bears_weight(const FootTrace& foot, std::size_t sample) const {
    for (const FootTrace& other : feet) {
      const float margin = other.is_front == foot.is_front ? above_partner : above_other_pair;
      if (height(foot, sample) > height(other, sample) + margin * leg) return false;
    }
    return true;
  }

  /// Under a clip that stays in place, the ground has the median velocity of the lowest joints nearby.
  bool find_ground_velocity(Arena& scratch) {
    const auto velocities = scratch.array<Vec3>(2 * feet.size() * count_);
    const auto numbers = scratch.array<float>(velocities.size());
    const auto starts = scratch.array<std::size_t>(count_ + 1);  // Of each sample's velocities.
    if (scratch.failed()) return false;
    for (std::size_t sample = 0, found = 0; sample < count_; starts[++sample] = found) {
      for (const FootTrace& foot : feet) {
        for (const Path path : {foot.ankle, foot.toe}) {
          if (is_low(path, sample, above_lowest / 4) && bears_weight(foot, sample))
            velocities[found++] = velocity(path, sample);
        }
      }
    }
    for (std::size_t sample = 0; sample < count_; ++sample) {
      const auto [first, end] = nearby(sample);
      const std::size_t found = starts[end] - starts[first];
      for (const auto axis : {&Vec3::x, &Vec3::z}) {
        for (std::size_t i = 0; i < found; ++i)
          numbers[i] = math::clamp(velocities[starts[first] + i].*axis, -1e30F, 1e30F);
        std::nth_element(numbers.data(), numbers.data() + found / 2, numbers.data() + found);
        ground_[sample].*axis = found > 0 ? numbers[found / 2] : 0;
      }
    }
    return true;
  }

  bool keeps_to_ground(Path path, std::size_t sample) const {
    const Vec3 ground = ground_[sample], own = velocity(path, sample);
    if (length(ground) < creep * leg)
      return length(own - ground) <
             creep * leg + share_of_pace * length(velocity(body, sample) * Vec3{1, 0, 1});
    // Animators ease a foot in and out along a treadmill, so its direction says more than its speed.
    const Vec3 direction = normalized(ground);
    const float along = dot(own, direction);
    // In a gallop a foot may touch at a single key, and so never moves level.
    const Vec3 astray = (own - direction * along) * Vec3{1, 0.4F, 1};
    return along > 0.25F * length(ground) && length(astray) < creep * leg + 0.25F * along;
  }

  void mark_planted(const FootTrace& foot, Path path, std::span<bool> flags) const {
    for (std::size_t i = 0; i < count_; ++i)
      flags[i] = keeps_to_ground(path, i) && is_low(path, i, above_lowest);
    bridge(flags);
    for (std::size_t first = 0, end = 0; first < count_; first = end) {
      bool bears = false;
      for (; end < count_ && flags[end] == flags[first]; ++end) bears |= bears_weight(foot, end);
      const float covered = length(ground_[first]) * step * static_cast<float>(end - first);
      if (!bears || (is_brief(first, end, shortest_contact) && covered < shortest_push * leg))
        std::fill_n(&flags[first], end - first, false);
    }
  }

  /// A run at either end of the clip may go on beyond it.
  bool is_brief(std::size_t first, std::size_t end, float seconds) const {
    return first > 0 && end < count_ && static_cast<float>(end - first) * step < seconds;
  }
  /// Closes the gaps that a capture's noise leaves.
  void bridge(std::span<bool> flags) const {
    for (std::size_t first = 0, end = 0; first < count_; first = ++end) {
      while (end < count_ && !flags[end]) ++end;
      if (is_brief(first, end, shortest_step)) std::fill_n(&flags[first], end - first, true);
    }
  }

  std::size_t count_;
  std::span<Vec3> ground_;  ///< Its velocity at each sample.
};

}  // namespace

bool LegsTrace::allocate(std::size_t foot_count, std::size_t samples, Arena& arena) noexcept {
  body = arena.array<Vec3>(samples);
  feet = arena.array<FootTrace>(foot_count);
  for (FootTrace& foot : feet) {
    foot = {arena.array<Vec3>(samples), arena.array<Vec3>(samples), false, arena.array<bool>(samples),
            arena.array<bool>(samples)};
  }
  return !arena.failed();
}

bool LegsTrace::find_contacts(Arena& scratch) const noexcept { return ContactFinder(*this).run(scratch); }

Vec3 LegsTrace::velocity(std::span<const Vec3> path, std::size_t sample) const noexcept {
  const std::size_t before = sample > 0 ? sample - 1 : 0, after = math::min(sample + 1, path.size() - 1);
  return (path[after] - path[before]) * (1 / (step * static_cast<float>(after - before)));
}

}  // namespace lissom
