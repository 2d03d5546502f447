#include "graph/compile/host_view.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "graph/ragdoll/state.hpp"
#include "skeleton/sides.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

bool holds_vectors(const ParameterInfo& info) {
  return info.type == ParameterType::vector || info.type == ParameterType::vectors;
}

/// A speed may be in degrees or be a play rate, so it takes a name such as "speed" or "GroundSpeed".
bool is_named_as_a_length(std::string_view name) {
  bool is_travel = name.size() == std::string_view("speed").size();
  for (const std::string_view word : {"ground", "move", "movement", "forward", "horizontal", "vertical"})
    is_travel |= has_word(name, word);
  return has_word(name, "distance") || (is_travel && has_word(name, "speed"));
}

/// Of several quantities the last counts: a velocity may also serve as a facing, but not the other way round.
Quantity quantity_from_use(const ParameterInfo& info, unsigned read_as) {
  const bool is_vector = holds_vectors(info);
  if (!is_vector && info.type != ParameterType::number && info.type != ParameterType::numbers)
    return Quantity::plain;
  if (is_vector && read_as <= 1) return Quantity::length;
  // Conditions and a blend space's axes take any number, and so say nothing of its unit.
  if (read_as == 0 && is_named_as_a_length(info.name)) return Quantity::length;
  auto quantity = Quantity::length;
  while (quantity != Quantity::plain &&
         ((read_as >> static_cast<int>(quantity) & 1) == 0 || !suits(quantity, is_vector)))
    quantity = static_cast<Quantity>(static_cast<int>(quantity) - 1);
  return quantity;
}

Status settle_quantities(GraphData& graph, const GraphData* earlier) {
  const std::span<ParameterInfo> parameters = graph.parameters.items();
  const std::span<std::uint8_t> read_as = graph.arena.array<std::uint8_t>(parameters.size());
  if (graph.arena.failed()) return out_of_memory();
  for (const Instance* instance : graph.instances) {
    for (const ProgramParameter& parameter : instance->program->parameters.items()) {
      if (parameter.reading.kind != Reading::none) continue;
      const std::uint32_t index = graph.parameter_names.find(parameter.info.name);
      read_as[index] |= parameter.read_as;
      if (parameters[index].quantity == Quantity::automatic)
        parameters[index].quantity = parameter.info.quantity;
    }
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    ParameterInfo& info = parameters[i];
    if (info.quantity == Quantity::automatic) info.quantity = quantity_from_use(info, read_as[i]);
    const std::uint32_t old =
        earlier != nullptr ? earlier->parameter_names.find(info.name) : NameTable::absent;
    if (old != NameTable::absent && earlier->parameters.items()[old].type == info.type)
      info.quantity = earlier->parameters.items()[old].quantity;
  }
  return {};
}

void convert_parameters(GraphData& graph, const Converter& out) {
  graph.host_parameters = graph.arena.copy(std::span<const ParameterInfo>(graph.parameters.items()));
  for (ParameterInfo& info : graph.host_parameters) {
    const std::span<float> values = graph.arena.copy(info.initial_values);
    info.initial_values = values;
    auto first = std::bit_cast<std::array<float, 3>>(info.initial);
    convert_values(out, info, info.type <= ParameterType::vector ? std::span<float>(first) : values);
    info.initial = std::bit_cast<Vec3>(first);
  }
}

/// A body's frame is converted as a bone's is. A joint's frames are only turned into the host's axes, so that
/// it still twists about X, as physics engines expect, and keeps its limits and its targets.
void convert_ragdoll(GraphData& graph, const Converter& out) {
  const ragdoll::Rig* rig = ragdoll::rig_of(graph);
  if (rig == nullptr) return;
  Matrix axes{{}};
  for (int row = 0; row < 3; ++row) axes.rows[row][out.source(row)] = out.angle(out.sign(row));
  const Quat turn = to_transform(axes).rotation;
  graph.host_bodies = graph.arena.copy(rig->description.bodies);
  for (RagdollBody& body : graph.host_bodies) {
    body.offset = {out.point(body.offset.position), out.rotation(body.offset.rotation)};
    body.radius = out.distance(body.radius);
    body.half_height = out.distance(body.half_height);
    for (RigidTransform* frame : {&body.joint.in_parent, &body.joint.in_child})
      *frame = {out.point(frame->position), turn * frame->rotation};
    body.joint.max_torque = out.distance(out.distance(body.joint.max_torque));
  }
}

void find_probes(GraphData& graph) {
  const NameTable& names = graph.curve_names;
  for (std::size_t x = 0; x < names.size(); ++x) {
    if (!names[x].starts_with("probe/") || !names[x].ends_with("/x")) continue;
    const std::string_view stem(names[x].data(), names[x].size() - 1);
    for (std::size_t z = 0; z < names.size(); ++z) {
      if (names[z].size() == names[x].size() && names[z].starts_with(stem) && names[z].back() == 'z')
        graph.host_probes.push(graph.arena, {CurveId(x), CurveId(z)});
    }
  }
}

}  // namespace

Status derive_host_view(GraphData& graph, const Assembly& parts) noexcept {
  LISSOM_TRY(settle_quantities(graph, parts.earlier));
  graph.host_skeleton = parts.host_skeleton;
  graph.host_parameters = graph.parameters.items();
  const SkeletonData& host = graph.host_skeleton.data();
  if (host.from_own == nullptr) return {};
  const StandardFloatMode mode;
  convert_parameters(graph, host.to_host);
  convert_ragdoll(graph, host.to_host);
  find_probes(graph);
  return graph.arena.failed() ? out_of_memory() : Status();
}

void convert_values(const Converter& converter, const ParameterInfo& info, std::span<float> values) noexcept {
  const Quantity quantity = info.quantity;
  const bool is_rotation = info.type == ParameterType::rotation;
  if (quantity == Quantity::plain && !is_rotation) return;
  const StandardFloatMode mode;
  if (!is_rotation && !holds_vectors(info)) {
    for (float& value : values)
      value = quantity == Quantity::angle ? converter.angle(value) : converter.distance(value);
    return;
  }
  for (std::size_t at = 0; at + 3 <= values.size(); at += 3) {
    const Vec3 given{values[at], values[at + 1], values[at + 2]};
    const Vec3 converted = is_rotation                       ? converter.angular(given)
                           : quantity == Quantity::length    ? converter.point(given)
                           : quantity == Quantity::direction ? converter.direction(given)
                                                             : converter.scale(given);
    std::memcpy(&values[at], &converted, sizeof converted);
  }
}

}  // namespace lissom
