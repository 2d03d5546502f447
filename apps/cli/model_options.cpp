#include "model_options.hpp"

#include "authoring/io/paths.hpp"
#include "console.hpp"

namespace lissom::cli {

Option tolerance_option() {
  return {.names = "--tolerance",
          .help = "How far compression may move a point 3 cm from a bone [0.0001]",
          .takes = Takes::number,
          .value_name = "METRES",
          .least = 1e-9,
          .most = 1000};
}

Option outside_files_option() {
  return {.names = "--allow-outside-files",
          .help = "Let a model use buffers and textures outside its own folder"};
}

std::vector<Option> with_model_options(std::vector<Option> own) {
  own.insert(own.begin(),
             {.names = "FILE", .help = "A glTF, GLB, VRM, VRMA, FBX or BVH file", .takes = Takes::text});
  own.push_back({.names = "--unit",
                 .help = "Metres to a unit of a BVH or FBX file, where the guess is wrong",
                 .takes = Takes::number,
                 .value_name = "METRES",
                 .least = 1e-9,
                 .most = 1e6});
  own.push_back({.names = "--up",
                 .help = "The up axis of a BVH or FBX file, where the guess is wrong",
                 .takes = Takes::text,
                 .value_name = "y|z",
                 .choices = {"y", "z"}});
  own.push_back(outside_files_option());
  return own;
}

ImportOptions import_options(const Arguments& arguments) {
  const std::string& up = arguments.text("--up");
  return {.allow_outside_files = arguments.has("--allow-outside-files"),
          .unit = arguments.number("--unit"),
          .up = up == "y"   ? UpAxis::y
                : up == "z" ? UpAxis::z
                            : UpAxis::guess};
}

CompressOptions compress_options(const Arguments& arguments) {
  return {.tolerance = static_cast<float>(arguments.number("--tolerance"))};
}

Result<Model> read_model(const Arguments& arguments) {
  const std::string& path = arguments.text("FILE");
  ProgressBar bar("reading " + std::string(file_name_of(path)));
  ImportOptions options = import_options(arguments);
  options.meshes = false;
  options.progress = [&](double fraction) { bar.show(fraction); };
  Result<Model> model = import_model(path, options);
  for (std::size_t i = 0; model && i < model->notes.size(); ++i) report(path + ": note: " + model->notes[i]);
  return model;
}

}  // namespace lissom::cli
