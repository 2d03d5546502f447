#include "authoring/compile/thresholds.hpp"

#include <span>

#include "graph/expressions/instruction.hpp"

namespace lissom {
namespace {

/// Runs an expression's code on what is known of each value, instead of on numbers.
class ThresholdFinder {
 public:
  Thresholds run(const Instruction* code) {
    for (; code->operation != Instruction::end; ++code, ++found_.steps) {
      const auto count = static_cast<std::size_t>(Instruction::operand_count(code->operation));
      const Operand result = apply(*code, std::span(stack_).last(count));
      stack_.resize(stack_.size() - count);
      stack_.push_back(result);
    }
    take_as_truth(stack_.back());
    return std::move(found_);
  }

 private:
  struct Operand {
    enum Kind : std::uint8_t { other, constant, parameter, truth };
    Kind kind = other;
    float value = 0;  ///< A constant's, or a parameter's sign.
    std::uint16_t slot = 0;
    bool is_absolute = false;
  };

  bool hold_against(const Operand& one, const Operand& other) {
    if (one.kind != Operand::parameter || other.kind != Operand::constant) return false;
    found_.all.push_back({one.slot, one.value * other.value});
    if (one.is_absolute) found_.all.push_back({one.slot, -one.value * other.value});
    return true;
  }
  bool hold_either(std::span<const Operand> two) {
    return hold_against(two[0], two[1]) || hold_against(two[1], two[0]);
  }
  void take_as_truth(const Operand& operand) {
    hold_against(operand, {Operand::constant});
    found_.decide_it &= operand.kind != Operand::other;
  }

  Operand apply(const Instruction& step, std::span<const Operand> operands) {
    using Op = Instruction;
    switch (step.operation) {
      case Op::constant: return {Operand::constant, step.value};
      case Op::parameter: return {Operand::parameter, 1, step.slot};
      case Op::negate:
        return {operands[0].kind, -operands[0].value, operands[0].slot, operands[0].is_absolute};
      case Op::abs: return {operands[0].kind, std::fabs(operands[0].value), operands[0].slot, true};
      case Op::logical_not:
      case Op::logical_and:
      case Op::logical_or:
        for (const Operand& operand : operands) take_as_truth(operand);
        return {Operand::truth};
      case Op::less:
      case Op::less_equal:
      case Op::greater:
      case Op::greater_equal:
      case Op::equal:
      case Op::not_equal: return {hold_either(operands) ? Operand::truth : Operand::other};
      case Op::min:
      case Op::max: hold_either(operands); return {};
      case Op::divide:
      case Op::clamp:
        for (const Operand& bound : operands.subspan(1)) hold_against(operands[0], bound);
        return {};
      default: return {};
    }
  }

  std::vector<Operand> stack_;
  Thresholds found_;
};

}  // namespace

Thresholds Thresholds::of(const Expression& expression) {
  if (expression.slot != Expression::no_slot) return {{{expression.slot, 0}}};
  return expression.code != nullptr ? ThresholdFinder().run(expression.code) : Thresholds();
}

}  // namespace lissom
