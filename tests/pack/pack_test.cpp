#include "pack/pack.hpp"

#include "support/doll.hpp"

namespace lissom::test {
namespace {

constexpr const char* members = R"(
    "parameters": {"speed": 0.5}, "lods": [["tip"]], "post_process": "post.json",
    "clips": {"Walk": {"root_motion": true, "events": [{"name": "step", "at": 0.25}]}},
    "montages": {"lift": {"slot": "arms", "clip": "Lift"}},
    "nodes": {"a": {"type": "linked", "graph": "part.json"}, "b": {"type": "linked", "graph": "part.json"},
              "mix": {"type": "blend", "a": "a", "b": "b", "weight": "speed"},
              "arms": {"type": "slot", "slot": "arms", "input": "mix"}},
    "output": "arms")";

/// The hashes of a second's frames, with a montage if the graph has one.
std::vector<std::uint64_t> hashes_of(const Graph& graph) {
  Character character = must(Character::create(graph, {.apply_root_motion = true}));
  if (!graph.montages().empty()) must(character.play(graph.montages()[0]));
  std::vector<std::uint64_t> hashes;
  for (int frame = 0; frame < 60; ++frame) {
    must(character.tick(1.0F / 60));
    hashes.push_back(character.hash() + character.events().size());
  }
  return hashes;
}

class Pack : public ::testing::Test {
 protected:
  static Graph load_from(const Doll& folder) {
    folder.part("part.json", playing("Walk"));
    folder.part("post.json", R"("nodes": {"in": {"type": "input", "name": "pose"},
        "tail": {"type": "dynamics", "input": "in", "chains": [{"bone": "tail"}]}}, "output": "tail")");
    return must(load_graph(folder.graph(members)));
  }

  Doll doll;
  Graph graph = load_from(doll);
  Bytes pack = make_pack(graph);
};

TEST_F(Pack, GivesTheSameBitsAsItsSourcesAndTakesTheirSnapshots) {
  const Graph loaded = must(Graph::load_pack(Bytes(pack)));
  EXPECT_EQ(hashes_of(loaded), hashes_of(graph));
  EXPECT_EQ(loaded.fingerprint(), graph.fingerprint());
  EXPECT_EQ(loaded.skeleton().skins()[0].bone(JointIndex(0)), must(graph.skeleton().find("hand")));
}

TEST_F(Pack, IsTheSameFromAnyFolderAndWhenPackedAgain) {
  EXPECT_EQ(make_pack(load_from(Doll())), pack);
  EXPECT_EQ(make_pack(must(Graph::load_pack(pack))), pack);
}

TEST_F(Pack, StartsWithTheDocumentedHeader) {
  EXPECT_EQ(as_text(pack).substr(0, 16), std::string_view("\x89LISSOM\n\2\0\0\0\0\0\0\0", 16));
  std::size_t size = 0;
  for (int i = 3; i >= 0; --i) size = size << 8 | static_cast<std::size_t>(pack[16 + i]);
  EXPECT_EQ(size, pack.size());
}

TEST_F(Pack, LoadsFromAnyAddress) {
  pack.insert(pack.begin(), std::byte{});
  EXPECT_EQ(hashes_of(must(Graph::load_pack(std::span(pack).subspan(1)))), hashes_of(graph));
}

TEST_F(Pack, KeepsAGraphThatWasSwappedIn) {
  const Graph other = must(load_graph(doll.part("other.json", playing("Turn")), {.graph = {.host = &graph}}));
  const Graph swapped = must(graph.with_link("b", other));
  const Graph loaded = must(Graph::load_pack(make_pack(swapped)));
  EXPECT_NE(hashes_of(swapped), hashes_of(graph));
  EXPECT_EQ(hashes_of(loaded), hashes_of(swapped));
  EXPECT_EQ(loaded.fingerprint(), swapped.fingerprint());

  const Graph packed_alone = must(Graph::load_pack(make_pack(other), {.host = &graph}));
  EXPECT_EQ(hashes_of(must(graph.with_link("b", packed_alone))), hashes_of(swapped));
}

TEST_F(Pack, OfClipsIsSharedByGraphsAndLeftOutOfTheirPacks) {
  const std::string set_path = doll.graph(R"("only_clips": [], "clips": {"Wave": {"from": "Lift",
      "events": [{"name": "hello", "at": 0.5}]}})",
                                          "set.json");
  const Bytes set_pack = make_pack(must(load_clip_set(set_path)));
  must(write_file(doll / "set.lissom", set_pack));
  EXPECT_TRUE(fails_with(Graph::load_pack(set_pack), "holds clips, not a graph"));

  const Bytes lean = make_pack(
      must(load_graph(doll.graph(R"("only_clips": [], "clip_sets": ["set.lissom"], )" + playing("Wave")))));
  EXPECT_TRUE(fails_with(Graph::load_pack(lean), R"(no clip "Wave")"));
  const ClipSet sets[] = {must(ClipSet::load_pack(set_pack))};
  const Character character = played(must(Graph::load_pack(lean, {.clip_sets = sets})), 1);
  EXPECT_TRUE(near(place_of(character, "hand"), hand_at(45)));
  ASSERT_EQ(character.events().size(), 1U);
  EXPECT_EQ(character.events()[0].name, "hello");
  EXPECT_TRUE(load_graph(doll.write("lean.lissom", as_text(lean))).ok());
}

TEST_F(Pack, OfClipsBuiltInCodeComesBack) {
  const ClipSet set = must(ClipSet::create(graph.clip_sets()[0].clips().subspan(1, 2)));
  const ClipSet loaded = must(ClipSet::load_pack(make_pack(set)));
  ASSERT_EQ(loaded.clips().size(), 2U);
  EXPECT_EQ(as_text(loaded.clips()[1].bytes()), as_text(set.clips()[1].bytes()));
}

TEST_F(Pack, CutAnywhereIsRefused) {
  for (std::size_t size = 0; size < pack.size(); ++size)
    ASSERT_TRUE(fails_with(Graph::load_pack(std::span(pack).first(size)), size < 4 ? "pack" : "cut short"))
        << size;
}

TEST_F(Pack, WithAnyByteChangedIsRefused) {
  for (std::size_t at = 0; at < pack.size(); ++at) {
    const std::byte old = std::exchange(pack[at], pack[at] ^ static_cast<std::byte>(1 << at % 8));
    ASSERT_FALSE(Graph::load_pack(pack).ok()) << at;
    pack[at] = old;
  }
}

TEST_F(Pack, OfALaterVersionIsRefusedByName) {
  pack[offsetof(PackHeader, version)] = std::byte{3};
  EXPECT_TRUE(
      fails_with(Graph::load_pack(pack), "the pack is of version 3, and this lissom reads versions 1 to 2"));
}

TEST_F(Pack, WithDamageUnderAGoodChecksumIsRefusedOrPlays) {
  std::size_t refused = 0;
  for (std::size_t at = sizeof(PackHeader); at < pack.size(); at += 3) {
    Bytes changed = pack;
    changed[at] = at % 2 == 0 ? std::byte{0xFF} : changed[at] ^ std::byte{1};
    seal_pack(changed);
    const Result<Graph> loaded = Graph::load_pack(changed);
    refused += loaded ? 0 : 1;
    ASSERT_TRUE(!loaded || must(Character::create(*loaded)).tick(0.1F).ok()) << at;
  }
  EXPECT_GT(refused, 0U);
}

TEST_F(Pack, GivesBackAllMemoryWhereverItIsRefusedMore) {
  struct Heap {
    int allowed = 0, held = 0;
  };
  const auto allocate = [](void* user, std::size_t size, std::size_t alignment) -> void* {
    auto& heap = *static_cast<Heap*>(user);
    if (heap.allowed-- <= 0) return nullptr;
    ++heap.held;
    return operator new(size, std::align_val_t{alignment});
  };
  const auto deallocate = [](void* user, void* memory, std::size_t, std::size_t alignment) {
    --static_cast<Heap*>(user)->held;
    operator delete(memory, std::align_val_t{alignment});
  };
  int allowed = 0;
  for (bool loaded = false; !loaded; ++allowed) {
    Heap heap{allowed};
    {
      const Result<Graph> result = Graph::load_pack(pack, {.allocator = {allocate, deallocate, &heap}});
      loaded = result.ok();
      ASSERT_TRUE(loaded || result.error().code() == ErrorCode::out_of_memory) << result.error().message();
    }
    ASSERT_EQ(heap.held, 0) << allowed;
  }
  EXPECT_GT(allowed, 10);
}

}  // namespace
}  // namespace lissom::test
