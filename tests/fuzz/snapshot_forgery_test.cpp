// The fuzzer's findings as a sweep, which stays fresh when a node's state changes.
#include <cstring>

#include "frame/data/character_data.hpp"
#include "frame/rollback/snapshot_format.hpp"
#include "support/support.hpp"
#include "targets/targets.hpp"

namespace lissom::test {
namespace {

TEST(ForgedSnapshot, WithAHugeNumberIsRefusedOrLeadsToSnapshotsThatCanBeRestored) {
  // Each is just inside one of the bounds on a state, so an update can take it outside.
  constexpr float huge[] = {1e6F, 1e9F, 9e14F, 3e38F};
  const std::vector<Bytes> seeds = fuzz::snapshot_seeds();
  const Bytes &first = seeds.front(), &last = seeds.back();
  int played = 0, refused = 0;
  for (std::size_t at = 0; at < first.size(); at += sizeof(float)) {
    const bool has_changed = std::memcmp(&first[at], &last[at], sizeof(float)) != 0;
    for (std::size_t i = 0; has_changed && i < std::size(huge); ++i) {
      Bytes forged = last;
      std::memcpy(&forged[at], &huge[i], sizeof(float));
      // It aborts if the character cannot restore its own snapshot.
      ++(fuzz::run_snapshot(forged) ? played : refused);
    }
  }
  EXPECT_GT(played, 1000);
  EXPECT_GT(refused, 50);
}

TEST(ForgedSnapshot, WithFlagsThatContradictEachOtherIsRefusedOrPlayedSafely) {
  const Bytes fresh = fuzz::snapshot_seeds().front();
  const auto plays_with = [&](std::size_t at, int value) {
    Bytes forged = fresh;
    forged[sizeof(SnapshotHeader) + at] = static_cast<std::byte>(value);
    return fuzz::run_snapshot(forged);
  };
  // A character at the full rate has no room for poses to interpolate.
  EXPECT_FALSE(plays_with(offsetof(CharacterState, schedule) + offsetof(Schedule, interpolates), 1));
  int played = 0;
  for (std::size_t at = 0; at < sizeof(CharacterState); ++at) {
    for (const int value : {1, 2, 3, 5}) played += plays_with(at, value) ? 1 : 0;
  }
  EXPECT_GT(played, 1000);
}

}  // namespace
}  // namespace lissom::test
