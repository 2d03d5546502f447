#include "lissom/pose_layout.hpp"

#include <algorithm>

#include "lissom/graph_file.hpp"
#include "support/support.hpp"

namespace lissom::test {
namespace {

class LocalPoses : public ::testing::Test {
 protected:
  LocalPoses() {
    for (int i = 0; i < 6; ++i) {
      characters.push_back(must(crowd.spawn(graph(), {.local_pose = true})));
      must(characters.back().set("speed", static_cast<float>(i % 4)));
    }
    characters[1].set_lod(1);
    must(characters[2].set_update_rate({.every = 3}));
    characters[0].set_lod(1);
    characters[4].set_lod(1);
    must(characters[0].set_pose_sharing());
    must(characters[4].set_pose_sharing());
    for (int frame = 0; frame < 40; ++frame) must(crowd.tick(1.0F / 60));
  }

  static const Graph& graph() {
    static const Graph hero = must(load_graph("demo/hero.json"));
    return hero;
  }
  std::vector<Transform> as_transforms() const {
    std::vector<Transform> all(characters.size() * bones);
    must(write_local_poses(characters, {}, std::as_writable_bytes(std::span(all))));
    return all;
  }

  std::size_t bones = graph().skeleton().bone_count();
  Crowd crowd = must(Crowd::create());
  std::vector<Character> characters;
};

TEST_F(LocalPoses, MultiplyOutToTheModelPoseAtAnyLodOrRate) {
  const std::vector<Transform> all = as_transforms();
  for (std::size_t i = 0; i < all.size(); ++i) {
    Matrix model;
    for (BoneIndex bone(i % bones); bone; bone = graph().skeleton().bones()[bone.value].parent)
      model = to_matrix(all[i - i % bones + bone.value]) * model;
    for (int axis = 0; axis < 4; ++axis)
      ASSERT_TRUE(
          near(column(model, axis), column(characters[i / bones].model_pose()[i % bones], axis), 1e-4F))
          << i;
  }
}

TEST_F(LocalPoses, FillTheHostsStructsAndLeaveTheRestAlone) {
  struct Joint {
    double rotation[4] = {}, tag = 7, translation[3] = {};
  };
  const BoneIndex order[] = {
      must(graph().skeleton().find("shin_l")), {}, must(graph().skeleton().find("hips"))};
  Joint joints[6][4];
  must(write_local_poses(characters,
                         {.translation = {offsetof(Joint, translation), sizeof(Joint), sizeof(joints[0])},
                          .rotation = {offsetof(Joint, rotation), sizeof(Joint), sizeof(joints[0])},
                          .scale = {},
                          .bones = order,
                          .doubles = true,
                          .w_first = true},
                         std::as_writable_bytes(std::span(joints))));
  const std::vector<Transform> all = as_transforms();
  for (std::size_t i = 0; i < characters.size(); ++i) {
    for (std::size_t slot = 0; slot < 4; ++slot) {
      const bool is_written = slot < 3 && order[slot];
      const auto [t, q, s] = is_written ? all[i * bones + order[slot].value] : Transform{{}, {0, 0, 0, 0}};
      EXPECT_TRUE(std::ranges::equal(joints[i][slot].rotation, std::array{q.w, q.x, q.y, q.z}));
      EXPECT_TRUE(std::ranges::equal(joints[i][slot].translation, std::array{t.x, t.y, t.z}));
      EXPECT_EQ(joints[i][slot].tag, 7);
    }
  }
}

TEST_F(LocalPoses, NeedExactlyTheirRoomAndWriteNothingWithLess) {
  const PoseLayout rotations{.translation = {}, .rotation = {1, sizeof(Quat)}, .scale = {}};
  std::vector<std::byte> buffer(1 + characters.size() * bones * sizeof(Quat));
  EXPECT_TRUE(fails_with(write_local_poses(characters, rotations, std::span(buffer).subspan(1)),
                         "the last rotation ends at " + std::to_string(buffer.size())));
  EXPECT_EQ(buffer, std::vector<std::byte>(buffer.size()));
  EXPECT_TRUE(write_local_poses(characters, rotations, buffer));
}

TEST_F(LocalPoses, RefuseLayoutsAndCharactersThatDoNotFit) {
  std::vector<std::byte> buffer(1 << 16);
  const auto refuses = [&](const PoseLayout& layout, std::string_view cause) {
    return fails_with(write_local_poses(characters, layout, buffer), cause);
  };
  const BoneIndex beyond[] = {BoneIndex(bones)};
  EXPECT_TRUE(refuses({.bones = beyond}, "the layout has bone"));
  EXPECT_TRUE(refuses({.rotation = {0, 12}}, "a rotation takes 16 bytes"));
  EXPECT_TRUE(refuses({.scale = {0, SIZE_MAX / 2 + 1}}, "the last scale ends"));
  EXPECT_TRUE(refuses({.scale = {SIZE_MAX, 12}}, "the last scale ends"));
  EXPECT_TRUE(refuses({{}, {}, {}}, "no channel"));
  characters.push_back(must(crowd.spawn(graph())));
  EXPECT_TRUE(refuses({}, "characters[6]: it was made without the `local_pose` option"));
  characters.back() = must(crowd.spawn(must(load_graph("demo/skirt.json")), {.local_pose = true}));
  EXPECT_TRUE(refuses({}, "characters[6]: its skeleton is not that of the first"));
}

}  // namespace
}  // namespace lissom::test
