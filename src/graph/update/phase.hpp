#pragma once
#include "graph/clips/clip_entry.hpp"

namespace lissom {

/// A clip as a sync group hears it: through a mirror, its markers change sides.
struct Voice {
  const ClipEntry* clip = nullptr;
  bool mirrored = false;

  std::uint32_t name_of(const Marker& marker) const noexcept {
    return mirrored ? marker.mirrored_name : marker.name;
  }
  bool has_marker(std::uint32_t name) const noexcept;
  std::uint64_t marker_set() const noexcept { return clip->marker_sets[mirrored ? 1 : 0]; }
};

/// The names of the markers that all of a group's clips have.
class CommonMarkers {
 public:
  /// Leaves only those that `voice` has too. A clip of no length has no say.
  void narrow(const Voice& voice) noexcept;
  bool has(std::uint32_t name) const noexcept;
  bool empty() const noexcept {
    return is_listed_ ? count_ == 0 : first_.clip == nullptr || first_.clip->markers.empty();
  }
  /// Whether every marker of `voice` is among them. That is the usual case, and needs no search.
  bool has_all_of(const Voice& voice) const noexcept {
    return !is_listed_ && first_.clip != nullptr && voice.marker_set() == first_.marker_set();
  }

 private:
  Voice first_;  ///< Until the names are listed, they are this one's.
  std::uint32_t names_[max_markers];
  std::size_t count_ = 0;
  bool is_listed_ = false;
};

/// Measures a clip in markers: the phase is `n` at its `n`th one, counting on through later laps, and even in
/// between. With no markers, it has one at its loop start.
class PhaseScale {
 public:
  PhaseScale(const Voice& voice, const CommonMarkers& common) noexcept;

  /// Times may lie outside the clip, in other laps.
  double phase_at(double time) const noexcept;
  double time_at(double phase) const noexcept;
  /// The phase nearest to `time` that is between the same markers as `phase` is on `other`, and as far along.
  double match(const PhaseScale& other, double phase, double time) const noexcept;
  /// From one time to another, the shorter way round.
  double distance(double from, double to) const noexcept;
  double phases_in_a_lap() const noexcept { return static_cast<double>(count_); }

 private:
  std::size_t index_at(double whole_phase) const noexcept;
  double gap_after(std::size_t index) const noexcept;

  float times_[max_markers];
  std::uint32_t names_[max_markers];
  std::size_t count_ = 0;
  float start_;
  double length_;
};

}  // namespace lissom
