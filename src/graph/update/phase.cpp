#include "graph/update/phase.hpp"

#include <algorithm>

namespace lissom {

bool SyncClip::has_marker(std::uint32_t name) const noexcept {
  return std::any_of(clip->markers.begin(), clip->markers.end(),
                     [&](const Marker& marker) { return name_of(marker) == name; });
}

void CommonMarkers::list_shared_with(const SyncClip& member) noexcept {
  if (!std::exchange(is_listed_, true)) {
    for (const Marker& marker : first_.clip->markers) {
      if (!has(first_.name_of(marker))) names_[count_++] = first_.name_of(marker);
    }
  }
  count_ =
      std::remove_if(names_, names_ + count_, [&](std::uint32_t name) { return !member.has_marker(name); }) -
      names_;
}

bool CommonMarkers::has(std::uint32_t name) const noexcept {
  if (!is_listed_) return first_.clip != nullptr && first_.has_marker(name);
  return std::find(names_, names_ + count_, name) != names_ + count_;
}

double PhaseScale::distance(double from, double to) const noexcept {
  const double ahead = phase_at(math::max<double>(to, start_)) - phase_at(math::max<double>(from, start_));
  const double count = phases_in_a_lap();
  return ahead - count * std::floor(ahead / count + 0.5);
}

}  // namespace lissom
