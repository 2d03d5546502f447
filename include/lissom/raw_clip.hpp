#pragma once
// Part of lissom::authoring.
#include "lissom/detail/push_macros.hpp"

#include <string>
#include <vector>

#include "lissom/pose.hpp"

namespace lissom {

enum class Interpolation : std::uint8_t { linear, step, cubic };

/// One animated value, as glTF has it. It holds its first key before it and its last after it.
struct Keys {
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times;  ///< Seconds, never falling. Two keys at one time are a jump.
  /// 1, 3 or 4 numbers a key; for `cubic`, the in-tangent, the value and the out-tangent in turn.
  std::vector<float> values;

  bool empty() const noexcept { return times.empty(); }
};

/// What has no keys stays at rest.
struct BoneTrack {
  std::string bone;
  Keys translation, rotation, scale;
};

struct CurveTrack {
  std::string name;
  Keys keys;
};

/// An uncompressed clip, bound to bones by name.
struct RawClip {
  std::string name;
  float duration = 0;
  float start = 0;  ///< The file's own time at the clip's time 0.
  std::vector<BoneTrack> tracks;
  std::vector<CurveTrack> curves;
  /// Movement that was taken out of the pose, in model space since time 0; both linear, and usually empty.
  Keys root_translation;
  Keys root_yaw;  ///< Radians about Y, not wrapped.
  /// Where a loop goes back to, before `duration`. Below 0 it is found from the keys; see `loop_start_of`.
  float loop_start = -1;
};

/// The clip's `loop_start`, or else the time of its first key if that only marks where its frames begin: it
/// is within 0.1 s, or the clip has a key on every frame from there on. Any other wait is part of the loop.
LISSOM_API float loop_start_of(const RawClip& clip) noexcept;

/// Checks that times are in order, sizes agree and every number is finite. The error names the clip and
/// track.
LISSOM_API Status validate(const RawClip& clip);

/// The value of valid, non-empty keys at a time. Linear rotations slerp along the shorter arc.
LISSOM_API float sample_number(const Keys& keys, double time) noexcept;
LISSOM_API Vec3 sample_vector(const Keys& keys, double time) noexcept;
LISSOM_API Quat sample_rotation(const Keys& keys, double time) noexcept;
LISSOM_API Transform sample(const BoneTrack& track, const Transform& rest, double time) noexcept;
/// Fills `out` from a valid clip. Tracks of bones that the skeleton lacks are passed over.
LISSOM_API void sample(const RawClip& clip, const Skeleton& skeleton, double time, PoseView out) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
