#pragma once
#include "lissom/node.hpp"

namespace lissom {

/// The keys that every node which plays clips has.
struct PlaybackFields {
  Expression rate = 1;
  bool loop = true, restart = false;
  SyncRole role = SyncRole::any;
  std::string_view sync;

  void describe(Fields& fields) {
    fields.expression({"rate", "Speed of play; below 0 plays backwards."}, rate);
    fields.flag({"loop", "False holds the last frame."}, loop);
    fields.flag({"restart", "Starts afresh each time that it gains weight, instead of carrying on."},
                restart);
    fields.text({"sync", "The sync group whose phase it shares."}, sync);
    fields.choice(
        {"role", "In its sync group: the heaviest leader leads, and a follower only if it is alone."}, role,
        {"any", "leader", "follower"});
  }

  /// The most that its clips are expected to be sped up by.
  float fastest_rate() const { return rate.is_constant() ? std::fabs(rate.constant) : 4; }

  /// Whether a player that last played at `playhead` should start afresh in this update.
  bool restarts(const Playhead& playhead, const NodePass& pass) const {
    return restart && playhead.tick + 1 < pass.tick() && playhead.tick != Playhead::placed_by_host;
  }
};

}  // namespace lissom
