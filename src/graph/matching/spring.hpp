#pragma once
#include "lissom/math.hpp"

namespace lissom::matching {

/// A critically damped spring that brings a value to a goal, solved exactly for any time.
template <class Value>
class Spring {
 public:
  struct Moment {
    Value value, rate;
    Value integral;  ///< Of the value, from the start.
  };

  /// From rest, it covers half of the way in `halflife` seconds.
  Spring(Value value, Value rate, Value goal, float halflife)
      : damping_(1.678347F / halflife), goal_(goal), gap_(value - goal), push_(rate + gap_ * damping_) {}

  Moment after(float seconds) const {
    const auto decay = static_cast<float>(math::exp(double{-damping_} * seconds));
    const Value gap = (gap_ + push_ * seconds) * decay, push = push_ * decay;
    const float time = 1 / damping_;
    return {goal_ + gap, push - gap * damping_,
            goal_ * seconds + (gap_ - gap + (push_ - push) * time) * time};
  }

 private:
  float damping_;
  Value goal_, gap_, push_;
};

}  // namespace lissom::matching
