#include "support/doll.hpp"

namespace lissom::test {
namespace {

class PackVersion1 : public ::testing::Test {
 protected:
  /// Where the source's keys put a point 3 cm from a bone.
  Vec3 authored(const RawClip& clip, BoneIndex bone, double time) const {
    const Pose pose = must(Pose::create(skeleton));
    sample(clip, skeleton, time, pose);
    return transform_point(model_matrix(skeleton, pose, skeleton.compact(bone)), probe);
  }

  static constexpr Vec3 probe{0.02F, 0.02F, 0.01F};
  Graph graph = must(Graph::load_pack(must(read_file("tests/pack/version_1/figure.lissom"))));
  Skeleton skeleton = graph.skeleton();
  Model source = must(import_model("tests/pack/version_1/figure.gltf"));
};

TEST_F(PackVersion1, HasItsSkeletonSkinAndLods) {
  const LodCut cuts[] = {{must(skeleton.find("tail_2")), 1}};
  const Skeleton expected = must(make_skeleton(source, cuts));
  ASSERT_EQ(skeleton.bone_count(), 10U);
  EXPECT_EQ(skeleton.bones_at_lod(1), 8U);
  for (std::size_t i = 0; i < 10; ++i) {
    EXPECT_EQ(skeleton.bones()[i].name, expected.bones()[i].name);
    EXPECT_EQ(skeleton.rest_matrices()[i], expected.rest_matrices()[i]);
    EXPECT_EQ(skeleton.bones()[i].bounds.max, expected.bones()[i].bounds.max);
  }
  const Skin& skin = skeleton.skins()[0];
  EXPECT_EQ(skin.bone(JointIndex(0)), must(skeleton.find("hand")));
  EXPECT_EQ(column(skin.inverse_binds[0], 3), (Vec3{-0.75F, -1.5F, 0}));
}

TEST_F(PackVersion1, HasClipsWithinTheToleranceOfTheirSource) {
  const Pose pose = must(Pose::create(skeleton));
  for (const auto& [name, index] : {std::pair("Walk", 0), {"Small", 0}, {"Wave", 1}}) {
    const RawClip& raw = source.clips[index];
    for (const float time : raw.curves.empty() ? raw.tracks[0].translation.times : raw.curves[0].keys.times) {
      must(graph.find_clip(name)).sample(time, pose);
      for (std::size_t i = 0; i < skeleton.bone_count(); ++i) {
        const BoneIndex bone(i);
        const Vec3 point = transform_point(model_matrix(skeleton, pose, skeleton.compact(bone)), probe);
        ASSERT_TRUE(near(point, authored(raw, bone, time), 1.1e-4F)) << name << " at " << time;
      }
    }
  }
}

TEST_F(PackVersion1, PlaysItsGraphs) {
  Character character = must(Character::create(graph));
  const CurveId smile = must(graph.find_curve("head/smile"));
  const BoneIndex hand = must(skeleton.find("hand"));
  const auto probed = [&] { return transform_point(character.model_pose()[hand.value], probe); };
  must(character.tick(1));
  EXPECT_TRUE(near(character.root_motion().translation, {0, 0, 0.75F}));
  EXPECT_TRUE(near(probed() + Vec3{0, 0, 0.75F}, authored(source.clips[0], hand, 0.5)));
  EXPECT_EQ(character.curves()[smile.value], 0.25F);
  ASSERT_EQ(character.events().size(), 1U);
  EXPECT_EQ(character.events()[0].name, "step");

  must(character.play("greet"));
  must(character.tick(0.8F));
  EXPECT_TRUE(near(probed(), authored(source.clips[1], hand, 0.8)));
  EXPECT_NEAR(character.curves()[smile.value], (0.6 * 0.6 + 1) / 2, 1e-3);
}

}  // namespace
}  // namespace lissom::test
