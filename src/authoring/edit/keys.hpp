#pragma once
// Making linear keys out of functions of time.
#include <functional>
#include <span>

#include "lissom/raw_clip.hpp"

namespace lissom {

/// Where a key goes. A jump has two at one time, the first for the value just before it.
struct Moment {
  float time = 0;
  bool after_jump = true;

  /// When to sample for this key.
  double instant() const { return after_jump ? time : time - 1e-9 * (1 + double{time}); }
  friend auto operator<=>(const Moment&, const Moment&) = default;
};

/// The moments at which any of some tracks has a key, from 0 through a duration.
class Timeline {
 public:
  explicit Timeline(float duration) : duration_(duration), moments_{{0}, {duration}} {}

  void add(float time, bool jump = false);
  void add(const Keys& keys);
  void add(const BoneTrack& track);
  /// In order, each once.
  std::span<const Moment> moments();

 private:
  float duration_;
  std::vector<Moment> moments_;
  std::size_t sorted_ = 0;
};

void append(Keys& keys, float time, float value);
void append(Keys& keys, float time, Vec3 value);
/// Keeps each key in the hemisphere of the one before.
void append(Keys& keys, float time, Quat value);

/// Leaves one key of linear keys that never change, `width` numbers each.
void collapse_if_constant(Keys& keys, std::size_t width);
void collapse_constants(BoneTrack& track);
bool is_empty(const BoneTrack& track);

/// Linear keys at the moments, and between them wherever it takes more to stay within `tolerance` (in the
/// value's own unit; radians for rotations).
Keys fit_numbers(std::span<const Moment> moments, const std::function<float(double)>& value, float tolerance);
Keys fit_vectors(std::span<const Moment> moments, const std::function<Vec3(double)>& value, float tolerance);
Keys fit_rotations(std::span<const Moment> moments, const std::function<Quat(double)>& value,
                   float tolerance);

}  // namespace lissom
