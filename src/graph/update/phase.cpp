#include "graph/update/phase.hpp"

#include <algorithm>

namespace lissom {

bool Voice::has_marker(std::uint32_t name) const noexcept {
  return std::any_of(clip->markers.begin(), clip->markers.end(),
                     [&](const Marker& marker) { return name_of(marker) == name; });
}

void CommonMarkers::narrow(const Voice& voice) noexcept {
  if (voice.clip->duration == 0 || has_all_of(voice)) return;
  if (first_.clip == nullptr) {
    first_ = voice;
    return;
  }
  if (!std::exchange(is_listed_, true)) {
    for (const Marker& marker : first_.clip->markers) {
      if (!has(first_.name_of(marker))) names_[count_++] = first_.name_of(marker);
    }
  }
  count_ =
      std::remove_if(names_, names_ + count_, [&](std::uint32_t name) { return !voice.has_marker(name); }) -
      names_;
}

bool CommonMarkers::has(std::uint32_t name) const noexcept {
  if (!is_listed_) return first_.clip != nullptr && first_.has_marker(name);
  return std::find(names_, names_ + count_, name) != names_ + count_;
}

PhaseScale::PhaseScale(const Voice& voice, const CommonMarkers& common) noexcept
    : start_(voice.clip->loop_start), length_(math::max<double>(voice.clip->lap(), 1e-6F)) {
  const bool takes_all = common.has_all_of(voice);
  for (const Marker& marker : voice.clip->markers) {
    if (!takes_all && !common.has(voice.name_of(marker))) continue;
    times_[count_] = math::max(marker.time, start_);
    names_[count_++] = voice.name_of(marker);
  }
  if (count_ > 0) return;
  times_[0] = start_;
  names_[count_++] = 0;
}

double PhaseScale::gap_after(std::size_t index) const noexcept {
  return (index + 1 < count_ ? double{times_[index + 1]} : times_[0] + length_) - times_[index];
}

std::size_t PhaseScale::index_at(double whole_phase) const noexcept {
  const double count = phases_in_a_lap();
  return static_cast<std::size_t>(
      math::clamp(whole_phase - count * std::floor(whole_phase / count), 0.0, count - 1));
}

double PhaseScale::phase_at(double time) const noexcept {
  const double lap = std::floor((time - times_[0]) / length_);
  time -= lap * length_;
  std::size_t index = 0;
  while (index + 1 < count_ && times_[index + 1] <= time) ++index;
  const double gap = gap_after(index);
  return lap * phases_in_a_lap() + static_cast<double>(index) + (gap > 0 ? (time - times_[index]) / gap : 0);
}

double PhaseScale::time_at(double phase) const noexcept {
  const double whole = std::floor(phase);
  const std::size_t index = index_at(whole);
  return std::floor(whole / phases_in_a_lap()) * length_ + times_[index] + (phase - whole) * gap_after(index);
}

double PhaseScale::match(const PhaseScale& other, double phase, double time) const noexcept {
  const double whole = std::floor(phase), here = phase_at(time), count = phases_in_a_lap();
  const std::uint32_t last = other.names_[other.index_at(whole)],
                      next = other.names_[other.index_at(whole + 1)];
  double best = here, least = 1e30;
  for (std::size_t index = 0; index < count_; ++index) {
    if (names_[index] != last) continue;
    double candidate = static_cast<double>(index) + (phase - whole);
    candidate += count * std::floor((here - candidate) / count + 0.5);
    const double cost = std::fabs(candidate - here) + (names_[(index + 1) % count_] == next ? 0 : count);
    if (cost >= least) continue;
    least = cost;
    best = candidate;
  }
  return best;
}

double PhaseScale::distance(double from, double to) const noexcept {
  const double ahead = phase_at(math::max<double>(to, start_)) - phase_at(math::max<double>(from, start_));
  const double count = phases_in_a_lap();
  return ahead - count * std::floor(ahead / count + 0.5);
}

}  // namespace lissom
