#include "authoring/import/decimal.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "authoring/io/text.hpp"

namespace lissom {
namespace {

bool take(std::string_view& text, std::string_view any_of) {
  if (text.empty() || any_of.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

bool take_minus(std::string_view& text) { return !take(text, "+") && take(text, "-"); }

/// Returns how many digits it passed to `use`.
template <class Use>
std::size_t take_digits(std::string_view& text, const Use& use) {
  std::size_t count = 0;
  for (; count < text.size() && text[count] >= '0' && text[count] <= '9'; ++count) use(text[count] - '0');
  text.remove_prefix(count);
  return count;
}

double scaled(double value, std::int64_t exponent) {
  if (value == 0) return 0;
  double power = 1, square = 10;
  for (auto bits = std::min<std::int64_t>(std::abs(exponent), 400); bits != 0; bits /= 2, square *= square) {
    if (bits % 2 != 0) power *= square;
  }
  return exponent < 0 ? value / power : value * power;
}

std::optional<double> not_finite(std::string_view word) {
  const std::string name = lower_case(word.substr(0, 12));
  if (name == "inf" || name == "infinity" || name.find(".#inf") == 1) return INFINITY;
  if (name.find("nan") <= 1 || name.find(".#") == 1) return NAN;
  return {};
}

}  // namespace

std::optional<double> parse_decimal(std::string_view word) {
  const double sign = take_minus(word) ? -1 : 1;
  std::string_view rest = word;
  std::uint64_t mantissa = 0;
  std::int64_t exponent = 0;
  const auto add_digit = [&](int digit) {
    if (mantissa < 1'000'000'000'000'000'000) {
      mantissa = mantissa * 10 + digit;
    } else {
      ++exponent;
    }
  };
  const std::size_t whole = take_digits(rest, add_digit);
  const std::size_t fraction = take(rest, ".,") ? take_digits(rest, add_digit) : 0;
  exponent -= static_cast<std::int64_t>(fraction);
  bool valid = whole + fraction > 0;
  if (take(rest, "eE")) {
    const bool negative = take_minus(rest);
    int stated = 0;
    valid &= take_digits(rest, [&](int digit) { stated = std::min(stated * 10 + digit, 100'000); }) > 0;
    exponent += negative ? -stated : stated;
  }
  if (valid && rest.empty()) return sign * scaled(static_cast<double>(mantissa), exponent);
  const std::optional<double> special = not_finite(word);
  return special ? std::optional(sign * *special) : std::nullopt;
}

}  // namespace lissom
