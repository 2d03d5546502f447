#include <fmt/core.h>

#include <chrono>

#include "authoring/json/writer.hpp"
#include "base/hash.hpp"
#include "base/try.hpp"
#include "console.hpp"
#include "lissom/simd.hpp"
#include "scene.hpp"
#include "threads.hpp"

namespace lissom::cli {
namespace {

struct Figures {
  std::size_t characters = 0, threads = 0, frames = 0;
  double nanoseconds = 0;  ///< For all frames together.
  std::size_t bytes_per_character = 0;
  std::uint64_t hash = 0;

  double ms_per_frame() const { return nanoseconds / 1e6 / static_cast<double>(frames); }
  double ns_per_character() const { return 1e6 * ms_per_frame() / static_cast<double>(characters); }
};

/// How far a character is ahead, within a second. Steps of the golden ratio spread any number evenly.
double head_start(std::size_t character) {
  const double turns = static_cast<double>(character) * 0.6180339887498949;
  return turns - std::floor(turns);
}

Result<Character> spawn(Crowd& crowd, const Scene& scene, bool has_script, std::size_t index) {
  LISSOM_LET(character, crowd.spawn(scene.graph, {.seed = static_cast<std::uint32_t>(index),
                                                  .apply_root_motion = !scene.script.has_path()}));
  LISSOM_TRY(scene.script.apply(character, -1, 0));
  LISSOM_TRY(character.tick(0));
  // In pieces, so that each step of the script comes about when it would in a run.
  const double ahead = head_start(index), pieces = has_script ? std::ceil(ahead * 60) : 1;
  for (int piece = 1; piece <= pieces; ++piece) {
    LISSOM_TRY(scene.script.apply(character, ahead * ((piece - 1) / pieces), ahead * (piece / pieces)));
    LISSOM_TRY(character.tick(static_cast<float>(ahead / pieces), {.poses = piece == pieces}));
  }
  return std::move(character);
}

Result<Figures> measure(const Scene& scene, const Arguments& arguments) {
  const Threads threads(static_cast<std::size_t>(arguments.number("--threads")));
  Figures figures{.characters = static_cast<std::size_t>(arguments.number("--characters")),
                  .threads = threads.parallel_for().workers,
                  .frames = static_cast<std::size_t>(arguments.number("--frames"))};
  LISSOM_LET(crowd, Crowd::create({threads.parallel_for()}));
  const bool has_script = arguments.has("--script");
  std::vector<Character> characters;
  characters.reserve(figures.characters);
  for (std::size_t i = 0; i < figures.characters; ++i) {
    LISSOM_LET(character, spawn(crowd, scene, has_script, i));
    characters.push_back(std::move(character));
  }

  const FrameClock clock{arguments.number("--fps")};
  ProgressBar bar("timing");
  for (std::size_t frame = 1; frame <= figures.frames; ++frame) {
    for (std::size_t i = 0; has_script && i < characters.size(); ++i)
      LISSOM_TRY(scene.script.apply(characters[i], clock.time(frame - 1) + head_start(i),
                                    clock.time(frame) + head_start(i)));
    const auto start = std::chrono::steady_clock::now();
    LISSOM_TRY(crowd.tick(clock.step(frame)));
    figures.nanoseconds +=
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    bar.show(static_cast<double>(frame) / static_cast<double>(figures.frames));
  }

  std::uint64_t bytes = 0;
  for (const Character& character : characters) {
    bytes += character.size_in_memory();
    figures.hash = hash_mix(figures.hash, character.hash());
  }
  figures.bytes_per_character = static_cast<std::size_t>(bytes / characters.size());
  return figures;
}

Status do_bench(const Arguments& arguments) {
  LISSOM_LET(scene, read_scene(arguments));
  LISSOM_LET(figures, measure(scene, arguments));
  const std::string_view simd = simd_name(active_simd());
  const std::string hash = fmt::format("{:016x}", figures.hash);
  if (arguments.has("--json")) {
    JsonWriter out;
    out.object().member("characters", figures.characters).member("threads", figures.threads);
    out.member("frames", figures.frames).member("ms_per_frame", static_cast<float>(figures.ms_per_frame()));
    out.member("ns_per_character", static_cast<float>(figures.ns_per_character()));
    out.member("bytes_per_character", figures.bytes_per_character).member("simd", simd).member("hash", hash);
    print_line(out.member("load_ms", scene.load_milliseconds).end().text());
    return {};
  }
  print_line(fmt::format("characters  {} of {} bones, {} bytes each", figures.characters,
                         scene.graph.skeleton().bone_count(), figures.bytes_per_character));
  print_line(fmt::format("threads     {}, with {}", figures.threads, simd));
  print_line(fmt::format("time        {:.3f} ms a frame, {:.0f} ns a character, over {} frames",
                         figures.ms_per_frame(), figures.ns_per_character(), figures.frames));
  print_line(fmt::format("loading     {:.2f} ms", scene.load_milliseconds));
  print_line("hash        " + hash);
  return {};
}

Option count_option(std::string_view name, std::string_view help, std::string_view fallback, double most) {
  return {.names = name,
          .help = help,
          .takes = Takes::whole_number,
          .value_name = "N",
          .fallback = fallback,
          .least = 1,
          .most = most};
}

}  // namespace

Command bench_command() {
  return {"bench", "Time a crowd of characters, each at its own phase",
          "lissom bench hero.json\nlissom bench hero.lissom --script fight.json --characters 10000 --threads "
          "1 --json",
          with_graph_options({
              script_option(),
              count_option("--characters", "The size of the crowd", "1000", 1e6),
              count_option("--threads", "By default, one for each processor", "", 256),
              count_option("--frames", "How many to time", "300", 1e9),
              fps_option(),
              {.names = "--json", .help = "Print one line of JSON"},
          }),
          do_bench};
}

}  // namespace lissom::cli
