#pragma once
// Changes to uncompressed clips. Part of lissom::authoring. Each call takes valid clips (see `validate`) and
// bones whose parents come first, keeps nothing, and may be made on any thread. Where several apply, the
// order is: find_loop, cut, center, make_in_place or extract_root_motion, and close_loop.
#include "lissom/detail/push_macros.hpp"

#include <span>

#include "lissom/convention.hpp"
#include "lissom/model.hpp"

namespace lissom {

/// The clip with its bones' keys and its root motion in other axes and another unit. Curves stay as they are.
LISSOM_API RawClip converted(RawClip clip, const Converter& converter);

/// The part between two times, starting at time 0; curves keep their exact shape. An end beyond the clip's is
/// taken as the clip's. Fails if the range is backwards or starts outside the clip.
LISSOM_API Result<RawClip> cut(const RawClip& clip, float from, float to);

/// Makes the last pose equal that at the loop's start, spreading the difference over the last `seconds`, or
/// over the whole clip if that is 0. Root motion and stepped tracks are left as they are.
LISSOM_API RawClip close_loop(RawClip clip, float seconds = 0);

struct LoopOptions {
  float shortest = 0.4F, longest = 4;  ///< Seconds of a lap.
};

struct ClipLoop {
  float from = 0, to = 0;  ///< Seconds, for `cut`.
  float gap = 0;           ///< Metres by which a joint typically differs between the two ends.
};

/// The part of a take that loops best: one straight stride, where the take has one. The travel and heading of
/// `motion_bone`, which may be none, do not count. Fails if the clip is shorter than the shortest lap, if no
/// pose comes back, or beyond 20 minutes.
LISSOM_API Result<ClipLoop> find_loop(const RawClip& clip, std::span<const ModelBone> bones,
                                      BoneIndex motion_bone, LoopOptions options = {});

/// The topmost bone that moves over 0.1 mm on its parent within any clip; of several equally high, the one
/// with the most descendants. IK targets and poles are left aside. None if no bone does.
LISSOM_API BoneIndex find_motion_bone(std::span<const ModelBone> bones, std::span<const RawClip> clips);

struct CenterOptions {
  /// The clip is one lap of a loop. The bone then faces as at rest on average, and a lap that travels nearly
  /// forwards, backwards, sideways or diagonally is turned to do so exactly.
  bool loop = false;
  Vec3 forward{0, 0, 1};  ///< As Model::forward.
};

/// Shifts and turns the whole clip, so that the bone starts over its rest position and faces as it does at
/// rest. Fails as extract_root_motion does.
LISSOM_API Result<RawClip> center(RawClip clip, std::span<const ModelBone> bones, BoneIndex motion_bone,
                                  CenterOptions options = {});

struct RootMotionOptions {
  bool turn = true;       ///< Takes the bone's twist about Y as well as its travel.
  bool vertical = false;  ///< Takes its rise and fall too, which otherwise stay in the pose.
  /// The clip is one lap of a loop. The hips' swing then stays in the pose, and the yaw is the lap's steady
  /// turn: none, where the lap is straight and merely ends a few degrees from how it began.
  bool loop = false;
};

/// Moves the bone's travel since time 0 out of the pose and into `root_translation` and `root_yaw`, so that
/// translation * yaw * pose is the clip as it was, to 0.1 mm, and the bone stays over its first spot on the
/// ground. Parts of the rig beside the bone, such as feet that hang from the root, are kept in step with it.
/// Through a somersault, where twist has no meaning, the yaw runs evenly from take-off to landing.
/// Fails if there is no such bone, or the clip has root motion already.
LISSOM_API Result<RawClip> extract_root_motion(RawClip clip, std::span<const ModelBone> bones,
                                               BoneIndex motion_bone, RootMotionOptions options = {});

/// extract_root_motion, with the motion thrown away.
LISSOM_API Result<RawClip> make_in_place(RawClip clip, std::span<const ModelBone> bones,
                                         BoneIndex motion_bone, RootMotionOptions options = {.turn = false});

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
