#include "authoring/ragdoll/ranges.hpp"

#include <algorithm>

#include "base/try.hpp"
#include "math/twist.hpp"

namespace lissom::ragdoll {
namespace {

float middle(const AngleRange& range) { return (range.ends[0] + range.ends[1]) / 2; }

/// For each plan with a parent, and each sample: its joint's turn from angles of 0.
Result<std::vector<std::vector<Quat>>> sample_joints(const Figure& figure, std::span<const BodyPlan> plans) {
  LISSOM_LET(pose, Pose::create(figure.skeleton));
  const ControlledPose rest(figure.skeleton), sampled(pose, rest_pose(figure.skeleton));
  std::vector<std::vector<Quat>> turns(plans.size());
  const auto measure = [&] {
    const auto turn = [&](BoneIndex bone) {
      return figure.rotation(bone, sampled) * conjugate(figure.rotation(bone, rest));
    };
    for (std::size_t i = 1; i < plans.size(); ++i)
      turns[i].push_back(conjugate(turn(plans[i].parent) * plans[i].parent_axes) * turn(plans[i].bone) *
                         plans[i].axes);
  };
  measure();
  figure.sample_clips(pose, measure);
  return turns;
}

void widen(BodyPlan& plan, std::span<const Quat> turns) {
  // Far beyond a person's range, a clip has broken the joint. Other creatures have only their clips to go by.
  const float most_degrees = plan.mass_share > 0 ? 45 : 145;
  const BodyPlan usual = plan;
  // The angles are measured from the middle of the ranges, which moves as they widen.
  for (int pass = 0; pass < 3; ++pass) {
    const BodyPlan before = plan;
    const Quat back = conjugate(centre_of(before));
    for (const Quat turn : turns) {
      const Quat off_centre = back * turn, twist = twist_about(off_centre, {1, 0, 0});
      const Vec3 swing = to_rotation_vector(off_centre * conjugate(twist));
      const float sign = plan.is_mirrored ? -1 : 1;
      for (const auto& [range, angle] : {std::pair(&BodyPlan::twist, sign * to_rotation_vector(twist).x),
                                         {&BodyPlan::side, sign * swing.y},
                                         {&BodyPlan::bend, swing.z}}) {
        if ((plan.*range).is_given) continue;
        auto& [least, most] = (plan.*range).ends;
        const float degrees =
            math::clamp(middle(before.*range) + math::degrees(angle), (usual.*range).ends[0] - most_degrees,
                        (usual.*range).ends[1] + most_degrees);
        least = std::min(least, degrees);
        most = std::max(most, degrees);
      }
    }
  }
}

}  // namespace

Quat centre_of(const BodyPlan& plan) {
  const float sign = plan.is_mirrored ? -1 : 1;
  return from_rotation_vector(
             {0, sign * math::radians(middle(plan.side)), math::radians(middle(plan.bend))}) *
         axis_angle({1, 0, 0}, sign * math::radians(middle(plan.twist)));
}

Vec3 limits_of(const BodyPlan& plan) {
  const auto half = [](const AngleRange& range) { return math::radians(range.ends[1] - range.ends[0]) / 2; };
  // An engine that limits Euler angles fails as the middle one nears a right angle.
  constexpr float widest_side = math::radians(85);
  return {half(plan.twist), plan.side.is_given ? half(plan.side) : std::min(half(plan.side), widest_side),
          half(plan.bend)};
}

Status widen_ranges(const Figure& figure, std::span<BodyPlan> plans) {
  LISSOM_LET(turns, sample_joints(figure, plans));
  for (std::size_t i = 1; i < plans.size(); ++i) widen(plans[i], turns[i]);
  return {};
}

}  // namespace lissom::ragdoll
