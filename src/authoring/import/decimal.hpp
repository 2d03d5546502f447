#pragma once
#include <optional>
#include <string_view>

namespace lissom {

/// The double nearest to a whole word, on every platform and in every locale. The word may start with a plus,
/// or be "inf" or "nan".
std::optional<double> parse_decimal(std::string_view word, char point = '.');

}  // namespace lissom
