#include <random>

#include "lissom/crowd.hpp"
#include "support/rig.hpp"

namespace lissom::test {
namespace {

Rig actions() {
  return Rig()
      .holds("A", "arm", 80)
      .holds("B", "arm", -40)
      .turns("Swing", "arm", 0, 90, 3)
      .curve("A", "c", 1, 1);
}

std::string with_slots(const std::string& montages, const std::string& keys = "") {
  return keys + R"("montages": {)" + montages + R"(}, "output": "top", "nodes": {"rest": {"type": "rest"},
      "body": {"type": "slot", "slot": "body", "input": "rest"}, "top": {"type": "slot", "slot": "top", "input": "body"}})";
}

const std::string plain =
    R"("a": {"slot": "body", "clip": "A", "events": [{"name": "hit", "at": 0.2, "until": 0.6}, {"name": "late", "at": 0.5}]},
                             "b": {"slot": "body", "clip": "B"}, "t": {"slot": "top", "clip": "B"})";
const std::string combo = R"("combo": {"slot": "body", "clip": "Swing", "blend_in": 0, "blend_out": 0,
    "events": [{"name": "one", "at": 0}, {"name": "two", "at": 1}, {"name": "three", "at": 2}],
    "sections": [{"name": "first", "at": 0}, {"name": "hold", "at": 1, "next": "hold"}, {"name": "last", "at": 2}]})";

MontageStatus status(const Character& character, std::string_view name) {
  return must(character.montage(name));
}

TEST(Montage, BlendsLinearlyAndItsFadeEndsWithItsClip) {
  Character character = actions().character(with_slots(plain));
  must(character.play("a"));
  for (int i = 1; i <= 60; ++i) {
    const Names names = run(character, 1, frame, true);
    ASSERT_NEAR(curve(character, "c"), std::min({i / 12.0, 1.0, (60 - i) / 12.0}), 1e-3) << i;
    ASSERT_EQ(count(names, "@montage_completed:a"), i == 60);
  }
  EXPECT_FALSE(status(character, "a").playing);
  EXPECT_EQ(run(character, 10, frame, true), Names{});
}

TEST(Montage, AShortLoopInALongMontageLosesNoEventInAFrameOfTwoSeconds) {
  Character character = actions().character(with_slots(R"("gun": {"slot": "body", "clip": "Swing",
      "events": [{"name": "shot", "at": 1.01}, {"name": "flash", "at": 1.02, "until": 1.04}],
      "sections": [{"name": "fire", "at": 1, "next": "fire"}, {"name": "last", "at": 1.0625}]})"));
  must(character.play("gun", {.section = "fire"}));
  const Names names = run(character, 1, 2, true);
  EXPECT_EQ(count(names, "shot"), 2 * 16);
  EXPECT_EQ(count(names, "@overflow"), 0);
}

TEST(Montage, S3S8AnInterruptionFadesEndsSpansAndFiresNothingMore) {
  Character character = actions().character(with_slots(plain));
  must(character.play("a"));
  EXPECT_EQ(run(character, 24), Names{"hit<"});
  must(character.play("b"));
  EXPECT_EQ(run(character, 1, frame, true), (Names{"hit>", "@montage_interrupted:a"}));
  for (int i = 2; i <= 12; ++i) {
    const double before = angle(character, "arm");
    ASSERT_EQ(run(character, 1, frame, true), Names{});
    ASSERT_NEAR(angle(character, "arm"), before, 12);
    ASSERT_NEAR(status(character, "a").weight + status(character, "b").weight, 1, 1e-5);
  }
  EXPECT_NEAR(angle(character, "arm"), -40, 0.1);
  EXPECT_EQ(run(character, 100, frame, true), Names{"@montage_completed:b"});
}

TEST(Montage, AMisspeltSlotIsRefused) {
  Character character = actions().character(with_slots(R"("a": {"slot": "body", "clip": "A"})"));
  for (const char* name : {"a", "B"})
    EXPECT_TRUE(fails_with(character.play(name, {.slot = "bdy"}), R"(no slot "bdy"; did you mean "body"?)"));
}

TEST(Montage, S3EachOfTwentyEndsExactlyOnce) {
  std::string montages;
  for (int i = 0; i < 20; ++i) {
    montages += "\"m" + std::to_string(i) + R"(": {"slot": "body", "clip": ")" + (i % 2 == 0 ? "A" : "B") +
                R"(", "events": [{"name": "s", "at": 0, "until": 0.9}]},)";
  }
  Character character = actions().character(with_slots(montages));
  std::mt19937 random(1);
  std::map<std::string, int> open;
  for (int i = 0; i < 3000; ++i) {
    const double before = angle(character, "arm");
    const unsigned odds = i / 300 % 2 == 0 ? 2 : 50;
    while (i < 2900 && random() % odds == 0) {
      const std::string name = "m" + std::to_string(random() % 20);
      must(character.play(name));
      ++open[name];
    }
    run(character, 1);
    for (const Event& event : character.events()) {
      if (event.name.starts_with("@montage")) --open[std::string(event.source)];
      if (event.name == "s") open["s"] += event.phase == EventPhase::begin ? 1 : -1;
    }
    ASSERT_LE(open["s"], 1);
    ASSERT_NEAR(angle(character, "arm"), before, 20) << i;
  }
  for (const auto& [name, left] : open) EXPECT_EQ(left, 0) << name;
}

TEST(Montage, SlotsAreIndependentUnlessGrouped) {
  for (const bool grouped : {false, true}) {
    Character character =
        actions().character(with_slots(plain, grouped ? R"("slot_groups": {"all": ["body", "top"]},)" : ""));
    must(character.play("a"));
    must(character.play("t"));
    EXPECT_EQ(count(run(character, 1, frame, true), "@montage_interrupted:a"), grouped);
  }
}

TEST(Montage, SectionsLoopUntilCodeChangesTheNext) {
  for (const int frames : {1, 210}) {
    Character character = actions().character(with_slots(combo));
    must(character.play("combo"));
    EXPECT_EQ(run(character, frames, 3.5F / static_cast<float>(frames)), (Names{"one", "two", "two", "two"}));
    EXPECT_NEAR(angle(character, "arm"), 45, 0.1);
    must(character.set_next_section("combo", "hold", "last"));
    EXPECT_EQ(run(character, 2, 1, true),
              (Names{"@section_entered:combo:last", "three", "@montage_completed:combo:last"}));
  }
}

TEST(Montage, CodeJumpsSeeksAndChangesTheRate) {
  Character character = actions().character(with_slots(combo));
  EXPECT_TRUE(fails_with(character.jump_to_section("combo", "last"), "not playing"));
  must(character.play("combo"));
  EXPECT_TRUE(fails_with(character.jump_to_section("combo", "lst"), R"(did you mean "last")"));
  must(character.jump_to_section("combo", "last"));
  must(character.set_montage_rate("combo", 0.5F));
  EXPECT_EQ(run(character, 1, 1), Names{"three"});
  EXPECT_FLOAT_EQ(status(character, "combo").time, 2.5F);
  must(character.seek_montage("combo", 0.5F));
  EXPECT_EQ(run(character, 1, 0), Names{});
  must(character.seek_montage("combo", 1.25F, Seek::playing));
  EXPECT_EQ(run(character, 1, 0), Names{"two"});
  EXPECT_EQ(status(character, "combo").section, "hold");
}

TEST(Montage, PlaysBackwardsAndThroughSeveralClips) {
  const std::string clips = R"("clips": {"A": {"events": [{"name": "a0", "at": 0}, {"name": "a1", "at": 1}]},
                                         "Swing": {"events": [{"name": "cut", "at": 0.5}, {"name": "s", "at": 1.5, "until": 2.5}]}},)";
  for (const int frames : {1, 4, 150}) {
    Character character = actions().character(with_slots(
        R"("m": {"slot": "body", "clips": ["A", {"clip": "Swing", "from": 1, "to": 2, "rate": 2}, "A"]})",
        clips));
    must(character.play("m"));
    EXPECT_EQ(run(character, frames, 2.5F / static_cast<float>(frames)),
              (Names{"a0", "a1", "s<", "s>", "a0", "a1"}))
        << frames;
  }
  Character character = actions().character(with_slots(plain));
  must(character.play("a", {.rate = -1}));
  EXPECT_EQ(run(character, 70, frame, true), (Names{"hit<", "late", "hit>", "@montage_completed:a"}));
}

TEST(Montage, AnyClipPlaysAsOne) {
  Character character = actions().character(with_slots(""));
  EXPECT_TRUE(fails_with(character.play("Swing"), "needs a slot"));
  EXPECT_TRUE(fails_with(character.play("Swign"), R"(did you mean "Swing")"));
  must(character.play("Swing", {.start = 1, .slot = "top"}));
  run(character, 1, 1);
  EXPECT_NEAR(angle(character, "arm"), 60, 0.1);
  must(character.stop("Swing", 0));
  EXPECT_EQ(run(character, 1, frame, true), Names{"@montage_interrupted:Swing"});
  EXPECT_EQ(angle(character, "arm"), 0);
}

TEST(Montage, AnInertialOneCutsInAndOutWithoutAJump) {
  Character character = actions().character(with_slots(
      R"("a": {"slot": "body", "clip": "A", "blend": "inertial", "blend_in": 0.5, "blend_out": 0.5})"));
  run(character, 2);
  must(character.play("a"));
  for (int i = 1; i <= 100; ++i) {
    const double before = angle(character, "arm");
    run(character, 1);
    ASSERT_NEAR(angle(character, "arm"), before, i == 1 || i == 60 ? 0.5 : 5) << i;
    ASSERT_EQ(facts(character, "rest").empty(), i < 60);
    if (i == 40) {
      EXPECT_NEAR(angle(character, "arm"), 80, 0.1);
    }
  }
  EXPECT_EQ(angle(character, "arm"), 0);
}

TEST(Montage, FollowsAnothersClockWhicheverComesFirst) {
  for (const std::size_t first : {0, 1}) {
    const Graph graph = actions().graph(with_slots(combo));
    Crowd crowd = must(Crowd::create());
    Character both[] = {must(crowd.spawn(graph)), must(crowd.spawn(graph))};
    Character &leader = both[first], &follower = both[1 - first];
    must(leader.play("combo", {.rate = 1.3F, .start = 0.4F}));
    must(follower.play("combo"));
    must(follower.follow_montage("combo", leader, "combo"));
    EXPECT_TRUE(fails_with(leader.follow_montage("combo", follower, "combo"), "cannot follow"));
    for (int i = 0; i < 300; ++i) {
      if (i == 150) must(leader.set_next_section("combo", "hold", "last"));
      must(crowd.tick(frame));
      ASSERT_NEAR(status(follower, "combo").time, status(leader, "combo").time, 1e-5) << i;
      ASSERT_EQ(event_names(follower), event_names(leader)) << i;
    }
    EXPECT_FALSE(status(follower, "combo").playing);
  }
}

TEST(Montage, AFollowerOutlivesItsLeader) {
  const Graph graph = actions().graph(with_slots(combo));
  Character follower = must(Character::create(graph)), leader = must(Character::create(graph));
  must(leader.play("combo"));
  must(follower.play("combo"));
  must(follower.follow_montage("combo", leader, "combo"));
  leader = {};
  run(follower, 1, 0.5F);
  EXPECT_EQ(status(follower, "combo").time, 0.5F);
}

}  // namespace
}  // namespace lissom::test
