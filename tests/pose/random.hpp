#pragma once
// Seeded skeletons, poses and clips, the same on every platform.
#include <vector>

#include "base/hash.hpp"
#include "lissom/compress.hpp"
#include "lissom/simd.hpp"
#include "support/support.hpp"

namespace lissom::test {

class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(seed) {}

  float number(float low, float high) {
    return low + (high - low) * static_cast<float>(next() >> 40) * 0x1p-24F;
  }
  std::size_t below(std::size_t end) { return next() % end; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  Vec3 vector(float low, float high) { return {number(low, high), number(low, high), number(low, high)}; }
  Quat rotation() { return normalized(Quat{number(-1, 1), number(-1, 1), number(-1, 1), number(-1, 1)}); }
  /// Now and then scaled unevenly, or mirrored.
  Transform transform();

  /// With parents in any order, a few roots, one LOD, a skin of every other bone, and bounds on most.
  Skeleton skeleton(std::size_t bones);
  Pose pose(const Skeleton& skeleton);
  /// Of every kind of track, or of rotations alone below the first bone. Leaps are keys far apart.
  RawClip clip(const Skeleton& skeleton, std::size_t keys, bool only_rotations = false,
               bool has_leaps = true);
  /// A third each 0, 1 and in between.
  std::vector<float> mask(std::size_t bones);

 private:
  std::uint64_t next() { return hash_mix(seed_, count_++); }
  Keys keys(std::size_t count, float duration, std::vector<float> start, float stride);

  std::uint64_t seed_, count_ = 0;
};

/// Runs `check` on every instruction set that this machine has.
template <class Check>
void on_every_simd(const Check& check) {
  const Simd usual = active_simd();
  for (const Simd simd : all_simd) {
    SCOPED_TRACE(simd_name(simd));
    if (use_simd(simd)) check();
  }
  must(use_simd(usual));
}

/// Around each vector's width, and the group's.
inline constexpr std::size_t awkward_sizes[] = {1, 3, 8, 9, 16, 23, 41};

/// Equal bit for bit, where == would pass a zero of the other sign.
template <class T>
bool same_bits(const T& a, const T& b) {
  return hash_bytes(&a, sizeof a) == hash_bytes(&b, sizeof b);
}

}  // namespace lissom::test
