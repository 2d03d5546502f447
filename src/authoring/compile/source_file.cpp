#include "authoring/compile/source_file.hpp"

#include "authoring/compile/layout.hpp"
#include "authoring/io/text.hpp"
#include "base/try.hpp"
#include "graph/compile/compile.hpp"
#include "graph/settings/any_name.hpp"

namespace lissom {
namespace {

class LinkFollower {
 public:
  LinkFollower(Loading& loading, SourceFiles& files) : loading_(loading), files_(files) {
    numbers_.emplace(identity(files[0].path), 0);
  }

  void follow_all(SourceFile& file) {
    std::unordered_set<std::string_view> followed;
    const auto follow = [&](Json path) {
      if (!path.is(JsonKind::string) || !followed.insert(path.string()).second) return;
      const Result<std::uint32_t> number = number_of(file, path.string());
      if (number) file.links.push_back({path.string(), *number});
      if (!number) loading_.error({file.path, path}, number.error());
    };
    for (const Json node : file.document.root()[nodes_field.key]) {
      const NodeType* type = find_node_type(node["type"].string(), loading_.options.graph.node_types);
      if (type != nullptr && !type->graph_key.empty() && !loading_.diagnostics.has_had_enough())
        follow(node[type->graph_key]);
    }
    if (!file.settings.post_process.empty()) follow(file.document.root()["post_process"]);
  }

 private:
  /// One name for all the ways to a file, so that a cycle shows as one.
  std::string identity(const std::string& path) const {
    return loading_.options.import.read ? resolve_path("", path) : real_path(path);
  }

  Result<std::uint32_t> number_of(const SourceFile& from, std::string_view path) {
    LISSOM_LET(file, loading_.read(from.path, path));
    const std::string name = identity(file.path);
    if (numbers_.contains(name)) return numbers_[name];
    if (files_.size() == max_instances)
      return Error(ErrorCode::over_limit, "more than ", max_instances, " graphs are linked");
    LISSOM_LET(document, parse_text_file(file.bytes, file.path, "graph"));
    read_source_file(loading_, files_, file.path, std::move(document)).above = &from;
    return numbers_[name] = static_cast<std::uint32_t>(files_.size() - 1);
  }

  Loading& loading_;
  SourceFiles& files_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
};

/// The first key or string that was not UTF-8 in the file, if any.
Json find_lost_letters(Json value) {
  if (has_lost_letters(value.key()) || has_lost_letters(value.string())) return value;
  for (const Json item : value) {
    if (const Json found = find_lost_letters(item)) return found;
  }
  return {};
}

Document without_layout(Loading& loading, const std::string& path, Document document) {
  const Json layout = document.root()[layout_field.key];
  if (!layout) return document;
  Arena arena;
  const ReadContext context{arena, arena, loading.diagnostics, path};
  FieldReader reader(context, document.root());
  describe_layout(reader);
  if (!layout.is(JsonKind::object))
    loading.error({path, layout}, Error(ErrorCode::bad_input, R"("layout" must be an object, not )",
                                        describe(layout.kind())));
  return Document::copy(document.root(), layout_field.key, &Json::line);
}

}  // namespace

const Recipe* SourceFile::find(std::string_view clip) const {
  const auto found = recipe_of_name.find(std::string(clip));
  return found != recipe_of_name.end() ? &recipes[found->second] : nullptr;
}

void SourceFile::add(Recipe recipe) {
  const auto [entry, fresh] = recipe_of_name.try_emplace(recipe.name, recipes.size());
  (fresh ? recipes.emplace_back() : recipes[entry->second]) = std::move(recipe);
}

SourceFile& read_source_file(Loading& loading, SourceFiles& files, const std::string& path,
                             Document document) {
  SourceFile& file = files.emplace_back();
  file.path = path;
  if (loading.observer != nullptr) document = loading.observer->take_document(path, std::move(document));
  file.document = without_layout(loading, path, std::move(document));
  if (const Json lost = find_lost_letters(file.document.root())) {
    loading.warn({file.path, lost},
                 Error(ErrorCode::bad_input, "letters that are not UTF-8 are lost; save the file as UTF-8"));
  }

  AnyName names;
  const ReadContext context{file.arena, file.arena, loading.diagnostics, file.path, &names};
  FieldReader reader(context, file.document.root());
  Declarations declarations;
  describe_sources(reader, file.settings);
  describe_clips(reader, file.clip_settings);
  describe_parameters(reader, declarations);
  describe_declarations(reader, declarations);
  // A set of clips needs neither.
  reader.raw({nodes_field.key}, Shape::object);
  reader.raw({output_field.key}, Shape::text);
  reader.finish();
  if (file.arena.failed()) loading.diagnostics.fail(out_of_memory());
  return file;
}

AnimationFile read_model_settings(Json root, Arena& arena) {
  if (!root) return {};
  Diagnostics ignored;
  const ReadContext context{arena, arena, ignored, ""};
  FieldReader reader(context, root);
  SourceSettings settings;
  describe_sources(reader, settings);
  return settings.model;
}

void read_linked_files(Loading& loading, SourceFiles& files) {
  LinkFollower follower(loading, files);
  // NOLINTNEXTLINE(modernize-loop-convert): following adds files
  for (std::size_t i = 0; i < files.size(); ++i) follower.follow_all(files[i]);
}

}  // namespace lissom
