#include "pose/random.hpp"

namespace lissom::test {

Transform Random::transform() {
  Transform made{vector(-0.2F, 0.2F), rotation()};
  if (one_in(4)) made.scale = vector(0.7F, 1.3F);
  if (one_in(12)) made.scale.y *= -1;
  return made;
}

Skeleton Random::skeleton(std::size_t bones) {
  std::vector<BoneIndex> order, joints;
  for (std::size_t i = 0; i < bones; ++i) order.insert(order.begin() + below(i + 1), BoneIndex(i));
  std::vector<std::string> names(bones);
  std::vector<Bone> made(bones);
  std::vector<Matrix> inverse_binds;
  for (std::size_t i = 0; i < bones; ++i) {
    Bone& bone = made[order[i].value];
    bone.name = names[i] = "bone" + std::to_string(i);
    if (i > 0 && !one_in(15)) bone.parent = order[i - 1 - below(math::min(i, 3 + bones / 8))];
    bone.rest = transform();
    if (i == 0 || !one_in(4)) bone.bounds = {vector(-0.1F, 0.02F), vector(0.02F, 0.1F)};
    if (i % 2 != 0) continue;
    joints.push_back(order[i]);
    inverse_binds.push_back(to_matrix(transform()));
  }
  std::vector<LodCut> cuts;
  for (std::size_t i = bones / 2 + 1; i < bones; ++i) cuts.push_back({order[i]});
  const Skin skin{"skin", joints, inverse_binds};
  return must(Skeleton::create(made, {&skin, 1}, cuts));
}

Pose Random::pose(const Skeleton& skeleton) {
  Pose made = must(Pose::create(skeleton));
  for (std::size_t i = 0; i < made.size(); ++i) made.set(CompactIndex(i), transform());
  return made;
}

Keys Random::keys(std::size_t count, float duration, std::vector<float> value, float stride) {
  if (one_in(5)) return {};
  if (one_in(5)) count = 1;
  Keys made{one_in(8) ? Interpolation::step : one_in(6) ? Interpolation::cubic : Interpolation::linear};
  for (std::size_t key = 0; key < count; ++key) {
    made.times.push_back(count == 1 ? 0 : duration * static_cast<float>(key) / static_cast<float>(count - 1));
    for (float& part : value) part += number(-stride, stride);
    if (value.size() == 4) {
      const Quat unit = normalized(Quat{value[0], value[1], value[2], value[3]}) *
                        (made.interpolation == Interpolation::linear && one_in(9) ? -1 : 1);
      value = {unit.x, unit.y, unit.z, unit.w};
    }
    const std::size_t tangent = made.interpolation == Interpolation::cubic ? value.size() : 0;
    for (std::size_t i = 0; i < tangent; ++i) made.values.push_back(number(-stride, stride));
    made.values.insert(made.values.end(), value.begin(), value.end());
    for (std::size_t i = 0; i < tangent; ++i) made.values.push_back(number(-stride, stride));
  }
  return made;
}

RawClip Random::clip(const Skeleton& skeleton, std::size_t count, bool only_rotations, bool has_leaps) {
  RawClip made{"clip", number(0.5F, 2)};
  for (const Bone& bone : skeleton.bones()) {
    const auto [t, r, s] = bone.rest;
    BoneTrack& track = made.tracks.emplace_back(BoneTrack{std::string(bone.name)});
    const float stride = one_in(10) && has_leaps ? 0.9F : 0.08F;
    track.rotation = keys(count, made.duration, {r.x, r.y, r.z, r.w}, stride);
    if (only_rotations && skeleton.compact(must(skeleton.find(bone.name))).value > 0) continue;
    if (one_in(2)) track.translation = keys(count, made.duration, {t.x, t.y, t.z}, 0.02F);
    if (one_in(5)) track.scale = keys(count, made.duration, {s.x, s.y, s.z}, 0.02F);
  }
  made.curves.push_back({"curve", keys(count, made.duration, {0.5F}, 0.2F)});
  return made;
}

std::vector<float> Random::mask(std::size_t bones) {
  std::vector<float> made(bones);
  for (float& weight : made) weight = math::saturate(number(-1, 2));
  return made;
}

}  // namespace lissom::test
