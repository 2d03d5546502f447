#pragma once
#include <random>

#include "nodes/puppet.hpp"

namespace lissom::test {

/// The same draws on every platform.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed * 2654435761U + 1) { engine_.discard(2); }

  std::size_t below(std::size_t count) { return (engine_() >> 8) % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  float between(float low, float high) {
    return math::lerp(low, high, static_cast<float>(below(1001)) / 1000);
  }
  Vec3 vector(float size) { return {between(-size, size), between(-size, size), between(-size, size)}; }
  template <class T>
  T of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::minstd_rand engine_;
};

/// Any kinds of node in any arrangement, with a linked and perhaps a post-process graph. Its parameters are
/// the numbers `x`, `y` and `w`, the flag `on`, the trigger `go` and the vector `v`; the flag `off` takes
/// the weight from everything. Its montages are `m0` to `m2`. Nothing in it moves the bone "anchor" on its
/// parent "post".
struct RandomGraph {
  explicit RandomGraph(std::uint32_t seed);

  std::map<std::string, std::string> files;
  Graph graph;
};

std::ostream& operator<<(std::ostream& out, const RandomGraph& random);

}  // namespace lissom::test
