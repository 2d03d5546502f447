#include "authoring/schema/outline.hpp"

#include <algorithm>
#include <map>

#include "authoring/compile/layout.hpp"
#include "authoring/json/writer.hpp"
#include "authoring/schema/name_kinds.hpp"
#include "graph/compile/compile.hpp"
#include "graph/settings/file_settings.hpp"
#include "graph/settings/reader.hpp"

namespace lissom::schema {
namespace {

using Kind = Form::Kind;

template <class T>
std::string json_of(const T& value) {
  return JsonWriter().value(value).text();
}

/// A setting that starts outside its own range has no default.
std::string default_in(float value, Range range) {
  return value >= range.min && value <= range.max ? json_of(value) : "";
}

/// Notes each field that is named to it, and finds none of them there.
class Recorder final : public Fields {
 public:
  std::vector<Key> take() { return std::move(top_); }

  bool reading() const noexcept override { return false; }
  bool is(const Field& field, Shape shape) noexcept override {
    if (shape == Shape::null) add(field, {Kind::null});
    return true;
  }
  bool flag(const Field& field, bool& value) noexcept override {
    return add(field, {Kind::flag}, json_of(value));
  }
  bool number(const Field& field, float& value, Range range) noexcept override {
    return add(field, {Kind::number, range}, default_in(value, range));
  }
  bool integer(const Field& field, int& value, Range range) noexcept override {
    return add(field, {Kind::integer, range}, default_in(static_cast<float>(value), range));
  }
  bool numbers(const Field& field, std::span<float> values, Range range) noexcept override {
    return add(field, {Kind::numbers, range, values.size()}, default_of(values, range));
  }
  bool text(const Field& field, std::string_view& value) noexcept override {
    return add(field, {Kind::text}, value.empty() ? "" : json_of(value));
  }
  bool choice(const Field& field, int& value,
              std::initializer_list<std::string_view> names) noexcept override {
    const bool has_default = names.size() > 1 && static_cast<std::size_t>(value) < names.size();
    return add(field, {.kind = Kind::choice, .choices = {names.begin(), names.end()}},
               has_default ? json_of(names.begin()[value]) : "");
  }
  bool expression(const Field& field, Expression& value, bool /*has_state_clock*/) noexcept override {
    return add(field, {Kind::expression}, json_of(value.constant));
  }
  bool expression(const Field& field, VectorExpression& value) noexcept override {
    const float parts[] = {value.x.constant, value.y.constant, value.z.constant};
    return add(field, {Kind::vector}, default_of(parts, {}));
  }
  bool expression(const Field& field, RotationExpression& /*value*/) noexcept override {
    return add(field, {Kind::rotation});
  }
  bool parameter(const Field& field, ArrayParameter<float>& /*value*/) noexcept override {
    return add(field, {.kind = Kind::text, .names = "parameter"});
  }
  bool parameter(const Field& field, ArrayParameter<Vec3>& /*value*/) noexcept override {
    return add(field, {.kind = Kind::text, .names = "parameter"});
  }
  bool socket(const Field& field, SocketPlace& /*value*/) noexcept override {
    return add(field, {.kind = Kind::text, .names = "socket"});
  }
  bool bone(const Field& field, CompactIndex& /*value*/, bool /*may_be_absent*/) noexcept override {
    return add(field, {Kind::bone});
  }
  bool clip(const Field& field, ClipRef& /*value*/) noexcept override { return add(field, {Kind::clip}); }
  bool node(const Field& field, NodeRef& /*value*/) noexcept override { return add(field, {Kind::node}); }
  void input(NodeRef& /*value*/) noexcept override {
    add(required("input", "The pose to change."), {Kind::node});
    add({"max_lod", "At any level beyond this, the input passes through."}, {Kind::integer, {0, 255}});
  }
  CompactIndex bone_named(std::string_view /*name*/) noexcept override { return {}; }
  void error(std::string_view /*key*/, const Error& /*cause*/) noexcept override {}
  void warn(std::string_view /*key*/, const Error& /*cause*/) noexcept override {}

 private:
  /// All zeros stand for a list that was not given.
  static std::string default_of(std::span<const float> values, Range range) {
    const bool valid =
        std::ranges::all_of(values, [&](float value) { return !default_in(value, range).empty(); });
    return valid && std::ranges::any_of(values, [](float value) { return value != 0; }) ? json_of(values)
                                                                                        : "";
  }

  Key& key_of(const Field& field) {
    std::vector<Key>& keys = *scopes_.back();
    const auto found = std::ranges::find(keys, field.key, &Key::name);
    if (found != keys.end()) return *found;
    return keys.emplace_back(Key{std::string(field.key), std::string(field.doc), field.required});
  }
  bool add(const Field& field, Form form, const std::string& fallback = "") {
    Key& key = key_of(field);
    // A default that takes words to say is in the key's text.
    const bool explained = key.doc.find("default") != std::string::npos;
    if (key.forms.empty() && !key.required && !explained) key.fallback = fallback;
    key.forms.push_back(std::move(form));
    return false;
  }
  bool enter(const Field& field, Kind kind) {
    add(field, {kind});
    scopes_.push_back(&key_of(field).forms.back().keys);
    return true;
  }

  bool enter_object(const Field& field) noexcept override { return enter(field, Kind::object); }
  bool enter_items(const Field& field, Shape shape, std::size_t& count) noexcept override {
    count = 1;
    return enter(field, shape == Shape::list ? Kind::list : Kind::map);
  }
  std::string_view enter_item(std::size_t /*index*/) noexcept override {
    std::vector<Key>* const item = scopes_.back();
    scopes_.push_back(item);
    return "";
  }
  void leave() noexcept override { scopes_.pop_back(); }
  void* allocate(std::size_t count, std::size_t size, std::size_t alignment,
                 void (*destroy)(void*, std::size_t)) noexcept override {
    return allocate_array(arena_, count, size, alignment, destroy);
  }

  Arena arena_;
  std::vector<Key> top_;
  std::vector<std::vector<Key>*> scopes_{&top_};
};

}  // namespace

std::vector<Key> outline_file() {
  Recorder recorder;
  SourceSettings sources;
  std::span<ClipSettings> clips;
  Declarations declarations;
  NodeRef output;
  describe_sources(recorder, sources);
  describe_clips(recorder, clips);
  describe_parameters(recorder, declarations);
  describe_declarations(recorder, declarations);
  recorder.node(output_field, output);
  describe_layout(recorder);
  std::vector<Key> keys = recorder.take();
  add_name_kinds(keys, "");
  return keys;
}

std::vector<NodeOutline> outline_nodes(std::span<const NodeType> node_types) {
  std::map<std::string_view, const NodeType*> types;
  for (const NodeType& type : node_types) types.try_emplace(type.name, &type);
  for (const NodeType* type : built_in_node_types()) types.try_emplace(type->name, type);
  std::vector<NodeOutline> outlines;
  for (const auto& [name, type] : types) {
    Recorder recorder;
    type->describe(recorder, type->user);
    outlines.push_back({std::string(name), std::string(type->doc), recorder.take()});
    if (type == find_node_type(name, {})) add_name_kinds(outlines.back().keys, std::string(name));
  }
  return outlines;
}

std::vector<Form> item_forms(const Form& container) {
  std::vector<Form> forms;
  Form members{Kind::object};
  for (const Key& key : container.keys) {
    if (key.name.empty()) {
      forms = key.forms;
    } else {
      members.keys.push_back(key);
    }
  }
  if (!members.keys.empty()) forms.push_back(members);
  return forms;
}

}  // namespace lissom::schema
