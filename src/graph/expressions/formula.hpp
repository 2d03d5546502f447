#pragma once
#include "base/arena.hpp"
#include "graph/expressions/reading.hpp"
#include "lissom/expression.hpp"
#include "lissom/graph.hpp"

namespace lissom {

/// Where a parameter's numbers are among a graph's.
struct ParameterSlot {
  std::uint16_t slot = 0;
  ParameterType type = ParameterType::number;
  bool is_reading = false;  ///< The update writes it, and not the host.
  std::uint16_t value_count = 1;
};

/// The names that a formula may use.
class Vocabulary {
 public:
  virtual Result<ParameterSlot> use_parameter(std::string_view name) noexcept = 0;
  /// The slot that will hold its value from the previous update.
  virtual Result<ParameterSlot> use_reading(const Reading& reading, bool in_condition) noexcept = 0;

 protected:
  ~Vocabulary() = default;
};

/// `formula` must last as long as the graph; the code goes in `arena`.
Result<Expression> compile_formula(std::string_view formula, bool has_state_clock, Vocabulary& vocabulary,
                                   Arena& arena) noexcept;

/// A whole parameter, or one item of an array, as in "path[2]".
Result<ParameterSlot> find_value(std::string_view text, Vocabulary& vocabulary, Arena& arena) noexcept;

}  // namespace lissom
