#include "graph/controls/limb.hpp"

#include "graph/controls/space.hpp"
#include "skeleton/sides.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

/// The sine of the bend below which a pose says little about which way its joint folds.
constexpr float nearly_straight = 0.15F;
/// Below this it says nothing.
constexpr float least_bend = 0.01F;

bool is_twist_bone(const Skeleton& skeleton, CompactIndex bone) {
  const std::string_view name = name_of(skeleton, bone).text;
  // Rigify names a limb's second half after its first.
  return mentions(name, "twist") || has_word(name, "roll") ||
         (name.starts_with("DEF-") && name.ends_with(".001"));
}

/// How far to reach for a target at `distance`, so that the joint does not snap straight.
float softened(float distance, float reach, float softness) {
  const float zone = reach * softness, beyond = distance - (reach - zone);
  if (beyond <= 0) return distance;
  return zone > 0 ? reach - zone * static_cast<float>(math::exp(-beyond / zone)) : reach;
}

bool is_even(Vec3 scale) {
  const float x = std::fabs(scale.x);
  return std::fabs(std::fabs(scale.y) - x) + std::fabs(std::fabs(scale.z) - x) <= 1e-4F * x;
}

/// The limb's plane, in the frame of its parent.
struct Bend {
  Vec3 along;  ///< The upper bone's direction.
  Vec3 fold;   ///< At right angles to it.
  float upper = 0, lower = 0;
  float cosine = 1, sine = 0;

  Vec3 lower_direction() const { return along * cosine + fold * sine; }
  Vec3 end() const { return along * upper + lower_direction() * lower; }

  void span(float distance) {
    // The law of cosines in factors, which keep their precision when the limb is almost straight or shut.
    const float open = math::max(0.0F, (upper + lower - distance) * (upper + lower + distance));
    const float shut = math::max(0.0F, (distance - upper + lower) * (distance + upper - lower));
    cosine = (shut - open) / (shut + open);
    sine = 2 * std::sqrt(open * shut) / (shut + open);
  }
};

/// Under uneven scale the lower bone's length changes as it turns, so the angle is found by halving.
void span_unevenly(Bend& bend, float distance, Vec3 along_inside, Vec3 fold_inside, float length_inside) {
  float shut = -1, open = 1;
  for (int i = 0; i < 24; ++i) {
    const float middle = (shut + open) / 2;
    const Vec3 direction = normalized(Vec3{middle, 1 - std::fabs(middle), 0});
    bend.cosine = direction.x;
    bend.sine = direction.y;
    bend.lower = length_inside / length(along_inside * bend.cosine + fold_inside * bend.sine);
    (length(bend.end()) < distance ? shut : open) = middle;
  }
}

}  // namespace

Quat roll_between(Vec3 from, Vec3 to, Vec3 axis) {
  const Vec3 halfway = from + to;
  const float square = dot(halfway, halfway);
  const Vec3 part = axis * (square < 1e-10F ? 1 : dot(cross(from, halfway), axis));
  return normalized(Quat{part.x, part.y, part.z, square / 2});
}

CompactIndex joint_above(const Skeleton& skeleton, CompactIndex bone) {
  if (!bone) return {};
  const CompactIndex parent = skeleton.parent(bone);
  CompactIndex joint = parent;
  while (joint && is_twist_bone(skeleton, joint)) joint = skeleton.parent(joint);
  return joint ? joint : parent;
}

void Limb::describe(Fields& fields, std::string_view end_doc) {
  fields.bone(required("bone", end_doc), end);
  fields.bone({"joint", "The elbow or knee. By default the bone's parent, passing over twist bones."}, joint);
  fields.bone({"root", "The shoulder or hip joint. By default the joint's parent, likewise."}, root);
}

bool Limb::find_joints(const Skeleton& skeleton) {
  if (!joint) joint = joint_above(skeleton, end);
  if (!root) root = joint_above(skeleton, joint);
  return root && joint;
}

bool Limb::prepare(NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  if (!find_joints(skeleton)) {
    builder.error("bone", Error(ErrorCode::bad_input, "bone ", name_of(skeleton, end),
                                " needs two bones above it; name the hand or the foot"));
    return false;
  }
  if (!require_above(builder, "joint", joint, end) || !require_above(builder, "root", root, joint))
    return false;
  const auto at = [&](CompactIndex bone) { return column(rest_matrix(skeleton, bone), 3); };
  if (at(root) == at(joint) || at(joint) == at(end)) {
    builder.warn("bone",
                 Error(ErrorCode::bad_input, "the limb of ", name_of(skeleton, end),
                       R"( has a bone of no length, so it cannot bend; name its "joint" and "root")"));
  }
  fit(skeleton, BonePath::to(end, builder));
  return true;
}

void Limb::fit(const Skeleton& skeleton, BonePath path) {
  whole = path;
  above = whole.above(root);
  upper = {whole.above(joint).bones.subspan(above.bones.size())};
  lower = {whole.without_last().bones.subspan(above.bones.size() + upper.bones.size())};

  const auto at = [&](CompactIndex bone) { return column(rest_matrix(skeleton, bone), 3); };
  const Vec3 along = normalized(at(joint) - at(root));
  Vec3 folds = across(normalized(at(end) - at(joint)), along);
  rest_bend = length(folds);
  // A straight leg folds backwards, and a straight arm forwards.
  // A knee that is nearly straight may be bent mostly sideways, which says nothing of its hinge.
  if (!(rest_bend > (is_knee ? nearly_straight : least_bend))) {
    const Vec3 down = skeleton.data().to_host.direction({0, -1, 0});
    folds = normalized(
        across(skeleton.forward() * (is_knee || dot(along, down) > 0.9F ? -1.0F : 1.0F), along), down);
  }
  fold = normalized(transform_vector(inverse(rest_matrix(skeleton, skeleton.parent(joint))), folds));
}

void Limb::reach(const ControlledPose& pose, const LimbGoal& goal) const {
  if (!pose.has(joint)) return;
  const Transform top = pose.get(root), middle = pose.get(joint);
  const Vec3 lower_inside = lower.point_out(pose, pose.get(end).translation) - middle.translation;
  const Vec3 upper_bone = upper.point_out(pose, middle.translation) - top.translation;
  const Vec3 lower_bone = upper.vector_out(pose, lower_inside);
  const Vec3 to_target = goal.target - top.translation, to_pole = goal.pole - top.translation;
  const float distance = length(to_target);

  Bend bend{.upper = length(upper_bone), .lower = length(lower_bone)};
  if (!(bend.upper * bend.lower > 1e-16F && distance < 1e15F)) return;
  bend.along = upper_bone * (1 / bend.upper);
  const Vec3 side = across(lower_bone * (1 / bend.lower), bend.along);
  const float was_bent = length(side);

  bool even = true;
  for (const CompactIndex bone : upper.bones) even = even && is_even(pose.get(bone).scale);
  const Vec3 along_inside = even ? Vec3{} : upper.vector_in(pose, bend.along);
  if (!even) bend.lower = length(lower_inside) / length(along_inside);
  const float spanned = softened(distance, bend.upper + bend.lower, goal.softness);
  bend.span(spanned);

  bend.fold = side;
  const bool follows_hinge = is_knee && dot(lower_bone, bend.along) > 0;
  if (was_bent < nearly_straight || follows_hinge) {
    const Vec3 natural =
        normalized(across(upper.vector_out(pose, fold), bend.along), perpendicular(bend.along));
    const Vec3 hint = goal.has_pole && !(rest_bend > least_bend)
                          ? normalized(across(-to_pole, bend.along), natural)
                          : natural;
    // Only bend that is added leans on the hint, so a target where the end already is changes nothing.
    const float added = math::max(1e-4F, (bend.cosine < 0 ? 1 : bend.sine) - was_bent);
    // A knee that is past straight is turned back if its rest pose shows the hinge, and is otherwise
    // believed.
    const float past = math::max(-dot(side, natural), 0.0F) / nearly_straight;
    const float share = !follows_hinge                ? 1 - was_bent / nearly_straight
                        : rest_bend > nearly_straight ? 1 + past
                                                      : 1 - past;
    bend.fold = across(side + hint * (added * math::max(share, 0.0F)), bend.along);
  }
  bend.fold = normalized(bend.fold, perpendicular(bend.along));
  if (!even)
    span_unevenly(bend, spanned, along_inside, upper.vector_in(pose, bend.fold), length(lower_inside));

  const Vec3 reached = normalized(bend.end(), bend.fold), axis = normalized(to_target, reached);
  Quat swing = rotation_between(reached, axis);
  if (goal.has_pole) {
    const Vec3 points = rotate(swing, cross(reached, cross(bend.along, bend.fold)));
    const Vec3 wanted = across(normalized(to_pole, axis), axis);
    if (dot(wanted, wanted) > 1e-8F) swing = roll_between(points, normalized(wanted), axis) * swing;
  }
  const Quat hinge = rotation_between(lower_inside, upper.vector_in(pose, bend.lower_direction()));
  pose.rotate_to(joint, hinge * middle.rotation, goal.weight);
  pose.rotate_to(root, swing * top.rotation, goal.weight);

  if (goal.stretch > 1 && distance > spanned) {
    const float factor = math::min(distance / spanned, goal.stretch);
    for (const CompactIndex bone : whole.bones.subspan(above.bones.size() + 1))
      pose.move_to(bone, pose.get(bone).translation * factor, goal.weight);
  }
}

void Limb::show(InspectPass& pass, int index) const {
  const CompactIndex bones[] = {root, joint, end};
  show_bones(pass, bones, index);
}

}  // namespace lissom
