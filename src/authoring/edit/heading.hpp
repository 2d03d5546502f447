#pragma once
// Which way a clip's body is headed. Angles are radians about model Y.
#include "authoring/edit/posing.hpp"

namespace lissom {

/// The bone's twist since time 0, not wrapped.
Keys trace_twist(const BoundClip& clip, Bones bones, BoneIndex bone);

/// One lap of a loop, from `start` to `end`. Hips swing from side to side in every stride, and a lap that is
/// cut from a capture never ends quite as it began; neither is a change of heading.
class Lap {
 public:
  /// The clip must outlast it.
  Lap(const BoundClip& clip, Bones bones, BoneIndex bone, float start, float end);

  /// The heading since time 0.
  Keys heading() const;
  /// How far the heading at the start is from the bone's own twist there.
  double start_heading() const;
  /// What to add to a `heading` so that a lap that travels nearly along `forward`, or at a multiple of 45
  /// degrees to it, does so exactly.
  double course_error(double heading, Vec3 forward) const;

 private:
  Vec3 travel(double from, double to) const;
  double share(double time) const;
  bool travels() const;
  bool really_turns() const;

  const BoundClip& clip_;
  BoneIndex bone_;
  float start_, end_;
  Keys twist_;
  double net_twist_ = 0, turn_ = 0, mean_swing_ = 0;
  bool swings_ = false;
};

}  // namespace lissom
