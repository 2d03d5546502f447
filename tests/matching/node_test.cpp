// A `motion_matching` node among others, and under rollback, reload and packing.
#include <algorithm>

#include "matching/performer.hpp"

namespace lissom::test {
namespace {

const std::string locked_feet = R"("out": {"type": "foot_lock", "input": "match"})";

/// Another direction and speed every 0.7 s.
void steer(Performer& performer, int frame) {
  const int turn = frame / 21;
  performer.wish(rotate(test::turn({0, 1, 0}, turn * 131), {0, 0, 1.3F * static_cast<float>(turn * 3 % 4)}));
}

TEST(MatchingNode, AServerWithoutPosesAndASlowUpdateRateMakeTheSameChoices) {
  const Graph graph = must(MatchingGraph{.nodes = locked_feet}.load());
  Performer client(graph), server(graph), slow(graph);
  must(slow.set_update_rate({.every = 4, .interpolate = false}));
  for (int frame = 0; frame < 200; ++frame) {
    for (Performer* one : {&client, &server, &slow}) {
      steer(*one, frame);
      must(one->tick(1.0F / 30, {.poses = one != &server}));
    }
    ASSERT_EQ(server.transform().position, client.transform().position) << frame;
    ASSERT_EQ(server.trace().numbers, client.trace().numbers) << frame;
    ASSERT_EQ(slow.trace().numbers["jumps"], client.trace().numbers["jumps"]) << frame;
  }
  EXPECT_GT(client.trace().numbers["jumps"], 8);
}

TEST(MatchingNode, APackHoldsTheIndexAndASnapshotReplaysExactlyOnIt) {
  const Graph graph = must(MatchingGraph{.nodes = locked_feet}.load());
  const std::vector<std::byte> pack = make_pack(graph);
  // The takes have 2,000 frames, each with a mirror image and 27 features of two bytes.
  EXPECT_GT(pack.size(), make_pack(graph.clip_sets()[0]).size() + 2 * 2000 * 27 * 2);
  Performer original(graph), restored(must(Graph::load_pack(pack)));
  std::size_t smallest = SIZE_MAX;
  for (int frame = 0; frame < 150; ++frame) {
    if (frame % 23 == 0) must(restored.wish({1, 0, 0}).run(0.3F).restore(original.snapshot()));
    for (Performer* one : {&original, &restored}) steer(*one, frame);
    ASSERT_EQ(restored.run(1.0F / 30).hash(), original.run(1.0F / 30).hash()) << frame;
    smallest = std::min(smallest, original.snapshot_size());
  }
  EXPECT_LT(smallest, 1500U);
}

TEST(MatchingNode, JumpsAreSmoothEvenWhenTheyInterruptEachOther) {
  const auto worst_jolt = [](const std::string& keys) {
    Performer performer(MatchingGraph{all_takes + keys});
    performer.fps = 120;
    std::vector<Vec3> hand;
    for (int turn = 0; turn < 24; ++turn) {
      performer.wish(rotate(test::turn({0, 1, 0}, turn * 131), {0, 0, turn % 3 == 0 ? 0.0F : 4.0F}));
      performer.run(0.2F, [&] { hand.push_back(performer.in_world("hand_l")); });
    }
    EXPECT_GT(performer.trace().numbers["jumps"], 12);
    float worst = 0;
    for (std::size_t i = 2; i < hand.size(); ++i)
      worst = std::max(worst, length(hand[i] - hand[i - 1] * 2 + hand[i - 2]));
    return worst;
  };
  EXPECT_LT(worst_jolt(""), 0.025F);
  EXPECT_GT(worst_jolt(R"(, "duration": 0)"), 0.1F);
}

TEST(MatchingNode, AFootWithContactIsTheStillOneInMirroredFramesToo) {
  Performer performer(
      MatchingGraph{R"("clips": ["Take_Walk_Turns"], "velocity": "velocity", "duration": 0)"});
  int checked[2] = {}, agreed[2] = {};
  Vec3 last[2];
  float last_stance = 0;
  double last_jumps = 0;
  for (int turn = 0; turn < 8; ++turn) {
    performer.wish(rotate(test::turn({0, 1, 0}, 90 * (turn % 4 < 2 ? turn % 4 : 4 - turn % 4)), {0, 0, 1.4F}))
        .run(1.5F, [&] {
          const Vec3 now[] = {performer.in_world("toe_l"), performer.in_world("toe_r")};
          const float left = performer.curve("contact/leftFoot"),
                      right = performer.curve("contact/rightFoot");
          // In the frame in which a foot lands or lifts, both have moved.
          const float stance = left * right == 0 && left + right == 1 ? left - right : 0;
          const double jumps = performer.trace().numbers["jumps"];
          const bool has_jumped = std::exchange(last_jumps, jumps) != jumps;
          if (std::exchange(last_stance, stance) == stance && stance != 0 && !has_jumped) {
            const auto side = static_cast<int>(performer.trace().numbers["mirrored"]);
            ++checked[side];
            agreed[side] += (length(now[0] - last[0]) < length(now[1] - last[1])) == (left == 1) ? 1 : 0;
          }
          std::copy_n(now, 2, last);
        });
  }
  for (const int side : {0, 1}) {
    EXPECT_GT(checked[side], 15);
    EXPECT_GT(agreed[side], checked[side] * 95 / 100);
  }
}

TEST(MatchingNode, LeavesTheBonesAboveTheHipsAtRestSoThatItBlendsWithAnyClip) {
  Performer performer(MatchingGraph{.nodes = R"("walk": {"type": "clip", "clip": "Walk"},
                                                "out": {"type": "blend", "a": "match", "b": "walk", "weight": 0.5})"});
  performer.wish({0, 0, 1.4F}).run(3, [&] {
    ASSERT_TRUE(near(performer.in_model("root"), {}));
    ASSERT_TRUE(near(performer.in_model("hips") * Vec3{1, 0, 1}, {}, 0.1F));
  });
}

TEST(MatchingNode, PlaysShortCyclesAndClipsWhoseRootMotionIsTakenOut) {
  Performer performer(
      MatchingGraph{.match = R"("clips": ["Take_Stand", "*_Forward"], "velocity": "velocity")",
                    .more = R"("clips": {"Run_Forward": {"root_motion": true}})"});
  for (const Vec3 wanted : {Vec3{0, 0, 4}, Vec3{1.4F, 0, 0}})
    EXPECT_TRUE(near(performer.wish(wanted).run(1.5F).velocity_over(2), wanted, 0.1F));
}

TEST(MatchingNode, FiresTheEventsOfWhatItPlaysAndEndsTheirSpansOnAJump) {
  Performer performer(MatchingGraph{
      .match = walking_takes,
      .more = R"("clips": {"Take_Walk": {"events": [{"name": "stride", "at": 1.3, "until": 4.2}]}})"});
  int open = 0, begun = 0;
  const auto listen = [&] {
    for (const Event& event : performer.events()) {
      open += event.phase == EventPhase::begin ? 1 : -1;
      begun += event.phase == EventPhase::begin ? 1 : 0;
    }
    Trace trace = performer.trace();
    EXPECT_EQ(open == 1, trace.texts["clip"] == "Take_Walk" && trace.numbers["time"] >= 1.3 &&
                             trace.numbers["time"] < 4.2);
  };
  performer.wish({0, 0, 1.4F}).run(3, listen).wish({}).run(2, listen);
  EXPECT_GT(begun, 0);
  EXPECT_EQ(open, 0);
}

TEST(MatchingNode, LeadsASyncGroupByItsFootfalls) {
  // The pose is the follower's, so its feet show whether it keeps step.
  const std::string follower =
      R"("walk": {"type": "clip", "clip": "Walk", "sync": "feet", "role": "follower", "start": 0.4},
      "out": {"type": "layered_blend", "base": "match", "layers": [{"pose": "walk", "weight": "flag", "filters": [{"bone": "hips"}]}]})";
  const Graph graph = must(
      MatchingGraph{all_takes + R"(, "sync": "feet")", follower, R"("clips": {"Walk": {"markers": "auto"}})"}
          .load());
  Performer leader(graph), led(graph);
  must(led.set("flag", 1));
  int in_step = 0, frames = 0;
  for (int frame = 0; frame < 300; ++frame) {
    const auto lead = [&](Performer& one) {
      one.wish(rotate(turn({0, 1, 0}, frame / 60 % 2 * 70), {0, 0, 1.4F})).run(1.0F / 30);
      return one.in_model("foot_l").z - one.in_model("foot_r").z;
    };
    const float own = lead(leader), other = lead(led);
    if (frame < 45 || std::fabs(own) < 0.2F) continue;
    ++frames;
    in_step += own * other > 0 ? 1 : 0;
  }
  EXPECT_GT(frames, 100);
  // Out of step it would be about half. Steps in a turn are not all like those of the straight walk.
  EXPECT_GT(in_step, frames * 85 / 100);
}

TEST(MatchingNode, PicksUpFromThePoseThatAMontageEndsIn) {
  for (const std::string keeps_running : {"false", "true"}) {
    const Graph graph = must(MatchingGraph{
        .nodes = R"("out": {"type": "slot", "slot": "body", "input": "match", "keep_running": )" +
                 keeps_running + "}",
        .more = R"("clips": {"Run_Forward": {"root_motion": true}})"}
                                 .load());
    for (const float seconds : {0.2F, 0.3F, 0.55F}) {
      Performer performer(graph);
      must(performer.play("Run_Forward", {.blend_in = 0, .blend_out = 0}));
      performer.wish({0, 0, 4}).run(seconds);
      const Vec3 before[] = {performer.in_model("foot_l"), performer.in_model("foot_r")};
      must(performer.stop("Run_Forward", 0));
      must(performer.tick(1e-3F));
      EXPECT_EQ(performer.trace().texts["cause"], "montage");
      EXPECT_TRUE(near(performer.in_model("foot_l"), before[0], 0.15F)) << seconds;
      EXPECT_TRUE(near(performer.in_model("foot_r"), before[1], 0.15F)) << seconds;
      EXPECT_NEAR(performer.velocity_over(0.2F).z, 4, 0.4F);
    }
  }
}

TEST(MatchingNode, DoesNotPickUpFromAMontageThatNeverHidIt) {
  Performer performer(MatchingGraph{walking_takes, R"("walk": {"type": "clip", "clip": "Walk"},
      "move": {"type": "blend", "a": "walk", "b": "match", "weight": "flag"},
      "arms": {"type": "slot", "slot": "arms", "input": "walk"},
      "out": {"type": "blend", "a": "move", "b": "arms", "weight": 0.5})"});
  must(performer.play("Run_Forward", {.blend_in = 0}));
  must(performer.run(0.1F).set("flag", 1));
  EXPECT_EQ(performer.run(1.0F / 30).trace().texts["cause"], "start");
}

TEST(MatchingNode, PlaysOnFromTheSameFrameAfterAnEdit) {
  Performer performer(MatchingGraph{walking_takes});
  Trace before = performer.wish({0, 0, 1.4F}).run(2).trace();
  const Vec3 foot = performer.in_model("foot_l");
  must(performer.reload(
      must(MatchingGraph{R"("clips": ["Take_Run", "Take_Walk"], "velocity": "velocity", "halflife": 0.3)"}
               .load())));
  must(performer.tick(0));
  EXPECT_EQ(performer.trace().texts["clip"], before.texts["clip"]);
  EXPECT_EQ(performer.trace().numbers["time"], before.numbers["time"]);
  EXPECT_TRUE(near(performer.in_model("foot_l"), foot, 0.01F));
}

}  // namespace
}  // namespace lissom::test
