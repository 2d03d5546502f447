#include "authoring/compile/recipes.hpp"

#include <optional>

#include "authoring/compile/bind.hpp"
#include "base/try.hpp"
#include "graph/compile/compile.hpp"

namespace lissom {
namespace {

class RecipeWriter {
 public:
  RecipeWriter(Loading& loading, SourceFile& file, const ClipSupply& supply, double share_of_each_import)
      : loading_(loading), file_(file), supply_(supply), share_(share_of_each_import) {}

  void run() {
    const SourceSettings& settings = file_.settings;
    if (file_.above == nullptr) add_main_clips();
    if (!settings.model.file.empty() && (file_.above != nullptr || !supply_.has_own_model))
      add_linked_model();
    for (std::size_t i = 0; i < settings.animations.size() && !loading_.diagnostics.has_had_enough(); ++i) {
      const Place place = file_.place()["animations"].at(i);
      // An entry without a path has been reported as it was read.
      if (place.value.is(JsonKind::string) || place.value["file"].is(JsonKind::string))
        add_entry(settings.animations[i], place);
    }
    if (settings.has_only_clips) keep_only_listed();
    apply_clip_settings();
    for (const Json montage : file_.document.root()["montages"]) {
      if (montage["warps"].size() > 0) mark_warped_clips(montage);
    }
  }

 private:
  CompressOptions compress_options() const {
    CompressOptions options = loading_.options.compress;
    if (options.allocator.allocate == nullptr) options.allocator = loading_.options.graph.allocator;
    bool has_tolerance = false, has_compression = false;
    for (const SourceFile* file = &file_; file != nullptr; file = file->above) {
      if (file->settings.tolerance > 0 && !std::exchange(has_tolerance, true))
        options.tolerance = file->settings.tolerance;
      if (file->settings.compression >= 0 && !std::exchange(has_compression, true))
        options.compression = static_cast<Compression>(file->settings.compression);
    }
    return options;
  }

  void add_unique(Recipe recipe) {
    if (file_.find(recipe.name) == nullptr) return file_.add(std::move(recipe));
    loading_.error(recipe.place, Error(ErrorCode::bad_input, "two clips are called ", Quoted{recipe.name}));
  }

  void add_main_clips() {
    const Place place = file_.place()["model"];
    for (const RawClip& raw : supply_.model.clips) add_unique({raw.name, &raw, nullptr, compress_, place});
    for (const Clip& clip : supply_.ready)
      add_unique({.name = std::string(clip.name()), .place = place, .clip = clip});
    for (const ModelCurve& curve : supply_.model.curves) file_.curves.push_back({curve.name, curve.rest});
  }

  /// A graph may name a model so that it runs alone. Linked, it plays the clips of the graph above, as set
  /// there.
  void add_linked_model() {
    add_file(file_.settings.model, file_.place()["model"], share_);
    for (Recipe& recipe : file_.recipes) recipe.kept = recipe.kept && (!recipe.raw || !is_above(recipe.name));
  }

  void add_entry(const AnimationFile& named, const Place& place) {
    const FileReader& read = loading_.options.import.read;
    if (!names_many_files(file_.path, named.file, read)) return add_file(named, place, share_);
    if (!named.name.empty()) {
      return loading_.error(
          place["name"], Error(ErrorCode::bad_input, R"("name" is for one file; give a folder a "prefix")"));
    }
    const Result<std::vector<std::string>> files = list_model_files(file_.path, named.file, read);
    if (!files) return loading_.error(place, files.error());
    if (listed_files_ += files->size(); listed_files_ > max_animation_files) {
      return loading_.error(place, Error(ErrorCode::over_limit, "a graph is limited to ", max_animation_files,
                                         " files of clips"));
    }
    for (const std::string& file : *files) {
      AnimationFile one = named;
      one.file = file;
      if (!loading_.diagnostics.has_had_enough())
        add_file(one, place, share_ / static_cast<double>(files->size()), true);
    }
  }

  void add_file(AnimationFile named, const Place& place, double share, bool by_file_name = false) {
    loading_.start_stage(share);
    std::string path;
    const Result<const Model*> model = import_named(loading_, file_, named, place, path);
    if (!model) return loading_.diagnostics.report(Severity::error, model.error());
    // Mixamo puts an empty take beside the one that it exports.
    const auto moves = [](const RawClip& clip) { return !clip.tracks.empty() || !clip.curves.empty(); };
    const std::ptrdiff_t takes = std::ranges::count_if((*model)->clips, moves);
    if (by_file_name && takes == 0) return;
    const std::string prefix = std::string(named.prefix).append(stem_of(path)) + '/';
    if (by_file_name && takes == 1) named.name = stem_of(path);
    if (by_file_name && takes > 1) named.prefix = prefix;
    const bool is_model = *model == &supply_.model && file_.above == nullptr;
    // The model may be one of the takes in a folder.
    if (by_file_name && is_model && named.prefix.empty() && file_.find(named.name) != nullptr) return;
    const bool renames = !named.name.empty() || !named.prefix.empty();
    if (!renames && is_model) return;
    if (!renames && !listed_.insert(*model).second) return;

    Result<BoundFile> bound = bind_clips(loading_, {file_, named, place, path, **model}, supply_.model);
    if (!bound) return loading_.diagnostics.report(Severity::error, bound.error());
    if (const Status fits = check_clip_count(named, path, bound->clips.size()); !fits)
      return loading_.error(place, fits.error());
    if (bound->clips.empty() && named.file.data() != file_.settings.model.file.data())
      loading_.warn(place, Error(ErrorCode::bad_input, path, " has no clips"));
    for (const RawClip& raw : file_.bound_clips.emplace_back(std::move(bound->clips))) {
      std::string name = std::string(named.prefix).append(named.name.empty() ? raw.name : named.name);
      add_unique({renames ? std::move(name) : free_name(name, path, place),
                  &raw,
                  nullptr,
                  compress_,
                  place,
                  bound->travels_by,
                  true,
                  {},
                  bound->retargeted_from});
    }
  }

  Status check_clip_count(const AnimationFile& named, const std::string& path, std::size_t count) const {
    if (!named.name.empty() && count > 1) {
      return Error(ErrorCode::bad_input, R"("name" is for a file with one clip, and )", path, " has ", count,
                   R"(; give them a "prefix")");
    }
    if (file_.recipes.size() + count <= max_clips) return {};
    return Error(ErrorCode::over_limit, "more than ", max_clips, " clips");
  }

  /// Tools give every take one name, such as "Take 001", so a clash between files is no mistake.
  std::string free_name(const std::string& name, const std::string& path, const Place& place) {
    if (file_.find(name) == nullptr) return name;
    std::string longer = std::string(stem_of(path)) + "/" + name;
    const Error remark(ErrorCode::bad_input, "an earlier file has a clip ", Quoted{name},
                       ", so this one's is ", Quoted{longer});
    loading_.note(place.locate(remark).message());
    return longer;
  }

  void keep_only_listed() {
    for (Recipe& recipe : file_.recipes) recipe.kept = false;
    const std::span<const std::string_view> names = file_.settings.only_clips;
    for (std::size_t i = 0; i < names.size() && !loading_.diagnostics.has_had_enough(); ++i) {
      if (const Recipe* recipe = file_.find(names[i])) {
        file_.recipes[recipe - file_.recipes.data()].kept = true;
      } else if (!file_.document.root()[clips_field.key][names[i]]) {
        loading_.error(file_.place()["only_clips"].at(i), not_found(names[i]).in("only_clips"));
      }
    }
  }

  void apply_clip_settings() {
    if (file_.clip_settings.size() > max_clips)
      return loading_.error(file_.place()[clips_field.key],
                            Error(ErrorCode::over_limit, "more than ", max_clips, " clips"));
    // Added only at the end, so that `from` means a clip as its file has it, and two can swap names.
    std::vector<Recipe> changed;
    for (std::size_t i = 0; i < file_.clip_settings.size() && !loading_.diagnostics.has_had_enough(); ++i) {
      const ClipSettings& settings = file_.clip_settings[i];
      const Place place = file_.place()[clips_field.key].at(i);
      const std::string_view origin = settings.from.empty() ? settings.name : settings.from;
      std::optional<Recipe> recipe = find(origin);
      if (!recipe && settings.from.empty()) {
        loading_.error(place, not_found(origin));
      } else if (!recipe) {
        loading_.error(place["from"], not_found(origin).in("clip ", Quoted{settings.name}));
        changed.push_back({std::string(settings.name)});
      } else if (settings.changes_keys() && recipe->raw == nullptr) {
        loading_.error(
            place, Error(ErrorCode::bad_input, "clip ", Quoted{recipe->name},
                         R"( is compressed already; to change its keys, name its file under "animations")"));
        changed.push_back({std::string(settings.name)});
      } else {
        changed.push_back(with_settings(std::move(*recipe), settings, place));
      }
    }
    for (Recipe& recipe : changed) file_.add(std::move(recipe));
  }

  Recipe with_settings(Recipe recipe, const ClipSettings& settings, const Place& place) const {
    recipe.name = settings.name;
    recipe.kept = true;
    recipe.is_warped = false;
    if (!settings.changes_keys()) return recipe;
    recipe.edits = &settings;
    recipe.place = place;
    recipe.compress = compress_;
    if (settings.tolerance > 0) recipe.compress.tolerance = settings.tolerance;
    return recipe;
  }

  /// `part` is a montage, one of its tracks, or an item of a list of clips.
  void mark_warped_clips(Json part) {
    for (const char* list : {"tracks", "clips"}) {
      for (const Json item : part[list]) mark_warped_clips(item);
    }
    const std::string_view name = part.is(JsonKind::string) ? part.string() : part["clip"].string();
    const Json settings = file_.document.root()[clips_field.key][name];
    const Recipe* recipe = file_.find(name);
    if (recipe != nullptr && !settings["root_motion"] && !settings["in_place"])
      file_.recipes[recipe - file_.recipes.data()].is_warped = true;
  }

  bool is_above(std::string_view name) const { return find_from(file_.above, name, true).has_value(); }

  std::optional<Recipe> find(std::string_view name) const { return find_from(&file_, name, false); }

  std::optional<Recipe> find_from(const SourceFile* file, std::string_view name, bool only_kept) const {
    for (; file != nullptr; file = file->above) {
      const Recipe* recipe = file->find(name);
      if (recipe != nullptr && (recipe->kept || !only_kept)) return *recipe;
    }
    for (const ClipSet& set : supply_.sets) {
      const std::uint32_t index = set.data().names.find(name);
      if (index != NameTable::absent) return Recipe{.name = std::string(name), .clip = set.clips()[index]};
    }
    return std::nullopt;
  }

  Error not_found(std::string_view name) const {
    Suggestion nearest(name);
    for (const SourceFile* file = &file_; file != nullptr; file = file->above) {
      for (const Recipe& recipe : file->recipes) nearest.consider(recipe.name);
    }
    for (const ClipSet& set : supply_.sets) {
      for (const Clip& clip : set.clips()) nearest.consider(clip.name());
    }
    return nearest.not_found("clip");
  }

  Loading& loading_;
  SourceFile& file_;
  const ClipSupply& supply_;
  double share_;
  std::size_t listed_files_ = 0;
  CompressOptions compress_ = compress_options();
  std::unordered_set<const Model*> listed_;
};

}  // namespace

Result<const Model*> import_named(Loading& loading, const SourceFile& file, const AnimationFile& named,
                                  const Place& place, std::string& path) {
  const Result<LoadedFile> found = loading.read(file.path, named.file);
  if (!found) return place.locate(found.error());
  path = found->path;
  const Result<const Model*> model = loading.import(*found, named);
  if (!model) return place.locate(model.error());
  return *model;
}

void write_recipes(Loading& loading, SourceFile& file, const ClipSupply& supply,
                   double share_of_each_import) {
  RecipeWriter(loading, file, supply, share_of_each_import).run();
}

}  // namespace lissom
