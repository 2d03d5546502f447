#include "authoring/retarget/fidelity.hpp"

#include <algorithm>

namespace lissom::retargeting {
namespace {

constexpr float worst_lean = 15, worst_limb = 45;  ///< Degrees, as medians over a clip.
constexpr float worst_slide = 10;                  ///< Hundredths of a leg, within one stance.
constexpr float looks_a_second = 15, most_looks = 1024;
constexpr float standing_speed = 0.15F;  ///< Legs a second.

/// The clip that is furthest off in one respect.
struct Fault {
  float limit = 0, figure = 0;
  std::string clip, bone;
  std::size_t clips = 0;

  void consider(float measured, const std::string& in_clip, const std::string& at_bone) {
    if (!(measured > limit)) return;
    if (clips++ > 0 && measured <= figure) return;
    figure = measured;
    clip = in_clip;
    bone = at_bone;
  }
};

class Comparison {
 public:
  Comparison(const Performance& source, const Performance& result, std::size_t clip)
      : source_(source), result_(result) {
    const BoundClip from(source.clips[clip], source.bones, index_names(source.bones)),
        to(result.clips[clip], result.bones, index_names(result.bones));
    const float duration = source.clips[clip].duration;
    const auto count = static_cast<std::size_t>(math::clamp(duration * looks_a_second, 1.0F, most_looks));
    step_ = duration / static_cast<float>(count);
    for (std::size_t i = 0; i < count; ++i) {
      const double time = step_ * (static_cast<double>(i) + 0.5);
      looks_.push_back({model_pose(source.bones, from, time), model_pose(result.bones, to, time)});
    }
  }

  bool has(Part part) const { return source_.body[part] && result_.body[part]; }

  /// The median angle between the two bodies' `line(body, pose)`, each in its own heading.
  float degrees_apart(const auto& line) const {
    std::vector<float> angles;
    for (const Look& look : looks_) {
      const Vec3 theirs = rotate(heading_change(look), normalized(line(source_.body, look.from)));
      const double cosine = math::clamp(dot(theirs, normalized(line(result_.body, look.to))), -1.0F, 1.0F);
      angles.push_back(math::degrees(static_cast<float>(math::acos(cosine))));
    }
    std::ranges::sort(angles);
    return angles[angles.size() / 2];
  }

  /// How much further than the source's an ankle strays while that stands still, in legs.
  float slide(Part top) const {
    const auto ankle = [&](const Body& body, const ModelPose& pose) {
      const Vec3 knee = position(pose, body[top + 1]), end = position(pose, body[top + 2]);
      return end * (1 / (length(knee - position(pose, body[top])) + length(end - knee)));
    };
    const auto way = [&](std::size_t first, std::size_t last, const Body& body, ModelPose Look::* pose) {
      return ankle(body, looks_[last].*pose) - ankle(body, looks_[first].*pose);
    };
    float worst = 0;
    for (std::size_t i = 1, first = 0; i < looks_.size(); ++i) {
      if (!(length(way(i - 1, i, source_.body, &Look::from)) < standing_speed * step_)) first = i;
      worst = math::max(worst, length(on_ground(way(first, i, result_.body, &Look::to))) -
                                   length(on_ground(way(first, i, source_.body, &Look::from))));
    }
    return worst;
  }

 private:
  struct Look {
    ModelPose from, to;
  };

  /// The turn about Y that best lays the source's hips and trunk on the result's, standing or lying.
  Quat heading_change(const Look& look) const {
    const auto across = [](const Body& body, const ModelPose& pose) {
      return position(pose, body[part(left, upper_leg)]) - position(pose, body[part(right, upper_leg)]);
    };
    float sine = 0, cosine = 0;
    for (const auto& [theirs, ours] :
         {std::pair(across(source_.body, look.from), across(result_.body, look.to)),
          {trunk_line(source_.body, look.from), trunk_line(result_.body, look.to)}}) {
      const Vec3 a = on_ground(normalized(theirs)), b = on_ground(normalized(ours));
      sine += cross(a, b).y;
      cosine += dot(a, b);
    }
    return axis_angle({0, 1, 0}, static_cast<float>(math::atan2(sine, cosine)));
  }

  const Performance &source_, &result_;
  std::vector<Look> looks_;
  float step_ = 0;
};

struct Faults {
  Fault lean{worst_lean}, limb{worst_limb}, slide{worst_slide};

  void measure(const Comparison& both, const Performance& result, const std::string& clip) {
    if (both.has(part(left, upper_arm)) && both.has(part(right, upper_arm)))
      lean.consider(both.degrees_apart(trunk_line), clip, "");
    Fault segments, feet;
    for (const Side side : sides) {
      const auto name = [&](Limb own) { return result.bones[result.body[part(side, own)].value].name; };
      for (const Limb segment : {upper_leg, lower_leg, upper_arm, lower_arm}) {
        const Part own = part(side, segment);
        if (!both.has(own) || !both.has(own + 1)) continue;
        const auto line = [&](const Body& body, const ModelPose& pose) {
          return position(pose, body[own + 1]) - position(pose, body[own]);
        };
        segments.consider(both.degrees_apart(line), clip, name(segment));
      }
      if (both.has(part(side, lower_leg)) && both.has(part(side, foot)))
        feet.consider(100 * both.slide(part(side, upper_leg)), clip, name(foot));
    }
    limb.consider(segments.figure, clip, segments.bone);
    slide.consider(feet.figure, clip, feet.bone);
  }
};

}  // namespace

std::vector<std::string> find_faults(const Performance& source, const Performance& result) {
  for (const Side side : sides) {
    if (!source.body[part(side, upper_leg)] || !result.body[part(side, upper_leg)]) return {};
  }
  Faults faults;
  for (std::size_t i = 0; i < source.clips.size(); ++i) {
    if (!source.clips[i].tracks.empty())
      faults.measure(Comparison(source, result, i), result, source.clips[i].name);
  }
  std::vector<std::string> sentences;
  const auto say = [&](const Fault& fault, const auto&... what) {
    if (fault.clips == 0) return;
    Error sentence(ErrorCode::none, "retargeting is far off: in clip ", Quoted{fault.clip}, " ", what...);
    if (fault.clips > 1) sentence.add(", and ", fault.clips - 1, " more like it");
    sentences.emplace_back(sentence.add(R"(; check "map", "reference" and "translation")").message());
  };
  const auto whole = [](const Fault& fault) { return std::lround(fault.figure); };
  say(faults.lean, "the trunk leans ", whole(faults.lean), " degrees from the source's");
  say(faults.limb, Quoted{faults.limb.bone}, " points ", whole(faults.limb), " degrees from the source's");
  say(faults.slide, Quoted{faults.slide.bone}, " slides by ", whole(faults.slide),
      "% of the leg while planted");
  return sentences;
}

}  // namespace lissom::retargeting
