#include "authoring/retarget/trunk.hpp"

#include <algorithm>

namespace lissom::retargeting {
namespace {

/// Rigs put their shoulder joints in different places, so an upright trunk's line differs by a few degrees.
/// That much is left as the model's own posture; twice as much is never reached.
constexpr float own_posture = math::radians(3);

/// How far along a chain the middle of each bone is, from 0 for the first to 1 for the last.
std::vector<float> places_along(const Stance& stance, std::span<const BoneIndex> chain) {
  std::vector<float> places(chain.size());
  float total = 0;
  for (std::size_t i = 0; i + 1 < chain.size(); ++i) {
    const float size =
        std::max(length(position(stance.rest, chain[i + 1]) - position(stance.rest, chain[i])), 1e-6F);
    places[i] = i == 0 ? 0 : total + size / 2;
    total += size;
  }
  places.back() = total + total / static_cast<float>(2 * (chain.size() - 1));
  for (float& place : places) place /= places.back();
  return places;
}

}  // namespace

TrunkFit::TrunkFit(const Pairing& pairing) : pairing_(pairing) {
  const Stance &source = pairing.source, &target = pairing.target;
  const std::vector<BoneIndex> back = back_of(target.bones, target.body);
  add_blends(back_of(source.bones, source.body), back);
  add_blends(neck_of(source.bones, source.body), neck_of(target.bones, target.body));

  const auto follows_pair = [&](Limb limb) {
    return pairing.follows(part(left, limb)) && pairing.follows(part(right, limb));
  };
  const auto held_at_rest = [&](BoneIndex bone) {
    return pairing.chosen[bone.value] && !pairing.partners[bone.value];
  };
  if (target.stands_at_rest || !pairing.follows(hips) || !follows_pair(upper_leg) ||
      !follows_pair(upper_arm) || std::ranges::any_of(back, held_at_rest)) {
    return;
  }
  leaning_ = back;
  for (const Side side : sides) {
    if (const BoneIndex collar = target.body[part(side, shoulder)]) leaning_.push_back(collar);
  }
  if (source.has_given_reference) own_lean_ = rotation_between(source.standing_line, target.standing_line);
}

void TrunkFit::add_blends(std::span<const BoneIndex> source, std::span<const BoneIndex> target) {
  if (source.size() < 2 || target.size() < 3) return;
  if (!pairing_.partners[target.front().value] || !pairing_.partners[target.back().value]) return;
  const std::vector<float> from = places_along(pairing_.source, source),
                           to = places_along(pairing_.target, target);
  for (std::size_t i = 1; i + 1 < target.size(); ++i) {
    if (pairing_.chosen[target[i].value]) continue;
    if (source.size() == target.size()) {
      blends_.push_back({target[i], source[i], source[i]});
      continue;
    }
    std::size_t upper = 1;
    while (upper + 1 < source.size() && from[upper] < to[i]) ++upper;
    const float share = math::saturate((to[i] - from[upper - 1]) / (from[upper] - from[upper - 1]));
    blends_.push_back({target[i], source[upper - 1], source[upper], share});
  }
}

void TrunkFit::bend(const ModelPose& from, Posture& posture) const {
  const Stance& source = pairing_.source;
  for (const Blend& blend : blends_) {
    posture.turns[blend.bone.value] =
        pairing_.about_face() *
        slerp(source.turn(from, blend.lower), source.turn(from, blend.upper), blend.share);
  }
}

bool TrunkFit::lean(const ModelPose& from, const ModelPose& to, Posture& posture) const {
  if (leaning_.empty()) return false;
  const Stance &source = pairing_.source, &target = pairing_.target;
  const Quat pelvis = source.turn(from, source.body[hips]);
  const Vec3 wanted =
      rotate(pairing_.about_face() * pelvis * own_lean_ * conjugate(pelvis), trunk_line(source.body, from));
  const Vec3 error = to_rotation_vector(rotation_between(trunk_line(target.body, to), wanted));
  const float excess = length(error) - own_posture;
  if (!(excess > 0)) return false;
  const Quat tilt = from_rotation_vector(normalized(error) * (excess * excess / (excess + own_posture)));
  for (const BoneIndex bone : leaning_) {
    if (std::optional<Quat>& turn = posture.turns[bone.value]) turn = tilt * *turn;
  }
  return true;
}

}  // namespace lissom::retargeting
