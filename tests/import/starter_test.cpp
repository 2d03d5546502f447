#include "lissom/starter.hpp"

#include <fmt/core.h>

#include <array>

#include "authoring/json/parse.hpp"
#include "support/doll.hpp"

namespace lissom::test {
namespace {

/// The clips that the starter graph of a model with these clips plays, slowest first.
std::string gaits_of(const std::vector<std::string>& clips) {
  Model model{.bones = {{"root"}}};
  for (const std::string& name : clips) model.clips.push_back({name, name == "Pose" ? 0.0F : 1.0F});
  const std::string text = starter_graph(model, "");
  must(parse_graph(text, model));
  const Document graph = must(Document::parse(text, "starter"));
  std::string names;
  for (const Json node : graph.root()["nodes"]) {
    if (node["clip"]) names.append(names.empty() ? "" : " ").append(node["clip"].string());
  }
  return names;
}

TEST(Starter, FindsThePlainestIdleWalkAndRun) {
  EXPECT_EQ(
      gaits_of({"2H_Idle", "Drunk", "Running_Strafe", "Running_A", "Idle", "Walking_Back", "Walking_A"}),
      "Idle Walking_A Running_A");
  EXPECT_EQ(gaits_of({"Rig|Gallop", "Rig|Jump_ToIdle", "Rig|Idle_2"}), "Rig|Idle_2 Rig|Gallop");
  EXPECT_EQ(gaits_of({"Sidewalk", "FastWalk", "Prune"}), "FastWalk");
  EXPECT_EQ(gaits_of({"IdleToWalk"}), "IdleToWalk");
  EXPECT_EQ(gaits_of({"Pose", "Wave", "Bow"}), "Wave");
  EXPECT_EQ(gaits_of({"a\"\n// \\"}), "a\"\n// \\");
  EXPECT_EQ(gaits_of({}), "");
}

TEST(Starter, ChangesGaitWithSpeed) {
  const Doll doll;
  const Model model = must(import_model(doll / "doll.gltf"));
  const Graph graph = must(load_graph(doll.write("new.json", starter_graph(model, "doll.gltf"))));
  Character character = played(graph, 0.5F);
  EXPECT_EQ(must(character.state(must(graph.find_node("move")))), "idle");
  must(character.set("speed", 1));
  must(character.tick(0.5F));
  EXPECT_TRUE(near(place_of(character, "hips"), {0, 1, 0.75F}));
}

TEST(Starter, TakesItsSpeedInTheHostsUnit) {
  const Doll doll;
  const std::string text = starter_graph(must(import_model(doll / "doll.gltf")), "doll.gltf");
  const Graph graph =
      must(load_graph(doll.write("new.json", text), {.graph = {.convention = Convention::unreal()}}));
  Character character = played(graph, 0.5F);
  must(character.set("speed", 5));  // Centimetres a second, which is too slow for a walk.
  must(character.tick(0.5F));
  EXPECT_EQ(must(character.state(must(graph.find_node("move")))), "idle");
}

TEST(Starter, KeepsTheUnitAndAxisThatTheUserGave) {
  const ImportOptions options{.unit = 0.02, .up = UpAxis::z};
  const std::string path = "fuzz/inputs/bvh/arm.bvh";
  const Graph graph =
      must(parse_graph(starter_graph(must(import_model(path, options)), path, options), "new.json"));
  EXPECT_TRUE(near(column(graph.skeleton().rest_matrices()[0], 3), {0, 0, -1.8F}));
}

/// Level bones of 0.1 m along X, "0" to "4", from a root that has a scale of 0.5 baked in.
Model spring_model(const std::string& joint, const std::string& collider = R"({"node": 5, "shape": {}})") {
  std::string nodes, joints;
  for (int i = 0; i < 5; ++i) {
    nodes += fmt::format(R"({{"name": "{}", "translation": [0.2, 0, 0], "children": [{}]}}, )", i,
                         i < 4 ? std::to_string(i + 1) : "");
    joints += fmt::format(R"({}{{"node": {}, {}}})", i > 0 ? ", " : "", i, joint);
  }
  return must(GltfText().load(R"("nodes": [)" + nodes +
                              R"({"name": "root", "scale": [0.5, 0.5, 0.5], "children": [0]}],
      "extensions": {"VRMC_springBone": {"colliders": [)" +
                              collider + R"(], "colliderGroups": [{"colliders": [0]}],
        "springs": [{"colliderGroups": [0], "joints": [)" +
                              joints + "]}]}}"));
}

Character settled(const Model& model) {
  Character character = must(Character::create(must(parse_graph(starter_graph(model, ""), model))));
  for (int frame = 0; frame < 300; ++frame) must(character.tick(1.0F / 60));
  return character;
}

TEST(Starter, SpringsSagAsTheyDoInVrm) {
  const Character character = settled(spring_model(R"("stiffness": 2, "gravityPower": 0.1)"));
  // In VRM each bone comes to rest along its parent's direction times the stiffness, plus gravity.
  Vec3 direction{1, 0, 0}, tip{0.1F, 0, 0};
  for (int bone = 1; bone <= 4; ++bone) {
    direction = normalized(direction * 2 + Vec3{0, -0.1F, 0});
    tip = tip + direction * 0.1F;
    EXPECT_TRUE(near(place_of(character, std::to_string(bone)), tip, 0.003F)) << bone;
  }
  EXPECT_LT(tip.y, -0.04F);
}

/// The specification's algorithm at 60 frames a second, for the bones of spring_model.
struct VrmStrand {
  void step(Vec3 root) {
    Vec3 joint = root + Vec3{0.1F, 0, 0};
    Quat parent;
    for (std::size_t i = 0; i < 4; ++i) {
      const Vec3 axis = rotate(parent, {1, 0, 0});
      const Vec3 next =
          tails[i] + (tails[i] - earlier[i]) * (1 - drag) + (axis * stiffness + gravity) * (1.0F / 60);
      const Vec3 direction = normalized(next - joint);
      earlier[i] = std::exchange(tails[i], joint + direction * 0.1F);
      parent = rotation_between(axis, direction) * parent;
      joint = tails[i];
    }
  }

  float stiffness = 0, drag = 0;
  Vec3 gravity;
  std::array<Vec3, 4> tails{{{0.2F, 0, 0}, {0.3F, 0, 0}, {0.4F, 0, 0}, {0.5F, 0, 0}}}, earlier = tails;
};

TEST(Starter, SpringsMoveAsTheSpecificationsAlgorithmDoes) {
  for (VrmStrand vrm : {VrmStrand{1, 0.4F},
                        {0.3F, 0.2F, {0, -0.1F, 0}},
                        {4, 0.9F, {0, 0, 0.5F}},
                        {0.5F, 0.6F, {0.3F, -0.4F, 0}}}) {
    const Vec3 down = normalized(vrm.gravity, {0, -1, 0});
    Character character = settled(spring_model(
        fmt::format(R"("stiffness": {}, "dragForce": {}, "gravityPower": {}, "gravityDir": [{}, {}, {}])",
                    vrm.stiffness, vrm.drag, length(vrm.gravity), down.x, down.y, down.z)));
    for (int frame = 0; frame < 300; ++frame) vrm.step({});
    float swing = 0, gap = 0;
    for (int frame = 0; frame < 120; ++frame) {
      const Vec3 root{0, 0, 0.15F - 0.15F * std::cos(static_cast<float>(frame) / 10)};
      vrm.step(root);
      must(character.set_transform({.position = {0, 0, root.z}}));
      must(character.tick(1.0F / 60));
      swing = math::max(swing, length(vrm.tails[3] - root - Vec3{0.5F, 0, 0}));
      gap = math::max(gap, length(vrm.tails[3] - root - place_of(character, "4")));
    }
    EXPECT_GT(swing, 0.1F);
    EXPECT_LT(gap, swing * 0.15F) << "stiffness " << vrm.stiffness;
  }
}

TEST(Starter, SpringsKeepToTheirLimits) {
  const auto direction = [](const std::string& limit, std::string_view gravity) {
    const Character character = settled(spring_model(fmt::format(
        R"("stiffness": 0.01, "gravityPower": 1, "gravityDir": {}, "extensions": {{"VRMC_springBone_limit": {{"limit": {{{}}}}}}})",
        gravity, limit)));
    return (place_of(character, "1") - place_of(character, "0")) * 10;
  };
  // The bone runs along X, so the limit's X is the model's -Y, and their Z is the same.
  const auto toward = [](float pitch, float yaw) {
    return Vec3{std::cos(yaw) * std::cos(pitch), -std::sin(yaw), std::cos(yaw) * std::sin(pitch)};
  };
  constexpr float close = 0.005F;
  EXPECT_TRUE(near(direction(R"("cone": {"angle": 0.2})", "[0, -1, 0]"), toward(0, 0.2F), close));
  EXPECT_TRUE(near(direction(R"("hinge": {"angle": 0.5})", "[0, -0.6, 0.8]"), toward(0.5F, 0), close));
  EXPECT_TRUE(near(direction(R"("spherical": {"pitch": 0.5, "yaw": 0.25})", "[0, -0.6, -0.8]"),
                   toward(-0.5F, 0.25F), close));
  // A cone that is turned up by 0.6, and a hinge that is turned about the bone.
  EXPECT_TRUE(near(direction(R"("cone": {"angle": 0.2, "rotation": [0, 0, 0.29552, 0.95534]})", "[0, -1, 0]"),
                   toward(0, -0.4F), close));
  EXPECT_TRUE(
      near(direction(R"("hinge": {"angle": 0.5, "rotation": [0, 0.70711, 0, 0.70711]})", "[0, -0.6, 0.8]"),
           toward(0, 0.5F), close));
}

TEST(Starter, SpringsRestOnEachKindOfCollider) {
  const std::string limp = R"("stiffness": 0, "gravityPower": 0.2, "hitRadius": 0.02)";
  // Each is all but flat, with its top 0.05 m below the chain. Offsets take the node's scale, and radii do
  // not.
  for (const std::string shape :
       {R"("sphere": {"offset": [0.6, -200.1, 0], "radius": 100})",
        R"("capsule": {"offset": [-1, -200.1, 0], "tail": [3, -200.1, 0], "radius": 100})",
        R"("sphere": {"offset": [0.6, 199.9, 0], "radius": 100, "inside": true})",
        R"("plane": {"offset": [0, -0.1, 0], "normal": [0, 1, 0]})"}) {
    const Character character = settled(spring_model(
        limp,
        R"({"node": 5, "extensions": {"VRMC_springBone_extended_collider": {"shape": {)" + shape + "}}}}"));
    EXPECT_NEAR(place_of(character, "4").y, -0.03F, 0.002F) << shape;
  }
}

TEST(Starter, OldSpringsTakeWholeSubtreesOnceEachAndKeepToTheirOwnColliders) {
  const Model model = must(GltfText().load(R"(
      "nodes": [{"name": "root", "children": [1, 4]}, {"name": "fork", "children": [2, 3]},
                {"name": "left", "translation": [0.1, 0, 0]}, {"name": "right", "translation": [0, 0, 0.1]},
                {"name": "held", "children": [5]}, {"name": "end", "translation": [0.1, 0, 0]}],
      "extensions": {"VRM": {"secondaryAnimation": {
        "colliderGroups": [{"node": 0, "colliders": [{"radius": 100, "offset": {"y": -100.03}}]}],
        "boneGroups": [{"bones": [1, 3, 1], "stiffiness": 1, "gravityPower": 1},
                       {"bones": [4], "stiffiness": 1, "gravityPower": 1, "colliderGroups": [0]}]}}})"));
  const Character character = settled(model);
  EXPECT_LT(place_of(character, "left").y, -0.04F);
  // The fork turns about the line to "right", and as in VRM it does not feel that bone's weight.
  const BoneIndex right = must(character.graph().skeleton().find("right"));
  EXPECT_TRUE(near(place_of(character, "right"), {0, 0, 0.1F}));
  EXPECT_TRUE(near(column(character.model_pose()[right.value], 2), normalized(Vec3{0, -1, 1}), 0.05F));
  EXPECT_GT(place_of(character, "end").y, -0.031F);
  EXPECT_LT(place_of(character, "end").y, -0.01F);
}

TEST(Starter, SwingsGodettesHairWhenSheStarts) {
  NEED_DATA(path, "vrm/Godette.vrm");
  Character character = settled(must(import_model(path)));
  const Vec3 still = place_of(character, "HairBall_Center_End");
  float furthest = 0;
  for (int frame = 1; frame <= 30; ++frame) {
    must(character.set_transform({.position = {frame * 0.05, 0, 0}}));
    must(character.tick(1.0F / 60));
    furthest = math::max(furthest, still.x - place_of(character, "HairBall_Center_End").x);
  }
  EXPECT_GT(furthest, 0.01F);
}

}  // namespace
}  // namespace lissom::test
