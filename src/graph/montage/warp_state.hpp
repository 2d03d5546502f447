#pragma once
// Motion warping's part of a character's state. Only a graph with warps has it.
#include "graph/montage/montage_state.hpp"

namespace lissom {

/// One update of a group's montage. `begin` leaves it for the worker, which cannot read the group itself.
struct WarpStep {
  MontageClock clock;                       ///< Before the update.
  double seconds = 0;                       ///< On the montage's clock.
  RootMotion motion;                        ///< The montage's part of the graph's motion, weighted.
  float played = 0;                         ///< The seconds of the update before the montage ended.
  float first_weight = 0, last_weight = 0;  ///< At the start and the end of those.
  float final_weight = 0;                   ///< At the end of the update.
  std::uint32_t play = 0;                   ///< 0 if no step is waiting.
  std::uint32_t reserved = 0;
  std::uint8_t next[max_sections] = {};
};

/// How far one channel has got through a window.
struct WarpTrack {
  double entered = 0, time = 0;  ///< On the montage's clock.
  RootMotion done;               ///< Since it entered. The limits are held against this.
  Vec3 target, velocity;         ///< In the world, as of the last update.
  Vec3 steady_velocity;          ///< The part of the target's velocity that two updates agree on.
  std::uint32_t key = 0;         ///< Of the play and the window; 0 outside any.
};

/// A WarpStep for each group follows it.
struct WarpState {
  static std::size_t size(std::size_t groups) noexcept {
    return sizeof(WarpState) + groups * sizeof(WarpStep);
  }
  static WarpState& of(const Tick& tick) noexcept { return *tick.at<WarpState>(tick.graph->layout.warps); }
  static std::span<WarpStep> steps(const Tick& tick) noexcept {
    return {reinterpret_cast<WarpStep*>(&of(tick) + 1), tick.graph->group_count};
  }

  WarpTrack tracks[WarpChannel::count];
};

}  // namespace lissom
