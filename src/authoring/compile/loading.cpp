#include "authoring/compile/loading.hpp"

#include <algorithm>
#include <bit>

#include "authoring/io/text.hpp"
#include "base/hash.hpp"
#include "base/try.hpp"
#include "pack/pack.hpp"

namespace lissom {
namespace {

std::uint64_t hash_of(const Bytes& bytes) { return hash_items(std::span(bytes)); }

Error model_instead(const std::string& path, std::string_view kind) {
  return Error(ErrorCode::bad_input, path, ": this is a model, not a ", kind,
               kind == "graph" ? "; `lissom new` makes a graph for it" : "");
}

}  // namespace

void Loading::pass_on(void* loading, Severity severity, std::string_view message) {
  auto& self = *static_cast<Loading*>(loading);
  const Reporter& host = self.options.graph.reporter;
  if (host.report != nullptr && self.reported_.insert(hash_text(message)).second)
    host.report(host.user, severity, message);
}

GraphFileOptions Loading::nested_options() {
  GraphFileOptions nested = options;
  nested.graph.reporter = reporter();
  nested.graph.clip_sets = {};
  nested.import.progress = {};
  nested.cache = nullptr;
  return nested;
}

void Loading::record(const std::string& path) const {
  if (options.files != nullptr && std::ranges::count(*options.files, path) == 0)
    options.files->push_back(path);
}

void Loading::note_if_missing(const std::string& path, const Error& cause) const {
  if (observer != nullptr && cause.code() == ErrorCode::not_found) observer->note_missing(path, cause);
}

Result<LoadedFile> Loading::read(const std::string& path) {
  record(path);
  LISSOM_LET(bytes, options.import.read ? options.import.read(path) : read_file(path));
  return LoadedFile{path, std::move(bytes)};
}

Result<LoadedFile> Loading::read(const std::string& from, std::string_view reference) {
  Result<LoadedFile> file = read_referenced(from, reference, Reach::anywhere, options.import.read);
  record(file ? file->path : resolve_path(from, reference));
  if (!file) note_if_missing(resolve_path(from, reference), file.error());
  return file;
}

Result<Bytes> Loading::read_side_file(const std::string& model, const std::string& path) const {
  if (options.import.read) {
    record(path);
    Result<Bytes> bytes = options.import.read(path);
    if (!bytes) note_if_missing(path, bytes.error());
    return bytes;
  }
  // An importer that is given a reader cannot follow links on disk, so the folder is guarded here.
  const std::string_view folder = folder_of(model);
  const Reach reach = options.import.allow_outside_files ? Reach::anywhere : Reach::own_folder;
  Result<LoadedFile> file =
      read_referenced(model, path.substr(path.starts_with(folder) ? folder.size() : 0), reach);
  if (file || file.error().code() == ErrorCode::not_found) record(path);
  if (!file) note_if_missing(path, file.error());
  if (!file) return file.error();
  return std::move(file->bytes);
}

const LoadCacheData* Loading::earlier() const {
  return options.cache != nullptr ? LoadCacheData::of(*options.cache).get() : nullptr;
}

std::shared_ptr<const ImportedModel> Loading::find_model(std::uint64_t key, const std::string& path) const {
  if (const auto found = made_.models.find(key); found != made_.models.end()) return found->second;
  if (earlier() == nullptr || !earlier()->models.contains(key)) return nullptr;
  const auto& imported = earlier()->models.at(key);
  for (const auto& [side_file, hash] : imported->side_files) {
    const Result<Bytes> bytes = read_side_file(path, side_file);
    if ((bytes ? hash_of(*bytes) : 0) != hash) return nullptr;
  }
  return imported;
}

Result<const Model*> Loading::import(const LoadedFile& file, const AnimationFile& settings) {
  ImportOptions how = import_options_for(settings, options.import);
  how.meshes = false;
  std::uint64_t key = hash_text(file.path, hash_of(file.bytes));
  key = hash_mix(hash_mix(key, std::bit_cast<std::uint64_t>(how.unit)), static_cast<std::uint64_t>(how.up));

  std::shared_ptr<const ImportedModel> imported = find_model(key, file.path);
  if (imported == nullptr) {
    ImportedModel fresh;
    how.progress = [&](double fraction) { show_progress(fraction); };
    how.read = [&](const std::string& path) {
      Result<Bytes> bytes = read_side_file(file.path, path);
      fresh.side_files.emplace_back(path, bytes ? hash_of(*bytes) : 0);
      return bytes;
    };
    LISSOM_LET(model, import_model(file.bytes, file.path, how));
    fresh.model = std::move(model);
    imported = std::make_shared<const ImportedModel>(std::move(fresh));
  }
  for (const std::string& remark : imported->model.notes) file_notes.add_remark(file.path, remark);
  return &(made_.models[key] = imported)->model;
}

Clip Loading::find_clip(std::uint64_t key) const {
  for (const LoadCacheData* cache : {&made_, earlier()}) {
    if (cache != nullptr && cache->clips.contains(key)) return cache->clips.at(key);
  }
  return {};
}

std::uint64_t Loading::hash_of_import(const Model& model) const {
  for (const auto& [key, imported] : made_.models) {
    if (&imported->model != &model) continue;
    std::uint64_t hash = key;
    for (const auto& side_file : imported->side_files) hash = hash_mix(hash, side_file.second);
    return hash;
  }
  return 0;
}

void Loading::update_cache(bool loaded) {
  if (options.cache == nullptr) return;
  std::shared_ptr<LoadCacheData>& cache = LoadCacheData::of(*options.cache);
  // After a broken edit, the next load will most likely want again what the last good one did.
  if (!loaded && cache != nullptr) {
    made_.models.insert(cache->models.begin(), cache->models.end());
    made_.clips.insert(cache->clips.begin(), cache->clips.end());
    made_.retargeted.insert(cache->retargeted.begin(), cache->retargeted.end());
  }
  cache = std::make_shared<LoadCacheData>(std::move(made_));
}

void Loading::start_stage(double share) { stage_start_ += std::exchange(stage_share_, share); }

void Loading::show_progress(double fraction_of_stage) const {
  if (options.import.progress)
    options.import.progress(math::min(1.0, stage_start_ + stage_share_ * fraction_of_stage));
}

ImportOptions import_options_for(const AnimationFile& settings, ImportOptions defaults) {
  if (settings.unit > 0) defaults.unit = settings.unit;
  if (static_cast<UpAxis>(settings.up) != UpAxis::guess) defaults.up = static_cast<UpAxis>(settings.up);
  return defaults;
}

Result<Document> parse_text_file(std::span<const std::byte> bytes, const std::string& path,
                                 std::string_view kind) {
  const std::string_view start = as_text(bytes);
  for (const std::string_view mark : {"glTF", "Kaydara FBX", "; FBX", "HIERARCHY"}) {
    if (start.starts_with(mark)) return model_instead(path, kind);
  }
  if (is_pack(bytes)) return Error(ErrorCode::bad_input, path, ": this is a pack, not the text of a ", kind);
  if (start.starts_with("version https://git-lfs")) {
    return Error(ErrorCode::unsupported, path, ": this is a Git LFS pointer, not the ", kind,
                 " itself; run `git lfs pull`");
  }
  if (bytes.size() > max_text_file_size)
    return Error(ErrorCode::over_limit, path, ": a ", kind, " is limited to ", max_text_file_size >> 20,
                 " MiB");
  LISSOM_LET(document, Document::parse(decode_text(bytes), path));
  const Json root = document.root();
  if (root["asset"]["version"] && !root["format"]) return model_instead(path, kind);
  if (!root.is(JsonKind::object)) {
    return Error(ErrorCode::bad_input, path, ":", root.line(), ": a ", kind, " is an object, not ",
                 describe(root.kind()));
  }
  return std::move(document);
}

}  // namespace lissom
