#include "graph/feet/warped_legs.hpp"

#include "base/arena.hpp"
#include "graph/controls/space.hpp"
#include "graph/controls/symmetry.hpp"
#include "skeleton/sides.hpp"

namespace lissom {
namespace {

constexpr Vec3 on_ground{1, 0, 1};

Vec3 joint_of_leg(const LegLanes::Numbers (&rows)[3], std::size_t lane) {
  return {rows[0][lane], rows[1][lane], rows[2][lane]};
}

Vec3 rest_place(const Skeleton& skeleton, CompactIndex bone) {
  return column(rest_matrix(skeleton, bone), 3);
}

/// Nearly `value` while that is small, and never as large as `limit`.
float eased(float value, float limit) {
  const float part = value / math::max(limit, 1e-12F);
  return value / std::sqrt(1 + part * part);
}

/// Shortens the way from a hip to its ankle, mostly by raising the ankle. The leg eases from the length that
/// it has into its `longest`, so that the knee does not snap.
Vec3 within_reach(Vec3 wanted, float animated, float longest) {
  const float distance = length(wanted);
  if (!(distance > animated)) return wanted;
  const float allowed = animated + eased(distance - animated, longest - animated);
  const float steepness = -wanted.y / distance;
  wanted.y += (distance - allowed) * steepness / math::max(steepness * steepness, 0.4F);
  return wanted * math::min(allowed / math::max(length(wanted), 1e-12F), 1.0F);
}

/// The lowest bone that is `upper` or above it, and is above `lower`.
CompactIndex raised_above(const Skeleton& skeleton, CompactIndex upper, CompactIndex lower) {
  while (upper && !is_above(skeleton, upper, lower)) upper = skeleton.parent(upper);
  return upper;
}

/// The bone on the centre line, above the hips, that carries the longest pair of limbs.
CompactIndex find_chest(NodeBuilder& builder, std::span<const WarpedLegs::Leg> legs) {
  const Skeleton& skeleton = builder.skeleton();
  Arena scratch(builder.allocator());
  const auto twins = scratch.array<CompactIndex>(skeleton.bone_count());
  const auto reaches = scratch.array<float>(skeleton.bone_count());
  if (scratch.failed()) {
    builder.error("", out_of_memory());
    return {};
  }
  find_twins(skeleton, any_axis, twins);
  CompactIndex chest;
  float best = 0;
  for (std::size_t i = skeleton.bone_count(); i-- > 0;) {
    const CompactIndex bone(i), parent = skeleton.parent(bone);
    if (!parent || twins[i] == bone) continue;
    const Vec3 above = rest_place(skeleton, parent);
    const float reach = reaches[i] + length(rest_place(skeleton, bone) - above);
    reaches[parent.value] = math::max(reaches[parent.value], reach);
    if (twins[parent.value] != parent || above.y <= rest_place(skeleton, legs[0].bones.hip).y ||
        is_above(skeleton, parent, legs[0].bones.hip))
      continue;
    // Plaits may be longer than arms.
    const std::string_view name = name_of(skeleton, bone).text;
    const bool is_arm = mentions(name, "arm") || mentions(name, "shoulder") || mentions(name, "clav");
    const float score = is_arm ? 100 * reach : reach;
    if (score <= best) continue;
    best = score;
    chest = parent;
  }
  return chest;
}

}  // namespace

void WarpedLegs::describe(Fields& fields) {
  fields.list({"feet", "Up to 8 ankle bones, for a rig whose legs it does not find."}, legs_,
              [&](Leg& leg) { fields.bone(this_item, leg.bones.ankle); });
}

bool WarpedLegs::choose_legs(NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  const auto refuse = [&](const Error& cause) {
    builder.error("feet", cause);
    return false;
  };
  const Result<RigLegs> found = find_legs(skeleton, builder.allocator());
  if (!found) return refuse(found.error());
  if (legs_.size() > leg_lanes)
    return refuse(Error(ErrorCode::over_limit, "it takes up to ", leg_lanes, " feet"));
  if (legs_.empty()) {
    if (found->count == 0) {
      return refuse(Error(ErrorCode::bad_input, "the skeleton has no pair of legs with a hip, a knee and an ",
                          R"(ankle; name the ankles under "feet")"));
    }
    legs_ = builder.array<Leg>(found->count);
    for (std::size_t i = 0; i < legs_.size(); ++i) legs_[i].bones = found->legs[i];
  }
  for (Leg& leg : legs_) {
    if (const Status whole = complete_leg(leg.bones, *found, skeleton); !whole) return refuse(whole.error());
  }
  return !legs_.empty();
}

void WarpedLegs::find_spine(NodeBuilder& builder, CompactIndex chest) {
  const Skeleton& skeleton = builder.skeleton();
  body_ = legs_[0].bones.hip;
  for (const Leg& leg : legs_) body_ = raised_above(skeleton, body_, leg.bones.hip);
  // Four legs carry the chest themselves.
  if (!chest && legs_.size() == 2) chest = find_chest(builder, legs_);
  if (chest && is_above(skeleton, chest, legs_[0].bones.hip)) {
    builder.error("chest", Error(ErrorCode::bad_input, "bone ", name_of(skeleton, chest),
                                 " carries the legs, so they cannot turn under it"));
  } else if (const CompactIndex both = chest ? raised_above(skeleton, body_, chest) : CompactIndex()) {
    body_ = both;
    spine_ = BonePath::to(chest, builder, body_);
  }
  if (body_) above_body_ = BonePath::to(skeleton.parent(body_), builder);
}

bool WarpedLegs::prepare(NodeBuilder& builder, CompactIndex chest) {
  const Skeleton& skeleton = builder.skeleton();
  if (!choose_legs(builder)) return false;
  leg_length_ = math::max(rest_length(skeleton, legs_[0].bones), 1e-6F);
  RigLeg all[leg_lanes];
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    Leg& leg = legs_[i];
    const RigLeg& bones = all[i] = leg.bones;
    const Vec3 hip = rest_place(skeleton, bones.hip), ankle = rest_place(skeleton, bones.ankle);
    const Vec3 toe = bones.toe ? rest_place(skeleton, bones.toe) : ankle;
    leg.home = (hip + toe - ankle) * on_ground;
    leg.is_loose = has_loose_foot(skeleton, bones);
    if (leg.is_loose) leg.above_loose_ankle = BonePath::to(skeleton.parent(bones.ankle), builder);
    rest_middle_ = rest_middle_ + hip * on_ground * (1 / static_cast<float>(legs_.size()));
  }
  find_spine(builder, chest);
  return solver_.prepare({all, legs_.size()}, builder);
}

Vec3 WarpedLegs::middle_of(const LegLanes& lanes) const {
  Vec3 total;
  for (std::size_t i = 0; i < legs_.size(); ++i) total = total + joint_of_leg(lanes.hip, i);
  return total * on_ground * (1 / static_cast<float>(legs_.size()));
}

bool WarpedLegs::measure(const PosePass& pass, Work& work) const {
  for (const Leg& leg : legs_) {
    if (!pass.pose.has(leg.bones.knee)) return false;
  }
  solver_.clear(work.lanes);
  solver_.read(pass, work.lanes, 0);
  measure_legs(work.lanes, legs_.size());
  const LegLanes& lanes = work.lanes;
  const ControlledPose pose(pass);
  work.middle = middle_of(lanes);
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    work.hips[i] = joint_of_leg(lanes.hip, i);
    work.ankles[i] = joint_of_leg(lanes.ankle, i);
    work.toes[i] = joint_of_leg(lanes.toe, i);
    if (!legs_[i].is_loose) continue;
    const BonePath& above = legs_[i].above_loose_ankle;
    const Transform local = pose.get(legs_[i].bones.ankle);
    work.loose_ankles[i] = {above.point_out(pose, local.translation),
                            above.orientation(pose).rotation * local.rotation};
  }
  return true;
}

void WarpedLegs::turn_hips(const PosePass& pass, Work& work, float angle) const {
  const ControlledPose pose(pass);
  Orientation parent = above_body_.orientation(pose);
  const auto turn = [&](CompactIndex bone, Quat by) {
    pose.rotate_to(bone, turned(parent.rotation, by, pose.get(bone).rotation));
    parent = parent.then(pose.get(bone));
  };
  turn(body_, axis_angle({0, 1, 0}, angle));
  const Quat back = axis_angle({0, 1, 0}, -angle / static_cast<float>(spine_.bones.size()));
  for (const CompactIndex bone : spine_.bones) turn(bone, back);
  solver_.read(pass, work.lanes, 0);
  measure_legs(work.lanes, legs_.size());
  work.hip_angle = angle;
}

/// Half of it is steady, and half follows the legs' spread. Following the tightest leg instead would jerk the
/// hips at every footfall.
float WarpedLegs::drop(const Work& work, std::span<const Vec3> to_ankles) const {
  constexpr float gain = 0.36F, deepest = 0.25F;
  if (!(work.spread > 0)) return 0;
  float growth = 0;
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    const Vec3 now = to_ankles[i] * on_ground, before = (work.ankles[i] - work.hips[i]) * on_ground;
    growth += dot(now, now) - dot(before, before);
  }
  growth /= static_cast<float>(legs_.size()) * leg_length_ * leg_length_;
  // A runner's legs spread furthest in the air, where they need no help.
  return math::clamp(gain * (work.spread + eased(growth, 1.6F * work.spread)), 0.0F, deepest) * leg_length_;
}

void WarpedLegs::reach(const PosePass& pass, Work& work) const {
  const ControlledPose pose(pass);
  LegLanes& lanes = work.lanes;
  const Quat foot_turn = axis_angle({0, 1, 0}, work.foot_angle),
             twist = axis_angle({0, 1, 0}, work.foot_angle - work.hip_angle);
  Vec3 hip_shift = body_ ? work.middle_goal - middle_of(lanes) : Vec3{}, to_ankles[leg_lanes];
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    to_ankles[i] = work.toe_goals[i] + rotate(foot_turn, work.ankles[i] - work.toes[i]) -
                   joint_of_leg(lanes.hip, i) - hip_shift;
  }
  if (body_) {
    hip_shift.y = -drop(work, to_ankles);
    pose.move_to(body_, pose.get(body_).translation + above_body_.vector_in(pose, hip_shift));
  }
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    const Vec3 wanted = to_ankles[i] - Vec3{0, hip_shift.y, 0};
    const Vec3 reached = within_reach(wanted, length(work.ankles[i] - work.hips[i]), lanes.furthest[i]);
    work.toe_goals[i] = work.toe_goals[i] + reached - wanted;
  }
  for (std::size_t lane = 0; lane < leg_lanes; ++lane) {
    const Vec3 shift =
        lane < legs_.size() ? work.toe_goals[lane] - joint_of_leg(lanes.toe, lane) - hip_shift : Vec3{};
    lanes.shift[0][lane] = shift.x;
    lanes.shift[1][lane] = shift.y;
    lanes.shift[2][lane] = shift.z;
    lanes.twist[lane] = twist.y / twist.w;
  }
  bend_legs(lanes, legs_.size());
  solver_.write(pass, lanes, 0);
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    if (!legs_[i].is_loose) continue;
    const BonePath& above = legs_[i].above_loose_ankle;
    const Transform& animated = work.loose_ankles[i];
    const Vec3 place = work.toe_goals[i] + rotate(foot_turn, animated.translation - work.toes[i]);
    pose.move_to(legs_[i].bones.ankle, above.point_in(pose, place));
    pose.rotate_to(legs_[i].bones.ankle,
                   conjugate(above.orientation(pose).rotation) * foot_turn * animated.rotation);
  }
}

void WarpedLegs::show(InspectPass& pass) const {
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    const CompactIndex bones[] = {legs_[i].bones.hip, legs_[i].bones.knee, legs_[i].bones.ankle};
    show_bones(pass, bones, static_cast<int>(i));
  }
}

}  // namespace lissom
