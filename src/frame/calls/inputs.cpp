// What the host tells a character, apart from parameters and commands.
#include <algorithm>
#include <cstring>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "frame/data/validity.hpp"
#include "frame/steps/simulating.hpp"
#include "frame/steps/steps.hpp"

namespace lissom {
namespace {

[[gnu::noinline]] Status set_whole_transform(Inputs& inputs, const WorldTransform& transform) {
  const float squared_length = dot(transform.rotation, transform.rotation);
  if (!is_sound(transform))
    return Error(
        ErrorCode::bad_argument,
        "a transform needs finite numbers, a rotation that is not zero, and a scale within a million");
  WorldTransform& kept =
      inputs.change_surroundings().transform = {transform.position, transform.rotation, transform.scale};
  inputs.transform_was_set = 1;
  if (std::fabs(squared_length - 1) < 1e-5F) return {};
  const StandardFloatMode mode;
  kept.rotation = normalized(kept.rotation);
  return {};
}

LISSOM_INLINE Status set_own_transform(Inputs& inputs, const WorldTransform& transform) {
  const WorldTransform& kept = inputs.surroundings.transform;
  const auto [x, y, z] = transform.position;
  // A rotation and a scale that have not changed have been checked already.
  // NOLINTBEGIN(bugprone-suspicious-memory-comparison)
  if (std::memcmp(&kept.rotation, &transform.rotation, sizeof kept.rotation) != 0 ||
      std::memcmp(&kept.scale, &transform.scale, sizeof kept.scale) != 0 || !is_bounded(x, y, z))
    return set_whole_transform(inputs, transform);
  // NOLINTEND(bugprone-suspicious-memory-comparison)
  inputs.change_surroundings().transform.position = transform.position;
  inputs.transform_was_set = 1;
  return {};
}

[[gnu::noinline]] Status set_host_transform(CharacterData& character, const WorldTransform& transform) {
  const StandardFloatMode mode;
  return set_own_transform(character.state.inputs, character.from_host().world_transform(transform));
}

}  // namespace

void Character::set_callbacks(const CharacterCallbacks& callbacks) noexcept {
  const auto count = [](const auto& callback) -> std::size_t { return callback != nullptr ? 1 : 0; };
  data_->crowd().update_callbacks += count(callbacks.update) - count(data_->callbacks.update);
  data_->crowd().event_callbacks += count(callbacks.event) - count(data_->callbacks.event);
  data_->callbacks = callbacks;
  data_->uses.update_callback = callbacks.update != nullptr;
}

Status Character::set_transform(const WorldTransform& transform) noexcept {
  return data_->uses.convention ? set_host_transform(*data_, transform)
                                : set_own_transform(data_->state.inputs, transform);
}

const WorldTransform& Character::transform() const noexcept {
  const WorldTransform& own = data_->state.inputs.surroundings.transform;
  if (!data_->uses.convention) return own;
  const StandardFloatMode mode;
  return data_->memory.host_copies->transform = data_->to_host().world_transform(own);
}

Status Character::teleport(const WorldTransform& transform) noexcept {
  LISSOM_TRY(set_transform(transform));
  data_->state.inputs.note_teleport();
  return {};
}

Status Character::teleport_by(Vec3 shift) noexcept {
  const StandardFloatMode mode;
  if (data_->uses.convention) shift = data_->from_host().point(shift);
  WorldTransform to = data_->state.inputs.surroundings.transform;
  to.position = {to.position.x + shift.x, to.position.y + shift.y, to.position.z + shift.z};
  if (!is_sound(to)) return Error(ErrorCode::bad_argument, "a teleport needs finite numbers");
  Surroundings& pending = data_->state.inputs.change_surroundings();
  pending.transform = to;
  // An update cannot go by `shift`, which depends on when poses were computed. The second bit tells it of a
  // jump.
  pending.just_teleported |= 2;
  pending.shift[0] += shift.x;
  pending.shift[1] += shift.y;
  pending.shift[2] += shift.z;
  return {};
}

Status Character::add_impulse(const Impulse& given) noexcept {
  const StandardFloatMode mode;
  Impulse impulse = given;
  if (data_->uses.convention) {
    const Converter& in = data_->from_host();
    impulse = {in.world_point(given.position), in.point(given.velocity), in.distance(given.outward),
               in.distance(given.radius), given.bone};
  }
  if (!impulse.is_valid()) {
    return Error(ErrorCode::bad_argument,
                 "an impulse needs finite numbers, speeds of at most 1000 m/s, and a radius of 0 or more");
  }
  const std::size_t bones = data_->graph().skeleton.bone_count();
  if (impulse.bone && impulse.bone.value >= bones)
    return Error(ErrorCode::bad_argument, "the impulse's bone is not one of the skeleton's ", bones);
  SimulationInputs* pending = simulation_inputs(*data_);
  if (pending == nullptr) return {};
  if (pending->impulse_count >= max_impulses)
    return Error(ErrorCode::over_limit, "more than ", max_impulses, " impulses since the last pose was due");
  pending->impulses[pending->impulse_count++] = impulse;
  data_->state.inputs.parameters_changed = 1;
  return {};
}

void Character::reset_dynamics() noexcept { data_->state.inputs.change_surroundings().reset = 1; }

Status Character::set_wind(Vec3 velocity) noexcept {
  if (data_->uses.convention) {
    const StandardFloatMode mode;
    velocity = data_->from_host().point(velocity);
  }
  if (!is_bounded(velocity)) return Error(ErrorCode::bad_argument, "the wind needs finite numbers");
  data_->state.inputs.change_surroundings().wind = velocity;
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
  const StandardFloatMode mode;
  const auto given = [&](CompactIndex bone) {
    return data_->uses.convention ? data_->from_host().transform(pose.get(bone)) : pose.get(bone);
  };
  for (CompactIndex bone(0); pose.has(bone); ++bone.value) {
    if (is_sound(given(bone))) continue;
    return Error(ErrorCode::bad_argument, "input ", Quoted{name}, ": bone ",
                 Quoted{graph.skeleton.bones()[graph.skeleton.bone(bone).value].name},
                 " has a number that is not finite");
  }
  HostInput& input = data_->host_input(index);
  const PoseView copy = input.pending(bones);
  copy.groups()[group_count(bones) - 1] = rest_pose(graph.skeleton).groups()[group_count(bones) - 1];
  for (CompactIndex bone(0); pose.has(bone); ++bone.value) {
    Transform local = given(bone);
    if (std::fabs(dot(local.rotation, local.rotation) - 1) >= 1e-6F)
      local.rotation = normalized(local.rotation);
    copy.set(bone, local);
  }
  input.has_pending = 1;
  return {};
}

Status Character::snapshot_pose(std::string_view input) noexcept {
  LISSOM_TRY(data_->crowd().check_between_frames("snapshot_pose"));
  const OwnConvention own(*this);
  const StandardFloatMode mode;
  const GraphData& graph = data_->graph();
  const std::size_t bones = graph.skeleton.bone_count();
  if (data_->state.presentation.kept_poses() > 0)
    return set_input(input, {KeptPoses(graph, data_->kept_poses.at()).shown, bones});
  data_->montages().freeze(data_->memory.plays);
  const InertialBlend correction = data_->uses.correction ? data_->correction_blend() : InertialBlend();
  return set_input(
      input, data_->crowd().workers()[0]->probe().pose(data_->tick(), {.correction = correction}, 0, 0));
}

Status Character::apply_inputs_now() noexcept {
  CharacterData& character = *data_;
  if (character.crowd().phase.load(std::memory_order_relaxed) != FramePhase::open ||
      !character.progress.has_updated) {
    return Error(ErrorCode::bad_argument,
                 "apply_inputs_now comes after an early or immediate update, and before evaluate");
  }
  if (!character.plan.updates) return {};
  const StandardFloatMode mode;
  if (std::memcmp(character.values(), character.pending_values(),
                  character.graph().value_count * sizeof(float)) != 0)
    character.memory.cached_plan.discard();
  const GraphData& graph = character.graph();
  for (std::size_t i = 0; i < graph.parameters.size(); ++i) {
    const ParameterInfo& info = graph.parameters.items()[i];
    const std::size_t slot = graph.parameter_slots.items()[i];
    if (info.type != ParameterType::trigger)
      std::copy_n(character.pending_values() + slot, info.value_count(), character.values() + slot);
  }
  freeze_surroundings(character);
  if (graph.simulates) freeze_impulses(character);
  if (character.uses.root_motion && character.state.inputs.transform_was_set == 0) {
    character.state.update.surroundings.transform =
        moved(character.state.inputs.surroundings.transform, character.memory.outputs.motion);
  }
  return {};
}

void Character::set_root_motion_mode(RootMotionMode mode) noexcept {
  Inputs& inputs = data_->state.inputs;
  mode = math::min(mode, RootMotionMode::off);
  if (std::exchange(inputs.root_motion, mode) != mode) inputs.is_urgent = 1;
}
void Character::set_lod(std::size_t lod) noexcept {
  const auto level = static_cast<std::uint8_t>(math::min<std::size_t>(lod, UINT8_MAX));
  if (std::exchange(data_->state.inputs.change_surroundings().lod, level) == level) return;
  if (SimulationInputs* pending = simulation_inputs(*data_)) pending->lod_is_new = 1;
}
void Character::set_visible(bool visible) noexcept { data_->state.inputs.is_visible = visible ? 1 : 0; }
void Character::set_out_of_sight(OutOfSight choice) noexcept {
  data_->state.inputs.out_of_sight = math::min(choice, OutOfSight::nothing);
}

Status Character::set_update_rate(const UpdateRate& rate) noexcept {
  LISSOM_TRY(data_->crowd().check_between_frames("set_update_rate"));
  if (rate.every < 1 || rate.every > UINT8_MAX)
    return Error(ErrorCode::bad_argument, "an update rate of every ", rate.every,
                 " frames; it must be from 1 to 255");
  if (rate.offset < UpdateRate::spread || rate.offset >= rate.every)
    return Error(ErrorCode::bad_argument, "the offset is ", rate.offset, " but must be from 0 to ",
                 rate.every - 1);
  if (rate.every > 1) LISSOM_TRY(data_->allocate_kept_poses());
  data_->set_rate(rate);
  data_->member.has_budget_rate = false;
  return {};
}

UpdateRate Character::update_rate() const noexcept {
  const Schedule& schedule = data_->state.schedule;
  return {schedule.every, schedule.offset, schedule.interpolates != 0 || schedule.every == 1};
}

void Character::set_significance(float significance, bool exempt) noexcept {
  data_->member.significance = math::saturate(significance);
  data_->member.is_exempt = exempt;
}

}  // namespace lissom
