#pragma once
// Starts and advances inertial blends. Poses are computed only as a blend starts, and always from state, so a
// server that shows nothing gets the same blend as its clients.
#include "graph/inertial/probe.hpp"

namespace lissom {

/// Takes the pose that `request` has in `tick` as the old pose of `blend`, which belongs to `owner`: the
/// tick's graph, or another with the same skeleton.
void capture_old_pose(PoseProbe& probe, const Tick& tick, const PoseRequest& request, const GraphData& owner,
                      const InertialBlend& blend, float seconds) noexcept;

/// Sets a captured blend running, from the new pose that `request` has at the end of the tick's step.
void measure_offsets(PoseProbe& probe, const Tick& tick, const PoseRequest& request,
                     const InertialBlend& blend) noexcept;

/// At the end of an update: moves the graph's blends on, and stops those whose nodes had no weight.
void advance_blends(PoseProbe& probe, const Tick& tick) noexcept;

/// Gives a blend no offsets.
void clear_blend(const GraphData& graph, const InertialBlend& blend) noexcept;

/// Copies a blend that is in use to another graph with the same skeleton.
void copy_blend(const GraphData& from_graph, const InertialBlend& from, const GraphData& to_graph,
                const InertialBlend& to) noexcept;

}  // namespace lissom
