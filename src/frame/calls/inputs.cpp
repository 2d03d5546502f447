// What the host tells a character.
#include <algorithm>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "frame/steps/steps.hpp"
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
  slots[0] = info.type == ParameterType::number || is_vector ? bounded(value.x) : is_true ? 1.0F : 0.0F;
  if (!is_vector) return {};
  slots[1] = bounded(value.y);
  slots[2] = bounded(value.z);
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

void Character::set_callbacks(const CharacterCallbacks& callbacks) noexcept {
  const auto count = [](const auto& callback) -> std::size_t { return callback != nullptr ? 1 : 0; };
  data_->crowd->update_callbacks += count(callbacks.update) - count(data_->callbacks.update);
  data_->crowd->event_callbacks += count(callbacks.event) - count(data_->callbacks.event);
  data_->callbacks = callbacks;
  data_->has_update_callback = callbacks.update != nullptr;
}

Status Character::set_transform(const WorldTransform& transform) noexcept {
  if (!is_sound(transform))
    return Error(
        ErrorCode::bad_argument,
        "a transform needs finite numbers, a rotation that is not zero, and a scale within a million");
  WorldTransform& kept =
      data_->pending().transform = {transform.position, transform.rotation, transform.scale};
  data_->transform_was_set = true;
  if (std::fabs(dot(kept.rotation, kept.rotation) - 1) < 1e-5F) return {};
  const StandardFloatMode mode;
  kept.rotation = normalized(kept.rotation);
  return {};
}

const WorldTransform& Character::transform() const noexcept { return data_->state.pending.transform; }

Status Character::teleport(const WorldTransform& transform) noexcept {
  LISSOM_TRY(set_transform(transform));
  data_->pending().teleported = 1;
  return {};
}

Status Character::teleport_by(Vec3 shift) noexcept {
  const StandardFloatMode mode;
  WorldTransform to = transform();
  to.position = {to.position.x + shift.x, to.position.y + shift.y, to.position.z + shift.z};
  if (!is_sound(to)) return Error(ErrorCode::bad_argument, "a teleport needs finite numbers");
  Surroundings& pending = data_->pending();
  pending.transform = to;
  pending.shift[0] += shift.x;
  pending.shift[1] += shift.y;
  pending.shift[2] += shift.z;
  return {};
}

void Character::reset_dynamics() noexcept { data_->pending().reset = 1; }

Status Character::set_wind(Vec3 velocity) noexcept {
  if (!is_bounded(velocity)) return Error(ErrorCode::bad_argument, "the wind needs finite numbers");
  data_->pending().wind = velocity;
  return {};
}

Status Character::set_input(std::string_view name, ConstPoseView pose) noexcept {
  const GraphData& graph = data_->graph();
  const std::size_t bones = graph.skeleton.bone_count();
  const std::uint32_t index = graph.host_inputs.find(name);
  if (index == NameTable::absent) return graph.host_inputs.not_found("input", name);
  if (pose.size() != bones)
    return Error(ErrorCode::bad_argument, "input ", Quoted{name}, " was given ", pose.size(),
                 " bones, but the skeleton has ", bones);
  for (CompactIndex bone(0); pose.has(bone); ++bone.value) {
    if (is_sound(pose.get(bone))) continue;
    return Error(ErrorCode::bad_argument, "input ", Quoted{name}, ": bone ",
                 Quoted{graph.skeleton.bones()[graph.skeleton.bone(bone).value].name},
                 " has a number that is not finite");
  }
  const StandardFloatMode mode;
  HostInput& input = data_->host_input(index);
  const PoseView copy = input.pending(bones);
  copy.groups()[group_count(bones) - 1] = rest_pose(graph.skeleton).groups()[group_count(bones) - 1];
  for (CompactIndex bone(0); pose.has(bone); ++bone.value) {
    const Quat rotation = pose.rotation(bone);
    copy.set(bone, {pose.translation(bone),
                    std::fabs(dot(rotation, rotation) - 1) < 1e-6F ? rotation : normalized(rotation),
                    pose.scale(bone)});
  }
  input.has_pending = 1;
  return {};
}

Status Character::apply_inputs_now() noexcept {
  CharacterData& character = *data_;
  if (character.crowd->phase.load(std::memory_order_relaxed) != FramePhase::open ||
      !character.plan.has_updated) {
    return Error(ErrorCode::bad_argument,
                 "apply_inputs_now comes after an early or immediate update, and before evaluate");
  }
  if (!character.plan.updates) return {};
  const StandardFloatMode mode;
  const GraphData& graph = character.graph();
  for (std::size_t i = 0; i < graph.parameters.size(); ++i) {
    const ParameterType type = graph.parameters.items()[i].type;
    const std::size_t slot = graph.parameter_slots.items()[i];
    if (type != ParameterType::trigger)
      std::copy_n(character.pending_values() + slot, type == ParameterType::vector ? 3 : 1,
                  character.values() + slot);
  }
  freeze_surroundings(character);
  if (character.applies_root_motion && !character.transform_was_set) {
    character.state.frozen.transform = moved(character.state.pending.transform, character.motion);
  }
  return {};
}

void Character::set_root_motion_mode(RootMotionMode mode) noexcept {
  data_->state.pending_root_motion = math::min(mode, RootMotionMode::off);
}
void Character::set_lod(std::size_t lod) noexcept {
  data_->pending().lod = static_cast<std::uint8_t>(math::min<std::size_t>(lod, UINT8_MAX));
}
void Character::set_visible(bool visible) noexcept { data_->state.is_visible = visible ? 1 : 0; }
void Character::set_out_of_sight(OutOfSight choice) noexcept {
  data_->state.out_of_sight = math::min(choice, OutOfSight::nothing);
}

Status Character::set_update_rate(const UpdateRate& rate) noexcept {
  LISSOM_TRY(data_->crowd->check_between_frames("set_update_rate"));
  if (rate.every < 1 || rate.every > UINT8_MAX)
    return Error(ErrorCode::bad_argument, "an update rate of every ", rate.every,
                 " frames; it must be from 1 to 255");
  if (rate.offset < UpdateRate::spread || rate.offset >= rate.every)
    return Error(ErrorCode::bad_argument, "the offset is ", rate.offset, " but must be from 0 to ",
                 rate.every - 1);
  if (rate.interpolate && rate.every > 1) LISSOM_TRY(data_->allocate_interpolation());
  data_->set_rate(rate);
  data_->has_budget_rate = false;
  return {};
}

UpdateRate Character::update_rate() const noexcept {
  const CharacterState& state = data_->state;
  return {state.every, state.offset, state.interpolates != 0 || state.every == 1};
}

void Character::set_significance(float significance, bool exempt) noexcept {
  data_->significance = math::saturate(significance);
  data_->is_exempt = exempt;
}

}  // namespace lissom
