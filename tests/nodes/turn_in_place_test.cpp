#include "nodes/walking.hpp"

namespace lissom::test {
namespace {

constexpr float sixtieth = 1.0F / 60;

class TurnInPlace : public OnEveryRig {
 protected:
  TurnInPlace() {
    body.add_clip("Idle", 1, {});
    for (const int degrees : {90, 180, -90, -180}) {
      std::vector<Quat> turns;
      for (int i = 0; i <= 4; ++i) turns.push_back(turn(up, degrees * i / 4.0));
      body.add_clip(std::to_string(degrees), 1, {{"root", turns, {}}});
    }
  }

  Result<Graph> turning(const std::string& keys = "",
                        const std::string& turns = R"("90", "180", "-90", "-180")") const {
    return graph_of(body,
                    R"("idle": {"type": "clip", "clip": "Idle"},
                       "out": {"type": "turn_in_place", "input": "idle", "when": "stands", "turns": [)" +
                        turns + "]" + keys + "}",
                    R"("parameters": {"stands": true, "yaw": 0}, "lods": [["toe_l"]],
                       "clips": {"90": {"root_motion": true}, "180": {"root_motion": true},
                                 "-90": {"root_motion": true}, "-180": {"root_motion": true}})");
  }
  static Puppet& face(Puppet& puppet, double degrees) {
    must(puppet.set_transform({.rotation = turn(up, degrees)}));
    return puppet;
  }
  /// The body's, in the world.
  static Quat heading(const Puppet& puppet) { return puppet.transform().rotation * puppet.turn_of("hips"); }
  static double lag(const Puppet& puppet) { return puppet.facts().numbers["lag"]; }
};
ON_EVERY_RIG(TurnInPlace);

TEST_P(TurnInPlace, FeetStayInTheWorldWhileTheLagIsUnderTheThreshold) {
  Puppet puppet(must(turning(R"(, "curve": "lag")")));
  face(puppet, 170).step();
  const Vec3 toe = rotate(turn(up, 170), puppet.at("toe_l"));
  for (int degrees = 171; degrees <= 210; ++degrees) {
    face(puppet, degrees).step(sixtieth);
    ASSERT_TRUE(near(rotate(turn(up, degrees), puppet.at("toe_l")), toe, 1e-4F));
  }
  EXPECT_NEAR(puppet.run(1).curve("lag"), 40, 1e-2);
}

TEST_P(TurnInPlace, FeetStayInTheWorldUnderAMirror) {
  Puppet puppet(body, R"("idle": {"type": "clip", "clip": "Idle"}, "out": {"type": "mirror", "input": "turn"},
                         "turn": {"type": "turn_in_place", "input": "idle", "turns": ["90", "-90"]})",
                R"("clips": {"90": {"root_motion": true}, "-90": {"root_motion": true}})");
  const Vec3 toe = puppet.at("toe_l");
  for (int degrees = 1; degrees <= 30; ++degrees) face(puppet, degrees).step(sixtieth);
  EXPECT_TRUE(near(rotate(turn(up, 30), puppet.at("toe_l")), toe, 1e-3F));
}

TEST_P(TurnInPlace, TheNearestClipCatchesUpAndTheGameGetsNoRootMotion) {
  const Graph graph = must(turning());
  for (const auto& [to, ends] : {std::pair{80, 90}, {-100, -90}, {170, 180}, {-150, -180}}) {
    for (const float fps : {20.0F, 120.0F}) {
      Puppet puppet(graph);
      face(puppet.step(), to).run(0.1F, fps);
      EXPECT_TRUE(near(heading(puppet), Quat{}));
      EXPECT_TRUE(near(heading(puppet.run(1.5F, fps)), turn(up, ends))) << to;
      EXPECT_TRUE(puppet.facts().shares.empty());
      EXPECT_EQ(puppet.travelled.rotation, Quat{});
    }
  }
}

TEST_P(TurnInPlace, StretchEndsATurnWithNoLag) {
  Puppet puppet(must(turning(R"(, "stretch": 0.25, "yaw": "yaw")")));
  EXPECT_NEAR(lag(puppet.step().with("yaw", 110.0F).run(1.5F)), 0, 1e-2);
}

TEST_P(TurnInPlace, AClipThatIsFarTooLongDoesNotTurnToAndFro) {
  Puppet puppet(must(turning("", R"("180", "-180")")));
  const double left = lag(face(puppet.step(), 60).run(1.5F));
  EXPECT_LT(std::fabs(left), 50);
  EXPECT_EQ(lag(puppet.run(0.5F)), left);
}

TEST_P(TurnInPlace, TheLagKeepsItsBoundThroughASpinAndAReversal) {
  Puppet puppet(must(turning(R"(, "max_lag": 100)")));
  double yaw = 0, most = 0;
  for (int i = 0; i < 200; ++i) {
    const Quat before = heading(puppet.step());
    face(puppet, yaw += i < 100 ? 5 : -5).step(sixtieth);
    most = std::max(most, std::fabs(lag(puppet)));
    ASSERT_TRUE(near(heading(puppet), before, 5.1F)) << i;
  }
  EXPECT_NEAR(most, 100, 1.6);
  EXPECT_LE(most, 100.001);
  EXPECT_LE(std::fabs(lag(puppet.run(3))), 50);
}

TEST_P(TurnInPlace, WalkingOffEndsTheLagAndATeleportMakesNone) {
  Puppet puppet(must(turning()));
  const double before = lag(face(puppet.step(), 120).run(0.4F));
  EXPECT_NEAR(lag(puppet.with("stands", false).run(0.25F)), before / 10, 0.1);
  must(puppet.with("stands", true).teleport({.rotation = turn(up, -30)}));
  EXPECT_TRUE(near(heading(puppet.run(0.1F)), turn(up, -30)));
}

TEST_P(TurnInPlace, ServersSlowRatesLodsSnapshotsAndEditsAgree) {
  const Graph graph = must(turning(R"(, "max_lod": 0)"));
  Puppet client(graph), server(graph), slow(graph), far(graph), off(graph), restored(graph), edited(graph);
  must(slow.set_update_rate({.every = 4}));
  far.set_lod(1);
  off.set_root_motion_mode(RootMotionMode::off);
  for (int i = 0; i < 80; ++i) {
    for (Puppet* puppet : {&client, &server, &slow, &far, &off, &restored, &edited}) {
      if (i == 1) must(puppet->teleport({}));
      must(face(*puppet, i < 12 ? 0 : 100).tick(sixtieth, {.poses = puppet != &server}));
    }
    if (i != 40) continue;
    restored.run(0.3F);
    must(restored.restore(snapshot_of(server)));
    must(edited.reload(must(turning(R"(, "threshold": 45)", R"("-90", "90")"))));
    EXPECT_TRUE(near(heading(off), heading(client)));
  }
  EXPECT_NEAR(lag(client), 100 - 90 * (80 - 20) / 60.0, 1e-2);
  for (const Puppet* other : {&server, &far, &restored, &edited}) EXPECT_EQ(lag(*other), lag(client));
  EXPECT_NEAR(lag(slow.run(0.5F)), 10, 1e-2);
  EXPECT_TRUE(near(far.turn_of("hips"), Quat{}));
}

TEST(ReversedTurn, RetracesItsStepsAndDoesNotSlide) {
  const Graph graph = must(parse_graph(R"({"format": 1, "model": "hero.glb", "animations": ["moves.glb"],
      "only_clips": ["Idle"], "motion_bone": "root", "output": "out",
      "clips": {"Turn_Left_90": {"root_motion": true}, "Turn_Left_180": {"root_motion": true},
                "Turn_Right_90": {"root_motion": true}, "Turn_Right_180": {"root_motion": true}},
      "nodes": {"idle": {"type": "clip", "clip": "Idle"}, "out": {"type": "turn_in_place", "input": "idle",
                "turns": ["Turn_Left_90", "Turn_Left_180", "Turn_Right_90", "Turn_Right_180"]}}})",
                                       "demo/turn.json"));
  for (const auto& [first, second] : {std::pair{90, 0}, {90, -90}, {170, 0}, {170, 90}, {-90, 60}}) {
    for (const int reversal : {12, 20, 30, 40, 50}) {
      Puppet puppet(graph);
      SlideMeter meter({"toe_l", "toe_r"}, 0.003F);
      puppet.step();
      for (int frame = 0; frame < 240; ++frame)
        meter.add(move_by(puppet, {}, frame == 0 ? first : frame == reversal ? second - first : 0));
      EXPECT_LT(meter.metres, 0.1F) << first << " to " << second << " at frame " << reversal;
      EXPECT_LT(std::fabs(puppet.facts().numbers["lag"]), 50);
      EXPECT_TRUE(puppet.facts().shares.empty());
    }
  }
}

TEST_P(TurnInPlace, NamesAClipThatDoesNotTurn) {
  EXPECT_TRUE(fails_with(turning("", R"("Idle")"), R"(clip "Idle" needs "root_motion": true)"));
  EXPECT_TRUE(fails_with(turning(R"(, "max_lag": 40)"), R"(above "threshold")"));
}

}  // namespace
}  // namespace lissom::test
