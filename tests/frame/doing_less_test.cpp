#include "frame/data/crowd_data.hpp"
#include "hero.hpp"

namespace lissom::test {
namespace {

Graph walker() {
  return Rig()
      .turns("A", "hand", 0, 120, 2)
      .turns("A", "arm", 0, 120, 2)
      .walks("A", {{}, {0, 0, 2}}, 2)
      .holds("M", "knee", 40)
      .walks("M", {{}, x_axis})
      .graph(
          R"("lods": [["hand"]], "clips": {"A": {"root_motion": true, "events": [{"name": "step", "at": 0.45}]}, "M": {"root_motion": true}},
         "montages": {"m": {"slot": "s", "clip": "M", "blend_in": 0, "events": [{"name": "hit", "at": 0.25}]}}, "output": "bend", "nodes": {
           "a": {"type": "clip", "clip": "A"}, "slot": {"type": "slot", "slot": "s", "input": "a", "keep_running": true},
           "bend": {"type": "modify_bone", "input": "slot", "bone": "head", "rotation": [0, 0, 20], "max_lod": 1}})");
}

Character spawn() {
  return must(Character::create(walker(), {.local_pose = true, .apply_root_motion = true}));
}

TEST(Lod, ASlotThatIsPassedThroughShowsItsInputMoving) {
  Character character = Rig().turns("Swing", "arm", 0, 120, 2).holds("Act", "arm", -30, 2).character(R"(
      "output": "slot", "nodes": {"swing": {"type": "clip", "clip": "Swing"},
      "slot": {"type": "slot", "slot": "s", "input": "swing", "max_lod": 0}})");
  character.set_lod(1);
  must(character.play("Act"));
  run(character, 60);
  EXPECT_NEAR(angle(character, "arm"), 60, 0.1);
}

TEST(Lod, DroppedBonesRideAtRestAndNodesPassThrough) {
  Character character = spawn();
  const std::tuple<int, double, double> levels[] = {{0, 30, 20}, {1, 0, 20}, {2, 0, 0}, {0, 30, 20}};
  run(character, 1, 0.5F);
  for (const auto& [lod, hand, head] : levels) {
    character.set_lod(lod);
    run(character, 1, 0);
    EXPECT_NEAR(angle(character, "hand"), hand, 0.1);
    EXPECT_NEAR(angle(character, "head"), head, 0.1);
    EXPECT_TRUE(near(to_transform(matrix(character, "hand")).rotation, turn(z_axis, 30 + hand)));
  }
}

TEST(UpdateRate, C2ADistantCharacterMatchesItsTwin) {
  for (const bool interpolate : {true, false}) {
    Character distant = spawn(), twin = spawn();
    distant.set_lod(1);
    must(distant.set_update_rate({4, 3, interpolate}));
    EXPECT_EQ(run(distant, 600), run(twin, 600));
    EXPECT_NEAR(must(distant.time(node(distant, "a"))), must(twin.time(node(twin, "a"))), 1e-5);
    // While it interpolates it shows, and has paid for, three frames less.
    EXPECT_NEAR(distant.transform().position.z, interpolate ? 10 - 3 * frame : 10, 1e-3);
    must(distant.set_update_rate({}));
    run(distant, 1, 0);
    EXPECT_NEAR(distant.transform().position.z, twin.transform().position.z, 1e-3);
  }
}

TEST(UpdateRate, PoseAndRootMotionMoveEvenlyAndInStep) {
  Character character = spawn();
  must(character.set_update_rate({4, 0}));
  run(character, 8);
  for (int i = 0; i < 100; ++i) {
    run(character, 1);
    ASSERT_NEAR(character.root_motion().translation.z, frame, 1e-5);
    ASSERT_NEAR(angle(character, "arm"), character.transform().position.z * 60, 0.1);
  }
}

TEST(UpdateRate, AMontageStartsAndStopsBetweenUpdatesWhenItIsTold) {
  for (const int every : {2, 4, 7}) {
    // Its event is 15 frames in.
    for (const int played : {14, 16, 17, 18, 19}) {
      Character slow = spawn(), twin = spawn();
      must(slow.set_update_rate({every, 0, false}));
      for (Character* character : {&slow, &twin}) {
        Names events = run(*character, 3);
        must(character->play("m"));
        for (const std::string& name : run(*character, played)) events.push_back(name);
        must(character->stop("m", played % 2 == 0 ? 0 : 0.1F));
        for (const std::string& name : run(*character, 57 - 3 - played)) events.push_back(name);
        EXPECT_EQ(count(events, "hit"), played > 15 ? 1 : 0) << every << " " << played;
      }
      EXPECT_NEAR(slow.transform().position.x, twin.transform().position.x, 1e-3) << every << " " << played;
      EXPECT_NEAR(slow.transform().position.z, twin.transform().position.z, 1e-3) << every << " " << played;
    }
  }
}

TEST(UpdateRate, EasesABoneThatALodDropsBackToRest) {
  Character character = spawn();
  must(character.set_update_rate({4, 0}));
  run(character, 32);
  const double before = angle(character, "hand");
  character.set_lod(1);
  for (const double share : {0.75, 0.5, 0.25, 0.0, 0.0}) {
    run(character, 1);
    EXPECT_NEAR(angle(character, "hand"), before * share, 0.2);
  }
}

TEST(UpdateRate, SpreadsACrowdEvenlyOverTheFrames) {
  const Graph graph = walker();
  Crowd crowd = must(Crowd::create());
  std::vector<Character> characters;
  int updates = 0;
  for (int i = 0; i < 40; ++i) {
    Character& character = characters.emplace_back(must(crowd.spawn(graph)));
    character.set_callbacks({.update = [](void* user, Character&, InstanceKind, std::string_view,
                                          float) { ++*static_cast<int*>(user); },
                             .user = &updates});
    must(character.set_update_rate({4}));
    if (i % 3 == 0) must(crowd.tick(frame));
  }
  for (int i = 0; i < 8; ++i) {
    updates = 0;
    must(crowd.tick(frame));
    EXPECT_EQ(updates, 10);
  }
}

TEST(OutOfSight, HasFiveChoices) {
  struct Outcome {
    OutOfSight choice;
    float clip_time;
    bool idle_pose, montage_plays, montage_pose;
  };
  for (const Outcome wanted : {Outcome{OutOfSight::everything, 1, true, true, true},
                               {OutOfSight::update_only, 1, false, true, false},
                               {OutOfSight::montages_only, 0, false, true, false},
                               {OutOfSight::montages_with_pose, 0.5F, false, true, true},
                               {OutOfSight::nothing, 0, false, false, false}}) {
    Character character = spawn();
    character.set_visible(false);
    character.set_out_of_sight(wanted.choice);
    run(character, 30);
    EXPECT_EQ(angle(character, "arm") != 0, wanted.idle_pose);
    must(character.play("m"));
    EXPECT_EQ(count(run(character, 30), "hit"), wanted.montage_plays);
    EXPECT_NEAR(character.transform().position.x, wanted.montage_plays ? 0.5 : 0, 1e-3);
    EXPECT_EQ(angle(character, "knee") != 0, wanted.montage_pose);
    EXPECT_NEAR(must(character.time(node(character, "a"))), wanted.clip_time, 1e-5);
    character.set_visible(true);
    run(character, 1);
    EXPECT_NEAR(angle(character, "knee"), 40, 0.1);
  }
}

// The time is a model's, so that the test does not depend on the machine.
TEST(Budget, SlowsTheLeastSignificantAndSettlesWithoutFlicker) {
  const Graph graph = walker();
  Crowd crowd = must(Crowd::create());
  std::vector<Character> characters;
  std::vector<CharacterData*> members;
  for (int i = 0; i < 200; ++i) {
    Character& character = characters.emplace_back(must(crowd.spawn(graph)));
    character.set_significance(static_cast<float>(i) / 200, i == 0);
    members.push_back(&CharacterData::of(character));
    must(members.back()->allocate_kept_poses());
  }
  BudgetKeeper keeper;
  std::mt19937 random(1);
  for (const float budget : {100.0F, 40.0F, 150.0F, 400.0F}) {
    keeper.set({budget});
    std::vector<int> settled;
    for (int i = 0; i < 300; ++i) {
      std::vector<int> rates;
      double cost = 0;
      for (const Character& character : characters)
        cost += 1.0 / rates.emplace_back(character.update_rate().every);
      keeper.add_time(cost * (random() % 20 == 0 ? 3 : 1));
      keeper.end_frame(members);
      if (i < 200) continue;
      if (settled.empty()) settled = rates;
      ASSERT_EQ(rates, settled);
      ASSERT_NEAR(cost, std::min(budget, 200.0F), 0.06 * budget);
      ASSERT_EQ(rates[0], 1);
      ASSERT_TRUE(std::is_sorted(rates.rbegin(), rates.rend() - 1));
    }
  }
}

}  // namespace
}  // namespace lissom::test
