#pragma once
#include "rig.hpp"

namespace lissom::test {

/// A ring of linked strands of four bones, around two thighs. Bone 0 is the hips, at the origin.
struct Skirt {
  static constexpr std::size_t rows = 4;
  static constexpr float thigh_radius = 0.08F, thigh_length = 0.44F;

  explicit Skirt(std::size_t its_strands = 12, LinkSettings link = {}, const BodySettings& body = {});
  /// `row` is 0 for a strand's root, and `rows` for its tip.
  Vec3 at(std::size_t strand, std::size_t row) const;
  /// Turns a thigh forwards. `side` is 0 for the one on +X.
  void raise(std::size_t side, float radians);
  /// How far a thigh is through the deepest line between two neighbours.
  float deepest_link() const;
  /// The same for the panels between them, each taken as a bilinear patch.
  float deepest_panel() const;

  std::size_t strands;
  Rig rig;
};

float distance_to_segment(Vec3 point, Vec3 a, Vec3 b);
/// Negative inside. The collider is in the same space as the point.
float distance_to(const WorldCollider& collider, Vec3 point);

/// Careless chains side by side, with links, friction or self-collision, among careless colliders of their
/// own and of the world's.
struct CarelessCloth {
  explicit CarelessCloth(std::uint32_t seed);
  CarelessCloth(const CarelessCloth&) = delete;
  CarelessCloth& operator=(const CarelessCloth&) = delete;

  std::vector<WorldCollider> colliders;
  World world;
  Rig rig;
};

}  // namespace lissom::test
