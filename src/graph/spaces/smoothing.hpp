#pragma once
#include "math/spring.hpp"

namespace lissom {

/// A value that follows its goal like a critically damped spring, the same at any frame rate.
struct Smoothed {
  /// A step is nine tenths done after `seconds`.
  void follow(float goal, float seconds, float dt) {
    const float gap = value - goal;
    if (seconds < 1e-4F || (std::fabs(gap) + std::fabs(speed) * seconds <= 1e-6F * (1 + std::fabs(goal)))) {
      *this = {goal};
      return;
    }
    const Spring<float>::Moment next = Spring<float>(value, speed, goal, 3.89F / seconds).after(dt);
    *this = {next.value, next.rate};
  }
  bool rests_at(float goal) const { return value == goal && speed == 0; }
  bool is_valid() const { return std::fabs(value) < 1e12F && std::fabs(speed) < 1e18F; }

  float value = 0, speed = 0;
};

}  // namespace lissom
