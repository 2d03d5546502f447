#include "authoring/face/eyes.hpp"

#include <algorithm>

#include "authoring/edit/posing.hpp"
#include "graph/controls/eyes.hpp"
#include "lissom/retarget.hpp"
#include "skeleton/sides.hpp"

namespace lissom::face {
namespace {

constexpr Vec3 up{0, 1, 0};

Vec3 left_of(const Model& model) { return cross(up, normalized(model.forward, {0, 0, 1})); }

bool is_named_as_eye(std::string_view name) {
  constexpr std::string_view others[] = {"lid", "brow", "lash", "target", "aim", "ctrl", "corner", "socket"};
  return mentions(name, "eye") &&
         std::ranges::none_of(others, [&](std::string_view word) { return mentions(name, word); });
}

/// The plainest pair under the head, such as "LeftEye" before "LeftEye_end".
std::array<BoneIndex, 2> eyes_by_name(const Model& model, BoneIndex head, std::span<const Matrix> rest) {
  const BoneNames names = index_names(model.bones);
  std::array<BoneIndex, 2> best;
  for (std::size_t i = 0; i < model.bones.size(); ++i) {
    const std::string& name = model.bones[i].name;
    if (!is_named_as_eye(name) || (head && !descends_from(model.bones, BoneIndex(i), head))) continue;
    std::string buffer(name.size() + 1, ' ');
    const auto twin = names.find(other_side(name, buffer));
    if (twin == names.end() ||
        dot(column(rest[i], 3) - column(rest[twin->second.value], 3), left_of(model)) <= 0)
      continue;
    if (!best[0] || name.size() < model.bones[best[0].value].name.size()) best = {BoneIndex(i), twin->second};
  }
  return best;
}

/// Takes the curve out of the clip. Its keys are empty if the clip has none.
Keys take_curve(RawClip& clip, std::string_view name) {
  const auto found = std::ranges::find(clip.curves, name, &CurveTrack::name);
  if (found == clip.curves.end()) return {};
  Keys keys = std::move(found->keys);
  clip.curves.erase(found);
  return keys;
}

void apply_to_clip(RawClip& clip, const Model& model, const Eyes& eyes, std::span<const Matrix> rest) {
  const Keys yaw = take_curve(clip, yaw_curve), pitch = take_curve(clip, pitch_curve);
  const auto at = [](const Keys& keys, double time) { return keys.empty() ? 0 : sample_number(keys, time); };
  const EyeRanges ranges{eyes.gaze.ranges};
  Timeline timeline(clip.duration);
  timeline.add(yaw);
  timeline.add(pitch);
  for (std::size_t i = 0; i < 4 && eyes.gaze.by_expressions; ++i) {
    const auto weight = [&](double time) { return ranges.weight(i, at(yaw, time), at(pitch, time)); };
    take_curve(clip, EyeRanges::expression_names[i]);
    clip.curves.push_back(
        {std::string(EyeRanges::expression_names[i]), fit_numbers(timeline.moments(), weight, 1e-4F)});
  }
  for (std::size_t i = 0; i < 2 && !eyes.gaze.by_expressions; ++i) {
    if (!eyes.bones[i]) continue;
    const ModelBone& eye = model.bones[eyes.bones[i].value];
    const Quat back = eye.parent ? conjugate(orientation(rest[eye.parent.value])) : Quat{};
    const auto rotation = [&](double time) {
      return ranges.turn(i, at(yaw, time), at(pitch, time), rotate(back, up), rotate(back, left_of(model))) *
             eye.rest.rotation;
    };
    const auto found = std::ranges::find(clip.tracks, eye.name, &BoneTrack::bone);
    (found != clip.tracks.end() ? *found : clip.tracks.emplace_back(BoneTrack{eye.name})).rotation =
        fit_rotations(timeline.moments(), rotation, 1e-4F);
  }
}

}  // namespace

std::array<std::array<float, 2>, 4> usual_ranges(bool by_expressions) {
  const auto range = [&](float degrees) { return std::array{degrees, by_expressions ? 1 : degrees}; };
  return {range(30), range(30), range(20), range(25)};
}

Eyes find_eyes(const Model& model) {
  const std::vector<Matrix> rest = rest_matrices(model.bones);
  Eyes eyes{bone_playing(guess_humanoid(model), "head"),
            {bone_playing(model.humanoid, "leftEye"), bone_playing(model.humanoid, "rightEye")}};
  if (!eyes.bones[0] && !eyes.bones[1]) eyes.bones = eyes_by_name(model, eyes.head, rest);
  const BoneIndex one = eyes.bones[0] ? eyes.bones[0] : eyes.bones[1],
                  other = eyes.bones[1] ? eyes.bones[1] : one;
  if (!eyes.head && one) eyes.head = model.bones[one.value].parent;
  if (model.gaze) eyes.gaze = *model.gaze;
  if (!model.gaze || (!one && !model.gaze->by_expressions)) {
    eyes.gaze.by_expressions = !one;
    eyes.gaze.ranges = usual_ranges(!one);
  }
  if (!model.gaze && one && eyes.head) {
    eyes.gaze.offset = transform_point(inverse(rest[eyes.head.value]),
                                       lerp(column(rest[one.value], 3), column(rest[other.value], 3), 0.5F));
  }
  return eyes;
}

bool can_look(const Model& model) {
  const Eyes eyes = find_eyes(model);
  const auto moves_eyes = [](const ModelExpression& expression) {
    return !expression.binds.empty() && std::ranges::count(EyeRanges::expression_names, expression.name) > 0;
  };
  return eyes.head && (!eyes.gaze.by_expressions || std::ranges::any_of(model.expressions, moves_eyes));
}

void apply_gaze(std::span<RawClip> clips, const Model& model) {
  const auto has_gaze = [](const RawClip& clip) {
    return std::ranges::any_of(clip.curves, [](const CurveTrack& curve) {
      return curve.name == yaw_curve || curve.name == pitch_curve;
    });
  };
  if (std::ranges::none_of(clips, has_gaze)) return;
  const Eyes eyes = find_eyes(model);
  const std::vector<Matrix> rest = rest_matrices(model.bones);
  for (RawClip& clip : clips) {
    if (has_gaze(clip)) apply_to_clip(clip, model, eyes, rest);
  }
}

}  // namespace lissom::face
