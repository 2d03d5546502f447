#pragma once
#include "graph/clips/clip_entry.hpp"

namespace lissom {

/// A clip as a sync group sees it: through a mirror, its markers change sides.
struct SyncClip {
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
  /// Leaves only those that `member` has too. A clip of no length has no say.
  void narrow(const SyncClip& member) noexcept {
    if (member.clip->duration == 0) return;
    if (first_.clip == nullptr) first_ = member;
    if (!has_all_of(member)) list_shared_with(member);
  }
  bool has(std::uint32_t name) const noexcept;
  bool empty() const noexcept {
    return is_listed_ ? count_ == 0 : first_.clip == nullptr || first_.clip->markers.empty();
  }
  /// Whether every marker of `member` is among them. That is the usual case, and needs no search.
  bool has_all_of(const SyncClip& member) const noexcept {
    return !is_listed_ && first_.clip != nullptr && member.marker_set() == first_.marker_set();
  }
  /// Whether that is so for every member that it was narrowed by.
  bool leaves_none_out() const noexcept { return !is_listed_; }

 private:
  void list_shared_with(const SyncClip& member) noexcept;

  SyncClip first_;  ///< Until the names are listed, they are this one's.
  std::uint32_t names_[max_markers];
  std::size_t count_ = 0;
  bool is_listed_ = false;
};

/// Measures a clip in markers: the phase is `n` at its `n`th one, counting on through later laps, and even in
/// between. With no markers, it has one at its loop start.
class PhaseScale {
 public:
  PhaseScale(const SyncClip& member, const CommonMarkers& common) noexcept;

  /// Times may lie outside the clip, in other laps.
  double phase_at(double time) const noexcept;
  double time_at(double phase) const noexcept;
  /// The phase nearest to `time` that is between the same markers as `phase` is on `other`, and as far along.
  double match(const PhaseScale& other, double phase, double time) const noexcept;
  /// From one time to another, the shorter way round.
  double distance(double from, double to) const noexcept;
  double phases_in_a_lap() const noexcept { return phases_; }

 private:
  /// A phase taken apart: the marker before it, and how far it is towards the next.
  struct Place {
    double lap;
    std::size_t index;
    double part;
  };
  Place place_of(double phase) const noexcept;
  std::size_t after(std::size_t index) const noexcept { return index + 1 < count_ ? index + 1 : 0; }

  double times_[max_markers + 1];  ///< The last is the first marker's, a lap later.
  std::uint32_t names_[max_markers];
  std::size_t count_ = 0;
  float start_;
  double length_, phases_;
};

/// How many whole periods lie below `x`. It is nearly always in the first, which needs no division.
inline double periods_below(double x, double period) noexcept {
  return x >= 0 && x < period ? 0 : std::floor(x / period);
}

LISSOM_INLINE PhaseScale::PhaseScale(const SyncClip& member, const CommonMarkers& common) noexcept
    : start_(member.clip->loop_start), length_(math::max<double>(member.clip->lap(), 1e-6F)) {
  const bool takes_all = common.has_all_of(member);
  int count = 0;
  times_[0] = start_;
  names_[0] = 0;
  for (const Marker& marker : member.clip->markers) {
    const std::uint32_t name = member.name_of(marker);
    if (!takes_all && !common.has(name)) continue;
    times_[count] = math::max(marker.time, start_);
    names_[count++] = name;
  }
  count = math::max(count, 1);
  times_[count] = times_[0] + length_;
  count_ = count;
  phases_ = count;
}

LISSOM_INLINE PhaseScale::Place PhaseScale::place_of(double phase) const noexcept {
  const double lap = periods_below(phase, phases_), within = phase - lap * phases_;
  const int index = static_cast<int>(math::clamp(within, 0.0, phases_ - 1));
  return {lap, static_cast<std::size_t>(index), within - index};
}

LISSOM_INLINE double PhaseScale::phase_at(double time) const noexcept {
  const double lap = periods_below(time - times_[0], length_);
  time -= lap * length_;
  int index = 0;
  while (index + 1 < static_cast<int>(count_) && times_[index + 1] <= time) ++index;
  const double gap = times_[index + 1] - times_[index];
  return lap * phases_ + index + (gap > 0 ? (time - times_[index]) / gap : 0);
}

LISSOM_INLINE double PhaseScale::time_at(double phase) const noexcept {
  const auto [lap, index, part] = place_of(phase);
  return lap * length_ + times_[index] + part * (times_[index + 1] - times_[index]);
}

LISSOM_INLINE double PhaseScale::match(const PhaseScale& other, double phase, double time) const noexcept {
  const double here = phase_at(time);
  const Place theirs = other.place_of(phase);
  const std::uint32_t last = other.names_[theirs.index], next = other.names_[other.after(theirs.index)];
  double best = here, least = 1e30;
  for (std::size_t index = 0; index < count_; ++index) {
    if (names_[index] != last) continue;
    double candidate = static_cast<int>(index) + theirs.part;
    candidate += phases_ * periods_below(here - candidate + phases_ / 2, phases_);
    const double cost = std::fabs(candidate - here) + (names_[after(index)] == next ? 0 : phases_);
    if (cost >= least) continue;
    least = cost;
    best = candidate;
  }
  return best;
}

}  // namespace lissom
