#pragma once
// When each foot is planted, found from the paths of its joints. The body may travel or stay in place, and
// its floor may be at any height or have steps. Contact curves and sync markers both come from this.
#include "base/arena.hpp"
#include "lissom/math.hpp"

namespace lissom {

inline constexpr float contact_sample_rate = 60;

/// A foot at each sample of a clip. Places are in metres, with any root motion applied.
struct FootTrace {
  std::span<Vec3> ankle, toe;  ///< A foot with no toe has its ankle's places in both.
  bool is_front = false;
  std::span<bool> is_planted, is_toe_planted;  ///< The first is true while the heel or the ball is down.
};

/// A clip at two or more evenly spaced times.
struct LegsTrace {
  /// Makes room for the samples. Fails only for want of memory.
  bool allocate(std::size_t foot_count, std::size_t samples, Arena& arena) noexcept;
  /// Fills in the feet's flags from their places. Fails only for want of memory.
  bool find_contacts(Arena& scratch) const noexcept;
  /// Of one of its paths.
  Vec3 velocity(std::span<const Vec3> path, std::size_t sample) const noexcept;

  float step = 0;        ///< Seconds between samples.
  float leg = 0;         ///< The length of a leg, in metres.
  std::span<Vec3> body;  ///< The top of a leg.
  std::span<FootTrace> feet;
};

}  // namespace lissom
