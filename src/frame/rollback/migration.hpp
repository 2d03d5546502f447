#pragma once
#include "frame/data/character_data.hpp"

namespace lissom {

/// Moves what it can of one graph's state into the first state of another. All is matched by name, and what
/// has no match ends with an event in `farewells`.
void migrate(const Tick& old, const Tick& fresh, Farewells& farewells) noexcept;

}  // namespace lissom
