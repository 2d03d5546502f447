// The default tolerance follows the size of what deforms or moves.
#include "lissom/compress.hpp"
#include "lissom/skinning.hpp"
#include "mocap/rigs.hpp"

namespace lissom::test {
namespace {

/// A chain of three bones, `size` long, that waves; and a camera 40 m off.
Model waving(float size) {
  Model model{.bones = {{"scene"},
                        {"camera", BoneIndex(0), {{0, 0, 40}}},
                        {"a", BoneIndex(0)},
                        {"b", BoneIndex(2), {{0, size / 2, 0}}},
                        {"c", BoneIndex(3), {{0, size / 2, 0}}}},
              .clips = {{.name = "wave", .duration = 1}}};
  for (const char* bone : {"a", "b", "c"}) {
    std::vector<Quat> turns(31);
    for (std::size_t i = 0; i < turns.size(); ++i)
      turns[i] = turn(z_axis, 40 * std::sin(0.3 * static_cast<double>(i)));
    model.clips[0].tracks.push_back({.bone = bone, .rotation = spread(turns)});
  }
  return model;
}

float error_of(const Model& model) {
  return must(compress(model.clips.at(0), must(make_skeleton(model)))).error();
}

TEST(RigSize, LeavesOutCamerasWhetherTheyStandOrFly) {
  Model model = waving(1.8F);
  EXPECT_LE(error_of(model), 1e-4F);
  model.clips[0].tracks.push_back({"camera", spread<Vec3>({{0, 0, 40}, {5, 0, 40}})});
  EXPECT_LE(error_of(model), 1e-4F);
}

TEST(RigSize, IsThatOfTheJointsThatMoveVertices) {
  Model model = waving(1.8F);
  model.skins = {{"skin", {BoneIndex(1), BoneIndex(2), BoneIndex(3), BoneIndex(4)}, std::vector<Matrix>(4)}};
  for (const int bone : {2, 3, 4}) model.bones[bone].bounds = {{}, {0.1F, 0.1F, 0.1F}};
  model.clips[0].tracks.push_back({"scene", spread<Vec3>({{}, {1, 0, 0}})});
  model.clips[0].tracks.push_back({"camera", spread<Vec3>({{0, 0, 40}, {5, 0, 40}})});
  EXPECT_LE(error_of(model), 1e-4F);
}

TEST(RigSize, BoundsWithoutAMeshLeaveOutLooseCameras) {
  Model model = waving(1.8F);
  model.bones[1].parent = {};
  const Skeleton skeleton = must(make_skeleton(model));
  EXPECT_TRUE(near(pose_bounds(skeleton, skeleton.rest_matrices()).max, {0, 1.8F, 0}));
}

TEST(RigSize, StillLoosensTheToleranceOfAGiant) {
  const float error = error_of(waving(40));
  EXPECT_GT(error, 2e-4F);
  EXPECT_LE(error, 2e-3F);
}

TEST(RigSize, OfAMotionBuilderFileIsThatOfItsActor) {
  NEED_DATA(path, "fbx/pab_run.fbx");
  EXPECT_LT(error_of(must(import_model(path))), 2e-4F);
}

}  // namespace
}  // namespace lissom::test
