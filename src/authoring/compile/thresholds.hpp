#pragma once
#include <vector>

#include "lissom/expression.hpp"

namespace lissom {

/// The constants that an expression holds its parameters against.
struct Thresholds {
  struct Threshold {
    std::uint16_t slot = 0;
    float value = 0;
  };

  static Thresholds of(const Expression& expression);

  /// Those that a parameter is compared with, divided by or clamped to; 0 where it is taken as true or false.
  std::vector<Threshold> all;
  /// Whether it is true or false by nothing but the side of each of those that its parameter is on.
  bool decide_it = true;
  std::size_t steps = 1;  ///< The length of its code.
};

}  // namespace lissom
