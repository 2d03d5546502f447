#include "lissom/script.hpp"

#include <algorithm>

#include "authoring/script/path.hpp"
#include "authoring/script/steps.hpp"
#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/character_data.hpp"

namespace lissom {

struct ScriptData {
  std::string file;
  Document document;
  std::vector<ScriptAction> actions;
  ScriptPath path;
};

namespace {

Status read_script(Loading& loading, std::span<const std::byte> text, const Graph& graph,
                   ScriptData& script) {
  if (!graph) return Error(ErrorCode::bad_argument, script.file, ": the graph is an empty handle");
  const StandardFloatMode mode;
  LISSOM_LET(document, parse_text_file(text, script.file, "script"));
  script.document = std::move(document);
  LISSOM_LET(stand_in, Character::create(graph, {}, loading.options.graph.allocator));

  const OwnConvention own(stand_in);
  Place steps{script.file}, points{script.file};
  read_object(loading.diagnostics, {script.file, script.document.root()}, [&](FieldReader& reader) {
    steps.value = reader.raw({"steps"}, Shape::list);
    points.value = reader.raw({"path"}, Shape::list);
  });
  script.actions = read_steps(loading, steps, stand_in);
  script.path.read(loading.diagnostics, points);
  return {};
}

/// A load that leaves the graph's cache alone.
template <class Work>
Status load_script(const std::string& path, GraphFileOptions options, const Work& work) {
  options.cache = nullptr;
  return Loading::run(path, options, work);
}

}  // namespace

Result<Script> Script::parse(std::string_view json, const std::string& path, const Graph& graph,
                             const GraphFileOptions& options) {
  Script script;
  LISSOM_TRY(load_script(path, options, [&](Loading& loading) {
    const auto data = std::make_shared<ScriptData>(ScriptData{path});
    script.data_ = data;
    return read_script(loading, bytes_of(json), graph, *data);
  }));
  return script;
}

Result<Script> Script::load(const std::string& path, const Graph& graph, const GraphFileOptions& options) {
  Bytes text;
  LISSOM_TRY(load_script(path, options, [&](Loading& loading) -> Status {
    LISSOM_LET(file, loading.read(path));
    text = std::move(file.bytes);
    return {};
  }));
  return parse(as_text(text), path, graph, options);
}

bool Script::has_path() const noexcept { return data_ != nullptr && !data_->path.empty(); }

Status Script::apply(Character& character, double previous_time, double time) const {
  if (std::isnan(previous_time) || !std::isfinite(time))
    return Error(ErrorCode::bad_argument, "a script's time must be a finite number");
  if (data_ == nullptr) return {};
  const OwnConvention own(character);
  const std::vector<ScriptAction>& actions = data_->actions;
  const auto first_after = [&](double moment) {
    return std::ranges::partition_point(
        actions, [&](const ScriptAction& action) { return moment >= 0 && is_due(action.at, moment); });
  };
  const auto end = first_after(time);
  for (auto action = first_after(previous_time); action < end; ++action) {
    if (const Status done = action->run(character); !done)
      return action->place.locate(done.error().in("at ", action->at, " s"));
  }
  if (!has_path()) return {};

  const StandardFloatMode mode;
  WorldTransform transform = data_->path.at(time);
  const WorldPoint shift = end != actions.begin() ? end[-1].shift : WorldPoint(), place = transform.position;
  transform.position = {place.x + shift.x, place.y + shift.y, place.z + shift.z};
  const Status placed = character.set_transform(transform);
  return placed ? placed
                : Place{data_->file, data_->document.root()["path"]}.locate(
                      placed.error().in("at ", time, " s"));
}

}  // namespace lissom
