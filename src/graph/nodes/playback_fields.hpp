#pragma once
#include "lissom/node.hpp"

namespace lissom {

/// The quantity of a rate or a weight. A number parameter that it reads is plain, whatever its name. Unlike
/// Quantity::plain, it says nothing of a vector whose component it reads.
inline constexpr Quantity plain_number = Quantity::automatic;

/// The keys that every node which plays clips has.
struct PlaybackFields {
  enum class Role : std::uint8_t { any, leader, follower, transition_leader, transition_follower };
  Expression rate = 1;
  bool loop = true, restart = false;
  Role role = Role::any;
  std::string_view sync;

  void describe(Fields& fields) {
    fields.expression({"rate", "Speed of play; below 0 plays backwards."}, rate, plain_number);
    fields.flag({"loop", "False holds the last frame."}, loop);
    fields.flag({"restart", "Starts afresh each time that it gains weight, instead of carrying on."},
                restart);
    fields.text({"sync", "The sync group whose phase it shares."}, sync);
    fields.choice({"role",
                   "In its sync group: the heaviest leader leads, and a follower only if it is alone. "
                   "With a transition role, it stays out of the group until it has had full weight."},
                  role, {"any", "leader", "follower", "transition_leader", "transition_follower"});
  }

  bool joins_late() const { return role >= Role::transition_leader && !sync.empty(); }
  /// What `prepare` reserves for `join`, at the end of the node's extra state.
  std::size_t extra_size() const { return joins_late() ? sizeof(std::uint64_t) : 0; }
  SyncRole usual_role() const {
    return role == Role::any                                         ? SyncRole::any
           : role == Role::leader || role == Role::transition_leader ? SyncRole::leader
                                                                     : SyncRole::follower;
  }

  /// For a player that joins late: false while it is still blending in. Call it once in each update.
  bool join(WeightPass& pass, SyncRole& role_now) const {
    std::uint32_t& is_in = pass.extra_state<std::uint32_t>().back();
    if (is_in != 0 && pass.was_visited()) return true;
    is_in = pass.weight() < 1 - 1e-5F ? 0 : 1;
    if (is_in == 0) return false;
    if (role == Role::transition_leader) role_now = SyncRole::joining_leader;
    pass.limit_replay(0);
    return true;
  }

  /// The most that its clips are expected to be sped up by.
  float fastest_rate() const { return rate.is_constant() ? std::fabs(rate.constant) : 4; }

  /// Whether a player that last played at `playhead` should start afresh in this update.
  bool restarts(const Playhead& playhead, const NodePass& pass) const {
    return restart && playhead.tick + 1 < pass.tick() && playhead.tick != Playhead::placed_by_host;
  }
};

}  // namespace lissom
