// Nodes that work in the world, under a mirror.
#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

using UnderMirror = OnEveryRig;
ON_EVERY_RIG(UnderMirror);

constexpr const char* lopsided = R"("in": {"type": "clip", "clip": "pose"}, )";
constexpr const char* mirrored_reach = R"("out": {"type": "mirror", "input": "ik", "when": "on"},
    "ik": {"type": "two_bone_ik", "input": "in", "bone": "hand_r", "target": [3.3, 1.5, 2], "space": "world"})";
/// A quarter turn about Y at (3, 0, 2) puts that target here in model space, give or take the side.
constexpr Vec3 straight_ahead{0, 1.5F, 0.3F};

void add_lopsided_stance(Humanoid& body) {
  body.add_clip("pose", 1,
                {{"hips", {turn(up, 10), turn(up, 25)}, {{0.03F, -0.1F, 0}}},
                 {"thigh_l", {turn(left, -35)}},
                 {"shin_l", {turn(left, 50)}},
                 {"thigh_r", {turn(left, -20)}},
                 {"shin_r", {turn(left, 45)}},
                 {"forearm_r", {turn(up, 30)}}});
  body.add_curve("contact/leftFoot", 1, 1);
  body.add_curve("contact/rightFoot", 0, 0);
}

TEST_P(UnderMirror, TheOppositeHandReachesATargetInTheWorld) {
  add_lopsided_stance(body);
  Puppet puppet(body, lopsided + std::string(mirrored_reach), R"("parameters": {"on": true})");
  must(puppet.set_transform({{3, 0, 1.9}, turn(up, 90)}));
  const Vec3 target = straight_ahead + Vec3{-0.1F, 0, 0};
  EXPECT_TRUE(near(puppet.run(0.1F).at("hand_l"), target, 1e-3F));
  EXPECT_TRUE(near(puppet.with("on", false).run(0.1F).at("hand_r"), target, 1e-3F));
  EXPECT_TRUE(near(puppet.with("on", true).run(0.1F).at("hand_l"), target, 1e-3F));
}

TEST_P(UnderMirror, TwoMirrorsInARowCancelOutAndTwoSideBySideDoNot) {
  add_lopsided_stance(body);
  const std::string nodes = lopsided + std::string(R"("one": {"type": "mirror", "input": "ik"},
      "ik": {"type": "two_bone_ik", "input": "in", "bone": "hand_r", "target": [-0.1, 1.5, 0.3], "space": "world"}, )");
  const Vec3 target{-0.1F, 1.5F, 0.3F};
  EXPECT_TRUE(
      near(Puppet(body, nodes + R"("out": {"type": "mirror", "input": "one"})").at("hand_r"), target, 1e-3F));
  EXPECT_TRUE(near(Puppet(body, nodes + R"("two": {"type": "mirror", "input": "ik"},
                          "out": {"type": "blend", "a": "one", "b": "two", "weight": 0.5})")
                       .at("hand_l"),
                   target, 1e-3F));
}

TEST_P(UnderMirror, FeetAndHairDoWhatTheyDoAboveIt) {
  add_lopsided_stance(body);
  for (const std::string node :
       {R"("type": "foot_lock")",
        R"("type": "foot_placement", "space": "world",
           "feet": [{"bone": "foot_l", "height": 0.15, "normal": [0.3, 1, 0]}, {"bone": "foot_r", "height": -0.05}])",
        R"("type": "dynamics", "chains": [{"bone": "tail_1", "end": "tail_5", "preset": "hair"}])"}) {
    Puppet under(
        body, lopsided + (R"("out": {"type": "mirror", "input": "x"}, "x": {"input": "in", )" + node + "}"));
    Puppet above(
        body, lopsided + (R"("x": {"type": "mirror", "input": "in"}, "out": {"input": "x", )" + node + "}"));
    Puppet without(body, lopsided + std::string(R"("out": {"type": "mirror", "input": "in"})"));
    for (int frame = 1; frame <= 20; ++frame) {
      for (Puppet* puppet : {&under, &above, &without}) {
        must(puppet->set_transform({{0.005 * frame, 0, 0}, turn(up, frame)}));
        puppet->step(1.0F / 60);
      }
    }
    float effect = 0;
    for (const char* bone : {"foot_l", "foot_r", "hips", "tail_5"}) {
      EXPECT_TRUE(near(under.at(bone), above.at(bone), 1e-3F)) << node << bone;
      effect = std::max(effect, length(above.at(bone) - without.at(bone)));
    }
    EXPECT_GT(effect, 0.03F) << node;
  }
}

TEST(MirroredWorld, ReachesIntoLinkedGraphsAndOutOfThem) {
  Humanoid body;
  add_lopsided_stance(body);
  const std::string given =
      R"({"format": 1, "output": "out", "nodes": {"in": {"type": "input", "name": "given"}, )";
  const std::string ik =
      R"({"type": "two_bone_ik", "input": "in", "bone": "hand_r", "target": [0.1, 1.5, 0.3], "space": "world"})";
  const std::map<std::string, std::string> files{
      {"ik.json", given + R"("out": )" + ik + "}}"},
      {"mirror.json", given + R"("out": {"type": "mirror", "input": "in"}}})"}};
  const auto read = [&](const std::string& path) -> Result<std::vector<std::byte>> {
    const auto bytes = std::as_bytes(std::span(files.at(path.substr(path.rfind('/') + 1))));
    return std::vector(bytes.begin(), bytes.end());
  };
  for (const std::string& rest :
       {std::string(R"("x": {"type": "linked", "graph": "ik.json", "inputs": {"given": "in"}},
                       "out": {"type": "mirror", "input": "x"}}})"),
        R"("x": )" + ik +
            R"(, "out": {"type": "linked", "graph": "mirror.json", "inputs": {"given": "x"}}}})",
        R"("out": )" + ik + R"(}, "post_process": "mirror.json"})"}) {
    const std::string text = R"({"format": 1, "output": "out", "nodes": {)" + (lopsided + rest);
    Puppet puppet(must(parse_graph(text, body, {.import = {.read = read}})));
    EXPECT_TRUE(near(puppet.run(0.1F).at("hand_l"), {0.1F, 1.5F, 0.3F}, 1e-3F)) << rest;
  }
}

TEST(MirroredWorld, NamesTheNodesThatCannotBeMirrored) {
  Humanoid body;
  add_lopsided_stance(body);
  const Result<Graph> doll =
      graph_of(body, lopsided + std::string(R"("doll": {"type": "ragdoll", "input": "in"},
      "both": {"type": "blend", "a": "in", "b": "doll", "weight": 0.5}, "out": {"type": "mirror", "input": "both"})"));
  ASSERT_FALSE(doll);
  EXPECT_TRUE(contains(doll.error().message(), R"(mirror "out" is above node "doll")"));
  std::string warnings;
  must(graph_of(body, lopsided + std::string(R"("lock": {"type": "foot_lock", "input": "in"},
      "other": {"type": "mirror", "input": "lock"}, "out": {"type": "blend", "a": "lock", "b": "other", "weight": 0.5})"),
                "", &warnings));
  EXPECT_TRUE(contains(warnings, R"(mirror "other" is above node "lock")"));
}

}  // namespace
}  // namespace lissom::test
