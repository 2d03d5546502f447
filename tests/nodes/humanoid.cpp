#include "nodes/humanoid.hpp"

#include <algorithm>

#include "authoring/edit/keys.hpp"

namespace lissom::test {
namespace {

struct Joint {
  std::string name, parent;
  Vec3 at;
};

std::vector<Joint> joints() {
  std::vector<Joint> all = {{"armature", "", {}},
                            {"root", "armature", {}},
                            {"prop", "root", {}},
                            {"hips", "root", {0, 1.1F, 0}},
                            {"spine", "hips", {0, 1.2F, 0}},
                            {"chest", "spine", {0, 1.4F, 0}},
                            {"neck", "chest", {0, 1.6F, 0}},
                            {"head", "neck", {0, 1.7F, 0}},
                            {"nose", "head", {0, 1.7F, 0.1F}}};
  for (int i = 1; i <= 5; ++i) {
    all.push_back({"tail_" + std::to_string(i),
                   i == 1 ? "hips" : all.back().name,
                   {0, 1.1F, -0.2F * static_cast<float>(i)}});
  }
  for (const auto& [side, x] : {std::pair{std::string("_l"), 1.0F}, {"_r", -1.0F}}) {
    all.insert(all.end(), {{"thigh" + side, "hips", {0.1F * x, 1.1F, 0}},
                           {"shin" + side, "thigh" + side, {0.1F * x, 0.6F, 0}},
                           {"foot" + side, "shin" + side, {0.1F * x, 0.1F, 0}},
                           {"toe" + side, "foot" + side, {0.1F * x, 0, 0.15F}},
                           {"arm" + side, "chest", {0.2F * x, 1.5F, 0}},
                           {"forearm" + side, "arm" + side, {0.5F * x, 1.5F, 0}},
                           {"forearm_twist" + side, "forearm" + side, {0.65F * x, 1.5F, 0}},
                           {"hand" + side, "forearm_twist" + side, {0.8F * x, 1.5F, 0}},
                           {"finger" + side, "hand" + side, {0.9F * x, 1.5F, 0}}});
  }
  return all;
}

template <class Value, class Convert>
Keys spread_over(float duration, const std::vector<Value>& values, Convert convert) {
  Keys keys;
  const auto steps = static_cast<float>(std::max<std::size_t>(values.size(), 2) - 1);
  for (const Value& value : values)
    append(keys, duration * (static_cast<float>(keys.times.size()) / steps), convert(value));
  return keys;
}

}  // namespace

Humanoid::Humanoid(Rigging rigging) {
  for (const Joint& joint : joints()) {
    const auto n = static_cast<float>(bones.size());
    Transform model{joint.at};
    if (rigging != Rigging::plain)
      model.rotation = turn(normalized(Vec3{std::sin(n), std::cos(2 * n), std::sin(3 * n + 1)}), 47 * n + 90);
    if (rigging >= Rigging::baked) model.scale = {0.01F, 0.01F, 0.01F};
    if (rigging == Rigging::reflected && joint.name.ends_with("_r")) model.scale.y = -model.scale.y;
    const BoneIndex parent = find(joint.parent);
    Transform local = to_transform(inverse(rest(parent)) * to_matrix(model));
    if (parent)
      local.scale = {std::round(local.scale.x), std::round(local.scale.y), std::round(local.scale.z)};
    bones.push_back({joint.name, parent, local});
  }
}

Matrix Humanoid::rest(BoneIndex bone) const {
  return bone ? rest(bones[bone.value].parent) * to_matrix(bones[bone.value].rest) : Matrix{};
}

BoneIndex Humanoid::find(std::string_view name) const {
  const auto found = std::ranges::find(bones, name, &ModelBone::name);
  return found == bones.end() ? BoneIndex{} : BoneIndex(found - bones.begin());
}

RawClip& Humanoid::add_clip(const std::string& name, float duration, const std::vector<Move>& moves) {
  RawClip clip{name, duration};
  for (const Move& move : moves) {
    const ModelBone& bone = bones.at(find(move.bone).value);
    const Matrix out = rest(bone.parent), in = inverse(out);
    const auto shifted = [&](Vec3 shift) { return bone.rest.translation + transform_vector(in, shift); };
    const auto turned = [&](Quat by) {
      return to_transform(in * to_matrix({{}, by}) * out).rotation * bone.rest.rotation;
    };
    clip.tracks.push_back(
        {move.bone, spread_over(duration, move.shifts, shifted), spread_over(duration, move.turns, turned)});
  }
  return clips.emplace_back(std::move(clip));
}

void Humanoid::add_prop_clip(const std::string& name, Vec3 place, float duration) {
  add_clip(name, duration, {{"prop", {}, {place}}});
}

RawClip& Humanoid::add_clock_clip(const std::string& name, Vec3 place, float duration) {
  return add_clip(name, duration, {{"prop", {}, {{}, place}}});
}

void Humanoid::add_curve(const std::string& name, float from, float to) {
  RawClip& clip = clips.back();
  clip.curves.push_back({name, {.times = {0, clip.duration}, .values = {from, to}}});
}

std::string rigging_name(const ::testing::TestParamInfo<Rigging>& info) {
  constexpr const char* names[] = {"Plain", "OddAxes", "Baked", "Reflected"};
  return names[static_cast<int>(info.param)];
}

}  // namespace lissom::test
