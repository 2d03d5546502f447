#include "authoring/schema/reference.hpp"
#include "base/try.hpp"
#include "command.hpp"
#include "console.hpp"
#include "lissom/graph_file.hpp"

namespace lissom::cli {
namespace {

Status do_schema(const Arguments& arguments) {
  if (!arguments.has("--markdown") && !arguments.has("--examples")) {
    print_line(graph_schema());
    return {};
  }
  LISSOM_LET(page, graph_reference(arguments.text("--examples")));
  print_line(page);
  return {};
}

}  // namespace

Command schema_command() {
  return {"schema",
          "Print the JSON Schema of a graph file, which gives editors completion",
          "lissom schema > graph.schema.json\nlissom schema --markdown",
          {{.names = "--markdown", .help = "Print a reference page instead"},
           {.names = "--examples",
            .help = "For the page: a folder with a NAME.json to show for each node",
            .takes = Takes::text,
            .value_name = "FOLDER"}},
          do_schema};
}

}  // namespace lissom::cli
