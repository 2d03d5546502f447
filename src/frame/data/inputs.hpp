#pragma once
#include "lissom/character.hpp"
#include "lissom/passes.hpp"

namespace lissom {

/// What the host has set since the last update, apart from parameters and montages, which are in the graph's
/// state. Only the caller's thread touches it while a frame is open.
struct Inputs {
  /// The pending surroundings, for a caller that is about to change them.
  Surroundings& change_surroundings() noexcept {
    surroundings_changed = 1;
    return surroundings;
  }

  /// Whether something has happened since the last frame that must count from this frame on, however slow the
  /// update rate. Parameters that change in every frame do not: they are sampled at each update.
  bool take_urgency() noexcept {
    constexpr int longest_burst = 3;
    const bool changed = std::exchange(parameters_changed, 0) != 0,
               jumped = changed && frames_changing < longest_burst;
    frames_changing = changed ? frames_changing + (jumped ? 1 : 0) : 0;
    return std::exchange(is_urgent, 0) != 0 || jumped;
  }

  std::uint8_t is_visible = 1;
  OutOfSight out_of_sight = OutOfSight::update_only;
  RootMotionMode root_motion = RootMotionMode::everything;
  std::uint8_t is_urgent = 0;  ///< A command was given, or a flag or a trigger has changed.
  std::uint8_t parameters_changed = 0;
  std::uint8_t frames_changing = 0;  ///< How many in a row have had changed parameters, up to a few.
  std::uint8_t surroundings_changed = 0;
  std::uint8_t transform_was_set = 0;  ///< By the host, since this frame began.
  Surroundings surroundings;
};

}  // namespace lissom
