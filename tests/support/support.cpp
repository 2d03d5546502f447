#include "support/support.hpp"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace lissom::test {

std::string data_file(const std::string& name) {
  const char* folder = std::getenv("LISSOM_TEST_DATA");
  const std::string path = std::string(folder != nullptr ? folder : "../shared/data") + "/" + name;
  return std::filesystem::exists(path) ? std::filesystem::absolute(path).lexically_normal().string() : "";
}

void fail(const Error& error) { throw std::runtime_error(std::string(error.message())); }

::testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "<" << part << "> is not in <" << text << ">";
}

::testing::AssertionResult near(Vec3 actual, Vec3 expected, float metres) {
  if (length(actual - expected) <= metres) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not (" << expected.x << ", "
         << expected.y << ", " << expected.z << ")";
}

::testing::AssertionResult near(Quat actual, Quat expected, float degrees) {
  const Quat gap = actual * conjugate(expected);
  const double angle = 2 * std::atan2(length({gap.x, gap.y, gap.z}), std::fabs(gap.w)) * 180 / math::pi;
  if (angle <= degrees) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "the rotations are " << angle << " degrees apart";
}

Quat turn(Vec3 axis, double degrees) {
  const double half = degrees * math::pi / 360;
  const Vec3 part = axis * static_cast<float>(std::sin(half));
  return {part.x, part.y, part.z, static_cast<float>(std::cos(half))};
}

}  // namespace lissom::test
