#include <deque>

#include "authoring/io/paths.hpp"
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

/// The names that the clips of a file, a folder or a pattern get. Those of a folder's files are not opened.
Result<std::vector<std::string>> take_names(const std::string& path) {
  std::vector<std::string> names;
  if (names_many_files("", path)) {
    LISSOM_LET(files, list_model_files("", path));
    for (const std::string& file : files) names.emplace_back(stem_of(file));
    return names;
  }
  LISSOM_LET(model, import_model(path, {.meshes = false}));
  if (model.clips.empty()) return Error(ErrorCode::bad_input, path, " has no clips");
  for (const RawClip& clip : model.clips) names.push_back(clip.name);
  return names;
}

/// Those of a file, a folder or a pattern, but for the model itself.
Result<std::string> graph_with_animations(const Model& model, const std::string& model_path,
                                          const Arguments& arguments) {
  const std::string& given = arguments.text("--animations");
  LISSOM_LET(names, names_many_files("", given) ? list_model_files("", given)
                                                : Result<std::vector<std::string>>(std::vector{given}));
  std::deque<std::string> paths;
  std::deque<Model> models;
  std::vector<StarterFile> files;
  for (const std::string& name : names) {
    if (same_file(name, arguments.text("FILE"))) continue;
    LISSOM_LET(clips, import_model(name, {.meshes = false}));
    if (clips.clips.empty()) continue;
    files.push_back({paths.emplace_back(relative_path(name, arguments.text("--output"))),
                     &models.emplace_back(std::move(clips))});
  }
  if (files.empty()) return Error(ErrorCode::bad_input, given, " has no clips to add");
  return starter_graph(model, model_path, import_options(arguments), compress_options(arguments).tolerance,
                       files);
}

Result<std::string> graph_for(const Model& model, const Arguments& arguments) {
  const std::string &output = arguments.text("--output"), &takes = arguments.text("--clips");
  const std::string model_path = relative_path(arguments.text("FILE"), output);
  const float tolerance = compress_options(arguments).tolerance;
  if (arguments.has("--animations")) return graph_with_animations(model, model_path, arguments);
  if (!arguments.has("--clips"))
    return starter_graph(model, model_path, import_options(arguments), tolerance);
  LISSOM_LET(names, take_names(takes));
  std::string path = relative_path(takes, output);
  if (is_folder(takes) && !path.ends_with('/')) path += '/';
  return matching_starter_graph(model, model_path, {path, names}, import_options(arguments), tolerance);
}

Status do_new(const Arguments& arguments) {
  const std::string &file = arguments.text("FILE"), &output = arguments.text("--output");
  if (same_file(file, output))
    return Error(ErrorCode::bad_argument, output, ": this is the model; give the graph a name of its own");
  LISSOM_LET(model, read_model(arguments));
  LISSOM_LET(graph, graph_for(model, arguments));
  LISSOM_TRY(keep_earlier(output, graph));
  return write_file(output, graph);
}

}  // namespace

Command new_command() {
  return {"new", "Write a starter graph for a model, with dynamics for its hair, clothes and tail",
          "lissom new hero.glb -o hero.json\nlissom new avatar.vrm -o graphs/avatar.json\n"
          "lissom new hero.glb --animations clips -o hero.json\n"
          "lissom new hero.glb --clips takes -o hero.json",
          with_model_options(
              {{.names = "-o,--output",
                .help = "The graph to write",
                .takes = Takes::text,
                .value_name = "GRAPH",
                .required = true},
               {.names = "--clips",
                .help = "Raw takes to play by motion matching: a folder, a pattern or a file",
                .takes = Takes::text,
                .value_name = "FOLDER"},
               {.names = "--animations",
                .help = "Clips to add, such as an idle, a walk and a run: a folder, a pattern or a file",
                .takes = Takes::text,
                .value_name = "FOLDER",
                .excludes = "--clips"},
               tolerance_option()}),
          do_new};
}

}  // namespace lissom::cli
