// Setting and reading a character's parameters.
#include "base/try.hpp"
#include "frame/data/character_data.hpp"
#include "frame/data/validity.hpp"

namespace lissom {
namespace {

Error no_such(ParameterId parameter) {
  return Error(ErrorCode::bad_argument, "the graph has no parameter ", parameter.value);
}

Status set_parameter(CharacterData& character, ParameterId parameter, Vec3 value, bool is_vector) {
  const GraphData& graph = character.graph();
  if (parameter.value >= graph.parameters.size()) return no_such(parameter);
  const ParameterInfo& info = graph.parameters.items()[parameter.value];
  if (is_vector != (info.type == ParameterType::vector)) {
    return Error(ErrorCode::bad_argument, "parameter ", Quoted{info.name},
                 is_vector ? " is not a vector" : " is a vector, and takes three numbers");
  }
  if (!is_finite(value))
    return Error(ErrorCode::bad_argument, "parameter ", Quoted{info.name},
                 " was given a number that is not finite");
  float* slots = character.pending_values() + graph.parameter_slots.items()[parameter.value];
  // A denormal counts as 0, as it would anyway on a thread that flushes them.
  const auto bounded = [](float number) {
    return std::fabs(number) < 0x1p-126F ? 0 : math::clamp(number, -largest_value, largest_value);
  };
  const bool is_true = bounded(value.x) != 0;
  // A fired trigger waits for the next update, which may be some frames away.
  if (info.type == ParameterType::trigger && !is_true) return {};
  const bool is_continuous = info.type == ParameterType::number || is_vector;
  const float numbers[] = {is_continuous ? bounded(value.x)
                           : is_true     ? 1.0F
                                         : 0.0F,
                           bounded(value.y), bounded(value.z)};
  Inputs& inputs = character.state.inputs;
  for (std::size_t i = 0; i < (is_vector ? 3U : 1U); ++i) {
    if (std::exchange(slots[i], numbers[i]) != numbers[i])
      (is_continuous ? inputs.parameters_changed : inputs.is_urgent) = 1;
  }
  return {};
}

}  // namespace

Status Character::set(ParameterId parameter, float value) noexcept {
  return set_parameter(*data_, parameter, {value}, false);
}
Status Character::set(ParameterId parameter, Vec3 value) noexcept {
  return set_parameter(*data_, parameter, value, true);
}

Status Character::set(std::string_view parameter, float value) noexcept {
  LISSOM_LET(id, graph().find_parameter(parameter));
  return set(id, value);
}

Status Character::set(std::string_view parameter, Vec3 value) noexcept {
  LISSOM_LET(id, graph().find_parameter(parameter));
  return set(id, value);
}

Result<Vec3> Character::get(ParameterId parameter) const noexcept {
  const GraphData& graph = data_->graph();
  if (parameter.value >= graph.parameters.size()) return no_such(parameter);
  const float* slots = data_->pending_values() + graph.parameter_slots.items()[parameter.value];
  return graph.parameters.items()[parameter.value].type == ParameterType::vector
             ? Vec3{slots[0], slots[1], slots[2]}
             : Vec3{slots[0]};
}

}  // namespace lissom
