#include "authoring/retarget/by_name.hpp"

#include <algorithm>

#include "authoring/io/text.hpp"
#include "authoring/names/bone_names.hpp"

namespace lissom::retargeting {
namespace {

constexpr float no_length = 1e-6F;

bool same_space(const Matrix& a, const Matrix& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (length(column(a, axis) - column(b, axis)) > 0.05F * length(column(b, axis))) return false;
  }
  return true;
}

bool rest_alike(const Transform& a, const Transform& b) {
  return std::fabs(dot(a.rotation, b.rotation)) >= 0.95F &&
         length(a.translation - b.translation) < 0.2F * length(b.translation);
}

/// What a mode does to a translation; every one of them is affine.
Matrix translation_map(TranslationMode mode, Vec3 source, Vec3 target) {
  if (mode == TranslationMode::relative) return to_matrix({.translation = target - source});
  if (mode == TranslationMode::animation || length(source) < no_length) return {};
  if (mode == TranslationMode::orient_and_scale && length(target) < no_length)
    return to_matrix({.translation = -source});
  const float ratio = length(target) / length(source);
  return to_matrix({{},
                    mode == TranslationMode::scaled ? Quat{} : rotation_between(source, target),
                    {ratio, ratio, ratio}});
}

void map_translations(Keys& keys, const Matrix& map) {
  for (std::size_t i = 0; map != Matrix{} && i < keys.values.size() / 3; ++i) {
    float* value = &keys.values[3 * i];
    const bool is_tangent = keys.interpolation == Interpolation::cubic && i % 3 != 1;
    const Vec3 mapped =
        (is_tangent ? transform_vector : transform_point)(map, {value[0], value[1], value[2]});
    std::tie(value[0], value[1], value[2]) = std::tie(mapped.x, mapped.y, mapped.z);
  }
}

}  // namespace

Partners match_names(Bones source, Bones target) {
  const auto loosely = [](std::string_view name) {
    std::string loose = lower_case(without_namespace(name));
    // Some exporters turn the colon of "mixamorig:Hips" into an underscore, or drop it.
    if (loose.starts_with("mixamorig")) loose.erase(0, loose.find_first_not_of("_0123456789", 9));
    return loose;
  };
  const BoneNames exact = index_names(source), wanted = index_names(target);
  std::unordered_map<std::string, BoneIndex> loose;
  for (std::size_t i = 0; i < source.size(); ++i) {
    if (!wanted.contains(source[i].name)) loose.emplace(loosely(source[i].name), BoneIndex(i));
  }
  Partners partners(target.size());
  for (std::size_t i = 0; i < target.size(); ++i) {
    if (const auto found = exact.find(target[i].name); found != exact.end()) {
      partners[i] = found->second;
    } else if (const auto near = loose.extract(loosely(target[i].name))) {
      partners[i] = near.mapped();
    }
  }
  return partners;
}

Likeness compare_rigs(Bones source, Bones target, const Partners& partners,
                      const std::vector<bool>& animated) {
  const ModelPose source_rest = rest_matrices(source), target_rest = rest_matrices(target);
  std::vector<bool> moved(source.size());
  for (std::size_t i = 0; i < source.size(); ++i)
    moved[i] = animated[i] || (source[i].parent && moved[source[i].parent.value]);
  int compared = 0, equal = 0, parallel = 0;
  for (std::size_t i = 0; i < target.size(); ++i) {
    if (!partners[i] || !moved[partners[i].value]) continue;
    const ModelBone &from = source[partners[i].value], &to = target[i];
    const Vec3 a = from.rest.translation, b = to.rest.translation;
    const bool on_top = !from.parent || !moved[from.parent.value];
    // The topmost animated bones may rest anywhere, but their keys must mean the same in both files.
    if (on_top && from.rest != Transform{} && !rest_alike(from.rest, to.rest) &&
        !same_space(from.parent ? source_rest[from.parent.value] : Matrix{},
                    to.parent ? target_rest[to.parent.value] : Matrix{})) {
      return Likeness::unlike;
    }
    if (length(a) < no_length) continue;
    ++compared;
    equal += length(a - b) <= 0.01F * length(b) ? 1 : 0;
    parallel += dot(normalized(a), normalized(b)) > 0.8F ? 1 : 0;
  }
  if (4 * equal >= 3 * compared) return Likeness::same_rig;
  return 4 * parallel >= 3 * compared ? Likeness::same_axes : Likeness::unlike;
}

RawClip copy_tracks(const RawClip& clip, Bones source, Bones target, const Partners& partners,
                    std::span<const TranslationMode> modes, bool from_source_rest) {
  RawClip out{clip.name, clip.duration, clip.start, {}, clip.curves, clip.root_translation, clip.root_yaw};
  out.loop_start = loop_start_of(clip);
  if (clip.tracks.empty()) return out;
  const BoundClip bound(clip, source, index_names(source));
  for (std::size_t i = 0; i < target.size(); ++i) {
    if (!partners[i]) continue;
    const Transform &from = source[partners[i].value].rest, &to = target[i].rest;
    BoneTrack track = bound.track(partners[i]) ? *bound.track(partners[i]) : BoneTrack{};
    track.bone = target[i].name;
    const auto start_from = [&](Keys& keys, auto value, auto own) {
      if (from_source_rest && keys.empty() && value != own) append(keys = {}, 0, value);
    };
    start_from(track.translation, from.translation, to.translation);
    start_from(track.rotation, from.rotation, to.rotation);
    start_from(track.scale, from.scale, to.scale);
    if (modes[i] == TranslationMode::skeleton) track.translation = {};
    map_translations(track.translation, translation_map(modes[i], from.translation, to.translation));
    if (!is_empty(track)) out.tracks.push_back(std::move(track));
  }
  return out;
}

void apply_offset(RawClip& clip, Bones bones, const TurnOffset& offset) {
  if (clip.tracks.empty()) return;
  const ModelBone& bone = bones[offset.bone.value];
  const auto found = std::ranges::find(clip.tracks, bone.name, &BoneTrack::bone);
  Keys& keys =
      (found == clip.tracks.end() ? clip.tracks.emplace_back(BoneTrack{bone.name}) : *found).rotation;
  if (keys.empty()) append(keys = {}, 0, bone.rest.rotation);
  // The product is linear, so it serves a cubic key's tangents too.
  for (std::size_t i = 0; i < keys.values.size(); i += 4) {
    float* value = &keys.values[i];
    const Quat turned = Quat{value[0], value[1], value[2], value[3]} * offset.turn;
    std::tie(value[0], value[1], value[2], value[3]) = std::tie(turned.x, turned.y, turned.z, turned.w);
  }
}

}  // namespace lissom::retargeting
