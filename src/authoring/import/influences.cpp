#include "authoring/import/influences.hpp"

#include <algorithm>

namespace lissom {
namespace {

template <std::size_t Width>
void keep_heaviest(std::span<const Influences> vertices, std::vector<std::array<JointIndex, Width>>& joints,
                   std::vector<std::array<float, Width>>& weights) {
  joints.resize(vertices.size());
  weights.resize(vertices.size());
  for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
    const Influences& all = vertices[vertex];
    float sum = 0;
    for (std::size_t i = 0; i < Width; ++i) sum += all.weights[i];
    for (std::size_t i = 0; i < Width; ++i) {
      joints[vertex][i] = all.joints[i];
      weights[vertex][i] = sum > 0 ? all.weights[i] / sum : all.weights[i];
    }
  }
}

}  // namespace

void Influences::add(JointIndex joint, float weight) {
  for (std::size_t i = 0; i < most; ++i) {
    // A NaN stays, for finish_model to report.
    if (weight <= weights[i] || std::isnan(weights[i])) continue;
    std::shift_right(joints.begin() + i, joints.end(), 1);
    std::shift_right(weights.begin() + i, weights.end(), 1);
    joints[i] = joint;
    weights[i] = weight;
    return;
  }
}

void set_influences(Mesh& mesh, std::span<const Influences> vertices) {
  keep_heaviest(vertices, mesh.joints, mesh.weights);
  if (std::ranges::any_of(vertices, [](const Influences& vertex) { return vertex.weights[4] != 0; }))
    keep_heaviest(vertices, mesh.wide_joints, mesh.wide_weights);
}

}  // namespace lissom
