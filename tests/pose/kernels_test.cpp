// The public kernels against the reference, for random poses, on every instruction set.
#include <algorithm>

#include "lissom/blend.hpp"
#include "lissom/model_space.hpp"
#include "lissom/skinning.hpp"
#include "pose/random.hpp"
#include "pose/reference.hpp"

namespace lissom::test {
namespace {

using reference::agrees;
using reference::read;

template <class Check>
void on_random_skeletons(const Check& check) {
  on_every_simd([&] {
    for (const std::size_t bones : awkward_sizes) {
      SCOPED_TRACE(bones);
      Random random(bones);
      check(random, random.skeleton(bones));
    }
  });
}

std::vector<double> amounts_of(const Layer& layer) {
  std::vector<double> amounts(layer.pose.size(), layer.mask.empty() ? layer.weight : 0);
  for (std::size_t i = 0; i < layer.mask.size(); ++i) amounts[i] = double{layer.weight} * layer.mask[i];
  return amounts;
}

TEST(Blend, IsTheNormalisedWeightedSumAndMayOverwriteAnInput) {
  on_random_skeletons([](Random& random, const Skeleton& skeleton) {
    std::vector<Pose> poses;
    std::vector<BlendInput> inputs{{rest_pose(skeleton), NAN}, {rest_pose(skeleton), -1}};
    std::vector<double> weights;
    for (int count = 1; count <= 6; ++count) {
      poses.push_back(random.pose(skeleton));
      inputs.push_back({poses.back(), random.number(0.1F, 3)});
      weights.push_back(inputs.back().weight);
      std::vector<reference::Locals> exact(poses.size());
      std::ranges::transform(poses, exact.begin(), [](const Pose& pose) { return read(pose); });
      ASSERT_TRUE(blend(inputs, poses.back()));
      EXPECT_TRUE(agrees(poses.back(), reference::blend(exact, weights)));
    }
    const Transform before = poses[0].get(CompactIndex(0));
    EXPECT_FALSE(blend(std::span(inputs).first(2), poses[0]));
    EXPECT_EQ(poses[0].get(CompactIndex(0)), before);
  });
}

TEST(Blend, LayersFollowTheirMasksAndLeaveOtherBonesTheirBits) {
  on_random_skeletons([](Random& random, const Skeleton& skeleton) {
    const Pose base = random.pose(skeleton), top = random.pose(skeleton), out = random.pose(skeleton);
    base.set(CompactIndex(0), {{-0.0F, 0, 1}, {-0.0F, 0, -0.0F, 1}});
    std::vector<float> mask = random.mask(1 + random.below(base.size()));
    mask[0] = 0;
    for (const Layer& layer :
         {Layer{top, 1, mask}, Layer{top, 0.3F, mask}, Layer{top, 0.6F}, Layer{top, 0}}) {
      const std::vector<double> amounts = amounts_of(layer);
      for (const bool additive : {false, true}) {
        (additive ? add_layers : blend_layers)(base, {&layer, 1}, out);
        EXPECT_TRUE(
            agrees(out, (additive ? reference::add : reference::layer)(read(base), read(top), amounts)));
        for (CompactIndex bone(0); out.has(bone); ++bone.value) {
          EXPECT_TRUE(amounts[bone.value] != 0 || same_bits(out.get(bone), base.get(bone))) << bone.value;
          EXPECT_TRUE(amounts[bone.value] != 1 || additive ||
                      out.get(bone).translation == top.get(bone).translation);
        }
      }
    }
  });
}

TEST(Blend, ADifferenceAddedToItsBaseGivesThePoseBack) {
  on_random_skeletons([](Random& random, const Skeleton& skeleton) {
    const Pose base = random.pose(skeleton), pose = random.pose(skeleton), change = random.pose(skeleton);
    difference(pose, base, change);
    EXPECT_TRUE(agrees(change, reference::difference(read(pose), read(base))));
    const Layer all{change};
    add_layers(base, {&all, 1}, base);
    EXPECT_TRUE(agrees(base, read(pose)));
  });
}

TEST(Blend, RotationsGoToModelSpaceAndBack) {
  on_random_skeletons([](Random& random, const Skeleton& skeleton) {
    const Pose pose = random.pose(skeleton);
    const reference::Locals local = read(pose);
    to_model_rotations(skeleton, pose);
    EXPECT_TRUE(agrees(pose, reference::accumulated(skeleton, local, true, false)));
    to_local_rotations(skeleton, pose);
    EXPECT_TRUE(agrees(pose, local));
  });
}

TEST(ModelSpace, IsTheProductOfMatricesAndTheSameBitsInAnyBatch) {
  on_random_skeletons([](Random& random, const Skeleton& skeleton) {
    const std::size_t bones = skeleton.bone_count(), most = 27;
    std::vector<Pose> poses;
    std::vector<ConstPoseView> views;
    std::vector<Matrix> alone(most * bones);
    for (std::size_t i = 0; i < most; ++i) {
      poses.push_back(random.pose(skeleton));
      views.emplace_back(poses[i].groups(), skeleton.bones_at_lod(i == 20 ? 1 : 0));
      to_model_space(skeleton, views[i], std::span(alone).subspan(i * bones));
      ASSERT_TRUE(
          agrees(std::span(alone).subspan(i * bones), reference::model_space(skeleton, read(views[i]))));
    }
    std::vector<std::byte> scratch(model_space_scratch_size(skeleton));
    for (std::size_t count = 1; count <= most; ++count) {
      std::vector<Matrix> together(count * bones);
      to_model_space(skeleton, std::span(views).first(count), together, scratch);
      EXPECT_EQ(hash_items(std::span(together)), hash_items(std::span(alone).first(together.size())))
          << count;
    }
  });
}

std::vector<Matrix> random_model(Random& random, const Skeleton& skeleton) {
  std::vector<Matrix> model(skeleton.bone_count());
  to_model_space(skeleton, random.pose(skeleton), model);
  return model;
}

TEST(Skinning, MatricesAreInTheSkinsOrder) {
  on_random_skeletons([](Random& random, const Skeleton& skeleton) {
    const std::vector<Matrix> model = random_model(random, skeleton);
    const Skin& skin = skeleton.skins()[0];
    std::vector<Matrix> palette(skin.joints.size());
    std::vector<reference::Affine> expected(palette.size());
    for (std::size_t i = 0; i < palette.size(); ++i)
      expected[i] = reference::product(read(model[skin.joints[i].value]), read(skin.inverse_binds[i]));
    must(skin_matrices(skeleton, 0, model, palette));
    EXPECT_TRUE(agrees(palette, expected, 1e-6));
    EXPECT_TRUE(fails_with(skin_matrices(skeleton, 1, model, palette), "no skin 1"));
    EXPECT_TRUE(
        fails_with(skin_matrices(skeleton, 0, std::span(model).subspan(1), palette), "model-space matrices"));
    EXPECT_TRUE(fails_with(skin_matrices(skeleton, 0, model, std::span(palette).subspan(1)),
                           "places for skin matrices"));
  });
}

TEST(Skinning, BoundsAreThoseOfTheBonesCorners) {
  on_random_skeletons([](Random& random, const Skeleton& skeleton) {
    const std::vector<Matrix> model = random_model(random, skeleton);
    Bounds expected;
    for (std::size_t i = 0; i < model.size(); ++i) {
      const Bounds& box = skeleton.bones()[i].bounds;
      for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        const auto pick = [&](int bit) { return (corner & bit) != 0 ? box.max : box.min; };
        expected = including(expected, transform_point(model[i], {pick(1).x, pick(2).y, pick(4).z}));
      }
    }
    const Bounds bounds = pose_bounds(skeleton, model);
    EXPECT_TRUE(near(bounds.min, expected.min, 1e-6F));
    EXPECT_TRUE(near(bounds.max, expected.max, 1e-6F));
    EXPECT_TRUE(pose_bounds(skeleton, std::span(model).subspan(1)).empty());
  });
}

TEST(Skinning, WithNoMeshBoundsAreThoseOfTheBones) {
  const Bone bones[] = {{"a", {}, {{1, 2, 3}}}, {"b", BoneIndex(0), {{1, -1, 0}}}};
  const Skeleton skeleton = must(Skeleton::create(bones));
  const Bounds bounds = pose_bounds(skeleton, skeleton.rest_matrices());
  EXPECT_EQ(bounds.min, (Vec3{1, 1, 3}));
  EXPECT_EQ(bounds.max, (Vec3{2, 2, 3}));
}

TEST(Skinning, VerticesFollowTheirWeightsAndNormalsTheirSurface) {
  on_random_skeletons([](Random& random, const Skeleton& skeleton) {
    const std::vector<Matrix> palette = random_model(random, skeleton);
    const std::size_t count = skeleton.bone_count(), influences = 1 + random.below(6);
    std::vector<Vec3> points, normals, positions(count), turned(count);
    std::vector<JointIndex> joints;
    std::vector<float> weights;
    for (std::size_t i = 0; i < count * influences; ++i) {
      joints.emplace_back(random.below(count));
      weights.push_back(i % influences == 0 ? 1 - 0.05F * static_cast<float>(influences - 1) : 0.05F);
      if (i >= count) continue;
      points.push_back(random.vector(-1, 1));
      normals.push_back(normalized(random.vector(-1, 1)));
    }
    const BindVertices mesh{points, normals, joints, weights, influences};
    must(skin_vertices(palette, mesh, positions, turned));
    for (std::size_t i = 0; i < count; ++i) {
      const auto skinned = [&](Vec3 offset) {
        const Vec3 point = points[i] + offset;
        reference::Vector sum{};
        for (std::size_t k = i * influences; k < (i + 1) * influences; ++k) {
          const reference::Vector moved =
              reference::moved(read(palette[joints[k].value]), {point.x, point.y, point.z});
          for (std::size_t axis = 0; axis < 3; ++axis) sum[axis] += moved[axis] * weights[k];
        }
        return Vec3{static_cast<float>(sum[0]), static_cast<float>(sum[1]), static_cast<float>(sum[2])};
      };
      const Vec3 along = perpendicular(normals[i]), origin = skinned({});
      const Vec3 square =
          normalized(cross(skinned(along) - origin, skinned(cross(normals[i], along)) - origin));
      EXPECT_TRUE(near(positions[i], origin, 2e-6F));
      EXPECT_TRUE(near(turned[i], dot(square, skinned(normals[i]) - origin) > 0 ? square : -square, 1e-5F));
    }
    EXPECT_TRUE(
        fails_with(skin_vertices(palette, mesh, std::span(positions).subspan(1)), "places for positions"));
    EXPECT_TRUE(fails_with(skin_vertices(palette, {points, {}, joints, weights, influences + 1}, positions),
                           "each for"));
    joints[random.below(joints.size())] = JointIndex(count);
    EXPECT_TRUE(fails_with(skin_vertices(palette, mesh, positions), "skin matrices"));
  });
}

}  // namespace
}  // namespace lissom::test
