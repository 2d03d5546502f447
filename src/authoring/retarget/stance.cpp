#include "authoring/retarget/stance.hpp"

#include <algorithm>
#include <optional>

#include "authoring/retarget/t_pose.hpp"

namespace lissom::retargeting {
namespace {

constexpr Vec3 upward{0, 1, 0};

/// From +Z to where the body looks.
Quat heading(const Body& body, const ModelPose& pose) {
  Vec3 leftward;
  for (const Limb limb : {upper_leg, upper_arm}) {
    const BoneIndex on_left = body[part(left, limb)], on_right = body[part(right, limb)];
    if (on_left && on_right) leftward = leftward + position(pose, on_left) - position(pose, on_right);
  }
  return leftward.x == 0 && leftward.z == 0
             ? Quat{}
             : axis_angle(upward, static_cast<float>(math::atan2(-leftward.z, leftward.x)));
}

/// Upright, with the left side a mirror of the right, as far as there are parts to tell by.
bool stands_evenly(const Body& body, const ModelPose& pose) {
  const Quat back = conjugate(heading(body, pose));
  const auto direction = [&](Part from, Part to, Vec3 otherwise) {
    return body[from] && body[to]
               ? normalized(rotate(back, position(pose, body[to]) - position(pose, body[from])), otherwise)
               : otherwise;
  };
  for (const Limb limb : {upper_leg, lower_leg, upper_arm, lower_arm}) {
    const Vec3 on_left = direction(part(left, limb), part(left, limb + 1), {}),
               on_right = direction(part(right, limb), part(right, limb + 1), {});
    if (on_left != Vec3{} && on_right != Vec3{} && dot(on_left, on_right * Vec3{-1, 1, 1}) < 0.95F)
      return false;
  }
  return direction(hips, head, upward).y > 0.8F && std::ranges::all_of(sides, [&](Side side) {
           return direction(part(side, upper_leg), part(side, foot), -upward).y < -0.8F;
         });
}

/// The pose that the skins were bound in, by glTF's rule or, with `in_mesh_space`, by FBX's. Bones that no
/// skin has follow their parents.
ModelPose bind_pose(const Model& model, const ModelPose& rest, bool in_mesh_space) {
  const BoneNames names = index_names(model.bones);
  ModelPose pose(rest.size());
  std::vector<bool> bound(rest.size());
  for (const ModelSkin& skin : model.skins) {
    // An FBX skin is named after its mesh's node, which is known even if the mesh was not kept.
    const auto node = in_mesh_space ? names.find(skin.name) : names.end();
    const Matrix space = node == names.end() ? Matrix{} : rest[node->second.value];
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
      if (!bound[skin.joints[joint].value])
        pose[skin.joints[joint].value] = space * inverse(skin.inverse_binds[joint]);
      bound[skin.joints[joint].value] = true;
    }
  }
  for (std::size_t i = 0; i < rest.size(); ++i) {
    const ModelBone& bone = model.bones[i];
    if (!bound[i]) pose[i] = bone.parent ? pose[bone.parent.value] * to_matrix(bone.rest) : rest[i];
  }
  return pose;
}

std::vector<ModelPose> sample_poses(Bones bones, std::span<const RawClip> clips) {
  constexpr std::size_t count = 128;
  const BoneNames names = index_names(bones);
  const std::size_t used = std::min(clips.size(), count / 4);
  std::vector<ModelPose> poses;
  for (std::size_t i = 0; i < used; ++i) {
    const RawClip& clip = clips[i * clips.size() / used];
    const BoundClip bound(clip, bones, names);
    const std::size_t share = clip.tracks.empty() ? 0 : count / used;
    for (std::size_t k = 0; k < share; ++k)
      poses.push_back(model_pose(bones, bound, clip.duration * (k + 0.5) / share));
  }
  return poses;
}

float measure_legs(const Body& body, const ModelPose& pose) {
  float longest = 0;
  for (const Side side : sides) {
    float total = 0;
    for (Part joint = part(side, foot);
         body[joint] && is_limb(body.above(joint)) && body.above(joint) != no_part;
         joint = body.above(joint)) {
      total += length(position(pose, body[joint]) - position(pose, body[body.above(joint)]));
    }
    longest = std::max(longest, total);
  }
  return longest;
}

/// The stretch of a line that is within a box, in multiples of `step`; backwards if there is none.
std::pair<float, float> clip_line(const Bounds& box, Vec3 start, Vec3 step) {
  float first = -INFINITY, last = INFINITY;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const float pace = std::copysign(std::max(std::fabs(step.*axis), 1e-12F), step.*axis);
    const float a = (box.min.*axis - start.*axis) / pace, b = (box.max.*axis - start.*axis) / pace;
    first = std::max(first, std::min(a, b));
    last = std::min(last, std::max(a, b));
  }
  return {first, last};
}

/// Where a line along each foot, just above the ground, leaves the boxes around the foot's and the toes'
/// skin.
std::vector<SolePoint> find_soles(Bones bones, const Body& body, const ModelPose& pose, float leg_length) {
  const Vec3 ahead = rotate(heading(body, pose), {0, 0, 1});
  const auto has_skin = [&](BoneIndex bone) { return bone && !bones[bone.value].bounds.empty(); };
  std::vector<SolePoint> soles;
  const auto add = [&](BoneIndex bone, float end) {
    if (!has_skin(bone)) return;
    const Vec3 direction = ahead * end;
    const Matrix to_bone = inverse(pose[bone.value]);
    const Vec3 below = position(pose, bone) * Vec3{1, 0, 1}, start = below + upward * (0.02F * leg_length);
    const auto [enters, leaves] = clip_line(bones[bone.value].bounds, transform_point(to_bone, start),
                                            transform_vector(to_bone, direction));
    // Further than that, it is a stray weight and not a foot.
    if (enters < leaves && std::fabs(leaves) < leg_length)
      soles.push_back({bone, transform_point(to_bone, below + direction * leaves), end});
  };
  for (const Side side : sides) {
    const BoneIndex ankle = body[part(side, foot)], toe = body[part(side, toes)];
    add(ankle, -1);
    add(has_skin(toe) ? toe : ankle, 1);
  }
  return soles;
}

Quat nearest_quarter_turn(Quat yaw) {
  const double quarters = std::floor(4 * math::atan2(yaw.y, yaw.w) / math::pi + 0.5);
  return axis_angle(upward, static_cast<float>(quarters * math::pi / 2));
}

}  // namespace

ModelPose model_pose(Bones bones, const BoundClip& clip, double time) {
  ModelPose pose;
  pose.reserve(bones.size());
  for (const ModelBone& bone : bones) {
    const Matrix local = to_matrix(clip.local(BoneIndex(pose.size()), time));
    pose.push_back(bone.parent ? pose[bone.parent.value] * local : local);
  }
  return pose;
}

Vec3 trunk_line(const Body& body, const ModelPose& pose) {
  const auto middle = [&](Limb limb, BoneIndex otherwise) -> std::optional<Vec3> {
    const BoneIndex on_left = body[part(left, limb)], on_right = body[part(right, limb)];
    if (on_left && on_right) return (position(pose, on_left) + position(pose, on_right)) * 0.5F;
    return otherwise ? std::optional(position(pose, otherwise)) : std::nullopt;
  };
  const std::optional<Vec3> low = middle(upper_leg, body[hips]), high = middle(upper_arm, body[head]);
  return low && high ? *high - *low : upward;
}

Stance::Stance(const Model& model, const Body& parts, std::span<const RawClip> clips, const ModelPose& given)
    : bones(model.bones), body(parts), rest(rest_matrices(bones)), has_given_reference(!given.empty()) {
  rests_upright = stands_evenly(body, rest);
  facing = heading(body, rest);
  const Quat square = nearest_quarter_turn(facing);
  if (!rests_upright || std::fabs(dot(square, facing)) > 0.99F) facing = square;

  // An FBX file rests in whatever frame it was saved at, so its bind pose is the better witness.
  std::vector<ModelPose> candidates;
  if (!model.skins.empty()) candidates = {bind_pose(model, rest, true), bind_pose(model, rest, false)};
  candidates.insert(rests_upright && model.format != "FBX" ? candidates.begin() : candidates.end(), rest);
  const auto even = std::ranges::find_if(candidates, [&](const ModelPose& pose) {
    return stands_evenly(body, pose) && (!body.has_legs() || measure_legs(body, pose) > 0);
  });
  upright = has_given_reference || even != candidates.end();
  const ModelPose& reference = has_given_reference ? given : upright ? *even : rest;
  std::vector<ModelPose> moving = sample_poses(bones, clips);
  if (moving.empty()) moving.push_back(rest);

  t_pose.resize(bones.size());
  std::vector<BoneIndex> inferred;
  if (upright) {
    straighten(body, reference, heading(body, reference), model.skins.empty() && !has_given_reference,
               t_pose);
    standing_line = rotate(conjugate(heading(body, reference)), trunk_line(body, reference));
  } else {
    inferred = back_of(bones, body);
    std::ranges::copy(neck_of(bones, body), std::back_inserter(inferred));
    infer_t_pose(body, inferred, moving, t_pose);
  }
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const BoneIndex parent = bones[i].parent;
    if (body.part_of(BoneIndex(i)) != no_part || std::ranges::count(inferred, BoneIndex(i)) > 0) continue;
    const bool above_hips = !parent || descends_from(bones, body[hips], BoneIndex(i));
    t_pose[i] = above_hips ? conjugate(facing) * orientation(rest[i])
                           : conjugate(turn(reference, parent)) * orientation(reference[i]);
  }

  if (!body.has_legs()) return;
  // A rest pose that is a heap may bend a leg at its twist bones.
  leg_length =
      measure_legs(body, rests_upright || even != candidates.end() ? rest : moving[moving.size() / 2]);
  // A pose that stands near height 0 shows the ground. Otherwise it is where the feet often come down to.
  const bool true_to_scale = std::fabs(measure_legs(body, reference) - leg_length) < 0.05F * leg_length;
  const float standing = clearance(true_to_scale ? reference : rest, false);
  std::vector<float> lows;
  lows.reserve(moving.size());
  for (const ModelPose& pose : moving) lows.push_back(math::max(-1e30F, clearance(pose, true)));
  std::ranges::sort(lows);
  const float often = lows[lows.size() / 8];
  if (has_given_reference && std::fabs(often - standing) < 0.1F * leg_length) {
    // The takes of one session have their floors at slightly different heights.
    ankle_height = often;
  } else if (upright && standing > -0.05F * leg_length && standing < 0.6F * leg_length) {
    ankle_height = standing;
    if (true_to_scale) soles = find_soles(bones, body, reference, leg_length);
  } else {
    ankle_height = often < 0.6F * leg_length || clips.empty() ? often : 0.1F * leg_length;
  }
}

bool Stance::on_all_fours() const {
  const BoneIndex paw = body[part(left, hand)], withers = body[part(left, upper_arm)];
  if (upright || !body.has_legs() || !body[hips] || !paw || !withers) return false;
  const float height = std::min(seat(rest).y, position(rest, withers).y);
  return height > 0.5F * leg_length && position(rest, paw).y < 0.5F * height;
}

void Stance::stand_at_rest() {
  for (std::size_t i = 0; i < bones.size(); ++i) t_pose[i] = conjugate(facing) * orientation(rest[i]);
  ankle_height += clearance(rest, false);
  stands_at_rest = true;
}

Vec3 Stance::offset(BoneIndex anchor, BoneIndex bone) const {
  return rotate(conjugate(turn(rest, anchor)), position(rest, bone) - position(rest, anchor));
}

Vec3 Stance::seat(const ModelPose& pose) const {
  const BoneIndex on_left = body[part(left, upper_leg)], on_right = body[part(right, upper_leg)];
  return on_left && on_right ? (position(pose, on_left) + position(pose, on_right)) * 0.5F
                             : position(pose, body[hips]);
}

float Stance::clearance(const ModelPose& pose, bool with_toes) const {
  return std::min(clearance(pose, left, with_toes), clearance(pose, right, with_toes));
}

float Stance::clearance(const ModelPose& pose, Side side, bool with_toes) const {
  const BoneIndex ankle = body[part(side, foot)], toe = body[part(side, toes)];
  float lowest = ankle ? position(pose, ankle).y : INFINITY;
  if (ankle && toe && with_toes) lowest = std::min(lowest, position(pose, toe).y - offset(ankle, toe).y);
  return lowest - ankle_height;
}

}  // namespace lissom::retargeting
