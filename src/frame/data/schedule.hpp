#pragma once
// When a character computes a pose. It updates in those frames, and in any other in which skipping the update
// would change its events or its travel.
#include <cstdint>

#include "lissom/math.hpp"

namespace lissom {

/// Only `begin` and the calls between frames change it.
struct Schedule {
  /// The frames from the next one to the first that has the character's offset, from 0 to `every` - 1.
  int frames_to_offset() const noexcept {
    return static_cast<int>((offset + every - frames % every) % every);
  }

  /// A new rate may bring the due frame nearer, and never puts it off.
  void set_rate(int new_every, int new_offset, bool interpolate) noexcept {
    every = static_cast<std::uint8_t>(new_every);
    offset = static_cast<std::uint8_t>(new_offset);
    interpolates = interpolate && every > 1 ? 1 : 0;
    due_in = static_cast<std::uint8_t>(math::min<int>(due_in, frames_to_offset()));
  }

  /// Counts a frame, and says whether a pose is due in it.
  bool step() noexcept {
    ++frames;
    const bool is_due = due_in == 0;
    due_in = static_cast<std::uint8_t>(!is_due ? due_in - 1 : every == 1 ? 0 : frames_to_offset());
    return is_due;
  }

  bool is_valid() const noexcept {
    return skipped >= 0 && skipped <= 1e6 && offset < every && due_in < every &&
           interpolates <= (every > 1 ? 1 : 0);
  }

  double skipped = 0;  ///< The seconds of the frames since the last update.
  std::uint32_t frames = 0;
  std::uint8_t every = 1, offset = 0, interpolates = 0;
  std::uint8_t due_in = 0;  ///< The frames to pass before the next one with a pose.
};

/// What `begin` has decided for this frame. Nothing changes it after that.
struct FramePlan {
  bool plays = false;          ///< Time passes for the character.
  bool is_due = false;         ///< Its schedule has a pose in this frame, whether or not one is computed.
  bool updates = false;        ///< Its graph and its montages advance.
  bool montages_only = false;  ///< Its montages advance, and its graph is paused.
  bool updates_next = false;   ///< A montage moves or an input has changed, so the next frame updates too.
  bool poses = false;          ///< The host wants its pose.
  bool replayed = false;
  float dt = 0;
  float part = 0;  ///< How far what is shown moves towards the newest pose, from 0 to 1.
};

}  // namespace lissom
