#include "frame/data/presentation.hpp"

#include "graph/clips/root_motion.hpp"

namespace lissom {
namespace {

/// A change of rate changes the delay. It does so by playing this much slower or faster, which the eye takes
/// for neither a stall nor a skip.
constexpr float slowest_speed = 0.75F, fastest_speed = 1.25F;
constexpr float frame_slack = 1e-3F;
/// The bounds of a valid state. The second is so large that adding a frame to it changes nothing.
constexpr float most_seconds = 1e6F, most_frames = 1e13F;

}  // namespace

void Presentation::begin_delayed(Schedule& schedule, FramePlan& plan) noexcept {
  is_settled_ = 0;
  seconds_since_pose_ = math::min(seconds_since_pose_ + plan.dt, most_seconds);
  ++frames_since_pose_;
  if (!is_delayed()) delay_ += 1;
  if (plan.is_due) {
    pose_seconds_ = std::exchange(seconds_since_pose_, 0.0F);
    pose_frames_ = std::exchange(frames_since_pose_, 0);
    if (is_delayed()) delay_ += static_cast<float>(pose_frames_);
    choose_pace(schedule);
    // A frame of no length has nothing to stretch, so it ends the delay at once.
    if (pacing_ == Pacing::draining && plan.dt == 0) speed_ = delay_;
  }
  const bool arrives = delay_ <= speed_ + frame_slack;
  plan.part = arrives ? 1 : speed_ / delay_;
  delay_ = arrives ? 0 : delay_ - speed_;
}

void Presentation::choose_pace(Schedule& schedule) noexcept {
  const float wanted_delay = schedule.interpolates != 0 ? static_cast<float>(schedule.every) : 1;
  speed_ = math::clamp(delay_ / wanted_delay, slowest_speed, fastest_speed);
  if (schedule.interpolates == 0) {
    pacing_ = schedule.every > 1       ? Pacing::holding
              : delay_ > fastest_speed ? Pacing::draining
                                       : Pacing::direct;
    return;
  }
  const Pacing before = std::exchange(pacing_, Pacing::interpolating);
  switch (before) {
    case Pacing::unstarted:
      pacing_ = Pacing::starting;
      speed_ = 1;
      break;
    case Pacing::starting:  // Nothing has moved yet, so the whole delay is taken at once.
      speed_ = delay_ / static_cast<float>(schedule.due_in + 1);
      break;
    case Pacing::direct:
    case Pacing::holding:  // This frame gives the first pose to interpolate from.
      speed_ = math::max(speed_, 1.0F);
      schedule.due_in = 0;
      break;
    default:  // The next pose has to be there before the delay is used up.
      schedule.due_in = static_cast<std::uint8_t>(
          math::clamp(delay_ / speed_ + frame_slack - 1, 0.0F, static_cast<float>(schedule.due_in)));
  }
}

void Presentation::receive(const RootMotion& motion) noexcept { received_ = then(received_, motion); }

RootMotion Presentation::held_back() const noexcept {
  return then(queued_, remainder_of(received_, advanced_));
}

RootMotion Presentation::consume_delayed(const FramePlan& plan, const RootMotion& motion) noexcept {
  if (plan.updates || plan.montages_only) {
    received_ = remainder_of(then(received_, motion), std::exchange(advanced_, {}));
    expect({}, 0);
  } else if (forecast_seconds_ > 0) {
    const RootMotion step = forecast_ * math::min(plan.dt / forecast_seconds_, 1.0F);
    expect(remainder_of(forecast_, step), math::max(forecast_seconds_ - plan.dt, 0.0F));
    advanced_ = then(advanced_, step);
    receive(step);
  }
  if (plan.is_due || !is_delayed()) queued_ = then(queued_, std::exchange(received_, {}));
  if (plan.part == 1) return std::exchange(queued_, {});
  const RootMotion applied = queued_ * plan.part;
  queued_ = remainder_of(queued_, applied);
  return applied;
}

PoseWork Presentation::show_delayed(const FramePlan& plan, bool is_stale) noexcept {
  const Shown before = shown_;
  if (!plan.poses) {
    if (plan.is_due) shown_ = Shown::nothing;
    return {};
  }
  if (!plan.is_due && before != Shown::nothing && !(is_stale && before == Shown::latest)) {
    const bool moves = before == Shown::interpolating && plan.part > 0;
    return {.eases = moves || is_stale, .part = moves ? plan.part : 0};
  }
  const bool carries_on = before == Shown::interpolating;
  shown_ = pacing_ == Pacing::holding                                    ? Shown::held
           : is_delayed() || (pacing_ == Pacing::draining && carries_on) ? Shown::interpolating
                                                                         : Shown::latest;
  return {.evaluates = true, .eases = shown_ == Shown::interpolating, .part = carries_on ? plan.part : 1};
}

bool Presentation::is_valid() const noexcept {
  for (const float seconds : {pose_seconds_, seconds_since_pose_, forecast_seconds_}) {
    if (!(seconds >= 0 && seconds <= most_seconds)) return false;
  }
  if (!(delay_ >= 0 && delay_ <= most_frames && speed_ >= 0 && speed_ <= most_frames)) return false;
  // Frames move motion between these, and do not raise this sum. The forecast goes into two of the others.
  float motion = 0;
  for (const RootMotion& part : {received_, queued_, advanced_, forecast_, forecast_})
    motion += length(part.translation) + std::fabs(part.yaw);
  return motion <= 1e18F && pacing_ <= Pacing::draining && shown_ <= Shown::interpolating;
}

}  // namespace lissom
