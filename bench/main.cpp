#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "authoring/json/writer.hpp"
#include "lissom/simd.hpp"
#include "peer.hpp"
#include "summary.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

constexpr std::string_view columns = "{:<10}{:<27}{:>10}{:>24}{:>24}{:>22}  {}\n";

std::string text_of(Spread spread, int decimals) {
  if (spread.low == spread.high) return fmt::format("{:.{}f}", spread.median, decimals);
  return fmt::format("{0:.{3}f} ({1:.{3}f}-{2:.{3}f})", spread.median, spread.low, spread.high, decimals);
}

void print_row(const Summary& summary) {
  const Row& row = summary.row;
  std::string remarks = row.peer;
  for (const Note& note : row.notes)
    remarks += fmt::format("{}{} {:g}", remarks.empty() ? "" : ", ", note.key, note.value);
  const bool compared = !row.peer.empty();
  fmt::print(columns, row.workload, row.rig, row.characters, text_of(summary.ns, 0),
             compared ? text_of(summary.peer_ns, 0) : "", compared ? text_of(summary.ratio, 2) : "", remarks);
  std::fflush(stdout);
}

void write_spread(JsonWriter& out, const std::string& key, Spread spread) {
  out.member(key, static_cast<float>(spread.median)).key(key + "_range").array();
  out.value(static_cast<float>(spread.low)).value(static_cast<float>(spread.high)).end();
}

void write_row(JsonWriter& out, const Summary& summary) {
  const Row& row = summary.row;
  out.object().member("workload", row.workload).member("rig", row.rig).member("characters", row.characters);
  write_spread(out, "ns", summary.ns);
  if (row.peer.empty()) {
    out.key("peer").raw("null").key("peer_ns").raw("null");
  } else {
    write_spread(out.member("peer", row.peer), "peer_ns", summary.peer_ns);
    write_spread(out, "ratio", summary.ratio);
  }
  for (const Note& note : row.notes) out.member(note.key, static_cast<float>(note.value));
  out.end();
}

void run(const Options& options, const std::vector<std::string>& chosen, std::size_t run_count, bool json) {
  must(check_simd_environment());
  if (!has_ozz())
    fmt::print(stderr,
               "ozz-animation was not found in CMAKE_PREFIX_PATH, so there is nothing to compare with\n");
  JsonWriter out;
  out.object().member("simd", simd_name(active_simd())).member("runs", run_count).key("results").array();
  if (!json) {
    fmt::print("nanoseconds a character, on {}{}\n", simd_name(active_simd()),
               run_count > 1 ? fmt::format(": the median of {} runs, and their range", run_count) : "");
    fmt::print(columns, "workload", "rig", "characters", "lissom", "peer", "ratio", "against");
  }
  for (const Workload& workload : workloads) {
    if (!chosen.empty() && std::ranges::find(chosen, workload.name) == chosen.end()) continue;
    // Each run builds its characters again, so that it has other addresses in memory too.
    std::vector<std::vector<Row>> runs(run_count);
    for (std::vector<Row>& rows : runs)
      workload.run(Bench(options, [&](const Row& row) { rows.push_back(row); }));
    for (const Summary& summary : summarize(runs)) json ? write_row(out, summary) : print_row(summary);
  }
  if (json) fmt::print("{}\n", out.end().end().text());
}

}  // namespace
}  // namespace lissom::bench

int main(int argc, char** argv) {
  using namespace lissom::bench;
  Options options{.data = LISSOM_ROOT "/../shared/data"};
  std::vector<std::string> chosen, names;
  bool json = false;
  std::size_t runs = 0;
  std::string footer = "Workloads:\n";
  for (const Workload& workload : workloads) {
    names.emplace_back(workload.name);
    footer += fmt::format("  {:<10}{}\n", workload.name, workload.doc);
  }
  CLI::App app(
      "Times lissom beside its peers, interleaved in one process. LISSOM_SIMD pins the instruction set.");
  app.footer(footer);
  app.add_option("WORKLOAD", chosen, "Runs these alone")->check(CLI::IsMember(names).description(""));
  app.add_flag("--quick", options.quick, "Takes fewer rounds");
  app.add_option("--runs", runs, "Runs each workload this many times: 5, or 1 with --quick or --steps")
      ->check(CLI::Range(1, 1000));
  app.add_flag("--json", json, "Prints one line of JSON");
  app.add_option("--data", options.data, "The folder that holds characters/");
  app.add_option("--rig", options.rig, "universal_animation_library, KayKit_Knight or demo");
  app.add_option("--characters", options.characters, "Instead of each workload's own sizes")
      ->check(CLI::Range(1, 1'000'000));
  app.add_option("--every", options.every, "Updates hero and demo once in this many frames")
      ->check(CLI::Range(1, 255));
  app.add_option_function<std::string>(
      "--convention",
      [&](const std::string& name) { options.convention = must(lissom::find_convention(name)); },
      "Runs frame, library and hero in unity, unreal or blender");
  app.add_option("--steps", options.steps, "Runs our side alone for this many steps, for profilers")
      ->check(CLI::Range(1, 100'000'000));
  try {
    app.parse(argc, argv);
    if (runs == 0) runs = options.quick || options.steps > 0 ? 1 : 5;
    run(options, chosen, runs, json);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "lissom_bench: {}\n", error.what());
    return 1;
  }
}
