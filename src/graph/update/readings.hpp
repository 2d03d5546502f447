#pragma once
// What an update leaves for the next one's expressions. None of it depends on a pose or on the LOD.
#include "graph/inertial/probe.hpp"

namespace lissom {

/// For any kind but a curve.
float value_of(const GraphReading& reading, const Tick& tick) noexcept;
/// Writes them among the pending parameters. Returns whether the next frame has to update, to lose nothing.
bool take_readings(const Tick& tick, PoseProbe& probe) noexcept;

}  // namespace lissom
