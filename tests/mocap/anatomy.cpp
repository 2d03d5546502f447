#include "mocap/anatomy.hpp"

#include <fmt/core.h>

#include "pose/random.hpp"

namespace lissom::test {
namespace {

struct Joint {
  std::string name;
  BoneIndex parent;
  Vec3 at;  ///< In the T.
  Quat axes;
};

std::vector<Joint> joints_of(const Anatomy& anatomy) {
  std::vector<Joint> joints{{"root"}};
  Random random(anatomy.axes);
  const auto add = [&](const std::string& name, BoneIndex parent, Vec3 at) {
    joints.push_back({name, parent, at, anatomy.axes != 0 ? random.rotation() : Quat{}});
    return BoneIndex(joints.size() - 1);
  };
  const float seat = ankle_height + anatomy.leg(), top = seat + anatomy.trunk;
  const BoneIndex hips = add("pelvis", BoneIndex(0), {0, seat + 0.03F, 0});
  BoneIndex chest = hips;
  for (int i = 0; i < anatomy.spines; ++i) {
    const float height = seat + 0.04F + 0.8F * anatomy.trunk * i / anatomy.spines;
    chest = add(fmt::format("spine_0{}", i + 1), chest, {0, height, i == 0 ? -anatomy.hollow : 0});
  }
  BoneIndex neck = chest;
  for (int i = 0; i < anatomy.necks; ++i)
    neck = add(fmt::format("neck_0{}", i + 1), neck, {0, top + 0.05F + 0.1F * i / anatomy.necks, 0});
  add("head", neck, {0, top + 0.15F, 0});
  for (const std::string side : {"_l", "_r"}) {
    const float out = side == "_l" ? 1.0F : -1.0F;
    const auto segment = [&](const std::string& name, BoneIndex parent, Vec3 from, Vec3 to) {
      const BoneIndex bone = add(name + side, parent, from);
      if (anatomy.twists == Twists::none) return bone;
      const BoneIndex twist = add(fmt::format("{}_twist_01{}", name, side), bone, lerp(from, to, 0.5F));
      return anatomy.twists == Twists::within ? twist : bone;
    };
    const Vec3 hip{out * anatomy.hip_width, seat, 0}, knee = hip - y_axis * anatomy.thigh,
                                                      ankle = knee - y_axis * anatomy.shin;
    const BoneIndex foot =
        add("foot" + side, segment("calf", segment("thigh", hips, hip, knee), knee, ankle), ankle);
    add("ball" + side, foot, ankle + Vec3{0, -0.06F, anatomy.foot});
    const Vec3 shoulder{out * anatomy.shoulder_width, top, 0},
        elbow = shoulder + x_axis * (out * anatomy.upper_arm),
        wrist = elbow + x_axis * (out * anatomy.forearm);
    const BoneIndex collar = add("clavicle" + side, chest, {out * 0.03F, top, 0});
    add("hand" + side, segment("lowerarm", segment("upperarm", collar, shoulder, elbow), elbow, wrist),
        wrist);
  }
  return joints;
}

std::vector<Transform> locals_of(const Anatomy& anatomy, const std::vector<Joint>& joints,
                                 const Stand& stand) {
  const Quat yaw = turn(y_axis, anatomy.yaw);
  std::vector<Transform> locals{{}};
  std::vector<Quat> turns{{}};
  for (const Joint& joint : std::span(joints).subspan(1)) {
    const Joint& parent = joints[joint.parent.value];
    const Quat above = turns[joint.parent.value],
               own = stand.turns.contains(joint.name) ? stand.turns.at(joint.name) : above;
    turns.push_back(own);
    if (joint.name == "pelvis") {
      locals.push_back({rotate(yaw, stand.seat + rotate(own, y_axis * 0.03F)), yaw * own * joint.axes});
    } else {
      locals.push_back({rotate(conjugate(parent.axes), joint.at - parent.at),
                        conjugate(above * parent.axes) * own * joint.axes});
    }
  }
  return locals;
}

using Places = std::map<std::string, Vec3>;

/// Captures often open with a frame in a T, which is left out.
std::vector<Places> places_of(const Model& model) {
  const BoundClip clip(model.clips.at(0), model.bones, index_names(model.bones));
  const std::vector<HumanoidBone> parts = guess_humanoid(model);
  std::vector<Places> frames;
  for (int frame = 2; frame <= static_cast<int>(model.clips[0].duration * 30); ++frame) {
    Places& places = frames.emplace_back();
    for (const auto& [part, bone] : parts) {
      if (part.find("Leg") != std::string::npos || part.ends_with("Arm") || part.ends_with("Foot") ||
          part.ends_with("Hand")) {
        places[part] = column(clip.model(bone, frame / 30.0), 3);
      }
    }
  }
  return frames;
}

float median_degrees(const std::vector<Places>& source, const std::vector<Places>& result,
                     const std::function<Vec3(const Places&)>& line) {
  const auto direction = [&](const Places& body) {
    const Vec3 left = normalized((body.at("leftUpperLeg") - body.at("rightUpperLeg")) * Vec3{1, 0, 1});
    const Vec3 along = normalized(line(body));
    return Vec3{dot(along, left), along.y, dot(along, cross(left, y_axis))};
  };
  std::vector<float> angles;
  angles.reserve(source.size());
  for (std::size_t i = 0; i < source.size(); ++i)
    angles.push_back(2 * std::asin(std::min(1.0F, length(direction(source[i]) - direction(result[i])) / 2)));
  std::ranges::sort(angles);
  return math::degrees(angles.at(angles.size() / 2));
}

float slide_of(const std::vector<Places>& source, const std::vector<Places>& result,
               const std::string& foot) {
  const auto leg = [](const Places& body) {
    return length(body.at("leftUpperLeg") - body.at("leftLowerLeg")) +
           length(body.at("leftLowerLeg") - body.at("leftFoot"));
  };
  const auto strays = [&](const std::vector<Places>& frames, std::size_t first, std::size_t end) {
    float furthest = 0;
    for (std::size_t i = first; i < end; ++i)
      furthest = std::max(furthest, length((frames[i].at(foot) - frames[first].at(foot)) * Vec3{1, 0, 1}));
    return 100 * furthest / leg(frames[0]);
  };
  float worst = 0;
  for (std::size_t first = 0, end = 0; first < source.size(); first = ++end) {
    while (end + 1 < source.size() &&
           30 * length(source[end + 1].at(foot) - source[end].at(foot)) < 0.15F * leg(source[0]))
      ++end;
    if (end - first >= 6) worst = std::max(worst, strays(result, first, end) - strays(source, first, end));
  }
  return worst;
}

}  // namespace

Model build(const Anatomy& anatomy, const Motion& motion, float duration) {
  const std::vector<Joint> joints = joints_of(anatomy);
  const Motion resting = holding(anatomy, {{"upperarm_l", turn(z_axis, -anatomy.arm_drop)},
                                           {"upperarm_r", turn(z_axis, anatomy.arm_drop)}});
  Model model{.format = "glTF"};
  for (Transform rest : locals_of(anatomy, joints, resting(0))) {
    if (anatomy.rests_unposed) rest.rotation = {};
    const Joint& joint = joints[model.bones.size()];
    model.bones.push_back({joint.name, joint.parent, rest});
  }
  if (!motion) return model;
  RawClip& clip = model.clips.emplace_back(RawClip{.name = "move", .duration = duration});
  for (const Joint& joint : joints) clip.tracks.push_back({joint.name});
  for (int frame = 0; frame <= std::lround(duration * 30); ++frame) {
    const float time = static_cast<float>(frame) / 30;
    const std::vector<Transform> locals = locals_of(anatomy, joints, motion(time));
    for (std::size_t i = 0; i < joints.size(); ++i) append(clip.tracks[i].rotation, time, locals[i].rotation);
    append(clip.tracks[1].translation, time, locals[1].translation);
  }
  return model;
}

Motion holding(const Anatomy& anatomy, const std::map<std::string, Quat>& turns) {
  return [=](float) { return Stand{y_axis * (ankle_height + anatomy.leg()), turns}; };
}

void reach(const Anatomy& anatomy, const std::string& top, Vec3 out, Stand& stand) {
  const bool is_leg = top.starts_with("thigh");
  const std::string side = top.substr(top.size() - 2);
  const float upper = is_leg ? anatomy.thigh : anatomy.upper_arm,
              lower = is_leg ? anatomy.shin : anatomy.forearm;
  const float distance = length(out),
              along = (distance * distance + upper * upper - lower * lower) / (2 * distance);
  const Vec3 axis = normalized(out), pole = is_leg ? z_axis : -y_axis;
  const Vec3 joint = axis * along + normalized(pole - axis * dot(pole, axis)) *
                                        std::sqrt(std::max(0.0F, upper * upper - along * along));
  const Quat first = stand.turns[top] = rotation_between(is_leg         ? -y_axis
                                                         : side == "_l" ? x_axis
                                                                        : -x_axis,
                                                         joint);
  stand.turns[(is_leg ? "calf" : "lowerarm") + side] = rotation_between(joint, out - joint) * first;
  if (is_leg) stand.turns["foot" + side] = {};
}

Motion walking(const Anatomy& anatomy, bool in_place, float bow) {
  return [=](float time) {
    const float stride = 0.8F * anatomy.leg(), sway = std::cos(2 * static_cast<float>(math::pi) * time);
    Stand stand{{0, ankle_height + 0.93F * anatomy.leg(), stride * time}};
    const Quat pelvis = stand.turns["pelvis"] = turn(y_axis, -8 * sway);
    for (int i = 1; i <= anatomy.spines; ++i)
      stand.turns[fmt::format("spine_0{}", i)] = turn(x_axis, bow * i / anatomy.spines);
    for (const std::string side : {"_l", "_r"}) {
      const float out = side == "_l" ? 1.0F : -1.0F, clock = time + (side == "_l" ? 0 : 0.5F);
      const float swing = math::saturate((clock - std::floor(clock) - 0.6F) / 0.4F);
      const float steps = std::floor(clock) + swing * swing * (3 - 2 * swing) + 0.3F - (clock - time);
      const Vec3 ankle{out * anatomy.hip_width, ankle_height + 0.6F * anatomy.leg() * swing * (1 - swing),
                       stride * steps};
      reach(anatomy, "thigh" + side, ankle - stand.seat - rotate(pelvis, x_axis * (out * anatomy.hip_width)),
            stand);
      const Quat arm = stand.turns["upperarm" + side] =
          turn(x_axis, 20 * out * sway) * turn(z_axis, -70 * out);
      stand.turns["lowerarm" + side] = arm * turn(y_axis, -25 * out);
    }
    if (in_place) stand.seat.z = 0;
    return stand;
  };
}

Likeness compare(const Model& source, const Model& result) {
  const std::vector<Places> from = places_of(source), to = places_of(result);
  Likeness likeness{median_degrees(from, to, [](const Places& body) {
    return body.at("leftUpperArm") + body.at("rightUpperArm") - body.at("leftUpperLeg") -
           body.at("rightUpperLeg");
  })};
  for (const std::string side : {"left", "right"}) {
    for (const auto& ends : {std::pair("UpperArm", "LowerArm"),
                             {"LowerArm", "Hand"},
                             {"UpperLeg", "LowerLeg"},
                             {"LowerLeg", "Foot"}}) {
      const auto line = [&](const Places& body) {
        return body.at(side + ends.second) - body.at(side + ends.first);
      };
      likeness.limb = std::max(likeness.limb, median_degrees(from, to, line));
    }
    likeness.slide = std::max(likeness.slide, slide_of(from, to, side + "Foot"));
  }
  return likeness;
}

}  // namespace lissom::test
