#include "graph/update/readings.hpp"

#include <algorithm>

#include "graph/update/sync.hpp"

namespace lissom {
namespace {

/// From one left footfall to the next, so that it runs on smoothly when another clip takes the lead.
double stride_phase(const SyncClip& member, double time) {
  const std::span<const Marker> markers = member.clip->markers;
  if (markers.empty())
    return member.clip->lap() > 0 ? (time - member.clip->loop_start) / member.clip->lap() : 0;
  const std::uint32_t left = make_marker("left", 0).name,
                      anchor = member.has_marker(left) ? left : member.name_of(markers[0]);
  CommonMarkers all;
  all.narrow(member);
  const PhaseScale scale(member, all);
  const double phase =
                   scale.phase_at(math::clamp<double>(time, member.clip->loop_start, member.clip->duration)),
               count = scale.phases_in_a_lap();
  double since = count, until = count;
  for (std::size_t i = 0; i < markers.size(); ++i) {
    if (member.name_of(markers[i]) != anchor) continue;
    const double ahead = phase - static_cast<double>(i), past = ahead - count * std::floor(ahead / count);
    since = math::min(since, past);
    until = math::min(until, count - past);
  }
  return since + until > 0 ? since / (since + until) : 0;
}

float phase_of_group(const GraphReading& reading, const Tick& tick) {
  const SyncState& state = sync_state(tick, *reading.owner, reading.index);
  for (const ClipRef clip : reading.owner->program->clips.items()) {
    if (clip->key == state.clip_key)
      return math::saturate(static_cast<float>(stride_phase({clip, state.mirrored != 0}, state.time)));
  }
  return 0;
}

bool is_span_open(std::string_view name, const Tick& tick) {
  if (!tick.graph->has_spans) return false;
  const std::span<OpenSpan> open = OpenSpans::of(tick).items();
  return std::any_of(open.begin(), open.end(),
                     [&](const OpenSpan& span) { return find_span(*tick.graph, span)->name == name; });
}

/// The montages' own state belongs to the caller's thread, so this adds up their frozen plays.
float weight_of_montage(const Montage* montage, const Tick& tick) {
  float weight = 0;
  for (const MontagePlay& play : tick.plays)
    weight += play.montage == montage && play.track == 0 ? play.weight : 0;
  return math::min(weight, 1.0F);
}

bool has_drifting_node(const Tick& tick) {
  for (const Instance* instance : tick.graph->instances) {
    for (const NodeRef node : instance->program->drifting_nodes.items()) {
      if (has_bit(tick.visited(*instance), node)) return true;
    }
  }
  return false;
}

}  // namespace

float value_of(const GraphReading& reading, const Tick& tick) noexcept {
  if (reading.owner == nullptr) return 0;
  switch (reading.what.kind) {
    case Reading::span: return is_span_open(reading.what.name, tick) ? 1 : 0;
    case Reading::sync_phase: return phase_of_group(reading, tick);
    case Reading::montage_weight:
      return weight_of_montage(tick.graph->montages.items()[reading.index].montage, tick);
    case Reading::state: {
      const CompiledNode& node = reading.owner->nodes[reading.index];
      return node.type->current_state(node.settings, tick.state_of(*reading.owner, node)) ==
                     reading.what.state_name
                 ? 1
                 : 0;
    }
    default: return 0;
  }
}

bool take_readings(const Tick& tick, PoseProbe& probe) noexcept {
  float* pending = tick.at<float>(tick.graph->layout.pending_values);
  std::span<const float> curves;
  bool has_stepped = false;
  for (const GraphReading& reading : tick.graph->readings.items()) {
    const bool is_curve = reading.what.kind == Reading::curve;
    // At full detail, so that what the next update decides does not depend on the LOD.
    if (is_curve && curves.empty()) curves = probe.curves(tick, {}, 0);
    const float value = is_curve ? math::clamp(curves[reading.index], -largest_value, largest_value)
                                 : value_of(reading, tick);
    has_stepped |= std::exchange(pending[reading.slot], value) != value && !reading.what.drifts();
  }
  return has_stepped || has_drifting_node(tick);
}

}  // namespace lissom
