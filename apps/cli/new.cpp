#include "authoring/io/files.hpp"
#include "base/try.hpp"
#include "console.hpp"
#include "lissom/starter.hpp"
#include "model_options.hpp"

namespace lissom::cli {
namespace {

Status do_new(const Arguments& arguments) {
  const std::string &file = arguments.text("FILE"), &output = arguments.text("--output");
  if (same_file(file, output))
    return Error(ErrorCode::bad_argument, output, ": this is the model; give the graph a name of its own");
  LISSOM_LET(model, read_model(arguments));
  return write_file(output, starter_graph(model, relative_path(file, output), import_options(arguments)));
}

}  // namespace

Command new_command() {
  return {"new", "Write a starter graph for a model, with any VRM spring bones as dynamics",
          "lissom new hero.glb -o hero.json\nlissom new avatar.vrm -o graphs/avatar.json",
          with_model_options({{.names = "-o,--output",
                               .help = "The graph to write",
                               .takes = Takes::text,
                               .value_name = "GRAPH",
                               .required = true}}),
          do_new};
}

}  // namespace lissom::cli
