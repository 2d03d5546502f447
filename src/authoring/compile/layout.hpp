#pragma once
// Where an editor has put a graph's nodes and states. The runtime never sees it, so it changes no hash.
#include "lissom/fields.hpp"

namespace lissom {

inline constexpr Field layout_field{
    "layout",
    "Where the studio draws things. It is no part of the compiled graph, its fingerprint or its pack."};

inline void describe_layout(Fields& fields) {
  struct Position {
    float at[2] = {};
  };
  const auto describe_positions = [&](const Field& field, std::span<Position>& positions) {
    fields.map(field, positions,
               [&](std::string_view, Position& position) { fields.numbers(this_item, position.at); });
  };
  fields.object(layout_field, [&] {
    std::span<Position> nodes;
    std::span<std::span<Position>> machines;
    describe_positions({"nodes", "Each node's x and y."}, nodes);
    fields.map({"states", "For each state machine, each state's x and y."}, machines,
               [&](std::string_view, std::span<Position>& states) { describe_positions(this_item, states); });
  });
}

}  // namespace lissom
