#include "watched_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "authoring/io/paths.hpp"
#include "authoring/io/text.hpp"
#include "authoring/json/parse.hpp"
#include "authoring/json/writer.hpp"
#include "base/hash.hpp"
#include "base/try.hpp"
#include "file_kinds.hpp"
#include "pack/pack.hpp"

namespace lissom::cli {
namespace {

constexpr std::size_t most_asked = 10'000;

bool are_unchanged(const std::map<std::string, std::string>& stamps) {
  const auto unchanged = [](const auto& file) { return stamp_of(file.first) == file.second; };
  return !stamps.empty() && std::ranges::all_of(stamps, unchanged);
}

Bytes copy_of(std::string_view text) { return {bytes_of(text).begin(), bytes_of(text).end()}; }

/// The message quotes nothing of the file, which may be anyone's.
Status check_graph_or_pack(const std::string& path) {
  LISSOM_LET(bytes, read_file(path));
  if (is_pack(bytes)) return {};
  if (const Result<Document> document = Document::parse(decode_text(bytes), path)) {
    const Json root = document->root();
    if (root["format"].is(JsonKind::number) && (root["nodes"] || root["model"] || root["animations"]))
      return {};
  }
  return Error(ErrorCode::bad_input, path, ": this cannot be read as a graph; `lissom check` says why");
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
  if (!files.is_pack_ && kind_of(path) != FileKind::graph) {
    std::vector<std::string> ignored;
    LISSOM_TRY(files.add_model_files(path, ignored));
    files.model_ = path;
    files.graph_ = free_graph_path(path);
    files.saved_graphs_ = graphs_of(path, options);
  } else if (const Result<Document> graph = Document::parse(decode_text(bytes), path)) {
    // It may be a URL or a file that has moved, which is no fault in a graph with only our nodes.
    if (const std::string_view schema = graph->root()["$schema"].string(); !schema.empty())
      static_cast<void>(files.use_schema(resolve_path(path, schema)));
  }
  return files;
}

Status WatchedFiles::use_schema(const std::string& path) {
  if (is_special_file(path)) return Error(ErrorCode::io, path, ": is not a plain file");
  LISSOM_LET(bytes, read_file(path));
  LISSOM_LET(stand_ins, editor::StandIns::from_schema(as_text(bytes), path));
  stand_ins_ = std::move(stand_ins);
  admitted_.insert(schema_ = path);
  return {};
}

GraphFileOptions WatchedFiles::recording(std::vector<std::string>& files) {
  GraphFileOptions options = options_;
  options.files = &files;
  options.cache = &cache_;
  options.graph.node_types = stand_ins_.types();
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
  if (!are_unchanged(stamps_)) follow_graph();
  for (auto& [path, asked] : asked_) {
    if (!are_unchanged(asked.stamps)) examine(path, asked);
  }
}

void WatchedFiles::examine(const std::string& path, Asked& asked) {
  asked = {{{path, stamp_of(path)}}, ""};
  if (asked.stamps[path].empty()) return;
  std::vector<std::string> files{path};
  const Status passed =
      kind_of(path) == FileKind::model ? add_model_files(path, files) : check_graph_or_pack(path);
  for (const std::string& file : files) asked.stamps.try_emplace(file, stamp_of(file));
  if (passed) admitted_.insert(files.begin(), files.end());
  if (!passed) asked.refusal = passed.error().message();
}

Status WatchedFiles::ask_for(const std::string& path) {
  const FileKind kind = kind_of(path);
  if (kind == FileKind::other || kind == FileKind::side_file) return {};
  if (asked_.size() == most_asked && !asked_.contains(path))
    return Error(ErrorCode::over_limit, "edits have named ", most_asked, " files; start `lissom view` again");
  asked_.try_emplace(path);
  if (kind == FileKind::folder) admitted_.insert(path);
  return {};
}

void WatchedFiles::follow_graph() {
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
  if (!schema_.empty()) out.member("schema", schema_);
  out.key("saved_graphs").array();
  for (const std::string& path : saved_graphs_) out.value(path);
  out.end().member("tolerance", options_.compress.tolerance);
  out.member("allow_outside_files", options_.import.allow_outside_files);

  Stamps listed;
  for (const auto& [path, stamp] : stamps_) {
    if (!stamp.empty()) listed.emplace(path, stamp);
  }
  for (const std::string& path : admitted_)
    listed.try_emplace(path, path.ends_with('/') ? version_of(bytes_of(models_in(path))) : stamp_of(path));
  out.key("refused").object();
  for (const auto& [path, asked] : asked_) {
    listed.try_emplace(path, "");
    if (!asked.refusal.empty() && !serves(path)) out.member(path, asked.refusal);
  }
  out.end().key("files").object();
  for (const auto& [path, stamp] : listed) out.member(path, stamp);
  return out.end().end().text();
}

Result<Bytes> WatchedFiles::read(const std::string& path) {
  refresh();
  if (admitted_.contains(path) && path.ends_with('/')) return copy_of(models_in(path));
  if (!serves(path) || stamp_of(path).empty())
    return Error(ErrorCode::not_found, path, ": no such file among those that the graph names");
  return read_file(path);
}

/// Whatever the graph on disk names is served, so this loads it as it would be with `text` at `path`.
Status WatchedFiles::check_names(const std::string& path, std::string_view text) {
  std::vector<std::string> files;
  GraphFileOptions options = recording(files);
  if (path != graph_) {
    options.import.read = [&](const std::string& file) -> Result<Bytes> {
      if (real_path(file) == real_path(path)) return copy_of(text);
      if (file.ends_with('/')) return copy_of(models_in(file));
      if (is_special_file(file)) return Error(ErrorCode::io, file, ": is not a plain file");
      return read_file(file);
    };
  }
  const Result<Graph> graph =
      path == graph_ ? parse_graph(text, graph_, options) : load_graph(graph_, options);
  const auto is_harmless = [&](const std::string& file) {
    return serves(file) || file.ends_with('/') ||
           (kind_of(file) == FileKind::model && stamp_of(file).empty());
  };
  if (!graph && !std::ranges::all_of(files, is_harmless)) return graph.error();
  return {};
}

Result<Saved> WatchedFiles::save(const std::string& named, std::string_view text,
                                 const std::optional<std::string>& expected) {
  const std::string path = named.empty() ? graph_ : named;
  if (is_pack_ && path == graph_)
    return Error(ErrorCode::bad_argument, graph_, ": a pack cannot be edited; open its graph");
  refresh();
  const bool is_new = stamp_of(path).empty() && is_beside(path, graph_);
  if (kind_of(path) != FileKind::graph || is_special_file(path) || !(serves(path) || is_new) ||
      path == schema_)
    return Error(ErrorCode::bad_argument, path,
                 ": only a graph that is open, or a new one beside it, is saved");
  LISSOM_TRY(check_names(path, text));

  if (is_new) make_folders_for(path);
  // The comparison comes last, to leave another program the least time to write in between.
  LISSOM_LET(output, OutputFile::open(path));
  LISSOM_TRY(output.write(text));
  const Result<Bytes> on_disk = read_file(path);
  if (!on_disk && on_disk.error().code() != ErrorCode::not_found) return on_disk.error();
  if (on_disk && version_of(*on_disk) != expected) return Saved::changed_on_disk;
  LISSOM_TRY(output.commit());
  if (path != graph_) admitted_.insert(path);
  return Saved::done;
}

Status WatchedFiles::add(const std::string& path, std::string_view bytes) {
  const FileKind kind = kind_of(path);
  if (kind != FileKind::model && kind != FileKind::side_file && kind != FileKind::pack)
    return Error(ErrorCode::bad_argument, path,
                 ": only models and their files are copied; put it there yourself");
  if (!is_beside(path, graph_) || is_special_file(path))
    return Error(ErrorCode::bad_argument, path,
                 ": files are copied only into the graph's folder; put it there yourself");
  const Result<Bytes> on_disk = read_file(path);
  if (on_disk && as_text(*on_disk) == bytes) return {};
  if (on_disk || on_disk.error().code() != ErrorCode::not_found)
    return Error(ErrorCode::bad_argument, path, ": another file has that name, and was left as it is");
  make_folders_for(path);
  return write_file(path, bytes);
}

}  // namespace lissom::cli
