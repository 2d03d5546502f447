#include "graph/body/reach.hpp"

namespace lissom::body_ik {
namespace {

/// A hand may move this many times as fast as its target, and this many limb lengths a second more. That only
/// binds where the target passes through the shoulder, or behind the cone.
constexpr float swing_gain = 1.1F, swing_speed = 1;
/// How far a knee follows the foot's heading, and not the hips'.
constexpr float foot_share = 0.7F;

/// Carries a vector at right angles to one unit direction along the shortest arc to another.
Vec3 carried_along(Vec3 vector, Vec3 from, Vec3 to) {
  return vector - (from + to) * (dot(vector, to) / math::max(1 + dot(from, to), 1e-4F));
}

/// The unit direction nearest to `wanted` that is no further than `chord` from `last`.
Vec3 towards(Vec3 last, Vec3 wanted, float chord) {
  if (!(length(wanted - last) > chord)) return wanted;
  const float cosine = 1 - chord * chord / 2,
              sine = chord * std::sqrt(math::max(1 - chord * chord / 4, 0.0F));
  return normalized(last * cosine + normalized(across(wanted, last), perpendicular(last)) * sine);
}

/// From the root to the tip, at that bend. Past a straight line it is `otherwise`, a cosine.
float distance_at(const LimbShape& shape, const Cone& bend, float otherwise) {
  const float x = shape.tip_x, y = shape.tip_y;
  const float along = x * bend.sine + y * bend.cosine > 0 ? x * bend.cosine - y * bend.sine
                                                          : otherwise * std::sqrt(x * x + y * y);
  return std::sqrt(math::max(shape.upper * (shape.upper + 2 * along) + dot(shape.tip, shape.tip), 0.0F));
}

/// The lower bone's direction that puts the tip at that distance from the root.
Vec3 lower_for(const LimbShape& shape, float distance) {
  const float x = shape.tip_x, y = shape.tip_y, square = x * x + y * y;
  const float along =
      (distance * distance - shape.upper * shape.upper - dot(shape.tip, shape.tip)) / (2 * shape.upper);
  const float aside = std::sqrt(math::max(square - along * along, 0.0F));
  const Vec3 bent =
      normalized(shape.along * (along * x + aside * y) + shape.fold * (aside * x - along * y), shape.lower);
  return lerp(shape.lower, bent, math::saturate(std::fabs(distance - shape.animated) / shape.doubt));
}

/// The cone widens to hold the animation, which has the limb along `was`, and a foot that only stays.
Cone cone_of(const RigLimb& limb, const GoalWork& wish, Vec3 was) {
  Cone cone = limb.cone;
  if (const float cosine = math::lerp(math::min(dot(was, limb.centre), cone.cosine), -1, wish.firmness);
      cosine < cone.cosine) {
    cone.cosine = cosine;
    cone.sine = std::sqrt(math::max(1 - cosine * cosine, 0.0F));
  }
  return cone;
}

}  // namespace

void measure_limb(const Goal& goal, const ControlledPose& pose, const JointWork& parent, GoalWork& wish) {
  const RigLimb& limb = *goal.limb;
  LimbShape& shape = wish.limb;
  const Vec3 middle = goal.upper.point_out(pose, pose.get(limb.joint).translation);
  Vec3 end = goal.carriers.point_out(pose, pose.get(limb.end).translation);
  shape.end = limb.is_loose ? end : transform_point(parent.matrix, end);
  wish.animated = goal.has_tip ? goal.path.point_out(pose, goal.offset) : shape.end;
  Vec3 tip = end;
  if (limb.is_loose || goal.has_tip) {
    const Matrix inwards = inverse(parent.matrix);
    end = transform_point(inwards, shape.end);
    tip = transform_point(inwards, lerp(wish.animated, shape.end, wish.grip));
  }
  shape.parent = parent.orientation.rotation;
  shape.carried = (limb.is_loose ? Quat{} : shape.parent) * goal.carriers.orientation(pose).rotation;
  shape.top = pose.get(limb.root).translation;
  shape.upper = math::max(length(middle - shape.top), 1e-9F);
  shape.along = (middle - shape.top) * (1 / shape.upper);
  shape.lower = normalized(end - middle, shape.along);
  shape.tip = tip - middle;

  // The animation's plane is kept if it is clearly bent, and not backwards. Otherwise the rig's is used.
  const Vec3 side = across(shape.lower, shape.along);
  const Vec3 natural = normalized(across(goal.upper.vector_out(pose, limb.fold), shape.along));
  const float sine = length(side);
  const Vec3 animated_fold = sine > 1e-6F ? side * (1 / sine) : natural;
  const float trust = math::saturate((dot(shape.lower, shape.along) < 0 ? 1 : sine) * 6 - 0.6F) *
                      math::saturate(dot(animated_fold, natural) * 2 + 1.4F);
  shape.fold = normalized(lerp(natural, animated_fold, trust), natural);
  shape.hinge = cross(shape.along, shape.fold);
  shape.tip_x = dot(shape.tip, shape.lower);
  shape.tip_y = dot(shape.tip, cross(shape.hinge, shape.lower));

  shape.animated = length(shape.reach());
  shape.longest = distance_at(shape, limb.least_bend, 1);
  shape.shortest = math::min(distance_at(shape, limb.most_bend, -1), shape.animated);
  const float wrong =
      length(shape.fold * sine - side) - 2 * math::min(dot(shape.tip, shape.fold), 0.0F) / shape.longest;
  shape.doubt = shape.longest * (wrong * wrong / 8 + 1e-6F);
}

Vec3 shortfall(const GoalWork& wish, const JointWork& parent) {
  const LimbShape& shape = wish.limb;
  const Vec3 wanted = transform_point(inverse(parent.matrix), wish.tip_place()) - shape.top;
  const float distance = math::max(length(wanted), 1e-9F);
  const float allowed = math::clamp(distance, shape.shortest, shape.longest);
  return transform_vector(parent.matrix, wanted * (allowed / distance - 1));
}

Vec3 shortfall(const RigLimb& limb, const GoalWork& wish, const JointWork& parent) {
  const LimbShape& shape = wish.limb;
  const Vec3 wanted = transform_point(inverse(parent.matrix), wish.tip_place()) - shape.top;
  const Vec3 was = normalized(shape.reach(), limb.centre);
  const Vec3 direction = cone_of(limb, wish, was).clamp(normalized(wanted, was), limb.centre);
  const float distance = math::clamp(length(wanted), shape.shortest, shape.longest);
  return transform_vector(parent.matrix, direction * distance - wanted);
}

void reach(const Goal& goal, const GoalWork& wish, const Pole& pole, const JointWork& parent, Pace pace,
           GoalHistory& history, const ControlledPose& pose) {
  const RigLimb& limb = *goal.limb;
  const LimbShape& shape = wish.limb;
  const Matrix inwards = inverse(parent.matrix);
  const Vec3 animated = shape.reach(), was = normalized(animated, limb.centre);
  const Vec3 wanted = lerp(animated, transform_point(inwards, wish.tip_place()) - shape.top, wish.hold);
  const float distance = math::clamp(length(wanted), shape.shortest * (1 - wish.firmness / 2), shape.longest);
  const float departure = math::saturate(length(wanted - animated) / shape.longest);

  const Cone cone = cone_of(limb, wish, was);
  const float step = pace.kind == Pace::Kind::limited
                         ? swing_gain * length(wanted - history.reach) + swing_speed * pace.dt * shape.longest
                         : largest_value;
  const float nearer = math::clamp(length(history.reach), shape.shortest, distance);
  Vec3 direction = cone.clamp(normalized(wanted, was), limb.centre);
  direction = cone.clamp(towards(history.direction, direction, step / (nearer * (1 - wish.firmness) + 1e-9F)),
                         limb.centre);

  // The hinge is carried by way of the cone's centre, so that it can only flip where the limb cannot go.
  Vec3 hinge = carried_along(across(shape.hinge, was), was, limb.centre);
  if (limb.preferred_hinge != Vec3{}) hinge = lerp(hinge, limb.preferred_hinge, departure);
  hinge = carried_along(hinge, limb.centre, direction);
  if (limb.planted) {
    const Quat with_foot = conjugate(parent.orientation.rotation) * wish.turn * shape.parent;
    hinge =
        lerp(hinge, across(rotate(with_foot, across(shape.hinge, was)), direction), foot_share * wish.grip);
  }
  if (pole.strength > 0) {
    const Vec3 to_pole = transform_point(inwards, pole.place) - shape.top;
    // The joint turns by less than a right angle from where it would point, so it never folds backwards.
    const Vec3 asked = no_longer_than(cross(to_pole, direction) * (20 / shape.longest), 1);
    hinge = normalized(hinge);
    hinge = lerp(hinge, asked + hinge * math::max(-1.1F * dot(asked, hinge), 0.01F), pole.strength);
  }
  hinge = normalized(across(hinge, direction), perpendicular(direction));
  if (pace.kind == Pace::Kind::limited) {
    // What the animation does to the hinge is not held back.
    const Vec3 last = normalized(carried_along(history.hinge, history.direction, direction), hinge);
    hinge =
        towards(last, hinge,
                2 * (history.moved + swing_speed * pace.dt + length(shape.hinge - history.animated_hinge)));
  }
  if (pace.kind == Pace::Kind::same) {
    direction = history.direction;
    hinge = history.hinge;
  }
  history.reach = wanted;
  history.direction = direction;
  history.hinge = hinge;
  history.animated_hinge = shape.hinge;

  const Quat bend = rotation_between(shape.lower, lower_for(shape, distance));
  const Vec3 bent = shape.along * shape.upper + rotate(bend, shape.tip);
  Quat swing = rotation_between(bent, direction);
  swing = roll_between(normalized(across(rotate(swing, shape.hinge), direction), hinge), hinge, direction) *
          swing;
  pose.rotate_to(limb.joint,
                 turned(goal.upper.orientation(pose).rotation, bend, pose.get(limb.joint).rotation));
  pose.rotate_to(limb.root, swing * pose.get(limb.root).rotation);

  Quat carried = parent.orientation.rotation * swing * bend * conjugate(shape.parent) * shape.carried;
  if (limb.is_loose) {
    const Vec3 tip = transform_point(parent.matrix, shape.top + rotate(swing, bent));
    pose.move_to(limb.end, goal.carriers.point_in(pose, tip));
    carried = goal.carriers.orientation(pose).rotation;
  }
  if (wish.grip > 0)
    pose.rotate_to(limb.end, conjugate(carried) * wish.turn * shape.carried * pose.get(limb.end).rotation,
                   wish.grip);
}

}  // namespace lissom::body_ik
