#include "authoring/ragdoll/body_plan.hpp"

#include <algorithm>

#include "lissom/dynamics.hpp"

namespace lissom::ragdoll {

Quat Figure::rotation(BoneIndex bone, const ControlledPose& pose) const {
  std::vector<CompactIndex> path;
  for (; bone; bone = parent(bone)) path.push_back(skeleton.compact(bone));
  std::ranges::reverse(path);
  return normalized(BonePath{path}.orientation(pose).rotation);
}

Vec3 Figure::point_on(BoneIndex bone, Vec3 metres) const {
  return transform_point(rest(bone), metres * reciprocal(axis_lengths(rest(bone))));
}

void Figure::sample_clips(PoseView pose, const std::function<void()>& visit) const {
  constexpr std::size_t most_samples = 2048;
  for (const Clip& clip : clips) {
    const std::size_t count = std::clamp<std::size_t>(most_samples / clips.size(), 1, 32);
    for (std::size_t sample = 0; sample < count; ++sample) {
      clip.sample(clip.duration() * static_cast<float>(sample) / static_cast<float>(count), pose);
      visit();
    }
  }
}

std::optional<Capsule> skin_capsule(const Figure& figure, BoneIndex bone) {
  const Result<LimitSettings> fitted = fit_capsule(figure.skeleton, bone);
  if (!fitted) return {};
  return Capsule{figure.point_on(bone, fitted->a), figure.point_on(bone, fitted->b), fitted->radius.value};
}

Quat axes_along(Vec3 along, Vec3 towards) {
  const Vec3 x = normalized(along), y = normalized(across(towards, x), perpendicular(x)), z = cross(x, y);
  return to_transform({{{x.x, y.x, z.x, 0}, {x.y, y.y, z.y, 0}, {x.z, y.z, z.z, 0}}}).rotation;
}

BodyPlan plan_bone(const Figure& figure, BoneIndex bone) {
  constexpr float shortest = 0.02F;
  const Vec3 origin = figure.origin(bone);
  Vec3 tip = origin;
  for (std::size_t i = 0; i < figure.skeleton.bone_count(); ++i) {
    const BoneIndex child(i);
    if (figure.parent(child) == bone && length(figure.origin(child) - origin) > length(tip - origin))
      tip = figure.origin(child);
  }
  const Capsule bare{lerp(origin, tip, 0.2F), lerp(origin, tip, 0.8F),
                     std::max(length(tip - origin) / 5, shortest)};
  BodyPlan plan{.bone = bone, .capsule = skin_capsule(figure, bone).value_or(bare)};
  const Vec3 along =
      normalized(tip != origin ? tip - origin : lerp(plan.capsule.a, plan.capsule.b, 0.5F) - origin);
  plan.parent_axes = plan.axes =
      axes_along(along, std::fabs(along.y) > 0.7F ? figure.skeleton.forward() : Vec3{0, 1, 0});
  return plan;
}

std::vector<BodyPlan> plan_by_skin(const Figure& figure) {
  constexpr std::size_t most = 24;
  std::vector<BodyPlan> plans;
  std::vector<bool> is_joint(figure.skeleton.bone_count());
  for (const Skin& skin : figure.skeleton.skins()) {
    for (const BoneIndex bone : skin.joints) is_joint[bone.value] = true;
  }
  for (std::size_t i = 0; i < is_joint.size(); ++i) {
    const BoneIndex bone(i);
    if ((is_joint[bone.value] || figure.skeleton.skins().empty()) && skin_capsule(figure, bone))
      plans.push_back(plan_bone(figure, bone));
  }
  const auto size = [](const BodyPlan& plan) {
    return length(plan.capsule.b - plan.capsule.a) + 2 * plan.capsule.radius;
  };
  std::ranges::stable_sort(plans, std::greater(), size);
  // Toes, ears and eyes would cost time, and are too light for a solver to hold beside the trunk.
  float smallest = plans.empty() ? 0 : size(plans[0]) / 5;
  // The margin keeps a left and a right together.
  if (plans.size() > most) smallest = std::max(smallest, 1.01F * size(plans[most]));
  if (!plans.empty()) smallest = std::min(smallest, 0.99F * size(plans[0]));
  std::erase_if(plans, [&](const BodyPlan& plan) { return !(size(plan) > smallest); });
  plans.resize(std::min(plans.size(), most));
  // Neighbouring bones share vertices, so their boxes overlap.
  for (BodyPlan& plan : plans) plan.capsule.radius *= 0.8F;
  return plans;
}

}  // namespace lissom::ragdoll
