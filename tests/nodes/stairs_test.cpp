// foot_placement as the character rises and falls, and with probes.
#include <fmt/format.h>

#include <algorithm>

#include "nodes/walking.hpp"

namespace lissom::test {
namespace {

using Stepping = OnEveryRig;
ON_EVERY_RIG(Stepping);

/// The ground is at target.x under the left foot and target.y under the right.
Puppet with_one_ray(Humanoid& body, const std::string& space) {
  return controlled(body, R"("type": "foot_placement", "smoothing": 0.2, "space": ")" + space + R"(",
      "feet": [{"bone": "foot_l", "height": "target.x"}, {"bone": "foot_r", "height": "target.y"}])");
}

TEST_P(Stepping, FeetAndHipsStayInTheWorldAsTheCharacterPopsUpAStair) {
  for (const bool is_world : {true, false}) {
    Puppet puppet = with_one_ray(body, is_world ? "world" : "model");
    puppet.with("target", Vec3{0.17F, 0}).run(2);
    if (!is_world) puppet.with("target", Vec3{0, -0.17F});
    move_by(puppet, up * 0.17F);
    EXPECT_NEAR(in_world(puppet, "toe_l").y, 0.17F, 1e-3F);
    EXPECT_NEAR(in_world(puppet, "toe_r").y, 0, 1e-3F);
    EXPECT_NEAR(in_world(puppet, "hips").y, 1.1F, 1e-3F);
  }
}

TEST_P(Stepping, AFootWhoseGroundPopsWithTheCharacterEasesUp) {
  Puppet puppet = with_one_ray(body, "world");
  move_by(puppet.run(0.1F).with("target", Vec3{0.17F, 0}), up * 0.17F);
  EXPECT_LT(in_world(puppet, "toe_l").y, 0.01F);
  EXPECT_NEAR(in_world(puppet.run(0.2F - frame_time), "toe_l").y, 0.9F * 0.17F, 1e-3F);
}

TEST_P(Stepping, FeetRideALiftWithoutSinking) {
  Puppet puppet = with_one_ray(body, "world");
  for (int frame = 1; frame <= 60; ++frame) {
    const float floor = 0.03F * static_cast<float>(frame);
    ASSERT_NEAR(move_by(puppet.with("target", Vec3{floor, floor}), up * 0.03F).at("toe_l").y, 0, 1e-3F);
  }
}

TEST_P(Stepping, AStepAsHighAsTheHipsDoesNotFoldTheLegShut) {
  Puppet puppet = controlled(body, R"("type": "foot_placement", "max_rise": 2,
      "feet": [{"bone": "foot_l", "height": "target.x"}, {"bone": "foot_r", "height": 0}])");
  for (int i = 0; i <= 30; ++i) {
    const float height = 0.05F * static_cast<float>(i);
    puppet.with("target", Vec3{height, 0}).step(frame_time);
    // The leg is 1 m long.
    EXPECT_NEAR(puppet.at("thigh_l").y - puppet.at("foot_l").y, std::max(1 - height, 0.3F), 2e-3F) << height;
    EXPECT_GT(puppet.at("shin_l").z, -1e-3F) << height;
    EXPECT_NEAR(puppet.at("toe_l").y, height, 2e-3F);
  }
}

TEST(LooseFeet, AreTakenToTheGroundWithTheirLegs) {
  NEED_DATA(model, "fbx/Platformer_Character.fbx");
  // The tip of the shin stands for the foot.
  for (const std::string bone : {"Foot.L", "LowerLeg.L_end"}) {
    std::string text =
        R"({"format": 1, "output": "out", "only_clips": [], "parameters": {"h": 0}, "model": ")";
    text.append(model)
        .append(R"(", "nodes": {"in": {"type": "rest"}, "out": {"type": "foot_placement", "input": "in",
        "feet": [{"bone": ")")
        .append(bone)
        .append(R"(", "height": "h"}, {"bone": "Foot.R", "height": -0.05}]}}})");
    Puppet puppet(must(parse_graph(text, "loose.json")));
    const auto rest = [&](const char* name) {
      const Skeleton& skeleton = puppet.graph().skeleton();
      return column(skeleton.rest_matrices()[must(skeleton.find(name)).value], 3);
    };
    puppet.with("h", 0.1F).step();
    EXPECT_TRUE(near(puppet.at("Foot.L"), rest("Foot.L") + up * 0.1F));
    EXPECT_TRUE(near(puppet.at("Foot.R"), rest("Foot.R") - up * 0.05F));
    EXPECT_TRUE(near(puppet.turn_of("Foot.L"), {}));
    EXPECT_NEAR(length(puppet.at("Foot.L") - puppet.at("LowerLeg.L_end")),
                length(rest("Foot.L") - rest("LowerLeg.L_end")), 1e-3F);
  }
}

/// Both feet are on ground at `h`. Its frames on level ground are replayed: its idle nodes make room for a
/// plan.
class LevelStander : public Character {
 public:
  explicit LevelStander(Humanoid& body) {
    body.clips.clear();
    body.add_clip("pose", 1, {});
    Character::operator=(must(create(
        must(graph_of(body, R"("a": {"type": "clip", "clip": "pose"}, "b": {"type": "clip", "clip": "pose"},
      "c": {"type": "mirror", "input": "b"}, "d": {"type": "mirror", "input": "c"}, "e": {"type": "mirror", "input": "d"},
      "in": {"type": "blend", "a": "a", "b": "e", "weight": "h > 1"},
      "out": {"type": "foot_placement", "input": "in", "smoothing": 0.2,
              "feet": [{"bone": "foot_l", "height": "h"}, {"bone": "foot_r", "height": "h"}]})",
                      R"("parameters": {"h": 0})")))));
  }

  /// The toe's height in model space after that many frames.
  float stand(float ground, int count) {
    must(set("h", ground));
    for (int frame = 0; frame < count; ++frame) must(tick(frame_time));
    return column(model_pose()[must(graph().skeleton().find("toe_l")).value], 3).y;
  }
};

TEST_P(Stepping, LeavesLevelGroundSmoothlyAtAnyUpdateRate) {
  for (const int every : {1, 3}) {
    LevelStander character(body);
    must(character.set_update_rate({.every = every, .offset = 0, .interpolate = false}));
    for (int visit = 0; visit < 2; ++visit) {
      EXPECT_NEAR(character.stand(0, 180), 0, 1e-4F);
      // A critically damped step has done 1 - (1 + x) / e^x of its way, where x is 3.89 at `smoothing`.
      EXPECT_NEAR(character.stand(0.3F, 3), 0.3F * 0.254F, 1e-3F) << every;
      EXPECT_NEAR(character.stand(0.3F, 60), 0.3F, 1e-3F);
    }
  }
}

TEST_P(Stepping, LeavesLevelGroundForAStairWithoutAJump) {
  // A lift has taken it to that floor.
  for (const double floor : {0.0, 12.0, -12.0}) {
    LevelStander character(body);
    for (int frame = 0; frame <= 40; ++frame) {
      must(character.set_transform({{0, floor * std::min(frame, 30) / 30, 0}}));
      character.stand(0, 1);
    }
    must(character.set_transform({{0, floor + 0.17, 0}}));
    EXPECT_NEAR(character.stand(-0.17F, 1), -0.17F, 1e-3F) << floor;
  }
}

TEST_P(Stepping, LeavesLevelGroundSmoothlyAfterALiftHasLoweredIt) {
  for (const double floor : {-0.2, -5.0}) {
    LevelStander character(body);
    for (int frame = 0; frame <= 60; ++frame) {
      must(character.set_transform({{0, floor * std::min(frame, 30) / 30, 0}}));
      character.stand(0, 1);
    }
    EXPECT_NEAR(character.stand(0.15F, 3), 0.15F * 0.254F, 1e-3F) << floor;
  }
}

TEST_P(Stepping, ProbesAreUnderTheHeelAndPastTheToe) {
  Puppet puppet = controlled(body, R"("type": "foot_placement", "space": "world",
      "feet": [{"bone": "foot_r", "height": "target.x", "toe_height": "target.y"}])");
  must(puppet.teleport({{10, 5, 20}, turn(up, 90)}));
  // The heights are of the old place until the game has cast at the new probes.
  EXPECT_NEAR(puppet.step(frame_time).at("toe_r").y, 0, 1e-3F);
  // It faces +X, with its ankle at 10 and its toe at 10.15.
  EXPECT_NEAR(puppet.curve("probe/foot_r/heel/x"), 9.94F, 0.03F);
  EXPECT_NEAR(puppet.curve("probe/foot_r/toe/x"), 10.23F, 0.03F);
  EXPECT_NEAR(puppet.curve("probe/foot_r/toe/z"), 20.1F, 1e-3F);
  EXPECT_NEAR(puppet.with("target", Vec3{5, 5.17F}).step(frame_time).at("toe_r").y, 0.17F, 1e-3F);
  EXPECT_NEAR(puppet.with("target", Vec3{5.1F, 5}).run(1).at("toe_r").y, 0.1F, 1e-3F);
}

constexpr const char* probed_parameters =
    R"("heel0": 0, "toe0": 0, "landing0": 0, "heel1": 0, "toe1": 0, "landing1": 0,
       "heel2": 0, "toe2": 0, "landing2": 0, "heel3": 0, "toe3": 0, "landing3": 0)";

/// The node "out", over one named "lock".
std::string probed_placement(std::span<const std::string> ankles) {
  std::string feet;
  for (std::size_t i = 0; i < ankles.size(); ++i) {
    feet += fmt::format(
        R"({{"bone": "{0}", "height": "heel{1}", "toe_height": "toe{1}", "landing_height": "landing{1}"}},)",
        ankles[i], i);
  }
  return R"("out": {"type": "foot_placement", "input": "lock", "space": "world", "feet": [)" + feet + "]}";
}

/// A game that walks a locked character along +Z, with stairs of 17 by 30 cm from 2 m on.
class StairGame {
 public:
  explicit StairGame(const Walker& walker)
      : graph(walker.graph(
            R"("lock": {"type": "foot_lock", "input": "gait"}, )" + probed_placement(walker.ankles),
            probed_parameters)),
        walker_(walker) {}

  float ground(float z) const { return rise * std::max(0.0F, std::floor((z - 2) / 0.3F) + 1); }
  float probe(const Puppet& puppet, std::size_t foot, const std::string& name) const {
    return puppet.curve("probe/" + walker_.ankles[foot] + "/" + name + "/z");
  }
  void step(Puppet& puppet, float speed, float dt = frame_time) const {
    for (const std::size_t foot : {0, 1}) {
      for (const std::string name : {"heel", "toe", "landing"})
        puppet.with(name + std::to_string(foot), ground(probe(puppet, foot, name)));
    }
    const float z = static_cast<float>(puppet.transform().position.z) + speed * dt;
    must(puppet.set_transform({{0, has_ramp ? rise * std::max(0.0F, (z - 1.85F) / 0.3F) : ground(z), z}}));
    puppet.with("speed", speed).step(dt);
  }

  Graph graph;
  float rise = 0.17F;
  bool has_ramp = false;  ///< The character's capsule glides over the stairs.

 private:
  const Walker& walker_;
};

void expect_clean_stairs(const Walker& walker) {
  StairGame game(walker);
  for (const auto& [speed, fps] : {std::pair{0.7F, 60.0F}, {1.2F, 30}, {1.2F, 60}, {1.2F, 144}, {2.5F, 60}}) {
    for (int kind = 0; kind < 4; ++kind) {
      game.rise = kind % 2 == 0 ? 0.17F : -0.17F;
      game.has_ramp = kind >= 2;
      SCOPED_TRACE(testing::Message() << speed << " m/s at " << fps << ", kind " << kind);
      Puppet puppet(game.graph);
      Vec3 toe, hips;
      float standing = 0, seconds = 0;
      while (puppet.transform().position.z < 6) {
        game.step(puppet, speed, 1 / fps);
        for (const std::string& bone : {walker.toes[0], walker.toes[1], walker.ankles[0], walker.ankles[1]})
          ASSERT_GT(in_world(puppet, bone).y, game.ground(in_world(puppet, bone).z) - 1e-4F) << bone;
        const Vec3 toe_move = toe - in_world(puppet, walker.toes[0]),
                   hip_move = hips - in_world(puppet, walker.hips[0]);
        toe = toe - toe_move;
        hips = hips - hip_move;
        if (puppet.transform().position.z < 2.5) continue;
        ASSERT_LT(std::fabs(hip_move.y) * fps, 1 + 2 * speed) << "the hips pop";
        seconds += 1 / fps;
        // It may stand on its heel or the tip of its toes.
        const float tread = std::max(game.ground(toe.z - 0.22F), game.ground(toe.z + 0.1F));
        if (along_ground(toe_move) * fps < 0.05F && toe.y - tread < 0.04F) standing += 1 / fps;
      }
      EXPECT_GT(standing / seconds, speed < 2 ? 0.35F : 0.15F);
    }
  }
}

TEST(Stairs, NoToeOfTheDemoCharacterIsInsideAStep) { expect_clean_stairs(demo_walker()); }

TEST(Stairs, NoToeOfARealCharacterIsInsideAStep) {
  NEED_DATA(model, library_model);
  expect_clean_stairs(library_walker(model));
}

TEST(Stairs, ARunnersFeetReachTheTreadsOnTheWayDown) {
  const Walker walker = demo_walker();
  StairGame stairs(walker), level(walker);
  stairs.rise = -0.17F;
  level.rise = 0;
  Puppet runner(stairs.graph), twin(level.graph);
  int contacts = 0, on_a_tread = 0;
  for (int frame = 0; frame < 600; ++frame) {
    stairs.step(runner, 4);
    level.step(twin, 4);
    if (frame < 60 || twin.at("toe_l").y > 0.035F) continue;
    ++contacts;
    // Its heel may be on the tread behind.
    const Vec3 toe = in_world(runner, "toe_l");
    on_a_tread += toe.y - twin.at("toe_l").y - stairs.ground(toe.z - 0.3F) < 0.05F ? 1 : 0;
  }
  EXPECT_GT(on_a_tread, contacts * 9 / 10);
}

/// One clip of a real character, at its own speed.
struct Climber {
  const char *file, *clip;
  float speed;
  std::vector<std::string> joints;  ///< The ankles, and then any toes.
  bool takes_library = false;
  bool travels = false;
  std::size_t feet = 2;
};

Graph graph_for(const Climber& climber, const std::string& model, const std::string& library) {
  const std::string name = '"' + std::string(climber.clip) + '"';
  return must(parse_graph(
      R"({"format": 1, "output": "out", "only_clips": [], "model": ")" + model + R"(", "clips": {)" + name +
          (climber.travels ? R"(: {"root_motion": true})" : ": {}") + R"(}, "animations": [)" +
          (climber.takes_library ? '"' + library + '"' : "") + R"(], "parameters": {"locks": 1, )" +
          probed_parameters + R"(}, "nodes": {"clip": {"type": "clip", "clip": )" + name + R"(},
          "lock": {"type": "foot_lock", "input": "clip", "weight": "locks"}, )" +
          probed_placement(std::span(climber.joints).first(climber.feet)) + "}}",
      "climber.json"));
}

/// The deepest that a joint goes under the ground, with every phase of the stride meeting the first step.
float deepest_joint(const Graph& graph, const Climber& climber, float rise, bool glides, bool locks) {
  const Vec3 forward = graph.skeleton().forward();
  const Quat facing = turn(up, -math::degrees(std::atan2(forward.x, forward.z)));
  float deepest = 0;
  for (const auto& [first_step, fps] : {std::pair{2.0F, 60.0F}, {2.11F, 30}, {2.23F, 144}}) {
    const auto steps = [&](float z) { return std::max(0.0F, (z - first_step) / 0.3F + 1); };
    const auto ground = [&](float z) { return rise * std::floor(steps(z)); };
    Puppet puppet(graph);
    puppet.with("locks", locks ? 1.0F : 0.0F);
    for (int frame = 0; static_cast<float>(frame) * climber.speed < 6 * fps; ++frame) {
      for (std::size_t foot = 0; foot < climber.feet; ++foot) {
        for (const std::string name : {"heel", "toe", "landing"})
          puppet.with(name + std::to_string(foot),
                      ground(puppet.curve("probe/" + climber.joints[foot] + "/" + name + "/z")));
      }
      const float z = static_cast<float>(frame) * climber.speed / fps;
      must(puppet.set_transform({{0, glides ? rise * steps(z - 0.15F) : ground(z), z}, facing}));
      puppet.step(1 / fps);
      for (const std::string& joint : climber.joints)
        deepest = std::max(deepest, ground(in_world(puppet, joint).z) - in_world(puppet, joint).y);
    }
  }
  return deepest;
}

TEST(Stairs, NoToeOfAnyRigIsInsideAStepAtAWalkOrARun) {
  const std::vector<std::string> knight{"foot.l", "foot.r", "toes.l", "toes.r"}, loose{"Foot.L", "Foot.R"},
      library{"DEF-foot.L", "DEF-foot.R", "DEF-toe.L", "DEF-toe.R"},
      godette{"foot.l_Armature", "foot.r_Armature", "toes.l_Armature", "toes.r_Armature"},
      kenney{"LeftFoot", "RightFoot", "LeftToes", "RightToes"};
  const Climber climbers[] = {
      {"characters/KayKit_Knight.glb", "Walking_A", 0.73F, knight},
      {"characters/KayKit_Knight.glb", "Running_B", 2.32F, knight},
      {"characters/KayKit_Knight.glb", "Running_A", 4.52F, knight},
      {"characters/Platformer_Character.gltf", "Walk", 2.18F, loose},
      {"characters/Platformer_Character.gltf", "Run", 5.92F, loose},
      {"characters/Mesh2Motion_Kaiju.glb",
       "Walk",
       0.58F,
       {"Back_Leg_Ankle_L", "Back_Leg_Ankle_R", "Back_Leg_Foot_2_L", "Back_Leg_Foot_2_R"}},
      {library_model, "Jog_Fwd_Loop", 5.84F, library},
      {library_model, "Sprint_Loop", 8.9F, library},
      {"fbx/pab_run.fbx",
       "run",
       5.02F,
       {"LeftFoot", "RightFoot", "LeftFootThumb1", "RightFootThumb1"},
       false,
       true},
      {"fbx/maya_kenney_character.fbx", "Walk_Loop", 1.3F, kenney, true},
      {"gltf/CesiumMan.gltf", "#0", 0.89F, {"#9", "#5", "#10", "#6"}},
      {"characters/Quaternius_Wolf.glb",
       "AnimalArmature|Walk",
       2.34F,
       {"IKBackLeg.L", "IKBackLeg.R", "IKFrontLeg.L", "IKFrontLeg.R"},
       false,
       false,
       4},
      {"characters/Mesh2Motion_Fox.glb",
       "Walk",
       1.23F,
       {"Back_Leg_Ankle_L", "Back_Leg_Ankle_R", "Front_Leg_Ankle_L", "Front_Leg_Ankle_R", "Back_Leg_Foot_L",
        "Front_Leg_Foot_L"},
       false,
       false,
       4},
      {"vrm/Godette.vrm", "Walk_Loop", 0.6F, godette, true},
      {"vrm/Godette.vrm", "Jog_Fwd_Loop", 3.2F, godette, true}};
  NEED_DATA(clips, library_model);
  for (const Climber& climber : climbers) {
    NEED_DATA(model, climber.file);
    SCOPED_TRACE(model + " " + climber.clip);
    const Graph graph = graph_for(climber, model, clips);
    for (const bool locks : {false, true}) {
      for (int kind = 0; kind < 4; ++kind) {
        EXPECT_LT(deepest_joint(graph, climber, kind % 2 == 0 ? 0.17F : -0.17F, kind >= 2, locks), 2e-3F)
            << "kind " << kind << ", locks " << locks;
      }
    }
  }
}

TEST(Stairs, ProbesSpanAFootThatRestsInMidStride) {
  // At rest the left foot is kicked up behind, and points backwards.
  const Climber climber{"fbx/maya_kenney_character.fbx", "Walk_Loop", 0, {"LeftFoot", "RightFoot"}, true};
  NEED_DATA(clips, library_model);
  NEED_DATA(model, climber.file);
  Puppet puppet(graph_for(climber, model, clips));
  puppet.step();
  for (const std::string side : {"Left", "Right"}) {
    EXPECT_LT(puppet.curve("probe/" + side + "Foot/heel/z"), puppet.at(side + "Foot").z) << side;
    EXPECT_GT(puppet.curve("probe/" + side + "Foot/toe/z"), puppet.at(side + "Toes").z) << side;
  }
}

TEST_P(Stepping, AKneeThatIsPastStraightBendsForwardsOntoAStep) {
  // The rest pose says which way the knee folds, and the clip takes it 15 degrees the other way.
  Transform& shin = body.bones[body.find("shin_l").value].rest;
  const Matrix to_thigh = inverse(body.rest(body.find("thigh_l")));
  shin.translation = shin.translation + transform_vector(to_thigh, ahead * 0.1F);
  Transform& foot = body.bones[body.find("foot_l").value].rest;
  foot.translation =
      foot.translation - transform_vector(inverse(body.rest(body.find("shin_l"))), ahead * 0.1F);
  Puppet puppet = controlled(body, R"("type": "foot_placement",
      "feet": [{"bone": "foot_l", "height": "target.x"}, {"bone": "foot_r", "height": 0}])",
                             {{"thigh_l", {turn(left, 19)}, {}}, {"shin_l", {turn(left, -38)}, {}}});
  ASSERT_LT(puppet.at("shin_l").z, -0.05F);
  EXPECT_GT(puppet.with("target", Vec3{0.3F}).step(frame_time).at("shin_l").z, 0.3F);
}

TEST_P(Stepping, AKnockKneeBendsForwardsOntoAStepHoweverStraightTheClipHasIt) {
  for (const auto& [bone, parent, way] :
       {std::tuple{"shin_l", "thigh_l", -0.02F}, {"foot_l", "shin_l", 0.02F}}) {
    Transform& rest = body.bones[body.find(bone).value].rest;
    rest.translation = rest.translation + transform_vector(inverse(body.rest(body.find(parent))), left * way);
  }
  for (int degrees = 0; degrees < 20; degrees += 2) {
    const auto bend = static_cast<float>(degrees);
    Puppet puppet =
        controlled(body, R"("type": "foot_placement",
        "feet": [{"bone": "foot_l", "height": "target.x"}, {"bone": "foot_r", "height": 0}])",
                   {{"thigh_l", {turn(left, -bend / 2)}, {}}, {"shin_l", {turn(left, bend)}, {}}});
    puppet.with("target", Vec3{0.3F}).step(frame_time);
    const Vec3 knee = puppet.at("shin_l") - puppet.at("thigh_l");
    EXPECT_GT(knee.z, 0.3F) << degrees;
    EXPECT_LT(std::fabs(knee.x), 0.04F) << degrees;
  }
}

TEST(Stairs, TheLandingProbeIsWhereTheFootComesDown) {
  const Walker walker = demo_walker();
  StairGame game(walker);
  game.rise = 0;
  Puppet puppet(game.graph);
  // The left foot lands at each whole second, and is in the air for the third of a second before.
  for (int frame = 0; frame < 165; ++frame) game.step(puppet, 1.4F);
  const float predicted = game.probe(puppet, 0, "landing");
  EXPECT_GT(predicted - game.probe(puppet, 0, "toe"), 0.7F);
  for (int frame = 0; frame < 30; ++frame) game.step(puppet, 1.4F);
  EXPECT_NEAR(game.probe(puppet, 0, "toe"), predicted, 0.05F);
}

TEST_P(Stepping, ProbesOnASlopeLayTheSoleOnIt) {
  Puppet puppet = controlled(body, R"("type": "foot_placement", "feet": [
      {"bone": "foot_r", "height": "target.x", "toe_height": "target.y", "normal": "pole"}])");
  const Vec3 normal = rotate(turn(left, -20), up);
  const auto height = [&](const char* probe) { return -normal.z / normal.y * puppet.curve(probe); };
  for (int frame = 0; frame < 60; ++frame) {
    puppet.with("target", Vec3{height("probe/foot_r/heel/z"), height("probe/foot_r/toe/z")});
    puppet.with("pole", normal).step(frame_time);
  }
  EXPECT_NEAR(dot(puppet.at("toe_r"), normal), 0, 1e-3F);
  EXPECT_NEAR(dot(puppet.at("foot_r"), normal), 0.1F, 1e-3F);
}

TEST(Stairs, PlayTheSameAfterARollbackOrAReload) {
  const Walker walker = demo_walker();
  const StairGame game(walker);
  Puppet original(game.graph), other(game.graph);
  for (int frame = 0; frame < 150; ++frame) {
    game.step(original, 1.4F);
    game.step(other, 1.4F);
    if (frame == 110) must(other.reload(StairGame(walker).graph));
    if (frame % 7 == 0 || frame == 110) {
      game.step(other, 5);
      must(other.restore(snapshot_of(original)));
      must(other.compute_pose());
    }
    ASSERT_EQ(other.hash(), original.hash()) << frame;
  }
}

TEST(Stairs, NoToeIsInsideAStepInThePosesOfASlowRate) {
  const Walker walker = demo_walker();
  const StairGame game(walker);
  Puppet puppet(game.graph);
  must(puppet.set_update_rate({.every = 3, .offset = 0, .interpolate = false}));
  int poses = 0;
  for (int frame = 0; frame < 300; ++frame) {
    const Vec3 before = puppet.at("toe_l");
    game.step(puppet, 1.2F);
    if (puppet.at("toe_l") == before) continue;
    ++poses;
    const Vec3 toe = in_world(puppet, "toe_l");
    ASSERT_GT(toe.y, game.ground(toe.z) - 1e-4F) << frame;
  }
  EXPECT_GE(poses, 100);
}

TEST(Stairs, TheBodyDoesNotPopWithItsCapsuleBetweenThePosesOfASlowRate) {
  const Walker walker = demo_walker();
  StairGame game(walker);
  for (const float rise : {0.17F, -0.17F}) {
    game.rise = rise;
    Puppet puppet(game.graph), restored(game.graph);
    must(puppet.set_update_rate({.every = 4, .offset = 0}));
    for (int frame = 0; frame < 300; ++frame) {
      const float before = frame > 0 ? in_world(puppet, "thigh_l").y : 0;
      must(restored.restore(snapshot_of(puppet)));
      must(restored.compute_pose());
      game.step(puppet, 1.2F);
      game.step(restored, 1.2F);
      if (frame < 10) continue;
      ASSERT_EQ(restored.hash(), puppet.hash()) << frame;
      ASSERT_LT(std::fabs(in_world(puppet, "thigh_l").y - before), 0.17F / 3) << frame;
      // An interpolated foot may cut the corner of a step.
      const Vec3 toe = in_world(puppet, "toe_l");
      ASSERT_GT(toe.y + 0.04F, std::min(game.ground(toe.z - 0.04F), game.ground(toe.z + 0.04F))) << frame;
    }
  }
}

TEST_P(Stepping, FeetStayOnAStairAndRideALiftAtASlowRate) {
  Puppet puppet = with_one_ray(body, "world");
  must(puppet.set_update_rate({.every = 4, .offset = 0}));
  puppet.with("target", Vec3{0.17F, 0}).run(2);
  for (int frame = 0; frame < 20; ++frame) {
    // It steps up and down in each of the four frames of an interval.
    move_by(puppet, up * (frame % 5 > 0 ? 0 : frame % 10 == 0 ? 0.17F : -0.17F));
    ASSERT_NEAR(in_world(puppet, "toe_l").y, 0.17F, 1e-3F) << frame;
    ASSERT_NEAR(in_world(puppet, "toe_r").y, 0, 1e-3F) << frame;
  }
  for (int frame = 1; frame <= 60; ++frame) {
    const float floor = 0.01F * static_cast<float>(frame);
    move_by(puppet.with("target", Vec3{floor + 0.17F, floor}), up * 0.01F);
    // It takes two poses to tell a lift from a stair, and a third to show it.
    ASSERT_NEAR(puppet.at("toe_r").y, 0, frame > 16 ? 1e-3F : 0.031F) << frame;
  }
}

TEST_P(Stepping, ARollbackForgetsALiftThatWasRiddenAtAnEarlierSlowRate) {
  Puppet rider = with_one_ray(body, "world"), restored(rider.graph());
  for (int frame = 1; frame <= 100; ++frame) {
    if (frame == 60) must(restored.restore(snapshot_of(rider)));
    for (Puppet* puppet : {&rider, &restored}) {
      must(puppet->set_update_rate({.every = frame < 20 || frame > 60 ? 4 : 1, .offset = 0}));
      const float floor = 0.03F * static_cast<float>(frame);
      move_by(puppet->with("target", Vec3{floor, floor}), up * (puppet == &rider || frame >= 60 ? 0.03F : 0));
    }
    ASSERT_TRUE(frame < 60 || restored.hash() == rider.hash()) << frame;
  }
}

TEST(Stairs, APauseOrAShiftOfTheWorldLeavesThePoseAsItIs) {
  const Walker walker = demo_walker();
  const StairGame game(walker);
  Puppet puppet(game.graph), shifted(game.graph);
  for (int frame = 0; frame < 200; ++frame) {
    game.step(puppet, 1.2F);
    const Vec3 thigh = puppet.at("thigh_l"), toe = puppet.at("toe_l");
    must(shifted.restore(snapshot_of(puppet)));
    must(shifted.teleport_by({100, 0, 0}));
    // Its rays were cast at the old place, where there is now no ground.
    for (const std::string name : {"heel0", "toe0", "landing0", "heel1", "toe1", "landing1"})
      shifted.with(name, -9.0F);
    for (Puppet* paused : {&puppet, &shifted}) {
      paused->step(0);
      ASSERT_NEAR(paused->at("thigh_l").y, thigh.y, 5e-3F) << frame;
      ASSERT_NEAR(paused->at("toe_l").y, toe.y, 5e-3F) << frame;
    }
  }
}

}  // namespace
}  // namespace lissom::test
