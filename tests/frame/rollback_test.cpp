#include "hero.hpp"

namespace lissom::test {
namespace {

Character hero() {
  return must(Character::create(hero_rig().graph(hero_keys()), {.apply_root_motion = true}));
}

Names record(Character& character, unsigned seed, int frames, const FrameOptions& options = {}) {
  std::mt19937 random(seed);
  Names lines;
  for (int i = 0; i < frames; ++i) {
    stir(character, random);
    must(character.tick(frame, options));
    lines.push_back(gameplay_of(character) + (options.poses ? " " + std::to_string(character.hash()) : ""));
  }
  return lines;
}

TEST(Rollback, OneBufferServesWhileTheUpdateRateChanges) {
  Character character = hero();
  std::vector<std::byte> room(character.graph().max_snapshot_size());
  for (const int every : {1, 4}) {
    must(character.set_update_rate({.every = every}));
    run(character, 9);
    EXPECT_EQ(character.snapshot_size() > hero().snapshot_size(), every == 4);
    must(character.save(room));
    const Names first = record(character, 1, 20);
    must(character.restore(room));
    EXPECT_EQ(record(character, 1, 20), first);
  }
}

TEST(Rollback, N1ReplaysExactlyFromMidTransitionWithAMontageAndHair) {
  for (const UpdateRate rate : {UpdateRate{}, UpdateRate{4, 1, true}, UpdateRate{3, 2, false}}) {
    Character character = hero();
    must(character.set_update_rate(rate));
    run(character, 20);
    must(character.set("speed", 1.5F));
    must(character.play("chop"));
    for (unsigned seed = 0; seed < 8; ++seed) {
      run(character, 7);
      const std::vector<std::byte> saved = snapshot(character);
      const std::uint64_t hash = character.hash();
      const Names first = record(character, seed, 60);
      Character other = hero();
      for (Character* restored : {&character, &other}) {
        must(restored->restore(saved));
        EXPECT_EQ(snapshot(*restored), saved);
        if (seed % 2 == 0) {
          must(restored->compute_pose());
          EXPECT_EQ(restored->hash(), hash) << rate.every << " " << seed;
        }
        ASSERT_EQ(record(*restored, seed, 60), first) << rate.every << " " << seed;
      }
    }
  }
}

TEST(Rollback, AServerWithoutPosesAgreesWithAClientAtAnyLod) {
  for (const int every : {1, 3}) {
    Character server = hero(), client = hero();
    for (Character* character : {&server, &client}) must(character->set_update_rate({every, 0}));
    std::mt19937 random(5), same(5);
    for (int i = 0; i < 1500; ++i) {
      stir(server, random);
      stir(client, same);
      client.set_lod(i / 7 % 3);
      client.set_visible(i / 50 % 3 != 0);
      must(server.tick(frame, {.poses = false}));
      must(client.tick(frame));
      ASSERT_EQ(gameplay_of(server), gameplay_of(client)) << i;
    }
    EXPECT_EQ(server.transform().position, client.transform().position);
  }
}

TEST(Rollback, AServerRewindsToReadAHitBox) {
  Character server = hero(), client = hero();
  for (Character* character : {&server, &client}) must(character->play("chop"));
  for (int i = 0; i < 20; ++i) {
    must(server.tick(frame, {.poses = false}));
    must(client.tick(frame));
  }
  const std::vector<std::byte> past = snapshot(server);
  record(server, 1, 30, {.poses = false});
  must(server.restore(past));
  must(server.compute_pose());
  EXPECT_EQ(matrix(server, "hand"), matrix(client, "hand"));
}

TEST(Rollback, ReplayedEventsAreMarked) {
  Character character = hero();
  must(character.tick(frame, {.poses = false, .replayed = true}));
  ASSERT_FALSE(character.events().empty());
  EXPECT_TRUE(character.events()[0].replayed);
}

TEST(Rollback, ADamagedOrForeignSnapshotIsRefusedAndChangesNothing) {
  Character character = hero();
  record(character, 2, 50);
  std::vector<std::byte> saved = snapshot(character);
  record(character, 3, 10);
  const std::vector<std::byte> now = snapshot(character);
  for (std::size_t i = 0; i < saved.size(); ++i) {
    const auto bit = static_cast<std::byte>(1 << i % 8);
    saved[i] ^= bit;
    ASSERT_TRUE(fails_with(character.restore(saved), "damaged")) << i;
    saved[i] ^= bit;
    ASSERT_TRUE(fails_with(character.restore(std::span(saved).first(i)), "cut short")) << i;
  }
  std::string edited = hero_keys();
  edited.replace(edited.find("speed - 1"), 9, "speed - 2");
  EXPECT_TRUE(fails_with(character.restore(snapshot(hero_rig().character(edited))), "another graph"));
  EXPECT_TRUE(fails_with(character.save(std::span(saved).first(10)), "needs"));
  EXPECT_EQ(snapshot(character), now);
}

TEST(Rollback, AFourClipCharacterWithASlotIsUnderAKilobyte) {
  const Character character =
      hero_rig().character(R"("parameters": {"a": 0.3, "b": 0.3, "w": 0.5}, "output": "slot", "nodes": {
      "one": {"type": "clip", "clip": "Idle"}, "two": {"type": "clip", "clip": "Walk"}, "three": {"type": "clip", "clip": "Run"}, "four": {"type": "clip", "clip": "Chop"},
      "low": {"type": "blend", "a": "one", "b": "two", "weight": "a"}, "all": {"type": "blend", "a": "low", "b": "three", "weight": "b"},
      "top": {"type": "layered_blend", "base": "all", "layers": [{"pose": "four", "weight": "w", "filters": [{"bone": "spine1"}]}]},
      "slot": {"type": "slot", "slot": "s", "input": "top"}})");
  EXPECT_LT(character.snapshot_size(), 1000U);
}

}  // namespace
}  // namespace lissom::test
