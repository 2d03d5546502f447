#include <cstdlib>

#include "../console.hpp"
#include "../model_options.hpp"
#include "../threads.hpp"
#include "authoring/io/paths.hpp"
#include "base/try.hpp"
#include "server.hpp"

namespace lissom::cli {
namespace {

/// It lies at the same place from the program in a build folder and in an installed copy.
Result<std::string> find_page(const Arguments& arguments) {
  const bool is_given = arguments.has("--page");
  const std::string beside = resolve_path(real_path("/proc/self/exe"), "../share/lissom/studio");
  const std::string folder = is_given ? arguments.text("--page") : beside;
  if (read_file(folder + "/index.html")) return folder;
  return Error(ErrorCode::not_found, folder, ": the viewer's page is not there",
               is_given ? "" : "; `./dev view` builds it, and --page names another folder");
}

/// `url` is our own text, so it is safe in a command.
void open_in_browser(const std::string& url) {
#if defined(_WIN32)
  const std::string command = "start " + url;
#elif defined(__APPLE__)
  const std::string command = "open " + url;
#else
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) return;
  const std::string command = "command -v xdg-open >/dev/null && (xdg-open " + url + " >/dev/null 2>&1 &)";
#endif
  if (std::system(command.c_str()) != 0) report("could not start a browser; open that address in one");
}

Status do_view(const Arguments& arguments) {
  const Threads threads(0);
  const GraphFileOptions options{.import = import_options(arguments),
                                 .compress = compress_options(arguments),
                                 .parallel_for = threads.parallel_for()};
  LISSOM_LET(files, WatchedFiles::open(arguments.text("FILE"), options));
  if (arguments.has("--schema")) LISSOM_TRY(files.use_schema(arguments.text("--schema")));
  LISSOM_LET(page, find_page(arguments));
  return serve(files, page, static_cast<int>(arguments.number("--port")), [&](const std::string& url) {
    print_line(url);
    static_cast<void>(flush_output());
    report("the viewer is at that address until you press Ctrl+C");
    if (!arguments.has("--no-open")) open_in_browser(url);
  });
}

}  // namespace

Command view_command() {
  return {"view",
          "See and tune a graph or a model in the browser",
          "lissom view hero.json\nlissom view wolf.glb --port 8080 --no-open",
          {{.names = "FILE", .help = "A graph's JSON file, a pack, or a model", .takes = Takes::text},
           {.names = "--port",
            .help = "The port on 127.0.0.1; by default any free one",
            .takes = Takes::whole_number,
            .value_name = "N",
            .least = 0,
            .most = 65535},
           {.names = "--no-open", .help = "Only print the address"},
           {.names = "--schema",
            .help = "A game's JSON Schema, for graphs with its own nodes; by default the graph's \"$schema\"",
            .takes = Takes::text,
            .value_name = "SCHEMA"},
           {.names = "--page",
            .help = "The folder of the viewer's page, in place of the installed one",
            .takes = Takes::text,
            .value_name = "FOLDER"},
           tolerance_option(),
           outside_files_option()},
          do_view};
}

}  // namespace lissom::cli
