// Three clips blended, a fourth layered over the upper body, and model-space matrices: through a graph and a
// crowd.
#include <algorithm>

#include "peer.hpp"
#include "troupe.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

/// The gap that 19 characters in 20 stay within for a few frames. The others may be blending rotations that
/// are half a turn apart, where the least difference picks the other way round.
float compare_poses(const Rig& rig, Casting casting, bool two_jobs) {
  const std::vector<Part> parts = cast(rig, 64, casting);
  Troupe ours(rig, parts, {casting});
  const Player peer = ozz_frame(rig, parts, two_jobs);
  std::vector<float> gaps(parts.size());
  for (int frame = 0; frame < 5; ++frame) {
    ours.tick();
    peer.step();
    for (std::size_t i = 0; i < parts.size(); ++i)
      gaps[i] = math::max(pose_gap(ours.characters[i].model_pose(), peer.pose(i)), gaps[i]);
  }
  std::ranges::sort(gaps);
  return gaps[gaps.size() * 19 / 20];
}

void race_frames(const Bench& bench, const char* workload, Casting casting,
                 const std::vector<std::size_t>& sizes) {
  const bool raced = has_ozz() && bench.wants_peers();
  for (const Rig& rig : rigs(bench.options)) {
    if (raced) expect_same_poses({workload, rig.name}, compare_poses(rig, casting, true));
    for (const std::size_t characters : bench.sizes(sizes)) {
      const std::vector<Part> parts = cast(rig, characters, casting);
      Troupe ours(rig, parts, {casting});
      bench.race({workload, rig.name, characters, "ozz"}, ours.step(),
                 raced ? ozz_frame(rig, parts).step : Step());
    }
  }
}

}  // namespace

void run_frame(const Bench& bench) {
  race_frames(bench, "frame", Casting::usual_clips, {1, 64, 1000, 10'000});
}
void run_library(const Bench& bench) { race_frames(bench, "library", Casting::any_clips, {10'000}); }

}  // namespace lissom::bench
