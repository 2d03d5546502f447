#pragma once
#include "graph/montage/clock.hpp"

namespace lissom {

/// The plays of one update, as the groups add to them.
struct MontagePlays {
  MontagePlay* items = nullptr;
  std::size_t count = 0;

  std::span<const MontagePlay> all() const noexcept { return {items, count}; }
};

/// A view of the montages in one character's state. Only the caller's thread uses it while a frame is open:
/// workers read the frozen MontagePlays.
class Montages {
 public:
  Montages(const GraphData& graph, std::byte* state) noexcept
      : graph_(graph), state_(reinterpret_cast<MontageState*>(state + graph.layout.montages)) {}

  std::span<MontageGroup> groups() const noexcept {
    return {reinterpret_cast<MontageGroup*>(state_ + 1), graph_.group_count};
  }
  const Montage& montage_of(const MontageClock& clock) const noexcept {
    return *graph_.montages.items()[clock.montage].montage;
  }
  /// The slot of the track that has the montage's root motion.
  std::uint8_t motion_slot(const MontageClock& clock) const noexcept {
    return slot_of(clock, montage_of(clock).motion_track);
  }
  Route route_of(const MontageGroup& group) const noexcept { return {montage_of(group.clock), group.next}; }
  /// Null if it is not playing.
  MontageGroup* group_playing(MontageId montage) const noexcept;
  bool any_shows() const noexcept {
    for (const MontageGroup& group : groups()) {
      if (!group.is_idle()) return true;
    }
    return false;
  }
  /// Whether the next frame has anything to advance or to report.
  bool any_moves() const noexcept;
  Status check(MontageId montage) const noexcept;
  MontageStatus status(MontageId montage) const noexcept;
  /// The instance in whose turn the group advances.
  const Instance& instance_of(const MontageGroup& group) const noexcept;

  /// Where the montage would start, and in which slot.
  Result<MontageClock> first_clock(MontageId montage, const PlayOptions& options) const noexcept;
  MontageGroup& group_of(const MontageClock& clock) const noexcept;

  // Commands. None changes a weight, so the plays of the last update can still be had from `freeze`.
  Status start(const MontageClock& clock, const PlayOptions& options) noexcept;
  Status stop(MontageGroup& group, float blend_out) noexcept;
  void set_rate(MontageGroup& group, float rate) const noexcept;
  void seek(MontageGroup& group, float time, Seek how) const noexcept;
  /// These two are smoothed.
  void jump(MontageGroup& group, std::uint8_t section) const noexcept;
  void jump_to_time(MontageGroup& group, double time) const noexcept;

  /// Numbers its plays on from where `old` has got to.
  void continue_from(const Montages& old) noexcept { state_->last_play = old.state_->last_play; }
  std::span<const Interruption> unreported() const noexcept {
    return {state_->unreported, state_->unreported_count};
  }
  /// Ends the spans of the montages that were interrupted, and tells of each.
  void report_interruptions(const Tick& tick, EventList& events) noexcept;
  void advance(MontageGroup& group, const Tick& tick, EventList& events, MontagePlays& plays) noexcept;
  /// The plays of the state as it is, with no motion.
  void freeze(MontagePlays& plays) const noexcept;

  /// For a restored snapshot.
  bool is_valid() const noexcept;

 private:
  Status interrupt(MontageGroup& group, float seconds, bool cuts) noexcept;
  void place(MontageGroup& group, double time) const noexcept;
  std::uint8_t slot_of(const MontageClock& clock, std::size_t track) const noexcept;
  Origin origin_of(const MontageGroup& group) const noexcept {
    return Origin::of(Origin::montage, &group - groups().data());
  }
  std::span<MontagePlay> add_plays(const MontageClock& clock, MontagePlays& plays) const noexcept;
  void show(const MontageClock& clock, float weight, std::span<MontagePlay> plays) const noexcept;
  void advance_fades(MontageGroup& group, const Tick& tick, MontagePlays& plays) const noexcept;

  const GraphData& graph_;
  MontageState* state_;
};

Event interruption_event(const GraphData& graph, Interruption ended) noexcept;
/// The section's number, or an error that names the nearest.
Result<std::uint8_t> find_section(const Montage& montage, std::string_view name) noexcept;

}  // namespace lissom
