#pragma once
#include <gtest/gtest.h>

#include <string>

#include "lissom/math.hpp"
#include "lissom/result.hpp"

namespace lissom::test {

/// The path of a real file, such as "characters/Fox.glb"; empty if the data is not there.
std::string data_file(const std::string& name);

/// Declares `variable` as the path of a real file, or skips the test.
#define NEED_DATA(variable, name)                               \
  const std::string variable = ::lissom::test::data_file(name); \
  if ((variable).empty()) GTEST_SKIP() << "no test data: " << (name)

/// Ends the test with the error's message.
[[noreturn]] void fail(const Error& error);

template <class T>
T must(Result<T> result) {
  if (!result) fail(result.error());
  return *std::move(result);
}
inline void must(const Status& status) {
  if (!status) fail(status.error());
}

::testing::AssertionResult contains(std::string_view text, std::string_view part);
/// Whether a Status or Result failed with a message that contains `part`.
template <class Outcome>
::testing::AssertionResult fails_with(const Outcome& outcome, std::string_view part) {
  if (outcome.ok()) return ::testing::AssertionFailure() << "it did not fail";
  return contains(outcome.error().message(), part);
}

::testing::AssertionResult near(Vec3 actual, Vec3 expected, float metres = 1e-3F);
::testing::AssertionResult near(Quat actual, Quat expected, float degrees = 0.1F);

/// A rotation by `degrees` about a unit axis, from the C library's sine and cosine.
Quat turn(Vec3 axis, double degrees);

}  // namespace lissom::test
