#include <fmt/core.h>

#include "base/try.hpp"
#include "console.hpp"
#include "coverage.hpp"
#include "scene.hpp"

namespace lissom::cli {
namespace {

std::string counted(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string summary_of(const Scene& scene) {
  if (scene.clips)
    return counted(scene.clips.skeleton().bone_count(), "bone") + ", " +
           counted(scene.clips.clips().size(), "clip");
  const Graph& graph = scene.graph;
  std::size_t clips = 0;
  for (const ClipSet& set : graph.clip_sets()) clips += set.clips().size();
  return fmt::format("{}, {}, {}, {}, {}", counted(graph.skeleton().bone_count(), "bone"),
                     counted(clips, "clip"), counted(graph.nodes().size(), "node"),
                     counted(graph.parameters().size(), "parameter"),
                     counted(graph.montages().size(), "montage"));
}

Status do_check(const Arguments& arguments) {
  LISSOM_LET(scene, read_scene(arguments));
  const std::string& path = arguments.text("GRAPH");
  if (scene.warnings > 0 && arguments.has("--strict"))
    return Error(ErrorCode::bad_input, path, ": ", counted(scene.warnings, "warning"),
                 ", which --strict does not allow");
  print_line(printable(path) + ": ok: " + summary_of(scene));
  if (!scene.graph) return {};
  for (const std::string& line : coverage_report(scene.graph)) print_line(printable(line));
  return {};
}

}  // namespace

Command check_command() {
  return {
      "check", "Load a graph or a pack, and report every error and warning",
      "lissom check hero.json\nlissom check hero.json --script fight.json --strict",
      with_graph_options({
          script_option(),
          {.names = "--clips", .help = "Check a set of clips, which needs no nodes", .excludes = "--script"},
          {.names = "--strict", .help = "Fail on warnings too"},
      }),
      do_check};
}

}  // namespace lissom::cli
