// A slow update rate changes what is shown in between, and nothing that a game decides by.
#include <fmt/format.h>

#include <algorithm>

#include "frame/data/character_data.hpp"
#include "hero.hpp"

namespace lissom::test {
namespace {

/// Its walk is uneven within a stride and its run turns, so a step that is merged wrongly shows in the
/// travel.
Rig mover() {
  Rig rig;
  rig.turns("Idle", "spine1", 0, 10, 2);
  rig.turns("Walk", "knee", -30, 30).walks("Walk", {{}, {0, 0, 0.2F}, {0, 0, 0.8F}, {0, 0, 1}, {0, 0, 1.5F}});
  rig.turns("Run", "knee", -60, 60, 0.6F)
      .walks("Run", {{}, {0.2F, 0, 2.4F}}, 0.6F)
      .turns("Run", "root", 0, 20, 0.6F, y_axis);
  rig.turns("Leap", "knee", 0, 90, 0.7F).walks("Leap", {{}, {0, 0, 0.3F}, {0, 0, 2}}, 0.7F);
  rig.turns("Lunge", "arm", 0, 90, 0.8F).walks("Lunge", {{}, {1, 0, 0}, {1.2F, 0, 0}}, 0.8F);
  return rig.turns("Jab", "arm", 0, 60, 0.3F);
}

std::string mover_keys(const std::string& walk_rate) {
  return R"("parameters": {"speed": 1, "leap": "trigger", "gaze": 0, "wander": false}, "lods": [["hand"], ["arm"]],
      "clips": {"Walk": {"root_motion": true, "events": [{"name": "step", "at": 0.31}, {"name": "down", "at": 0.52, "until": 0.93}]},
                "Run": {"root_motion": true, "events": [{"name": "step", "at": 0.11}]},
                "Leap": {"root_motion": true, "events": [{"name": "air", "at": 0.13, "until": 0.42}]}, "Lunge": {"root_motion": true}},
      "montages": {"lunge": {"slot": "s", "clip": "Lunge", "events": [{"name": "hit", "at": 0.21, "until": 0.52}]},
                   "jab": {"slot": "s", "clip": "Jab", "blend": "inertial", "events": [{"name": "tap", "at": 0.11}]},
                   "fall": {"slot": "s", "clip": "Jab", "hold": true}},
      "output": "slot", "nodes": {
        "idle": {"type": "clip", "clip": "Idle"}, "leap": {"type": "clip", "clip": "Leap", "loop": false},
        "walk": {"type": "clip", "clip": "Walk", "sync": "feet", "rate": )" +
         walk_rate + R"(}, "run": {"type": "clip", "clip": "Run", "sync": "feet"},
        "any": {"type": "random", "clips": ["Walk", "Leap"]},
        "gait": {"type": "blend", "a": "walk", "b": "run", "weight": "speed - 1"},
        "move": {"type": "state_machine", "initial": "go", "states": {"idle": "idle", "go": "gait", "air": "leap", "any": "any"}, "transitions": [
          {"from": "go", "to": "any", "when": "wander"}, {"from": "any", "to": "go", "when": "not wander"},
          {"from": "*", "to": "air", "when": "leap"}, {"from": "air", "to": "go", "when": "state.remaining < 0.11"},
          {"from": "idle", "to": "go", "when": "speed > 0.5 or state.time > 1.21", "duration": 0.3},
          {"from": "go", "to": "idle", "when": "speed == 0 and state.time > 0.51", "blend": "inertial"}]},
        "slot": {"type": "slot", "slot": "s", "input": "move"}})";
}

double distance_between(const Character& a, const Character& b) {
  const WorldPoint one = a.transform().position, other = b.transform().position;
  return std::hypot(one.x - other.x, one.y - other.y, one.z - other.z);
}

void gather(const Character& character, Names& names) {
  for (const Event& event : character.events())
    names.push_back(
        fmt::format("{} {} {} {}", event.name, event.source, static_cast<int>(event.phase), event.play));
}

TEST(UpdateRateOffset, OfALoneCharacterDoesNotDependOnItsEarlierRates) {
  Character character = must(Character::create(mover().graph(mover_keys("1"))));
  for (int round = 0; round < 4; ++round) {
    must(character.set_update_rate({.every = 4}));
    EXPECT_EQ(character.update_rate().offset, 0);
    must(character.set_update_rate({.every = 1}));
  }
}

TEST(UpdateRate, NoRateLodVisibilityOrBudgetChangesEventsOrTravel) {
  constexpr int slowest = 16, frames = 900;
  const Graph graphs[] = {mover().graph(mover_keys("1")), mover().graph(mover_keys("1.25"))};
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    const auto one_in = [&](unsigned odds) { return random() % odds == 0; };
    Crowd crowd = must(Crowd::create());
    Character slow = must(crowd.spawn(graphs[0], {.apply_root_motion = true}));
    Character full = must(Character::create(graphs[0], {.apply_root_motion = true}));
    const auto both = [&](auto call) {
      must(call(slow));
      must(call(full));
    };
    Names heard, wanted;
    int waited = 0, updates = 0;
    slow.set_callbacks({.update = [](void* count, Character&, InstanceKind, std::string_view,
                                     float) { ++*static_cast<int*>(count); },
                        .user = &updates});
    for (int i = 0; i < frames; ++i) {
      if (one_in(20))
        must(slow.set_update_rate({1 + static_cast<int>(random() % slowest), UpdateRate::spread, one_in(2)}));
      // No frame fits in this budget, so it does not depend on the clock.
      if (one_in(100)) must(crowd.set_budget({.milliseconds = one_in(2) ? 1e-6F : 0, .slowest = slowest}));
      if (one_in(30)) slow.set_lod(random() % 3);
      if (one_in(40)) slow.set_visible(one_in(2));
      const char* montage = std::array{"lunge", "jab", "fall"}[random() % 3];
      const float speed = static_cast<float>(random() % 5) / 2, blend = one_in(2) ? 0 : 0.15F;
      const Graph& graph = graphs[random() % 2];
      if (one_in(120)) both([&](Character& each) { return each.play(montage); });
      if (one_in(25)) both([&](Character& each) { return each.stop(montage, blend); });
      if (one_in(90)) both([&](Character& each) { return each.set("speed", speed); });
      if (one_in(300)) both([&](Character& each) { return each.set("leap", 1); });
      if (one_in(200)) both([&](Character& each) { return each.set("wander", speed > 1 ? 1 : 0); });
      if (seed % 3 == 0 && i / 100 % 4 == 1)
        both([&](Character& each) { return each.set("speed", static_cast<float>(99 - i % 100) / 50); });
      if (one_in(300))
        both([&](Character& each) { return each.set_state(node(each, "move"), "idle", blend); });
      if (one_in(100)) both([&](Character& each) { return each.reload(graph); });
      must(crowd.tick(frame));
      must(full.tick(frame));
      gather(slow, heard);
      gather(full, wanted);
      waited = CharacterData::of(slow).plan.is_due ? 0 : waited + 1;
      ASSERT_LT(waited, slowest) << seed;
    }
    EXPECT_LT(updates, frames * 9 / 10) << seed;
    must(crowd.set_budget({}));
    must(slow.set_update_rate({}));
    for (int i = 0; i < 4 * slowest; ++i) {
      both([&](Character& each) { return each.tick(frame); });
      gather(slow, heard);
      gather(full, wanted);
    }
    // Two events of one frame may come in either order.
    std::ranges::sort(heard);
    std::ranges::sort(wanted);
    ASSERT_EQ(heard, wanted) << seed;
    ASSERT_LT(distance_between(slow, full), 0.02) << seed;
  }
}

/// It walks at 1 m/s, and its arm turns 60 degrees with each metre.
Character steady_walker() {
  const Graph graph =
      Rig()
          .turns("A", "arm", 0, 600, 10)
          .walks("A", {{}, {0, 0, 10}}, 10)
          .graph(
              R"("clips": {"A": {"root_motion": true, "events": [{"name": "early", "at": 0.1}, {"name": "late", "at": 5.05}]}},
         "output": "a", "nodes": {"a": {"type": "clip", "clip": "A"}})");
  return must(Character::create(graph, {.local_pose = true, .apply_root_motion = true}));
}

TEST(UpdateRate, AChangeOfRateShowsNoStallOrSkip) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const bool interpolates = seed % 2 == 0;
    Character character = steady_walker();
    run(character, 2);
    for (int i = 0; i < 500; ++i) {
      if (random() % 25 == 0)
        must(character.set_update_rate(
            {1 + static_cast<int>(random() % 16), UpdateRate::spread, interpolates || random() % 2 == 0}));
      const double before = angle(character, "arm");
      run(character, 1);
      ASSERT_NEAR(character.root_motion().translation.z / frame, 1, 0.26) << seed << " " << i;
      if (interpolates) {
        ASSERT_NEAR(std::remainder(angle(character, "arm") - before, 360), 1, 0.3) << seed << " " << i;
      }
    }
  }
}

TEST(UpdateRate, ACorrectionInEveryFrameDoesNotMakeInterpolationStutter) {
  constexpr int replayed = 8;
  Character character = steady_walker();
  must(character.set_update_rate({4, 0}));
  std::vector<std::vector<std::byte>> history;
  for (int i = 0; i < 80; ++i) {
    history.push_back(snapshot(character));
    const double before = i > 0 ? angle(character, "arm") : 0;
    if (i >= 40) {
      must(character.restore(history[i - replayed], 0.15F));
      for (int again = 0; again < replayed; ++again) must(character.tick(frame, {.replayed = true}));
    }
    run(character, 1);
    if (i >= 40) {
      ASSERT_NEAR(angle(character, "arm") - before, 1, 0.3) << i;
    }
  }
}

TEST(UpdateRate, AHeldPoseStillTravelsInEveryFrame) {
  Character character = steady_walker();
  must(character.set_update_rate({16, 5, false}));
  run(character, 1, 0);
  for (int i = 1; i <= 100; ++i) {
    run(character, 1);
    ASSERT_NEAR(character.transform().position.z, i * frame, 1e-4) << i;
  }
}

TEST(UpdateRate, NobodyWaitsLongerThanTheSlowestRateHoweverOftenItChanges) {
  Character character = steady_walker();
  for (int i = 0, waited = 0; i < 400; ++i) {
    if (i % 6 == 0) must(character.set_update_rate({15 + i / 6 % 2, UpdateRate::spread, false}));
    const double before = angle(character, "arm");
    run(character, 1);
    waited = angle(character, "arm") == before ? waited + 1 : 0;
    ASSERT_LT(waited, 16) << i;
  }
}

TEST(UpdateRate, ASeekBetweenUpdatesLosesNothingBeforeIt) {
  Character character = steady_walker();
  must(character.set_update_rate({30, 0, false}));
  Names names = run(character, 12);
  must(character.seek(node(character, "a"), 5));
  for (const std::string& name : run(character, 19)) names.push_back(name);
  EXPECT_EQ(names, (Names{"early", "late"}));
  EXPECT_NEAR(must(character.time(node(character, "a"))), 5 + 19 * frame, 1e-5);
  EXPECT_NEAR(character.transform().position.z, 31 * frame, 1e-4);
}

TEST(UpdateRate, AReloadBetweenUpdatesKeepsTheEventsOfTheOldGraph) {
  Character character = steady_walker();
  must(character.set_update_rate({30, 0, false}));
  EXPECT_EQ(run(character, 12), Names{});
  must(character.reload(Rig().graph(R"("output": "a", "nodes": {"a": {"type": "rest"}})")));
  EXPECT_EQ(run(character, 1), Names{"early"});
  EXPECT_NEAR(character.transform().position.z, 12 * frame, 1e-4);
}

TEST(UpdateRate, ParametersThatChangeInEveryFrameAreOnlySampledWithoutRootMotion) {
  Character character = mover().character(mover_keys("1"));
  character.set_root_motion_mode(RootMotionMode::off);
  int updates = 0;
  character.set_callbacks({.update = [](void* count, Character&, InstanceKind, std::string_view,
                                        float) { ++*static_cast<int*>(count); },
                           .user = &updates});
  must(character.set_update_rate({8, 0}));
  for (int i = 0; i < 160; ++i) {
    if (i == 80) updates = 0;
    must(character.set("speed", 0.6F + static_cast<float>(i) / 1000));
    run(character, 1);
  }
  EXPECT_EQ(updates, 10);
}

/// The frames in which states are entered, while `steer` sets the parameters.
template <class Steer>
std::vector<int> entries(const std::string& leaves_when, UpdateRate rate, Steer steer) {
  Character character = Rig()
                            .turns("A", "arm", 0, 90, 1.2F)
                            .character(
                                R"("parameters": {"mode": 0, "gaze": 0}, "output": "m", "nodes": {
        "a": {"type": "clip", "clip": "A"}, "b": {"type": "clip", "clip": "A"},
        "m": {"type": "state_machine", "initial": "a", "states": {"a": "a", "b": "b"}, "transitions": [
          {"from": "a", "to": "b", "when": ")" +
                                leaves_when + R"("}]}})");
  must(character.set_update_rate(rate));
  std::vector<int> frames;
  for (int i = 0; i < 200; ++i) {
    steer(character, i);
    run(character, 1);
    if (std::ranges::count(character.events(), event::state_entered, &Event::name) > 0) frames.push_back(i);
  }
  return frames;
}

TEST(UpdateRate, OneParameterThatChangesInEveryFrameHidesNoStepOfAnother) {
  for (int offset = 0; offset < 16; ++offset) {
    EXPECT_EQ(entries("mode == 1", {16, offset},
                      [](Character& character, int i) {
                        must(character.set("gaze", static_cast<float>(i)));
                        must(character.set("mode", i >= 50 && i < 53 ? 1 : 0));
                      }),
              (std::vector{0, 50}));
  }
}

TEST(UpdateRate, ALapsEndCountsOnlyInItsOwnFrame) {
  // The first lap ends with frame 71. Under 0.2 s of the second are left after 133 frames.
  for (int offset = 0; offset < 16; ++offset) {
    for (const int asked : {72, 74}) {
      EXPECT_EQ(
          entries("mode == 1 and state.remaining < 0.2", {16, offset},
                  [&](Character& character, int i) { must(character.set("mode", i >= asked ? 1 : 0)); }),
          (std::vector{0, asked == 72 ? 72 : 133}))
          << offset;
    }
  }
}

}  // namespace
}  // namespace lissom::test
