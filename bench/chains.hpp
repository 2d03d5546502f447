#pragma once
// The chains that we and Bullet both simulate.
#include "harness.hpp"
#include "lissom/math.hpp"

namespace lissom::bench {

struct ChainScene {
  struct Ball {
    Vec3 center;
    float radius;
  };
  static constexpr std::size_t links = 6;
  /// Each box is a link long, hangs straight down from the last, and is held by limits as a capsule.
  static constexpr float link = 0.1F, thickness = 0.02F, cone_degrees = 40, damping = 0.7F;
  /// A head and a back, which the chain swings against.
  static constexpr Ball balls[] = {{{0, -0.1F, 0.13F}, 0.1F}, {{0, -0.4F, 0.17F}, 0.15F}};

  /// Where a character is, as it bobs and weaves at up to about 1 g. Each has its own phase.
  static Vec3 place(std::size_t character, std::size_t frame);
};

struct PeerChains {
  Step step;                  ///< Empty if Bullet is not installed.
  std::function<Vec3()> tip;  ///< The tip of the first character's chain, relative to its anchor.
};

/// Bullet's constraint solver alone, with no world and no broad phase: one step a frame, of ten iterations.
PeerChains bullet_chains(std::size_t characters);

}  // namespace lissom::bench
