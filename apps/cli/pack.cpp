#include "authoring/io/files.hpp"
#include "base/try.hpp"
#include "output.hpp"

namespace lissom::cli {
namespace {

Status do_pack(const Arguments& arguments) {
  LISSOM_LET(scene, read_scene(arguments));
  const std::string& output = arguments.text("--output");
  LISSOM_TRY(check_output(scene, arguments, Content::pack));
  return write_file(output, scene.clips ? make_pack(scene.clips) : make_pack(scene.graph));
}

}  // namespace

Command pack_command() {
  return {
      "pack", "Write a graph with its skeleton and clips as one binary file, for shipping",
      "lissom pack hero.json -o hero.lissom\nlissom pack emotes.json --clips -o emotes.lissom",
      with_graph_options({
          {.names = "-o,--output",
           .help = "The pack to write",
           .takes = Takes::text,
           .value_name = "OUT.lissom",
           .required = true},
          {.names = "--clips", .help = "Pack a set of clips for graphs to share; the file needs no nodes"},
      }),
      do_pack};
}

}  // namespace lissom::cli
