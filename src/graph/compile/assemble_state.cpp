// Finds what a character's state must hold, and lays it out.
#include <cstring>

#include "base/hash.hpp"
#include "base/sort.hpp"
#include "graph/compile/assembler.hpp"
#include "graph/compile/event_demand.hpp"
#include "graph/montage/warp_state.hpp"
#include "graph/state/events.hpp"
#include "graph/state/host_inputs.hpp"
#include "graph/state/inertial_state.hpp"
#include "graph/state/simulation_state.hpp"
#include "lissom/version.h"

namespace lissom {

Status Assembler::add_blends() {
  // A montage that cuts in also cuts the others of its group out.
  for (const GraphMontage& entry : graph_.montages.items().first(graph_.declared_montages)) {
    if (!entry.montage->needs_inertial_blend()) continue;
    for (std::size_t track = 0; track < entry.montage->tracks.size(); ++track) {
      for (GraphSlot& slot : graph_.slots)
        slot.needs_inertial_blend |= slot.group == graph_.slots[entry.slots[track]].group;
    }
  }
  ArenaList<GraphBlend> blends;
  for (Instance* instance : instances()) {
    instance->blends = arena_.array<std::uint16_t>(instance->program->blends.size());
    for (std::size_t i = 0; i < instance->blends.size(); ++i) {
      const ProgramBlend& blend = instance->program->blends.items()[i];
      const bool is_needed =
          !blend.slot || graph_.slots[instance->slots[blend.slot.value]].needs_inertial_blend;
      instance->blends[i] = is_needed ? static_cast<std::uint16_t>(blends.size()) : CompiledNode::no_blend;
      if (is_needed) blends.push(arena_, {instance, &blend});
      graph_.catches_cuts |= blend.catches_cuts;
      // An old pose that is taken there has to find the main graph's clips where they were.
      if (is_needed && instance->path.starts_with("post_process")) graph_.moves_early = false;
    }
  }
  graph_.blends = blends.items();
  graph_.moves_early &= !graph_.catches_cuts && !graph_.tracks_remaining;
  return {};
}

Status Assembler::add_events() {
  // Leaves a small graph room for a frame that is far longer than usual.
  constexpr std::size_t fewest_frame_events = 48;
  ArenaList<const EventDefinition*> spans;
  const auto add = [&](std::span<const EventDefinition> events) {
    for (const EventDefinition& event : events) {
      if (event.is_span()) spans.push(arena_, &event);
    }
  };
  for (const ClipSet& set : graph_.clip_sets.items()) {
    for (const ClipEntry& entry : set.data().entries) add(entry.events);
  }
  EventDemand total, of_a_group;
  for (const GraphMontage& entry : graph_.montages.items()) {
    add(entry.montage->events);
    of_a_group = most_of(of_a_group, demand_of(*entry.montage));
  }
  for (std::size_t i = 0; i < graph_.group_count; ++i) total = total + of_a_group;
  for (const Instance* instance : instances()) total = total + instance->program->events;
  graph_.spans = spans.items();
  heap_sort(graph_.spans.begin(), graph_.spans.end(),
            [](const EventDefinition* a, const EventDefinition* b) { return a->key < b->key; });
  graph_.has_events = total.events > 0;
  graph_.has_spans = total.spans > 0;
  graph_.events_wanted = total.events;
  graph_.most_events =
      static_cast<std::uint32_t>(math::clamp(total.events, fewest_frame_events, max_frame_events));
  graph_.most_spans = static_cast<std::uint32_t>(math::min(total.spans, max_open_spans));
  return {};
}

Status Assembler::lay_out() {
  std::uint64_t size = 0;
  const auto take = [&](std::uint64_t bytes) {
    return static_cast<std::uint32_t>(std::exchange(size, size + (bytes + 7) / 8 * 8));
  };
  StateLayout& layout = graph_.layout;
  // PoseProbe::copy_state relies on this order.
  layout.change_runs = take(graph_.parameters.size() * sizeof(std::uint32_t));
  if (graph_.simulates) layout.simulation_inputs = take(sizeof(SimulationInputs));
  layout.pending_values = take(graph_.value_count * sizeof(float));
  layout.values = take(graph_.value_count * sizeof(float));
  if (graph_.hears_cuts) layout.simulation = take(SimulationState::size(graph_.simulates));
  for (Instance* instance : instances()) instance->state_offset = take(instance->program->state_size);
  layout.montages = take(MontageState::size(graph_.group_count));
  if (has_warps_) layout.warps = take(WarpState::size(graph_.group_count));
  layout.blends = take(InertialClocks::size(graph_.blends.size()));
  layout.spans = take(OpenSpans::size(graph_));
  if (graph_.host_inputs.size() > 0) size = round_up(size, alignof(BoneGroup));
  layout.host_inputs =
      take(std::uint64_t{graph_.host_inputs.size()} * HostInput::size(graph_.skeleton.bone_count()));
  if (size + std::uint64_t{graph_.blends.size()} * InertialBlend::size(graph_) > max_state_size)
    return Error(ErrorCode::over_limit, "a character's state is limited to ", max_state_size >> 20, " MiB");
  layout.size = static_cast<std::uint32_t>(size);

  graph_.initial_state = arena_.array<std::byte>(layout.size, 8);
  if (arena_.failed()) return {};
  for (std::size_t i = 0; i < graph_.parameters.size(); ++i) {
    const ParameterInfo& info = graph_.parameters.items()[i];
    const void* first =
        info.initial_values.empty() ? static_cast<const void*>(&info.initial) : info.initial_values.data();
    for (const std::uint32_t values : {layout.values, layout.pending_values}) {
      std::memcpy(&graph_.initial_state[values + graph_.parameter_slots.items()[i] * sizeof(float)], first,
                  info.value_count() * sizeof(float));
    }
  }
  for (const Instance* instance : instances()) {
    for (const CompiledNode& node : instance->program->nodes) {
      if (node.type->reset != nullptr)
        node.type->reset(&graph_.initial_state[instance->state_offset + node.state_offset]);
    }
    graph_.fingerprint =
        hash_mix(hash_text(instance->path, graph_.fingerprint), instance->program->own().fingerprint);
    // The order of a file's nodes and parameters moves their state, though it leaves the file's meaning
    // alone.
    for (const CompiledNode& node : instance->program->nodes)
      graph_.fingerprint = hash_text(node.name, graph_.fingerprint);
  }
  for (const NameTable* table : {&graph_.parameter_names, &graph_.montage_names, &graph_.curve_names}) {
    for (const std::string_view name : table->names())
      graph_.fingerprint = hash_text(name, graph_.fingerprint);
  }
  for (const ClipSet& set : graph_.clip_sets.items())
    graph_.fingerprint = hash_mix(graph_.fingerprint, set.data().fingerprint);
  // Another version may give the same bytes another meaning.
  graph_.fingerprint = hash_items(graph_.initial_state, hash_text(LISSOM_VERSION_STRING, graph_.fingerprint));
  return {};
}

}  // namespace lissom
