// The examples, the user's own node, and the pages that are written from the nodes' descriptions.
#include <algorithm>
#include <set>

#include "../../examples/custom_node.hpp"
#include "authoring/io/files.hpp"
#include "authoring/json/parse.hpp"
#include "authoring/schema/reference.hpp"
#include "graph/compile/compile.hpp"
#include "lissom/script.hpp"
#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

std::string text_of(const std::string& path) { return std::string(as_text(must(read_file(path)))); }

class NodeExample : public ::testing::TestWithParam<const NodeType*> {};
INSTANTIATE_TEST_SUITE_P(, NodeExample,
                         ::testing::ValuesIn(built_in_node_types().begin(), built_in_node_types().end()),
                         [](const auto& type) { return std::string(type.param->name); });

TEST_P(NodeExample, LoadsWithoutAWarningAndPlaysTheSameFromAPackASnapshotOrAReload) {
  const std::string name(GetParam()->name);
  std::string warnings;
  const Graph graph =
      must(load_graph("examples/nodes/" + name + ".json", {.graph = {.reporter = warnings_into(warnings)}}));
  EXPECT_EQ(warnings, "");
  const Graph packed = must(Graph::load_pack(make_pack(graph)));
  Puppet original(graph), reloaded(graph), restored(packed);
  original.run(0.5F);
  must(reloaded.run(0.5F).reload(packed));
  must(restored.restore(snapshot_of(original)));
  for (int frame = 0; frame < 30; ++frame) {
    const std::uint64_t hash = original.step(0.02F).hash();
    ASSERT_EQ(reloaded.step(0.02F).hash(), hash) << frame;
    ASSERT_EQ(restored.step(0.02F).hash(), hash) << frame;
  }
  EXPECT_TRUE(original.is_finite());
  EXPECT_TRUE(
      std::ranges::any_of(facts_of(original), [&](const auto& node) { return node.second.type == name; }));
}

TEST(EveryNode, TheGraphThatPlatformsAreComparedOnGivesEachKindWeight) {
  const Graph graph = must(load_graph("tests/data/every_node.json"));
  const Script script = must(Script::load("tests/data/every_node.script.json", graph));
  Puppet puppet(graph);
  std::set<std::string> types;
  for (int frame = 0; frame <= 240; ++frame) {
    must(script.apply(puppet, (frame - 1) / 60.0, frame / 60.0));
    for (const auto& node : facts_of(puppet.step(1.0F / 60))) types.insert(node.second.type);
  }
  for (const NodeType* type : built_in_node_types())
    EXPECT_TRUE(types.contains(std::string(type->name))) << type->name;
}

TEST(Reference, ThePagesInTheRepositoryAreUpToDate) {
  EXPECT_TRUE(text_of("docs/nodes.md") == must(graph_reference("examples/nodes")) + "\n")
      << "run: lissom schema --markdown --examples examples/nodes > docs/nodes.md";
  EXPECT_TRUE(text_of("schema/graph.schema.json") == graph_schema() + "\n")
      << "run: lissom schema > schema/graph.schema.json";
}

TEST(Reference, TheTableForUnrealNamesEveryNode) {
  const std::string page = text_of("docs/unreal.md");
  for (const NodeType* type : built_in_node_types())
    EXPECT_NE(page.find("`" + std::string(type->name) + "`"), std::string::npos) << type->name;
}

constexpr NodeType ours[] = {node_type<Spin>()};

TEST(OwnNode, PlaysFromJsonAndFromAPack) {
  const Graph graph = must(load_graph("examples/custom_node.json", {.graph = {.node_types = ours}}));
  const std::vector<std::byte> pack = make_pack(graph);
  Puppet spinning(graph), packed(must(Graph::load_pack(pack, {.node_types = ours}))), still(graph);
  spinning.run(1.125F, 8);
  still.with("twirl", 0.0F).run(1.125F, 8);
  EXPECT_TRUE(
      near(to_transform(inverse(still.matrix("sword")) * spinning.matrix("sword")).rotation, turn(left, 90)));
  EXPECT_EQ(spinning.heard, std::vector<std::string>(2, "turned"));
  EXPECT_EQ(packed.run(1.125F, 8).hash(), spinning.hash());
  EXPECT_TRUE(fails_with(Graph::load_pack(pack), R"(no node type "spin")"));
}

TEST(OwnNode, HasItsKeysChecked) {
  const auto load = [](const std::string& keys) {
    return parse_graph(R"({"format": 1, "output": "out", "nodes": {"in": {"type": "rest"},
                           "out": {"type": "spin", "input": "in", )" +
                           keys + "}}}",
                       Humanoid(), {.graph = {.node_types = ours}});
  };
  EXPECT_TRUE(
      fails_with(load(R"("bone": "haed")"), R"(:2: node "out": no bone "haed"; did you mean "head"?)"));
  EXPECT_TRUE(fails_with(load(R"("bone": "head", "sped": 1)"), R"(did you mean "speed"?)"));
}

TEST(OwnNode, IsInTheSchema) {
  const Document schema = must(Document::parse(graph_schema(ours), "schema"));
  Json spin;
  for (const Json rule : schema.root()["properties"]["nodes"]["additionalProperties"]["allOf"]) {
    if (rule["if"]["properties"]["type"]["const"].string() == "spin") spin = rule["then"];
  }
  EXPECT_EQ(spin["required"].at(1).string(), "bone");
  EXPECT_EQ(spin["properties"]["speed"]["description"].string(), "Turns a second.");
  EXPECT_EQ(spin["properties"]["axis"]["default"].at(1).number(), 1);
}

}  // namespace
}  // namespace lissom::test
