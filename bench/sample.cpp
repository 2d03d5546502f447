// One clip to a local pose, with no graph.
#include "lissom/model_space.hpp"
#include "peer.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

void race_one_clip(const Bench& bench, Row row, const Rig& rig, Playing playing) {
  const std::vector<Part> parts = cast(rig, row.characters, Casting::usual_clips);
  const Clip& clip = rig.clips[rig.usual[0]];
  const float duration = clip.duration();
  const Pose pose = must(Pose::create(rig.skeleton));
  std::vector<float> times(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) times[i] = parts[i].times[0];
  const Step ours = [&, dice = Dice()]() mutable {
    for (float& time : times) {
      time = next_time(time, duration, playing, dice);
      clip.sample(time, pose);
    }
  };
  const Player peer = bench.wants_peers() ? ozz_sample(rig, parts, playing) : Player();
  std::vector<Matrix> model(rig.skeleton.bone_count());
  for (int frame = 0; frame < 10 && peer.step; ++frame) {
    ours();
    peer.step();
    to_model_space(rig.skeleton, pose, model);
    expect_same_poses(row, pose_gap(model, peer.pose(parts.size() - 1)));
  }
  bench.race(std::move(row), ours, peer.step);
}

void race_all(const Bench& bench, const char* workload, Playing playing) {
  for (const Rig& rig : rigs(bench.options)) {
    for (const std::size_t characters : bench.sizes({1000}))
      race_one_clip(bench, {workload, rig.name, characters, "ozz"}, rig, playing);
  }
}

}  // namespace

void run_sample(const Bench& bench) { race_all(bench, "sample", Playing::forward); }
void run_seek(const Bench& bench) { race_all(bench, "seek", Playing::at_random); }

}  // namespace lissom::bench
