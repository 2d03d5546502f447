#pragma once
// The world is not mirrored when a pose is, so the nodes under a `mirror` node have to allow for it.
#include "graph/controls/mirror_table.hpp"
#include "graph/state/tick.hpp"

namespace lissom {

struct MirrorSettings {
  enum class Axis : std::uint8_t { automatic, x, z };
  struct BonePair {
    CompactIndex one, other;
  };

  NodeRef input;
  Expression when = 1;
  Axis axis = Axis::automatic;
  std::span<BonePair> pairs;

  MirrorTable table;
  MirroredCurves curves;
};

struct MirrorState {
  std::uint32_t mirrored = 0;
};

/// The mirror that the node's pose will pass through. Null if there is none, or if two cancel out.
const MirrorTable* mirror_above(const NodePass& pass) noexcept;
/// The same for a slot's montages, as the next update will find it if the parameters have those values.
const MirrorTable* mirror_above_slot(const Tick& tick, const float* values, std::size_t slot) noexcept;

/// Evaluates a node that has a mirror above it.
void evaluate_under_mirror(std::span<PosePass> passes, std::span<std::byte> scratch) noexcept;

}  // namespace lissom
