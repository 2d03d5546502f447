#pragma once
// The skirt that we and Bullet both simulate, on a character that moves as ChainScene::place says.
#include "chains.hpp"

namespace lissom::bench {

/// A ring of chains like ChainScene's, each tied to its neighbours at every joint, around two swinging
/// thighs.
struct SkirtScene {
  static constexpr std::size_t strands = 12, rows = 4;
  static constexpr float stretch = 0.1F, squeeze = 0.5F;
  static constexpr float thigh_radius = 0.08F, thigh_length = 0.44F;

  /// The strand hangs along its root's -Y.
  static Transform root(std::size_t strand);
  /// The same for a thigh, in a walk.
  static Transform thigh(std::size_t side, std::size_t character, std::size_t frame);
};

/// As bullet_chains. Its tip is that of the first strand.
PeerChains bullet_skirts(std::size_t characters);

}  // namespace lissom::bench
