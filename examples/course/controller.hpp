#pragma once
// A third-person controller for demo/course.json. The capsule leads and the animation follows it, except
// during a lunge or a vault, when the montage's warped root motion moves the character.
#include <cmath>
#include <string>

#include "../must.hpp"
#include "level.hpp"
#include "lissom/character.hpp"

namespace course {

/// What the player asks for in one frame.
struct Controls {
  Vec3 move;  ///< A level unit vector in the world, or zeros to stop.
  Vec3 face;  ///< Where to face while standing, or zeros to stay as she is.
  bool run = false;
};

class Controller {
 public:
  Controller(const lissom::Graph& graph, const Level& level)
      : character(must(lissom::Character::create(graph, {.apply_root_motion = true}))),
        level_(&level),
        phase_(must(graph.find_curve("stride_phase"))) {
    character.set_root_motion_mode(lissom::RootMotionMode::montages);
    for (const std::string foot : {"foot_l", "foot_r"}) {
      for (const char* part : {"heel", "toe", "landing"}) {
        const std::string curve = "probe/" + foot + "/" + part;
        probes_.push_back({must(graph.find_curve(curve + "/x")), must(graph.find_curve(curve + "/z")),
                           must(graph.find_parameter(foot + "_" + part))});
      }
    }
  }

  void tick(const Controls& controls, float dt) {
    const bool moving = (is_busy() ? velocity_ : controls.move) != Vec3{};
    if (is_busy()) {
      // Her own speed fades as the montage blends in. The warp makes up for the extra travel.
      approach({}, 7 * dt);
    } else {
      if (moving) running_ = controls.run;
      approach(controls.move * top_speed(), acceleration() * dt);
      turn(moving ? controls.move : controls.face, dt);
    }
    if (velocity_ != Vec3{}) slide(dt);
    must(character.set("moving", moving));
    must(character.set("running", running_));
    must(character.set("braking", acceleration()));
    // The speed is below 0 while she still travels against the stick, which is what starts a pivot.
    must(character.set("speed", dot(velocity_, controls.move) < 0 ? -length(velocity_) : length(velocity_)));
    // The last pose said where each foot needs to know the ground.
    const std::span<const float> curves = character.curves();
    for (const Probe& probe : probes_)
      character.set_number(probe.height, level_->ground(curves[probe.x.value], curves[probe.z.value]));
    must(character.tick(dt));
  }

  /// Draws the sword, puts its point on `target`, and sheathes it.
  void lunge(Vec3 target) {
    must(character.set("enemy", target));
    must(character.play("lunge"));
  }

  /// Returns false if there is no ledge ahead that she can reach.
  bool vault() {
    const std::optional<Vec3> edge = level_->edge(position(), forward(), 1.1F);
    if (!edge || edge->y - position().y < 0.65F || edge->y - position().y > 1.35F) return false;
    // Her left hand takes the edge, beside her path.
    must(character.set("ledge", *edge + cross(up, forward()) * 0.17F));
    must(character.set("across", forward()));
    must(character.play("vault"));
    return true;
  }

  bool is_busy() const {
    return must(character.montage("lunge")).playing || must(character.montage("vault")).playing;
  }
  Vec3 position() const {
    const lissom::WorldPoint& place = character.transform().position;
    return {static_cast<float>(place.x), static_cast<float>(place.y), static_cast<float>(place.z)};
  }
  Vec3 forward() const { return rotate(character.transform().rotation, {0, 0, 1}); }
  /// How far she goes on if the stick is let go now.
  float stopping_distance() const { return dot(velocity_, velocity_) / (2 * acceleration()); }

  lissom::Character character;

 private:
  static constexpr Vec3 up{0, 1, 0};
  static constexpr float radius = 0.25F, step_height = 0.3F;
  static constexpr float walk_speed = 1.4F, run_speed = 4;
  static constexpr float stair_speed = 2 * tread;  ///< The walk takes two steps a second.

  struct Probe {
    lissom::CurveId x, z;
    lissom::ParameterId height;
  };

  /// Close to the clips' own, so that distance matching plays them near their own pace.
  float acceleration() const { return running_ ? 4.5F : 2; }

  /// On stairs each step covers one tread. The speed also leans towards the place at which the stride's phase
  /// would put a foot in the middle of a tread, since foot_placement does not choose where a foot lands.
  float top_speed() const {
    const std::optional<Vec3> edge = level_->edge(position() - forward() * tread, forward(), 5 * tread);
    if (!edge || std::fabs(edge->y - position().y) > 2 * step_height)
      return running_ ? run_speed : walk_speed;
    // Going down, the heel must clear the step behind it. Going up, the toes must clear the one ahead.
    const bool descends = level_->ground(*edge + forward() * (tread / 2)) < edge->y;
    const float wanted = 2 * tread * character.curves()[phase_.value] - (descends ? 0.04F : 0.11F);
    const float behind = std::remainder(wanted - dot(position() - *edge, forward()), tread);
    return stair_speed + std::clamp(3 * behind, -0.2F, 0.2F);
  }

  /// Changes the velocity towards `wanted`, by at most `most`.
  void approach(Vec3 wanted, float most) {
    const Vec3 change = wanted - velocity_;
    velocity_ = length(change) > most ? velocity_ + normalized(change) * most : wanted;
  }

  void turn(Vec3 wanted, float dt) {
    // The pivot clip brakes before it turns.
    if (wanted == Vec3{} || dot(velocity_, wanted) < -2) return;
    auto angle = static_cast<float>(lissom::math::atan2(cross(forward(), wanted).y, dot(forward(), wanted)));
    // It also turns to the left, so a half turn goes that way.
    if (angle < lissom::math::radians(-170)) angle += lissom::math::radians(360);
    // A standing capsule may turn quickly, since the body stays behind and catches up with a turn clip.
    const float most = lissom::math::radians(velocity_ == Vec3{} ? 1080 : 220) * dt;
    lissom::WorldTransform transform = character.transform();
    transform.rotation =
        normalized(lissom::axis_angle(up, std::clamp(angle, -most, most)) * transform.rotation);
    must(character.set_transform(transform));
  }

  /// A wall stops the capsule, and a step lifts or drops it at once.
  void slide(float dt) {
    if (level_->ground(position() + normalized(velocity_, {}) * radius) > position().y + step_height)
      velocity_ = {};
    const Vec3 place = position() + velocity_ * dt;
    lissom::WorldTransform transform = character.transform();
    transform.position = {place.x, level_->ground(place), place.z};
    must(character.set_transform(transform));
  }

  const Level* level_;
  lissom::CurveId phase_;
  std::vector<Probe> probes_;
  Vec3 velocity_;
  bool running_ = false;
};

}  // namespace course
