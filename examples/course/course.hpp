#pragma once
// The course, and a scripted player who takes the controller through it.
#include <functional>

#include "controller.hpp"

namespace course {

inline constexpr float stairs_length = 4.2F;
inline constexpr int stair_count = 5;
inline constexpr float mark = 7.6F;  ///< The Z at which she stops to face the target.
inline constexpr Vec3 target{-0.8F, 0.93F, mark + 2.8F};
/// The middles of the edges. They rise by 0.7, 1 and 1.3 m.
inline constexpr Vec3 ledges[] = {{1.6F, 0.7F, 12}, {1.6F, 1.7F, 14.4F}, {1.6F, 3, 16.8F}};

/// Steps up to a landing and down again, along Z from `start`.
inline Level make_stairs(float start) {
  Level level;
  for (int i = 0; i < stair_count; ++i) {
    level.boxes.push_back(
        {{-0.7F, i * rise, start + i * tread}, {0.7F, (i + 1) * rise, start + stairs_length - i * tread}});
  }
  return level;
}

inline Level make_level() {
  Level level = make_stairs(1.8F);
  float below = 0;
  for (const Vec3 edge : ledges) {
    level.boxes.push_back({{edge.x - 0.8F, below, edge.z}, {edge.x + 0.8F, edge.y, 18.4F}});
    below = edge.y;
  }
  return level;
}

class Player {
 public:
  /// `watch` is called after each frame, with the name of the part of the course.
  Player(Controller& hero, float dt, std::function<void(std::string_view part)> watch)
      : hero_(&hero), dt_(dt), watch_(std::move(watch)) {}

  void play() {
    constexpr Vec3 north{0, 0, 1}, south{0, 0, -1}, west{1, 0, 0};
    hold("idle", {}, 0.5F);
    hold("turn", {.face = south}, 2);
    hold("start", {.move = south, .run = true}, 1.8F);
    hold("pivot", {.move = north, .run = true}, 2);
    go_to("run", {0, 0, 0}, true);
    hold("stop", {}, 1.7F);
    go_to("stairs", {0, 0, mark});
    hold("halt", {}, 1.4F);

    hero_->lunge(target);
    finish("lunge");
    hold("sidestep", {.face = west}, 1.6F);
    go_to("sidestep", {ledges[0].x, 0, hero_->position().z});
    hold("sidestep", {}, 1.4F);
    hold("sidestep", {.face = north}, 1.4F);
    for (const char* part : {"low vault", "middle vault", "high vault"}) {
      for (int frame = 0; frame * dt_ < patience && !hero_->vault(); ++frame)
        step("approach", {.move = north});
      finish(part);
    }
    hold("summit", {.face = south}, 2.2F);
  }

 private:
  static constexpr float patience = 20;  ///< Seconds after which a blocked player gives up.

  void step(std::string_view part, const Controls& controls) {
    hero_->tick(controls, dt_);
    watch_(part);
  }
  void hold(std::string_view part, const Controls& controls, float seconds) {
    for (int frame = 0; frame * dt_ < seconds; ++frame) step(part, controls);
  }
  /// Holds the stick until it is time to let go, to stop at `place`.
  void go_to(std::string_view part, Vec3 place, bool run = false) {
    const Vec3 way = normalized(place - hero_->position());
    for (int frame = 0;
         frame * dt_ < patience && dot(place - hero_->position(), way) > hero_->stopping_distance(); ++frame)
      step(part, {.move = way, .run = run});
  }
  void finish(std::string_view part) {
    while (hero_->is_busy()) step(part, {});
  }

  Controller* hero_;
  float dt_;
  std::function<void(std::string_view)> watch_;
};

}  // namespace course
