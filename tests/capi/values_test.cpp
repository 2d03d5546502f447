// Rotations and arrays, what events carry, pose snapshots and blended corrections, through C.
#include "game.hpp"
#include "lissom/character.hpp"
#include "lissom/graph_file.hpp"

namespace lissom::test {
namespace {

static_assert(sizeof(lissom_event) == (sizeof(void*) == 8 ? 56 : 44));
static_assert(offsetof(lissom_event, replayed) == 3 * sizeof(void*) + 16);

class CValues : public CApi {
 protected:
  const std::vector<std::byte> pack = make_pack(must(parse_graph(R"({"format": 1, "model": "hero.glb",
      "only_clips": ["Attack", "Walk"], "parameters": {"path": {"vectors": [[1, 2, 3], [4, 5, 6]]}},
      "montages": {"swing": {"slot": "arms", "clip": "Attack", "events": [{"name": "hit", "at": 0, "value": 7, "text": "clang"}]}},
      "nodes": {"walk": {"type": "clip", "clip": "Walk"}, "held": {"type": "input", "name": "held"},
                "mix": {"type": "blend", "a": "walk", "b": "held", "weight": "path[0].x / 2"},
                "arms": {"type": "slot", "slot": "arms", "input": "mix"}}, "output": "arms"})",
                                                                 "demo/values.json")));
  lissom_graph own = get<lissom_graph>(lissom_graph_load_pack, pack.data(), pack.size(), nullptr);
  lissom_character hero = get<lissom_character>(lissom_character_create, own, nullptr);
};

TEST_F(CValues, ArraysAreDescribedSetAndRead) {
  const float* values = nullptr;
  EXPECT_EQ(get<lissom_parameter_info>(lissom_graph_parameter, own, 0).type, LISSOM_PARAMETER_VECTORS);
  ASSERT_EQ(get<std::size_t>(lissom_graph_parameter_values, own, 0, &values), 6U);
  EXPECT_EQ(values[4], 5);
  const float path[] = {9, 8, 7, 6, 5, 4};
  call(lissom_character_set_values, hero, 0, path, 6);
  EXPECT_TRUE(refused(lissom_character_set_values(context, hero, 0, path, 5), "takes 6 numbers"));
  ASSERT_EQ(get<std::size_t>(lissom_character_values, hero, 0, &values), 6U);
  EXPECT_TRUE(std::equal(path, path + 6, values));
}

TEST_F(CValues, EventsHaveTheirPlayValueAndText) {
  call(lissom_character_play, hero, "swing", nullptr);
  call(lissom_character_play, hero, "swing", nullptr);
  call(lissom_character_tick, hero, dt, 0);
  lissom_event events[4];
  ASSERT_EQ(get<std::size_t>(lissom_character_events, hero, events, 4), 2U);
  EXPECT_EQ(std::tuple(events[0].play, std::string(events[0].text)), std::tuple(1, ""));
  EXPECT_EQ(std::tuple(events[1].play, events[1].value, std::string(events[1].text)),
            std::tuple(2, 7.0F, "clang"));
  EXPECT_EQ(get<lissom_montage_status>(lissom_character_montage, hero, "swing").play, 2);
}

TEST_F(CValues, PoseSnapshotsAndBlendedCorrectionsAreThoseOfCpp) {
  Character twin = must(Character::create(must(Graph::load_pack(pack))));
  std::vector<std::byte> past(twin.snapshot_size());
  must(twin.save(past));
  const auto tick = [&] {
    call(lissom_character_tick, hero, 0.1F, 0);
    must(twin.tick(0.1F));
    EXPECT_EQ(hash_of(hero), twin.hash());
  };
  tick();
  call(lissom_character_snapshot_pose, hero, "held");
  must(twin.snapshot_pose("held"));
  tick();
  call(lissom_character_restore_blended, hero, past.data(), past.size(), 0.5F);
  must(twin.restore(past, 0.5F));
  tick();
}

TEST_F(CValues, AGraphWithoutABarrierHasNoPoseThere) {
  const auto crowd = get<lissom_crowd>(lissom_crowd_create, nullptr);
  lissom_character member{};
  call(lissom_crowd_spawn, crowd, own, nullptr, &member, 1);
  EXPECT_NE(lissom_crowd_evaluate_to_barrier(context, crowd), LISSOM_OK);
  call(lissom_crowd_begin, crowd, dt, 0);
  call(lissom_crowd_evaluate_to_barrier, crowd);
  const lissom_matrix* matrices = nullptr;
  EXPECT_EQ(get<std::size_t>(lissom_character_barrier_pose, member, &matrices), 0U);
  call(lissom_crowd_evaluate, crowd);
  call(lissom_crowd_finish, crowd);
}

}  // namespace
}  // namespace lissom::test
