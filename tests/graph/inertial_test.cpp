// Inertial blends: in montages, machines, links, the `inertial` node and `restore`.
#include <fmt/core.h>

#include <thread>

#include "support/rig.hpp"

namespace lissom::test {
namespace {

/// Up and Down hold the arm at 80 and -40 degrees. In both, and in Swing, the knee turns at 30 degrees a
/// second.
Rig cuts() {
  Rig rig;
  rig.holds("Up", "arm", 80, 2).holds("Down", "arm", -40, 2).turns("Swing", "arm", 0, 120, 2);
  for (const char* clip : {"Up", "Down", "Swing"}) rig.turns(clip, "knee", 0, 60, 2);
  return rig.curve("Up", "c", 1, 1, 2);
}

/// The most that the arm turns in one of the next frames.
double fastest_arm(Character& character, int frames) {
  double most = 0;
  for (int i = 0; i < frames; ++i) {
    const double before = angle(character, "arm");
    run(character, 1);
    most = std::max(most, std::abs(angle(character, "arm") - before));
  }
  return most;
}

/// 120 degrees over twelve frames, at the steepest part of a smooth step, and a little for the nlerp.
constexpr double smooth_frame = 120.0 / 12 * 1.5 * 1.15;

const std::string slotted = R"("montages": {
      "cut": {"slot": "s", "clip": "Down", "blend": "inertial", "blend_in": 0.5, "blend_out": 0.3},
      "both": {"slot": "s", "clips": ["Up", "Down"], "sections": "clips", "blend_in": 0},
      "hard": {"slot": "s", "clips": ["Up", "Down"], "blend_in": 0, "blend_between": 0}},
    "parameters": {"go": false}, "output": "slot", "nodes": {
      "swing": {"type": "clip", "clip": "Swing"}, "up": {"type": "clip", "clip": "Up"},
      "m": {"type": "state_machine", "initial": "a", "states": {"a": "swing", "b": "up"}, "transitions": [
        {"from": "a", "to": "b", "when": "go", "blend": "inertial", "duration": 0.4},
        {"from": "b", "to": "a", "when": "not go", "blend": "inertial"}]},
      "slot": {"type": "slot", "slot": "s", "input": "m"}})";

TEST(Inertial, AServerWithoutPosesRewindsToExactlyWhatTheClientShowed) {
  const Graph graph = cuts().graph(slotted);
  Character client = must(Character::create(graph)), server = must(Character::create(graph));
  Character rewound = must(Character::create(graph));
  for (int i = 0; i < 300; ++i) {
    for (Character* each : {&client, &server}) {
      must(each->set("go", static_cast<float>(i / 17 % 2)));  // NOLINT(bugprone-integer-division)
      if (i % 70 == 17) must(each->play(i < 150 ? "cut" : "both"));
      if (i % 70 == 50) must(each->stop("cut"));
      if (i == 170) must(each->jump_to_section("both", "Down"));
    }
    must(client.tick(frame));
    must(server.tick(frame, {.poses = false}));
    must(rewound.restore(snapshot(server)));
    must(rewound.compute_pose());
    ASSERT_EQ(rewound.hash(), client.hash()) << i;
  }
}

TEST(Inertial, ASnapshotHoldsPosesOnlyWhileABlendRuns) {
  const auto with_blend = [](const std::string& blend) {
    return cuts().character(R"("montages": {"m": {"slot": "s", "clip": "Down", "blend": ")" + blend +
                            R"("}}, "output": "slot",
        "nodes": {"up": {"type": "clip", "clip": "Up"}, "slot": {"type": "slot", "slot": "s", "input": "up"}})");
  };
  Character character = with_blend("inertial");
  run(character, 2);
  const std::size_t idle = character.snapshot_size();
  EXPECT_LT(idle, with_blend("crossfade").snapshot_size() + 100);
  must(character.play("m"));
  run(character, 2);
  EXPECT_GT(character.snapshot_size(), idle);
  EXPECT_LE(character.snapshot_size(), character.graph().max_snapshot_size());
  run(character, 12);
  EXPECT_EQ(character.snapshot_size(), idle);
}

TEST(Inertial, AMontagePopsNeitherBetweenItsClipsNorOnAJump) {
  Character character = cuts().character(slotted);
  must(character.play("both"));
  run(character, 100);
  EXPECT_LT(fastest_arm(character, 40), smooth_frame);
  EXPECT_NEAR(angle(character, "arm"), -40, 0.1);
  must(character.jump_to_section("both", "Up"));
  EXPECT_LT(fastest_arm(character, 12), smooth_frame);
  EXPECT_NEAR(angle(character, "arm"), 80, 0.1);

  must(character.play("hard"));
  run(character, 100);
  EXPECT_NEAR(fastest_arm(character, 40), 120, 0.1);
}

TEST(Inertial, AnInterruptedMontageDoesNotPopBetweenItsClipsAsItFades) {
  Character character = cuts().character(slotted);
  must(character.play("both"));
  run(character, 115);
  must(character.stop("both", 2));
  EXPECT_LT(fastest_arm(character, 30), smooth_frame);
}

TEST(Inertial, TheNodeSmoothsEachKindOfCutUnderItAndLeavesOtherBonesAlone) {
  const std::pair<std::string, std::string> kinds[] = {
      {R"({"type": "select", "by": "go", "duration": 0, "poses": ["up", "down"]})", ""},
      {R"({"type": "state_machine", "initial": "a", "states": {"a": "up", "b": "down"},
           "transitions": [{"from": "a", "to": "b", "when": "go", "duration": 0}]})",
       ""},
      {R"({"type": "slot", "slot": "s", "input": "up"})", ""},
      {R"({"type": "blend", "a": "up", "b": "down", "weight": "go"})", R"(, "on_change": "go")"}};
  for (const auto& [cut, keys] : kinds) {
    Character character =
        cuts().character(fmt::format(R"("parameters": {{"go": false}}, "output": "smooth", "nodes": {{
        "up": {{"type": "clip", "clip": "Up"}}, "down": {{"type": "clip", "clip": "Down"}}, "legs": {{"type": "clip", "clip": "Swing"}}, "cut": {},
        "body": {{"type": "layered_blend", "base": "legs", "layers": [{{"pose": "cut", "filters": [{{"bone": "arm"}}]}}]}},
        "smooth": {{"type": "inertial", "input": "body"{}}}}})",
                                     cut, keys));
    run(character, 30);
    must(character.set("go", 1));
    if (!character.graph().slots().empty()) must(character.play("Down", {.blend_in = 0}));
    for (int i = 1; i <= 12; ++i) {
      ASSERT_LT(fastest_arm(character, 1), smooth_frame) << cut;
      ASSERT_NEAR(angle(character, "knee"), (30 + i) * 0.5, 0.05) << cut;
      if (i == 6) {
        EXPECT_NEAR(angle(character, "arm"), 20, 0.1) << cut;
        EXPECT_NEAR(curve(character, "c"), 0.5, 1e-3) << cut;
      }
    }
    EXPECT_NEAR(angle(character, "arm"), -40, 0.1) << cut;
  }
}

TEST(Inertial, TheNodeSmoothsASeek) {
  Character character = cuts().character(R"("output": "smooth", "nodes": {
      "swing": {"type": "clip", "clip": "Swing"}, "smooth": {"type": "inertial", "input": "swing"}})");
  run(character, 6);
  must(character.seek(node(character, "swing"), 1.6F));
  EXPECT_NEAR(fastest_arm(character, 1), 1 + 90 * (3.0 - 2.0 / 12) / 144, 0.3);
  run(character, 11);
  EXPECT_NEAR(angle(character, "arm"), 108, 0.1);
}

TEST(Inertial, TheNodeSmoothsASeekInAMontage) {
  for (const Seek how : {Seek::silently, Seek::playing}) {
    Character character = cuts().character(R"("montages": {
        "m": {"slot": "s", "clips": ["Up", "Down"], "blend_in": 0}}, "output": "smooth", "nodes": {
        "rest": {"type": "rest"}, "slot": {"type": "slot", "slot": "s", "input": "rest"},
        "smooth": {"type": "inertial", "input": "slot"}})");
    must(character.play("m"));
    run(character, 30);
    must(character.seek_montage("m", 2.5F, how));
    EXPECT_LT(fastest_arm(character, 6), smooth_frame);
    EXPECT_NEAR(angle(character, "arm"), 20, 0.1);
    EXPECT_LT(fastest_arm(character, 6), smooth_frame);
    EXPECT_NEAR(angle(character, "arm"), -40, 0.1);
  }
}

TEST(Inertial, WithoutTheNodeASeekInAMontageIsACut) {
  for (const Seek how : {Seek::silently, Seek::playing}) {
    Character character = cuts().character(slotted);
    must(character.play("both"));
    run(character, 30);
    must(character.seek_montage("both", 2.5F, how));
    how == Seek::silently ? must(character.compute_pose()) : must(character.tick(frame));
    EXPECT_NEAR(angle(character, "arm"), -40, 0.1);
  }
}

/// A graph whose output is `top`, over a control that turns the arm to 90 degrees while `w` is 1.
Graph over_control(const std::string& control, const std::string& top) {
  return cuts().graph(R"("parameters": {"w": 1}, "output": "top", "nodes": {"rest": {"type": "rest"},
      "control": {"type": "modify_bone", "input": "rest", "bone": "arm", )" +
                      control + R"(},
      "curved": {"type": "set_curves", "input": "control", "curves": {"c": "w"}}, "top": )" +
                      top + "}");
}

const std::string watching = R"({"type": "inertial", "input": "curved", "on_change": "w"})",
                  leaving =
                      R"({"type": "state_machine", "initial": "a", "states": {"a": "curved", "b": "rest"},
                      "transitions": [{"from": "a", "to": "b", "when": "w < 0.5", "blend": "inertial"}]})";

TEST(Inertial, TheOldPoseHasTheParametersOfTheLastUpdate) {
  for (const char* control :
       {R"("rotation": [0, 0, 90], "weight": "w")", R"("rotation": [0, 0, "90 * w"])"}) {
    for (const std::string& top : {watching, leaving}) {
      const Graph graph = over_control(control, top);
      Character character = must(Character::create(graph, {.local_pose = true}));
      Character restored = must(Character::create(graph, {.local_pose = true}));
      run(character, 30);
      ASSERT_NEAR(angle(character, "arm"), 90, 0.1);
      must(character.set("w", 0));
      must(restored.restore(snapshot(character)));
      EXPECT_LT(fastest_arm(character, 6), smooth_frame) << control << top;
      EXPECT_NEAR(angle(character, "arm"), 45, 0.1) << control << top;
      EXPECT_NEAR(curve(character, "c"), 0.5, 1e-3) << control << top;
      run(restored, 6);
      EXPECT_EQ(restored.hash(), character.hash());
    }
  }
}

TEST(Inertial, ALaterBlendDoesNotStartFromParametersThatAreLongGone) {
  Character character = cuts().character(R"("parameters": {"w": 0}, "output": "top", "nodes": {
      "rest": {"type": "rest"}, "slot": {"type": "slot", "slot": "s", "input": "rest"},
      "control": {"type": "modify_bone", "input": "slot", "bone": "arm", "rotation": [0, 0, 90], "weight": "w"},
      "top": {"type": "inertial", "input": "control"}})");
  run(character, 2);
  must(character.set("w", 1));
  run(character, 2);
  must(character.play("Down", {.blend_in = 0}));
  run(character, 6);
  EXPECT_NEAR(angle(character, "arm"), 70, 0.1);
}

const std::string hosted = R"("parameters": {"go": 0, "other": 0}, "output": "top", "nodes": {
    "given": {"type": "input", "name": "given"}, "slot": {"type": "slot", "slot": "s", "input": "given"},
    "top": {"type": "inertial", "input": "slot", "on_change": "go"}})";

Character showing(const std::string& clip) {
  Character character =
      cuts().character(R"("output": "c", "nodes": {"c": {"type": "clip", "clip": ")" + clip + R"("}})");
  run(character, 1);
  return character;
}

TEST(Inertial, TheOldPoseHasTheHostPoseOfTheLastUpdate) {
  const Character up = showing("Up"), down = showing("Down");
  Character character = cuts().character(hosted);
  run(character, 2);
  must(character.set_input("given", up.local_pose()));
  must(character.set("go", 1));
  run(character, 6);
  EXPECT_NEAR(angle(character, "arm"), 40, 0.1);
  run(character, 6);
  must(character.set_input("given", down.local_pose()));
  must(character.set("go", 2));
  run(character, 6);
  EXPECT_NEAR(angle(character, "arm"), 20, 0.1);
}

// The thread sanitizer also sees here whether the probe reads what the caller writes.
TEST(Inertial, TheCallerMaySetInputsWhileABlendStarts) {
  const Character poses[] = {showing("Up"), showing("Down")};
  const Graph graph = cuts().graph(hosted);
  Crowd crowd = must(Crowd::create());
  Character character = must(crowd.spawn(graph)), twin = must(Character::create(graph));
  for (int i = 0; i < 40; ++i) {
    const auto set_inputs = [&](Character& each) {
      must(each.set("go", static_cast<float>(i)));
      must(each.set_input("given", poses[i % 2].local_pose()));
      must(i % 8 == 0 ? each.play("Swing") : each.stop("Swing"));
    };
    must(crowd.begin(frame));
    std::thread animation([&] { must(crowd.evaluate()); });
    set_inputs(character);
    animation.join();
    must(crowd.finish());
    must(twin.tick(frame));
    ASSERT_EQ(character.hash(), twin.hash()) << i;
    set_inputs(twin);
  }
}

TEST(Inertial, ItKeepsTheVelocityOfACrossfadeThatItInterrupts) {
  Character character = cuts().character(R"("parameters": {"go": 0}, "output": "m", "nodes": {
      "up": {"type": "clip", "clip": "Up"}, "down": {"type": "clip", "clip": "Down"}, "rest": {"type": "rest"},
      "m": {"type": "state_machine", "initial": "a", "states": {"a": "up", "b": "down", "c": "rest"}, "transitions": [
        {"from": "a", "to": "b", "duration": 1}, {"from": "b", "to": "c", "when": "go", "blend": "inertial", "duration": 1}]}})");
  run(character, 29);
  const double before = fastest_arm(character, 1);
  must(character.set("go", 1));
  EXPECT_NEAR(fastest_arm(character, 1), before, 0.15);
}

TEST(Inertial, ASwapOfALinkedGraphDoesNotPop) {
  Rig rig = cuts().file("up.json", R"("output": "c", "nodes": {"c": {"type": "clip", "clip": "Up"}})");
  Character character =
      rig.character(R"("output": "l", "nodes": {"l": {"type": "linked", "graph": "up.json"}})");
  run(character, 5);
  must(character.link("l",
                      must(Rig().parse(R"("output": "d", "nodes": {"d": {"type": "clip", "clip": "Down"}})",
                                       &character.graph()))));
  Character restored = must(Character::create(character.graph(), {.local_pose = true}));
  must(restored.restore(snapshot(character)));
  EXPECT_LT(fastest_arm(character, 6), smooth_frame);
  EXPECT_NEAR(angle(character, "arm"), 20, 0.1);
  EXPECT_NEAR(curve(character, "c"), 0.5, 1e-3);
  run(restored, 6);
  EXPECT_EQ(restored.hash(), character.hash());
}

TEST(Inertial, ACorrectionBlendsFromWhatWasShownAndChangesNoState) {
  Character character = cuts().character(slotted), twin = cuts().character(slotted);
  for (Character* each : {&character, &twin}) {
    must(each->set("go", 1));
    run(*each, 30);
  }
  must(twin.play("Down", {.blend_in = 0}));
  const std::vector<std::byte> truth = snapshot(twin);
  run(character, 4);
  run(twin, 4);

  must(character.restore(truth, 0.2F));
  for (int i = 0; i < 4; ++i) must(character.tick(frame, {.replayed = true}));
  EXPECT_NEAR(angle(character, "arm"), 80, 0.1);
  EXPECT_LT(fastest_arm(character, 6), smooth_frame);
  EXPECT_NEAR(angle(character, "arm"), 20, 0.1);
  run(twin, 6);
  EXPECT_EQ(snapshot(character), snapshot(twin));
  EXPECT_EQ(run(character, 6), run(twin, 6));
  EXPECT_EQ(character.hash(), twin.hash());
}

/// The game carries two characters along X at 3 m/s. `truth` is off to one side, and the other is corrected
/// to it.
struct Corrected {
  Corrected(const WorldTransform& given, bool sets_it_in_replays) : truth(given) {
    const WorldTransform own{.scale = truth.scale};
    for (int i = 0; i < 6; ++i) {
      if (i == 2) past = snapshot(server);
      step(server, truth, i);
      step(client, own, i);
    }
    before = head();
    must(client.restore(past, 0.2F));
    for (int i = 2; i < 6; ++i) {
      if (sets_it_in_replays) must(client.set_transform(place(truth, i)));
      must(client.tick(frame, {.poses = false, .replayed = true}));
    }
  }
  static WorldTransform place(WorldTransform start, int i) {
    start.position.x += 3.0 * frame * i;
    return start;
  }
  static void step(Character& character, const WorldTransform& start, int i) {
    must(character.set_transform(place(start, i)));
    run(character, 1);
  }
  /// A point in front of the head, in the world.
  Vec3 head() const {
    const WorldTransform& at = client.transform();
    const Matrix bone = matrix(client, "head");
    return Vec3{static_cast<float>(at.position.x), 0, static_cast<float>(at.position.z)} +
           rotate(at.rotation, (column(bone, 3) + column(bone, 2)) * at.scale);
  }
  /// The farthest that the head moves in a frame, apart from the 3 m/s.
  float worst_jump(const WorldTransform& start) {
    float worst = 0;
    for (int i = 6; i < 20; ++i) {
      step(client, start, i);
      step(server, truth, i);
      worst = std::max(worst, length(head() - before - Vec3{3 * frame, 0, 0}));
      before = head();
    }
    return worst;
  }

  const WorldTransform truth;
  Character client = cuts().character(slotted), server = cuts().character(slotted);
  std::vector<std::byte> past;
  Vec3 before;
};

TEST(Inertial, ACorrectionHidesTheJumpOfTheTransformAndChangesNoState) {
  // A cubic's steepest step, of twelve, is an eighth of the way.
  for (const Vec3 scale : {Vec3{1, 1, 1}, Vec3{2, 2, 2}, Vec3{-1, 1, 1}}) {
    for (const float back : {1.0F, 0.06F}) {
      Corrected moved({{-back, 0, 0}, {}, scale}, true);
      EXPECT_NEAR(moved.worst_jump(moved.truth), back / 8, back / 100) << scale.x;
    }
    Corrected turned({{}, axis_angle(y_axis, 0.5F), scale}, true);
    EXPECT_NEAR(turned.worst_jump(turned.truth), scale.y * 0.5F / 8, 0.01F) << scale.x;
    EXPECT_EQ(turned.client.hash(), turned.server.hash());
    EXPECT_EQ(snapshot(turned.client), snapshot(turned.server));
  }
}

TEST(Inertial, ACorrectionAddsNoJumpForATeleportOrForAGameThatKeepsItsOwnTransform) {
  Corrected far({{0, 0, 50}}, true), kept({}, false);
  Corrected::step(far.client, far.truth, 6);
  EXPECT_NEAR(far.head().z - far.before.z, 50, 1e-3);
  EXPECT_LT(kept.worst_jump({}), 1e-3);
}

TEST(PoseSnapshot, HoldsWhatWasShownForAnInputNode) {
  Character character = cuts().character(R"("parameters": {"frozen": 0}, "output": "out", "nodes": {
      "swing": {"type": "clip", "clip": "Swing"}, "kept": {"type": "input", "name": "kept"},
      "out": {"type": "blend", "a": "swing", "b": "kept", "weight": "frozen"}})");
  run(character, 30);
  EXPECT_TRUE(fails_with(character.snapshot_pose("kpet"), R"(did you mean "kept")"));
  must(character.snapshot_pose("kept"));
  run(character, 30);
  must(character.set("frozen", 1));
  run(character, 1);
  EXPECT_NEAR(angle(character, "arm"), 30, 0.1);
}

}  // namespace
}  // namespace lissom::test
