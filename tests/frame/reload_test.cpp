#include "hero.hpp"

namespace lissom::test {
namespace {

std::string edited(std::string_view from, std::string_view to) {
  std::string keys = hero_keys();
  for (std::size_t at = 0; (at = keys.find(from, at)) != std::string::npos; at += to.size())
    keys.replace(at, from.size(), to);
  return keys;
}

/// Walking, within the spans "down" and "hit".
Character busy_hero() {
  Character character = hero_rig().character(hero_keys());
  run(character, 10);
  must(character.set("speed", 1));
  run(character, 20);
  must(character.play("chop"));
  const Names names = run(character, 15);
  EXPECT_EQ(count(names, "down<") + count(names, "hit<"), 2);
  return character;
}

TEST(Reload, AnEditElsewhereLeavesTheRunAsItWas) {
  for (const int every : {1, 3}) {
    Character character = busy_hero(), twin = busy_hero();
    std::mt19937 random(4), same(4);
    const Graph graphs[] = {
        hero_rig().graph(edited(R"({"speed": 0,)", R"({"new": [1, 2, 3], "speed": 7,)")),
        hero_rig().graph(
            edited(R"("montages": {)", R"("montages": {"early": {"slot": "other", "clip": "Run"},)"))};
    for (Character* each : {&character, &twin}) must(each->set_update_rate({every, 0}));
    for (int i = 0; i < 300; ++i) {
      must(character.reload(graphs[i % 2]));
      ASSERT_EQ(character.hash(), twin.hash()) << i;
      stir(character, random);
      stir(twin, same);
      run(character, 1);
      run(twin, 1);
      ASSERT_EQ(gameplay_of(character), gameplay_of(twin)) << i;
    }
  }
}

TEST(Reload, AnEditedMachineStaysInItsStateAndItsClipsCarryOn) {
  Character character = busy_hero();
  const float time = must(character.time(node(character, "walk")));
  must(character.reload(hero_rig().graph(edited(R"("duration": 0.3)", R"("duration": 0.4)"))));
  EXPECT_EQ(run(character, 1, frame, true), Names{});
  EXPECT_EQ(state(character, "move"), "go");
  EXPECT_FLOAT_EQ(must(character.time(node(character, "walk"))), time + frame);
}

TEST(Reload, WhatIsLostEndsProperly) {
  Character character = busy_hero();
  const Graph bare = Rig().graph(R"("output": "a", "nodes": {"a": {"type": "rest"}})");
  must(character.reload(bare));
  must(character.reload(bare));
  EXPECT_EQ(run(character, 5, frame, true), (Names{"down>", "hit>", "@montage_interrupted:chop"}));
}

TEST(Reload, ABrokenEditLeavesTheOldGraphRunning) {
  Character character = busy_hero(), twin = busy_hero();
  EXPECT_TRUE(fails_with(hero_rig().parse(edited("spine1", "spnie1")), R"(did you mean "spine1")"));
  EXPECT_TRUE(fails_with(character.reload({}), "empty"));
  EXPECT_EQ(run(character, 30), run(twin, 30));
  EXPECT_EQ(character.hash(), twin.hash());
}

TEST(Link, SwapsAGraphWhileTheRestPlaysOn) {
  Character character = busy_hero();
  const float time = must(character.time(node(character, "walk")));
  const Graph other = must(
      Rig().parse(R"("output": "c", "nodes": {"c": {"type": "clip", "clip": "Chop", "rate": "speed * 2"}})",
                  &character.graph()));
  EXPECT_TRUE(fails_with(character.link("uper", other), R"(did you mean "upper")"));
  must(character.link("upper", other));
  run(character, 1, 0.21F);  // The swap is smoothed for 0.2 s.
  EXPECT_NEAR(angle(character, "arm"), 72, 0.1);
  EXPECT_FLOAT_EQ(must(character.time(node(character, "walk"))), time + 0.21F);
}

TEST(ClipSets, ComeAndGoWhilePlaying) {
  Character character = busy_hero();
  const RawClip wave = Rig().holds("Wave", "arm", 33).model.clips[0];
  const Clip clip = must(compress(wave, character.graph().skeleton()));
  const ClipSet set = must(ClipSet::create({&clip, 1}));
  EXPECT_TRUE(fails_with(character.play("Wave"), "no montage"));
  must(character.attach(set));
  must(character.play("Wave"));
  run(character, 20);
  EXPECT_NEAR(angle(character, "arm"), 33, 0.1);
  must(character.detach(set));
  EXPECT_EQ(count(run(character, 1, frame, true), "@montage_interrupted:Wave"), 1);
  EXPECT_EQ(angle(character, "arm"), 0);
}

}  // namespace
}  // namespace lissom::test
