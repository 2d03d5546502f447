#include "authoring/retarget/handholds.hpp"

#include <utility>

#include "authoring/retarget/limb_ik.hpp"

namespace lissom::retargeting {
namespace {

constexpr float fade_seconds = 0.3F;

/// The hips are heavy, so what one frame needs of them fades in before it and out after it.
void spread_hips_shift(Vec3 shift, std::size_t frame, std::span<const float> times,
                       std::span<HoldShifts> shifts) {
  const auto first = std::ranges::lower_bound(times, times[frame] - fade_seconds) - times.begin();
  for (std::size_t i = first; i < times.size() && times[i] < times[frame] + fade_seconds; ++i) {
    const Vec3 faded = shift * smooth_step(1 - std::fabs(times[i] - times[frame]) / fade_seconds);
    Vec3 &most = shifts[i].hips_most, &least = shifts[i].hips_least;
    most = {std::max(most.x, faded.x), std::max(most.y, faded.y), std::max(most.z, faded.z)};
    least = {std::min(least.x, faded.x), std::min(least.y, faded.y), std::min(least.z, faded.z)};
  }
}

}  // namespace

std::vector<Handhold> find_handholds(std::span<const float> times, std::span<const ScaledSource> source,
                                     float leg_length) {
  // Lengths are in legs, and speeds in legs a second.
  constexpr float hand_drift = 0.03F, least_body_travel = 0.15F, least_body_speed = 0.3F, shortest = 0.12F;
  std::vector<Handhold> holds;
  for (const Side side : sides) {
    for (std::size_t first = 0, earliest = 0; first < source.size(); ++first) {
      std::size_t last = first;
      bool hangs = false;
      for (; last + 1 < source.size() &&
             length(source[last + 1].wrists[side] - source[first].wrists[side]) < hand_drift * leg_length;
           ++last)
        hangs = hangs || !source[last].stands;
      const float seconds = times[last] - times[first];
      if (seconds < shortest) continue;
      const float travel = length(source[last].seat - source[first].seat) / leg_length;
      if (hangs && travel > std::max(least_body_travel, least_body_speed * std::min(seconds, 1.0F)))
        holds.push_back({side, first, last, std::exchange(earliest, last)});
      first = last;
    }
  }
  return holds;
}

void add_hold_shifts(const Handhold& hold, std::span<const float> times, std::span<const ScaledSource> source,
                     const Body& target, const std::function<const ModelPose&(std::size_t)>& pose_at,
                     std::span<HoldShifts> shifts) {
  // Wider shoulders keep their hands further apart.
  const ModelPose& start = pose_at(hold.first);
  const Vec3 across = normalized(on_ground(position(start, target[part(left, upper_leg)]) -
                                           position(start, target[part(right, upper_leg)])),
                                 {});
  const Vec3 miss = source[hold.first].wrists[hold.side] - position(start, target[part(hold.side, hand)]);
  const Vec3 sideways = across * dot(miss, across);
  // Each frame blends from what earlier holds gave it, so holds may follow each other closely.
  const auto blend_in = [&](std::size_t i, Vec3 shift, float weight) {
    Vec3& own = shifts[i].wrists[hold.side];
    own = own + (shift - own) * weight;
  };
  for (std::size_t i = hold.first; i <= hold.last; ++i) {
    const LimbPose arm(target, part(hold.side, upper_arm), pose_at(i));
    const Vec3 goal = source[i].wrists[hold.side] - sideways, out = goal - arm.root;
    blend_in(i, goal - arm.end, 1);
    if (length(out) > arm.reach())
      spread_hips_shift(normalized(out) * (length(out) - arm.reach()), i, times, shifts);
  }
  const auto fade = [&](std::size_t i, std::size_t edge, float seconds) {
    const float weight = smooth_step(1 - std::fabs(times[i] - times[edge]) / seconds);
    blend_in(i, shifts[edge].wrists[hold.side], weight);
    return weight > 0;
  };
  const float lead = math::clamp(times[hold.first] - times[hold.earliest], 1e-6F, fade_seconds);
  for (std::size_t i = hold.first; i > 0 && fade(i - 1, hold.first, lead);) --i;
  for (std::size_t i = hold.last + 1; i < times.size() && fade(i, hold.last, fade_seconds);) ++i;
}

void apply_hold_shifts(const Stance& target, const Poser& poser, const HoldShifts& shifts, Posture& posture,
                       ModelPose& to) {
  std::vector<std::pair<Part, Vec3>> goals;
  const Vec3 hips_shift = shifts.hips_most + shifts.hips_least;
  for (const Side side : sides) {
    const Part top = part(side, upper_arm);
    if (shifts.wrists[side] != Vec3{})
      goals.emplace_back(top, LimbPose(target.body, top, to).end + shifts.wrists[side]);
  }
  if (goals.empty() && hips_shift == Vec3{}) return;
  for (const Side side : sides) {
    const Part top = part(side, upper_leg);
    goals.emplace_back(top, LimbPose(target.body, top, to).end);
  }
  Vec3& hips_at = posture.shifts[target.body[hips].value];
  hips_at = hips_at + hips_shift;
  poser.place_body(posture, to);
  for (const auto& [top, goal] : goals) reach_for(target, top, to, goal, posture);
  poser.place_body(posture, to);
}

}  // namespace lissom::retargeting
