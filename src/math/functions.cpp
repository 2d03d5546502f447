// Range reduction and Taylor series, using only operations that IEEE 754 defines to the last bit.
#include <bit>
#include <cstdint>
#include <limits>

#include "lissom/math.hpp"

namespace lissom::math {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
// Cody-Waite range reduction: each constant is split so that an integer multiple of its high part is exact.
constexpr double half_pi_high = 1.57079632673412561417, half_pi_low = 6.07710050650619224932e-11;
constexpr double ln2_high = 6.93147180369123816490e-01, ln2_low = 1.90821492927058770002e-10;

template <int Count>
struct Polynomial {
  double coefficients[Count] = {};

  template <class Term>
  explicit constexpr Polynomial(Term term) {
    for (int power = 0; power < Count; ++power) coefficients[power] = term(power);
  }
  double operator()(double x) const {
    double sum = coefficients[Count - 1];
    for (int power = Count - 2; power >= 0; --power) sum = sum * x + coefficients[power];
    return sum;
  }
};

constexpr double factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
constexpr double alternating(int n) { return n % 2 == 0 ? 1 : -1; }

constexpr Polynomial<8> sine_series([](int n) { return alternating(n) / factorial(2 * n + 1); });
constexpr Polynomial<9> cosine_series([](int n) { return alternating(n) / factorial(2 * n); });
constexpr Polynomial<13> exp_series([](int n) { return 1 / factorial(n); });
constexpr Polynomial<11> odd_reciprocals([](int n) { return 1.0 / (2 * n + 1); });

double sin_shifted(double angle, int quarter_turns) {
  if (!(std::fabs(angle) < 1e15)) return std::isfinite(angle) ? quarter_turns : not_a_number;
  const double quarters = std::floor(angle * (2 / pi) + 0.5);
  const double rest = (angle - quarters * half_pi_high) - quarters * half_pi_low;
  const auto quadrant = (static_cast<std::int64_t>(quarters) + quarter_turns) & 3;
  const double value = quadrant % 2 == 0 ? rest * sine_series(rest * rest) : cosine_series(rest * rest);
  return quadrant < 2 ? value : -value;
}

/// Returns the arctangent of `x`, which must be from 0 to 1.
double atan_of_fraction(double x) {
  constexpr double tan_of_eighth_pi = 0.41421356237309504880;
  constexpr double tan_of_sixteenth_pi = 0.19891236737965800691,
                   tan_of_three_sixteenths_pi = 0.66817863791929891999;
  double base = 0;
  if (x > tan_of_three_sixteenths_pi) {
    base = pi / 4;
    x = (x - 1) / (1 + x);
  } else if (x > tan_of_sixteenth_pi) {
    base = pi / 8;
    x = (x - tan_of_eighth_pi) / (1 + x * tan_of_eighth_pi);
  }
  return base + x * odd_reciprocals(-x * x);
}

}  // namespace

double sin(double angle) noexcept { return sin_shifted(angle, 0); }
double cos(double angle) noexcept { return sin_shifted(angle, 1); }

double atan2(double y, double x) noexcept {
  const double across = std::fabs(x), up = std::fabs(y);
  if (across == 0 && up == 0) return 0;
  double angle = up <= across ? atan_of_fraction(up / across) : pi / 2 - atan_of_fraction(across / up);
  if (x < 0) angle = pi - angle;
  return y < 0 ? -angle : angle;
}

double asin(double sine) noexcept {
  sine = clamp(sine, -1.0, 1.0);
  return atan2(sine, std::sqrt((1 - sine) * (1 + sine)));
}

double acos(double cosine) noexcept {
  cosine = clamp(cosine, -1.0, 1.0);
  return atan2(std::sqrt((1 - cosine) * (1 + cosine)), cosine);
}

double exp(double x) noexcept {
  if (x < -700) return 0;
  if (!(x < 709)) return x > 0 ? infinity : not_a_number;
  const double doublings = std::floor(x * 1.44269504088896340736 + 0.5);
  const double rest = (x - doublings * ln2_high) - doublings * ln2_low;
  const auto exponent = static_cast<std::uint64_t>(static_cast<std::int64_t>(doublings) + 1023);
  return exp_series(rest) * std::bit_cast<double>(exponent << 52);
}

double log(double x) noexcept {
  if (!(x >= std::numeric_limits<double>::min())) return x >= 0 ? -infinity : not_a_number;
  if (x == infinity) return x;
  const auto bits = std::bit_cast<std::uint64_t>(x);
  double exponent = static_cast<int>(bits >> 52) - 1023;
  auto mantissa = std::bit_cast<double>((bits & 0xFFFFFFFFFFFFFULL) | (1023ULL << 52));
  if (mantissa > 1.41421356237309504880) {
    mantissa /= 2;
    exponent += 1;
  }
  const double ratio = (mantissa - 1) / (mantissa + 1);
  return exponent * ln2_high + (2 * ratio * odd_reciprocals(ratio * ratio) + exponent * ln2_low);
}

}  // namespace lissom::math
