#include "graph/feet/leg_solver.hpp"

#include <algorithm>

namespace lissom {
namespace {

std::int32_t place_in_pose(std::size_t bone) {
  return static_cast<std::int32_t>(bone / BoneGroup::width * (sizeof(BoneGroup) / sizeof(float)) +
                                   bone % BoneGroup::width);
}

/// The same turn as seen through scales of those signs; twice gives it back.
Quat through_mirror(Quat q, Vec3 signs) {
  return {q.x * signs.y * signs.z, q.y * signs.x * signs.z, q.z * signs.x * signs.y, q.w};
}

LISSOM_INLINE Quat rotation_in_lane(const LegLanes::Numbers (&rows)[4], std::size_t lane) {
  return {rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]};
}

}  // namespace

std::span<const LegSolver::Link> LegSolver::links(CompactIndex above, CompactIndex bone,
                                                  NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  const std::span<const CompactIndex> path = BonePath::to(bone, builder).bones;
  const std::span<Link> all = builder.array<Link>(path.size());
  std::size_t first = 0;
  Vec3 signs{1, 1, 1};
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = {path[i], signs != Vec3{1, 1, 1}, signs};
    const Vec3 scale = rest_pose(skeleton).scale(path[i]);
    signs = signs *
            Vec3{std::copysign(1.0F, scale.x), std::copysign(1.0F, scale.y), std::copysign(1.0F, scale.z)};
    if (path[i] == above) first = i + 1;
  }
  return all.subspan(first);
}

bool LegSolver::prepare(std::span<const RigLeg> legs, NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  limbs_ = builder.array<Chain>(legs.size());
  if (limbs_.empty()) return false;
  CompactIndex pelvis = legs[0].hip;
  for (const RigLeg& leg : legs) {
    while (pelvis && !is_above(skeleton, pelvis, leg.hip)) pelvis = skeleton.parent(pelvis);
  }
  trunk_ = links({}, pelvis, builder);

  bool is_plain = true;
  CompactIndex last(0);
  for (std::size_t i = 0; i < legs.size(); ++i) {
    Chain& chain = limbs_[i] = {legs[i]};
    const RigLeg& leg = chain.leg;
    chain.is_loose = !is_above(skeleton, leg.knee, leg.ankle);
    chain.joints[0] = links(pelvis, leg.hip, builder);
    chain.joints[1] = links(leg.hip, leg.knee, builder);
    if (chain.is_loose) {
      const std::span<const Link> to_knee = links({}, leg.knee, builder);
      RigidFrame knee;
      for (const Link& link : to_knee) descend(knee, link, rest_pose(skeleton));
      chain.loose_ankle =
          rotate(conjugate(knee.rotation), column(rest_matrix(skeleton, leg.ankle), 3) - knee.position) *
          (1 / math::max(knee.size, 1e-12F));
      chain.above_loose_ankle = BonePath::to(skeleton.parent(leg.ankle), builder);
      chain.rides_pelvis = is_above(skeleton, pelvis, leg.ankle);
    } else {
      chain.joints[2] = links(leg.knee, leg.ankle, builder);
      chain.joints[3] = links(leg.ankle, leg.toe, builder);
    }
    if (chain.joints[0].empty() || chain.joints[1].empty()) return false;
    for (const std::span<const Link> joint : chain.joints) {
      is_plain = is_plain && joint.size() == 1 && !joint[0].is_mirrored;
      if (is_plain) last = math::max(last, joint[0].bone);
    }
  }
  for (std::size_t lane = 0; lane < leg_lanes; ++lane) {
    // A spare lane repeats the first leg.
    const std::size_t leg = lane < legs.size() ? lane : 0;
    for (std::size_t joint = 0; joint < 4; ++joint) {
      folded_places_.joints[joint][lane] = place_in_pose(4 * leg + joint);
      if (is_plain) places_.joints[joint][lane] = place_in_pose(limbs_[leg].joints[joint][0].bone.value);
    }
  }
  if (is_plain) last_bone_ = last;

  Work work;
  find_pelvis(rest_pose(skeleton), rest_pose(skeleton), work);
  measure_folded(rest_pose(skeleton), rest_pose(skeleton), work);
  for (std::size_t lane = 0; lane < leg_lanes; ++lane) {
    const auto direction = [&](const LegLanes::Numbers(&rows)[3]) {
      return normalized(Vec3{rows[0][lane], rows[1][lane], rows[2][lane]});
    };
    const Vec3 thigh = direction(work.lanes.thigh), bent = cross(thigh, direction(work.lanes.shin));
    // A leg that rests straight folds backwards.
    const Vec3 back =
        rotate(conjugate(rotation_in_lane(work.lanes.thigh_rotation, lane)), -skeleton.forward());
    const Vec3 hinge = normalized(length(bent) > 0.15F ? bent : cross(thigh, back), perpendicular(thigh));
    places_.hinge[0][lane] = hinge.x;
    places_.hinge[1][lane] = hinge.y;
    places_.hinge[2][lane] = hinge.z;
  }
  return true;
}

LISSOM_INLINE void LegSolver::descend(RigidFrame& frame, const Link& link, ConstPoseView pose) {
  Vec3 offset = pose.translation(link.bone) * frame.size;
  Quat rotation = pose.rotation(link.bone);
  if (link.is_mirrored) {
    offset = offset * link.signs;
    rotation = through_mirror(rotation, link.signs);
  }
  frame.size *= std::fabs(pose.scale(link.bone).x);
  // The bones at the top of a rig are seldom turned.
  const bool is_upright = frame.rotation.x == 0 && frame.rotation.y == 0 && frame.rotation.z == 0;
  frame.position = frame.position + (is_upright ? offset : rotate(frame.rotation, offset));
  frame.rotation = is_upright ? rotation : frame.rotation * rotation;
}

LISSOM_INLINE void LegSolver::find_pelvis(ConstPoseView pose, ConstPoseView rest, Work& work) const {
  RigidFrame frame;
  for (const Link& link : trunk_) {
    if (&link == &trunk_.back()) work.above_pelvis = frame;
    descend(frame, link, pose.has(link.bone) ? pose : rest);
  }
  work.pelvis = frame;
}

/// Folds twist bones, scales and mirroring into four joints for each leg.
void LegSolver::measure_folded(ConstPoseView pose, ConstPoseView rest, Work& work) const {
  BoneGroup groups[group_count(4 * leg_lanes)];
  const PoseView folded(groups, 4 * leg_lanes);
  for (std::size_t leg = 0; leg < limbs_.size(); ++leg) {
    float size = 1;
    for (std::size_t joint = 0; joint < 4; ++joint) {
      RigidFrame frame{.size = size};
      if (joint == 2) frame.position = limbs_[leg].loose_ankle * size;
      for (const Link& link : limbs_[leg].joints[joint])
        descend(frame, link, pose.has(link.bone) ? pose : rest);
      size = frame.size;
      folded.set(CompactIndex(4 * leg + joint), {frame.position, frame.rotation});
    }
  }
  measure_legs(groups, folded_places_, work.pelvis, work.lanes);
}

void LegSolver::measure(const PosePass& pass, Work& work) const {
  work.is_plain = pass.pose.has(last_bone_);
  const ConstPoseView rest = work.is_plain ? ConstPoseView(pass.pose) : rest_pose(pass.skeleton());
  find_pelvis(pass.pose, rest, work);
  if (work.is_plain) return measure_legs(pass.pose.groups(), places_, work.pelvis, work.lanes);
  measure_folded(pass.pose, rest, work);
}

void LegSolver::write_folded(const PosePass& pass, const Work& work, std::size_t leg) const {
  const Chain& chain = limbs_[leg];
  const ControlledPose pose(pass);
  for (std::size_t joint = 0; joint < 4; ++joint) {
    const std::span<const Link> path = chain.joints[joint];
    if (path.empty() || !pose.has(path.back().bone)) continue;
    RigidFrame carriers;
    for (const Link& carrier : path.first(path.size() - 1)) descend(carriers, carrier, pass.pose);
    const Link& link = path.back();
    const Quat own = conjugate(carriers.rotation) * rotation_in_lane(work.lanes.rotations[joint], leg);
    pose.rotate_to(link.bone, through_mirror(own, link.signs));
  }
}

void LegSolver::bend(const PosePass& pass, Work& work, float drop, unsigned moved) const {
  LegLanes& lanes = work.lanes;
  if (drop > 0 && !trunk_.empty() && pass.pose.has(trunk_.back().bone) && work.above_pelvis.size > 1e-12F) {
    const Link& pelvis = trunk_.back();
    const Vec3 down = rotate(conjugate(work.above_pelvis.rotation), {0, -drop / work.above_pelvis.size, 0});
    pass.pose.set_translation(pelvis.bone, pass.pose.translation(pelvis.bone) + down * pelvis.signs);
    for (float& rise : lanes.shift[1]) rise += drop;
  } else {
    drop = 0;
  }
  bend_legs(places_, work.pelvis, lanes);
  for (std::size_t leg = 0; leg < limbs_.size(); ++leg) {
    if ((moved >> leg & 1) == 0) continue;
    const Chain& chain = limbs_[leg];
    // The ankle's rotation is made from all the others. It has no length if the goal is opposite the leg.
    const Quat ankle = rotation_in_lane(lanes.rotations[2], leg);
    if (!(std::fabs(dot(ankle, ankle) - 1) < 1e-3F)) continue;
    if (work.is_plain) {
      pass.pose.set_rotation(chain.leg.hip, rotation_in_lane(lanes.rotations[0], leg));
      pass.pose.set_rotation(chain.leg.knee, rotation_in_lane(lanes.rotations[1], leg));
      pass.pose.set_rotation(chain.leg.ankle, ankle);
      pass.pose.set_rotation(chain.leg.toe, rotation_in_lane(lanes.rotations[3], leg));
      continue;
    }
    write_folded(pass, work, leg);
    if (!chain.is_loose) continue;
    const ControlledPose pose(pass);
    const Vec3 shift{lanes.shift[0][leg], lanes.shift[1][leg] - (chain.rides_pelvis ? 0 : drop),
                     lanes.shift[2][leg]};
    pose.move_to(chain.leg.ankle,
                 pose.get(chain.leg.ankle).translation + chain.above_loose_ankle.vector_in(pose, shift));
  }
}

}  // namespace lissom
