#include <atomic>
#include <cstdlib>

#include "counting_allocator.hpp"
#include "hero.hpp"
#include "lissom/simd.hpp"

namespace {
std::atomic<std::size_t> heap_allocations = 0;
}

// The sanitizers bring their own.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__clang__)
void* operator new(std::size_t size) {
  ++heap_allocations;
  return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
#endif

namespace lissom::test {
namespace {

/// The hero, and the same with one more bone.
std::vector<Graph> two_skeletons() {
  Rig other = hero_rig();
  other.model.bones.push_back({"hat", BoneIndex(4), {{0, 0.1F, 0}}});
  return {hero_rig().graph(hero_keys()), other.graph(hero_keys())};
}

struct Member {
  Member(Result<Character> made, unsigned seed) : character(must(std::move(made))), random(seed) {
    character.set_lod(seed % 3);
    if (seed % 5 == 0) must(character.set_update_rate({3, static_cast<int>(seed % 3), seed % 2 == 0}));
  }
  void note() {
    history = history * 31 + character.hash();
    for (const Event& event : character.events())
      history = history * 31 + std::hash<std::string_view>()(event.name);
  }

  Character character;
  std::mt19937 random;
  std::uint64_t history = 0;
};

/// With no threads, each character is on its own.
std::vector<std::uint64_t> histories(const std::vector<Graph>& graphs, unsigned count, std::size_t threads,
                                     int frames) {
  Crowd crowd = must(Crowd::create({on_threads(std::max<std::size_t>(threads, 1))}));
  std::vector<Member> members;
  const auto make = [&](unsigned seed) {
    const Graph& graph = graphs[seed % 7 % graphs.size()];
    const CharacterOptions options{.apply_root_motion = true};
    return Member(threads == 0 ? Character::create(graph, options) : crowd.spawn(graph, options), seed);
  };
  members.reserve(count);
  for (unsigned i = 0; i < count; ++i) members.push_back(make(i));
  for (int i = 0; i < frames; ++i) {
    if (i % 4 == 3) members[i * 7 % count] = make(count + i);
    for (Member& member : members) stir(member.character, member.random);
    must(crowd.tick(2 * frame));
    for (Member& member : members) {
      if (threads == 0) must(member.character.tick(2 * frame));
      member.note();
    }
  }
  std::vector<std::uint64_t> all;
  all.reserve(count);
  for (const Member& member : members) all.push_back(member.history);
  return all;
}

TEST(Crowd, C1GivesTheSameBitsOnAnyThreadsAndAlone) {
  const std::vector<Graph> graphs = two_skeletons();
  const auto alone = histories(graphs, 1000, 0, 24);
  for (const std::size_t threads : {1, 2, 8})
    EXPECT_EQ(histories(graphs, 1000, threads, 24), alone) << threads;
}

TEST(Crowd, GivesTheSameBitsOnEveryInstructionSet) {
  const std::vector<Graph> graphs = two_skeletons();
  const auto best = histories(graphs, 37, 1, 90);
  const Simd chosen = active_simd();
  for (const Simd simd : all_simd) {
    if (!is_supported(simd)) continue;
    must(use_simd(simd));
    EXPECT_EQ(histories(graphs, 37, 1, 90), best) << simd_name(simd);
  }
  must(use_simd(chosen));
}

TEST(Crowd, AFrameAllocatesNothing) {
  CountingAllocator counter;
  {
    const std::vector<Graph> graphs = two_skeletons();
    Crowd crowd = must(Crowd::create({.allocator = counter.get()}));
    std::vector<Member> members;
    members.reserve(40);
    for (unsigned i = 0; i < 40; ++i) members.emplace_back(crowd.spawn(graphs[i % 2]), i);
    must(crowd.set_budget({.milliseconds = 1e-3F}));
    std::vector<std::byte> saved(1 << 16);
    const std::size_t calls = counter.calls, heap = heap_allocations;
    for (int i = 0; i < 100; ++i) {
      for (Member& member : members) stir(member.character, member.random);
      must(crowd.tick(frame));
      must(crowd.begin(frame));
      must(crowd.update());
      must(crowd.evaluate());
      must(crowd.finish());
      must(members[0].character.save(saved));
      must(members[2].character.restore(saved));
    }
    EXPECT_EQ(counter.calls, calls);
    EXPECT_EQ(heap_allocations, heap);
    EXPECT_GT(counter.held, 0U);
  }
  EXPECT_EQ(counter.held, 0U);
}

TEST(Crowd, RefusedMemoryComesBackAsAnError) {
  const std::vector<std::byte> pack = make_pack(hero_rig().graph(hero_keys()));
  const auto live = [&](const Allocator& allocator) -> Status {
    const Result<Graph> graph = Graph::load_pack(pack, {allocator});
    if (!graph) return graph.error();
    Result<Crowd> crowd = Crowd::create({.allocator = allocator});
    if (!crowd) return crowd.error();
    Result<Character> character = crowd->spawn(*graph);
    if (!character) return character.error();
    Status first;
    for (const Status& status : {character->set_update_rate({2}), character->play("chop"), crowd->tick(0.3F),
                                 character->reload(*graph), crowd->tick(frame)}) {
      if (first) first = status;
    }
    return first;
  };
  for (std::size_t refuse_at = 0;; ++refuse_at) {
    CountingAllocator counter{.refuse_at = refuse_at};
    const Status status = live(counter.get());
    ASSERT_EQ(counter.held, 0U) << refuse_at;
    ASSERT_EQ(status.error().code(), counter.calls > refuse_at ? ErrorCode::out_of_memory : ErrorCode::none)
        << refuse_at << status.error().message();
    if (status) break;
  }
}

TEST(Crowd, ItsCharactersOutliveIt) {
  Character character;
  {
    Crowd crowd = must(Crowd::create({on_threads(2)}));
    character = must(crowd.spawn(hero_rig().graph(hero_keys())));
    must(crowd.tick(0.25F));
  }
  run(character, 1, 0.25F);
  EXPECT_EQ(must(character.time(node(character, "idle"))), 0.5F);
}

}  // namespace
}  // namespace lissom::test
