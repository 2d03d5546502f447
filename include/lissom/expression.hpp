#pragma once
#include "lissom/detail/push_macros.hpp"

#include <cstdint>

#include "lissom/math.hpp"

namespace lissom {

struct Instruction;

/// A setting that is a constant or a formula over the graph's parameters. A pass's `get` gives its value.
struct Expression {
  Expression(float value = 0) noexcept : constant(value) {}
  bool is_constant() const noexcept { return code == nullptr && slot == no_slot; }

  static constexpr std::uint16_t no_slot = UINT16_MAX;
  float constant;
  std::uint16_t slot = no_slot;  ///< Set for a lone parameter.
  /// What it reads that changes with time, whatever the host does.
  enum Reads : std::uint8_t { state_time = 1, state_remaining = 2, playback = 4 };
  std::uint8_t reads = 0;
  const Instruction* code = nullptr;  ///< Set for anything longer.
};

struct VectorExpression {
  VectorExpression(Vec3 value = {}) noexcept : x(value.x), y(value.y), z(value.z) {}
  bool is_constant() const noexcept { return x.is_constant() && y.is_constant() && z.is_constant(); }

  Expression x, y, z;
};

/// A quaternion, or degrees about the fixed X, then Y, then Z.
struct RotationExpression {
  Expression x, y, z, w = 1;
  bool in_degrees = false;
};

/// A parameter that is an array of numbers or of vectors. It is empty if a node's key was left out.
template <class Item>
struct ArrayParameter {
  std::uint16_t slot = 0, size = 0;
};

/// What `state.time` and `state.remaining` stand for in a transition's condition.
struct StateClock {
  float time = 0, remaining = 0;
};

/// Parameters and the results of expressions are finite and no further than this from zero.
inline constexpr float largest_value = 1e9F;

/// One character's parameters as one of its graphs sees them.
class LISSOM_API Parameters {
 public:
  Parameters(const float* values, const std::uint16_t* slots) noexcept : values_(values), slots_(slots) {}

  float get(const Expression& expression, StateClock clock = {}) const noexcept {
    if (expression.slot != Expression::no_slot) return values_[slots_[expression.slot]];
    return expression.code == nullptr ? expression.constant : run(expression.code, clock);
  }
  Vec3 get(const VectorExpression& vector) const noexcept {
    return {get(vector.x), get(vector.y), get(vector.z)};
  }
  /// Of unit length.
  Quat get(const RotationExpression& rotation) const noexcept;
  /// `index` is below the array's size.
  float get(ArrayParameter<float> array, std::size_t index) const noexcept {
    return values_[slots_[array.slot] + index];
  }
  Vec3 get(ArrayParameter<Vec3> array, std::size_t index) const noexcept {
    const float* item = values_ + slots_[array.slot] + 3 * index;
    return {item[0], item[1], item[2]};
  }
  /// Clamped to [0, 1]; a weight too small to see is 0.
  float get_weight(const Expression& expression) const noexcept {
    const float weight = get(expression);
    return weight < 1e-6F ? 0 : math::min(weight, 1.0F);
  }

 private:
  float run(const Instruction* code, StateClock clock) const noexcept;

  const float* values_;
  const std::uint16_t* slots_;
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
