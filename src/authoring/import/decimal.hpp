#pragma once
#include <optional>
#include <string_view>

namespace lissom {

/// A whole word as a number, the same on every platform and in every locale, to a few parts in 1e16. It takes
/// a leading plus, a decimal comma, and the ways that C libraries print infinity and NaN.
std::optional<double> parse_decimal(std::string_view word);

}  // namespace lissom
