#include <algorithm>
#include <random>

#include "support/rig.hpp"

namespace lissom::test {
namespace {

std::string player(const std::string& events, const std::string& keys = "") {
  return R"("parameters": {"rate": 1, "w": 0}, "clips": {"A": {"events": [)" + events +
         R"(]}}, "output": "out", "nodes": {"rest": {"type": "rest"},
            "out": {"type": "blend", "a": "a", "b": "rest", "weight": "w"}, "a": {"type": "clip", "clip": "A", "rate": "rate")" +
         keys + "}}";
}

Rig one_second() { return Rig().turns("A", "arm", 0, 360).holds("Long", "arm", 0, 3); }

TEST(Clip, I10LoopsAtItsOwnLengthWithNoSeam) {
  Character character = one_second().character(player(""));
  run(character, 1, 0);
  for (int i = 0; i < 200; ++i) {
    const double before = angle(character, "arm");
    run(character, 1);
    ASSERT_NEAR(std::remainder(angle(character, "arm") - before, 360), 6, 0.1) << i;
  }
}

TEST(Events, S4FireAtZeroAndOnceALap) {
  Character character =
      one_second().character(player(R"({"name": "zero", "at": 0}, {"name": "half", "at": 0.5})"));
  EXPECT_EQ(run(character, 1, 0), Names{"zero"});
  EXPECT_EQ(run(character, 29, 0.1F), (Names{"half", "zero", "half", "zero", "half"}));
}

TEST(Events, FireInTheFrameThatReachesThemHoweverStepsRound) {
  for (const int fps : {24, 30, 50, 60, 90, 144, 240}) {
    Character character = one_second().character(player(R"({"name": "half", "at": 0.5})"));
    for (int i = 1; i <= 20 * fps; ++i)
      ASSERT_EQ(run(character, 1, 1.0F / static_cast<float>(fps)).size(), i % fps == fps / 2)
          << fps << " " << i;
  }
}

TEST(Events, S5OnlyTheHeavierClipPassesTheThreshold) {
  Character character = one_second().character(R"("event_threshold": 0.3, "output": "out",
      "clips": {"A": {"events": [{"name": "step", "at": 0.5}]}, "Long": {"events": [{"name": "step", "at": 0.5}]}},
      "nodes": {"a": {"type": "clip", "clip": "A"}, "b": {"type": "clip", "clip": "Long"}, "out": {"type": "blend", "a": "a", "b": "b", "weight": 0.2}})");
  ASSERT_EQ(run(character, 1, 0.6F), Names{"step"});
  const Event event = character.events()[0];
  EXPECT_EQ(event.source, "a");
  EXPECT_EQ(event.detail, "A");
  EXPECT_FLOAT_EQ(event.weight, 0.8F);
  EXPECT_FLOAT_EQ(event.time, 0.5F);
}

TEST(Events, S6TheHostDrivesAPausedClip) {
  Character character = one_second().character(player(R"({"name": "mark", "at": 0.3})", R"(, "start": 0.2)"));
  must(character.set("rate", 0));
  const auto go_to = [&](float time, Seek how) {
    must(character.seek(node(character, "a"), time, how));
    return run(character, 1);
  };
  EXPECT_EQ(run(character, 1), Names{});
  EXPECT_EQ(go_to(0.4F, Seek::playing), Names{"mark"});
  EXPECT_EQ(go_to(0.4F, Seek::playing), Names{});
  EXPECT_EQ(go_to(0.1F, Seek::silently), Names{});
  EXPECT_NEAR(angle(character, "arm"), 36, 0.1);
}

TEST(Events, S7FireInReverse) {
  for (const int frames : {1, 7, 120}) {
    Character character = one_second().character(
        player(R"({"name": "early", "at": 0.25}, {"name": "late", "at": 0.75})", R"(, "start": 0.9)"));
    must(character.set("rate", -1));
    EXPECT_EQ(run(character, frames, 2.0F / static_cast<float>(frames)),
              (Names{"late", "early", "late", "early"}));
  }
}

TEST(Events, S8ASpanEndsWhenItsClipLosesItsWeight) {
  Character character = one_second().character(player(R"({"name": "hit", "at": 0.2, "until": 0.6})"));
  EXPECT_EQ(run(character, 4, 0.1F), Names{"hit<"});
  must(character.set("w", 1));
  EXPECT_EQ(run(character, 10, 0.1F), Names{"hit>"});
}

TEST(Events, APingPongPassesEachMomentBothWays) {
  for (const int frames : {1, 3, 100}) {
    Character character = one_second().character(player(
        R"({"name": "s", "at": 0.2, "until": 0.4}, {"name": "top", "at": 1})", R"(, "ping_pong": true)"));
    EXPECT_EQ(run(character, frames, 3.5F / static_cast<float>(frames)),
              (Names{"s<", "s>", "top", "s<", "s>", "s<", "s>", "top"}))
        << frames;
    EXPECT_NEAR(std::fabs(angle(character, "arm")), 180, 0.1);
  }
}

TEST(Events, AClipThatEndsFiresItsLastMomentOnce) {
  Character character = one_second().character(
      player(R"({"name": "end", "at": 1}, {"name": "all", "at": 0, "until": 1})", R"(, "loop": false)"));
  EXPECT_EQ(run(character, 200), (Names{"all<", "all>", "end"}));
}

TEST(Events, TooManyAreReportedAndNoEndIsLost) {
  Rig rig = one_second();
  Character character = must(
      Character::create(rig.graph(player(R"({"name": "s", "at": 0.25, "until": 0.75})")), {.max_events = 5}));
  must(character.set("rate", 1e6F));
  const Names names = run(character, 1, 3600, true);
  EXPECT_EQ(names, (Names{"s<", "s>", "s<", "s>", "s<", "s>", "@overflow"}));
}

TEST(Events, AMontageWhoseEventsFillTheListStillTellsOfItsEnd) {
  Character character =
      must(Character::create(one_second().graph(R"("montages": {"m": {"slot": "body", "clip": "A",
      "events": [{"name": "s", "at": 0.1, "until": 0.9}, {"name": "lost", "at": 0.5}]}}, "output": "body",
      "nodes": {"rest": {"type": "rest"}, "body": {"type": "slot", "slot": "body", "input": "rest"}})"),
                             {.max_events = 1}));
  must(character.play("m"));
  EXPECT_EQ(run(character, 1, 5, true), (Names{"s<", "s>", "@montage_completed:m", "@overflow"}));
}

TEST(Events, N4ALoopKeepsItsPaceForDays) {
  Character character = one_second().character(player(R"({"name": "half", "at": 0.5})"));
  // A lap's state is the same as the first's, so by induction is every later lap's.
  const auto lap = [&] { return std::pair(run(character, 60), facts(character, "a")["time"]); };
  for (int i = 0; i < 3; ++i) EXPECT_EQ(lap(), std::pair(Names{"half"}, 0.0));
  std::size_t fired = 0;
  for (int i = 0; i < 72 * 3600 * 6; ++i) {
    must(character.tick(10 * frame, {.poses = false}));
    fired += character.events().size();
  }
  EXPECT_EQ(fired, 72U * 3600);
  EXPECT_EQ(lap().first, Names{"half"});
}

TEST(Events, EachFiresExactlyOnceWhateverTheStepsRatesAndUpdateRates) {
  const Graph graph = one_second().graph(player(
      R"({"name": "a", "at": 0.125}, {"name": "b", "at": 0.875}, {"name": "s", "at": 0.25, "until": 0.5})"));
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const auto uniform = [&](double low, double high) {
      return static_cast<float>(low + (high - low) * (static_cast<double>(random()) / 0x1p32));
    };
    Character character = must(Character::create(graph, {.max_events = 1000}));
    double position = 0;
    bool open = false;
    for (int leg = 0; leg < 12; ++leg) {
      const float rate = uniform(-3, 3);
      must(character.set("rate", rate));
      must(character.set_update_rate(
          {1 + static_cast<int>(random() % 5), UpdateRate::spread, random() % 2 == 0}));
      const double from = position;
      Names names;
      for (int i = 0; i < 9; ++i) {
        if (i == 8) must(character.set_update_rate({}));
        const float dt = random() % 8 == 0 ? uniform(0, 2.5) : uniform(0, 0.1);
        position += double{rate} * dt;
        for (const std::string& name : run(character, 1, dt)) names.push_back(name);
        ASSERT_TRUE(std::ranges::is_sorted(character.events(), {}, &Event::time));
      }
      const auto passes = [&](double at) {
        return std::abs(static_cast<int>(std::floor(position - at) - std::floor(from - at)));
      };
      ASSERT_EQ(count(names, "a"), passes(0.125)) << seed;
      ASSERT_EQ(count(names, "b"), passes(0.875)) << seed;
      ASSERT_EQ(count(names, "s<"), passes(rate > 0 ? 0.25 : 0.5)) << seed;
      for (const std::string& name : names) {
        if (name[0] != 's') continue;
        ASSERT_EQ(std::exchange(open, !open), name == "s>") << seed;
      }
    }
  }
}

}  // namespace
}  // namespace lissom::test
