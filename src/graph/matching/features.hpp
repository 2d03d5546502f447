#pragma once
// The numbers by which frames are compared. The cost of a frame is the sum of their squared differences.
#include "graph/matching/body.hpp"

namespace lissom::matching {

inline constexpr std::size_t max_feature_bones = 3 + max_extra_bones;
inline constexpr std::size_t max_features = 4 * max_times + 6 * max_feature_bones;

/// Where the root will be at each of Settings::times, and how far it will have turned, in its own frame of
/// now.
struct Trajectory {
  Vec3 places[max_times];
  float yaws[max_times] = {};
};

/// Those of Features::bones, in the root's frame. The velocities include the root's own.
struct BoneMotion {
  Vec3 places[max_feature_bones], velocities[max_feature_bones];
};

/// The trajectory's places and facings come first, two numbers to each, and then three numbers for each
/// bone's place and velocity that has weight.
class Features {
 public:
  Features() = default;
  Features(const Settings& settings, const Body& body);

  /// It is even, as the search takes them in pairs.
  std::size_t size() const { return size_; }
  std::size_t trajectory_size() const { return 4 * times_.size(); }
  std::span<const BoneWeights> bones() const { return {bones_, bone_count_}; }

  /// Each fills its own part of `out`, which has room for all and starts as zeros.
  void write(const Trajectory& trajectory, float* out) const;
  void write(const BoneMotion& motion, float* out) const;
  /// Undoes `write` for one of a trajectory's places, whose two numbers are `x` and `z`.
  Vec3 read_place(std::size_t index, float x, float z) const;

 private:
  Vec3 compressed(Vec3 velocity) const;
  float place_weight(std::size_t index) const;

  std::span<const float> times_;
  Weights weights_;
  BoneWeights bones_[max_feature_bones];
  std::size_t bone_count_ = 0, size_ = 0;
  float per_leg_ = 1;
};

}  // namespace lissom::matching
