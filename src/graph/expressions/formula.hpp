#pragma once
#include "base/arena.hpp"
#include "lissom/expression.hpp"
#include "lissom/graph.hpp"

namespace lissom {

/// Where a parameter's numbers are among a graph's.
struct ParameterSlot {
  std::uint16_t slot = 0;
  ParameterType type = ParameterType::number;
  bool is_reading = false;  ///< The update writes it, and not the host.
};

/// The names that a formula may use.
class Vocabulary {
 public:
  virtual Result<ParameterSlot> use_parameter(std::string_view name) noexcept = 0;
  /// The slot that will hold the curve's value from the previous update.
  virtual Result<ParameterSlot> use_curve(std::string_view name) noexcept = 0;

 protected:
  ~Vocabulary() = default;
};

/// `formula` must last as long as the graph; the code goes in `arena`.
Result<Expression> compile_formula(std::string_view formula, bool has_state_clock, Vocabulary& vocabulary,
                                   Arena& arena) noexcept;

}  // namespace lissom
