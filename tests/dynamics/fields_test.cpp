// A graph's text gives the solver the settings that it names, and is told what is wrong with it.
#include <algorithm>

#include "player.hpp"

namespace lissom::test {
namespace {

using math::radians;

WorldPoint gently(double time) { return shaken(time, 1.5, 1.3); }

/// The node must move exactly as the solver does, and not as it would with nothing set.
void expect_same(const std::string& fields, Rig rig) {
  std::vector<std::string> unused;
  Player player(must(
      Player::load(fields, R"("parameters": {"two": 2, "down": [0, -3, 1]},)", strand_skeleton(), &unused))),
      plain;
  player.path = plain.path = gently;
  for (Player* each : {&player, &plain}) {
    must(each->character.set_wind({1, 0, 0}));
    each->run(1);
  }
  rig.frame.wind = {1, 0, 0};
  rig.tick(0);
  rig.run(1, [&](double t) { rig.frame.transform.position = gently(t); });
  EXPECT_TRUE(near(player.tip(), rig.tip(), 2e-5F)) << fields;
  EXPECT_FALSE(near(player.tip(), plain.tip(), 1e-4F)) << fields;
}

TEST(Fields, OfABody) {
  const AxisRange free = AxisRange::free();
  const std::pair<std::string, BodySettings> cases[] = {
      {R"("box": [0.2, 0.1, 0.05], "offset": [0.01, -0.08, 0])",
       {Vec3{0.2F, 0.1F, 0.05F}, Vec3{0.01F, -0.08F, 0}}},
      {R"("linear": {"x": [-0.01, 0.02], "y": "free"}, "linear_spring": 9, "linear_target": [0.01, 0, 0])",
       {.linear = AxisRanges{{-0.01F, 0.02F}, free}, .linear_spring = 9, .linear_target = Vec3{0.01F, 0, 0}}},
      {R"("angular": {"cone": "5 * two", "twist": 5}, "twist_axis": [0.1, -1, 0])",
       {.cone = radians(10), .twist = radians(5), .twist_axis = Vec3{0.1F, -1, 0}}},
      {R"("angular": {"x": [-5, 10], "z": "free", "y": [0, 0]})",
       {.angular = AxisRanges{{radians(-5), radians(10)}, {}, free}}},
      {R"("angular_spring": "two", "spring_damping": 0.5, "angular_target": [0, 0, 20])",
       {.angular_spring = 2, .spring_damping = 0.5F, .angular_target = turn({0, 0, 1}, 20)}},
      {R"("stiffness": 1, "gravity_scale": 0.5, "wind_scale": 3, "linear_damping": 0.9, "angular_damping": 0.2)",
       {.stiffness = 1,
        .linear_damping = 0.9F,
        .angular_damping = 0.2F,
        .gravity_scale = 0.5F,
        .wind_scale = 3}}};
  for (const auto& [text, body] : cases) expect_same(Player::strand(", " + text), Rig(body));
}

TEST(Fields, OfTheNode) {
  const std::pair<std::string, DynamicsTuning> cases[] = {
      {R"("weight": "1 / two")", {.weight = 0.5F}},
      {R"("gravity": "down", "gravity_scale": 2, "force": ["two", 0, 0])",
       {.gravity = {0, -3, 1}, .gravity_scale = 2, .force = {2, 0, 0}}},
      {R"("linear_damping": 0, "angular_damping": 0.9, "wind_scale": 4, "gust": 0)",
       {.linear_damping = 0, .angular_damping = 0.9F, .wind_scale = 4, .gust = 0}},
      {R"("movement_scale": 0.5, "max_speed": 0.6, "max_acceleration": 3)",
       {.movement_scale = 0.5F, .max_speed = 0.6F, .max_acceleration = 3}}};
  for (const auto& [text, tuning] : cases) {
    Rig rig;
    rig.frame.tuning = tuning;
    expect_same(Player::strand() + ", " + text, std::move(rig));
  }
  expect_same(Player::strand() + R"(, "rate": 50)", Rig({}, {}, {.rate = 50}));
  const DynamicsSpace model{DynamicsSpace::model};
  for (const char* space : {R"("model")", R"("root")", R"({"bone": "bone0"})",
                            R"(["world", "model"], "space_index": "two - 1")"}) {
    expect_same(Player::strand() + R"(, "space": )" + space, Rig({}, {}, {.spaces = {&model, 1}}));
  }
}

TEST(Fields, OfCollidersAndWhatTheyHold) {
  const std::string colliders =
      R"(, "planes": [{"bone": "bone0", "point": [0.05, 0, 0], "normal": [-2, 0, 0]}],
      "spheres": [{"center": [0, -0.2, 0], "radius": "0.2 * two", "keep": "inside"}],
      "capsules": [{"a": [-0.2, -0.3, -1], "b": [-0.2, -0.3, 1], "radius": 0.1}])";
  const std::vector<LimitSettings> same{
      {LimitShape::plane, BoneIndex(0), {0.05F, 0, 0}, {-1, 0, 0}},
      {LimitShape::sphere, {}, {0, -0.2F, 0}, {}, 0.4F, true},
      {LimitShape::capsule, {}, {-0.2F, -0.3F, -1}, {-0.2F, -0.3F, 1}, 0.1F}};
  const std::pair<std::string, BodySettings> cases[] = {
      {R"("capsule", "radius": 0.03)", {.radius = 0.03F}},
      {R"("center")", {.collision = Collision::center}},
      {R"("inner_sphere")", {.collision = Collision::inner_sphere}},
      {R"("outer_sphere")", {.collision = Collision::outer_sphere}},
      {"0.02", {.collision = Collision::sphere, .radius = 0.02F}}};
  for (const auto& [text, body] : cases)
    expect_same(Player::strand(R"(, "collision": )" + text).append(colliders), Rig(body, same));
}

TEST(Fields, GroupsChooseTheColliders) {
  const std::string floor =
      R"(, "planes": [{"point": [0, -0.3, 0], "normal": [0, 1, 0], "groups": ["a", "b"]}])";
  for (const auto& [body, held] : {std::pair{"", true},
                                   {R"(, "groups": ["c", "b"])", true},
                                   {R"(, "groups": ["c"])", false},
                                   {R"(, "groups": [])", false},
                                   {R"(, "collision": "none")", false}}) {
    Player player(Player::strand(body) + floor);
    player.run(1);
    EXPECT_EQ(player.tip().y > -0.3F, held) << body;
  }
}

std::vector<DebugShape> with_role(const Player& player, std::string_view role) {
  std::vector<DebugShape> shapes = player.shapes();
  std::erase_if(shapes, [&](const DebugShape& shape) { return shape.role != role; });
  return shapes;
}

TEST(Fields, BlendAlongAChainAndGiveWayToABodysOwn) {
  Player player(
      Player::strand(R"(, "preset": "tail", "angular": {"cone": 10}, "tip": {"angular": {"cone": 50}},
                                    "bodies": {"bone3": {"angular": {"cone": 5}}, "bone4": {"angular": "free"}})"));
  player.tick();
  const auto cones = with_role(player, "cone");
  ASSERT_EQ(cones.size(), 4U);
  const float expected[] = {10, 20, 5, 50};
  for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(math::degrees(cones[i].size), expected[i], 1e-3F);
}

TEST(Inspect, ShowsBodiesWhereTheyAreAndConesWhereTheAnimationIs) {
  Player player(Player::strand(R"(, "angular": {"cone": 60})") + R"(, "force": [9.81, 0, 0],
      "planes": [{"point": [0, -2, 0], "normal": [0, 3, 0]}], "spheres": [{"radius": 2, "keep": "inside"}])");
  player.run(12);
  const DebugShape box = with_role(player, "body").at(0), cone = with_role(player, "cone").at(0);
  EXPECT_TRUE(near(box.a, rotate(turn({0, 0, 1}, 45), {0, -0.05F, 0})));
  EXPECT_TRUE(near(box.b, {0.02F, 0.1F, 0.02F}));
  EXPECT_TRUE(near(box.rotation, turn({0, 0, 1}, 45)));
  EXPECT_TRUE(near(normalized(cone.b), {0, -1, 0}));
  EXPECT_TRUE(near(with_role(player, "collision").at(4).b, player.tip()));
  EXPECT_TRUE(near(with_role(player, "outside").at(0).b, {0, 1, 0}));
  EXPECT_EQ(with_role(player, "inside").at(0).size, 2);
}

/// A strand beside a skinned torso, with a finger and a foot that is out of its reach.
Skeleton with_torso(float half_width) {
  auto bones = strand_bones(5, {0, -0.1F, 0});
  bones.push_back({"torso",
                   BoneIndex(0),
                   {{0.2F, -0.3F, 0}},
                   {{-half_width, -0.4F, -half_width}, {half_width, 0.4F, half_width}}});
  bones.push_back({"finger", BoneIndex(0), {{0, 0, 0.1F}}, {{0, 0, 0}, {0.01F, 0.05F, 0.01F}}});
  bones.push_back({"foot", BoneIndex(0), {{0, -2, 0}}, {{0, 0, 0}, {0.2F, 0.2F, 0.3F}}});
  const BoneIndex joints[] = {BoneIndex(7), BoneIndex(8), BoneIndex(9)};
  const Matrix binds[3];
  const Skin skin{"skin", joints, binds};
  return must(Skeleton::create(bones, {&skin, 1}));
}

TEST(FittedCapsules, FillTheSkinButLeaveTheRestPoseAlone) {
  for (const std::string which : {"true", R"(["torso"])"}) {
    for (const auto& [half_width, radius] : {std::pair{0.15F, 0.15F}, {0.25F, 0.19F}}) {
      Player player(
          must(Player::load(Player::strand() + R"(, "fit_capsules": )" + which, "", with_torso(half_width))));
      player.run(1);
      const auto capsules = with_role(player, "outside");
      ASSERT_EQ(capsules.size(), 1U);
      EXPECT_NEAR(capsules[0].size, radius, 1e-5F);
      EXPECT_TRUE(near(capsules[0].b, {0.2F, 0.1F - half_width, 0}));
      EXPECT_TRUE(near(player.tip(), {0, -0.5F, 0}));
    }
  }
}

TEST(FittedCapsules, LeaveRoomForTheMiddleOfALongFirstBone) {
  // A cape of one bone hangs past a belt, which is 0.2 from it and 0.3 thick. Both its ends are clear.
  const std::vector<Bone> bones{
      {"chest"},
      {"cape", BoneIndex(0), {}, {{-0.1F, -1, -0.1F}, {0.1F, 0, 0.1F}}},
      {"belt", BoneIndex(0), {{0.2F, -0.5F, 0}}, {{-0.3F, -0.3F, -0.3F}, {0.3F, 0.3F, 0.3F}}}};
  Player player(must(Player::load(
      R"("chains": [{"bone": "cape", "end": "cape", "preset": "cape", "radius": 0.05}], "fit_capsules": ["belt"])",
      "", must(Skeleton::create(bones)))));
  player.run(1);
  EXPECT_NEAR(with_role(player, "outside").at(0).size, 0.15F, 1e-4F);
  EXPECT_TRUE(near(with_role(player, "collision").at(0).b, {0, -1, 0}, 0.01F));
}

TEST(Links, RunDownTheirChainsAndMayCloseARing) {
  std::vector<Bone> bones{{"hips"}};
  const char* names[] = {"a1", "a2", "b1", "b2", "c1", "c2"};
  for (std::size_t i = 0; i < 6; ++i) {
    const Vec3 root = rotate(turn({0, 1, 0}, 60 * static_cast<double>(i)), {0.2F, 0, 0});
    bones.push_back({names[i], BoneIndex(i % 2 == 0 ? 0 : i), {i % 2 == 0 ? root : Vec3{0, -0.1F, 0}}});
  }
  const std::string skirt =
      R"("chains": [{"bone": "a1", "end": "a2"}, {"bone": "b1", "end": "b2"}, {"bone": "c1", "end": "c2"}],
                               "links": [{"bones": ["a1", "b1", "c1"])";
  for (const auto& [more, count] :
       {std::pair{"", 4U}, {R"(, "closed": true)", 6U}, {R"(, "descend": false)", 2U}}) {
    Player player(must(Player::load(skirt + more + "}]", "", must(Skeleton::create(bones)))));
    player.tick();
    EXPECT_EQ(with_role(player, "link").size(), count);
  }
}

TEST(Mistakes, AreErrorsThatNameTheirCause) {
  const std::string strand = Player::strand();
  const std::pair<std::string, const char*> cases[] = {
      {R"("chains": [])", "at least one chain"},
      {R"("chains": [{"bone": "bone11"}])", "bone1"},
      {R"("chains": [{"bone": "bone3", "end": "bone1"}])", R"("bone1" is not below "bone3")"},
      {R"("chains": [{"bone": "bone1", "branch": true}, {"bone": "bone4"}])", "in two chains"},
      {Player::strand(R"(, "bodies": {"bone0": {}})"), "is not in the chain"},
      {Player::strand(R"(, "box": [1, -1, 1])"), R"("box" is -1)"},
      {Player::strand(R"(, "angular": {"x": [10, -10]})"), "above its maximum"},
      {Player::strand(R"(, "angular": {"cone": -1})"), R"("cone" is -1)"},
      {Player::strand(R"(, "linear": {"x": "fre"})"), "free"},
      {Player::strand(R"(, "colision": "center")"), "collision"},
      {Player::strand(R"(, "angular_spring": "bounce")"), "bounce"},
      {strand + R"(, "linear_damping": 1.5)", "from 0 to 1"},
      {strand + R"(, "space": "local")", "world"},
      {strand + R"(, "planes": [{"normal": [0, 0, 0]}])", "no direction"},
      {strand + R"(, "spheres": [{"center": [0, 0, 0]}])", R"("radius" is missing)"},
      {strand + R"(, "links": [{"bones": ["bone1", "bone0"]}])", "not in any chain"},
      {strand + R"(, "links": [{"bones": []}])", "at least two"},
      {strand + R"(, "fit_capsules": ["bone0"])", "moves no vertices"}};
  for (const auto& [fields, cause] : cases) EXPECT_TRUE(fails_with(Player::load(fields), cause)) << fields;
}

TEST(Contradictions, AreWarnings) {
  const std::string strand = Player::strand();
  const std::pair<std::string, const char*> cases[] = {
      {Player::strand(R"(, "linear_spring": 2)"), "all locked"},
      {Player::strand(R"(, "linear": "free")"), "falling away"},
      {Player::strand(R"(, "angular": {"cone": 10, "x": [0, 1]})"), "ignored"},
      {Player::strand(R"(, "angular": {"cone": 10}, "stiffness": 1, "angular_target": [30, 0, 0])"),
       "outside its cone"},
      {strand + R"(, "planes": [{"point": [0, 2, 0], "normal": [0, 1, 0]}])", "cannot reach"},
      {strand + R"(, "spheres": [{"radius": 0.001, "keep": "inside"}])", "too thick"},
      {strand + R"(, "spheres": [{"radius": 0.3, "keep": "inside"}, {"radius": 0.4}])", "no room"},
      {strand + R"(, "spheres": [{"bone": "bone3", "center": [1, 0, 0], "radius": 0.1}])", "simulated bone"}};
  for (const auto& [fields, cause] : cases) {
    std::vector<std::string> warnings;
    EXPECT_TRUE(Player::load(fields, "", strand_skeleton(), &warnings));
    std::string all;
    for (const std::string& warning : warnings) all += warning + "\n";
    EXPECT_TRUE(contains(all, cause)) << fields;
  }
}

}  // namespace
}  // namespace lissom::test
