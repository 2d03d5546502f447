// The `frame` workload against itself: with more threads, characters or states, or less time.
#include <chrono>
#include <cstring>

#include "frame_crowd.hpp"
#include "lissom/tbb.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

struct Scene {
  Scene(const Bench& bench, std::size_t usual_size)
      : rig(rigs(bench.options).front()),
        playbacks(make_playbacks(rig, bench.sizes({usual_size})[0], ClipChoice::usual_clips)) {}
  Row row(const char* workload, const char* peer) const {
    return {workload, rig.name, playbacks.size(), peer};
  }

  const Rig& rig;
  std::vector<Playback> playbacks;
};

double milliseconds_a_frame(FrameCrowd& ours, int frames) {
  const auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < frames; ++frame) ours.tick();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / frames;
}

}  // namespace

void run_threads(const Bench& bench) {
  const Scene scene(bench, 10'000);
  tbb::task_arena arena(2);
  FrameCrowd two(scene.rig, scene.playbacks, {.threads = tbb_parallel_for(arena)}),
      one(scene.rig, scene.playbacks);
  bench.measure(scene.row("threads", "one thread"), two.step(), one.step());
}

void run_horde(const Bench& bench) {
  const Scene scene(bench, 100'000);
  const std::vector<Playback> tenth =
      make_playbacks(scene.rig, (scene.playbacks.size() + 9) / 10, ClipChoice::usual_clips);
  FrameCrowd many(scene.rig, scene.playbacks), few(scene.rig, tenth);
  const std::vector<double> times = bench.measure({many.step(), few.step()});
  Row row = scene.row("horde", "a tenth as many");
  row.ns = times[0] / static_cast<double>(scene.playbacks.size());
  row.peer_ns = times[1] / static_cast<double>(tenth.size());
  bench.report(row);
}

void run_states(const Bench& bench) {
  const Scene scene(bench, 1000);
  FrameCrowd many(scene.rig, scene.playbacks, {.machine = true, .idle_states = 501});
  FrameCrowd few(scene.rig, scene.playbacks, {.machine = true, .idle_states = 1});
  bench.measure(scene.row("states", "500 states fewer"), many.step(), few.step());
}

void run_snapshot(const Bench& bench) {
  const Scene scene(bench, 1000);
  FrameCrowd ours(scene.rig, scene.playbacks, {.slot = true});
  ours.tick();
  const Character& first = ours.characters[0];
  const std::size_t size = first.snapshot_size();
  std::vector<std::byte> snapshots(size * scene.playbacks.size());
  const Step save = [&] {
    std::byte* next = snapshots.data();
    for (const Character& character : ours.characters)
      must(character.save({std::exchange(next, next + size), size}));
  };
  Row row = scene.row("snapshot", "a tick");
  row.notes = {{"state_bytes", static_cast<double>(size)},
               {"bytes_with_poses", static_cast<double>(first.size_in_memory())}};
  bench.measure(row, save, ours.step());
}

void run_floor(const Bench& bench) {
  const Scene scene(bench, 10'000);
  FrameCrowd ours(scene.rig, scene.playbacks);
  std::vector<std::byte> matrices(scene.playbacks.size() * scene.rig.skeleton.bone_count() * sizeof(Matrix));
  bench.measure(scene.row("floor", "memset"), ours.step(),
                [&] { std::memset(matrices.data(), 0, matrices.size()); });
}

/// A budget is kept on average, so this one takes means where the others take the median round.
void run_budget(const Bench& bench) {
  const Scene scene(bench, 10'000);
  const int frames = bench.options.quick ? 100 : 400;
  FrameCrowd ours(scene.rig, scene.playbacks);
  Random random;
  for (Character& character : ours.characters) character.set_significance(random.next());
  ours.tick();
  const double allowed = milliseconds_a_frame(ours, frames / 4) / 2;
  must(ours.crowd.set_budget({static_cast<float>(allowed)}));
  milliseconds_a_frame(ours, frames);
  const double to_nanoseconds_each = 1e6 / static_cast<double>(scene.playbacks.size());
  Row row = scene.row("budget", "the time allowed");
  row.ns = milliseconds_a_frame(ours, frames) * to_nanoseconds_each;
  row.peer_ns = allowed * to_nanoseconds_each;
  bench.report(row);
}

}  // namespace lissom::bench
