// Forged packets, whose checks are right, without libFuzzer.
#include <random>

#include "support/support.hpp"
#include "targets/targets.hpp"

namespace lissom::test {
namespace {

TEST(ForgedPackets, AreRefusedOrPlayedSafely) {
  constexpr int tries = 20000;
  const std::vector<Bytes> seeds = fuzz::packet_seeds();
  std::minstd_rand random(1);
  int played = 0;
  for (int i = 0; i < tries; ++i) {
    Bytes packet = seeds[1 + random() % (seeds.size() - 1)];
    for (std::size_t flips = 1 + random() % 4; flips > 0; --flips) {
      const auto bit = static_cast<std::byte>(1 << random() % 8);
      packet[random() % packet.size()] ^= bit;
    }
    if (i % 16 == 0) packet.resize(random() % (packet.size() + 8));
    played += fuzz::run_packet(packet) ? 1 : 0;
  }
  EXPECT_GT(played, tries / 20) << "too few got past the checks to try playback";
  EXPECT_LT(played, tries - tries / 20);
}

}  // namespace
}  // namespace lissom::test
