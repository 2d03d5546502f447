#pragma once
#include "lissom/model.hpp"

namespace lissom {

/// The heaviest of the joints that move one vertex, heaviest first.
struct Influences {
  static constexpr std::size_t most = 8;

  Influences() { joints.fill(JointIndex(0)); }
  void add(JointIndex joint, float weight);

  std::array<JointIndex, most> joints;
  std::array<float, most> weights{};
};

/// Gives the mesh the joints and weights of each of its vertices, scaled to add up to 1.
void set_influences(Mesh& mesh, std::span<const Influences> vertices);

}  // namespace lissom
