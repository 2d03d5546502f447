// One clip to a local pose, with no graph.
#include "lissom/model_space.hpp"
#include "peer.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

void measure_one_clip(const Bench& bench, Row row, const Rig& rig, Playing playing) {
  const std::vector<Playback> playbacks = make_playbacks(rig, row.characters, ClipChoice::usual_clips);
  const Clip& clip = rig.clips[rig.usual[0]];
  const float duration = clip.duration();
  const Pose pose = must(Pose::create(rig.skeleton));
  std::vector<float> times(playbacks.size());
  for (std::size_t i = 0; i < playbacks.size(); ++i) times[i] = playbacks[i].times[0];
  const Step ours = [&, random = Random()]() mutable {
    for (float& time : times) {
      time = next_time(time, duration, playing, random);
      clip.sample(time, pose);
    }
  };
  const Player peer = bench.wants_peers() ? ozz_sample(rig, playbacks, playing) : Player();
  std::vector<Matrix> model(rig.skeleton.bone_count());
  for (int frame = 0; frame < 10 && peer.step; ++frame) {
    ours();
    peer.step();
    to_model_space(rig.skeleton, pose, model);
    expect_same_poses(row, pose_gap(model, peer.pose(playbacks.size() - 1)));
  }
  bench.measure(std::move(row), ours, peer.step);
}

void measure_all(const Bench& bench, const char* workload, Playing playing) {
  for (const Rig& rig : rigs(bench.options)) {
    for (const std::size_t characters : bench.sizes({1000}))
      measure_one_clip(bench, {workload, rig.name, characters, "ozz"}, rig, playing);
  }
}

}  // namespace

void run_sample(const Bench& bench) { measure_all(bench, "sample", Playing::forward); }
void run_seek(const Bench& bench) { measure_all(bench, "seek", Playing::at_random); }

}  // namespace lissom::bench
