// What the names in a node stand for, and what a node may ask for.
#include <cstring>

#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "base/try.hpp"
#include "graph/compile/compiler.hpp"
#include "graph/expressions/instruction.hpp"
#include "pose/tasks.hpp"

namespace lissom {
namespace {

ParameterSlot place_of(const ProgramParameter& parameter) {
  return {parameter.slot, parameter.info.type, parameter.reading.kind != Reading::none,
          static_cast<std::uint16_t>(parameter.info.value_count())};
}

}  // namespace

Result<CompactIndex> Compiler::find_bone(std::string_view name) noexcept {
  LISSOM_LET(bone, skeleton().find(name));
  return skeleton().compact(bone);
}

Result<ClipRef> Compiler::find_clip(std::string_view name) noexcept {
  for (const ClipSet& set : program_.clip_sets) {
    const std::uint32_t index = set.data().names.find(name);
    if (index == NameTable::absent) continue;
    const ClipRef clip = &set.data().entries[index];
    if (current_ != nullptr) current_->clips.push(context_.scratch, clip);
    program_.clips.push(program_.arena, clip);
    return clip;
  }
  Suggestion suggestion(name);
  for (const ClipSet& set : program_.clip_sets) {
    for (const std::string_view known : set.data().names.names()) suggestion.consider(known);
  }
  const Error missing = suggestion.not_found("clip");
  if (!root_["only_clips"]) return missing;
  return Error(missing.code(), missing.message(), R"( ("only_clips" drops the clips that it does not list))");
}

Result<std::span<const ClipRef>> Compiler::find_clips(std::string_view pattern) noexcept {
  ArenaList<ClipRef> found;
  const Result<ClipRef> named = find_clip(pattern);
  if (!named && !is_pattern(pattern)) return named.error();
  if (named) found.push(program_.arena, *named);
  for (const ClipSet& set : program_.clip_sets) {
    for (const ClipEntry& entry : set.data().entries) {
      // An earlier set hides a clip of the same name.
      if (!named && matches_pattern(entry.montage.name, pattern) && *find_clip(entry.montage.name) == &entry)
        found.push(program_.arena, &entry);
    }
  }
  if (program_.arena.failed()) return out_of_memory();
  if (found.size() == 0) return Error(ErrorCode::not_found, "no clip matches ", Quoted{pattern});
  return std::span<const ClipRef>(found.items());
}

void Compiler::set_main_input(NodeRef input, int max_lod) noexcept {
  current_->node.input = input;
  current_->node.max_lod = static_cast<std::uint8_t>(max_lod);
}

Result<ParameterSlot> Compiler::add_parameter(const ProgramParameter& parameter) noexcept {
  const auto slot = static_cast<std::uint16_t>(program_.value_count);
  program_.value_count += parameter.info.value_count();
  if (program_.value_count > max_values)
    return Error(ErrorCode::over_limit, "parameters are limited to ", max_values, " numbers");
  // Readings get a name that no parameter can have, to keep the two lists in step.
  const char made_up[] = {0, static_cast<char>(slot >> 8), static_cast<char>(slot)};
  const std::string_view key = parameter.reading.kind != Reading::none
                                   ? context_.scratch.copy(std::string_view(made_up, 3))
                                   : parameter.info.name;
  ProgramParameter placed = parameter;
  placed.slot = slot;
  if (parameter_names_.add(context_.scratch, key) == program_.parameters.size()) {
    program_.parameters.push(program_.arena, placed);
    if (program_.arena.failed()) return out_of_memory();
  }
  return place_of(placed);
}

const ParameterInfo* Compiler::borrow_parameter(std::string_view name, Suggestion* suggestion) noexcept {
  for (const Compiler* file = this; file != nullptr; file = file->above_) {
    for (const ProgramParameter& parameter : file->program_.parameters.items()) {
      if (parameter.reading.kind != Reading::none) continue;
      if (parameter.info.name == name) return &parameter.info;
      if (suggestion != nullptr) suggestion->consider(parameter.info.name);
    }
  }
  if (compilation_.options.host == nullptr) return nullptr;
  for (const ParameterInfo& parameter : compilation_.options.host->data().parameters.items()) {
    if (parameter.name == name) return &parameter;
    if (suggestion != nullptr) suggestion->consider(parameter.name);
  }
  return nullptr;
}

Result<ParameterSlot> Compiler::use_parameter(std::string_view name) noexcept {
  if (const std::uint32_t index = parameter_names_.find(name); index < program_.parameters.size()) {
    ProgramParameter& parameter = program_.parameters.items()[index];
    parameter.used = true;
    return place_of(parameter);
  }
  if (const ParameterInfo* info = borrow_parameter(name, nullptr)) {
    const std::span<const float> values = program_.arena.copy(info->initial_values);
    if (program_.arena.failed()) return out_of_memory();
    return add_parameter(
        {.info = {program_.arena.copy(name), info->type, info->initial, values}, .used = true});
  }
  Suggestion suggestion(name);
  borrow_parameter(name, &suggestion);
  return suggestion.not_found("parameter");
}

Result<ParameterSlot> Compiler::use_reading(const Reading& reading, bool in_condition) noexcept {
  if (current_ == nullptr)
    return Error(ErrorCode::bad_input, "only a node's formula can read what is playing; use a parameter");
  // A machine knows better which of its conditions count now.
  current_->drifts |= reading.drifts() && !in_condition;
  for (const ProgramParameter& parameter : program_.parameters.items()) {
    if (parameter.reading == reading) return place_of(parameter);
  }
  const Graph* host = compilation_.options.host;
  if (reading.kind == Reading::curve && host != nullptr &&
      host->data().curve_names.find(reading.name) != NameTable::absent)
    curve(reading.name);
  // What it names may come with a node that is yet to be read, so it is checked once the graph is whole.
  return add_parameter(
      {.reading = {reading.kind, program_.arena.copy(reading.name), program_.arena.copy(reading.state_name)},
       .used = true,
       .line = current_->json.line()});
}

Result<Expression> Compiler::compile(std::string_view formula, bool has_state_clock) noexcept {
  // A parameter whose name is no plain word can still stand alone.
  if (parameter_names_.find(formula) != NameTable::absent) {
    LISSOM_LET(parameter, use_parameter(formula));
    Expression lone;
    lone.slot = parameter.slot;
    if (parameter.type < ParameterType::vector) return lone;
  }
  return compile_formula(formula, has_state_clock, *this, program_.arena);
}

void Compiler::set_quantity(const Expression& value, Quantity quantity) noexcept {
  const auto note = [&](std::size_t slot) {
    for (ProgramParameter& parameter : program_.parameters.items()) {
      if (slot >= parameter.slot && slot < parameter.slot + parameter.info.value_count())
        parameter.read_as |= static_cast<std::uint8_t>(1U << static_cast<int>(quantity));
    }
  };
  if (value.slot != Expression::no_slot) note(value.slot);
  if (value.code == nullptr) return;
  const Instruction* step = value.code;
  while (step->operation != Instruction::end) ++step;
  // From the result back to the operands, with a bit for each value on the stack: whether it has the result's
  // unit.
  for (std::uint64_t stack = 1; step-- != value.code;) {
    const bool has_unit = (stack & 1) != 0;
    if (has_unit && step->operation == Instruction::parameter) note(step->slot);
    stack = stack >> 1 << Instruction::operand_count(step->operation) |
            (has_unit ? Instruction::operands_with_its_unit(step->operation) : 0);
  }
}

Result<ParameterSlot> Compiler::find_parameter(std::string_view name) noexcept {
  if (parameter_names_.find(name) != NameTable::absent) return use_parameter(name);
  return find_value(name, *this, program_.arena);
}

Result<SocketPlace> Compiler::find_socket(std::string_view name) noexcept {
  Suggestion suggestion(name);
  const Socket* found = nullptr;
  // The topmost graph's counts, as it does for Character::socket.
  const auto look_in = [&](std::span<const Socket> sockets) {
    for (const Socket& socket : sockets) {
      suggestion.consider(socket.name);
      if (socket.name == name) found = &socket;
    }
  };
  for (const Compiler* file = this; file != nullptr; file = file->above_)
    look_in(file->program_.declarations.sockets);
  if (const Graph* host = compilation_.options.host) look_in(host->data().sockets.items());
  if (found == nullptr) return suggestion.not_found("socket");
  return SocketPlace{found->bone, found->offset.translation, found->offset.rotation};
}

CompactIndex Compiler::motion_bone() const noexcept {
  for (const ClipSet& set : program_.clip_sets) {
    if (const BoneIndex bone = set.data().source.motion_bone) return skeleton().compact(bone);
  }
  return CompactIndex(0);
}

SyncGroupId Compiler::sync_group(std::string_view name) noexcept {
  const char made_up[] = {0, static_cast<char>(program_.sync_groups.size() >> 8),
                          static_cast<char>(program_.sync_groups.size())};
  const std::uint32_t index = program_.sync_groups.add(
      program_.arena, name.empty() ? program_.arena.copy(std::string_view(made_up, 3)) : name);
  return index == NameTable::absent ? SyncGroupId() : SyncGroupId(index);
}

CurveRef Compiler::curve(std::string_view name) noexcept {
  if (program_.curves.find(name) == NameTable::absent)
    program_.curves.add(program_.arena, program_.arena.copy(name));
  return {hash_text(name)};
}

const BoneMask* Compiler::mask(std::span<const float> weights) noexcept {
  const auto padded = program_.arena.array<float>(round_up(skeleton().bone_count(), 16), cache_line);
  auto* mask = program_.arena.make<BoneMask>();
  if (padded.empty() || mask == nullptr) return nullptr;
  mask->weights = padded.data();
  for (std::size_t i = 0; i < weights.size() && i < skeleton().bone_count(); ++i) {
    if (!(weights[i] > 1e-6F)) continue;
    padded[i] = math::min(weights[i], 1.0F);
    if (mask->end_group == 0) mask->first_group = static_cast<std::uint16_t>(i / BoneGroup::width);
    mask->end_group = static_cast<std::uint16_t>(i / BoneGroup::width + 1);
  }
  return mask;
}

ProgramBlend* Compiler::own_blend() noexcept {
  CompiledNode& node = current_->node;
  if (node.blend == CompiledNode::no_blend) {
    node.blend = static_cast<std::uint16_t>(program_.blends.size());
    program_.blends.push(program_.arena, {node.id});
  }
  return program_.arena.failed() ? nullptr : &program_.blends.items()[node.blend];
}

void Compiler::reserve_inertial_blend(bool catches_cuts) noexcept {
  ProgramBlend* blend = own_blend();
  if (blend == nullptr) return;
  blend->slot = {};
  blend->catches_cuts |= catches_cuts;
}

void Compiler::simulate(CompactIndex last) noexcept {
  (last ? program_.simulates : program_.hears_cuts) = true;
  if (!last) return;
  for (std::size_t lod = 1; lod < max_lods && lod <= current_->node.max_lod + 1U; ++lod) {
    const std::size_t kept = skeleton().bones_at_lod(lod);
    if (lod > current_->node.max_lod || (kept <= last.value && kept < skeleton().bones_at_lod(lod - 1)))
      program_.simulated_lods |= static_cast<std::uint16_t>(1U << lod);
  }
}

void Compiler::make_barrier() noexcept {
  const NodeRef input = current_->node.input;
  if (!input || program_.barrier)
    return error("", Error(ErrorCode::bad_input,
                           input ? "a graph has one barrier at most" : "a barrier needs an input"));
  program_.barrier = current_->node.id;
  program_.nodes[input.value].feeds_barrier = true;
}

LinkRef Compiler::link(std::span<const NamedInput> inputs, float blend_seconds) noexcept {
  const Json at = current_->json[current_->node.type->graph_key];
  const std::string_view path = at.string();
  const ProgramHandle linked = compile_linked(path, at ? at : current_->json);
  for (const NamedInput& input : inputs) {
    if (!linked) break;
    Suggestion suggestion(input.name);
    bool taken = false;
    for (const std::string_view name : linked.data().inputs.items()) {
      suggestion.consider(name);
      taken |= name == input.name;
    }
    // Another graph that is swapped in later may want it.
    if (!taken) warn("inputs", suggestion.not_found("input").in(path));
  }
  const LinkRef link(program_.links.size());
  program_.links.push(program_.arena, {current_->node.id, linked, inputs});
  if (ProgramBlend* blend = blend_seconds > 0 ? own_blend() : nullptr) {
    blend->slot = {};
    blend->link = link;
    blend->swap_seconds = blend_seconds;
  }
  return link;
}

SlotRef Compiler::slot(std::string_view name) noexcept {
  const SlotRef slot(program_.slots.size());
  program_.slots.push(program_.arena, name);
  const bool had_blend = current_->node.blend != CompiledNode::no_blend;
  if (ProgramBlend* blend = own_blend()) blend->slot = had_blend ? SlotRef() : slot;
  current_->has_slot = true;
  return slot;
}

InputRef Compiler::outside_input(std::string_view name) noexcept {
  program_.inputs.push(program_.arena, name);
  return current_->node.outside_input = InputRef(program_.inputs.size() - 1);
}

}  // namespace lissom
