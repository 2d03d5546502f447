#pragma once
// What a character shows between the poses that its schedule computes: how far behind it is, how root motion
// is spread over the frames, and which poses it keeps.
#include "frame/data/schedule.hpp"
#include "lissom/root_motion.hpp"

namespace lissom {

/// How what is shown follows the updates. It changes only in frames that have a pose, and never depends on
/// whether poses are computed, so a server moves a character exactly as its clients do.
enum class Pacing : std::uint8_t {
  unstarted,
  direct,         ///< Each frame shows its own update.
  holding,        ///< The pose stands still between updates, and root motion follows a forecast.
  starting,       ///< The first interval of a character that interpolates from its first frame on.
  interpolating,  ///< What is shown trails the updates, and moves in every frame.
  draining,       ///< It updates in every frame again, and what is shown is still catching up.
};

/// Where the pose that a character shows came from.
enum class Shown : std::uint8_t {
  nothing,        ///< The last pose that was due was not computed, so the next is shown as it is.
  latest,         ///< The state as it is now.
  held,           ///< An earlier state. The pose is kept, since the state no longer gives it.
  interpolating,  ///< On the way from the pose shown last to the newest. Both are kept.
};

/// What a frame has to compute.
struct PoseWork {
  bool evaluates = false;
  bool eases = false;  ///< The results come from the kept poses, after moving `part` of the way between them.
  float part = 0;
};

/// `begin` and then the workers change it, and the caller only between frames.
class Presentation {
 public:
  /// Counts a frame that plays, and sets `plan.part`. While the delay grows, it brings the due frame nearer.
  void begin(Schedule& schedule, FramePlan& plan) noexcept {
    if (pacing_ != Pacing::direct || schedule.every > 1) return begin_delayed(schedule, plan);
    plan.part = 1;
    pose_seconds_ = plan.dt;
    pose_frames_ = 1;
    is_settled_ = 1;
  }

  /// Takes the root motion of an update whose frame is not shown.
  void receive(const RootMotion& motion) noexcept;
  /// Takes the root motion of this frame's update, if it has one, and gives the motion to apply in this
  /// frame.
  RootMotion consume(const FramePlan& plan, const RootMotion& motion) noexcept {
    pose_count_ += plan.is_due ? 1 : 0;
    return is_settled_ != 0 ? motion : consume_delayed(plan, motion);
  }
  /// The root motion that updates have made, and that is still to be applied.
  RootMotion held_back() const noexcept;
  /// That from what is shown to the newest pose; null while there is no delay.
  const RootMotion* queued() const noexcept { return is_settled_ != 0 ? nullptr : &queued_; }
  bool wants_forecast() const noexcept { return pacing_ == Pacing::holding; }
  /// Takes the root motion that the next `seconds` will bring unless the host steps in.
  void expect(const RootMotion& motion, float seconds) noexcept {
    forecast_ = motion;
    forecast_seconds_ = seconds;
  }

  /// Moves `shown` on. `is_stale` says that the character's results are not those of its state.
  PoseWork show(const FramePlan& plan, bool is_stale) noexcept {
    if (!plan.poses || pacing_ != Pacing::direct || !plan.is_due) return show_delayed(plan, is_stale);
    shown_ = Shown::latest;
    return {.evaluates = true};
  }
  Shown shown() const noexcept { return shown_; }
  /// For when the kept poses no longer fit the skeleton.
  void forget_poses() noexcept { shown_ = Shown::nothing; }
  /// How many whole poses a snapshot has to hold.
  std::size_t kept_poses() const noexcept {
    return shown_ == Shown::interpolating ? 2 : shown_ == Shown::held ? 1 : 0;
  }
  bool may_keep_poses() const noexcept { return pacing_ > Pacing::direct || kept_poses() > 0; }

  /// Of the last pose that was due: its number, and the frames and seconds since the one before it.
  std::uint32_t pose_count() const noexcept { return pose_count_; }
  std::uint16_t pose_frames() const noexcept { return pose_frames_; }
  float pose_seconds() const noexcept { return pose_seconds_; }

  bool is_valid() const noexcept;

 private:
  bool is_delayed() const noexcept { return pacing_ == Pacing::starting || pacing_ == Pacing::interpolating; }
  void begin_delayed(Schedule& schedule, FramePlan& plan) noexcept;
  void choose_pace(Schedule& schedule) noexcept;
  RootMotion consume_delayed(const FramePlan& plan, const RootMotion& motion) noexcept;
  PoseWork show_delayed(const FramePlan& plan, bool is_stale) noexcept;

  Pacing pacing_ = Pacing::unstarted;
  Shown shown_ = Shown::nothing;
  std::uint8_t is_settled_ = 0;  ///< No motion is held back, so this frame's passes straight through.
  [[maybe_unused]] std::uint8_t reserved_ = 0;
  std::uint16_t pose_frames_ = 1, frames_since_pose_ = 0;
  std::uint32_t pose_count_ = 0;
  float pose_seconds_ = 0, seconds_since_pose_ = 0;
  float delay_ = 0;  ///< The frames of animation between what is shown and the newest pose.
  float speed_ = 1;  ///< The frames of animation that one frame shows.
  float forecast_seconds_ = 0;
  RootMotion received_;  ///< From the updates since the newest pose.
  RootMotion queued_;    ///< From what is shown to the newest pose.
  RootMotion forecast_;  ///< What is left of the forecast.
  RootMotion advanced_;  ///< What has been applied of the forecast, which the next update settles.
};

}  // namespace lissom
