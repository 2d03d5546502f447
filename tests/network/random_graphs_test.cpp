// Random graphs under random inputs. LISSOM_SEEDS=FIRST,COUNT tries others.
#include <set>

#include "frame/network/stream.hpp"
#include "graph/compile/compile.hpp"
#include "network/session.hpp"

namespace lissom::test {
namespace {

void for_each_graph(const std::function<void(const Graph&, std::uint32_t seed)>& check) {
  unsigned first = 0, count = 100;
  if (const char* seeds = std::getenv("LISSOM_SEEDS")) {
    ASSERT_EQ(std::sscanf(seeds, "%u,%u", &first, &count), 2);
  }
  for (std::uint32_t seed = first; seed < first + count; ++seed) {
    const RandomGraph random(seed);
    check(random.graph, seed);
    ASSERT_FALSE(::testing::Test::HasFailure()) << "seed " << seed << random;
  }
}

/// All that the game decides. Commands may be refused, as when the montage is not playing.
void give_inputs(Character& character, std::uint32_t seed, int frame) {
  Dice dice(seed * 1000 + frame);
  for (const char* name : {"x", "y"}) {
    if (dice.one_in(5)) must(character.set(name, dice.one_in(6) ? 0 : dice.between(-1.5F, 1.5F)));
  }
  if (dice.one_in(4)) must(character.set("w", math::saturate(dice.between(-0.5F, 1.5F))));
  if (dice.one_in(6)) must(character.set("on", static_cast<float>(dice.below(2))));
  if (dice.one_in(4)) must(character.set("go", 1));
  if (dice.one_in(4)) must(character.set("v", dice.vector(1.5F)));
  if (dice.one_in(40)) character.set_root_motion_mode(static_cast<RootMotionMode>(dice.below(4)));
  const WorldTransform place{{dice.between(-1, 1)}, turn(up, dice.between(0, 360))};
  if (dice.one_in(4)) must(dice.one_in(5) ? character.teleport(place) : character.set_transform(place));

  const std::string montage = "m" + std::to_string(dice.below(3));
  const NodeId node(dice.below(character.graph().nodes().size()));
  const Seek how = dice.of({Seek::silently, Seek::playing});
  switch (dice.below(40)) {
    case 0:
    case 1: std::ignore = character.play(montage, {.rate = dice.of({1.0F, 3.0F, -1.0F})}); break;
    case 2: std::ignore = character.play("wave", {.slot = "arms"}); break;
    case 3: std::ignore = character.stop(montage); break;
    case 4: std::ignore = character.jump_to_section(montage, "out"); break;
    case 5: std::ignore = character.seek_montage(montage, dice.between(0, 1), how); break;
    case 6: std::ignore = character.seek(node, dice.between(0, 1), how); break;
    case 7: std::ignore = character.set_state(node, "c", dice.of({0.0F, 0.3F})); break;
    default: break;
  }
}

/// All that a client decides for itself.
void change_looks(Character& character, std::uint32_t seed, int frame) {
  Dice dice(seed * 1000 + frame + 500);
  if (dice.one_in(10)) character.set_lod(dice.below(3));
  if (dice.one_in(20)) character.set_visible(!dice.one_in(3));
  if (dice.one_in(10)) must(character.set_wind(dice.vector(5)));
  if (dice.one_in(30)) character.reset_dynamics();
}

TEST(NodeTypes, EachOfOursSaysWhichOfItsStateDecidesTheGame) {
  for (const NodeType* type : built_in_node_types())
    EXPECT_NE(type->gameplay_bytes, NodeType::undeclared) << type->name;
}

TEST(RandomPeers, AServerWithoutPosesHasTheHashOfAClientAtAnyLod) {
  for_each_graph([](const Graph& graph, std::uint32_t seed) {
    const CharacterOptions options{.seed = seed, .apply_root_motion = seed % 2 == 0};
    Puppet client(graph, options), server(graph, options);
    for (int frame = 0; frame < 80; ++frame) {
      for (Character* each : {&client, &server}) give_inputs(*each, seed, frame);
      change_looks(client, seed, frame);
      const std::uint64_t before = must(state_hash(server));
      client.step(1.0F / 30);
      must(server.tick(1.0F / 30, {.poses = false}));
      ASSERT_EQ(must(state_hash(client)), must(state_hash(server))) << frame;
      ASSERT_NE(must(state_hash(server)), before) << frame;
    }
  });
}

TEST(RandomPeers, APacketHoldsAllThatDecidesTheGame) {
  for_each_graph([](const Graph& graph, std::uint32_t seed) {
    Puppet server(graph, {.seed = seed, .apply_root_motion = true}), client(graph, {.seed = seed + 1});
    must(start_sending(server, {.transform = true}));
    must(start_receiving(client, {.predicted = true}));
    std::uint32_t acknowledged = 0;
    for (int frame = 0; frame < 80; ++frame) {
      if (frame % 16 == 0) {
        for (int astray = 0; astray < 3; ++astray) {
          give_inputs(client, seed + 1, frame + astray);
          client.step(0.1F);
        }
        acknowledged = must(read_packet(client, packet_of(server, acknowledged)));
        must(restore_received(client, 0.2F));
      }
      for (Character* each : {&client, &server}) give_inputs(*each, seed, frame);
      change_looks(client, seed, frame);
      client.step(1.0F / 30);
      must(server.tick(1.0F / 30, {.poses = false}));
      ASSERT_EQ(must(state_hash(client)), must(state_hash(server))) << frame;
      ASSERT_EQ(events_of(client), events_of(server)) << frame;
      ASSERT_EQ(client.root_motion().translation, server.root_motion().translation) << frame;
    }
  });
}

TEST(RandomPeers, ARemoteCharacterHasTheServersStatesAndEvents) {
  int in_step = 0, all = 0;
  for_each_graph([&](const Graph& graph, std::uint32_t seed) {
    Session session(graph, {}, {.delay = 0.1F}, {.seed = seed, .apply_root_motion = seed % 2 == 0});
    if (seed % 5 == 0) must(session.server.set_update_rate({.every = 3}));
    for (int frame = 0; frame < 120; ++frame, ++all) {
      give_inputs(session.server, seed, frame);
      change_looks(session.remote, seed, frame);
      const std::uint32_t before = session.played();
      session.tick_server();
      session.tick_remote();
      const std::uint32_t now = session.played();
      ASSERT_EQ(session.heard,
                std::vector(session.fired.begin(), session.fired.begin() + session.events_by[now]))
          << frame;
      in_step += now > before && must(state_hash(session.remote)) == session.hashes[now] ? 1 : 0;
    }
  });
  // The first packet takes 7 frames to come, and is 3 short of the delay.
  EXPECT_GT(in_step, all * 0.88);
}

TEST(RandomPeers, NoEventComesTwiceAndEverySpanEndsWhateverTheLinkAndTheClocksDo) {
  std::size_t heard = 0;
  for_each_graph([&](const Graph& graph, std::uint32_t seed) {
    Session session(graph, {.latency = 4, .jitter = 12, .loses_one_in = 3}, {.delay = seed % 3 * 0.05F},
                    {.seed = seed});
    if (seed % 4 == 0) must(session.remote.set_update_rate({.every = 3}));
    Dice dice(seed);
    std::map<std::string, int> open;
    const auto count_spans = [&] {
      for (const Event& event : session.remote.events()) {
        const int change = event.phase == EventPhase::begin ? 1 : event.phase == EventPhase::end ? -1 : 0;
        EXPECT_GE(open[std::string(event.name)] += change, 0) << event.name;
      }
    };
    const bool has_long_outage = seed % 5 == 0;
    for (int frame = 0; frame < (has_long_outage ? 240 : 100); ++frame) {
      session.is_down = frame > 40 && frame < (has_long_outage ? 200 : 60);
      give_inputs(session.server, seed, frame);
      session.tick_server(dice.between(0, 2 * frame_time));
      for (std::size_t i = dice.below(3); i > 0; --i) {
        session.tick_remote(dice.between(0, 2 * frame_time));
        count_spans();
      }
    }
    // Where frames are missing, spans and montages are begun and ended to match the state that follows them.
    const auto is_span = [](const std::string& event) { return event.find(" 0 from ") == std::string::npos; };
    if (has_long_outage) {
      EXPECT_EQ(std::erase(session.heard, overflow_text), 1U);
      std::erase_if(session.heard, is_span);
      std::set<std::string> plays;
      std::erase_if(session.heard, [&](const std::string& event) {
        const bool is_interruption = event.starts_with(event::montage_interrupted);
        if (is_interruption || event.starts_with(event::montage_completed)) {
          EXPECT_TRUE(plays.insert(event.substr(event.find(' '))).second) << event;
        }
        return is_interruption;
      });
    }
    EXPECT_TRUE(is_subsequence(session.heard, session.fired));
    heard += session.heard.size();

    must(stop_replicating(session.remote));
    must(session.remote.set_update_rate({}));
    must(session.remote.set("off", 1));
    for (const char* montage : {"m0", "m1", "m2", "wave"}) std::ignore = session.remote.stop(montage);
    for (int frame = 0; frame < 4; ++frame) {
      session.tick_remote(0);
      count_spans();
    }
    for (const auto& [name, count] : open) EXPECT_EQ(count, 0) << name;
  });
  EXPECT_GT(heard, 1000U);
}

/// Reads a packet that stands alone and leads to `state`, with checks that are right.
bool reads_forged(Character& remote, const std::vector<network::Word>& initial,
                  const std::vector<network::Word>& state) {
  using namespace network;
  const std::uint32_t frame = must(replication_status(remote)).newest + 1;
  const auto forged = [&] {
    Packet packet(max_patch_size(state.size()) + 16);
    Bits bits{packet.data()};
    bits.put(1, 1);
    bits.put(frame, 32);
    bits.put_count(0);
    write_patch(bits, initial.data(), state.data(), state.size());
    bits.at = round_up(bits.at, 8);
    bits.put(static_cast<Stream*>(CharacterData::of(remote).replica)->state_check(), 8 * state_check_size);
    bits.put(packet_check(remote.graph().data(), frame, std::span(packet).first(bits.at / 8)),
             8 * packet_check_size);
    packet.resize(bits.at / 8);
    return packet;
  };
  // The first try leaves the state for the second to vouch for.
  for (int tries = 0; tries < 2; ++tries) {
    if (read_packet(remote, forged())) return true;
  }
  return false;
}

TEST(RandomPeers, AForgedStateWithAnAbsurdNumberIsRefusedOrGivesAFinitePose) {
  int played = 0, refused = 0;
  for_each_graph([&](const Graph& graph, std::uint32_t seed) {
    Puppet server(graph), remote(graph);
    must(start_receiving(remote));
    const CharacterData& data = CharacterData::of(server);
    std::vector<network::Word> initial(must(network::count_words(data))), state(initial.size());
    network::gather(data, false, 0, initial.data());
    for (int frame = 0; frame < 20; ++frame) {
      give_inputs(server, seed, frame);
      server.step(frame_time);
    }
    network::gather(data, true, frame_time, state.data());
    Dice dice(seed);
    for (std::size_t i = 0; i < state.size(); ++i) {
      if (state[i] == initial[i] && !dice.one_in(16)) continue;
      // Not a number; the infinities, as a float and as the high half of a double; huge; negative.
      const network::Word absurd =
          dice.of({0xFFFFFFFFU, 0x7F800000U, 0xFF800000U, 0x7FF00000U, 0x7F000000U, 0xC1000000U});
      const network::Word true_word = std::exchange(state[i], absurd);
      ++(reads_forged(remote, initial, state) ? played : refused);
      ASSERT_TRUE(remote.step(frame_time).is_finite() && remote.step(frame_time).is_finite())
          << "word " << i << " = " << absurd;
      state[i] = true_word;
    }
  });
  EXPECT_GT(played, 1000);
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace lissom::test
