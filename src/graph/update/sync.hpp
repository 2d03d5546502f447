#pragma once
#include "graph/update/phase.hpp"
#include "graph/update/player.hpp"

namespace lissom {

/// Where a sync group's leader was when the group last played.
struct SyncState {
  double time = 0;
  std::uint32_t tick = 0;
  std::uint32_t clip_key = 0;
  std::uint32_t muted[4] = {};  ///< See Emitter.
  std::uint32_t mirrored = 0, backwards = 0;
};

inline SyncState& sync_state(const Tick& tick, const Instance& instance, std::size_t group) noexcept {
  return tick.at<SyncState>(instance.state_offset + instance.program->sync_offset)[group];
}

/// An instance has no more groups than nodes, so its nodes' numbers serve.
inline Origin origin_of_sync_group(const Instance& instance, std::size_t group) noexcept {
  return Origin::of(Origin::sync_group, (instance.first_node + group) % Origin::sync_group);
}

/// How one player is to move in an update.
struct Move {
  double from = 0, step = 0;
  double rate = 0;  ///< Seconds of its clip in a second.
  bool is_first = false;
};

/// One sync group during one update.
class SyncGroup {
 public:
  /// The group is that of the first of `players`; the others may be of any.
  SyncGroup(const Tick& tick, std::span<Player> players) noexcept;

  bool includes(const Player& player) const noexcept {
    return player.playback.group == first_.playback.group && player.instance == first_.instance;
  }
  Player& leader() const noexcept { return *leader_; }
  Emitter emitter() const noexcept;

  /// Call first. After a change of leader, it makes up for events that the two clips have at different
  /// phases.
  Move lead(EventWriter& events) noexcept;
  Move follow(const Player& follower) const noexcept;
  /// Call last, once the leader has moved.
  void remember() const noexcept;

 private:
  bool played_last_update(const Player& player) const noexcept;
  double aligned(const Player& player, const SyncClip& with, double time) const noexcept;
  void hand_over(const SyncClip& old, EventWriter& events) noexcept;

  const Tick& tick_;
  const Player& first_;
  SyncState& state_;
  Player* leader_ = nullptr;
  CommonMarkers common_;
  float total_weight_ = 0;
  Move lead_;
};

}  // namespace lissom
