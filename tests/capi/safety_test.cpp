// What a C caller can get wrong, and that none of it is worse than an error.
#include <set>

#include "game.hpp"
#include "lissom/character.hpp"
#include "plain_c.h"

namespace lissom::test {
namespace {

TEST(PlainC, PlaysAPackFromMemoryAsCppDoesAndLeaksNothing) {
  const plain_c_game game = plain_c_play(game_pack().data(), game_pack().size(), SIZE_MAX);
  ASSERT_EQ(game.status, LISSOM_OK) << game.message;
  EXPECT_GT(game.allocations, 0U);
  EXPECT_EQ(game.allocations_in_frames, 0U);
  EXPECT_EQ(game.bytes_leaked, 0U);

  Character character = must(Character::create(must(Graph::load_pack(game_pack()))));
  must(character.set("speed", 1));
  for (int frame = 0; frame < 60; ++frame) must(character.tick(1.0F / 60));
  EXPECT_EQ(game.hash, character.hash());
  EXPECT_TRUE(same_bits(game.last_bone, character.model_pose().back()));
}

TEST(PlainC, ATruncatedPackIsAnError) {
  const std::size_t whole = game_pack().size();
  for (const std::size_t size : {std::size_t{0}, std::size_t{7}, std::size_t{100}, whole / 2, whole - 1}) {
    const plain_c_game game = plain_c_play(game_pack().data(), size, SIZE_MAX);
    EXPECT_EQ(game.status, LISSOM_BAD_INPUT) << size;
    EXPECT_TRUE(contains(game.message, "pack"));
    EXPECT_EQ(game.bytes_leaked, 0U);
  }
}

TEST(PlainC, EachRefusedAllocationIsAnErrorAndLeaksNothing) {
  const std::size_t needed = plain_c_play(game_pack().data(), game_pack().size(), SIZE_MAX).allocations;
  for (std::size_t allowed = 0; allowed < needed; ++allowed) {
    const plain_c_game game = plain_c_play(game_pack().data(), game_pack().size(), allowed);
    EXPECT_EQ(game.status, LISSOM_OUT_OF_MEMORY) << allowed << ": " << game.message;
    EXPECT_EQ(game.bytes_leaked, 0U) << allowed;
  }
}

TEST_F(CApi, EachKindOfBadHandleIsNamed) {
  const lissom_character gone = make_character();
  call(lissom_character_destroy, gone);
  EXPECT_TRUE(refused(lissom_character_tick(context, gone, dt, 0),
                      "lissom_character_tick: the character handle is stale"));
  make_character();
  EXPECT_TRUE(refused(lissom_character_destroy(context, gone), "stale"));
  EXPECT_TRUE(refused(lissom_character_compute_pose(context, {0}), "is zero"));
  EXPECT_TRUE(refused(lissom_character_compute_pose(context, {graph.id}), "is that of a graph"));
  for (const std::uint32_t made_up : {5U, 0x12345678U, UINT32_MAX})
    EXPECT_TRUE(refused(lissom_character_compute_pose(context, {made_up}), "not from this context"));
}

TEST_F(CApi, AnIdIsNeverGivenOutTwice) {
  std::set<std::uint32_t> seen{0, graph.id};
  for (int i = 0; i < 10'000; ++i) {
    const auto skeleton = get<lissom_skeleton>(lissom_graph_skeleton, graph);
    ASSERT_TRUE(seen.insert(skeleton.id).second) << i;
    if (i < 8'500) call(lissom_skeleton_destroy, skeleton);
  }
}

TEST_F(CApi, NullPointersAreErrors) {
  const lissom_character hero = make_character();
  EXPECT_EQ(lissom_character_tick(nullptr, hero, dt, 0), LISSOM_BAD_ARGUMENT);
  EXPECT_EQ(lissom_crowd_evaluate(nullptr, {}), LISSOM_BAD_ARGUMENT);
  EXPECT_EQ(lissom_context_create(nullptr, nullptr), LISSOM_BAD_ARGUMENT);
  EXPECT_TRUE(
      refused(lissom_character_hash(context, hero, nullptr), "lissom_character_hash: a pointer is null"));
  EXPECT_TRUE(refused(lissom_character_play(context, hero, nullptr, nullptr), "null"));
  EXPECT_TRUE(refused(lissom_character_save(context, hero, nullptr, SIZE_MAX), "null"));
  EXPECT_TRUE(refused(lissom_character_set_skin_target(context, hero, 0, nullptr, 100), "null"));
  EXPECT_TRUE(refused(lissom_characters_set(context, &hero, 1, speed, nullptr), "null"));
  EXPECT_EQ(lissom_characters_set(context, nullptr, 0, speed, nullptr), LISSOM_OK);
}

TEST_F(CApi, AShortBufferIsAnErrorAndIsLeftAlone) {
  const lissom_character hero = make_character({.local_pose = true});
  call(lissom_character_play, hero, "swing", nullptr);
  call(lissom_character_tick, hero, 0.25F, 0);
  lissom_matrix matrices[2]{};
  lissom_transform transform{};
  lissom_event event{};
  std::byte byte{};
  std::size_t count = 0;
  EXPECT_NE(lissom_character_write_skin_matrices(context, hero, 0, matrices, 2), LISSOM_OK);
  EXPECT_NE(lissom_character_set_skin_target(context, hero, 0, matrices, 2), LISSOM_OK);
  EXPECT_TRUE(
      refused(lissom_characters_write_model_pose(context, &hero, 1, matrices, 2), "holds 2 matrices"));
  EXPECT_TRUE(refused(lissom_character_local_pose(context, hero, &transform, 1), "holds 1 transforms"));
  EXPECT_TRUE(refused(lissom_character_save(context, hero, &byte, 1), "holds 1 bytes"));
  EXPECT_TRUE(refused(lissom_character_events(context, hero, &event, 1, &count), "holds 1 events"));
  EXPECT_GE(count, 2U);
  EXPECT_TRUE(same_bits(matrices[0], lissom_matrix{}));
  EXPECT_EQ(event.name, nullptr);
}

TEST_F(CApi, NumbersOutOfRangeAreErrors) {
  const lissom_character hero = make_character();
  lissom_matrix matrix;
  lissom_node_info node;
  lissom_clip clip;
  // Cut to 16 bits, this would be a real parameter.
  EXPECT_EQ(lissom_character_set(context, hero, 0x10000 + speed, 1), LISSOM_BAD_ARGUMENT);
  EXPECT_TRUE(refused(lissom_character_socket(context, hero, 1, &matrix), "no socket 1; there are 1"));
  EXPECT_TRUE(refused(lissom_graph_node(context, graph, LISSOM_NONE, &node), "no node"));
  EXPECT_TRUE(refused(lissom_graph_clip(context, graph, 1000, &clip), "no clip 1000"));
  EXPECT_TRUE(refused(lissom_character_set_out_of_sight(context, hero, 5), "5 is not a lissom_out_of_sight"));
  EXPECT_TRUE(refused(lissom_character_set_root_motion_mode(context, hero, -1), "-1 is not"));
  EXPECT_TRUE(refused(lissom_character_tick(context, hero, dt, 4), "frame flags"));
  EXPECT_TRUE(refused(lissom_use_simd(context, "scaler"), R"(did you mean "scalar"?)"));
}

TEST_F(CApi, ReservedFieldsMustBeZero) {
  lissom_character_options options{};
  options.reserved[8] = 1;
  lissom_character hero;
  EXPECT_TRUE(refused(lissom_character_create(context, graph, &options, &hero), "`reserved` must be zero"));
}

TEST_F(CApi, NothingIsDestroyedWhileAFrameIsOpenButTheContext) {
  const auto crowd = get<lissom_crowd>(lissom_crowd_create, nullptr);
  lissom_character member;
  call(lissom_crowd_spawn, crowd, graph, nullptr, &member, 1);
  EXPECT_EQ(lissom_crowd_evaluate(context, crowd), LISSOM_BAD_ARGUMENT);
  call(lissom_crowd_begin, crowd, dt, 0);
  EXPECT_TRUE(refused(lissom_character_destroy(context, member), "frame open"));
  EXPECT_TRUE(refused(lissom_crowd_destroy(context, crowd), "frame open"));
}

TEST_F(CApi, ACallbackCannotDestroyItsCharacter) {
  struct Attempt {
    lissom_context* context;
    lissom_status status;
  } attempt{context, LISSOM_OK};
  const auto update = [](void* user, lissom_character self, lissom_instance_kind, const char*, float) {
    auto& tried = *static_cast<Attempt*>(user);
    tried.status = lissom_character_destroy(tried.context, self);
  };
  const lissom_character_callbacks callbacks{.update = update, .user = &attempt};
  const lissom_character hero = make_character();
  call(lissom_character_set_callbacks, hero, &callbacks);
  call(lissom_character_tick, hero, dt, 0);
  EXPECT_TRUE(refused(attempt.status, "from a callback"));
  call(lissom_character_destroy, hero);
}

TEST_F(CApi, HandlesMayBeDestroyedInAnyOrder) {
  const lissom_character alone = make_character();
  const auto crowd = get<lissom_crowd>(lissom_crowd_create, nullptr);
  lissom_character member;
  call(lissom_crowd_spawn, crowd, graph, nullptr, &member, 1);
  call(lissom_graph_destroy, graph);
  call(lissom_crowd_destroy, crowd);
  call(lissom_character_tick, alone, dt, 0);
  call(lissom_character_tick, member, dt, 0);
  EXPECT_EQ(hash_of(member), hash_of(alone));
}

TEST_F(CApi, ASharedGraphOutlivesTheContextThatLoadedIt) {
  lissom_context* loader = context;
  ASSERT_EQ(lissom_context_create(nullptr, &context), LISSOM_OK);
  graph = get<lissom_graph>(lissom_graph_share, loader, graph);
  lissom_context_destroy(loader);
  EXPECT_EQ(get<lissom_graph_info>(lissom_graph_describe, graph).fingerprint, cpp_graph.fingerprint());
}

}  // namespace
}  // namespace lissom::test
