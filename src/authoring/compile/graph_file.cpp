#include "lissom/graph_file.hpp"

#include <algorithm>

#include "authoring/compile/passing_states.hpp"
#include "authoring/compile/sources.hpp"
#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "graph/compile/compile.hpp"
#include "pack/pack.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

constexpr std::size_t max_clip_sets = 256;

/// The sets that the host lends, and those that files name under `clip_sets`.
class BorrowedSets {
 public:
  explicit BorrowedSets(Loading& loading)
      : loading_(loading),
        sets_(loading.options.graph.clip_sets.begin(), loading.options.graph.clip_sets.end()),
        places_(sets_.size()) {}

  /// Paths are relative to `folder_file`, which for a pack is not the file that the place names.
  Status add(const Place& root, const std::string& folder_file) {
    for (const Json path : root.value["clip_sets"]) {
      if (!path.is(JsonKind::string)) continue;
      const Place place{root.file, path};
      if (sets_.size() >= max_clip_sets)
        return place.locate(Error(ErrorCode::over_limit, "more than ", max_clip_sets, " clip sets"));
      const Result<LoadedFile> file = loading_.read(folder_file, path.string());
      if (!file) return place.locate(file.error());
      if (!paths_.insert(file->path).second) continue;
      GraphFileOptions options = loading_.nested_options();
      options.graph.host = nullptr;
      LISSOM_LET(set, load_clip_set(*file, options));
      sets_.push_back(set);
      places_.push_back(place);
    }
    return {};
  }

  Result<GraphOptions> options_for(const Skeleton& skeleton) {
    for (std::size_t i = 0; i < sets_.size(); ++i) {
      if (!places_[i].value || sets_[i].skeleton().fingerprint() == skeleton.fingerprint()) continue;
      return places_[i].locate(Error(ErrorCode::bad_input, Quoted{places_[i].value.string()},
                                     R"( is for another skeleton; give it this graph's "model" and "lods")"));
    }
    GraphOptions options = loading_.options.graph;
    options.reporter = loading_.reporter();
    options.clip_sets = sets_;
    return options;
  }

  std::span<const ClipSet> sets() const { return sets_; }

 private:
  Loading& loading_;
  std::vector<ClipSet> sets_;
  std::vector<Place> places_;
  std::unordered_set<std::string> paths_;
};

Status check_handles(const GraphOptions& options, std::span<const Clip> clips) {
  const auto is_empty = [](const auto& handle) { return !handle; };
  const bool any = std::ranges::any_of(options.clip_sets, is_empty) || std::ranges::any_of(clips, is_empty) ||
                   (options.host != nullptr && !*options.host);
  return any ? Error(ErrorCode::bad_argument, "a clip, a clip set or the host is an empty handle") : Status();
}

/// Without its model a load stops early, and an editor would ask for the graph's files one at a time.
void report_missing_files(Loading& loading, const SourceFiles& files) {
  for (const SourceFile& file : files) {
    for (std::size_t i = 0; i < file.settings.animations.size(); ++i) {
      const AnimationFile& entry = file.settings.animations[i];
      for (const std::string_view name : {entry.file, entry.source, entry.reference.file}) {
        if (name.empty() || loading.diagnostics.has_had_enough() ||
            names_many_files(file.path, name, loading.options.import.read))
          continue;
        if (const Result<LoadedFile> found = loading.read(file.path, name); !found)
          loading.error(file.place()["animations"].at(i), found.error());
      }
    }
  }
}

Result<Sources> read_sources(Loading& loading, std::span<const std::byte> text, const std::string& path,
                             const GivenModel& given, SourceFiles& files, BorrowedSets& borrowed) {
  LISSOM_TRY(check_handles(loading.options.graph, given.clips));
  LISSOM_LET(document, parse_text_file(text, path, "graph"));
  read_source_file(loading, files, path, std::move(document));
  read_linked_files(loading, files);
  for (const SourceFile& file : files) LISSOM_TRY(borrowed.add(file.place(), file.path));
  Result<Sources> made = make_sources(loading, files, given, borrowed.sets());
  if (!made && loading.observer != nullptr) {
    loading.diagnostics.fail(made.error());
    report_missing_files(loading, files);
  }
  return made;
}

Result<Graph> compile_text(Loading& loading, std::span<const std::byte> text, const std::string& path,
                           const GivenModel& given) {
  const StandardFloatMode mode;
  SourceFiles files;
  BorrowedSets borrowed(loading);
  LISSOM_LET(made, read_sources(loading, text, path, given, files, borrowed));
  // What was left out for being past a limit would only be missed by the nodes.
  if (const Status status = loading.diagnostics.status(); status.error().code() == ErrorCode::over_limit)
    return status.error();
  LISSOM_LET(options, borrowed.options_for(made.skeleton));
  LISSOM_LET(graph, compile_graph(made.skeleton, made.sources, options));
  warn_of_passing_states(loading, graph);
  return graph;
}

Result<PackContents> open_pack(const LoadedFile& file, Arena& scratch) {
  Result<PackContents> contents = read_pack(file.bytes, scratch);
  if (!contents) return contents.error().in(file.path);
  return contents;
}

Result<Graph> load_packed_graph(Loading& loading, const LoadedFile& file) {
  Arena scratch(loading.options.graph.allocator);
  LISSOM_LET(contents, open_pack(file, scratch));
  if (const Status usable = check_holds_graph(contents); !usable) return usable.error().in(file.path);
  BorrowedSets borrowed(loading);
  // A host that lends sets knows better than the paths that the pack remembers.
  if (borrowed.sets().empty()) {
    for (const GraphSource& source : contents.graphs[0].sources)
      LISSOM_TRY(borrowed.add({source.file, root_of(source)}, file.path));
  }
  LISSOM_LET(options, borrowed.options_for(contents.skeleton));
  return compile_pack(contents, options);
}

Result<Graph> load_any_graph(Loading& loading, const LoadedFile& file) {
  return is_pack(file.bytes) ? load_packed_graph(loading, file)
                             : compile_text(loading, file.bytes, file.path, {});
}

Result<ClipSet> load_any_clip_set(Loading& loading, const LoadedFile& file) {
  const Allocator& allocator = loading.options.graph.allocator;
  if (is_pack(file.bytes)) {
    Result<ClipSet> set = ClipSet::load_pack(file.bytes, allocator);
    if (!set) return set.error().in(file.path);
    return set;
  }
  const StandardFloatMode mode;
  LISSOM_TRY(check_handles(loading.options.graph, {}));
  LISSOM_LET(document, parse_text_file(file.bytes, file.path, "graph"));
  SourceFiles files;
  read_source_file(loading, files, file.path, std::move(document));
  LISSOM_LET(made, make_sources(loading, files, {}, {}, true));
  return compile_clip_set(made.skeleton, made.sources[0], allocator, loading.diagnostics);
}

/// Calls `use(found file, settings)` for the model that a graph or a pack names.
template <class Use>
auto with_model_of(const std::string& graph_path, const GraphFileOptions& options, const Use& use) {
  using Outcome = decltype(use(std::declval<LoadedFile&>(), AnimationFile()));
  GraphFileOptions uncached = options;
  uncached.cache = nullptr;
  return Loading::run(graph_path, uncached, [&](Loading& loading) -> Outcome {
    LISSOM_LET(file, loading.read(graph_path));
    Arena scratch;
    Document document;
    Json root;
    if (is_pack(file.bytes)) {
      LISSOM_LET(contents, open_pack(file, scratch));
      root = root_of(contents.main());
    } else {
      LISSOM_LET(parsed, parse_text_file(file.bytes, graph_path, "graph"));
      document = std::move(parsed);
      root = document.root();
    }
    const AnimationFile named = read_model_settings(root, scratch);
    if (named.file.empty()) return Error(ErrorCode::not_found, graph_path, R"(: no "model" is named)");
    Result<LoadedFile> model = loading.read(graph_path, named.file);
    if (!model) return Place{graph_path, root["model"]}.locate(model.error());
    return use(*model, named);
  });
}

Result<Graph> parse_with(std::string_view json, const std::string& path, const GivenModel& given,
                         const GraphFileOptions& options) {
  return Loading::run(path, options,
                      [&](Loading& loading) { return compile_text(loading, bytes_of(json), path, given); });
}

/// What errors call a graph that came from no file.
constexpr const char* unnamed = "graph";

}  // namespace

Result<Graph> parse_graph(Loading& loading, std::string_view json, const std::string& path) {
  return compile_text(loading, bytes_of(json), path, {});
}

Result<Sources> read_sources(Loading& loading, std::string_view json, const std::string& path,
                             SourceFiles& files) {
  BorrowedSets borrowed(loading);
  return read_sources(loading, bytes_of(json), path, {}, files, borrowed);
}

Result<Graph> load_graph(const LoadedFile& file, const GraphFileOptions& options) {
  return Loading::run(file.path, options, [&](Loading& loading) { return load_any_graph(loading, file); });
}

Result<Graph> load_graph(const std::string& path, const GraphFileOptions& options) {
  return Loading::run(path, options, [&](Loading& loading) -> Result<Graph> {
    LISSOM_LET(file, loading.read(path));
    return load_any_graph(loading, file);
  });
}

Result<Graph> parse_graph(std::string_view json, const std::string& path, const GraphFileOptions& options) {
  return parse_with(json, path, {}, options);
}

Result<Graph> parse_graph(std::string_view json, const Model& model, const GraphFileOptions& options) {
  return parse_with(json, unnamed, {.model = &model}, options);
}

Result<Graph> parse_graph(std::string_view json, const Skeleton& skeleton, std::span<const Clip> clips,
                          const GraphFileOptions& options) {
  if (!skeleton)
    return Diagnostics(options.graph.reporter)
        .fail(Error(ErrorCode::bad_argument, "the skeleton is an empty handle"));
  std::vector<Clip> own(clips.begin(), clips.end());
  for (Clip& clip : own) clip = clip ? clip.on(in_own_convention(clip.skeleton())) : clip;
  return parse_with(json, unnamed, {.skeleton = skeleton, .clips = own}, options);
}

Result<ClipSet> load_clip_set(const LoadedFile& file, const GraphFileOptions& options) {
  return Loading::run(file.path, options, [&](Loading& loading) { return load_any_clip_set(loading, file); });
}

Result<ClipSet> load_clip_set(const std::string& path, const GraphFileOptions& options) {
  return Loading::run(path, options, [&](Loading& loading) -> Result<ClipSet> {
    LISSOM_LET(file, loading.read(path));
    return load_any_clip_set(loading, file);
  });
}

Result<std::string> model_path_of(const std::string& graph_path, const GraphFileOptions& options) {
  return with_model_of(
      graph_path, options,
      [](LoadedFile& file, const AnimationFile&) -> Result<std::string> { return file.path; });
}

Result<Model> load_model_of(const std::string& graph_path, const GraphFileOptions& options) {
  return with_model_of(graph_path, options, [&](LoadedFile& file, const AnimationFile& named) {
    return import_model(file.bytes, file.path, import_options_for(named, options.import));
  });
}

}  // namespace lissom
