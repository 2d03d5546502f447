#include <algorithm>

#include "lissom/crowd.hpp"
#include "nodes/walking.hpp"
#include "support/scratch.hpp"

namespace lissom::test {
namespace {

using FootLock = OnEveryRig;
ON_EVERY_RIG(FootLock);

/// Both knees bent by twice that angle, with the soles flat on the floor under the hips.
std::vector<Move> bent_knees(double degrees) {
  std::vector<Move> moves{{"hips", {}, {up * static_cast<float>(std::cos(degrees * math::pi / 180) - 1)}}};
  for (const std::string side : {"_l", "_r"}) {
    moves.push_back({"thigh" + side, {turn(left, -degrees)}});
    moves.push_back({"shin" + side, {turn(left, 2 * degrees)}});
    moves.push_back({"foot" + side, {turn(left, -degrees)}});
  }
  return moves;
}

Puppet locked(Humanoid& body, double degrees = 25, const std::string& keys = "") {
  return controlled(body, R"("type": "foot_lock", )" + keys, bent_knees(degrees));
}

/// Spreads the move over that many frames.
Puppet& glide(Puppet& puppet, Vec3 way, double degrees = 0, int frames = 20) {
  for (int frame = 0; frame < frames; ++frame)
    move_by(puppet, way * (1 / static_cast<float>(frames)), degrees / frames);
  return puppet;
}

constexpr Vec3 left_toe{0.1F, 0, 0.15F}, right_toe{-0.1F, 0, 0.15F};

float knee_degrees(const Puppet& puppet, const std::string& hip, const std::string& knee,
                   const std::string& ankle) {
  return degrees_between(puppet.at(knee) - puppet.at(hip), puppet.at(ankle) - puppet.at(knee));
}

TEST_P(FootLock, KeepsPlantedFeetWhereTheyAre) {
  Puppet puppet = locked(body);
  const Vec3 hips = puppet.at("hips");
  glide(puppet, {0.1F, 0, -0.12F});
  EXPECT_TRUE(near(in_world(puppet, "toe_l"), left_toe));
  EXPECT_TRUE(near(in_world(puppet, "toe_r"), right_toe));
  EXPECT_TRUE(near(in_world(puppet, "foot_r"), {-0.1F, 0.1F, 0}));
  EXPECT_EQ(puppet.at("hips"), hips);
  EXPECT_TRUE(near(in_world(puppet.with("w", 0.5F).step(), "toe_l"), left_toe + Vec3{0.05F, 0, -0.06F}));
  EXPECT_TRUE(near(puppet.with("w", 0.0F).step().at("toe_l"), left_toe));
}

TEST_P(FootLock, HoldsAScaledAndTurnedCharacterFarFromTheOrigin) {
  Puppet puppet = locked(body);
  must(puppet.teleport({{1e6, 0, -1e6}, turn(up, 90), {2, 2, 2}}));
  glide(puppet.step(), {0.2F, 0, 0});
  EXPECT_TRUE(near(puppet.at("toe_r"), right_toe - ahead * 0.1F));
}

TEST_P(FootLock, LiftsTheHeelBeforeTheKneeIsStraight) {
  Puppet puppet = locked(body, 8);
  float knee = 16;
  for (int frame = 0; frame < 40; ++frame) {
    const float now = knee_degrees(move_by(puppet, ahead * 0.006F), "thigh_r", "shin_r", "foot_r");
    EXPECT_NEAR(now, std::exchange(knee, now), 1) << frame;
  }
  // With the heel down, the leg of 1 m would have to span hypot(0.99, 0.24).
  EXPECT_GT(knee, 7.5F);
  EXPECT_GT(puppet.at("foot_r").y, 0.115F);
  EXPECT_TRUE(near(in_world(puppet, "toe_r"), right_toe));
  EXPECT_TRUE(near(puppet.turn_of("toe_r"), {}));
}

TEST_P(FootLock, BendsAStraightKneeForwards) {
  Puppet puppet = locked(body, 0);
  float furthest = 0;
  for (int frame = 0; frame < 120; ++frame) {
    // The feet step back under the body, one after the other.
    move_by(puppet, left * (frame < 40 ? 0.005F : 0));
    EXPECT_LT(std::min(puppet.at("toe_l").y, puppet.at("toe_r").y), 0.035F) << frame;
    const float out = puppet.at("shin_r").z - (puppet.at("thigh_r").z + puppet.at("foot_r").z) / 2;
    EXPECT_GT(out, -1e-3F);
    furthest = std::max(furthest, out);
  }
  EXPECT_GT(furthest, 0.1F);
}

TEST_P(FootLock, AStepDoesNotSnapAStraightKnee) {
  Puppet puppet = locked(body, 3);
  std::vector<Vec3> knee;
  float highest = 0;
  for (int frame = 0; frame < 120; ++frame) {
    move_by(puppet, left * (frame < 40 ? 0.005F : 0));
    if (frame % 2 == 0) knee.push_back(in_world(puppet, "shin_r"));
    highest = std::max(highest, puppet.at("toe_r").y);
  }
  EXPECT_GT(highest, 0.04F);
  for (std::size_t i = 2; i < knee.size(); ++i)
    EXPECT_LT(std::fabs(knee[i].z - 2 * knee[i - 1].z + knee[i - 2].z), 0.03F) << i;
}

TEST_P(FootLock, KeepsAFootsHeadingAsTheCharacterTurns) {
  Puppet puppet = locked(body);
  glide(puppet, {}, 30);
  EXPECT_TRUE(near(in_world(puppet, "toe_r"), right_toe));
  EXPECT_TRUE(near(in_world(puppet, "foot_r"), {-0.1F, 0.1F, 0}));
  glide(puppet, {}, 150, 90).run(3);
  EXPECT_LT(degrees_between(puppet.at("toe_r") - puppet.at("foot_r"), {0, -0.1F, 0.15F}), 24);
}

TEST_P(FootLock, CatchesUpInStepsOfOneFootAtATime) {
  for (const float fps : {30.0F, 240.0F}) {
    Puppet puppet = locked(body);
    SlideMeter meter({"toe_l", "toe_r"}, 0.04F);
    for (int frame = 0; frame < 5 * static_cast<int>(fps); ++frame) {
      meter.add(move_by(puppet, frame < 3 * fps ? left * (0.4F / fps) : Vec3{}, 0, 1 / fps), 1 / fps);
      ASSERT_LT(std::min(puppet.at("toe_l").y, puppet.at("toe_r").y), 0.04F) << frame;
    }
    EXPECT_LT(meter.metres, 0.01F) << fps;
    EXPECT_TRUE(near(puppet.at("toe_l"), left_toe, 0.18F));
    EXPECT_TRUE(near(puppet.at("toe_r"), right_toe, 0.18F));
    EXPECT_NEAR(puppet.at("toe_l").y + puppet.at("toe_r").y, 0, 1e-3F);
  }
}

TEST_P(FootLock, SettlesAfterAStopAndNotLater) {
  Puppet puppet = locked(body);
  EXPECT_TRUE(near(glide(puppet, left * 0.22F).run(1.5F).at("toe_l"), left_toe, 0.03F));
  // As an idle drifts.
  const Vec3 stood = in_world(puppet, "toe_l");
  EXPECT_TRUE(near(in_world(glide(puppet, left * 0.22F, 0, 200).run(2), "toe_l"), stood));
}

TEST_P(FootLock, LetsGoOnATeleport) {
  Puppet puppet = locked(body);
  must(glide(puppet, left * 0.1F).teleport({{0.15, 0, 0}}));
  EXPECT_TRUE(near(puppet.step(frame_time).at("toe_l"), left_toe));
  // No leg could follow this, though the game does not call it a teleport.
  EXPECT_TRUE(near(move_by(glide(puppet, left * 0.1F), ahead * 5).at("toe_l"), left_toe));
  must(glide(puppet.run(0.5F), left * 0.1F).teleport_by({0, 0, 100}));
  EXPECT_TRUE(near(puppet.step(frame_time).at("toe_l"), left_toe - left * 0.1F));
}

TEST_P(FootLock, LetsGoWhileTheCharacterIsCarriedAndHoldsAgainAfter) {
  Puppet puppet = locked(body);
  glide(puppet.run(1), ahead * 2, 0, 30);
  for (int frame = 0; frame < 60; ++frame)
    ASSERT_TRUE(near(move_by(puppet, ahead * (4 * frame_time)).at("toe_r"), right_toe, 0.005F)) << frame;
  EXPECT_TRUE(near(glide(puppet.run(0.5F), left * 0.1F).at("toe_r"), right_toe - left * 0.1F));
}

TEST_P(FootLock, RidesAPlatformThatMovesAndTurns) {
  Puppet puppet = locked(body, 25, R"("platform_velocity": "target", "platform_turn": 45)");
  // The character stands 3 m from the middle of a turntable, and shuffles 10 cm on it.
  Vec3 last = left * 3;
  must(puppet.teleport({{last.x, 0, 0}}));
  puppet.step();
  for (int frame = 1; frame <= 40; ++frame) {
    const Vec3 carried = rotate(turn(up, 0.75), last) + up * 0.02F;
    const Vec3 now = carried + rotate(turn(up, 0.75 * frame), ahead * 0.0025F);
    move_by(puppet.with("target", (carried - last) * 60), now - last, 0.75);
    last = now;
  }
  EXPECT_TRUE(near(puppet.at("toe_r"), right_toe - ahead * 0.1F));
  EXPECT_TRUE(near(puppet.turn_of("foot_r"), {}));
}

TEST_P(FootLock, HoldsWhatTheLodLeaves) {
  Puppet puppet = locked(body);
  for (const std::size_t lod : {1, 2}) {
    puppet.set_lod(lod);
    EXPECT_TRUE(near(in_world(glide(puppet, left * 0.05F, 0, 10), "toe_l"), left_toe));
    EXPECT_TRUE(puppet.is_finite());
  }
}

TEST_P(FootLock, KeepsFeetOutOfTheFloorOnlyWhileTheyStandOnIt) {
  std::vector<Move> sunk = bent_knees(25);
  sunk[0].shifts[0].y -= 0.04F;
  for (const float contact : {1.0F, 0.0F}) {
    body.clips.clear();
    body.add_clip("pose", 1, sunk);
    for (const char* curve : {"contact/leftFoot", "contact/rightFoot"})
      body.add_curve(curve, contact, contact);
    Puppet puppet(body,
                  R"("in": {"type": "clip", "clip": "pose"}, "out": {"type": "foot_lock", "input": "in"})");
    EXPECT_TRUE(
        near(glide(puppet, left * 0.1F).at("toe_l"), left_toe - (contact > 0 ? left * 0.1F : up * 0.04F)));
  }
}

TEST_P(FootLock, KeepsAHeelOutOfTheFloor) {
  std::vector<Move> moves = bent_knees(25);
  moves[0].shifts[0].y -= 0.02F;
  moves[3] = {"foot_l", {turn(left, -25 - 20)}};
  body.add_clip("pose", 1, moves);
  for (const char* curve : {"contact/leftFoot", "contact/rightFoot"}) body.add_curve(curve, 1, 1);
  Puppet puppet(body,
                R"("in": {"type": "clip", "clip": "pose"}, "out": {"type": "foot_lock", "input": "in"})");
  // The toes point 20 degrees up, and the heel is 10 cm under the ankle and 5 cm behind it.
  const Vec3 heel = puppet.run(0.5F).at("foot_l") + rotate(turn(left, -20), {0, -0.1F, -0.05F});
  EXPECT_NEAR(heel.y, 0, 2e-3F);
}

TEST_P(FootLock, TakesContactsFromWhatMovesTheLegs) {
  body.add_clip("stand", 1, bent_knees(25));
  body.add_clip("fly", 1, {{"hips", {}, {up}}});
  const auto contact = [&](const std::string& node) {
    return Puppet(body, R"("stand": {"type": "clip", "clip": "stand"}, "fly": {"type": "clip", "clip": "fly"},
                           "out": {"type": "foot_lock", "input": "mix"}, "mix": {)" +
                            node + "}")
        .curve("contact/leftFoot");
  };
  const std::string layer = R"("type": "layered_blend", "base": "fly", "layers": [{"pose": "stand", )";
  EXPECT_EQ(contact(layer + R"("filters": [{"bone": "spine"}]}])"), 0);
  EXPECT_EQ(contact(layer + R"("weight": 0.75, "filters": [{"bone": "thigh_l"}]}])"), 0.75F);
  EXPECT_EQ(contact(R"("type": "additive", "input": "fly", "pose": "stand", "base": {"clip": "fly"})"), 0);
}

TEST(FootLockSettings, NamedFeetFollowTheirOwnCurves) {
  Humanoid body;
  body.add_clip("pose", 1, bent_knees(25));
  body.add_curve("grip", 1, 1);
  Puppet puppet(body, R"("in": {"type": "clip", "clip": "pose"}, "out": {"type": "foot_lock", "input": "in",
      "feet": [{"bone": "hand_l", "contact": "grip"}, {"bone": "foot_r"}]})");
  glide(puppet, left * 0.1F);
  // The arm has a twist bone.
  EXPECT_NEAR(in_world(puppet, "finger_l").x, 0.9F, 1e-3F);
  EXPECT_TRUE(near(in_world(puppet, "toe_r"), right_toe));
  EXPECT_TRUE(near(puppet.at("toe_l"), left_toe));
}

TEST(FootLockSettings, ThoseThatMakeNoSenseAreErrors) {
  const auto load = [](const Model& model, const std::string& keys) {
    return graph_of(model,
                    R"("in": {"type": "rest"}, "out": {"type": "foot_lock", "input": "in", )" + keys + "}");
  };
  Humanoid body;
  EXPECT_TRUE(fails_with(load(body, R"("feet": [{"bone": "hand_l"}])"), R"(name its "contact")"));
  EXPECT_TRUE(fails_with(load(body, R"("feet": [{"bone": "root"}])"), "needs two bones above it"));
  EXPECT_TRUE(fails_with(load(body, R"("feet": [{"bone": "foot_l", "toe": "toe_r"}])"), "is not above"));
  EXPECT_TRUE(fails_with(load(body, R"("feet": [{"bone": "foot_l", "joint": "shin_r"}])"), "is not above"));
  EXPECT_TRUE(
      fails_with(load(body, R"("feet": [{"bone": "foot_l"}, {"bone": "foot_l"}])"), "is there twice"));
  std::string nine;
  for (int i = 0; i < 9; ++i) nine += R"({"bone": "foot_l"},)";
  EXPECT_TRUE(fails_with(load(body, R"("feet": [)" + nine + "]"), "up to 8 feet"));
  body.bones.resize(9);
  EXPECT_TRUE(fails_with(load(body, ""), "no pair of legs"));
}

TEST(FootLockSettings, ACurveThatNothingWritesAndALaterMirrorAreWarnedOf) {
  Humanoid body;
  body.add_clip("pose", 1, bent_knees(25));
  const auto warnings_of = [&](const std::string& nodes) {
    std::string warnings;
    must(graph_of(body, R"("in": {"type": "clip", "clip": "pose"}, )" + nodes, "", &warnings));
    return warnings;
  };
  EXPECT_TRUE(contains(warnings_of(R"("out": {"type": "foot_lock", "input": "in",
      "feet": [{"bone": "foot_l", "contact": "contact/leftfoot"}]})"),
                       "contact/leftFoot"));
  EXPECT_EQ(warnings_of(
                R"("other": {"type": "mirror", "input": "in"}, "out": {"type": "foot_lock", "input": "other",
      "feet": [{"bone": "foot_l", "contact": "contact/leftFoot"}]})"),
            "");
}

Graph graph_on_clip(const std::string& model, const std::string& clip, const std::string& keys) {
  return must(parse_graph(R"({"format": 1, "output": "out", "model": ")" + model + R"(", "only_clips": [")" +
                              clip + R"("], "nodes": {"in": {"type": "clip", "clip": ")" + clip +
                              R"("}, "out": {"input": "in", )" + keys + "}}}",
                          "one_clip.json"));
}

TEST(FootLockContacts, AFootThatDanglesIsNotPlantedAndOneOnTiptoeIs) {
  NEED_DATA(model, library_model);
  for (const auto& [clip, contact] : {std::pair{"Jump_Loop", 0.0F}, {"Crouch_Idle_Loop", 1.0F}}) {
    Puppet puppet(graph_on_clip(model, clip, R"("type": "foot_lock")"));
    for (int i = 0; i < 20; ++i) ASSERT_EQ(puppet.step(0.1F).curve("contact/rightFoot"), contact) << clip;
  }
}

TEST(FootLockContacts, ComeWithTheClipsOfASetAndOnlyToAGraphThatReadsThem) {
  const ScratchFolder folder;
  const std::string opening = R"({"format": 1, "only_clips": [], "model": ")" +
                              std::filesystem::absolute("demo/hero.glb").generic_string() + R"(", )";
  const std::string set = folder.write("set.json", opening + R"("clips": {"Lent": {"from": "Idle"}}})");
  for (const bool is_attached : {false, true}) {
    const auto graph_with = [&](const std::string& type) {
      const std::string source =
          is_attached
              ? R"("nodes": {"rest": {"type": "rest"}, "in": {"type": "slot", "slot": "s", "input": "rest"}, )"
              : R"("clip_sets": ["set.json"], "nodes": {"in": {"type": "clip", "clip": "Lent"}, )";
      std::string text = opening + source;
      text.append(R"("out": {"input": "in", "type": ")").append(type).append(R"("}}, "output": "out"})");
      const Graph graph = must(load_graph(folder.write("graph.json", text)));
      return is_attached ? must(graph.with_clips(must(load_clip_set(set)))) : graph;
    };
    EXPECT_FALSE(graph_with("inertial").find_curve("contact/leftFoot").ok());
    Puppet puppet(graph_with("foot_lock"));
    if (is_attached) must(puppet.play("Lent"));
    const Vec3 toe = in_world(puppet.run(0.5F), "toe_l");
    EXPECT_TRUE(near(in_world(glide(puppet, left * 0.1F), "toe_l"), toe, 2e-3F)) << is_attached;
  }
}

constexpr const char* gait_lock = R"("out": {"type": "foot_lock", "input": "gait"})";

void expect_no_slide(const Walker& walker, std::initializer_list<float> speeds) {
  const Graph graph = walker.graph(gait_lock),
              unlocked = walker.graph(R"("out": {"type": "inertial", "input": "gait"})");
  for (const float speed : speeds) {
    for (const float fps : {30.0F, 60.0F, 144.0F}) {
      Puppet puppet(graph), animated(unlocked);
      SlideMeter meter(walker.toes, 0.035F);
      for (int frame = 0; frame < 3 * static_cast<int>(fps); ++frame) {
        move_by(puppet.with("speed", speed), ahead * (speed / fps), 0, 1 / fps);
        animated.with("speed", speed).step(1 / fps);
        if (frame > fps / 2) meter.add(puppet, 1 / fps);
        const auto knee = [&](const Puppet& of) {
          return knee_degrees(of, walker.hips[0], walker.knees[0], walker.ankles[0]);
        };
        ASSERT_GT(knee(puppet), std::min(knee(animated), 32.0F) / 2 - 0.2F)
            << speed << " m/s, frame " << frame;
        ASSERT_GT(puppet.at(walker.toes[0]).y, frame > fps / 2 ? -1e-4F : -0.1F);
      }
      EXPECT_LT(meter.speed(), 0.05F) << speed << " m/s at " << fps;
      // A sprinter's feet are down for a tenth of the time, as seen at 30 frames a second.
      EXPECT_GT(meter.seconds, 0.25F) << "the toes hover at " << speed << " m/s at " << fps;
    }
  }
}

TEST(LockedGait, NoToeSlidesAtAnySpeedOfTheDemosBlend) {
  expect_no_slide(demo_walker(), {0.7F, 1.4F, 2, 3, 4});
}

TEST(LockedGait, NoToeSlidesAtAnySpeedOfAWalkJogAndSprint) {
  NEED_DATA(model, library_model);
  expect_no_slide(library_walker(model), {0.5F, 1.09F, 1.5F, 2, 2.7F, 3.5F, 4.5F, 5.9F, 7, 8, 8.9F});
}

TEST(LockedGait, AFootIsNotRaisedAsItLands) {
  NEED_DATA(model, library_model);
  const Walker walker = library_walker(model);
  const Graph graph = walker.graph(gait_lock),
              unlocked = walker.graph(R"("out": {"type": "inertial", "input": "gait"})");
  int landings = 0;
  for (const float speed : {2.0F, 2.7F, 3.5F, 4.5F}) {
    Puppet puppet(graph), animated(unlocked);
    float last_lift = 0;
    bool was_held = true;
    for (int frame = 0; frame < 240; ++frame) {
      move_by(puppet.with("speed", speed), ahead * (speed * frame_time));
      const float own = animated.with("speed", speed).step(frame_time).at(walker.toes[0]).y;
      const float lift = puppet.at(walker.toes[0]).y - own;
      const bool is_held = puppet.facts().texts[walker.ankles[0]] == "planted";
      // A toe that is animated under the floor is raised onto it, and so is a heel.
      const Vec3 heel =
          animated.at(walker.ankles[0]) + rotate(animated.turn_of(walker.ankles[0]), {0, -0.104F, -0.05F});
      if (is_held && !was_held && own > 0.02F) {
        ++landings;
        EXPECT_LT(lift, std::max(last_lift, -heel.y) + 1e-3F) << speed << " m/s, frame " << frame;
      }
      was_held = is_held;
      last_lift = lift;
    }
  }
  EXPECT_GT(landings, 3);
}

TEST(LockedGait, NoToeSlidesOnABendOrAtTheWrongSpeed) {
  const Walker walker = demo_walker();
  const Graph graph = walker.graph(gait_lock);
  for (const auto& [speed, degrees] : {std::pair{1.4F, 1.5}, {1.1F, 0}, {1.7F, 0}}) {
    Puppet puppet(graph);
    SlideMeter meter(walker.toes, 0.035F);
    puppet.with("speed", 1.4F);
    for (int frame = 0; frame < 180; ++frame)
      meter.add(move_by(puppet, rotate(puppet.transform().rotation, ahead * (speed / 60)), degrees));
    EXPECT_LT(meter.speed(), 0.05F) << speed;
    EXPECT_GT(meter.seconds, 2) << speed;
  }
}

TEST(LockedGait, NoToeSlidesThroughAStopWithRootMotion) {
  const Graph graph = must(parse_graph(R"({"format": 1, "model": "hero.glb", "animations": ["moves.glb"],
      "only_clips": [], "motion_bone": "root", "parameters": {"go": true}, "output": "out",
      "clips": {"Walk_Start": {"root_motion": true}, "Walk_Stop_Left": {"root_motion": true}},
      "nodes": {"start": {"type": "clip", "clip": "Walk_Start", "loop": false},
                "stop": {"type": "clip", "clip": "Walk_Stop_Left", "loop": false},
                "move": {"type": "select", "by": "not go", "poses": ["start", "stop"], "duration": 0.2},
                "out": {"type": "foot_lock", "input": "move"}}})",
                                       "demo/stop.json"));
  for (const float seconds : {0.6F, 0.8F, 1.0F, 1.2F}) {
    Puppet puppet(graph, {.apply_root_motion = true});
    SlideMeter meter({"toe_l", "toe_r"}, 0.035F);
    puppet.run(seconds).with("go", 0.0F);
    for (int frame = 0; frame < 20; ++frame) meter.add(puppet.step(frame_time));
    EXPECT_LT(meter.metres, 0.02F) << seconds;
    EXPECT_GT(meter.seconds, 0.1F) << seconds;
  }
}

TEST(LockedGait, ToesStayFromPoseToPoseAtASlowRate) {
  const Walker walker = demo_walker();
  Puppet puppet(walker.graph(gait_lock));
  must(puppet.set_update_rate({.every = 4, .offset = 0, .interpolate = false}));
  SlideMeter meter(walker.toes, 0.035F);
  puppet.with("speed", 1.4F).step();
  for (int frame = 0; frame < 240; ++frame) {
    const Vec3 before = puppet.at("toe_l");
    if (move_by(puppet, ahead * 0.02F).at("toe_l") != before) meter.add(puppet, 4 * frame_time);
  }
  EXPECT_LT(meter.speed(), 0.05F);
  EXPECT_GT(meter.seconds, 2);
}

TEST(LockedGait, ToesStayWhileASlowRateHoldsBackRootMotion) {
  const Graph graph = must(parse_graph(R"({"format": 1, "model": "hero.glb", "animations": ["moves.glb"],
      "only_clips": [], "motion_bone": "root", "output": "out", "clips": {"Walk_Stop_Left": {"root_motion": true}},
      "nodes": {"stop": {"type": "clip", "clip": "Walk_Stop_Left", "loop": false},
                "out": {"type": "foot_lock", "input": "stop"}}})",
                                       "demo/stop.json"));
  Puppet puppet(graph, {.apply_root_motion = true});
  must(puppet.set_update_rate({.every = 4}));
  SlideMeter meter({"toe_l", "toe_r"}, 0.002F);
  puppet.step().run(8 * frame_time);
  for (int frame = 0; frame < 100; ++frame) meter.add(puppet.step(frame_time));
  // Interpolation itself moves a toe a little. The delay of three frames at 1.4 m/s would add 7 cm.
  EXPECT_LT(meter.metres, 0.035F);
  EXPECT_GT(meter.seconds, 2);
}

TEST(LockedGait, IsTheSameInACrowdAfterARollbackAndAfterAReload) {
  const Walker walker = demo_walker();
  const Graph graph = walker.graph(gait_lock);
  Crowd crowd = must(Crowd::create());
  std::vector<Character> members;
  std::vector<Puppet> alone;
  for (int i = 0; i < 7; ++i) {
    must(members.emplace_back(must(crowd.spawn(graph))).set("speed", 1 + 0.4F * static_cast<float>(i)));
    alone.emplace_back(graph).with("speed", 1 + 0.4F * static_cast<float>(i));
  }
  for (int frame = 0; frame < 90; ++frame) {
    if (frame == 20) must(alone[0].reload(walker.graph(gait_lock, R"("unused": 0)")));
    if (frame % 9 == 8) {
      const std::vector<std::byte> snapshot = snapshot_of(alone[1]);
      must(glide(alone[1], left, 0, 5).restore(snapshot));
      must(alone[1].compute_pose());
      ASSERT_EQ(alone[1].hash(), members[1].hash()) << frame;
    }
    for (std::size_t i = 0; i < members.size(); ++i)
      must(members[i].set_transform(move_by(alone[i], ahead * 0.03F, i % 2 == 0 ? 0 : 1).transform()));
    must(crowd.tick(frame_time));
    for (std::size_t i = 0; i < members.size(); ++i) ASSERT_EQ(members[i].hash(), alone[i].hash()) << frame;
  }
}

TEST(LockedGait, ABlendedRollbackThatChangesNothingMovesNoFoot) {
  const Walker walker = demo_walker();
  const Graph graph = walker.graph(gait_lock);
  Puppet rolled(graph), twin(graph);
  for (Puppet* puppet : {&rolled, &twin}) puppet->with("speed", 3.0F);
  const auto play = [](Puppet& puppet, int frame, bool replayed) {
    must(puppet.set_transform({{0, 0, 0.04 * frame}}));
    must(puppet.tick(frame_time, {.replayed = replayed}));
  };
  std::vector<std::byte> snapshot;
  for (int frame = 0; frame < 120; ++frame) {
    if (frame % 7 == 2) snapshot = snapshot_of(rolled);
    if (frame % 7 == 6) {
      must(rolled.restore(snapshot, 0.15F));
      for (int again = frame - 4; again < frame; ++again) play(rolled, again, true);
    }
    for (Puppet* puppet : {&rolled, &twin}) play(*puppet, frame, false);
    for (const std::string& toe : walker.toes)
      ASSERT_TRUE(near(rolled.at(toe), twin.at(toe), 1e-3F)) << frame;
  }
}

struct Animal {
  const char *file, *clip;
  std::vector<std::string> paws;
  std::size_t still_percent = 50;  ///< Of its contacts. A short leg under an uneven walk has to step more.
};

/// The game moves each a fifth slower than its walk covers the ground.
TEST(LockedGait, FourLegsAndFeetThatAreTheirOwnHandlesStayPut) {
  const Animal animals[] = {
      {"Fox.glb", "Walk", {"b_LeftFoot02_018", "b_RightFoot02_022", "b_LeftHand_011", "b_RightHand_08"}},
      {"Mesh2Motion_Fox.glb",
       "Walk",
       {"Back_Leg_Foot_L", "Back_Leg_Foot_R", "Front_Leg_Foot_L", "Front_Leg_Foot_R"}},
      {"Quaternius_Wolf.glb",
       "AnimalArmature|Walk",
       {"IKBackLeg.L", "IKBackLeg.R", "IKFrontLeg.L", "IKFrontLeg.R"}},
      {"Platformer_Character.gltf", "Walk", {"Foot.L", "Foot.R"}, 33}};
  const std::string contacts[] = {"contact/leftFoot", "contact/rightFoot", "contact/leftHand",
                                  "contact/rightHand"};
  for (const Animal& animal : animals) {
    NEED_DATA(model, std::string("characters/") + animal.file);
    const Graph graph = must(parse_graph(
        R"({"format": 1, "output": "out", "model": ")" + model + R"(", "only_clips": [")" + animal.clip +
            R"("], "parameters": {"w": 1}, "nodes": {"out": {"type": "foot_lock", "input": "walk", "weight": "w"},
           "walk": {"type": "clip", "clip": ")" +
            animal.clip + R"("}}})",
        "animal.json"));
    // The speed that each paw stays under for that share of the time in which its contact curve is 1.
    const auto speeds = [&](float weight, float pace) {
      Puppet puppet(graph);
      std::vector<std::vector<float>> seen(animal.paws.size());
      std::vector<Vec3> last(animal.paws.size());
      for (int frame = 0; frame < 180; ++frame) {
        move_by(puppet.with("w", weight), graph.skeleton().forward() * (pace / 60));
        for (std::size_t i = 0; i < last.size(); ++i) {
          const Vec3 now = in_world(puppet, animal.paws[i]), before = std::exchange(last[i], now);
          if (puppet.curve(contacts[i]) == 1) seen[i].push_back(along_ground(now - before) * 60);
        }
      }
      std::vector<float> medians;
      for (std::vector<float>& paw : seen) {
        std::ranges::sort(paw);
        medians.push_back(paw.at(paw.size() * (weight > 0 ? animal.still_percent : 50) / 100));
      }
      return medians;
    };
    const float pace = speeds(0, 0)[0];
    for (const float speed : speeds(0, 0.8F * pace)) EXPECT_GT(speed, 0.05F * pace) << animal.file;
    for (const float speed : speeds(1, 0.8F * pace)) EXPECT_LT(speed, 0.01F * pace) << animal.file;
  }
}

}  // namespace
}  // namespace lissom::test
