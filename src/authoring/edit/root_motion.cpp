#include <algorithm>

#include "authoring/edit/heading.hpp"
#include "authoring/names/bone_names.hpp"
#include "base/try.hpp"
#include "lissom/clip_edit.hpp"

namespace lissom {
namespace {

constexpr Vec3 up{0, 1, 0};
constexpr float least_travel = 1e-4F;
/// In metres and radians. Both together keep a point a metre from the bone within 0.1 mm.
constexpr float pose_tolerance = 3e-5F;

bool changes(const Keys& translation, const Matrix& parent) {
  const auto moved = [&](double time) {
    const Vec3 step = sample_vector(translation, time) - sample_vector(translation, translation.times[0]);
    return length(transform_vector(parent, step)) > least_travel;
  };
  for (std::size_t i = 1; i < translation.times.size(); ++i) {
    const double time = translation.times[i];
    if (moved(time) || moved(time - 0.3 * (time - translation.times[i - 1]))) return true;
  }
  return false;
}

/// What a turn about model Y is in the space of `frame`. Uneven scale can make it a shear.
Matrix turn_within(const Matrix& frame, Quat turn) {
  return inverse(frame) * to_matrix({.rotation = turn}) * frame;
}

bool shears_turns(const Matrix& frame) {
  const Matrix turn = turn_within(frame, axis_angle(up, 1));
  return !(std::fabs(largest_scale(turn) - 1) < 2e-5F);
}

/// The bones whose tracks must undo the motion: `bone`, and the live branches beside it and its ancestors.
std::vector<BoneIndex> carriers(const BoundClip& clip, Bones bones, BoneIndex bone, bool turns) {
  // A bone cannot hold a shear, so the ancestor that would cause one turns in its place.
  for (BoneIndex above = bones[bone.value].parent; turns && above; above = bones[above.value].parent) {
    if (shears_turns(clip.model(above, 0))) bone = above;
  }
  std::vector<bool> live(bones.size()), ancestor(bones.size());
  for (BoneIndex above = bones[bone.value].parent; above; above = bones[above.value].parent) {
    ancestor[above.value] = true;
  }
  std::vector<BoneIndex> found;
  for (std::size_t i = bones.size(); i-- > 0;) {
    const BoneIndex parent = bones[i].parent;
    live[i] = live[i] || BoneIndex(i) == bone || clip.track(BoneIndex(i)) || !bones[i].bounds.empty();
    if (!live[i] || ancestor[i]) continue;
    if (!parent || ancestor[parent.value]) found.emplace_back(i);
    if (parent) live[parent.value] = true;
  }
  return found;
}

struct Motion {
  Keys translation, yaw;

  Quat turn(double time) const { return yaw.empty() ? Quat{} : axis_angle(up, sample_number(yaw, time)); }
};

Motion trace_motion(const RawClip& raw, Bones bones, BoneIndex bone, RootMotionOptions options) {
  const BoundClip clip(raw, bones, index_names(bones));
  Motion motion;
  Timeline timeline = clip.timeline(bone);
  if (options.turn) {
    motion.yaw = options.loop ? Lap(clip, bones, bone, loop_start_of(raw), raw.duration).heading()
                              : trace_twist(clip, bones, bone);
    if (std::ranges::all_of(motion.yaw.values, [](float angle) { return std::fabs(angle) < 1e-6F; }))
      motion.yaw = {};
    timeline.add(motion.yaw);
  }
  const Vec3 first = column(clip.model(bone, 0), 3);
  const auto travel = [&](double time) {
    const Vec3 moved = column(clip.model(bone, time), 3) - rotate(motion.turn(time), first);
    return Vec3{moved.x, options.vertical ? moved.y : 0, moved.z};
  };
  motion.translation = fit_vectors(timeline.moments(), travel, pose_tolerance);
  return motion;
}

BoneTrack without_motion(const BoundClip& clip, Bones bones, BoneIndex bone, const Motion& motion) {
  const BoneIndex parent = bones[bone.value].parent;
  BoneTrack track = clip.track(bone) ? *clip.track(bone) : BoneTrack{.bone = bones[bone.value].name};
  Timeline timeline = clip.timeline(bone);
  timeline.add(motion.yaw);
  if (!motion.yaw.empty()) {
    const auto rotation = [&](double time) {
      const Matrix back = turn_within(clip.model(parent, time), conjugate(motion.turn(time)));
      return normalized(to_transform(back).rotation * clip.local(bone, time).rotation);
    };
    track.rotation = fit_rotations(timeline.moments(), rotation, pose_tolerance);
  }
  timeline.add(motion.translation);
  const auto translation = [&](double time) {
    const Vec3 moved = column(clip.model(bone, time), 3) - sample_vector(motion.translation, time);
    return transform_point(inverse(clip.model(parent, time)), rotate(conjugate(motion.turn(time)), moved));
  };
  const float unit = std::max(largest_scale(clip.model(parent, 0)), 1e-12F);
  track.translation = fit_vectors(timeline.moments(), translation, pose_tolerance / unit);
  return track;
}

void take_out(const Motion& motion, RawClip& clip, Bones bones, BoneIndex motion_bone) {
  clip.loop_start = loop_start_of(clip);  // The new tracks have keys at time 0.
  const BoundClip bound(clip, bones, index_names(bones));
  std::vector<BoneTrack> rewritten;
  for (const BoneIndex bone : carriers(bound, bones, motion_bone, !motion.yaw.empty())) {
    rewritten.push_back(without_motion(bound, bones, bone, motion));
  }
  for (BoneTrack& track : rewritten) {
    const auto old = std::ranges::find(clip.tracks, track.bone, &BoneTrack::bone);
    (old == clip.tracks.end() ? clip.tracks.emplace_back() : *old) = std::move(track);
  }
}

Status check_can_move(const RawClip& clip, Bones bones, BoneIndex motion_bone) {
  if (motion_bone.value >= bones.size()) {
    return Error(ErrorCode::bad_argument, "clip ", Quoted{clip.name},
                 " has no bone to take root motion from; name one with \"motion_bone\"");
  }
  if (!clip.root_translation.empty() || !clip.root_yaw.empty()) {
    return Error(ErrorCode::bad_argument, "clip ", Quoted{clip.name},
                 " has had its root motion taken out already");
  }
  return {};
}

}  // namespace

BoneIndex find_motion_bone(std::span<const ModelBone> bones, std::span<const RawClip> clips) {
  std::vector<std::size_t> depth(bones.size()), descendants(bones.size());
  for (std::size_t i = 0; i < bones.size(); ++i) {
    if (bones[i].parent) depth[i] = depth[bones[i].parent.value] + 1;
  }
  for (std::size_t i = bones.size(); i-- > 0;) {
    if (bones[i].parent) descendants[bones[i].parent.value] += descendants[i] + 1;
  }
  // An IK target or a pole goes along with the body and does not carry it, so it ranks below all others.
  for (std::size_t i = 0; i < bones.size(); ++i) {
    if (2 * descendants[i] < bones.size() && retargeting::read_helper_name(bones[i].name))
      depth[i] += bones.size();
  }
  const auto better = [&](std::size_t a, std::size_t b) {
    if (depth[a] != depth[b]) return depth[a] < depth[b];
    return descendants[a] != descendants[b] ? descendants[a] > descendants[b] : a < b;
  };
  const BoneNames names = index_names(bones);
  const std::vector<Matrix> rest = rest_matrices(bones);
  BoneIndex best;
  for (const RawClip& clip : clips) {
    for (const BoneTrack& track : clip.tracks) {
      const auto found = names.find(track.bone);
      if (found == names.end() || (best && !better(found->second.value, best.value))) continue;
      const BoneIndex parent = bones[found->second.value].parent;
      if (changes(track.translation, parent ? rest[parent.value] : Matrix{})) best = found->second;
    }
  }
  return best;
}

Result<RawClip> extract_root_motion(RawClip clip, std::span<const ModelBone> bones, BoneIndex motion_bone,
                                    RootMotionOptions options) {
  LISSOM_TRY(check_can_move(clip, bones, motion_bone));
  Motion motion = trace_motion(clip, bones, motion_bone, options);
  take_out(motion, clip, bones, motion_bone);
  clip.root_translation = std::move(motion.translation);
  clip.root_yaw = std::move(motion.yaw);
  return clip;
}

Result<RawClip> center(RawClip clip, std::span<const ModelBone> bones, BoneIndex motion_bone,
                       CenterOptions options) {
  LISSOM_TRY(check_can_move(clip, bones, motion_bone));
  const BoundClip bound(clip, bones, index_names(bones));
  const Matrix first = bound.model(motion_bone, 0), rest = rest_matrices(bones)[motion_bone.value];
  const Quat turned = orientation(first) * conjugate(orientation(rest));
  double heading = 2 * math::atan2(turned.y, turned.w);
  if (options.loop) {
    const Lap lap(bound, bones, motion_bone, loop_start_of(clip), clip.duration);
    heading += lap.start_heading();
    heading += lap.course_error(heading, options.forward);
  }
  Motion offset;
  append(offset.yaw, 0, static_cast<float>(heading));
  append(offset.translation, 0, (column(first, 3) - rotate(offset.turn(0), column(rest, 3))) * Vec3{1, 0, 1});
  take_out(offset, clip, bones, motion_bone);
  return clip;
}

Result<RawClip> make_in_place(RawClip clip, std::span<const ModelBone> bones, BoneIndex motion_bone,
                              RootMotionOptions options) {
  LISSOM_LET(still, extract_root_motion(std::move(clip), bones, motion_bone, options));
  still.root_translation = still.root_yaw = {};
  return std::move(still);
}

}  // namespace lissom
