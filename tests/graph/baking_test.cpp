// Blobs that a node bakes, and that a pack hands back.
#include "lissom/node.hpp"
#include "support/rig.hpp"

namespace lissom::test {
namespace {

int times_baked = 0;

/// Bakes its clip's length in tenths of a second, and gives that as a curve.
template <std::uint32_t version>
struct Indexed {
  static constexpr std::string_view name = "indexed", doc = "For a test.";
  struct Settings {
    NodeRef input;
    ClipRef clip = nullptr;
    std::span<const std::byte> index;
    CurveRef tenths;
  };
  using State = NoState;
  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.clip(required("clip", ""), settings.clip);
  }
  static void prepare(Settings& settings, NodeBuilder& builder) {
    settings.tenths = builder.curve(clip_of(settings.clip).name());
    settings.index = builder.find_baked(version);
    if (settings.index.size() == 1) return;
    const std::span<std::byte> room = builder.bake(version, 1);
    for (std::byte& tenths : room)
      tenths = static_cast<std::byte>(static_cast<int>(clip_of(settings.clip).duration() * 10));
    settings.index = room;
    ++times_baked;
  }
  static void change_curves(const Settings& settings, const State& /*state*/, CurvePass& pass) {
    pass.set_curve(settings.tenths, static_cast<float>(std::to_integer<int>(settings.index[0])));
  }
};

const NodeType first_version[] = {node_type<Indexed<1>>()}, second_version[] = {node_type<Indexed<2>>()};

float baked_tenths(const Graph& graph, std::string_view clip) {
  Character character = must(Character::create(graph));
  run(character, 1);
  return curve(character, clip);
}

TEST(Baking, APackHandsEachNodeItsBlobUnlessItIsOfAnotherVersion) {
  Rig rig =
      Rig().holds("A", "arm", 0, 1).holds("B", "arm", 0, 2).file("part.json", R"("output": "a", "nodes": {
      "rest": {"type": "rest"}, "a": {"type": "indexed", "input": "rest", "clip": "A"}})");
  rig.options.graph.node_types = first_version;
  std::vector<std::byte> pack = make_pack(rig.graph(R"("output": "a", "nodes": {
      "part": {"type": "linked", "graph": "part.json"}, "a": {"type": "indexed", "input": "part", "clip": "B"}})"));
  times_baked = 0;
  const Graph loaded = must(Graph::load_pack(std::vector(pack), {.node_types = first_version}));
  EXPECT_EQ(times_baked, 0);
  EXPECT_EQ(baked_tenths(loaded, "A"), 10);
  EXPECT_EQ(baked_tenths(loaded, "B"), 20);
  EXPECT_EQ(make_pack(loaded), pack);

  EXPECT_EQ(baked_tenths(must(Graph::load_pack(pack, {.node_types = second_version})), "B"), 20);
  EXPECT_EQ(times_baked, 2);
  pack.back() ^= std::byte{1};
  EXPECT_TRUE(fails_with(Graph::load_pack(pack, {.node_types = first_version}), "damaged"));
}

TEST(Baking, ABlobIsStaleOnceABorrowedClipChanges) {
  const auto set_of = [](float seconds) {
    const Graph lender =
        Rig().holds("Lent", "arm", 0, seconds).graph(R"("output": "r", "nodes": {"r": {"type": "rest"}})");
    return must(ClipSet::create(lender.clip_sets()[0].clips()));
  };
  const ClipSet before[] = {set_of(1)}, after[] = {set_of(3)};
  Rig rig = Rig().holds("A", "arm", 0);
  rig.options.graph = {.node_types = first_version, .clip_sets = before};
  const std::vector<std::byte> pack = make_pack(rig.graph(R"("output": "a", "nodes": {
      "rest": {"type": "rest"}, "a": {"type": "indexed", "input": "rest", "clip": "Lent"}})"));
  times_baked = 0;
  EXPECT_EQ(baked_tenths(must(Graph::load_pack(pack, rig.options.graph)), "Lent"), 10);
  EXPECT_EQ(times_baked, 0);
  EXPECT_EQ(
      baked_tenths(must(Graph::load_pack(pack, {.node_types = first_version, .clip_sets = after})), "Lent"),
      30);
}

}  // namespace
}  // namespace lissom::test
