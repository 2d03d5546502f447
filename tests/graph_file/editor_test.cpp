#include <algorithm>
#include <set>

#include "authoring/editor/draft.hpp"
#include "authoring/editor/facts.hpp"
#include "authoring/editor/stand_ins.hpp"
#include "lissom/starter.hpp"
#include "support/doll.hpp"

namespace lissom::test {
namespace {

using namespace editor;

Document parsed(const std::string& json) { return must(Document::parse(json, "facts")); }

/// Each problem of that severity as "LINE /PATH: MESSAGE", one to a line.
std::string listed(const Draft& draft, Severity severity = Severity::error) {
  std::string lines;
  for (const Problem& problem : draft.problems) {
    if (problem.severity != severity) continue;
    lines += std::to_string(problem.line) + " ";
    for (const auto& step : problem.path)
      lines += "/" + (step.index() == 0 ? std::get<0>(step) : std::to_string(std::get<1>(step)));
    lines += ": " + problem.message + "\n";
  }
  return lines;
}

Draft draft_of(const Doll& doll, const std::string& members, const GraphFileOptions& options = {}) {
  const std::string path = doll.graph(members);
  return open_draft(doll.read("doll.json"), path, options);
}

TEST(Layout, ChangesNeitherTheFingerprintNorThePack) {
  const Doll doll;
  const Graph plain = must(load_graph(doll.graph(R"("curves": {"a": -0.0}, )" + playing("Lift"))));
  const Graph placed = must(load_graph(doll.graph(R"("curves": {"a": -0.0}, )" + playing("Lift") + R"(,
      "layout": {"nodes": {"play": [10, -20],
                           "gone": [1, 2]}, "states": {"move": {"idle": [3, 4]}}})")));
  EXPECT_EQ(placed.fingerprint(), plain.fingerprint());
  EXPECT_TRUE(make_pack(placed) == make_pack(plain));
}

TEST(Layout, IsChecked) {
  const Doll doll;
  EXPECT_TRUE(fails_with(load_graph(doll.graph(playing("Lift") + R"(, "layout": {"nodes": {"play": [1]}})")),
                         R"(doll.json:2: "play" must be a list of 2 numbers)"));
  EXPECT_TRUE(fails_with(load_graph(doll.graph(playing("Lift") + R"(, "layout": 3)")), "must be an object"));
}

TEST(Draft, GivesEveryErrorOfAHalfWiredGraphItsPath) {
  const Doll doll;
  const Draft draft =
      draft_of(doll, R"("nodes": {"a": {"type": "clip", "clip": "Lfit"}, "b": {"type": "mirror"},
      "c": {"type": "layered_blend", "base": "a", "layers": [{"pose": "z", "filters": [{"bone": "arm"}, {"bone": "hnad"}]}]}},
      "output": "c")");
  EXPECT_FALSE(draft.graph);
  const std::string errors = listed(draft);
  EXPECT_TRUE(contains(errors, R"(2 /nodes/a/clip: no clip "Lfit"; did you mean "Lift"?)"));
  EXPECT_TRUE(contains(errors, R"(2 /nodes/b/input: the key "input" is missing)"));
  EXPECT_TRUE(contains(errors, R"(3 /nodes/c/layers/0/pose: no node "z")"));
  EXPECT_TRUE(contains(errors, R"(3 /nodes/c/layers/0/filters/1/bone: no bone "hnad")"));
  ASSERT_EQ(draft.problems.size(), 4U);
  EXPECT_EQ(draft.problems[0].file, doll / "doll.json");
}

TEST(Draft, PlaysAsTheGraphDoesWithANodeThatIsNotConnected) {
  const Doll doll;
  const Draft draft = draft_of(doll, R"("nodes": {"play": {"type": "clip", "clip": "Lift"},
      "spare": {"type": "rest"}}, "output": "play")");
  ASSERT_TRUE(draft.graph);
  EXPECT_EQ(draft.graph.fingerprint(), must(load_graph(doll / "doll.json")).fingerprint());
  EXPECT_TRUE(contains(listed(draft, Severity::warning), R"(3 /nodes/spare: node "spare" is unused)"));
  EXPECT_TRUE(draft.problems.back().is_loose_end);
}

TEST(Draft, PlacesErrorsInLinkedFilesAndInBrokenText) {
  const Doll doll;
  doll.part("part.json", "\n" + playing("Nothing"));
  const Draft linked =
      draft_of(doll, R"("nodes": {"l": {"type": "linked", "graph": "part.json"}}, "output": "l")");
  EXPECT_TRUE(contains(listed(linked), "3 /nodes/play/clip: no clip"));
  EXPECT_EQ(linked.problems.at(0).file, doll / "part.json");
  EXPECT_TRUE(listed(draft_of(doll, "\n\"nodes\": ]")).starts_with("3 : not valid JSON"));
}

TEST(Draft, ListsAllMissingFilesAtOnce) {
  const ScratchFolder folder;
  const Draft draft =
      open_draft(R"({"format": 1, "model": "a.glb", "animations": ["clips/b.fbx", {"file": "c.bvh"}],
      "nodes": {"l": {"type": "linked", "graph": "d.json"}}, "output": "l"})",
                 folder / "graph.json");
  std::vector<std::string> missing;
  missing.reserve(draft.problems.size());
  for (const Problem& problem : draft.problems) missing.push_back(problem.missing);
  std::ranges::sort(missing);
  EXPECT_EQ(missing,
            (std::vector{folder / "a.glb", folder / "c.bvh", folder / "clips/b.fbx", folder / "d.json"}));
  EXPECT_TRUE(contains(listed(draft), "1 /animations/1: "));
}

/// The warnings for a machine whose state "b" has these ways out.
std::string warnings_with(const std::string& ways) {
  const Doll doll;
  const Draft draft =
      draft_of(doll, R"("parameters": {"x": 0, "y": 0, "on": false}, "nodes": {"r": {"type": "rest"},
      "m": {"type": "state_machine", "initial": "a", "states": {"a": "r", "b": "r"},
            "transitions": [{"from": "a", "to": "b", "when": "on and x > y"}, )" +
                         ways + R"(]}}, "output": "m")");
  EXPECT_EQ(listed(draft), "");
  return listed(draft, Severity::warning);
}

TEST(PassingStates, AreWarnedOfOnlyIfNoParametersCanHoldThem) {
  const auto when = [](const std::vector<std::string>& conditions) {
    std::string ways;
    for (const std::string& condition : conditions)
      ways += R"({"from": "*", "to": "a", "when": ")" + condition + "\"},";
    return warnings_with(ways);
  };
  constexpr std::string_view warning = R"(3 /nodes/m/states/b: state "b" is always left at once)";
  EXPECT_TRUE(contains(warnings_with(R"({"from": "b", "to": "a"})"), warning));
  EXPECT_TRUE(contains(when({"x <= 0.1", "x > 0.1 and x <= 2.5", "x > 2.5"}), warning));
  EXPECT_TRUE(contains(when({"on", "not on"}), warning));
  EXPECT_TRUE(contains(when({"abs(x) >= 1", "x < 1 and -x < 1"}), warning));
  EXPECT_EQ(when({"x < 0.1", "x > 0.1"}), "");
  EXPECT_EQ(when({"x <= 0.1", "x > 0.11"}), "");
  EXPECT_EQ(when({"x > -1", "x < -3", "y > 0"}), "");
  EXPECT_EQ(when({"x >= y"}), "");
  EXPECT_EQ(when({"x * x < 4"}), "");
  EXPECT_EQ(when({"state.time >= 0.5"}), "");
  EXPECT_EQ(warnings_with(R"({"from": "b", "to": "b", "when": "on"}, {"from": "b", "to": "a"})"), "");
}

TEST(Starter, StaysInAStateThatIsAddedToIt) {
  const Doll doll;
  std::string text = starter_graph(must(import_model(doll / "doll.gltf")), "doll.gltf");
  text.insert(text.find(R"("idle": "idle")"), R"("added": "idle", )");
  const Graph graph = must(load_graph(doll.write("new.json", text)));
  Character character = played(graph, 0.1F);
  const NodeId machine = must(graph.find_node("move"));
  must(character.set_state(machine, "added", 0));
  for (int frame = 0; frame < 5; ++frame) must(character.tick(0.1F));
  EXPECT_EQ(must(character.state(machine)), "added");
}

TEST(Starter, MakesCyclesOnTheSpotOfTakesInOtherFiles) {
  Model hero = must(import_model("demo/hero.glb")), takes = must(import_model("demo/takes.glb"));
  hero.clips.clear();
  const StarterFile file{"demo/takes.glb", &takes};
  const Graph graph = must(parse_graph(starter_graph(hero, "", {}, 0, {&file, 1}), hero));
  // The takes walk at 1.4 m/s, in strides of a second, and run at 4.
  const Document walk = parsed(must(clip_facts(graph, "takes/Take_Walk")));
  EXPECT_NEAR(walk.root()["duration"].number(), 1, 0.1);
  EXPECT_NEAR(walk.root()["speed"].number(), 1.4, 0.15);
  Character character = played(graph, 0);
  must(character.set("speed", 4));
  for (int frame = 0; frame < 90; ++frame) {
    must(character.tick(1.0F / 30));
    const Vec3 hips = place_of(character, "hips");
    EXPECT_LT(std::hypot(hips.x, hips.z), 0.2F);
  }
  EXPECT_EQ(must(character.state(must(graph.find_node("move")))), "run");
}

struct Wobble {
  static constexpr std::string_view name = "wobble", doc = "A game's own.";
  struct Settings {
    NodeRef other, input;
    std::span<CompactIndex> bones;
    Expression amount;
    int mode = 0;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.node({"other", "A second pose."}, settings.other);
    fields.input(settings.input);
    fields.list({"bones", "What wobbles."}, settings.bones,
                [&](CompactIndex& bone) { fields.bone(this_item, bone); });
    fields.expression({"amount", "How much."}, settings.amount);
    fields.choice({"mode", "How."}, settings.mode, {"soft", "hard"});
  }
};

TEST(StandIns, CheckAGamesNodeByItsSchemaAndPassItsInputOn) {
  const NodeType own[] = {node_type<Wobble>()};
  const StandIns stand_ins = must(StandIns::from_schema(graph_schema(own), "game.json"));
  ASSERT_EQ(stand_ins.types().size(), 1U);
  const Doll doll;
  const auto with = [&](const std::string& keys) {
    return draft_of(
        doll,
        R"("parameters": {"p": 1}, "nodes": {"lift": {"type": "clip", "clip": "Lift"}, "r": {"type": "rest"},
        "w": {"type": "wobble", "other": "r", "input": "lift", "amount": "p * 2", )" +
            keys + R"(}}, "output": "w")",
        {.graph = {.node_types = stand_ins.types()}});
  };
  const Draft good = with(R"("bones": ["tail"], "mode": "hard")");
  ASSERT_TRUE(good.graph);
  EXPECT_EQ(listed(good, Severity::warning), "");
  EXPECT_TRUE(near(place_of(played(good.graph, 1), "hand"), hand_at(45)));
  const std::string errors = listed(with(R"("bones": ["tial"], "mode": "hrad", "colour": 1)"));
  EXPECT_TRUE(contains(errors, "/nodes/w/bones/0: no bone"));
  EXPECT_TRUE(contains(errors, R"(/nodes/w/mode: no choice "hrad"; did you mean "hard"?)"));
  EXPECT_TRUE(contains(errors, "/nodes/w/colour: no key"));
  EXPECT_TRUE(fails_with(StandIns::from_schema("{}", "game.json"), "game.json: this is not the schema"));
}

void list_free_texts(Json schema, const std::string& key, std::set<std::string>& found) {
  const bool is_map = schema["additionalProperties"].is(JsonKind::object);
  if ((schema["type"].string() == "string" && !schema["names"]) || (is_map && !schema["keys"]))
    found.insert(key);
  for (const Json part : schema)
    list_free_texts(part, schema.key() == "properties" ? std::string(part.key()) : key, found);
}

TEST(Schema, SaysWhatEveryStringAndEveryMapsKeysName) {
  std::set<std::string> found;
  list_free_texts(parsed(graph_schema()).root(), "", found);
  EXPECT_EQ(found, (std::set<std::string>{"$schema", "prefix", "text"})) << "add it to name_kinds.cpp";
}

TEST(Facts, OfAnExpressionAreItsNamesAndLimits) {
  EXPECT_EQ(expression_facts("abs(v.x) > 3 or in_state('m', 's') and path[1].y / 2"),
            R"({"names": [{"kind": "parameter", "name": "v", "start": 4, "end": 5}, )"
            R"({"kind": "node", "name": "m", "start": 26, "end": 27}, )"
            R"({"kind": "state", "name": "s", "start": 31, "end": 32, "machine": "m"}, )"
            R"({"kind": "parameter", "name": "path", "start": 39, "end": 43}], )"
            R"("limits": [{"parameter": "v", "value": 3}, {"parameter": "v", "value": -3}, )"
            R"({"parameter": "path", "value": 2}]})");
  for (const std::string_view broken : {"", "a +", "a[", "a[9999]", "curve('", "((("})
    EXPECT_TRUE(parsed(expression_facts(broken)).root()["error"]) << broken;
}

TEST(Facts, OfASpaceThatWrapsHaveCornersBeyondItsEnds) {
  const Doll doll;
  const Graph graph =
      must(load_graph(doll.graph(R"("nodes": {"s": {"type": "blend_space", "x": 0, "y": 0, "wrap": [0, 360],
      "samples": [{"clip": "Idle", "at": [0, 0]}, {"clip": "Walk", "at": [120, 2]}, {"clip": "Turn", "at": [240, 0]}]}},
      "output": "s")")));
  const Document facts = parsed(must(space_facts(graph, "s")));
  double area = 0;
  std::set<std::pair<double, double>> corners;
  for (const Json triangle : facts.root()["triangles"]) {
    const auto at = [&](std::size_t corner, std::string_view axis) {
      return triangle.at(corner)[axis].number();
    };
    const double twice = (at(1, "x") - at(0, "x")) * (at(2, "y") - at(0, "y")) -
                         (at(1, "y") - at(0, "y")) * (at(2, "x") - at(0, "x"));
    EXPECT_GT(twice, 0);
    area += twice / 2;
    for (std::size_t i = 0; i < 3; ++i) corners.emplace(at(i, "x"), at(i, "sample"));
  }
  EXPECT_GE(area, 360 * 2);
  EXPECT_TRUE(corners.contains({360, 0}));
  for (const auto& [x, sample] : corners) EXPECT_EQ(std::fmod(x + 720, 360), 120 * sample);
  EXPECT_TRUE(fails_with(mask_facts(graph, "s"), "has no layers"));
}

TEST(Facts, OfATakeHaveWhatTheGraphCutsAway) {
  const std::string json = R"({"format": 1, "model": "takes.glb",
      "clips": {"Walk": {"from": "Take_Walk", "range": [1, 5], "find_loop": true}}})";
  const Take take = must(load_take(json, "demo/new.json", "Walk", 0, 0));
  EXPECT_NEAR(take.clip.duration(), 11.8F, 1e-3F);
  EXPECT_FALSE(take.source);
  const Document facts = parsed(take.facts);
  const double from = facts.root()["kept"]["from"].number(), to = facts.root()["kept"]["to"].number();
  EXPECT_GE(from, 1);
  EXPECT_LE(to, 5);
  EXPECT_NEAR(to - from, 1, 0.05);
  EXPECT_TRUE(fails_with(load_take(json, "demo/new.json", "Wlak", 0, 0), R"(did you mean "Walk"?)"));
}

}  // namespace
}  // namespace lissom::test
