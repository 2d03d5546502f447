#pragma once
#include <functional>
#include <random>
#include <vector>

#include "lissom/dynamics.hpp"
#include "support/support.hpp"

namespace lissom::test {

inline constexpr double gravity = 9.81, pi = math::pi;
inline constexpr float frame_time = 1.0F / 60;

/// Bone 0 is an anchor at the origin. Bone 1 starts there too, and each later one is `link` on from the last.
std::vector<Bone> strand_bones(std::size_t count, Vec3 link);
/// By default 50 cm of five bones, hanging down; bone `count` + 1 is its tip.
Skeleton strand_skeleton(std::size_t count = 5, Vec3 link = {0, -0.1F, 0});
ChainSettings strand_chain(const BodySettings& body = {}, std::size_t count = 5);

/// One character. Everything that it reports is read from the pose that a user would get.
class Rig {
 public:
  Rig(const Skeleton& skeleton, const DynamicsSettings& settings);
  /// The usual strand.
  explicit Rig(const BodySettings& body = {}, const std::vector<LimitSettings>& colliders = {},
               DynamicsSettings settings = {});

  /// Starts from `animated`, and clears the frame's one-off flags afterwards.
  void tick(float dt = frame_time);
  /// Calls `before` with the time at the end of each tick, then ticks, then calls `after`.
  void run(double seconds, const std::function<void(double)>& before = {},
           const std::function<void()>& after = {}, double fps = 60);

  /// In model space.
  Vec3 at(std::size_t bone) const;
  Vec3 tip() const { return at(skeleton.bone_count() - 1); }
  Quat rotation(std::size_t bone) const { return pose.rotation(compact(bone)); }
  CompactIndex compact(std::size_t bone) const { return skeleton.compact(BoneIndex(bone)); }
  /// The furthest that any bone moves in a frame, over a second.
  float restlessness();
  std::uint64_t pose_hash() const;
  /// Puts the animated pose in place, ready for a call to step.
  DynamicsJob job(float dt);

  Skeleton skeleton;
  Dynamics dynamics;
  Pose animated, pose;
  std::size_t bones_in_use;
  DynamicsFrame frame;
  std::vector<std::byte> state, scratch;
  double time = 0;
};

/// Moves the character to and fro in a figure that keeps changing, with a peak acceleration in g.
WorldPoint shaken(double time, double peak = 4, double hertz = 2.5);

/// The same numbers on every platform, which the standard distributions do not promise.
class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 8) / 0x1p24F;
  }
  /// As likely to be in each power of ten.
  float spread(float low, float high);
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool chance(float odds) { return between(0, 1) < odds; }
  Vec3 vector(float most) { return Vec3{between(-1, 1), between(-1, 1), between(-1, 1)} * most; }

 private:
  std::mt19937 engine_;
};

/// Careless settings: boxes from 1 mm to 1 m, stiff springs, and colliders that contradict each other.
Rig careless_rig(std::uint32_t seed);

}  // namespace lissom::test
