// Capsules for a body, from the boxes around its skin.
#include "dynamics/definition/capsule.hpp"
#include "dynamics/definition/data.hpp"

namespace lissom {
namespace dynamics {
namespace {

/// A capsule in model space in the rest pose.
LimitSettings at_rest(const Skeleton& skeleton, LimitSettings collider) {
  const Matrix& matrix = skeleton.rest_matrices()[collider.bone.value];
  collider.a = transform_point(matrix, in_bone_units(skeleton, collider.bone, collider.a));
  collider.b = transform_point(matrix, in_bone_units(skeleton, collider.bone, collider.b));
  return collider;
}

/// The roots of hair and tails are meant to be under the skin. As in the solver's `beyond_buried`, a chain's
/// first bone counts only beyond four times the depth of its start.
LimitSettings thinned(const DynamicsData& data, LimitSettings collider) {
  const LimitSettings placed = at_rest(data.skeleton, collider);
  float deepest = 0;
  // Thinning for one body bares more of another's first bone, so it goes round twice.
  for (std::size_t i = 0; i < 2 * data.bodies.size(); ++i) {
    const Body& body = data.bodies[i % data.bodies.size()];
    if (body.record.radius < 0) continue;
    const Vec3 start = rest_point(data.skeleton, body, vec3_of(body.record.start));
    const Vec3 end = rest_point(data.skeleton, body, vec3_of(body.record.end));
    const bool is_first = body.parent == none;
    const float buried = is_first ? depth_in(placed, start) + body.record.radius : 0;
    for (int step = 16; step > 0; step -= is_first ? 1 : 4) {
      const float along = static_cast<float>(step) / 16;
      if (step < 16 && along * length(end - start) < 4 * (buried - deepest)) break;
      deepest = math::max(deepest, depth_in(placed, lerp(start, end, along)) + body.record.radius);
    }
  }
  collider.radius = math::max(collider.radius.value - deepest, 0.0F);
  return collider;
}

/// Lengthens a capsule as far as the joints of those `fitted` bones that hang from its own. A link would slip
/// into the notch between a thigh's and a shin's, and the knee would come through.
LimitSettings lengthened(const Skeleton& skeleton, LimitSettings capsule, std::span<const BoneIndex> fitted) {
  for (const BoneIndex bone : fitted) {
    if (bone.value >= skeleton.bone_count() || skeleton.bones()[bone.value].parent != capsule.bone) continue;
    const Vec3 joint = skeleton.bones()[bone.value].rest.translation * rest_scales(skeleton, capsule.bone);
    const Vec3 axis = normalized(capsule.b - capsule.a, {});
    capsule.a = capsule.a + axis * math::min(dot(joint - capsule.a, axis), 0.0F);
    capsule.b = capsule.b + axis * math::max(dot(joint - capsule.b, axis), 0.0F);
  }
  return capsule;
}

/// Allows for the bone to swing by its own length.
bool within_reach(const DynamicsData& data, const LimitSettings& collider, std::span<const float> reaches) {
  const LimitSettings placed = at_rest(data.skeleton, collider);
  const float swing = length(placed.b - placed.a);
  for (std::size_t i = 0; i < data.bodies.size(); ++i) {
    const Body& body = data.bodies[i];
    if (body.parent != none) continue;
    if (depth_in(placed, rest_point(data.skeleton, body, {})) + reaches[i] + swing > 0) return true;
  }
  return false;
}

/// For each body, the length of the longest line of bodies from it.
std::span<const float> reaches_of(const DynamicsData& data, Arena& temporary) {
  const auto reaches = temporary.array<float>(data.bodies.size());
  for (std::size_t i = reaches.size(); i-- > 0;) {
    const Body& body = data.bodies[i];
    reaches[i] += length(body.tip);
    if (body.parent != none) reaches[body.parent] = math::max(reaches[body.parent], reaches[i]);
  }
  return reaches;
}

bool is_carried_by_a_body(const DynamicsData& data, BoneIndex bone) {
  while (bone && find_body(data, bone) == none) bone = data.skeleton.bones()[bone.value].parent;
  return static_cast<bool>(bone);
}

void fit_nearby(const DynamicsData& data, ArenaList<LimitSettings>& colliders, Arena& temporary) {
  const Skeleton& skeleton = data.skeleton;
  const auto reaches = reaches_of(data, temporary);
  const auto fitted = temporary.array<std::optional<LimitSettings>>(skeleton.bone_count());
  if (temporary.failed()) return;
  float thickest = 0;
  for (const Skin& skin : skeleton.skins()) {
    for (const BoneIndex bone : skin.joints) {
      const Result<LimitSettings> capsule = fit_capsule(skeleton, bone);
      if (!capsule || is_carried_by_a_body(data, bone)) continue;
      fitted[bone.value] = *capsule;
      thickest = math::max(thickest, capsule->radius.value);
    }
  }
  // Fingers and eyes would cost time and catch hair.
  const float thinnest = thickest / 5;
  for (const std::optional<LimitSettings>& capsule : fitted) {
    if (!capsule || capsule->radius.value < thinnest || colliders.size() == max_dynamics_limits) continue;
    const LimitSettings collider = thinned(data, *capsule);
    if (collider.radius.value >= thinnest && within_reach(data, collider, reaches))
      colliders.push(temporary, collider);
  }
}

}  // namespace

Result<std::span<const LimitSettings>> with_fitted_colliders(const DynamicsData& data,
                                                             const DynamicsSettings& settings,
                                                             Arena& temporary) noexcept {
  ArenaList<LimitSettings> colliders;
  for (const LimitSettings& collider : settings.limits) colliders.push(temporary, collider);
  for (const BoneIndex bone : settings.fitted) {
    const Result<LimitSettings> capsule = fit_capsule(data.skeleton, bone);
    if (!capsule) return capsule.error();
    colliders.push(temporary, thinned(data, settings.links.empty()
                                                ? *capsule
                                                : lengthened(data.skeleton, *capsule, settings.fitted)));
  }
  if (settings.fit_nearby) fit_nearby(data, colliders, temporary);
  return std::span<const LimitSettings>(colliders.items());
}

}  // namespace dynamics

Result<LimitSettings> fit_capsule(const Skeleton& skeleton, BoneIndex bone, float thickness) noexcept {
  if (bone.value >= skeleton.bone_count())
    return Error(ErrorCode::bad_argument, "no such bone to fit a capsule to");
  const Bounds& bounds = skeleton.bones()[bone.value].bounds;
  if (bounds.empty()) {
    return Error(ErrorCode::bad_argument, "bone ", dynamics::name_of(skeleton, bone),
                 " moves no vertices, so there is nothing to fit a capsule to");
  }
  const auto [a, b, radius] = dynamics::capsule_in(bounds, dynamics::rest_scales(skeleton, bone));
  return LimitSettings{LimitShape::capsule, bone, a, b, radius * thickness};
}

}  // namespace lissom
