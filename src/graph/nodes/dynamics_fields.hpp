#pragma once
// The `dynamics` node's fields, and how they become the solver's settings.
#include "lissom/dynamics.hpp"
#include "lissom/node.hpp"

namespace lissom {

/// The node's fields as they were read. Bones are still by CompactIndex.
struct DynamicsFields {
  struct Body {
    CompactIndex bone;
    BodySettings settings;
  };
  struct Chain {
    CompactIndex bone, end;
    ChainSettings settings;
    std::span<Body> bodies;
  };
  struct Collider {
    CompactIndex bone;
    LimitSettings settings;
  };
  struct Row {
    std::span<CompactIndex> bones;
    LinkSettings settings{.descend = true};
    bool closed = false;
  };
  struct Space {
    DynamicsSpace::Kind kind = DynamicsSpace::world;
    CompactIndex bone;
  };
  /// A setting that is an expression. The list runs from the last parameter to the first.
  struct LiveParameter {
    Expression expression;
    const LiveParameter* earlier = nullptr;
  };

  void describe(Fields& fields) noexcept;
  /// Reports errors and warnings to `builder`, and gives an empty handle after an error.
  Dynamics build(NodeBuilder& builder) const noexcept;

  DynamicsTuning tuning(const Parameters& parameters) const noexcept;
  /// `values` has `parameter_count` numbers.
  void read_parameters(const Parameters& parameters, std::span<float> values) const noexcept;

  static constexpr std::size_t most_parameters = 1024;
  static constexpr DynamicsTuning usual{};
  Expression weight = usual.weight, gravity_scale = usual.gravity_scale;
  VectorExpression gravity = usual.gravity, force = usual.force;
  Expression linear_damping = usual.linear_damping, angular_damping = usual.angular_damping;
  Expression wind_scale = usual.wind_scale, gust = usual.gust;
  Expression movement_scale = usual.movement_scale, turn_scale = usual.turn_scale;
  Expression max_speed = usual.max_speed, max_acceleration = usual.max_acceleration;
  Expression max_turn_rate = 5e5F;  ///< In degrees.
  Expression space_index, reset;
  bool is_constant = true;  ///< None of these, and no parameter, is an expression.
  const LiveParameter* last_parameter = nullptr;
  std::size_t parameter_count = 0;

  std::span<Chain> chains;
  std::span<Collider> planes, spheres, capsules;
  std::span<Row> rows;
  std::span<Space> spaces;
  std::span<CompactIndex> fitted;
  DynamicsSettings solver;
};

}  // namespace lissom
