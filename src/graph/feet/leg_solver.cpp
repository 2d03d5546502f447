#include "graph/feet/leg_solver.hpp"

#include <algorithm>

namespace lissom {
namespace {

constexpr std::size_t floats_in_a_group = sizeof(BoneGroup) / sizeof(float);

/// In lengths from the ankle to the toe joint.
constexpr float heel_behind_ankle = 0.35F;

/// The same turn as seen through scales of those signs; twice gives it back.
Quat through_mirror(Quat q, Vec3 signs) {
  return {q.x * signs.y * signs.z, q.y * signs.x * signs.z, q.z * signs.x * signs.y, q.w};
}

Quat rotation_in_lane(const LegLanes::Numbers (&rows)[4], std::size_t lane) {
  return {rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]};
}

/// Copies one lane's numbers from that many rows, which are as far apart in a joint as in a bone group.
template <std::size_t... Row>
LISSOM_INLINE void copy_lane(const float* from, float* to, std::index_sequence<Row...> /*rows*/) {
  ((to[Row * leg_lanes] = from[Row * leg_lanes]), ...);
}

template <std::size_t Rows>
LISSOM_INLINE void copy_joints(const auto& each) {
  each(0, std::make_index_sequence<Rows>());
  each(1, std::make_index_sequence<Rows>());
  each(2, std::make_index_sequence<Rows>());
  each(3, std::make_index_sequence<Rows>());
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
    const std::size_t place =
        path[i].value / BoneGroup::width * floats_in_a_group + path[i].value % BoneGroup::width;
    all[i] = {path[i], signs != Vec3{1, 1, 1}, static_cast<std::uint32_t>(place), signs};
    const Vec3 scale = rest_pose(skeleton).scale(path[i]);
    signs = signs *
            Vec3{std::copysign(1.0F, scale.x), std::copysign(1.0F, scale.y), std::copysign(1.0F, scale.z)};
    if (path[i] == above) first = i + 1;
  }
  return all.subspan(first);
}

LISSOM_INLINE LegSolver::Frame LegSolver::local(const Link& link, ConstPoseView pose) {
  Frame frame{pose.rotation(link.bone), pose.translation(link.bone), std::fabs(pose.scale(link.bone).x)};
  if (link.is_mirrored) {
    frame.position = frame.position * link.signs;
    frame.rotation = through_mirror(frame.rotation, link.signs);
  }
  return frame;
}

LegSolver::Frame LegSolver::fold(std::span<const Link> path, ConstPoseView pose, ConstPoseView rest) {
  Frame frame;
  for (const Link& link : path) frame = frame.then(local(link, pose.has(link.bone) ? pose : rest));
  return frame;
}

/// The same, where the pose has all the bones and none is mirrored.
LISSOM_INLINE LegSolver::Frame LegSolver::fold_plain(std::span<const Link> path, const float* pose) {
  const auto bone = [&](const Link& link) {
    const float* at = pose + link.place;
    const auto row = [&](std::size_t index) { return at[index * BoneGroup::width]; };
    return Frame{{row(0), row(1), row(2), row(3)}, {row(4), row(5), row(6)}, row(7)};
  };
  Frame frame = bone(path[0]);
  for (const Link& link : path.subspan(1)) {
    const Frame next = bone(link);
    // The bones at the top of a rig are seldom turned.
    const Vec3 axis{frame.rotation.x, frame.rotation.y, frame.rotation.z};
    frame = dot(axis, axis) > 0
                ? frame.then(next)
                : Frame{next.rotation, frame.position + next.position * frame.size, frame.size * next.size};
  }
  return frame;
}

LISSOM_INLINE void LegSolver::store(const Frame& frame, LegLanes::Joint& joint, std::size_t lane) {
  joint.rotation[0][lane] = frame.rotation.x;
  joint.rotation[1][lane] = frame.rotation.y;
  joint.rotation[2][lane] = frame.rotation.z;
  joint.rotation[3][lane] = frame.rotation.w;
  joint.offset[0][lane] = frame.position.x;
  joint.offset[1][lane] = frame.position.y;
  joint.offset[2][lane] = frame.position.z;
  joint.size[lane] = frame.size;
}

bool LegSolver::prepare(std::span<const RigLeg> legs, NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  chains_ = builder.array<Chain>(legs.size());
  if (chains_.empty()) return false;
  CompactIndex pelvis = legs[0].hip;
  for (const RigLeg& leg : legs) {
    while (pelvis && !is_above(skeleton, pelvis, leg.hip)) pelvis = skeleton.parent(pelvis);
  }
  trunk_ = links({}, pelvis, builder);

  bool is_plain = !trunk_.empty() && std::none_of(trunk_.begin(), trunk_.end(),
                                                  [](const Link& link) { return link.is_mirrored; });
  CompactIndex last(0);
  for (std::size_t i = 0; i < legs.size(); ++i) {
    Chain& chain = chains_[i];
    const RigLeg& leg = chain.leg = legs[i];
    chain.is_loose = has_loose_foot(skeleton, leg);
    chain.joints[0] = links(pelvis, leg.hip, builder);
    chain.joints[1] = links(leg.hip, leg.knee, builder);
    if (chain.is_loose) {
      chain.to_knee = links({}, leg.knee, builder);
      chain.to_ankle = links({}, leg.ankle, builder);
      chain.above_loose_ankle = BonePath::to(skeleton.parent(leg.ankle), builder);
    } else {
      chain.joints[2] = links(leg.knee, leg.ankle, builder);
      chain.joints[3] = links(leg.ankle, leg.toe, builder);
    }
    for (std::size_t joint = 0; joint < 4 && is_plain; ++joint) {
      is_plain = chain.joints[joint].size() == 1 && !chain.joints[joint][0].is_mirrored;
      if (!is_plain) break;
      chain.places[joint] = chain.joints[joint][0].place;
      last = math::max(last, chain.joints[joint][0].bone);
    }
  }
  if (is_plain) last_bone_ = last;
  find_shape(skeleton);
  return true;
}

void LegSolver::find_shape(const Skeleton& skeleton) {
  LegLanes lanes;
  clear(lanes);
  read_folded({}, rest_pose(skeleton), lanes, 0);
  measure_legs(lanes, chains_.size());
  for (std::size_t lane = 0; lane < leg_lanes; ++lane) {
    const std::size_t leg = lane % chains_.size();
    const auto direction = [&](const LegLanes::Numbers(&rows)[3]) {
      return normalized(Vec3{rows[0][leg], rows[1][leg], rows[2][leg]});
    };
    const Vec3 thigh = direction(lanes.thigh), bent = cross(thigh, direction(lanes.shin));
    // A leg that rests straight folds backwards.
    const Vec3 back = rotate(conjugate(rotation_in_lane(lanes.thigh_rotation, leg)), -skeleton.forward());
    const Vec3 hinge = normalized(length(bent) > 0.15F ? bent : cross(thigh, back), perpendicular(thigh));
    // The heel is behind the ankle and level with the toe joint. A foot that rests steeply has it in the air.
    const Vec3 foot{lanes.toe[0][leg] - lanes.ankle[0][leg], 0, lanes.toe[2][leg] - lanes.ankle[2][leg]};
    const float depth = math::clamp(lanes.ankle[1][leg] - lanes.toe[1][leg], 0.0F, length(foot));
    const Quat turn =
        rotation_in_lane(lanes.thigh_rotation, leg) * rotation_in_lane(lanes.foot_rotation, leg);
    const Vec3 heel = rotate(conjugate(turn), foot * -heel_behind_ankle - Vec3{0, depth, 0}) *
                      (1 / math::max(lanes.length[leg], 1e-6F));
    const auto put = [&](Vec3 vector, LegLanes::Numbers(&rows)[3]) {
      rows[0][lane] = vector.x;
      rows[1][lane] = vector.y;
      rows[2][lane] = vector.z;
    };
    put(hinge, shape_.hinge);
    put(heel, shape_.heel);
  }
}

bool LegSolver::moves_bones() const {
  return std::any_of(chains_.begin(), chains_.end(), [](const Chain& chain) { return chain.is_loose; });
}

/// Folds twist bones, mirroring and what the LOD has dropped into four joints for each leg.
void LegSolver::read_folded(ConstPoseView pose, ConstPoseView rest, LegLanes& lanes,
                            std::size_t first) const {
  const auto folded = [&](std::span<const Link> path) { return fold(path, pose, rest); };
  const Frame pelvis = folded(trunk_);
  for (const Chain& chain : chains_) {
    const std::size_t lane = first++;
    store(pelvis, lanes.pelvis, lane);
    for (std::size_t joint = 0; joint < 4; ++joint)
      store(folded(chain.joints[joint]), lanes.joints[joint], lane);
    if (!chain.is_loose) continue;
    const Frame knee = folded(chain.to_knee);
    const Vec3 shin = rotate(conjugate(knee.rotation), folded(chain.to_ankle).position - knee.position);
    store({.position = shin * (1 / math::max(knee.size, 1e-12F))}, lanes.joints[2], lane);
  }
}

void LegSolver::read(const PosePass& pass, LegLanes& lanes, std::size_t first) const {
  if (!pass.pose.has(last_bone_)) return read_folded(pass.pose, rest_pose(pass.skeleton()), lanes, first);
  const auto* pose = reinterpret_cast<const float*>(pass.pose.groups());
  const Frame pelvis = fold_plain(trunk_, pose);
  for (const Chain& chain : chains_) {
    store(pelvis, lanes.pelvis, first);
    float* lane = reinterpret_cast<float*>(lanes.joints) + first++;
    copy_joints<8>([&](std::size_t joint, auto rows) {
      copy_lane(pose + chain.places[joint], lane + joint * sizeof(LegLanes::Joint) / sizeof(float), rows);
    });
  }
}

void LegSolver::write_folded(const PosePass& pass, const LegLanes& lanes, std::size_t first) const {
  const ControlledPose pose(pass);
  for (const Chain& chain : chains_) {
    const std::size_t lane = first++;
    const Vec3 shift{lanes.shift[0][lane], lanes.shift[1][lane], lanes.shift[2][lane]};
    if ((shift == Vec3{} && lanes.twist[lane] == 0) || !pose.has(chain.leg.knee)) continue;
    for (std::size_t joint = 0; joint < 4; ++joint) {
      const std::span<const Link> path = chain.joints[joint];
      if (path.empty() || !pose.has(path.back().bone)) continue;
      Quat own = rotation_in_lane(lanes.joints[joint].rotation, lane);
      for (const Link& carrier : path.first(path.size() - 1))
        own = conjugate(local(carrier, pass.pose).rotation) * own;
      pose.rotate_to(path.back().bone, through_mirror(own, path.back().signs));
    }
    if (!chain.is_loose) continue;
    pose.move_to(chain.leg.ankle,
                 pose.get(chain.leg.ankle).translation + chain.above_loose_ankle.vector_in(pose, shift));
  }
}

void LegSolver::write(const PosePass& pass, const LegLanes& lanes, std::size_t first) const {
  if (!pass.pose.has(last_bone_)) return write_folded(pass, lanes, first);
  auto* pose = reinterpret_cast<float*>(pass.pose.groups());
  for (const Chain& chain : chains_) {
    const float* lane = reinterpret_cast<const float*>(lanes.joints) + first++;
    copy_joints<4>([&](std::size_t joint, auto rows) {
      copy_lane(lane + joint * sizeof(LegLanes::Joint) / sizeof(float), pose + chain.places[joint], rows);
    });
  }
}

}  // namespace lissom
