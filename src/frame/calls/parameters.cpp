// Setting and reading a character's parameters.
#include <algorithm>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/character_data.hpp"
#include "frame/data/validity.hpp"
#include "graph/compile/host_view.hpp"

namespace lissom {
namespace {

Error no_such(ParameterId parameter) {
  return Error(ErrorCode::bad_argument, "the graph has no parameter ", parameter.value);
}

/// Null if there is none.
const ParameterInfo* info_of(const CharacterData& character, ParameterId parameter) {
  const std::span<const ParameterInfo> all = character.graph().parameters.items();
  return parameter.value < all.size() ? &all[parameter.value] : nullptr;
}

bool holds(const CharacterData& character, ParameterId parameter, ParameterType type, std::size_t count) {
  const ParameterInfo* info = info_of(character, parameter);
  return info != nullptr && info->type == type && info->value_count() == count;
}

float* slots_of(const CharacterData& character, ParameterId parameter) {
  return character.pending_values() + character.graph().parameter_slots.items()[parameter.value];
}

bool all_finite(std::span<const float> values) {
  return std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); });
}

/// A denormal counts as 0, as it would anyway on a thread that flushes them.
float storable(float number) {
  return std::fabs(number) < 0x1p-126F ? 0 : math::clamp(number, -largest_value, largest_value);
}

/// At a slow update rate, a number that changes in every frame is only sampled, unless it can steer root
/// motion.
void note_change(CharacterData& character, ParameterId parameter) {
  const GraphData& graph = character.graph();
  const Schedule& schedule = character.state.schedule;
  Inputs& inputs = character.state.inputs;
  auto* runs = reinterpret_cast<ChangeRun*>(character.memory.state + graph.layout.change_runs);
  inputs.parameters_changed = 1;
  if (schedule.every == 1 ||
      (graph.nodes_have_root_motion && inputs.root_motion == RootMotionMode::everything) ||
      runs[parameter.value].note(schedule.frames))
    inputs.is_urgent = 1;
}

void store_own_numbers(CharacterData& character, ParameterId parameter, std::span<const float> values,
                       std::size_t first) {
  bool changed = false;
  for (float* slot = slots_of(character, parameter) + first; const float value : values)
    changed |= std::exchange(*slot++, storable(value)) != storable(value);
  if (changed) note_change(character, parameter);
}

[[gnu::noinline]] void store_host_numbers(CharacterData& character, ParameterId parameter,
                                          std::span<const float> values, std::size_t first) {
  float some[12];  // Room for whole vectors, or for a rotation.
  for (std::size_t at = 0; at < values.size(); at += std::size(some)) {
    const std::span<float> part(some, math::min(std::size(some), values.size() - at));
    std::copy_n(&values[at], part.size(), some);
    convert_values(character.from_host(), *info_of(character, parameter), part);
    store_own_numbers(character, parameter, part, first + at);
  }
}

void store_numbers(CharacterData& character, ParameterId parameter, std::span<const float> values,
                   std::size_t first = 0) {
  if (character.uses.convention) return store_host_numbers(character, parameter, values, first);
  store_own_numbers(character, parameter, values, first);
}

void store_flag(CharacterData& character, ParameterId parameter, bool value) {
  // A fired trigger waits for the next update, which may be some frames away.
  if (!value && info_of(character, parameter)->type == ParameterType::trigger) return;
  const float number = value ? 1 : 0;
  if (std::exchange(*slots_of(character, parameter), number) != number)
    character.state.inputs.is_urgent = character.state.inputs.parameters_changed = 1;
}

/// False for a quaternion that is no rotation.
bool store_rotation(CharacterData& character, ParameterId parameter, Quat value) {
  const StandardFloatMode mode;
  if (!is_sound(value)) return false;
  // One that was read back is left alone, so that setting it again is no change.
  if (std::fabs(dot(value, value) - 1) > 1e-6F) value = normalized(value);
  const float numbers[] = {value.x, value.y, value.z, value.w};
  store_numbers(character, parameter, numbers);
  return true;
}

Error wrong_count(const ParameterInfo& info, std::size_t given) {
  Error cause(ErrorCode::bad_argument, "parameter ", Quoted{info.name});
  if (info.type < ParameterType::vector)
    return given == 3 ? cause.add(" is not a vector") : cause.add(" takes one number, not ", given);
  if (info.type == ParameterType::vector) return cause.add(" is a vector, and takes three numbers");
  return cause.add(info.type == ParameterType::rotation ? " is a rotation" : " is an array", ", and takes ",
                   info.value_count(), " numbers, not ", given);
}

}  // namespace

Status Character::set_values(ParameterId parameter, std::span<const float> values) noexcept {
  const ParameterInfo* info = info_of(*data_, parameter);
  if (info == nullptr) return no_such(parameter);
  if (values.size() != info->value_count()) return wrong_count(*info, values.size());
  if (!all_finite(values))
    return Error(ErrorCode::bad_argument, "parameter ", Quoted{info->name},
                 " was given a number that is not finite");
  if (info->type == ParameterType::flag || info->type == ParameterType::trigger) {
    store_flag(*data_, parameter, storable(values[0]) != 0);
  } else if (info->type != ParameterType::rotation) {
    store_numbers(*data_, parameter, values);
  } else if (!store_rotation(*data_, parameter, {values[0], values[1], values[2], values[3]})) {
    return Error(ErrorCode::bad_argument, "parameter ", Quoted{info->name},
                 " was given a quaternion that is far from unit length");
  }
  return {};
}

Status Character::set_values(std::string_view parameter, std::span<const float> values) noexcept {
  LISSOM_LET(id, graph().find_parameter(parameter));
  return set_values(id, values);
}

Status Character::set(ParameterId parameter, float value) noexcept {
  return set_values(parameter, {&value, 1});
}

Status Character::set(ParameterId parameter, Vec3 value) noexcept {
  const float numbers[] = {value.x, value.y, value.z};
  return set_values(parameter, numbers);
}

Status Character::set(std::string_view parameter, float value) noexcept {
  return set_values(parameter, {&value, 1});
}

Status Character::set(std::string_view parameter, Vec3 value) noexcept {
  LISSOM_LET(id, graph().find_parameter(parameter));
  return set(id, value);
}

void Character::set_number(ParameterId parameter, float value) noexcept {
  if (holds(*data_, parameter, ParameterType::number, 1) && std::isfinite(value))
    store_numbers(*data_, parameter, {&value, 1});
}

void Character::set_flag(ParameterId parameter, bool value) noexcept {
  if (holds(*data_, parameter, ParameterType::flag, 1) || holds(*data_, parameter, ParameterType::trigger, 1))
    store_flag(*data_, parameter, value);
}

void Character::set_vector(ParameterId parameter, Vec3 value) noexcept {
  const float numbers[] = {value.x, value.y, value.z};
  if (holds(*data_, parameter, ParameterType::vector, 3) && all_finite(numbers))
    store_numbers(*data_, parameter, numbers);
}

void Character::set_rotation(ParameterId parameter, Quat value) noexcept {
  if (holds(*data_, parameter, ParameterType::rotation, 4)) store_rotation(*data_, parameter, value);
}

void Character::set_numbers(ParameterId parameter, std::span<const float> values) noexcept {
  if (holds(*data_, parameter, ParameterType::numbers, values.size()) && all_finite(values))
    store_numbers(*data_, parameter, values);
}

void Character::set_vectors(ParameterId parameter, std::span<const Vec3> values) noexcept {
  if (!holds(*data_, parameter, ParameterType::vectors, 3 * values.size()) ||
      !std::all_of(values.begin(), values.end(), [](Vec3 value) { return is_finite(value); }))
    return;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const float numbers[] = {values[i].x, values[i].y, values[i].z};
    store_numbers(*data_, parameter, numbers, 3 * i);
  }
}

std::span<const float> Character::values(ParameterId parameter) const noexcept {
  const ParameterInfo* info = info_of(*data_, parameter);
  if (info == nullptr) return {};
  const std::span<const float> own(slots_of(*data_, parameter), info->value_count());
  if (!data_->uses.convention) return own;
  const std::span<float> copy(data_->memory.host_copies->values + (own.data() - data_->pending_values()),
                              own.size());
  std::copy(own.begin(), own.end(), copy.begin());
  convert_values(data_->to_host(), *info, copy);
  return copy;
}

Result<Vec3> Character::get(ParameterId parameter) const noexcept {
  const ParameterInfo* info = info_of(*data_, parameter);
  if (info == nullptr) return no_such(parameter);
  if (info->type > ParameterType::vector)
    return Error(ErrorCode::bad_argument, "parameter ", Quoted{info->name},
                 " is a rotation or an array; read it with `values`");
  const float* slots = values(parameter).data();
  return info->type == ParameterType::vector ? Vec3{slots[0], slots[1], slots[2]} : Vec3{slots[0]};
}

}  // namespace lissom
