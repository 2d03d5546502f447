#include <gtest/gtest.h>

#include <vector>

#include "lissom/convention.hpp"
#include "lissom/lissom.h"

namespace lissom::test {
namespace {

std::vector<Convention> all_axes(float units_per_metre) {
  std::vector<Convention> all;
  for (int i = 0; i < 72; ++i) {
    const Convention one{static_cast<SignedAxis>(i % 6), static_cast<SignedAxis>(i / 6 % 6),
                         static_cast<Handedness>(i / 36), units_per_metre};
    if (check_convention(one)) all.push_back(one);
  }
  return all;
}

Vec3 unit_vector(SignedAxis axis) {
  const Vec3 axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
  return axes[static_cast<int>(axis)];
}

TEST(Converter, PresetsHaveTheDocumentedMaps) {
  EXPECT_EQ(Converter::to_host({}).point({1, 2, 3}), (Vec3{1, 2, 3}));
  EXPECT_EQ(Converter::to_host(Convention::unity()).point({1, 2, 3}), (Vec3{-1, 2, 3}));
  EXPECT_EQ(Converter::to_host(Convention::unreal()).point({1, 2, 3}), (Vec3{300, -100, 200}));
  EXPECT_EQ(Converter::to_host(Convention::blender()).point({1, 2, 3}), (Vec3{1, -3, 2}));
  EXPECT_EQ(Converter(Convention::unreal(), Convention::unity()).point({300, -100, 200}), (Vec3{-1, 2, 3}));
}

TEST(Converter, EveryConventionConjugatesTransforms) {
  const Transform bone{{1, -2, 3}, axis_angle(normalized(Vec3{1, 2, -4}), 0.9F), {0.5F, 2, 3}};
  const WorldTransform place{{1, 2, 3}, bone.rotation, bone.scale};
  const RootMotion step{{0.25F, 0.5F, 1}, 0.7F};
  ASSERT_EQ(all_axes(8).size(), 48U);
  for (const Convention& host : all_axes(8)) {
    const Converter out = Converter::to_host(host);
    const Vec3 up = unit_vector(host.up), forward = unit_vector(host.forward);
    const Vec3 left = cross(up, forward) * (host.handedness == Handedness::right ? 1.0F : -1.0F);
    const Vec3 x = left * 8, y = up * 8, z = forward * 8;
    const Matrix change{{{x.x, y.x, z.x, 0}, {x.y, y.y, z.y, 0}, {x.z, y.z, z.z, 0}}};
    const Matrix expected = change * to_matrix(bone) * inverse(change);
    EXPECT_EQ(out.matrix(to_matrix(bone)), expected);
    for (int i = 0; i < 4; ++i)
      EXPECT_LT(length(column(to_matrix(out.transform(bone)), i) - column(expected, i)), 1e-5F);
    EXPECT_EQ(Converter::from_host(host).transform(out.transform(bone)), bone);
    EXPECT_EQ(out.mirrors(), determinant(change) < 0);

    const WorldTransform from = out.world_transform(place);
    const RootMotion motion = out.root_motion(step);
    const WorldTransform to = moved(from, motion, host);
    EXPECT_NEAR(dot(to.rotation, from.rotation * axis_angle(up, motion.yaw)), 1, 1e-6);
    EXPECT_NEAR(to.position.x - from.position.x, rotate(from.rotation, motion.translation * from.scale).x,
                1e-4);
  }
}

TEST(Converter, BadConventionsAreRefused) {
  EXPECT_FALSE(check_convention({.up = SignedAxis::minus_z}));
  EXPECT_FALSE(check_convention({.units_per_metre = 0}));
  EXPECT_FALSE(check_convention({.units_per_metre = NAN}));
  for (const lissom_convention bad :
       {lissom_convention{.up = LISSOM_AXIS_PLUS_Z}, lissom_convention{.up = 257},
        lissom_convention{.forward = -1}, lissom_convention{.handedness = 256}}) {
    const lissom_context_options options{.convention = &bad};
    lissom_context* context = nullptr;
    EXPECT_EQ(lissom_context_create(&options, &context), LISSOM_BAD_ARGUMENT);
  }
}

TEST(Converter, ConvertsArraysThroughC) {
  lissom_context* context = nullptr;
  ASSERT_EQ(lissom_context_create(nullptr, &context), LISSOM_OK);
  const lissom_convention unreal = lissom_convention_unreal(), blender = lissom_convention_blender();
  lissom_vec3 value{1, 2, 3};
  EXPECT_EQ(lissom_convert_points(context, nullptr, &unreal, &value, 1), LISSOM_OK);
  EXPECT_EQ((Vec3{value.x, value.y, value.z}), (Vec3{300, -100, 200}));
  EXPECT_EQ(lissom_convert_directions(context, &unreal, &blender, &value, 1), LISSOM_OK);
  EXPECT_EQ((Vec3{value.x, value.y, value.z}), (Vec3{100, -300, 200}));
  EXPECT_EQ(lissom_convert_matrices(context, nullptr, &unreal, nullptr, 1), LISSOM_BAD_ARGUMENT);
  lissom_context_destroy(context);
}

}  // namespace
}  // namespace lissom::test
