#pragma once
#include "lissom/character.hpp"
#include "lissom/passes.hpp"

namespace lissom {

/// For how many frames in a row a parameter has changed, in a graph's state.
class ChangeRun {
 public:
  /// Notes a change, and says whether it is a step. If not, the parameter is changing in every frame.
  bool note(std::uint32_t frame) noexcept {
    const std::uint32_t now = frame << 2, last = bits_ & ~longest_step, run = bits_ & longest_step;
    if (now != last) bits_ = now | (now - last == 4 ? math::min(run + 1, longest_step) : 0);
    return (bits_ & longest_step) < longest_step;
  }

 private:
  static constexpr std::uint32_t longest_step = 3;
  std::uint32_t bits_ = 0;  ///< The frame of the last change, above two bits for the run.
};

/// What the host has set since the last update, apart from parameters and montages, which are in the graph's
/// state. Only the caller's thread touches it while a frame is open.
struct Inputs {
  /// The pending surroundings, for a caller that is about to change them.
  Surroundings& change_surroundings() noexcept {
    surroundings_changed = 1;
    return surroundings;
  }
  void note_teleport() noexcept { change_surroundings().teleported = surroundings.just_teleported = 1; }

  std::uint8_t is_visible = 1;
  OutOfSight out_of_sight = OutOfSight::update_only;
  RootMotionMode root_motion = RootMotionMode::everything;
  /// Something has happened that must count from the next frame on, however slow the update rate.
  std::uint8_t is_urgent = 0;
  std::uint8_t parameters_changed = 1;  ///< The pending values may differ from those of the last update.
  std::uint8_t world_mark = 0;          ///< Of the pending ColliderList.
  std::uint8_t surroundings_changed = 0;
  std::uint8_t transform_was_set = 0;  ///< By the host, since this frame began.
  Surroundings surroundings;
};

}  // namespace lissom
