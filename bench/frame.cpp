// Three clips blended, a fourth layered over the upper body, and model-space matrices: through a graph and a
// crowd.
#include "frame_crowd.hpp"
#include "peer.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

/// Returns the greatest distance between our poses and ozz's, over all characters and a few frames.
float compare_poses(const Rig& rig, ClipChoice choice, bool two_jobs) {
  const std::vector<Playback> playbacks = make_playbacks(rig, 64, choice);
  FrameCrowd ours(rig, playbacks, {choice});
  const Player peer = ozz_frame(rig, playbacks, two_jobs);
  float worst = 0;
  for (int frame = 0; frame < 5; ++frame) {
    ours.tick();
    peer.step();
    for (std::size_t i = 0; i < playbacks.size(); ++i) {
      const float gap = pose_gap(ours.characters[i].model_pose(), peer.pose(i));
      if (!std::isfinite(gap)) return gap;
      worst = math::max(worst, gap);
    }
  }
  return worst;
}

void measure_frames(const Bench& bench, const char* workload, ClipChoice choice,
                    const std::vector<std::size_t>& sizes) {
  const bool compared = has_ozz() && bench.wants_peers();
  for (const Rig& rig : rigs(bench.options)) {
    if (compared) expect_same_poses({workload, rig.name}, compare_poses(rig, choice, true));
    for (const std::size_t characters : bench.sizes(sizes)) {
      const std::vector<Playback> playbacks = make_playbacks(rig, characters, choice);
      FrameCrowd ours(rig, playbacks, {.choice = choice, .convention = bench.options.convention});
      bench.measure({workload, rig.name, characters, "ozz"}, ours.step(),
                    compared ? ozz_frame(rig, playbacks).step : Step());
    }
  }
}

}  // namespace

void run_frame(const Bench& bench) {
  measure_frames(bench, "frame", ClipChoice::usual_clips, {1, 64, 1000, 10'000});
}
void run_library(const Bench& bench) { measure_frames(bench, "library", ClipChoice::any_clips, {10'000}); }

}  // namespace lissom::bench
