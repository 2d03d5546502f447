// What a game does to a character, measured on the pose that its graph gives.
#include <algorithm>

#include "lissom/crowd.hpp"
#include "player.hpp"

namespace lissom::test {
namespace {

const std::string ball = R"(, "spheres": [{"bone": "bone0", "center": [0.15, -0.3, 0], "radius": 0.1}])";
const std::string walk =
    R"("path": [{"at": 0.2, "position": [0, 0, 0]}, {"at": 0.6, "position": [0.5, 0, 0.1]},
                                     {"at": 1.1, "position": [0, 0, 0.4], "yaw": 40}])";

float widest_gap(Player& one, Player& other, double seconds) {
  float widest = 0;
  other.tick();
  one.run(seconds, [&] {
    other.tick();
    widest = std::max(widest, length(one.tip() - other.tip()));
  });
  return widest;
}

TEST(Node, DashesAlikeAtAnyFrameRate) {
  std::vector<std::vector<Vec3>> paths;
  for (const int fps : {24, 30, 60, 144, 240}) {
    Player player;
    player.path = [](double time) {
      return WorldPoint{0.3 - 0.3 * std::cos(pi * std::clamp(time - 0.5, 0.0, 1.0)), 0, 0};
    };
    std::vector<Vec3> tips;
    for (std::size_t sixth = 0; sixth < 24; ++sixth) {
      player.run(1.0 / 6, {}, fps);
      tips.push_back(player.tip());
      for (const auto& other : paths) EXPECT_TRUE(near(tips[sixth], other[sixth], 0.01F)) << fps;
    }
    EXPECT_LT(tips[5].x, -0.1F);
    paths.push_back(tips);
  }
}

TEST(Node, TakesLongStepsAtASlowUpdateRateButNotAtALowFrameRate) {
  Player full, choppy, reduced;
  must(reduced.character.set_update_rate({.every = 4, .offset = 0, .interpolate = false}));
  for (Player* each : {&full, &choppy, &reduced}) {
    each->path = [](double time) { return WorldPoint{time * time / 2, 0, 0}; };
    each->run(0.8, {}, each == &choppy ? 15 : 60);
  }
  const float swing = length(full.tip() - Vec3{0, -0.5F, 0});
  EXPECT_GT(swing, 0.05F);
  EXPECT_TRUE(near(reduced.tip(), full.tip(), swing / 4));
  EXPECT_LT(length(choppy.tip() - full.tip()), length(reduced.tip() - full.tip()) / 2);
}

TEST(Node, TeleportedMidSwingMatchesItsTwin) {
  for (const char* shift : {"[100, 0, 0]", "[0.5, 0, 0]", "[0, 3, -10000]"}) {
    Player player(Player::strand() + ball), twin(Player::strand() + ball);
    player.play("{" + walk + R"(, "steps": [{"at": 0.61, "teleport": )" + shift + "}]}");
    twin.play("{" + walk + "}");
    EXPECT_LT(widest_gap(player, twin, 2), 1e-4F) << shift;
  }
}

TEST(Node, TakesAJumpOfTheAnimationAsATeleport) {
  const std::string text = R"({"format": 1, "parameters": {"x": 0}, "output": "hair", "nodes": {
      "rest": {"type": "rest"}, "pose": {"type": "modify_bone", "input": "rest", "bone": "bone0", "translation": ["x", 0, 0]},
      "hair": {"type": "dynamics", "input": "pose", )" +
                           Player::strand() + "}}}";
  Player player(must(parse_graph(text, strand_skeleton(), {})));
  player.run(0.2);
  must(player.character.set("x", 5));
  player.run(1, [&] { ASSERT_TRUE(near(player.tip(), {5, -0.5F, 0})); });
}

TEST(Node, ResetsFromCodeOrFromAParameter) {
  for (const bool by_code : {true, false}) {
    Player player(Player::strand() + R"(, "reset": "cut")", R"("parameters": {"cut": "trigger"},)");
    player.play("{" + walk + "}");
    player.run(1.2);
    EXPECT_FALSE(near(player.tip(), {0, -0.5F, 0}, 0.02F));
    by_code ? player.character.reset_dynamics() : must(player.character.set("cut", 1));
    player.run(0.5, [&] { ASSERT_TRUE(near(player.tip(), {0, -0.5F, 0}, 1e-5F)); });
  }
}

TEST(Node, SettingsThatAreSetButUnchangedChangeNothing) {
  Player player(Player::strand(R"(, "angular_spring": "spring")") + R"(, "gravity_scale": "g")",
                R"("parameters": {"g": 1, "spring": 2},)");
  Player twin(Player::strand(R"(, "angular_spring": 2)"));
  for (Player* each : {&player, &twin}) each->play("{" + walk + "}");
  twin.tick();
  player.run(1, [&] {
    must(player.character.set("g", 1));
    must(player.character.set("spring", 2));
    twin.tick();
    ASSERT_EQ(player.character.hash(), twin.character.hash());
  });
  must(player.character.set("g", 2));
  player.tick();
  twin.tick();
  EXPECT_NE(player.tip(), twin.tip());
  EXPECT_TRUE(near(player.tip(), twin.tip(), gravity * frame_time * frame_time));
}

TEST(Node, APlainChainSwingsFreelyButDoesNotWringTheSkin) {
  Player plain, free(Player::strand(R"(, "angular": "free")"));
  for (Player* each : {&plain, &free}) each->play("{" + walk + "}");
  EXPECT_LT(widest_gap(plain, free, 12), 1e-5F);
  const auto rotation = [](const Player& player) {
    return to_transform(player.character.model_pose()[5]).rotation;
  };
  EXPECT_TRUE(near(rotation(plain), {}, 1));
  EXPECT_FALSE(near(rotation(free), {}, 20));
}

TEST(Node, ScalesWithItsCharacter) {
  Player player(Player::strand() + R"(, "spheres": [{"center": [0.05, -0.3, 0], "radius": 0.1}])");
  player.play(R"({"path": [{"at": 0, "position": [10000, 0, 0], "scale": 3}]})");
  player.run(15);
  EXPECT_NEAR(length(player.at("bone4") - Vec3{0.05F, -0.3F, 0}), 0.112F, 0.002F);
}

/// The longest step of the tip from one frame to the next.
float longest_step(Player& player, double seconds) {
  float longest = 0;
  Vec3 last = player.tip();
  player.run(seconds,
             [&] { longest = std::max(longest, length(player.tip() - std::exchange(last, player.tip()))); });
  return longest;
}

TEST(Node, ComesBackFromAFarLodWithoutAPop) {
  Player player(Player::strand() + ball + R"(, "force": [-3, 0, 0], "max_lod": 0, "warm_up": 2)");
  player.run(1);
  player.character.set_lod(1);
  player.run(1);
  EXPECT_TRUE(near(player.tip(), {0, -0.5F, 0}));
  player.character.set_lod(0);
  EXPECT_LT(longest_step(player, 0.1), 0.005F);
  player.run(10);
  EXPECT_LT(player.tip().x, -0.14F);
}

TEST(Node, ComesBackIntoSightWithoutAPop) {
  for (const OutOfSight choice : {OutOfSight::update_only, OutOfSight::nothing}) {
    Player player(Player::strand() + R"(, "force": [3, 0, 0], "warm_up": 3)");
    player.character.set_out_of_sight(choice);
    player.play(R"({"steps": [{"at": 1, "visible": false}, {"at": 2, "visible": true}],
                    "path": [{"at": 1.1, "position": [0, 0, 0]}, {"at": 1.9, "position": [0, 0, 2]}]})");
    player.tick();
    EXPECT_LT(longest_step(player, 3), 1e-4F);
    EXPECT_GT(player.tip().x, 0.14F);
  }
}

TEST(Node, SurvivesLodsThatDropACollidersBone) {
  auto bones = strand_bones(58, {});
  for (std::size_t i = 2; i <= 6; ++i) bones[i].rest.translation = {0, -0.1F, 0};
  bones[7].parent = bones[20].parent = BoneIndex(0);
  bones[19].rest.translation = {0.12F, -0.3F, 0};
  bones[59].rest.translation = {-0.2F, -0.3F, 0};
  const LodCut cut{BoneIndex(20)};
  const std::string spheres =
      R"(, "spheres": [{"bone": "bone59", "radius": 0.1}, {"bone": "bone19", "radius": 0.1}])";
  Player player(
      must(Player::load(Player::strand() + spheres, "", must(Skeleton::create(bones, {}, {&cut, 1})))));
  player.path = [](double time) { return shaken(time, 2); };
  float nearest = 1;
  for (std::size_t turn = 0; turn < 20; ++turn) {
    player.character.set_lod(turn % 2);
    player.run(1.0 / 6, [&] {
      for (const char* collider : {"bone19", "bone59"}) {
        const float distance = length(player.at("bone4") - player.at(collider));
        ASSERT_GT(distance, 0.108F);
        nearest = std::min(nearest, distance);
      }
    });
  }
  EXPECT_LT(nearest, 0.115F);
}

TEST(Node, ReplaysExactlyFromASnapshot) {
  Player player(Player::strand() + ball);
  player.play("{" + walk +
              R"(, "steps": [{"at": 0, "wind": [2, 0, 0]}, {"at": 0.69, "teleport": [9, 0, 0]}]})");
  player.run(0.7);
  std::vector<std::byte> snapshot(player.character.snapshot_size());
  must(player.character.save(snapshot));
  const double time = player.time;
  std::vector<std::uint64_t> hashes[2];
  for (auto& seen : hashes) {
    seen.push_back(player.character.hash());
    player.run(1, [&] { seen.push_back(player.character.hash()); });
    must(player.character.restore(snapshot));
    must(player.character.compute_pose());
    player.time = time;
  }
  EXPECT_EQ(hashes[0], hashes[1]);
}

TEST(Node, HasTheSameBitsInACrowdAsAlone) {
  const Graph graph = must(Player::load(Player::strand(R"(, "angular": {"cone": "cone"})") + ball,
                                        R"("parameters": {"cone": 0},)"));
  Crowd crowd = must(Crowd::create());
  std::vector<Character> together, alone;
  for (int i = 0; i < 21; ++i) {
    together.push_back(must(crowd.spawn(graph)));
    alone.push_back(must(Character::create(graph)));
    for (Character* each : {&together.back(), &alone.back()})
      must(each->set("cone", static_cast<float>(4 * i)));
  }
  for (int frame = 0; frame < 40; ++frame) {
    for (std::size_t i = 0; i < alone.size(); ++i) {
      for (Character* each : {&together[i], &alone[i]})
        must(each->set_transform({shaken(frame / 50.0 + static_cast<double>(i))}));
      must(alone[i].tick(0.02F));
    }
    must(crowd.tick(0.02F));
    for (std::size_t i = 0; i < alone.size(); ++i) ASSERT_EQ(together[i].hash(), alone[i].hash());
  }
}

TEST(Wolf, GallopsWithItsTailKeptOutOfASphereOnItsBack) {
  NEED_DATA(path, "characters/Quaternius_Wolf.glb");
  const Model model = must(import_model(path));
  const auto wolf = [&](const std::string& colliders) {
    Player player(must(parse_graph(R"({"format": 1, "output": "tail", "nodes": {
        "gallop": {"type": "clip", "clip": "AnimalArmature|Gallop"},
        "tail": {"type": "dynamics", "input": "gallop", "chains": [{"bone": "Tail1", "end": "Tail8"}])" +
                                       colliders + "}}}",
                                   model)));
    // It stops dead, which throws its tail forward.
    player.play(R"({"path": [{"at": 0, "position": [0, 0, 0]}, {"at": 2, "position": [0, 0, 16]}]})");
    return player;
  };
  Player held = wolf(R"(, "spheres": [{"bone": "Back", "center": [0, 0.5, 0.5], "radius": 0.5}])"),
         free = wolf("");
  free.tick();
  float deepest[2] = {-1, -1};
  held.run(5, [&] {
    free.tick();
    const DebugShape sphere = held.shapes().back();
    for (int bone = 2; bone <= 8; ++bone) {
      for (int i = 0; i < 2; ++i) {
        const Vec3 joint = (i == 0 ? held : free).at("Tail" + std::to_string(bone));
        deepest[i] = std::max(deepest[i], sphere.size - length(joint - sphere.a));
      }
    }
  });
  EXPECT_LT(deepest[0], 0.002F);
  EXPECT_GT(deepest[1], 0.1F);
}

}  // namespace
}  // namespace lissom::test
