#pragma once
#include <cstdint>

namespace lissom {

/// One step of an expression, which is a program for a stack machine.
struct Instruction {
  enum Operation : std::uint8_t {
    end,
    constant,
    parameter,
    state_time,
    state_remaining,
    negate,
    logical_not,
    abs,
    sqrt,
    sin,
    cos,
    add,
    subtract,
    multiply,
    divide,
    min,
    max,
    less,
    less_equal,
    greater,
    greater_equal,
    equal,
    not_equal,
    logical_and,
    logical_or,
    clamp,
    mix,
    choose,
  };

  static constexpr int max_stack = 32;
  static constexpr int operand_count(Operation operation) noexcept {
    return operation >= clamp ? 3 : operation >= add ? 2 : operation >= negate ? 1 : 0;
  }

  /// A bit for each operand that measures what the result does, with the last operand lowest.
  static constexpr unsigned operands_with_its_unit(Operation operation) noexcept {
    switch (operation) {
      case negate:
      case abs: return 0b1;
      case add:
      case subtract:
      case min:
      case max:
      case choose: return 0b11;
      case clamp: return 0b111;
      case mix: return 0b110;
      default: return 0;
    }
  }

  Operation operation = end;
  std::uint16_t slot = 0;
  float value = 0;
};

}  // namespace lissom
