#include "cli/program.hpp"

namespace lissom::test {
namespace {

class Refusals : public Program {
 protected:
  /// Every command that takes a graph must refuse `graph` alike, and leave its output as it was.
  void expect_refused(const std::string& graph, std::string_view message) {
    doll.write("out", "precious");
    const std::ptrdiff_t entries = doll.entries();
    for (const std::string command : {"check ", "run -o out ", "pack -o out ", "bench "}) {
      const Outcome outcome = lissom(command + graph);
      EXPECT_EQ(outcome.status, 1) << command << message;
      EXPECT_EQ(outcome.out, "");
      EXPECT_TRUE(contains(outcome.err, message));
    }
    EXPECT_EQ(doll.read("out"), "precious");
    EXPECT_EQ(doll.entries(), entries);
  }

  void expect_graph_refused(const std::string& members, std::string_view message) {
    doll.graph(members);
    expect_refused("doll.json", message);
  }
};

TEST_F(Refusals, MisspeltNamesGetTheirLineAndTheNearestName) {
  expect_graph_refused(R"("nodes": {"a": {"type": "rest"},
      "body": {"type": "layered_blend", "base": "a",
               "layers": [{"pose": "a", "filters": [{"bone": "spnie"}]}]}}, "output": "body")",
                       "doll.json:4: node \"body\": no bone \"spnie\"; did you mean \"spine\"?\n");
  expect_graph_refused(playing("Wlak"), R"(doll.json:2: node "play": no clip "Wlak"; did you mean "Walk"?)");
  expect_graph_refused(R"("nodes": {"a": {"type": "clip", "clip": "Walk", "lopo": true}}, "output": "a")",
                       R"(doll.json:2: node "a": no key "lopo"; did you mean "loop"?)");
  expect_graph_refused(R"("parameters": {"speed": 0},
      "nodes": {"a": {"type": "clip", "clip": "Walk", "rate": "sped / 4"}}, "output": "a")",
                       R"(doll.json:3: node "a": in "sped / 4": no parameter "sped"; did you mean "speed"?)");
  expect_graph_refused(R"("motion_bone": "hisp", )" + playing("Walk"),
                       R"(doll.json:2: motion_bone: no bone "hisp"; did you mean "hips"?)");
  doll.part("doll.json", R"("modle": "doll.gltf", )" + playing("Walk"));
  expect_refused("doll.json", R"(doll.json:2: no key "modle"; did you mean "model"?)");
  doll.part("doll.json", R"("model": "dol.gltf", )" + playing("Walk"));
  expect_refused("doll.json", R"(did you mean "doll.gltf"?)");
}

TEST_F(Refusals, ACycleOfNodes) {
  expect_graph_refused(R"("nodes": {"a": {"type": "blend", "a": "b", "b": "b", "weight": 0},
      "b": {"type": "slot", "slot": "s", "input": "a"}}, "output": "a")",
                       R"(doll.json:3: node "b": a cycle of nodes: "a")");
}

TEST_F(Refusals, AModelWithACycleOfBonesABadIndexOrANanKey) {
  GltfText file;
  file.floats("SCALAR", {0, 1}).floats("VEC3", {0, 0, 0, 0, NAN, 0});
  const std::pair<std::string, std::string> faults[] = {
      {R"("nodes": [{"children": [1]}, {"children": [0]}])", "cycle"},
      {R"("nodes": [{"children": [7]}])", "7"},
      {R"("nodes": [{}], )" + one_channel(0, "translation"), "finite"},
  };
  doll.graph(playing("Move"));
  doll.write("test.bin", file.binary);
  for (const auto& [members, cause] : faults) {
    doll.write("doll.gltf", file.json(members));
    const Outcome outcome = lissom("run doll.json");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.err, "doll.json:1: doll.gltf"));
    EXPECT_TRUE(contains(outcome.err, cause));
  }
}

TEST_F(Refusals, KeysThatAreMissingOrOfALaterFormat) {
  doll.part("doll.json", playing("Walk"));
  expect_refused("doll.json", R"(doll.json:1: no "model" is named)");
  expect_graph_refused(R"("nodes": {})", R"(doll.json:1: the key "output" is missing)");
  doll.write("doll.json", R"({"format": 2})");
  expect_refused("doll.json", "format 2 is newer");
}

TEST_F(Refusals, FilesThatAreCutEmptyOrSomethingElse) {
  doll.graph(playing("Walk"));
  ASSERT_EQ(lissom("pack doll.json -o whole.lissom").status, 0);
  doll.write("cut.lissom", doll.read("whole.lissom").substr(0, 500));
  expect_refused("cut.lissom", "cut.lissom: the pack is cut short");
  doll.write("cut.json", doll.read("doll.json").substr(0, 60));
  expect_refused("cut.json", "cut.json:2: not valid JSON");
  doll.write("empty.json", "");
  expect_refused("empty.json", "empty.json:1: the file is empty");
  doll.write("pointer.lissom", "version https://git-lfs.github.com/spec/v1\n");
  expect_refused("pointer.lissom", "Git LFS pointer");
  expect_refused("doll.gltf", "doll.gltf: this is a model, not a graph; `lissom new`");
  expect_refused("dol.json", R"(did you mean "doll.json"?)");
  expect_refused(".", "is a folder");
  doll.write("doll.bin", doll.read("doll.bin").substr(0, 20));
  expect_refused("doll.json", "doll.json:1: doll.gltf");
}

TEST_F(Refusals, AScriptThatFailsHalfWayLeavesTheOutputAsItWas) {
  doll.graph(
      R"("nodes": {"a": {"type": "rest"}, "s": {"type": "slot", "slot": "s", "input": "a"}}, "output": "s")");
  doll.write("late.json",
             R"({"steps": [{"at": 0, "play": "Idle"}, {"at": 2, "montage_rate": {"Idle": 2}}]})");
  doll.write("out", "precious");
  const std::ptrdiff_t entries = doll.entries();
  const Outcome outcome = lissom("run doll.json --script late.json --seconds 3 -o out");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, "late.json:1: at 2 s: "));
  EXPECT_EQ(doll.read("out"), "precious");
  EXPECT_EQ(doll.entries(), entries);
}

TEST_F(Refusals, AnInterruptedRunLeavesNothingBehind) {
  doll.graph(playing("Walk"));
  const std::ptrdiff_t entries = doll.entries();
  constexpr int timed_out = 124;
  EXPECT_EQ(lissom("run doll.json --seconds 1000000 -o out", "timeout 0.3").status, timed_out);
  EXPECT_EQ(doll.entries(), entries);
}

TEST_F(Refusals, AnOutputThatIsAnInputOrCannotBeWritten) {
  doll.graph(playing("Walk"));
  for (const std::string input : {"doll.json", "./doll.gltf", "doll.bin"}) {
    const std::string before = doll.read(input);
    EXPECT_EQ(lissom("pack doll.json -o " + input).status, 1);
    EXPECT_EQ(lissom("run doll.json -o " + input).status, 1);
    EXPECT_EQ(doll.read(input), before);
  }
  EXPECT_TRUE(contains(lissom("pack doll.json -o nowhere/out").err, "nowhere/out: cannot write"));
  EXPECT_EQ(lissom("run doll.json >&-").status, 1);
}

TEST_F(Refusals, AnOutputThatAPackWasMadeFrom) {
  doll.write_model("more", 1);
  doll.graph(R"("animations": [{"file": "more.gltf", "prefix": "more "}],)" + playing("Walk"));
  doll.write("moved/keep", "");
  for (const std::string pack : {"doll.lissom", "moved/doll.lissom"})
    ASSERT_EQ(lissom("pack doll.json -o " + pack).status, 0);
  const auto expect_kept = [&](const std::string& command, const std::string& file) {
    const std::string before = doll.read(file);
    const Outcome outcome = lissom(command + " -o " + file);
    EXPECT_EQ(outcome.status, 1) << command << " -o " << file;
    EXPECT_TRUE(contains(outcome.err, "name another output"));
    EXPECT_EQ(doll.read(file), before);
  };
  for (const std::string command : {"run", "pack", "bake"}) {
    for (const char* file : {"doll.gltf", "more.gltf", "doll.json"}) {
      expect_kept(command + " doll.lissom", file);
      expect_kept(command + " moved/doll.lissom", file);
    }
    expect_kept(command + " doll.lissom", "doll.bin");
  }
  expect_kept("run doll.json", "doll.lissom");
  // Each command still replaces what it wrote before.
  for (const char* command : {"run doll.lissom -o a", "pack doll.lissom -o b", "bake doll.lissom -o c.glb"}) {
    for (int round = 0; round < 2; ++round) EXPECT_EQ(lissom(command).status, 0) << command;
  }
}

TEST_F(Refusals, ABakeOverTheModelOfAPackThatWasMoved) {
  const std::string model(as_text(must(read_file("demo/hero.glb"))));
  doll.write("hero.glb", model);
  doll.write(
      "hero.json",
      R"({"format": 1, "model": "hero.glb", "only_clips": [], "nodes": {"a": {"type": "rest"}}, "output": "a"})");
  doll.write("moved/keep", "");
  ASSERT_EQ(lissom("pack hero.json -o moved/hero.lissom").status, 0);
  for (const std::string command : {"run", "bake"})
    EXPECT_TRUE(contains(lissom(command + " moved/hero.lissom -o hero.glb").err, "name another output"));
  EXPECT_TRUE(doll.read("hero.glb") == model);
}

TEST_F(Refusals, AGraphInALegacyCodePageOpensAndWarnsOfNamesThatLostLetters) {
  doll.graph("// Ren\xE9's\n" + playing("Walk"));
  const Outcome commented = lissom("run doll.json");
  EXPECT_EQ(commented.status, 0);
  EXPECT_EQ(commented.err, "");
  doll.graph("\"nodes\": {\"t\xEAte\": {\"type\": \"rest\"}}, \"output\": \"t\xEAte\"");
  const Outcome named = lissom("run doll.json");
  EXPECT_EQ(named.status, 0);
  EXPECT_TRUE(contains(named.err,
                       "warning: doll.json:2: letters that are not UTF-8 are lost; save the file as UTF-8"));
}

TEST_F(Refusals, ABoneThatIsNotThere) {
  doll.graph(playing("Walk"));
  const Outcome outcome = lissom("run doll.json --bones hips,hnad");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.err, "doll.json: --bones: no bone \"hnad\"; did you mean \"hand\"?\n");
}

TEST_F(Refusals, BadUsageHasItsOwnStatus) {
  doll.graph(playing("Walk"));
  for (const std::string words : {"run", "pack doll.json", "run doll.json --fps 0", "run doll.json --fps nan",
                                  "run doll.json --seconds -1", "bench doll.json --characters 0",
                                  "bench doll.json --threads 1.5", "check doll.json --fast"}) {
    const Outcome outcome = lissom(words);
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_EQ(outcome.out, "");
  }
  for (const std::string command : {"check", "run", "pack", "bench"}) {
    const Outcome outcome = lissom(command + " --help");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(contains(outcome.out, "lissom " + command + " hero.json"));
  }
}

}  // namespace
}  // namespace lissom::test
