#include "graph/compile/reading_names.hpp"

#include <cstring>

#include "base/try.hpp"

namespace lissom {
namespace {

Status find_in_table(const NameTable& table, std::string_view kind, GraphReading& reading) {
  reading.index = table.find(reading.what.name);
  if (reading.index == NameTable::absent) return table.not_found(kind, reading.what.name);
  reading.owner = reading.reader;
  return {};
}

Status find_span_name(const GraphData& graph, GraphReading& reading) {
  Suggestion suggestion(reading.what.name);
  for (const EventDefinition* span : graph.spans) {
    if (span->name == reading.what.name) {
      reading.owner = reading.reader;
      return {};
    }
    suggestion.consider(span->name);
  }
  return suggestion.not_found("span");
}

/// The graph whose names an instance sees next. A post-process graph sees the main one's.
const Instance* scope_above(const GraphData& graph, const Instance& instance) {
  return instance.above != nullptr || &instance == graph.main ? instance.above : graph.main;
}

Status find_sync_group(const GraphData& graph, GraphReading& reading) {
  Suggestion suggestion(reading.what.name);
  for (const Instance* scope = reading.reader; scope != nullptr; scope = scope_above(graph, *scope)) {
    const NameTable& groups = scope->program->sync_groups;
    reading.index = groups.find(reading.what.name);
    if (reading.index != NameTable::absent) {
      reading.owner = scope;
      return {};
    }
    for (const std::string_view name : groups.names()) {
      if (!name.starts_with('\0')) suggestion.consider(name);
    }
  }
  return suggestion.not_found("sync group");
}

Status find_machine(const GraphData& graph, GraphReading& reading) {
  for (const Instance* scope = reading.reader; scope != nullptr; scope = scope_above(graph, *scope)) {
    for (const CompiledNode& node : scope->program->nodes) {
      if (node.name != reading.what.name) continue;
      reading.owner = scope;
      reading.index = node.id.value;
      return {};
    }
  }
  const std::uint32_t node = graph.node_names.find(reading.what.name);
  if (node == NameTable::absent) return graph.node_names.not_found("node", reading.what.name);
  reading.owner = &graph.instance_of(NodeId(node));
  reading.index = node - reading.owner->first_node;
  return {};
}

Status find_name(const GraphData& graph, GraphReading& reading) {
  switch (reading.what.kind) {
    case Reading::curve: return find_in_table(graph.curve_names, "curve", reading);
    case Reading::montage_weight: return find_in_table(graph.montage_names, "montage", reading);
    case Reading::span: return find_span_name(graph, reading);
    case Reading::sync_phase: return find_sync_group(graph, reading);
    default: return find_machine(graph, reading);
  }
}

Result<float> first_value(GraphData& graph, const GraphReading& reading) {
  if (reading.what.kind == Reading::curve)
    return math::clamp(graph.curve_rests[reading.index], -largest_value, largest_value);
  if (reading.what.kind != Reading::state) return 0.0F;
  const CompiledNode& node = reading.owner->nodes[reading.index];
  if (node.type->current_state == nullptr)
    return Error(ErrorCode::bad_input, "node ", Quoted{reading.what.name}, " is not a state machine");
  const auto state =
      graph.initial_state.subspan(reading.owner->state_offset + node.state_offset, node.state_size());
  if (node.type->request_state != nullptr) {
    // Asking a copy to go there is how any kind of machine says whether it has the state.
    Arena scratch(graph.arena.allocator());
    const std::span<std::byte> copy = scratch.copy(std::span<const std::byte>(state), 8);
    if (scratch.failed()) return out_of_memory();
    LISSOM_TRY(node.type->request_state(node.settings, copy.data(), reading.what.state_name, 0));
  }
  return node.type->current_state(node.settings, state.data()) == reading.what.state_name ? 1.0F : 0.0F;
}

}  // namespace

Status resolve_readings(GraphData& graph, bool is_for_a_host) noexcept {
  for (GraphReading& reading : graph.readings.items()) {
    const Status found = find_name(graph, reading);
    if (!found && is_for_a_host && reading.what.kind != Reading::curve) continue;
    const Result<float> value = found ? first_value(graph, reading) : Result<float>(found.error());
    if (!value) return value.error().in(reading.reader->program->own().source.file, ":", reading.line);
    for (const std::uint32_t values : {graph.layout.values, graph.layout.pending_values})
      std::memcpy(&graph.initial_state[values + reading.slot * sizeof(float)], &*value, sizeof(float));
  }
  return {};
}

}  // namespace lissom
