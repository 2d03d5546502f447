#pragma once
// What all the steps of one load share: its options, its messages and its way to files.
#include <unordered_map>
#include <unordered_set>

#include "authoring/compile/file_notes.hpp"
#include "authoring/io/guarded.hpp"
#include "authoring/io/paths.hpp"
#include "authoring/json/parse.hpp"
#include "graph/settings/diagnostics.hpp"
#include "graph/settings/file_settings.hpp"
#include "lissom/graph_file.hpp"
#include "lissom/retarget.hpp"

namespace lissom {

inline constexpr std::size_t max_text_file_size = std::size_t{64} << 20;  ///< A graph's or a script's.

struct ImportedModel {
  Model model;
  std::vector<std::pair<std::string, std::uint64_t>> side_files;  ///< Each with the hash of its bytes.
};

/// Each is found by a hash of all that it was made from.
struct LoadCacheData {
  static std::shared_ptr<LoadCacheData>& of(LoadCache& cache) { return cache.data_; }

  std::unordered_map<std::uint64_t, std::shared_ptr<const ImportedModel>> models;
  std::unordered_map<std::uint64_t, Clip> clips;
  std::unordered_map<std::uint64_t, std::shared_ptr<const Retargeted>> retargeted;
};

/// A value in a file, for a message to start with.
struct Place {
  std::string_view file;
  Json value;

  Place operator[](std::string_view key) const { return {file, value[key] ? value[key] : value}; }
  Place at(std::size_t index) const { return {file, value.at(index) ? value.at(index) : value}; }
  Error locate(const Error& cause) const { return cause.in(file, ":", value.line()); }
};

/// Follows a load for an editor, which needs more than the text of its messages.
class LoadObserver {
 public:
  /// Returns the document to compile in its place.
  virtual Document take_document(const std::string& path, Document document) = 0;
  virtual void note_missing(const std::string& path, const Error& cause) = 0;

 protected:
  ~LoadObserver() = default;
};

class Loading {
 public:
  /// Runs `work(Loading&)`, which may report errors and carry on. The host is told of each one, and gets the
  /// first as the result.
  template <class Work>
  static auto run(const std::string& path, const GraphFileOptions& options, const Work& work) {
    Loading loading(options);
    auto result = guarded(path, [&] { return work(loading); });
    loading.say_file_notes();
    if (!result) loading.diagnostics.fail(result.error());
    const Status status = loading.diagnostics.status();
    loading.update_cache(status.ok());
    if (!status) result = status.error();
    return result;
  }

  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;

  /// Passes each message to the host once, as the runtime reads again what has been read here.
  Reporter reporter() { return {pass_on, this}; }
  /// For loading another graph or set of clips as part of this load.
  GraphFileOptions nested_options();

  void error(const Place& place, const Error& cause) { diagnostics.fail(place.locate(cause)); }
  void warn(const Place& place, const Error& cause) {
    diagnostics.report(Severity::warning, place.locate(cause));
  }
  /// Of any length.
  void note(std::string_view message) { pass_on(this, Severity::note, message); }
  void say_file_notes() {
    for (const std::string& line : file_notes.take()) note(line);
  }

  Result<LoadedFile> read(const std::string& path);
  /// What `reference`, written in the file `from`, leads to.
  Result<LoadedFile> read(const std::string& from, std::string_view reference);
  /// Without meshes. It lasts as long as this load, and is imported only if no cache has it.
  Result<const Model*> import(const LoadedFile& file, const AnimationFile& settings);

  /// Empty if neither this load nor the last has compressed it.
  Clip find_clip(std::uint64_t key) const;
  void keep_clip(std::uint64_t key, const Clip& clip) { made_.clips[key] = clip; }

  /// As lissom::retarget, unless the last load did the same. `settings` is a hash of what `how` was read
  /// from.
  Result<Retargeted> retarget(const Model& from, const Model& target, const RetargetOptions& how,
                              std::uint64_t settings);

  /// The work that follows is the next `share` of the whole.
  void start_stage(double share);
  void show_progress(double fraction_of_stage) const;

  const GraphFileOptions& options;
  Diagnostics diagnostics;
  FileNotes file_notes;
  LoadObserver* observer = nullptr;

 private:
  explicit Loading(const GraphFileOptions& given) : options(given), diagnostics(reporter()) {}

  static void pass_on(void* loading, Severity severity, std::string_view message);
  void record(const std::string& path) const;
  void note_if_missing(const std::string& path, const Error& cause) const;
  Result<Bytes> read_side_file(const std::string& model, const std::string& path) const;
  std::shared_ptr<const ImportedModel> find_model(std::uint64_t key, const std::string& path) const;
  /// A hash of all that a model of this load was imported from; 0 for any other model.
  std::uint64_t hash_of_import(const Model& model) const;
  const LoadCacheData* earlier() const;
  void update_cache(bool loaded);

  std::unordered_set<std::uint64_t> reported_;
  LoadCacheData made_;
  double stage_start_ = 0, stage_share_ = 0;
};

/// `defaults`, but for what the graph says of this file.
ImportOptions import_options_for(const AnimationFile& settings, ImportOptions defaults);

/// Parses a graph or a script, and says what the file is if it is something else that people have about.
/// `kind` is "graph" or "script".
Result<Document> parse_text_file(std::span<const std::byte> bytes, const std::string& path,
                                 std::string_view kind);

/// parse_graph as a part of a load that has begun.
Result<Graph> parse_graph(Loading& loading, std::string_view json, const std::string& path);
/// load_graph and load_clip_set for a file that has been read.
Result<Graph> load_graph(const LoadedFile& file, const GraphFileOptions& options);
Result<ClipSet> load_clip_set(const LoadedFile& file, const GraphFileOptions& options);

}  // namespace lissom
