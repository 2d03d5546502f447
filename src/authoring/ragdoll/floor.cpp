#include "authoring/ragdoll/floor.hpp"

#include <algorithm>

#include "base/try.hpp"

namespace lissom::ragdoll {
namespace {

/// The floor as a bone sees it at one moment, in the rest pose's model space.
struct Floor {
  float height_of(Vec3 point) const { return dot(point, up) + offset; }

  Vec3 up;
  float offset = 0;
};

/// For each plan, the floors of the moments at which the first body is about as high and as upright as at
/// rest.
Result<std::vector<std::vector<Floor>>> sample_floors(const Figure& figure, std::span<const BodyPlan> plans) {
  LISSOM_LET(pose, Pose::create(figure.skeleton));
  std::vector<std::vector<Floor>> floors(plans.size());
  figure.sample_clips(pose, [&] {
    for (std::size_t i = 0; i < plans.size(); ++i) {
      const BoneIndex bone = plans[i].bone;
      const Matrix from_rest =
          model_matrix(figure.skeleton, pose, figure.skeleton.compact(bone)) * inverse(figure.rest(bone));
      const auto [x, y, z, w] = from_rest.rows[1];
      const float per_scale = 1 / std::max(length({x, y, z}), 1e-6F);
      const Floor floor{Vec3{x, y, z} * per_scale, w * per_scale};
      const Vec3 middle = lerp(plans[i].capsule.a, plans[i].capsule.b, 0.5F);
      if (i == 0 && !(floor.up.y > 0.7F && floor.height_of(middle) > 0.7F * middle.y)) return;
      floors[i].push_back(floor);
    }
  });
  return floors;
}

/// Each round lifts the deepest end a little, and thins the capsule.
void trim(Capsule& capsule, std::span<const Floor> floors) {
  constexpr int rounds = 128;
  const float step = capsule.radius / 32, thinnest = capsule.radius / 2, hopeless = 2 * capsule.radius;
  const Capsule fitted = capsule;
  for (int round = 0; round < rounds; ++round) {
    Vec3 *deepest = nullptr, up;
    float least = capsule.radius - step;
    for (const Floor& floor : floors) {
      // A clip that has the capsule wholly under the floor is not played on this one.
      if (std::min(floor.height_of(fitted.a), floor.height_of(fitted.b)) < fitted.radius - hopeless) continue;
      for (Vec3* end : {&capsule.a, &capsule.b}) {
        if (!(floor.height_of(*end) < least)) continue;
        least = floor.height_of(*end);
        deepest = end;
        up = floor.up;
      }
    }
    if (deepest == nullptr) return;
    *deepest = *deepest + up * step;
    capsule.radius = std::max(capsule.radius - step / 2, thinnest);
  }
}

}  // namespace

Status keep_off_floor(const Figure& figure, std::span<BodyPlan> plans) {
  // A figure whose origin is not under its feet says nothing of where the floor is.
  if (plans.empty() || !(figure.origin(plans[0].bone).y > 0)) return {};
  LISSOM_LET(floors, sample_floors(figure, plans));
  for (std::size_t i = 1; i < plans.size(); ++i) trim(plans[i].capsule, floors[i]);
  return {};
}

}  // namespace lissom::ragdoll
