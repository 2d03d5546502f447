#pragma once
#include <cstddef>
#include <cstdint>

namespace lissom {

/// Weight that one node handed to another, by NodeId.
struct WeightEdge {
  static constexpr std::int8_t unmirrored = -1;

  std::uint16_t from = 0, to = 0;
  float share = 0, motion_share = 0;
  std::int8_t mirror_axis = unmirrored;
};

/// What an update leaves for Character::inspect.
struct Trace {
  float* weights = nullptr;  ///< By NodeId.
  WeightEdge* edges = nullptr;
  std::size_t edge_count = 0;
};

}  // namespace lissom
