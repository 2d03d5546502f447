#pragma once
#include "lissom/math.hpp"

namespace lissom {

/// A critically damped spring that brings a value to a goal, solved exactly for any time.
template <class Value>
class Spring {
 public:
  struct Moment {
    Value value, rate;
    Value integral;  ///< Of the value, from the start.
  };

  /// `frequency` is in radians a second.
  Spring(Value value, Value rate, Value goal, float frequency)
      : frequency_(frequency), goal_(goal), gap_(value - goal), rate_(rate) {}

  Moment after(float seconds) const {
    const float decay = frequency_ * seconds > 30 ? 0 : static_cast<float>(math::exp(-frequency_ * seconds));
    const Value drift = (rate_ + gap_ * frequency_) * seconds;
    const Value gap = (gap_ + drift) * decay, rate = (rate_ - drift * frequency_) * decay;
    const float time = 1 / frequency_;
    return {goal_ + gap, rate, goal_ * seconds + ((gap_ - gap) * 2.0F + (rate_ - rate) * time) * time};
  }

 private:
  float frequency_;
  Value goal_, gap_, rate_;
};

/// The frequency at which a Spring that starts from rest covers half of the way in that many seconds.
inline float frequency_of_halflife(float seconds) { return 1.678347F / seconds; }

}  // namespace lissom
