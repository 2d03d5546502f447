#include "watched_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "authoring/io/paths.hpp"
#include "authoring/io/text.hpp"
#include "authoring/json/writer.hpp"
#include "base/hash.hpp"
#include "base/try.hpp"
#include "pack/pack.hpp"

namespace lissom::cli {
namespace {

std::string stamp_of(const std::string& path) {
  const std::filesystem::path file(std::u8string(path.begin(), path.end()));
  std::error_code no_size, no_time;
  const auto size = std::filesystem::file_size(file, no_size);
  const auto time = std::filesystem::last_write_time(file, no_time).time_since_epoch();
  return no_size || no_time ? "" : fmt::format("{}-{}", size, static_cast<std::int64_t>(time.count()));
}

std::string free_graph_path(const std::string& model) {
  const std::string stem = std::string(folder_of(model)).append(stem_of(model));
  std::string path = stem + ".json";
  for (int number = 2; !stamp_of(path).empty(); ++number) path = fmt::format("{}-{}.json", stem, number);
  return path;
}

}  // namespace

std::string version_of(std::span<const std::byte> bytes) {
  return fmt::format("\"{:016x}\"", hash_items(bytes));
}

Result<WatchedFiles> WatchedFiles::open(const std::string& path, const GraphFileOptions& options) {
  if (is_special_file(path)) return Error(ErrorCode::io, path, ": is not a plain file");
  LISSOM_LET(bytes, read_file(path));
  WatchedFiles files;
  files.options_ = options;
  files.graph_ = path;
  files.is_pack_ = is_pack(bytes);
  const std::string name = lower_case(path);
  if (!files.is_pack_ && !name.ends_with(".json") && !name.ends_with(".jsonc")) {
    std::vector<std::string> ignored;
    LISSOM_TRY(files.add_model_files(path, ignored));
    files.model_ = path;
    files.graph_ = free_graph_path(path);
  }
  return files;
}

GraphFileOptions WatchedFiles::recording(std::vector<std::string>& files) {
  GraphFileOptions options = options_;
  options.files = &files;
  options.cache = &cache_;
  return options;
}

/// With its textures, which loading a graph passes over.
Status WatchedFiles::add_model_files(const std::string& model, std::vector<std::string>& files) const {
  files.push_back(model);
  LISSOM_LET(bytes, read_file(model));
  const std::string_view folder = folder_of(model);
  ImportOptions options = options_.import;
  options.read = [&](const std::string& path) -> Result<Bytes> {
    const Reach reach = options.allow_outside_files ? Reach::anywhere : Reach::own_folder;
    auto file = read_referenced(model, path.substr(path.starts_with(folder) ? folder.size() : 0), reach);
    if (file || file.error().code() == ErrorCode::not_found) files.push_back(path);
    LISSOM_TRY(file);
    return std::move(file->bytes);
  };
  LISSOM_TRY(import_model(bytes, model, options));
  return {};
}

void WatchedFiles::refresh() {
  const auto unchanged = [](const auto& file) { return stamp_of(file.first) == file.second; };
  if (!stamps_.empty() && std::ranges::all_of(stamps_, unchanged)) return;
  // Taken first, so that a file which changes during the load is looked at again.
  for (auto& [path, stamp] : stamps_) stamp = stamp_of(path);
  stamps_.try_emplace(graph_, stamp_of(graph_));

  // The page meets the same errors, and shows them.
  std::vector<std::string> files{graph_};
  static_cast<void>(load_graph(graph_, recording(files)));
  const Result<std::string> model = model_path_of(graph_, options_);
  if (model) static_cast<void>(add_model_files(*model, files));
  if (!model_.empty() && !(model && *model == model_)) static_cast<void>(add_model_files(model_, files));

  // A graph that cannot be read names nothing, but the page needs its files to try a mended one.
  if (model)
    std::erase_if(stamps_, [&](const auto& file) { return std::ranges::count(files, file.first) == 0; });
  for (const std::string& path : files) stamps_.try_emplace(path, stamp_of(path));
}

std::string WatchedFiles::describe() {
  refresh();
  JsonWriter out;
  out.object().member("graph", graph_).member("is_pack", is_pack_);
  if (!model_.empty()) out.member("model", model_);
  out.member("tolerance", options_.compress.tolerance);
  out.member("allow_outside_files", options_.import.allow_outside_files).key("files").object();
  for (const auto& [path, stamp] : stamps_) {
    if (!stamp.empty()) out.member(path, stamp);
  }
  return out.end().end().text();
}

Result<Bytes> WatchedFiles::read(const std::string& path) {
  refresh();
  if (!stamps_.contains(path) || stamp_of(path).empty())
    return Error(ErrorCode::not_found, path, ": no such file among those that the graph names");
  return read_file(path);
}

Result<Saved> WatchedFiles::save(std::string_view text, const std::optional<std::string>& expected) {
  if (is_pack_) return Error(ErrorCode::bad_argument, graph_, ": a pack cannot be edited; open its graph");
  refresh();
  std::vector<std::string> files;
  const Result<Graph> graph = parse_graph(text, graph_, recording(files));
  if (!graph && !std::ranges::all_of(files, [&](const std::string& path) { return stamps_.contains(path); }))
    return graph.error();

  // The comparison comes last, to leave another program the least time to write in between.
  LISSOM_LET(output, OutputFile::open(graph_));
  LISSOM_TRY(output.write(text));
  const Result<Bytes> on_disk = read_file(graph_);
  if (!on_disk && on_disk.error().code() != ErrorCode::not_found) return on_disk.error();
  if (on_disk && version_of(*on_disk) != expected) return Saved::changed_on_disk;
  LISSOM_TRY(output.commit());
  return Saved::done;
}

}  // namespace lissom::cli
