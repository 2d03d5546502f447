#include <random>

#include "support/support.hpp"

namespace lissom::test {
namespace {

TEST(Math, FunctionsMatchTheCLibrary) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> any(-50, 50);
  for (int i = 0; i < 5000; ++i) {
    const double x = any(random), y = any(random);
    ASSERT_NEAR(math::sin(x), std::sin(x), 2e-15);
    ASSERT_NEAR(math::cos(x), std::cos(x), 2e-15);
    ASSERT_NEAR(math::atan2(y, x), std::atan2(y, x), 2e-15);
    ASSERT_NEAR(math::asin(x / 50), std::asin(x / 50), 2e-15);
    ASSERT_NEAR(math::acos(x / 50), std::acos(x / 50), 2e-15);
    ASSERT_NEAR(math::exp(x) / std::exp(x), 1, 2e-15);
    ASSERT_NEAR(math::log(std::fabs(x)), std::log(std::fabs(x)), 2e-15);
  }
}

TEST(Math, SlerpTurnsAtASteadyRateTheShortWay) {
  EXPECT_TRUE(near(slerp(turn({0, 1, 0}, 10), turn({0, 1, 0}, 170) * -1, 0.25F), turn({0, 1, 0}, 50), 1e-3F));
}

TEST(Math, RotationBetweenCopesWithOppositeDirections) {
  for (const Vec3 to : {Vec3{0, -2, 0}, Vec3{1e-4F, -1, 0}, Vec3{3, 4, 5}}) {
    EXPECT_TRUE(near(rotate(rotation_between({0, 1, 0}, to), {0, 1, 0}), normalized(to), 1e-5F));
  }
}

TEST(Math, AMirrorGoesOnTheAxisThatLeavesTheLeastRotation) {
  const Transform mirrored{{1, 2, 3}, turn({1, 0, 0}, 20), {2, -3, 4}};
  const Transform found = to_transform(to_matrix(mirrored));
  EXPECT_TRUE(near(found.scale, mirrored.scale));
  EXPECT_TRUE(near(found.rotation, mirrored.rotation));
}

TEST(Math, InverseUndoesAMatrix) {
  const Matrix matrix = to_matrix({{1, 2, 3}, turn({0, 0, 1}, 70), {2, -3, 0.5F}});
  EXPECT_TRUE(near(transform_point(inverse(matrix) * matrix, {4, 5, 6}), {4, 5, 6}, 1e-5F));
}

}  // namespace
}  // namespace lissom::test
