// Parameters' quantities, and the calls that a frame's results do not cover.
#include <map>

#include "convention/hosts.hpp"
#include "lissom/ik.hpp"
#include "lissom/model_space.hpp"
#include "lissom/ragdoll.hpp"

namespace lissom::test {
namespace {

using Quantities = std::map<std::string_view, Quantity>;

void expect_quantities(const Graph& graph, const Quantities& expected) {
  for (const auto& [name, quantity] : expected)
    EXPECT_EQ(graph.parameters()[must(graph.find_parameter(name)).value].quantity, quantity) << name;
}

TEST(Quantities, ComeFromTheSettingsThatTakeThem) {
  const Graph graph = unreal_host.load(demo_pack(R"json("parameters": {
      "ground": 0, "lift": 0.5, "crouch": 0, "fade": 0, "heights": {"numbers": [1, 2]}, "slope": [0, 1, 0], "both": [0, 0, 1],
      "euler": [10, 20, 30], "size": [1, 2, 3], "parts": [1, 2, 3], "spin": 30, "grip": {"rotation": [0.6, 0, 0, 0.8]},
      "stick": {"vector": [1, 2, 3], "quantity": "plain"}, "pace": {"number": 2, "quantity": "length"}},
    "nodes": {"run": {"type": "clip", "clip": "Run", "rate": "pace + parts.x + stick.x"},
      "a": {"type": "modify_bone", "input": "run", "bone": "head", "rotation": "euler", "scale": "size",
            "translation": ["0.3 * crouch", "lerp(0, lift, fade)", "if(fade > 0, 1, 0)"]},
      "b": {"type": "modify_bone", "input": "a", "bone": "neck", "rotation": "grip", "translation": "both"},
      "feet": {"type": "foot_placement", "input": "b", "platform_turn": "spin", "feet": [
        {"bone": "foot_l", "height": "max(ground - 0.02, -1)", "normal": "slope"},
        {"bone": "foot_r", "height": "heights[1]", "normal": "both"}]}}, "output": "feet")json"));
  expect_quantities(graph, {{"ground", Quantity::length},
                            {"lift", Quantity::length},
                            {"crouch", Quantity::plain},
                            {"fade", Quantity::plain},
                            {"heights", Quantity::length},
                            {"slope", Quantity::direction},
                            {"both", Quantity::length},
                            {"euler", Quantity::plain},
                            {"size", Quantity::scale},
                            {"parts", Quantity::length},
                            {"spin", Quantity::angle},
                            {"stick", Quantity::plain},
                            {"pace", Quantity::length}});
  const Character character = must(Character::create(graph));
  const std::map<std::string_view, Vec3> first_values{{"lift", {50}},
                                                      {"slope", {0, 0, 1}},
                                                      {"euler", {10, 20, 30}},
                                                      {"size", {3, 1, 2}},
                                                      {"parts", {300, -100, 200}},
                                                      {"spin", {-30}},
                                                      {"stick", {1, 2, 3}},
                                                      {"pace", {200}}};
  for (const auto& [name, value] : first_values) {
    const ParameterId id = must(graph.find_parameter(name));
    EXPECT_EQ(graph.parameters()[id.value].initial, value) << name;
    EXPECT_EQ(must(character.get(id)), value) << name;
  }
  const ParameterId grip = must(graph.find_parameter("grip"));
  EXPECT_NEAR(character.values(grip)[1], 0.6, 1e-6);
  EXPECT_NEAR(graph.parameters()[grip.value].initial_values[1], 0.6, 1e-6);
}

TEST(Quantities, OfLocomotionNeedNoDeclaration) {
  const Graph graph = must(parse_graph(R"({"format": 1, "model": "hero.glb", "animations": ["moves.glb"],
      "only_clips": ["Run", "Run_Start", "Jump"], "clips": {"Jump": {"root_motion": true}},
      "parameters": {"velocity": [0, 0, 0], "facing": [0, 0, 0], "ledge": [0, 0, 0], "inward": [0, 0, 0], "speed": 0, "stride": 0, "heading": 0},
      "montages": {"leap": {"slot": "all", "clip": "Jump", "warps": [{"at": 0.1, "target": "ledge", "facing": "inward"}]}},
      "nodes": {"match": {"type": "motion_matching", "clips": ["Run_Start"], "velocity": "velocity", "facing": "facing"},
        "gait": {"type": "blend_space", "x": "speed", "samples": [{"clip": "Run", "at": "auto"}]},
        "mix": {"type": "blend", "a": "match", "b": "gait", "weight": 0.5},
        "long": {"type": "stride_warp", "input": "mix", "speed": "stride"},
        "side": {"type": "orientation_warp", "input": "long", "direction": "heading"},
        "all": {"type": "slot", "slot": "all", "input": "side"}}, "output": "all"})",
                                       "demo/test.json"));
  expect_quantities(graph, {{"velocity", Quantity::length},
                            {"facing", Quantity::direction},
                            {"ledge", Quantity::length},
                            {"inward", Quantity::direction},
                            {"speed", Quantity::length},
                            {"stride", Quantity::length},
                            {"heading", Quantity::angle}});
}

TEST(Quantities, ComeFromTheNameIfNoSettingTells) {
  const Graph graph = unreal_host.load(demo_pack(R"("parameters": {"speed": 1.4, "GroundSpeed": 0,
      "wall_distance": 0, "turn_speed": 0, "attack_speed": 1, "move_speed": 1},
    "nodes": {"run": {"type": "clip", "clip": "Run", "rate": "move_speed"},
      "gait": {"type": "blend_space", "x": "speed", "samples": [{"clip": "Run", "at": 0}, {"clip": "Run", "at": 4}]},
      "out": {"type": "blend", "a": "run", "b": "gait",
              "weight": "GroundSpeed > 2 or wall_distance < 1 or turn_speed > 90 or attack_speed > 1"}},
    "output": "out")"));
  expect_quantities(graph, {{"speed", Quantity::length},
                            {"GroundSpeed", Quantity::length},
                            {"wall_distance", Quantity::length},
                            {"turn_speed", Quantity::plain},
                            {"attack_speed", Quantity::plain},
                            {"move_speed", Quantity::plain}});
  EXPECT_FLOAT_EQ(must(must(Character::create(graph)).get(must(graph.find_parameter("speed")))).x, 140);
}

TEST(Quantities, ThatDoNotSuitTheTypeAreRefused) {
  for (const std::string bad :
       {R"("number": 0, "quantity": "direction")", R"("vector": [0, 0, 0], "quantity": "angle")",
        R"("rotation": [0, 0, 0, 1], "quantity": "plain")"}) {
    const std::string json = R"({"format": 1, "model": "hero.glb", "only_clips": ["Run"], "output": "a",
        "nodes": {"a": {"type": "rest"}}, "parameters": {"p": {)" +
                             bad + "}}}";
    EXPECT_TRUE(fails_with(parse_graph(json, "demo/test.json"), R"("angle" is for numbers)")) << bad;
  }
}

const std::vector<std::byte>& ragdoll_pack() {
  static const auto pack = demo_pack(R"("clips": {"Jump": {"root_motion": true}},
      "nodes": {"run": {"type": "clip", "clip": "Run"}, "slot": {"type": "slot", "slot": "body", "input": "run"},
                "physics": {"type": "ragdoll", "input": "slot"}}, "output": "physics")");
  return pack;
}

TEST(UnderAConvention, ACrowdRefusesAnother) {
  const Graph own = own_host.load(ragdoll_pack()), unreal = unreal_host.load(ragdoll_pack());
  Crowd crowd = must(Crowd::create());
  Character first = must(crowd.spawn(unreal));
  EXPECT_TRUE(fails_with(crowd.spawn(own), "convention"));
  EXPECT_TRUE(fails_with(first.reload(own), "convention"));
  EXPECT_EQ(must(unreal.with_clips(own.clip_sets()[0])).convention(), Convention::unreal());
  EXPECT_TRUE(make_pack(unreal) == ragdoll_pack());

  const WorldCollider wide[] = {WorldCollider::sphere({}, 50'000)};
  EXPECT_TRUE(crowd.set_world(wide));
  EXPECT_TRUE(fails_with(must(Crowd::create()).set_world(wide), "10 km"));
  Crowd early = must(Crowd::create({.convention = Convention::unreal()}));
  EXPECT_TRUE(early.set_world(wide));
  EXPECT_TRUE(fails_with(early.spawn(own), "convention"));
  EXPECT_TRUE(fails_with(Graph::load_pack(ragdoll_pack(), {.convention = {.units_per_metre = 0}}),
                         "units per metre"));
}

TEST(UnderAConvention, ClipsInputPosesAndIkNeedNoConversionByHand) {
  const auto pack = demo_pack(
      R"("clips": {"Jump": {"root_motion": true}}, "sockets": {"hat": {"bone": "head", "position": [0.1, 0.2, 0.3], "rotation": [0.6, 0, 0, 0.8]}},
      "nodes": {"in": {"type": "input", "name": "in"}}, "output": "in")");
  const auto play = [&](const Host& host) {
    const Graph graph = host.load(pack);
    const Skeleton& skeleton = graph.skeleton();
    const Clip clip = must(graph.find_clip("Jump"));
    const Pose pose = must(Pose::create(skeleton));
    const auto bone = [&](const char* name) { return skeleton.compact(must(skeleton.find(name))); };
    must(solve_two_bone_ik(skeleton, pose, {.end = bone("foot_l"), .target = host.point({0.1F, 0.4F, 0})}));
    std::vector<Matrix> all{model_matrix(skeleton, pose, skeleton.parent(bone("foot_l")))};
    clip.sample(0.4F, pose);
    must(solve_aim_ik(skeleton, pose, {.bone = bone("head"), .target = host.point({1, 2, 3})}));
    all.resize(1 + skeleton.bone_count());
    to_model_space(skeleton, pose, std::span(all).subspan(1));
    all.push_back(matrix_of(moved({}, clip.sample_root(0.4F), host.convention)));
    Character character = must(Character::create(graph));
    must(character.set_input("in", pose));
    for (int round = 0; round < 2; ++round) {
      must(character.tick(0.1F));
      all.insert(all.end(), character.model_pose().begin(), character.model_pose().end());
      must(character.snapshot_pose("in"));
    }
    all.push_back(character.socket(SocketId(0)));
    return all;
  };
  const std::vector<Matrix> own = play(own_host);
  for (const Host& host : hosts) {
    const std::vector<Matrix> found = play(host);
    for (std::size_t i = 0; i < own.size(); ++i) ASSERT_TRUE(host.shows(found[i], own[i])) << host.name << i;
  }
}

TEST(UnderAConvention, ProbesAreOnTheHostsGround) {
  const auto pack = demo_pack(R"("parameters": {"h": 0}, "nodes": {"run": {"type": "clip", "clip": "Run"},
      "feet": {"type": "foot_placement", "input": "run", "space": "world", "feet": [{"bone": "foot_l", "height": "h", "toe_height": "h"}]}},
      "output": "feet")");
  const auto probe = [&](const Host& host) {
    const Graph graph = host.load(pack);
    Character character = must(Character::create(graph));
    must(character.set_transform({host.place({5, 0, 7})}));
    must(character.tick(0.1F));
    const auto curve = [&](const char* name) {
      return character.curves()[must(graph.find_curve(name)).value];
    };
    return Vec3{curve("probe/foot_l/toe/x"), 0, curve("probe/foot_l/toe/z")};
  };
  const Vec3 own = probe(own_host);
  ASSERT_TRUE(near(own, {5, 0, 7}, 1));
  EXPECT_TRUE(near(probe(hosts[0]), {-own.x, 0, own.z}));
  EXPECT_TRUE(near(probe(hosts[1]), {100 * own.z, 0, -100 * own.x}));
  EXPECT_TRUE(near(probe(hosts[2]), {own.x, 0, -own.z}));
}

struct Fall {
  explicit Fall(const Host& host)
      : hero(must(Character::create(host.load(ragdoll_pack())))),
        bodies(must(ragdoll_of(hero.graph())).bodies),
        targets(bodies.size()) {
    must(hero.set_transform({host.place({1, 0, 2}), host.rotation(turn({0, 1, 0}, 30))}));
    must(drive_ragdoll(hero, {}, {.mode = RagdollMode::powered}, 0));
    for (int frame = 0; frame < 3; ++frame) must(hero.tick(0.05F));
    must(ragdoll_targets(hero, targets));
    const Quat topple = host.rotation(turn({1, 0, 0}, -80));
    std::vector<BodyTransform> fallen;
    for (const RagdollTarget& target : targets) {
      const Vec3 to = rotate(topple, in_floats(target.transform.position));
      fallen.push_back({{to.x, to.y, to.z}, topple * target.transform.rotation});
    }
    must(set_ragdoll_pose(hero, fallen));
    must(hero.tick(0.05F));
    posture = must(ragdoll_posture(hero));
    must(get_up(hero, "Get_Up_Face_Up", 0.5 * host.unit));
    must(hero.tick(0.05F));
  }
  Character hero;
  std::span<const RagdollBody> bodies;
  std::vector<RagdollTarget> targets;
  RagdollPosture posture;
};

TEST(UnderAConvention, ARagdollIsDescribedDrivenAndRaisedAlike) {
  const Fall own(own_host);
  for (const Host& host : hosts) {
    const Fall fall(host);
    for (std::size_t i = 1; i < own.bodies.size(); ++i) {
      const RagdollBody &body = fall.bodies[i], &own_body = own.bodies[i];
      const RagdollTarget &target = fall.targets[i], &own_target = own.targets[i];
      const auto matrix = [](const RigidTransform& frame) {
        return to_matrix({frame.position, frame.rotation});
      };
      EXPECT_TRUE(host.shows(matrix(body.offset), matrix(own_body.offset)));
      EXPECT_FLOAT_EQ(body.radius + body.half_height, (own_body.radius + own_body.half_height) * host.unit);
      EXPECT_TRUE(host.shows(body.joint.in_child.position, own_body.joint.in_child.position));
      // Each axis of a joint lies along the line that it did, and so keeps its limit.
      for (int axis = 0; axis < 3; ++axis) {
        EXPECT_NEAR(std::fabs(dot(column(matrix(body.joint.in_child), axis),
                                  host.direction(column(matrix(own_body.joint.in_child), axis)))),
                    1, 1e-5);
      }
      EXPECT_EQ(body.joint.limits, own_body.joint.limits);
      EXPECT_TRUE(near(fall.targets[body.parent].transform.rotation * body.joint.in_parent.rotation *
                           target.joint_rotation,
                       target.transform.rotation * body.joint.in_child.rotation));
      EXPECT_TRUE(host.shows(in_floats(target.transform.position), in_floats(own_target.transform.position)));
      EXPECT_TRUE(host.shows(target.joint_anchor, own_target.joint_anchor));
      EXPECT_TRUE(host.shows(target.velocity, own_target.velocity));
      EXPECT_TRUE(near(target.angular_velocity, host.direction(own_target.angular_velocity) * host.angle(1)));
      EXPECT_FLOAT_EQ(target.max_torque, own_target.max_torque * host.unit * host.unit);
      EXPECT_FLOAT_EQ(target.max_torque, body.joint.max_torque);
      EXPECT_FLOAT_EQ(target.pin, 200 * host.unit);
    }
    EXPECT_TRUE(host.shows(matrix_of(fall.posture.root), matrix_of(own.posture.root)));
    EXPECT_NEAR(fall.posture.face_up, own.posture.face_up, 1e-4);
    EXPECT_TRUE(host.shows(matrix_of(fall.hero.transform()), matrix_of(own.hero.transform())));
    for (std::size_t i = 0; i < own.hero.model_pose().size(); ++i)
      ASSERT_TRUE(host.shows(fall.hero.model_pose()[i], own.hero.model_pose()[i])) << host.name << i;
  }
}

}  // namespace
}  // namespace lissom::test
