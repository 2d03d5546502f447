#pragma once
#include "lissom/clip.hpp"
#include "lissom/fields.hpp"

namespace lissom {

/// What a distance curve is measured from: the moment at which the clip sets off, comes to rest, or turns
/// back.
enum class DistanceMark : std::uint8_t { start, stop, pivot };

/// How far a clip's root motion is from its mark: metres over the ground, below 0 before the mark. It never
/// falls, and leaves out the sway of the hips.
class DistanceCurve {
 public:
  /// Fails if the clip does not travel, or for want of memory.
  static Result<DistanceCurve> measure(const Clip& clip, DistanceMark mark, Storage& storage,
                                       const Allocator& allocator) noexcept;

  /// False for a stop that never comes to rest, and for a pivot that goes straight on.
  bool has_mark() const noexcept { return has_mark_; }
  float mark_time() const noexcept { return mark_time_; }
  /// The seconds between two samples.
  float interval() const noexcept { return interval_; }
  float top_speed() const noexcept { return top_speed_; }

  float distance_at(double time) const noexcept;
  /// The first time at that distance; the nearest end for one that the clip never has.
  double time_at(float distance) const noexcept;
  /// Metres a second, over a fifth of a second.
  float speed_at(double time) const noexcept;

 private:
  std::span<float> distances_;
  float interval_ = 0, mark_time_ = 0, top_speed_ = 0;
  bool has_mark_ = true;
};

/// The metres in which a body stops from `speed`, if it slows by `braking` plus `friction` times its speed.
float stopping_distance(float speed, float braking, float friction) noexcept;

}  // namespace lissom
