// Packets pass between the two APIs.
#include "lissom/network.hpp"

#include "game.hpp"

namespace lissom::test {
namespace {

using CNetwork = CApi;

TEST_F(CNetwork, WritesWhatCppReadsAndReadsWhatItWrites) {
  const lissom_character server = make_character(), client = make_character();
  Character relay = must(Character::create(cpp_graph));
  std::byte packet[1200];
  call(lissom_character_start_sending, server, false);
  call(lissom_character_play, server, "swing", nullptr);
  for (int frame = 0; frame < 5; ++frame) call(lissom_character_tick, server, dt, 0);
  const auto hash = get<std::uint64_t>(lissom_character_state_hash, server);

  must(start_receiving(relay, {.predicted = true}));
  const auto size = get<std::size_t>(lissom_character_write_packet, server, 0, packet, sizeof packet);
  EXPECT_EQ(must(read_packet(relay, {packet, size})), 5U);
  must(restore_received(relay));
  EXPECT_EQ(must(state_hash(relay)), hash);

  must(start_sending(relay));
  const std::size_t relayed = must(write_packet(relay, 0, packet));
  call(lissom_character_start_receiving, client, 0.15F, 0.2F, true);
  call(lissom_character_keep_local, client, speed);
  std::uint32_t newest = 0;
  EXPECT_TRUE(
      refused(lissom_character_read_packet(context, client, packet, relayed - 1, &newest), "damaged"));
  EXPECT_EQ(get<std::uint32_t>(lissom_character_read_packet, client, packet, relayed), 5U);
  const auto status = get<lissom_replication_status>(lissom_character_replication_status, client);
  EXPECT_EQ(status.hash, hash);
  EXPECT_EQ(status.newest, 5U);
  call(lissom_character_restore_received, client, 0.0F);
  EXPECT_EQ(get<std::uint64_t>(lissom_character_state_hash, client), hash);

  call(lissom_character_stop_replicating, client);
  EXPECT_TRUE(refused(lissom_character_restore_received(context, client, 0), "needs start_receiving"));
}

}  // namespace
}  // namespace lissom::test
