#include "frame/network/transform_smoother.hpp"

#include "frame/data/replica.hpp"

namespace lissom::network {
namespace {

/// A faster movement, in metres a second, is taken for a teleport.
constexpr float fastest_movement = 100;
/// While packets are missing, the character goes on at its last velocity for this many seconds.
constexpr float longest_extrapolation = 0.5F;
/// A smaller difference, in metres or radians or seconds, is rounding.
constexpr float rounding = 1e-4F;

Vec3 turn_between(const WorldTransform& from, const WorldTransform& to) {
  return to_rotation_vector(to.rotation * conjugate(from.rotation));
}

/// With no shift and no turn, it keeps every bit.
WorldTransform displaced(WorldTransform transform, Vec3 shift, Vec3 turn) {
  const auto [x, y, z] = transform.position;
  if (shift != Vec3{}) transform.position = {x + shift.x, y + shift.y, z + shift.z};
  if (turn != Vec3{}) transform.rotation = normalized(from_rotation_vector(turn) * transform.rotation);
  return transform;
}

}  // namespace

Movement Movement::between(const WorldTransform& before, const Head& after) noexcept {
  const Vec3 shift = shift_between(before, after.transform);
  const float seconds = math::max(after.dt, rounding);
  if (after.just_teleported != 0 || length(shift) > fastest_movement * seconds) return {.is_teleport = true};
  return {shift * (1 / seconds), turn_between(before, after.transform) * (1 / seconds), seconds};
}

void TransformSmoother::begin(const CharacterData& character) noexcept {
  shown_ = character.state.inputs.surroundings.transform;
  const RootMotion& motion = character.memory.outputs.motion;
  if (character.uses.root_motion && is_moving(motion)) sent_ = moved(sent_, motion);
  snaps_ = !is_placed_;
}

void TransformSmoother::arrive(const Movement& movement) noexcept {
  last_ = movement;
  snaps_ |= movement.is_teleport;
}

void TransformSmoother::take(const WorldTransform& sent) noexcept {
  sent_ = sent;
  is_placed_ = true;
}

WorldTransform TransformSmoother::at(float lead, const Movement& next) const noexcept {
  if (std::fabs(lead) < rounding) return sent_;
  const Movement& way = lead < 0 ? last_ : next;
  return displaced(sent_, way.velocity * math::clamp(lead, -longest_extrapolation, longest_extrapolation),
                   way.spin * math::clamp(lead, -way.seconds, way.seconds));
}

void TransformSmoother::place(CharacterData& character, const Movement* next, float lead, float dt,
                              float blend) noexcept {
  if (!is_placed_) return;
  const Movement ahead = next != nullptr ? *next : Movement{last_.velocity};
  // The last frame ended where this one starts, so any difference between the two is a jump to hide.
  const WorldTransform start = at(lead - dt, ahead);
  const Vec3 shift = shift_between(start, shown_), turn = turn_between(start, shown_);
  if (const float jump = length(shift - shift_) + length(turn - turn_); jump > rounding) {
    // Root motion along the wrong heading is a small jump in every frame, which must not prolong a large one.
    seconds_left_ = math::lerp(seconds_left_, blend, jump / (jump + length(shift_) + length(turn_)));
    shift_ = shift;
    turn_ = turn;
  }
  if (length(shift) > longest_correction && !snaps_)
    character.state.inputs.change_surroundings().teleported = 1;
  if (snaps_ || length(shift) > longest_correction) seconds_left_ = 0;
  const float kept = seconds_left_ > dt ? 1 - dt / seconds_left_ : 0;
  seconds_left_ -= math::min(dt, seconds_left_);
  shift_ = shift_ * kept;
  turn_ = turn_ * kept;

  character.state.inputs.change_surroundings().transform = displaced(at(lead, ahead), shift_, turn_);
  character.replica->sent_transform = sent_;
  character.uses.sent_transform = reads_transform(character.graph());
}

}  // namespace lissom::network
