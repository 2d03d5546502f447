#pragma once
#include "graph/montage/clock.hpp"

namespace lissom {

/// The plays of one update, as the groups add to them.
struct SlotPlays {
  SlotPlay* items = nullptr;
  std::size_t count = 0;

  std::span<const SlotPlay> all() const noexcept { return {items, count}; }
};

/// A view of the montages in one character's state. Only the caller's thread uses it while a frame is open:
/// workers read the frozen SlotPlays.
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
  Route route_of(const MontageGroup& group) const noexcept { return {montage_of(group.clock), group.next}; }
  /// Null if it is not playing.
  MontageGroup* group_playing(MontageId montage) const noexcept;
  bool any_shows() const noexcept;
  /// The instance in whose turn the group advances.
  const Instance& instance_of(const MontageGroup& group) const noexcept;

  /// Where the montage would start, and in which slot.
  Result<MontageClock> first_clock(MontageId montage, const PlayOptions& options) const noexcept;
  MontageGroup& group_of(const MontageClock& clock) const noexcept;
  /// For these two, `late` is the seconds that have passed since the last update.
  Status start(const MontageClock& clock, const PlayOptions& options, float late) noexcept;
  Status stop(MontageGroup& group, float blend_out, float late) noexcept;
  void place(MontageGroup& group, double time) const noexcept;

  std::span<const std::uint16_t> unreported() const noexcept {
    return {state_->unreported, state_->unreported_count};
  }
  /// Ends the spans of the montages that were interrupted, and tells of each.
  void report_interruptions(const Tick& tick, EventList& events) noexcept;
  void advance(MontageGroup& group, const Tick& tick, EventList& events, SlotPlays& plays) noexcept;
  /// The plays of the state as it is, with no motion.
  void freeze(SlotPlays& plays) const noexcept;

  /// For a restored snapshot.
  bool is_valid() const noexcept;

 private:
  Status interrupt(MontageGroup& group, float seconds, bool cuts, float late) noexcept;
  void fire_last_stretch(MontageGroup& group, EventWriter& events) const noexcept;
  bool can_cut(const MontageClock& clock) const noexcept;
  std::uint8_t slot_of(const MontageClock& clock, std::size_t track) const noexcept;
  Origin origin_of(const MontageGroup& group) const noexcept {
    return Origin::of(Origin::montage, &group - groups().data());
  }
  std::span<SlotPlay> add_plays(const MontageClock& clock, SlotPlays& plays) const noexcept;
  void show(const MontageClock& clock, float weight, std::span<SlotPlay> plays) const noexcept;
  void advance_fades(MontageGroup& group, float dt, SlotPlays& plays) const noexcept;
  void advance_playing(MontageGroup& group, const Tick& tick, EventList& list,
                       SlotPlays& plays) const noexcept;

  const GraphData& graph_;
  MontageState* state_;
};

/// The section's number, or an error that names the nearest.
Result<std::uint8_t> find_section(const Montage& montage, std::string_view name) noexcept;

}  // namespace lissom
