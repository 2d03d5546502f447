#include "authoring/retarget/planting.hpp"

#include <algorithm>

#include "authoring/retarget/stance.hpp"

namespace lissom::retargeting {
namespace {

// Lengths are in legs, and speeds in legs a second.
constexpr float still_speed = 0.25F;  ///< A slower ankle is held, whether or not it bears weight.
constexpr float heel_speed = 0.2F;    ///< A faster ankle over a planted toe is a heel that lifts.
constexpr float most_give = 0.35F, give_speed = 0.4F;  ///< Of the hips, up or down.
constexpr float lift_speed = 1.5F;
constexpr float shortest_stillness = 0.12F, release_seconds = 0.4F;

/// A clip's frames in a row; for one that loops, with a lap before and a lap after, so that what is worked
/// out near its ends meets across the seam.
class Laps {
 public:
  Laps(std::span<const float> times, bool loops) : times_(times), lead_(loops ? times.size() - 1 : 0) {}

  std::size_t size() const { return times_.size() + 2 * lead_; }
  /// Where the clip's own frames start.
  std::size_t lead() const { return lead_; }
  std::size_t frame(std::size_t i) const { return i < lead_ ? i : i - (is_after(i) ? 2 * lead_ : lead_); }
  /// The frame that the step from `i` to the next starts at.
  std::size_t step(std::size_t i) const { return i % (times_.size() - 1); }
  float time(std::size_t i) const {
    return times_[frame(i)] + (i < lead_ ? -times_.back() : is_after(i) ? times_.back() : 0);
  }

 private:
  bool is_after(std::size_t i) const { return i >= lead_ + times_.size(); }

  std::span<const float> times_;
  std::size_t lead_;
};

/// How unlike the last frame is to the first, wherever the body has got to.
float seam_of(std::span<const std::vector<Footing>> legs) {
  float seam = 0;
  for (const std::vector<Footing>& leg : legs) {
    const Footing &first = leg.front(), &last = leg.back();
    const Vec3 travel = on_ground(legs[0].back().hip - legs[0].front().hip);
    seam = std::max({seam, length(last.ankle - first.ankle - travel), length(last.toe - first.toe - travel)});
  }
  return seam;
}

/// Raises the values beside each peak, so that none changes faster than `speed`.
void widen_peaks(std::vector<float>& values, const Laps& laps, float speed) {
  const auto ease = [&](std::size_t i, std::size_t beside) {
    values[i] = std::max(values[i], values[beside] - speed * std::fabs(laps.time(i) - laps.time(beside)));
  };
  for (std::size_t i = 1; i < values.size(); ++i) ease(i, i - 1);
  for (std::size_t i = values.size() - 1; i > 0; --i) ease(i - 1, i);
}

struct Span {
  std::size_t first = 0, last = 0;
};

/// Works out how far one ankle is moved from where the source's angles put it.
class LegPlanter {
 public:
  LegPlanter(std::span<const float> times, const Laps& laps, std::span<const Footing> leg, float leg_length)
      : times_(times),
        laps_(laps),
        leg_(leg),
        leg_length_(leg_length),
        shifts_(laps.size()),
        held_(laps.size()) {
    find_stances();
    for (const Span& stance : stances_) hold(stance);
    release_all();
  }

  /// Between stances the foot rises and sinks with the hips, or the knee would have to make up for them.
  void swing_with(std::span<const Vec3> hips_moves) {
    for (std::size_t i = 0; i < shifts_.size(); ++i)
      shifts_[i] = held_[i] ? shifts_[i] - Vec3{0, hips_moves[i].y, 0} : Vec3{};
    release_all();
    for (std::size_t i = 0; i < shifts_.size(); ++i) shifts_[i].y += hips_moves[i].y;
    clear_ground();
  }

  Vec3 shift(std::size_t i) const { return shifts_[i]; }
  bool is_held(std::size_t i) const { return held_[i]; }
  const Footing& at(std::size_t i) const { return leg_[laps_.frame(i)]; }

 private:
  float seconds(std::size_t first, std::size_t last) const { return laps_.time(last) - laps_.time(first); }

  /// The source's ankle's, over a step. It looks at a thirtieth of a second, as shorter steps are noisy.
  float speed(std::size_t step) const {
    const float margin = std::max(0.0F, 0.03F - (times_[step + 1] - times_[step])) / 2;
    const auto index = [&](auto found) { return static_cast<std::size_t>(found - times_.begin()); };
    const std::size_t first = std::min(step, index(std::ranges::lower_bound(times_, times_[step] - margin)));
    const std::size_t last = index(std::ranges::upper_bound(times_, times_[step + 1] + margin)) - 1;
    return length(leg_[last].source_ankle - leg_[first].source_ankle) /
           (leg_length_ * std::max(times_[last] - times_[first], 1e-6F));
  }

  void find_stances() {
    const auto is_down = [&](std::size_t i) { return at(i).down && at(i + 1).down; };
    for (std::size_t first = 0, last = 0; first + 1 < laps_.size(); first = last = last + 1) {
      bool touches = false;
      for (; last + 1 < laps_.size() && (is_down(last) || speed(laps_.step(last)) < still_speed); ++last)
        touches = touches || is_down(last);
      if (!touches && seconds(first, last) < shortest_stillness) continue;
      // A twitch is no step, and gives the foot no time to get anywhere else.
      const std::size_t before = stances_.empty() ? 0 : stances_.back().last;
      if (!stances_.empty() && seconds(before, first) < shortest_stillness &&
          length(at(first).source_ankle - at(before).source_ankle) < 0.1F * leg_length_) {
        stances_.back().last = last;
      } else {
        stances_.push_back({first, last});
      }
    }
  }

  /// The ankle, or the toe that it turns about, moves just as the source's does.
  void hold(const Span& stance) {
    Vec3 drift, sum;
    float weights = 0;
    for (std::size_t i = stance.first; i <= stance.last; ++i) {
      shifts_[i] = drift;
      held_[i] = true;
      // The straighter the leg, the less it can give, and so the more say it has in where the foot stands.
      const float slack = (at(i).reach - length(at(i).ankle - at(i).hip)) / leg_length_;
      const float give = std::max(slack, 0.0F) + 0.005F, weight = 1 / (give * give);
      sum = sum + drift * weight;
      weights += weight;
      if (i == stance.last) break;
      const Footing &now = leg_[laps_.step(i)], &next = leg_[laps_.step(i) + 1];
      drift = drift + (now.on_toe && speed(laps_.step(i)) > heel_speed
                           ? (next.source_toe - now.source_toe) - (next.toe - now.toe)
                           : (next.source_ankle - now.source_ankle) - (next.ankle - now.ankle));
    }
    for (std::size_t i = stance.first; i <= stance.last; ++i)
      shifts_[i] = on_ground(shifts_[i] - sum * (1 / weights)) + Vec3{0, at(i).rise, 0};
  }

  /// Between two stances, either of which may be null, the shift fades from the one and into the other.
  void release(const Span* before, const Span* after) {
    const float fade = before && after
                           ? math::clamp(seconds(before->last, after->first), 1e-6F, release_seconds)
                           : release_seconds;
    for (std::size_t i = before ? before->last + 1 : 0; i < (after ? after->first : laps_.size()); ++i) {
      if (before) shifts_[i] = shifts_[before->last] * smooth_step(1 - seconds(before->last, i) / fade);
      if (after)
        shifts_[i] = shifts_[i] + shifts_[after->first] * smooth_step(1 - seconds(i, after->first) / fade);
    }
  }

  void release_all() {
    for (std::size_t i = 0; i <= stances_.size(); ++i)
      release(i > 0 ? &stances_[i - 1] : nullptr, i < stances_.size() ? &stances_[i] : nullptr);
  }

  /// A swinging foot that is longer than the source's is lifted over the ground. The lift starts early and
  /// ends late, but grows from nothing beside a stance.
  void clear_ground() {
    std::vector<float> needs(shifts_.size()), limits(shifts_.size());
    for (std::size_t i = 0; i < needs.size(); ++i) {
      needs[i] = held_[i] ? 0 : std::max(0.0F, at(i).least_rise - shifts_[i].y);
      limits[i] = held_[i] ? 0 : -INFINITY;
    }
    std::vector<float> lifts = needs;
    widen_peaks(lifts, laps_, lift_speed * leg_length_);
    widen_peaks(limits, laps_, lift_speed * leg_length_);
    for (std::size_t i = 0; i < lifts.size(); ++i)
      shifts_[i].y += std::max(needs[i], std::min(lifts[i], -limits[i]));
  }

  std::span<const float> times_;
  const Laps& laps_;
  std::span<const Footing> leg_;
  float leg_length_;
  std::vector<Span> stances_;
  std::vector<Vec3> shifts_;
  std::vector<bool> held_;
};

/// In a squat the hips go along with the feet, as a folded leg turns a small shift into a large change of
/// angle.
Vec3 squat_shift(std::span<const LegPlanter> legs, std::size_t i, float leg_length) {
  Vec3 sum;
  float longest = 0;
  for (const LegPlanter& leg : legs) {
    sum = sum + on_ground(leg.shift(i));
    longest = std::max(longest, length(leg.at(i).ankle - leg.at(i).hip) / leg_length);
  }
  return sum * (smooth_step((0.85F - longest) / 0.35F) / static_cast<float>(legs.size()));
}

/// How far a hip must sink for the ankle, which is `out` from it, to be `distance` away.
float drop_for(Vec3 out, float distance) {
  const float level = dot(on_ground(out), on_ground(out));
  // Sinking or rising does nothing for a leg that lies or points up.
  const float steepness = math::saturate(-2 * normalized(out).y - 0.5F);
  return steepness * (-out.y - std::sqrt(math::max(0.0F, distance * distance - level)));
}

std::vector<Vec3> hips_shifts(std::span<const LegPlanter> legs, const Laps& laps, float leg_length) {
  std::vector<Vec3> shifts(laps.size());
  std::vector<float> drops(laps.size()), rises(laps.size());
  for (std::size_t i = 0; i < laps.size(); ++i) {
    shifts[i] = squat_shift(legs, i, leg_length);
    for (const LegPlanter& leg : legs) {
      if (!leg.is_held(i)) continue;
      const Footing& now = leg.at(i);
      const Vec3 out = now.ankle + leg.shift(i) - now.hip - shifts[i];
      drops[i] = math::clamp(drop_for(out, now.reach), drops[i], most_give * leg_length);
      rises[i] = math::clamp(-drop_for(out, now.least_reach), rises[i], most_give * leg_length);
    }
  }
  // The weight passing from foot to foot must not jolt the hips either, so it is their whole height that is
  // eased.
  for (std::size_t i = 0; i < laps.size(); ++i) drops[i] -= legs[0].at(i).hips_excess;
  widen_peaks(drops, laps, give_speed * leg_length);
  widen_peaks(rises, laps, give_speed * leg_length);
  for (std::size_t i = 0; i < laps.size(); ++i) shifts[i].y = rises[i] - drops[i] - legs[0].at(i).hips_excess;
  return shifts;
}

}  // namespace

Planting plant_feet(std::span<const float> times, std::span<const std::vector<Footing>> legs,
                    float leg_length) {
  if (legs.empty()) return {};
  // Many loops leave out their last frame, which would repeat the first.
  const float seam = seam_of(legs) / leg_length;
  const Laps laps(times, seam < 0.15F);
  std::vector<LegPlanter> planters;
  planters.reserve(legs.size());
  for (const std::vector<Footing>& leg : legs) planters.emplace_back(times, laps, leg, leg_length);

  const std::vector<Vec3> hips_moves = hips_shifts(planters, laps, leg_length);
  for (LegPlanter& leg : planters) leg.swing_with(hips_moves);

  Planting planting;
  const std::size_t first = laps.lead(), last = first + times.size() - 1;
  float largest = 0;
  for (const LegPlanter& leg : planters) {
    const Vec3 mismatch = seam < 1e-3F ? on_ground(leg.shift(last) - leg.shift(first)) : Vec3{};
    std::vector<Vec3>& ankles = planting.ankles.emplace_back();
    for (std::size_t i = first; i <= last; ++i) {
      ankles.push_back(leg.at(i).ankle + leg.shift(i) -
                       mismatch * math::saturate(laps.time(i) / times.back()));
      largest = std::max(largest, length(leg.shift(i)));
    }
  }
  if (largest < 1e-4F * leg_length) return {};
  for (std::size_t i = first; i <= last; ++i) planting.hips.push_back(hips_moves[i]);
  return planting;
}

}  // namespace lissom::retargeting
