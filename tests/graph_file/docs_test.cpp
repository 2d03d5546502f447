// The JSON in the manual works on the demo character as it is written.
#include "support/doll.hpp"

namespace lissom::test {
namespace {

std::string example(const std::string& page, int index) {
  const std::string text(as_text(must(read_file("docs/" + page))));
  constexpr std::string_view fence = "```jsonc\n";
  std::size_t start = 0;
  for (int i = 0; i <= index; ++i) start = text.find(fence, start) + fence.size();
  return text.substr(start, text.find("```", start) - start);
}

TEST(Manual, HasExamplesThatLoad) {
  LoadMessages messages;
  const Graph graph = must(parse_graph(example("graphs.md", 0), "demo/example.json", messages.options()));
  EXPECT_TRUE(must(Script::parse(example("scripts.md", 0), "script.json", graph)).has_path());

  const std::string clips =
      R"({"format": 1, "model": "hero.glb", "only_clips": [], )" + example("graphs.md", 1);
  EXPECT_TRUE(
      parse_graph(clips + ", " + playing("Step") + "}", "demo/example.json", messages.options()).ok());

  EXPECT_TRUE(parse_graph(example("tutorial.md", 0), "demo/example.json", messages.options()).ok());
  const Graph taught = must(parse_graph(example("tutorial.md", 1), "demo/example.json", messages.options()));
  EXPECT_TRUE(Script::parse(example("tutorial.md", 2), "run.json", taught).ok());

  const ScratchFolder folder;
  folder.write("hero.glb", as_text(must(read_file("demo/hero.glb"))));
  const ClipSet set = must(load_clip_set(folder.write("emotes.json", example("packs.md", 0))));
  EXPECT_TRUE(must(graph.with_clips(set)).find_montage("Salute").ok());
  EXPECT_EQ(messages.warnings + messages.errors, "");
}

TEST(Manual, HasRecipesWhoseGraphsLoadWithoutWarnings) {
  for (const std::string page : {"combo", "hit-reaction", "stairs", "ragdoll"}) {
    LoadMessages messages;
    EXPECT_TRUE(
        parse_graph(example("recipes/" + page + ".md", 0), "demo/example.json", messages.options()).ok());
    EXPECT_EQ(messages.warnings + messages.errors, "") << page;
  }
}

TEST(Manual, HasRecipesForStridesThatLoad) {
  for (int i = 0; i < 4; ++i) {
    const std::string text =
        R"({"format": 1, "model": "hero.glb", "parameters": {"speed": 0, "direction": 0}, )" +
        example("strides.md", i) + R"("output": "out"})";
    must(parse_graph(text, "demo/example.json"));
  }
}

}  // namespace
}  // namespace lissom::test
