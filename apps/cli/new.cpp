#include "authoring/io/files.hpp"
#include "base/try.hpp"
#include "console.hpp"
#include "lissom/starter.hpp"
#include "model_options.hpp"

namespace lissom::cli {
namespace {

/// A graph may be hours of work, and this command's line is easily run twice.
Status keep_earlier(const std::string& path, std::string_view replacement) {
  if (is_special_file(path)) return {};
  const Result<Bytes> earlier = read_file(path);
  if (!earlier || earlier->empty() || as_text(*earlier) == replacement) return {};
  std::string copy = path + ".bak";
  for (int number = 2; read_file(copy); ++number) copy = path + ".bak" + std::to_string(number);
  LISSOM_TRY(write_file(copy, *earlier));
  report("note: what was in " + path + " is now in " + copy);
  return {};
}

Status do_new(const Arguments& arguments) {
  const std::string &file = arguments.text("FILE"), &output = arguments.text("--output");
  if (same_file(file, output))
    return Error(ErrorCode::bad_argument, output, ": this is the model; give the graph a name of its own");
  LISSOM_LET(model, read_model(arguments));
  const std::string graph = starter_graph(model, relative_path(file, output), import_options(arguments),
                                          compress_options(arguments).tolerance);
  LISSOM_TRY(keep_earlier(output, graph));
  return write_file(output, graph);
}

}  // namespace

Command new_command() {
  return {"new", "Write a starter graph for a model, with any VRM spring bones as dynamics",
          "lissom new hero.glb -o hero.json\nlissom new avatar.vrm -o graphs/avatar.json",
          with_model_options({{.names = "-o,--output",
                               .help = "The graph to write",
                               .takes = Takes::text,
                               .value_name = "GRAPH",
                               .required = true},
                              tolerance_option()}),
          do_new};
}

}  // namespace lissom::cli
