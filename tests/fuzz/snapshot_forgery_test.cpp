// The fuzzer's findings as a sweep, which stays fresh when a node's state changes.
#include <cstring>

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

}  // namespace
}  // namespace lissom::test
