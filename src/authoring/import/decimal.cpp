#include "authoring/import/decimal.hpp"

#include <fast_float/fast_float.h>

namespace lissom {

std::optional<double> parse_decimal(std::string_view word, char point) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const char *const start = word.data(), *const end = start + word.size();
  const fast_float::parse_options options(fast_float::chars_format::general, point);
  double value = 0;
  const auto [reached, error] = fast_float::from_chars_advanced(start, end, value, options);
  return error != std::errc::invalid_argument && reached == end ? std::optional(value) : std::nullopt;
}

}  // namespace lissom
