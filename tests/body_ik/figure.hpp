#pragma once
// Seeded humanoids under a `body_ik` node, and what must hold for them in every frame.
#include <fmt/core.h>

#include "mocap/anatomy.hpp"
#include "nodes/puppet.hpp"
#include "pose/random.hpp"

namespace lissom::test {

inline constexpr float tick = 1.0F / 60;

/// Any proportions, bone axes, twist bones, number of spine bones and droop of the arms.
inline Anatomy random_anatomy(std::uint64_t seed) {
  Random random(seed);
  return {.thigh = random.number(0.36F, 0.5F),
          .shin = random.number(0.36F, 0.48F),
          .upper_arm = random.number(0.25F, 0.33F),
          .forearm = random.number(0.23F, 0.3F),
          .trunk = random.number(0.42F, 0.56F),
          .spines = 1 + static_cast<int>(seed % 5),
          .necks = 1 + static_cast<int>(seed % 2),
          .twists = static_cast<Twists>(seed % 3),
          .arm_drop = random.number(0, 75),
          .axes = seed};
}

/// The node "out" over the rest pose or a clip, with the parameters `a` to `d` for targets, and `w`.
inline Puppet reaching(const Model& model, const std::string& keys, const std::string& more = "",
                       const std::string& input = R"({"type": "rest"})") {
  return {
      model, fmt::format(R"("in": {}, "out": {{"type": "body_ik", "input": "in", {}}})", input, keys),
      R"("parameters": {"a": [0, 1, 0], "b": [0, 1, 0], "c": [0, 0, 0], "d": [0, 0, 0], "w": 1},)" + more};
}

/// The bones follow `a`, `b` and so on.
inline std::string effectors(std::initializer_list<const char*> bones) {
  std::string text;
  char target = 'a';
  for (const char* bone : bones) text += fmt::format(R"({{"bone": "{}", "target": "{}"}},)", bone, target++);
  return R"("weight": "w", "effectors": [)" + text + "]";
}

inline Vec3 rest_of(const Character& character, std::string_view bone) {
  const Skeleton& skeleton = character.graph().skeleton();
  return column(skeleton.rest_matrices()[must(skeleton.find(bone)).value], 3);
}

/// Follows how far any bone moves from one frame to the next.
class Tracker {
 public:
  float step(const Character& character) {
    const std::span<const Matrix> now = character.model_pose();
    float furthest = 0;
    for (std::size_t i = 0; i < last_.size(); ++i) {
      const float moved = length(column(now[i], 3) - column(last_[i], 3));
      if (moved > furthest) fastest = character.graph().skeleton().bones()[i].name;
      furthest = std::max(furthest, moved);
    }
    last_.assign(now.begin(), now.end());
    return furthest;
  }

  std::string_view fastest;  ///< The bone that moved furthest in the last step.

 private:
  std::vector<Matrix> last_;
};

/// The most that any bone but the pelvis has changed its distance from its parent.
inline float stretch_of(const Character& character) {
  const Skeleton& skeleton = character.graph().skeleton();
  float worst = 0;
  for (std::size_t i = 0; i < skeleton.bone_count(); ++i) {
    const Bone& bone = skeleton.bones()[i];
    if (!bone.parent || bone.name == "pelvis") continue;
    const auto length_in = [&](std::span<const Matrix> pose) {
      return length(column(pose[i], 3) - column(pose[bone.parent.value], 3));
    };
    worst =
        std::max(worst, std::fabs(length_in(character.model_pose()) - length_in(skeleton.rest_matrices())));
  }
  return worst;
}

/// Degrees about the hinge that the upper bone carries: positive where a knee folds back or an elbow forward.
inline float bend_of(const Puppet& puppet, const std::string& top, const std::string& middle,
                     const std::string& end, Vec3 fold) {
  const Vec3 hinge = normalized(cross(rest_of(puppet, middle) - rest_of(puppet, top), fold));
  const Vec3 upper = puppet.at(middle) - puppet.at(top), lower = puppet.at(end) - puppet.at(middle);
  return math::degrees(
      std::atan2(dot(cross(upper, lower), rotate(puppet.turn_of(top), hinge)), dot(upper, lower)));
}

}  // namespace lissom::test
