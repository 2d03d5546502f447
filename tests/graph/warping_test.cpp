#include <fmt/format.h>

#include "support/rig.hpp"

namespace lissom::test {
namespace {

/// Lunge goes 1.2 m in half a second and then 0.3 m. Vault rises 1 m, and then goes 1 m over. Arc turns 90
/// degrees as it goes. Late stands for half a second first. Reach stays in place, and lifts the arm.
Rig warp_rig() {
  Rig rig;
  rig.walks("Lunge", {{}, {0, 0, 1.2F}, {0, 0, 1.5F}}).walks("Walk", {{}, {0, 0, 1.5F}});
  rig.walks("Vault", {{}, {0, 1, 0.5F}, {0, 1, 1.5F}}).turns("Vault", "arm", 0, 90);
  rig.walks("Arc", {{}, {0.2F, 0, 0.8F}, {1, 0, 1}}).turns("Arc", "root", 0, 90, 1, y_axis);
  rig.walks("Late", {{}, {}, {0, 0, 1}}).turns("Reach", "arm", 0, 90);
  return rig;
}

/// The montage "m" has `keys`. With `walking`, the slot's input has root motion of its own.
std::string warp_graph(const std::string& keys) {
  return R"("parameters": {"goal": [0, 0, 0], "ledge": [0, 0, 0], "aim": [0, 0, 0], "walking": 0, "left": false},
    "motion_bone": "root", "clips": {"Lunge": {"root_motion": true}, "Walk": {"root_motion": true},
      "Late": {"root_motion": true}, "Arc": {"root_motion": true}, "Vault": {"root_motion": {"vertical": true}}},
    "montages": {"m": {"slot": "s", )" +
         keys + R"(}}, "output": "out", "nodes": {"walk": {"type": "clip", "clip": "Walk", "rate": "walking"},
      "slot": {"type": "slot", "slot": "s", "input": "walk"},
      "out": {"type": "mirror", "input": "slot", "when": "left"}})";
}

const std::string lunge_keys =
    R"("clip": "Lunge", "warps": [{"at": 0.1, "target": "goal", "facing": "aim"}])";

Character warper(const Graph& graph, Vec3 goal, const PlayOptions& options = {}) {
  Character character = must(Character::create(graph, {.apply_root_motion = true}));
  must(character.set("goal", goal));
  must(character.play("m", options));
  return character;
}
Character warper(const std::string& keys, Vec3 goal, const PlayOptions& options = {}) {
  return warper(warp_rig().graph(warp_graph(keys)), goal, options);
}

Vec3 place_of(const WorldTransform& transform) {
  const auto [x, y, z] = transform.position;
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}
Vec3 place_of(const Character& character) { return place_of(character.transform()); }

Vec3 hand_of(const Character& character) {
  const WorldTransform& transform = character.transform();
  return place_of(character) +
         rotate(transform.rotation, column(matrix(character, "hand"), 3) * transform.scale);
}

void play_for(Character& character, float seconds, float fps = 60) {
  run(character, static_cast<int>(std::lround(seconds * fps)), 1 / fps);
}

constexpr Vec3 far_goal{2, 0.4F, 3};
constexpr float tight = 1e-4F;

TEST(MotionWarping, ArrivesAtAnyFrameRateAndPlayRateThoughTheMontageBlendsInAndOut) {
  for (const std::string clip : {"Lunge", "Arc", "Reach"}) {
    const Graph graph = warp_rig().graph(
        warp_graph(R"("warps": [{"at": 0.1, "target": "goal", "facing": "aim"}], "clip": ")" + clip + '"'));
    for (const float fps : {20.0F, 47.0F, 240.0F}) {
      for (const float rate : {1.0F, 0.7F, 3.0F}) {
        Character character = warper(graph, far_goal, {.rate = rate});
        must(character.set("aim", Vec3{-2, 0, 0}));
        play_for(character, 1.5F, fps);
        EXPECT_TRUE(near(place_of(character), far_goal, tight)) << clip << fps << " " << rate;
        EXPECT_TRUE(near(character.transform().rotation, turn(y_axis, -90))) << clip << fps << " " << rate;
      }
    }
  }
}

TEST(MotionWarping, StretchesTheClipsOwnPaceAlongAStraightLine) {
  Character character =
      warper(R"("clip": "Lunge", "blend_in": 0, "blend_out": 0, "warps": [{"target": "goal"}])", {3, 0, 0});
  play_for(character, 0.5F);
  EXPECT_TRUE(near(place_of(character), {3 * 1.2F / 1.5F, 0, 0}));
  EXPECT_TRUE(near(character.transform().rotation, Quat{}));
}

TEST(MotionWarping, StandsStillWhileTheClipDoes) {
  Character character = warper(R"("clip": "Late", "warps": [{"target": "goal"}])", {1, 0.5F, 2});
  play_for(character, 0.5F);
  EXPECT_TRUE(near(place_of(character), {}));
}

TEST(MotionWarping, AClipInPlaceEasesFromRestToRest) {
  Character character = warper(R"("clip": "Reach", "blend_in": 0, "warps": [{"target": "goal"}])", {0, 0, 2});
  play_for(character, 0.25F);
  EXPECT_TRUE(near(place_of(character), {0, 0, 2 * 0.25F * 0.25F * (3 - 2 * 0.25F)}));
}

TEST(MotionWarping, TakesOverFromAWalkWithoutAJerkAndStillArrives) {
  Character character = warper(R"("clip": "Walk", "warps": [{"target": "goal"}])", {0, 0, 3});
  must(character.set("walking", 1));
  float speed = 1.5F;
  for (int i = 0; i < 60; ++i) {
    run(character, 1);
    const float now = character.root_motion().translation.z / frame;
    EXPECT_NEAR(now, std::exchange(speed, now), 0.35F) << i;
  }
  EXPECT_TRUE(near(place_of(character), {0, 0, 3}, tight));
}

TEST(MotionWarping, SpeedDoesNotJumpAtAWindowsEdges) {
  for (const std::string at : {"0.1", "0.3"}) {
    Character character = warper(R"("clip": "Walk", "blend_out": 0, "warps": [{"until": 0.8, "target": "goal",
        "facing": [1, 0, 1], "at": )" +
                                     at + "}]",
                                 {0.5F, 0.3F, 2});
    Vec3 velocity;
    for (int i = 0; i < 230; ++i) {
      const Vec3 before = place_of(character);
      run(character, 1, 1.0F / 240);
      const Vec3 now = (place_of(character) - before) * 240;
      // At an even pace, the miss of 1 m would add 2 m/s in one frame. Eased, it adds about 3 m/s over 18
      // samples of the window, and the steepest has 1.5 times the mean.
      EXPECT_LT(length(now - std::exchange(velocity, now)), 0.35F) << at << " " << i;
      if (i == 191) {
        EXPECT_TRUE(near(place_of(character), {0.5F, 0.3F, 2}, tight));
      }
    }
  }
}

TEST(MotionWarping, SpeedDoesNotJumpWhereAWindowClosesInABlend) {
  constexpr float fps = 240;
  constexpr Vec3 goal{0.3F, 0.1F, 1.8F};
  for (const std::string clip : {"Walk", "Arc", "Reach"}) {
    for (const std::string until : {"0.85", "0.95", "1"}) {
      const Graph graph = warp_rig().graph(warp_graph(
          fmt::format(R"("warps": [{{"target": "goal", "facing": [1, 0, 1], "until": {}}}], "clip": "{}")",
                      until, clip)));
      for (const float walking : {0.0F, 1.0F}) {
        SCOPED_TRACE(testing::Message() << clip << " " << until << " " << walking);
        Character character = warper(graph, goal);
        must(character.set("walking", walking));
        play_for(character, 0.75F, fps);
        for (int i = 181; i <= 260; ++i) {
          const RootMotion before = character.root_motion();
          run(character, 1, 1 / fps);
          // To drop the walk's 1.5 m/s in one frame is four times too much, and so is the arc's turn.
          EXPECT_LT(length(character.root_motion().translation - before.translation) * fps, 0.375F) << i;
          EXPECT_NEAR(character.root_motion().yaw * fps, before.yaw * fps, math::pi / 8) << i;
        }
        for (const float other_fps : {20.0F, 60.0F, 240.0F}) {
          Character other = warper(graph, goal);
          must(other.set("walking", walking));
          play_for(other, std::stof(until), other_fps);
          EXPECT_TRUE(near(place_of(other), goal, tight)) << other_fps;
          EXPECT_TRUE(near(other.transform().rotation, turn(y_axis, 45))) << other_fps;
        }
      }
    }
  }
}

TEST(MotionWarping, TheRestOfTheClipPlaysAsAuthored) {
  for (const float fps : {21.0F, 60.0F}) {
    Character character = warper(
        R"("clip": "Lunge", "blend_out": 0, "warps": [{"until": 0.5, "target": "goal", "facing": [1, 0, 0]}])",
        far_goal);
    play_for(character, 1.2F, fps);
    EXPECT_TRUE(near(place_of(character), far_goal + Vec3{0.3F, 0, 0}, tight)) << fps;
  }
}

TEST(MotionWarping, LeadsATargetThatMovesSteadily) {
  Character character =
      warper(R"("clip": "Walk", "blend_in": 0, "blend_out": 0, "warps": [{"target": "goal"}])", {});
  for (int i = 1; i <= 60; ++i) {
    must(character.set("goal", Vec3{2 * frame * static_cast<float>(i), 0, 1.5F}));
    run(character, 1);
    // Chasing where it is would end at four times its speed.
    EXPECT_LT(character.root_motion().translation.x / frame, 2.1F) << i;
  }
  EXPECT_TRUE(near(place_of(character), {2, 0, 1.5F}, tight));
}

TEST(MotionWarping, SpreadsAJumpOfTheTargetOverWhatIsLeft) {
  Character character =
      warper(R"("clip": "Walk", "blend_out": 0, "warps": [{"target": "goal"}])", {0, 0, 1.5F});
  play_for(character, 0.5F);
  must(character.set("goal", Vec3{1, 0, 1.5F}));
  for (int i = 0; i < 30; ++i) {
    run(character, 1);
    EXPECT_NEAR(character.root_motion().translation.x, 1.0F / 30, 1e-3F) << i;
  }
}

TEST(MotionWarping, ArrivesAtASlowUpdateRateAndOutOfSight) {
  const Graph graph = warp_rig().graph(warp_graph(lunge_keys));
  for (const int way : {0, 1, 2, 3}) {
    Character character = must(Character::create(graph, {.apply_root_motion = true}));
    must(character.set_update_rate({.every = way == 2 ? 1 : 7, .offset = 0, .interpolate = way != 1}));
    must(character.set("walking", 1));
    run(character, 18);
    character.set_out_of_sight(OutOfSight::montages_only);
    character.set_visible(way < 2);
    must(character.set("walking", 0));
    must(character.set("goal", far_goal));
    must(character.set("aim", x_axis));
    must(character.play("m"));
    play_for(character, 1.5F);
    EXPECT_TRUE(near(place_of(character), far_goal, tight)) << way;
    EXPECT_TRUE(near(character.transform().rotation, turn(y_axis, 90))) << way;
  }
}

TEST(MotionWarping, AServerThatAppliesTheMotionItselfHasTheSameBits) {
  const Graph graph = warp_rig().graph(warp_graph(lunge_keys));
  Character client = warper(graph, far_goal), server = must(Character::create(graph));
  must(server.set("goal", far_goal));
  must(server.play("m"));
  for (int i = 0; i < 65; ++i) {
    run(client, 1);
    must(server.tick(frame, {.poses = false}));
    must(server.set_transform(moved(server.transform(), server.root_motion())));
    ASSERT_EQ(server.transform().position, client.transform().position) << i;
  }
}

TEST(MotionWarping, ResumesExactlyFromASnapshotOrAReloadInMidWindow) {
  const std::string keys =
      R"("clip": "Lunge", "warps": [{"target": "goal", "face_target": true, "max_stretch": 2}])";
  const Graph graph = warp_rig().graph(warp_graph(keys));
  Character original = warper(graph, {}), reloaded = warper(graph, {}), restored = warper(graph, {});
  for (int i = 0; i < 65; ++i) {
    if (i == 20) {
      must(restored.restore(snapshot(original)));
      must(reloaded.reload(warp_rig().graph(R"("curves": {"extra": 0}, )" + warp_graph(keys))));
    }
    for (Character* character : {&original, &reloaded, &restored}) {
      must(character->set("goal", far_goal + x_axis * (frame * static_cast<float>(i))));
      run(*character, i < 20 && character == &restored ? 0 : 1);
    }
    if (i < 20) continue;
    ASSERT_EQ(restored.hash(), original.hash()) << i;
    ASSERT_EQ(reloaded.transform().position, original.transform().position) << i;
  }
}

TEST(MotionWarping, AReloadMayAddTheWarpToAMontageThatIsPlaying) {
  Character character = warper(R"("clip": "Lunge")", far_goal);
  play_for(character, 0.3F);
  must(character.reload(warp_rig().graph(warp_graph(lunge_keys))));
  play_for(character, 1);
  EXPECT_TRUE(near(place_of(character), far_goal, tight));
}

const std::string vault_keys = R"("clip": "Vault", "warps": [{"until": 0.5, "target": "ledge", "bone": "hand",
    "facing": [0, 0, 1]}, {"at": 0.5, "target": "goal"}])";

TEST(MotionWarping, AVaultPutsTheHandOnLedgesOfAnyHeightAndThenGoesOver) {
  const Graph graph = warp_rig().graph(warp_graph(vault_keys));
  for (const float height : {1.8F, 2.6F, 3.5F}) {
    for (const Vec3 scale : {Vec3{1, 1, 1}, Vec3{0.5F, 0.5F, 0.5F}, Vec3{-1, 1, 1}, Vec3{2, 0.8F, 1.3F}}) {
      const Vec3 ledge{100.5F, height, 1}, over{100, height - 1.5F, 2.5F};
      Character character = warper(graph, over);
      must(character.set_transform({{100, 0, 0}, turn(y_axis, 25), scale}));
      must(character.set("ledge", ledge));
      play_for(character, 0.5F, 30);
      EXPECT_TRUE(near(hand_of(character), ledge, 2e-4F)) << height << " " << scale.x;
      EXPECT_TRUE(near(character.transform().rotation, Quat{})) << scale.x;
      play_for(character, 0.6F, 30);
      EXPECT_TRUE(near(place_of(character), over, tight)) << height << " " << scale.x;
    }
  }
}

TEST(MotionWarping, AClipThatTravelsGetsRootMotionUnlessItsSettingsDecide) {
  const auto authored = [](const std::string& clips, const std::string& edits) {
    const Graph graph = warp_rig().graph(R"("motion_bone": "root", "clips": {)" + edits + R"(},
        "montages": {"m": {"slot": "s", "warps": [{"target": [0, 0, 3]}], )" +
                                         clips + R"(}}, "output": "out",
        "nodes": {"rest": {"type": "rest"}, "out": {"type": "slot", "slot": "s", "input": "rest"}})");
    return must(must(Character::create(graph)).remaining_motion("m", {.warped = false})).translation;
  };
  EXPECT_TRUE(near(authored(R"("clip": "Lunge")", ""), {0, 0, 1.5F}));
  EXPECT_TRUE(near(authored(R"("clips": ["Reach", {"clip": "Vault"}])", ""), {0, 1, 1.5F}));
  EXPECT_TRUE(near(authored(R"("clip": "Lunge")", R"("Lunge": {"range": [0, 0.5]})"), {0, 0, 1.2F}));
  EXPECT_TRUE(near(authored(R"("clip": "Lunge")", R"("Lunge": {"root_motion": false})"), {}));
}

TEST(MotionWarping, AClipThatOnlyTurnsGetsRootMotionToo) {
  for (const float degrees : {90.0F, -170.0F}) {
    Rig rig;
    rig.turns("Turn", "root", 0, degrees, 1, y_axis);
    Character character = warper(rig.graph(R"("motion_bone": "root", "parameters": {"goal": [0, 0, 0]},
        "montages": {"m": {"slot": "s", "clip": "Turn", "hold": true, "warps": [{"target": "goal", "facing": [1, 0, -1]}]}},
        "output": "out", "nodes": {"rest": {"type": "rest"}, "out": {"type": "slot", "slot": "s", "input": "rest"}})"),
                                 Vec3{});
    play_for(character, 1.1F);
    const Quat body = character.transform().rotation * to_transform(matrix(character, "root")).rotation;
    EXPECT_TRUE(near(body, turn(y_axis, 135), 0.1F)) << degrees;
  }
}

TEST(MotionWarping, UnderAMirrorTheClipTurnsTheOtherWay) {
  Character character = warper(
      R"("clip": "Arc", "blend_in": 0, "blend_out": 0, "warps": [{"target": "goal", "offset": [0.5, 0, 0]}])",
      far_goal);
  must(character.set("left", 1));
  play_for(character, 1.1F);
  EXPECT_TRUE(near(character.transform().rotation, turn(y_axis, -90)));
  EXPECT_TRUE(near(place_of(character) + rotate(turn(y_axis, -90), {-0.5F, 0, 0}), far_goal));
}

TEST(MotionWarping, AMirrorCountsInTheRemainingMotionAndWhileTheGraphIsPaused) {
  const std::string arc = R"("clip": "Arc", "blend_in": 0, "blend_out": 0)";
  for (const bool is_visible : {true, false}) {
    for (const bool warps : {false, true}) {
      Character character = warper(arc + (warps ? R"(, "warps": [{"target": "goal"}])" : ""), far_goal);
      character.set_out_of_sight(OutOfSight::montages_only);
      character.set_visible(is_visible);
      must(character.set("left", 1));
      const Vec3 end = warps ? far_goal : Vec3{-1, 0, 1};
      for (const float seconds : {0.5F, 0.6F}) {
        const WorldTransform foreseen = moved(character.transform(), must(character.remaining_motion("m")));
        EXPECT_TRUE(near(place_of(foreseen), end, tight)) << is_visible << warps << seconds;
        EXPECT_TRUE(near(foreseen.rotation, turn(y_axis, -90))) << is_visible << warps << seconds;
        play_for(character, seconds);
      }
      EXPECT_TRUE(near(place_of(character), end, tight)) << is_visible << warps;
      EXPECT_TRUE(near(character.transform().rotation, turn(y_axis, -90))) << is_visible << warps;
    }
  }
}

TEST(MotionWarping, APausedGraphMovesByWhicheverTrackHasTheRootMotion) {
  const Graph graph = warp_rig().graph(R"("motion_bone": "root", "clips": {"Lunge": {"root_motion": true}},
    "montages": {"m": {"blend_in": 0, "blend_out": 0,
                       "tracks": [{"slot": "arms", "clip": "Reach"}, {"slot": "legs", "clip": "Lunge"}]}},
    "output": "legs", "nodes": {"rest": {"type": "rest"}, "arms": {"type": "slot", "slot": "arms", "input": "rest"},
      "legs": {"type": "slot", "slot": "legs", "input": "arms"}})");
  Character character = must(Character::create(graph, {.apply_root_motion = true}));
  character.set_out_of_sight(OutOfSight::montages_only);
  character.set_visible(false);
  must(character.play("m"));
  play_for(character, 1.1F);
  EXPECT_TRUE(near(place_of(character), {0, 0, 1.5F}, tight));
}

TEST(MotionWarping, AnOffsetStopsShortOfATargetThatAnEarlierWindowHasTurnedTo) {
  Character character =
      warper(R"("clip": "Lunge", "warps": [{"target": "goal", "offset": [0, 0, 1], "height": false},
      {"until": 0.3, "target": "goal", "face_target": true, "travel": false, "height": false}])",
             {4, 2, 0});
  play_for(character, 0.3F);
  EXPECT_TRUE(near(character.transform().rotation, turn(y_axis, 90)));
  play_for(character, 0.8F);
  EXPECT_TRUE(near(place_of(character), {3, 0, 0}));
}

TEST(MotionWarping, LimitsCutTheMoveShortOnlyWhereTheyAreExceeded) {
  const auto end_with = [](const std::string& limit) {
    Character character = warper(
        R"("clip": "Lunge", "warps": [{"target": "goal", "facing": [1, 0, 0], )" + limit + "}]", {3, 1, 4});
    play_for(character, 1.1F);
    return character.transform();
  };
  EXPECT_TRUE(near(place_of(end_with(R"("max_stretch": 2)")), {1.8F, 1, 2.4F}));
  EXPECT_TRUE(near(place_of(end_with(R"("max_stretch": 3.4)")), {3, 1, 4}));
  EXPECT_TRUE(near(place_of(end_with(R"("max_distance": 1, "max_height": 0.25)")), {0.6F, 0.25F, 0.8F}));
  EXPECT_TRUE(near(end_with(R"("max_turn": 30)").rotation, turn(y_axis, 30)));
}

TEST(MotionWarping, PlayedBackwardsItArrivesAsItLeavesTheWindow) {
  Character character = warper(R"("clip": "Lunge", "warps": [{"target": "goal"}])", {1, 0, -2}, {.rate = -1});
  play_for(character, 1.1F);
  EXPECT_TRUE(near(place_of(character), {1, 0, -2}, tight));
}

TEST(MotionWarping, AnInterruptedMontageOrDiscardedMotionIsNotWarped) {
  Character stopped = warper(lunge_keys, far_goal), discarding = warper(lunge_keys, far_goal);
  play_for(stopped, 0.3F);
  const Vec3 there = place_of(stopped);
  must(stopped.stop("m", 0));
  play_for(stopped, 1);
  EXPECT_EQ(place_of(stopped), there);
  discarding.set_root_motion_mode(RootMotionMode::discard);
  play_for(discarding, 1.1F);
  EXPECT_EQ(place_of(discarding), Vec3{});
}

TEST(RemainingMotion, IsThatOfTheClipOrOfItsWarps) {
  Character character = warper(vault_keys, far_goal);
  EXPECT_TRUE(near(must(character.remaining_motion("Lunge")).translation, {0, 0, 1.5F}));
  EXPECT_NEAR(must(character.remaining_motion("Arc", {.until = 0.5F})).yaw, math::pi / 4, 1e-3);
  must(character.set_update_rate({.every = 4}));
  play_for(character, 0.25F);
  EXPECT_TRUE(near(must(character.remaining_motion("Lunge")).translation, {0, 0, 1.5F}));
  EXPECT_TRUE(near(place_of(moved(character.transform(), must(character.remaining_motion("m")))), far_goal));
  Character authored = warper(vault_keys, far_goal);
  play_for(authored, 0.25F);
  EXPECT_TRUE(near(must(authored.remaining_motion("m", {.warped = false})).translation, {0, 0.5F, 1.25F}));
  EXPECT_TRUE(fails_with(authored.remaining_motion("n"), "no montage"));
}

TEST(RemainingMotion, FollowsTheSectionsAndCountsALoopOnce) {
  Character character = warper(R"("clip": "Lunge", "sections": [{"name": "a", "at": 0, "next": "c"},
      {"name": "b", "at": 0.25}, {"name": "c", "at": 0.5, "next": "c"}])",
                               {});
  EXPECT_TRUE(near(must(character.remaining_motion("m")).translation, {0, 0, 0.6F + 0.3F}));
}

TEST(MotionWarping, MistakesAreNamed) {
  const std::pair<std::string, std::string> mistakes[] = {
      {R"({"until": 0.5})", R"(needs a "target")"},
      {R"({"target": "gaol"})", "goal"},
      {R"({"target": "walking"})", "not a vector"},
      {R"({"target": "goal", "bone": "hannd"})", "hand"},
      {R"({"target": "goal", "at": 0.5, "until": 0.5})", "later"},
      {R"({"target": "goal"}, {"target": "ledge", "at": 0.5})", "both change the travel"},
      {R"({"target": "goal", "facing": "aim", "face_target": true})", "not both"},
      {R"x({"target": [0, 0, "curve('a')"]})x", "only a node's formula"}};
  for (const auto& [warps, message] : mistakes)
    EXPECT_TRUE(
        fails_with(warp_rig().parse(warp_graph(R"("clip": "Lunge", "warps": [)" + warps + "]")), message));
  for (const std::string clip : {"Reach", "Late"}) {
    const std::string keys =
        R"("warps": [{"target": "goal", "until": 0.4, "max_stretch": 2}], "clip": ")" + clip;
    EXPECT_TRUE(fails_with(warp_rig().parse(warp_graph(keys + '"')), R"(use "max_distance")"));
  }
  Rig rig = warp_rig();
  rig.graph(warp_graph(
      R"("clip": "Vault", "warps": [{"target": ["goal.x", 1, "goal.z + 1"], "bone": "hand", "until": 2}])"));
  EXPECT_TRUE(contains(rig.messages, "blending out"));
  EXPECT_TRUE(contains(rig.messages, "ends with the montage at 1"));
}

}  // namespace
}  // namespace lissom::test
