#include <algorithm>
#include <thread>

#include "support/doll.hpp"

namespace lissom::test {
namespace {

const void* memory_of(const Graph& graph, std::string_view clip) {
  return must(graph.find_clip(clip)).bytes().data();
}

TEST(Loading, ReportsEachErrorOnceAndReturnsTheFirst) {
  const Doll doll;
  LoadMessages messages;
  const auto graph = load_graph(doll.graph(R"("paramters": {},
      "lods": [["tial"]],
      "clips": {"Wlak": {}, "Top": {"from": "Lfit"},
                "Late": {"from": "Lift", "range": [5, 6]}},
      "nodes": {"a": {"type": "clip", "clip": "Top"}, "b": {"type": "clip", "clip": "Late"},
                "c": {"type": "blend", "a": "a", "b": "b", "weight": "speed"}}, "output": "c")"),
                                messages.options());
  EXPECT_TRUE(fails_with(graph, R"(doll.json:2: no key "paramters"; did you mean "parameters"?)"));
  EXPECT_TRUE(contains(messages.errors, R"(doll.json:3: lods: no bone "tial"; did you mean "tail"?)"));
  EXPECT_TRUE(contains(messages.errors, R"(doll.json:4: no clip "Wlak"; did you mean "Walk"?)"));
  EXPECT_TRUE(contains(messages.errors, R"(doll.json:4: clip "Top": no clip "Lfit"; did you mean "Lift"?)"));
  EXPECT_TRUE(contains(messages.errors, R"(doll.json:5: cannot cut clip "Late")"));
  EXPECT_TRUE(contains(messages.errors, R"(doll.json:7: node "c")"));
  EXPECT_EQ(std::ranges::count(messages.errors, '\n'), 6) << messages.errors;
}

TEST(Loading, ListsItsFilesEvenWhenItFails) {
  const Doll doll;
  std::vector<std::string> files;
  const std::string path = doll.graph(R"("animations": ["absent.glb"], )" + playing("Idle"));
  EXPECT_FALSE(load_graph(path, {.files = &files}).ok());
  EXPECT_EQ(files, (std::vector{path, doll / "doll.gltf", doll / "doll.bin", doll / "absent.glb"}));
}

TEST(Loading, ReadsOnlyThroughTheHostsReader) {
  const Doll doll;
  doll.part("post.json", playing("Lift"));
  doll.graph(R"("post_process": "post.json", )" + playing("Idle"));
  GraphFileOptions options;
  options.import.read = [&](const std::string& path) {
    return read_file(doll / path.substr(path.find('/') + 1));
  };
  EXPECT_TRUE(near(place_of(played(must(load_graph("archive/doll.json", options)), 1), "hand"), hand_at(45)));
}

TEST(Loading, KeepsAModelInsideItsFolder) {
  const Doll doll;
  doll.write("inner/doll.gltf", doll.read("doll.gltf"));
  std::filesystem::create_symlink(doll / "doll.bin", doll / "inner/doll.bin");
  const std::string path = doll.graph(playing("Idle"), "inner/doll.json");
  EXPECT_TRUE(fails_with(load_graph(path), "outside the model's folder"));
  EXPECT_TRUE(load_graph(path, {.import = {.allow_outside_files = true}}).ok());
}

TEST(Loading, ShowsProgressThatRisesToTheEnd) {
  const Doll doll;
  doll.write_model("far", 4);
  std::vector<double> seen;
  GraphFileOptions options;
  options.import.progress = [&](double fraction) { seen.push_back(fraction); };
  must(load_graph(doll.graph(R"("animations": ["far.gltf"], )" + playing("Idle")), options));
  EXPECT_GT(seen.size(), 8U);
  EXPECT_TRUE(std::ranges::is_sorted(seen));
  EXPECT_EQ(seen.back(), 1);
}

TEST(Loading, GivesTheSameBytesOnManyThreads) {
  const Doll doll;
  const std::string path = doll.graph(R"("clips": {"Walk": {"root_motion": true}}, )" + playing("Idle"));
  const auto thread_each = [](void* jobs, std::size_t count, void (*job)(void*, std::size_t), void* context) {
    std::vector<std::jthread> threads(count);
    for (std::size_t i = 0; i < count; ++i) threads[i] = std::jthread(job, context, i);
    *static_cast<std::size_t*>(jobs) = count;
  };
  std::size_t jobs = 0;
  EXPECT_EQ(make_pack(must(load_graph(path, {.parallel_for = {thread_each, &jobs, 4}}))),
            make_pack(must(load_graph(path))));
  EXPECT_EQ(jobs, 4U);
}

TEST(LoadCache, RemakesOnlyTheClipsThatChanged) {
  const Doll doll;
  LoadCache cache;
  const auto load = [&](const std::string& members) {
    return load_graph(doll.graph(members), {.cache = &cache});
  };
  const Graph first = must(load(playing("Idle")));
  EXPECT_FALSE(load("broken").ok());
  const Graph edited = must(load(R"("clips": {"Turn": {"root_motion": true}}, )" + playing("Walk")));
  EXPECT_EQ(memory_of(edited, "Walk"), memory_of(first, "Walk"));
  EXPECT_TRUE(must(edited.find_clip("Turn")).has_root_motion());

  // Only the model's side file changes.
  doll.write_model("doll", 3);
  const Graph longer = must(load(playing("Walk")));
  EXPECT_TRUE(near(place_of(played(longer, 1), "hips"), {0, 1, 3}));
  EXPECT_EQ(memory_of(longer, "Lift"), memory_of(first, "Lift"));
  EXPECT_EQ(make_pack(longer), make_pack(must(load_graph(doll / "doll.json"))));
}

TEST(Loading, ReadsTextAsItIsSaved) {
  const Doll doll;
  doll.write_model("d\u00F6 ll", 1.5F);
  const std::u16string text =
      u"\uFEFF// A comment\r\n{\t\"format\": 1, \"model\": \"d\u00F6%20ll.gltf\",\r\n"
      u"\"nodes\": {\"\u8155\": {\"type\": \"rest\",},}, /* another */ \"output\": \"\u8155\",\r\n}";
  const Graph graph = must(load_graph(doll.write("a b.JSON", as_text(std::as_bytes(std::span(text))))));
  EXPECT_EQ(graph.nodes()[0].name, "\u8155");
}

TEST(Loading, RefusesTooManyFilesBeforeReadingAny) {
  const Doll doll;
  std::string list = R"("doll.gltf")";
  for (int i = 0; i < 4096; ++i) list += R"(, "doll.gltf")";
  std::vector<std::string> files;
  EXPECT_TRUE(fails_with(
      load_graph(doll.graph(R"("animations": [)" + list + "], " + playing("Idle")), {.files = &files}),
      "limited to 4096 files"));
  EXPECT_EQ(files.size(), 1U);
}

}  // namespace
}  // namespace lissom::test
