// The `frame` workload against itself: with more threads, characters or states, or less time.
#include <chrono>
#include <cstring>

#include "lissom/tbb.hpp"
#include "troupe.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

struct Scene {
  Scene(const Bench& bench, std::size_t usual_size)
      : rig(rigs(bench.options).front()),
        parts(cast(rig, bench.sizes({usual_size})[0], Casting::usual_clips)) {}
  Row row(const char* workload, const char* peer) const { return {workload, rig.name, parts.size(), peer}; }

  const Rig& rig;
  std::vector<Part> parts;
};

double milliseconds_a_frame(Troupe& troupe, int frames) {
  const auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < frames; ++frame) troupe.tick();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / frames;
}

}  // namespace

void run_threads(const Bench& bench) {
  const Scene scene(bench, 10'000);
  tbb::task_arena arena(2);
  Troupe two(scene.rig, scene.parts, {.threads = tbb_parallel_for(arena)}), one(scene.rig, scene.parts);
  bench.race(scene.row("threads", "one thread"), two.step(), one.step());
}

void run_horde(const Bench& bench) {
  const Scene scene(bench, 100'000);
  const std::vector<Part> tenth = cast(scene.rig, (scene.parts.size() + 9) / 10, Casting::usual_clips);
  Troupe many(scene.rig, scene.parts), few(scene.rig, tenth);
  const std::vector<double> times = bench.race({many.step(), few.step()});
  Row row = scene.row("horde", "a tenth as many");
  row.ns = times[0] / static_cast<double>(scene.parts.size());
  row.peer_ns = times[1] / static_cast<double>(tenth.size());
  bench.report(row);
}

void run_states(const Bench& bench) {
  const Scene scene(bench, 1000);
  Troupe many(scene.rig, scene.parts, {.machine = true, .idle_states = 501});
  Troupe few(scene.rig, scene.parts, {.machine = true, .idle_states = 1});
  bench.race(scene.row("states", "500 states fewer"), many.step(), few.step());
}

void run_snapshot(const Bench& bench) {
  const Scene scene(bench, 1000);
  Troupe troupe(scene.rig, scene.parts, {.slot = true});
  troupe.tick();
  const Character& first = troupe.characters[0];
  const std::size_t size = first.snapshot_size();
  std::vector<std::byte> snapshots(size * scene.parts.size());
  const Step save = [&] {
    std::byte* next = snapshots.data();
    for (const Character& character : troupe.characters)
      must(character.save({std::exchange(next, next + size), size}));
  };
  Row row = scene.row("snapshot", "a tick");
  row.notes = {{"state_bytes", static_cast<double>(size)},
               {"bytes_with_poses", static_cast<double>(first.size_in_memory())}};
  bench.race(row, save, troupe.step());
}

void run_floor(const Bench& bench) {
  const Scene scene(bench, 10'000);
  Troupe troupe(scene.rig, scene.parts);
  std::vector<std::byte> matrices(scene.parts.size() * scene.rig.skeleton.bone_count() * sizeof(Matrix));
  bench.race(scene.row("floor", "memset"), troupe.step(),
             [&] { std::memset(matrices.data(), 0, matrices.size()); });
}

/// A budget is kept on average, so this one takes means where the others take the best round.
void run_budget(const Bench& bench) {
  const Scene scene(bench, 10'000);
  const int frames = bench.options.quick ? 100 : 400;
  Troupe troupe(scene.rig, scene.parts);
  Dice dice;
  for (Character& character : troupe.characters) character.set_significance(dice.roll());
  troupe.tick();
  const double allowed = milliseconds_a_frame(troupe, frames / 4) / 2;
  must(troupe.crowd.set_budget({static_cast<float>(allowed)}));
  milliseconds_a_frame(troupe, frames);
  const double to_nanoseconds_each = 1e6 / static_cast<double>(scene.parts.size());
  Row row = scene.row("budget", "the time allowed");
  row.ns = milliseconds_a_frame(troupe, frames) * to_nanoseconds_each;
  row.peer_ns = allowed * to_nanoseconds_each;
  bench.report(row);
}

}  // namespace lissom::bench
