#include "lissom/expression.hpp"

#include "graph/expressions/instruction.hpp"

namespace lissom {
namespace {

float truth(bool holds) { return holds ? 1 : 0; }

/// No operand is ever NaN or infinite, so none can be made, and no platform's NaN bits can differ.
float bounded(float value) { return math::clamp(value, -largest_value, largest_value); }

float quotient(float a, float b) {
  return a == 0 ? 0 : b == 0 ? (a < 0 ? -largest_value : largest_value) : bounded(a / b);
}

}  // namespace

Quat Parameters::get(const RotationExpression& rotation) const noexcept {
  const float x = get(rotation.x), y = get(rotation.y), z = get(rotation.z);
  if (!rotation.in_degrees) return normalized(Quat{x, y, z, get(rotation.w)});
  const auto about = [](Vec3 axis, float degrees) {
    return degrees == 0 ? Quat{} : axis_angle(axis, math::radians(degrees));
  };
  return about({0, 0, 1}, z) * about({0, 1, 0}, y) * about({1, 0, 0}, x);
}

float Parameters::run(const Instruction* code, StateClock clock) const noexcept {
  float stack[Instruction::max_stack];
  float* top = stack;
  for (; code->operation != Instruction::end; ++code) {
    top -= Instruction::operand_count(code->operation);
    const float* in = top;
    float out = 0;
    switch (code->operation) {
      case Instruction::end: break;
      case Instruction::constant: out = code->value; break;
      case Instruction::parameter: out = values_[slots_[code->slot]]; break;
      case Instruction::state_time: out = clock.time; break;
      case Instruction::state_remaining: out = clock.remaining; break;
      case Instruction::negate: out = -in[0]; break;
      case Instruction::logical_not: out = truth(in[0] == 0); break;
      case Instruction::abs: out = std::fabs(in[0]); break;
      case Instruction::sqrt: out = std::sqrt(math::max(in[0], 0.0F)); break;
      case Instruction::sin: out = static_cast<float>(math::sin(in[0] * (math::pi / 180))); break;
      case Instruction::cos: out = static_cast<float>(math::cos(in[0] * (math::pi / 180))); break;
      case Instruction::add: out = bounded(in[0] + in[1]); break;
      case Instruction::subtract: out = bounded(in[0] - in[1]); break;
      case Instruction::multiply: out = bounded(in[0] * in[1]); break;
      case Instruction::divide: out = quotient(in[0], in[1]); break;
      case Instruction::min: out = math::min(in[0], in[1]); break;
      case Instruction::max: out = math::max(in[0], in[1]); break;
      case Instruction::less: out = truth(in[0] < in[1]); break;
      case Instruction::less_equal: out = truth(in[0] <= in[1]); break;
      case Instruction::greater: out = truth(in[0] > in[1]); break;
      case Instruction::greater_equal: out = truth(in[0] >= in[1]); break;
      case Instruction::equal: out = truth(in[0] == in[1]); break;
      case Instruction::not_equal: out = truth(in[0] != in[1]); break;
      case Instruction::logical_and: out = truth(in[0] != 0 && in[1] != 0); break;
      case Instruction::logical_or: out = truth(in[0] != 0 || in[1] != 0); break;
      case Instruction::clamp: out = math::clamp(in[0], in[1], in[2]); break;
      case Instruction::mix: out = bounded(math::lerp(in[0], in[1], in[2])); break;
      case Instruction::choose: out = in[0] != 0 ? in[1] : in[2]; break;
    }
    *top++ = out;
  }
  return top == stack ? 0 : top[-1];
}

}  // namespace lissom
