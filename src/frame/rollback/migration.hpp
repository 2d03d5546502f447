#pragma once
#include "frame/data/character_data.hpp"
#include "graph/inertial/probe.hpp"

namespace lissom {

/// Whether the nodes that have weight in `old` would play on in `to` exactly as they do there.
bool plays_on_unchanged(const Tick& old, const GraphData& to) noexcept;

/// Moves what it can of one graph's state into the first state of another. All is matched by name, and what
/// has no match ends with an event in `pending`.
void migrate(const Tick& old, const Tick& fresh, PoseProbe& probe, PendingEvents& pending) noexcept;

}  // namespace lissom
