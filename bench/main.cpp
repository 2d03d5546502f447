#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "authoring/json/writer.hpp"
#include "lissom/simd.hpp"
#include "peer.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

constexpr std::string_view columns = "{:<10}{:<29}{:>10}{:>10}{:>10}{:>8}  {}\n";

void print_row(const Row& row) {
  std::string remarks = row.peer;
  for (const Note& note : row.notes)
    remarks += fmt::format("{}{} {:g}", remarks.empty() ? "" : ", ", note.key, note.value);
  const bool compared = !row.peer.empty();
  fmt::print(columns, row.workload, row.rig, row.characters, fmt::format("{:.1f}", row.ns),
             compared ? fmt::format("{:.1f}", row.peer_ns) : "",
             compared ? fmt::format("{:.2f}", row.peer_ns / row.ns) : "", remarks);
  std::fflush(stdout);
}

void write_row(JsonWriter& out, const Row& row) {
  out.object().member("workload", row.workload).member("rig", row.rig).member("characters", row.characters);
  out.member("ns", static_cast<float>(row.ns));
  if (row.peer.empty()) {
    out.key("peer").raw("null").key("peer_ns").raw("null");
  } else {
    out.member("peer", row.peer).member("peer_ns", static_cast<float>(row.peer_ns));
  }
  for (const Note& note : row.notes) out.member(note.key, static_cast<float>(note.value));
  out.end();
}

void run(const Options& options, const std::vector<std::string>& chosen, bool json) {
  must(check_simd_environment());
  if (!has_ozz())
    fmt::print(stderr,
               "ozz-animation was not found in CMAKE_PREFIX_PATH, so there is nothing to compare with\n");
  JsonWriter out;
  out.object().member("simd", simd_name(active_simd())).key("results").array();
  if (!json) {
    fmt::print("nanoseconds a character, on {}\n", simd_name(active_simd()));
    fmt::print(columns, "workload", "rig", "characters", "lissom", "peer", "ratio", "against");
  }
  const Bench bench(options, [&](const Row& row) { json ? write_row(out, row) : print_row(row); });
  for (const Workload& workload : workloads) {
    if (chosen.empty() || std::ranges::find(chosen, workload.name) != chosen.end()) workload.run(bench);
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
  app.add_flag("--json", json, "Prints one line of JSON");
  app.add_option("--data", options.data, "The folder that holds characters/");
  app.add_option("--rig", options.rig, "universal_animation_library, KayKit_Knight or demo");
  app.add_option("--characters", options.characters, "Instead of each workload's own sizes")
      ->check(CLI::Range(1, 1'000'000));
  app.add_option("--every", options.every, "Updates hero and demo once in this many frames")
      ->check(CLI::Range(1, 255));
  app.add_option("--steps", options.steps, "Runs our side alone for this many steps, for profilers")
      ->check(CLI::Range(1, 100'000'000));
  try {
    app.parse(argc, argv);
    run(options, chosen, json);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "lissom_bench: {}\n", error.what());
    return 1;
  }
}
