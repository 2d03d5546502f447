#pragma once
// What hides the jump when a character is given another state.
#include "frame/data/buffer.hpp"
#include "graph/state/inertial_state.hpp"

namespace lissom {

/// A longer correction, in metres, is taken for a teleport.
inline constexpr float longest_correction = 10;

inline Vec3 shift_between(const WorldTransform& from, const WorldTransform& to) noexcept {
  return {static_cast<float>(to.position.x - from.position.x),
          static_cast<float>(to.position.y - from.position.y),
          static_cast<float>(to.position.z - from.position.z)};
}

/// An inertial blend over the whole pose. It is the host's, and in no snapshot.
struct Correction {
  /// Notes the transform of a replayed frame.
  void replay(const WorldTransform& transform) noexcept {
    step = shift_between(corrected, transform);
    corrected = transform;
  }
  /// Moves the old pose's root bones so that the body stays where it was shown, and the blend then takes it
  /// to the corrected transform. `next` is the transform of the blend's first frame.
  void hide_transform_jump(const GraphData& graph, const WorldTransform& next) noexcept;

  InertialClock clock;
  Buffer poses;
  /// The transform that the old pose was shown with, and the one that the same frame has come to now.
  WorldTransform shown_at, corrected;
  Vec3 step;  ///< The movement in the last replayed frame.
};

}  // namespace lissom
