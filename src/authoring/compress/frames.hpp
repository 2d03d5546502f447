#pragma once
#include "authoring/compress/meter.hpp"

namespace lissom::compression {

/// Where between two frames the error is measured: the peaks of a cubic's and of a short cut across an arc's,
/// and the middle.
inline constexpr float probes[] = {0.21F, 0.5F, 0.79F};

/// The poses that a clip stores: one at every key of the raw clip, one just before every jump, and more
/// wherever straight lines between those would stray.
class Frames {
 public:
  /// Fails if there would be too many.
  static Result<Frames> take(const Rig& rig, float duration, const Progress& progress);

  std::size_t size() const { return times.size(); }
  const Transform& at(std::size_t frame, std::size_t bone) const {
    return column_[bone] == still ? first_[bone] : varying_[frame * columns_ + column_[bone]];
  }
  void get(std::size_t frame, std::span<Transform> pose) const;
  /// The raw clip at any time.
  void sample(double time, std::span<Transform> pose) const;

  std::vector<float> times;
  std::vector<Levers> levers;  ///< The most over the whole clip.

 private:
  static constexpr std::size_t still = SIZE_MAX;
  explicit Frames(const Rig& rig);
  Status fill(const std::vector<double>& moments);
  Status check_count(std::size_t frames) const;
  bool drop_unseen_jumps(std::vector<double>& moments) const;
  class Refiner;

  const Rig* rig_;
  std::vector<Transform> first_, varying_;
  std::vector<std::size_t> column_;
  std::size_t columns_ = 0;
};

/// The times in [0, duration] that some keys' values depend on, in order. One that is not a float is the
/// moment just before a jump.
std::vector<double> key_moments(std::span<const Keys* const> tracks, float duration);

/// What the decoder makes of two exact poses.
Transform between(const Transform& a, const Transform& b, float fraction);

}  // namespace lissom::compression
