#include "output.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "authoring/compile/loading.hpp"
#include "authoring/io/text.hpp"
#include "model_options.hpp"
#include "pack/pack.hpp"

namespace lissom::cli {
namespace {

/// Empty if there is no such file.
std::string start_of_file(const std::string& path) {
  std::string start(64, '\0');
  std::ifstream file(std::filesystem::path(std::u8string(path.begin(), path.end())), std::ios::binary);
  start.resize(static_cast<std::size_t>(file.read(start.data(), std::ssize(start)).gcount()));
  return start;
}

Content content_of(const std::string& path, std::string_view start) {
  if (start.starts_with(R"({"frame":)")) return Content::frames;
  if (start.starts_with("glTF")) return Content::glb;
  if (is_pack(bytes_of(start))) return Content::pack;
  for (const std::string_view extension : {".gltf", ".fbx", ".bvh"}) {
    if (lower_case(path).ends_with(extension)) return Content::model;
  }
  const Result<Bytes> bytes = read_file(path, max_text_file_size);
  if (!bytes) return Content::other;
  const Result<Document> document = parse_text_file(*bytes, path, "graph");
  const auto has = [&](std::string_view key) { return static_cast<bool>(document->root()[key]); };
  return document && (has("format") || has("steps") || has("path")) ? Content::graph : Content::other;
}

/// The models and animation files that a pack's graphs name; none if it is no pack.
std::vector<std::string> sources_of(const std::string& pack) {
  if (is_special_file(pack) || !is_pack(bytes_of(start_of_file(pack)))) return {};
  const Result<Bytes> bytes = read_file(pack);
  Arena scratch;
  const Result<PackContents> contents = bytes ? read_pack(*bytes, scratch) : bytes.error();
  if (!contents) return {};
  std::vector<std::string> files;
  const auto add = [&](Json entry) {
    const std::string_view name = entry.string(entry["file"].string());
    if (name.empty()) return;
    files.push_back(resolve_path(pack, name));
    if (const std::string decoded = decode_percent_escapes(name); decoded != name)
      files.push_back(resolve_path(pack, decoded));
  };
  for (const GraphSource& source : contents->graphs[0].sources) {
    add(root_of(source)["model"]);
    for (const Json entry : root_of(source)["animations"]) add(entry);
  }
  return files;
}

/// Whether `file` is one of a model's buffers or textures.
bool is_side_file_of(const std::string& model, const std::string& file, ImportOptions options) {
  bool found = false;
  options.read = [&](const std::string& path) -> Result<Bytes> {
    found = found || same_file(path, file);
    if (is_special_file(path)) return Error(ErrorCode::io, path, ": not a plain file");
    return read_file(path);
  };
  (void)import_model(model, options);
  return found;
}

}  // namespace

Status check_output(const Scene& scene, const Arguments& arguments, Content written) {
  const std::string& output = arguments.text("--output");
  if (is_special_file(output)) return {};
  const auto refusal = [&](const auto&... cause) {
    return Error(ErrorCode::bad_argument, output, ": ", cause..., "; name another output");
  };
  if (std::ranges::any_of(scene.files, [&](const std::string& file) { return same_file(file, output); }))
    return refusal("this command reads that file");
  const std::string start = start_of_file(output);
  const Content found = start.empty() ? Content::other : content_of(output, start);
  if (start.empty() || found == Content::frames) return {};
  for (const std::string& source : sources_of(arguments.text("GRAPH"))) {
    if (same_file(source, output) ||
        (found == Content::other && is_side_file_of(source, output, import_options(arguments))))
      return refusal("the pack was made from that file");
  }
  if (found == Content::other || found == written) return {};
  return refusal("that file is ", found == Content::pack    ? "a pack"
                                  : found == Content::graph ? "a graph or a script"
                                                            : "a model");
}

}  // namespace lissom::cli
