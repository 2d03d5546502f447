#pragma once
#include "graph/state/events.hpp"

namespace lissom {

/// All that reaches a node. Through a mirror, the two change places.
struct Weights {
  float plain = 0, mirrored = 0;

  float total() const noexcept { return plain + mirrored; }
  bool is_mirrored() const noexcept { return mirrored > plain; }
  /// A total of 0 that is still mirrored if this is.
  Weights without_weight() const noexcept { return is_mirrored() ? Weights{-0x1p-60F, 0x1p-60F} : Weights{}; }
};

/// A playhead that the first pass found, and the second moves.
struct Player {
  Playback playback;
  Playhead* playhead = nullptr;
  const Instance* instance = nullptr;
  Weights weights;  ///< Its node's, before its share.
  std::uint16_t node = 0;
  bool moved = false;

  const ClipEntry& clip() const noexcept { return *playback.clip; }
  float weight() const noexcept { return weights.total() * playback.share; }
  /// Its playhead goes round between these two; a ping-pong's runs on through the way back.
  double loop_start() const noexcept { return playback.looping == Looping::once ? 0 : clip().loop_start; }
  double loop_end() const noexcept {
    return playback.looping == Looping::ping_pong ? clip().duration + clip().lap() : clip().duration;
  }
  /// Where it is before it moves.
  double time() const noexcept {
    return playhead->tick != 0 ? math::clamp(playhead->time, 0.0, loop_end()) : start_time();
  }
  double start_time() const noexcept;
  double step(float dt) const noexcept {
    return double{playback.rate} * dt + (std::isfinite(playhead->skip) ? playhead->skip : 0);
  }
  Emitter emitter() const noexcept {
    const Origin origin = Origin::of(Origin::node, node);
    return {origin, origin, clip().montage.name, weight(), weight()};
  }
};

/// Fires what a player passed on its way, which for a ping-pong is in its doubled time.
void fire_events(const Player& player, const Travel& way, bool is_first, float dt, const Emitter& emitter,
                 EventWriter& events) noexcept;

}  // namespace lissom
