#pragma once
// What the kernels should compute, a bone at a time in doubles.
#include <array>
#include <vector>

#include "lissom/pose.hpp"
#include "support/support.hpp"

namespace lissom::test::reference {

using Vector = std::array<double, 3>;
using Rotation = std::array<double, 4>;
using Affine = std::array<std::array<double, 4>, 3>;

struct Local {
  Vector translation;
  Rotation rotation;
  Vector scale;
};
/// By CompactIndex.
using Locals = std::vector<Local>;

Locals read(ConstPoseView pose);
Affine read(const Matrix& matrix);

Locals blend(const std::vector<Locals>& poses, const std::vector<double>& weights);
/// `amounts` are for each bone.
Locals layer(Locals base, const Locals& top, const std::vector<double>& amounts);
Locals add(Locals base, const Locals& difference, const std::vector<double>& amounts);
Locals difference(Locals pose, const Locals& base);
/// Multiplies rotations or scales down the hierarchy, and undoes that.
Locals accumulated(const Skeleton& skeleton, Locals pose, bool rotation, bool scale);
Locals separated(const Skeleton& skeleton, Locals pose, bool rotation, bool scale);

Affine product(const Affine& a, const Affine& b);
Vector moved(const Affine& matrix, const Vector& point);
/// By BoneIndex. Bones that `pose` lacks are at rest.
std::vector<Affine> model_space(const Skeleton& skeleton, const Locals& pose);

/// Component by component; a quaternion may have either sign.
::testing::AssertionResult agrees(ConstPoseView actual, const Locals& expected, double limit = 3e-6);
::testing::AssertionResult agrees(std::span<const Matrix> actual, const std::vector<Affine>& expected,
                                  double limit = 2e-5);

}  // namespace lissom::test::reference
