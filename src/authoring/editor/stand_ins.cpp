#include "authoring/editor/stand_ins.hpp"

#include "authoring/compile/loading.hpp"
#include "base/try.hpp"
#include "graph/compile/compile.hpp"

namespace lissom::editor {
namespace {

struct StandIn {
  static constexpr std::string_view name = "", doc = "";
  struct Settings {
    NodeRef shown;
  };
  using State = NoState;

  static void describe(Fields& /*fields*/, Settings& /*settings*/) {}
  static void prepare(Settings& /*settings*/, NodeBuilder& builder) { builder.allow_replay(); }
  static void weigh(const Settings& settings, State& /*state*/, WeightPass& pass) {
    if (settings.shown) pass.give(settings.shown, 1);
  }
  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    return settings.shown ? pass.pose_of(settings.shown) : pass.rest();
  }
};

/// Names to a Fields what a node's JSON Schema has, as its own `describe` once did.
class SchemaDescriber {
 public:
  SchemaDescriber(Fields& fields, NodeRef& shown) : fields_(fields), shown_(shown) {}

  void members(Json schema, bool is_node = false) {
    for (const Json member : schema["properties"]) {
      if (is_node && member.key() == "type") continue;
      bool is_required = false;
      for (const Json key : schema["required"]) is_required |= key.string() == member.key();
      is_main_input_ = is_node && member.key() == "input";
      value({member.key(), member["description"].string(), is_required}, member);
    }
  }

 private:
  struct Item {};

  static Range range_of(Json form) {
    const auto bound = [&](std::string_view key, float fallback) {
      return static_cast<float>(
          math::clamp<double>(form[key].number(fallback), -largest_value, largest_value));
    };
    return {bound("minimum", -largest_value), bound("maximum", largest_value)};
  }

  void value(const Field& field, Json schema) {
    for (const Json form : schema["anyOf"]) value(field, form);
    const std::string_view type = schema["type"].string(), strings = schema["strings"].string();
    if (schema["enum"]) choice(field, schema["enum"]);
    if (Expression formula; strings == "expression") fields_.expression(field, formula);
    if (strings == "parameter") vector(field, schema["maxItems"].number() == 4);
    if (bool flag = false; type == "boolean") fields_.flag(field, flag);
    if (float number = 0; type == "number") fields_.number(field, number, range_of(schema));
    if (int number = 0; type == "integer") fields_.integer(field, number, range_of(schema));
    if (type == "null") fields_.is(field, Shape::null);
    if (type == "string") name(field, schema["names"].string());
    if (std::span<Item> items; type == "array")
      fields_.list(field, items, [&](Item&) { value(this_item, schema["items"]); });
    if (type == "object" && schema["properties"]) fields_.object(field, [&] { members(schema); });
    if (std::span<Item> items; type == "object" && !schema["properties"]) {
      fields_.map(field, items,
                  [&](std::string_view, Item&) { value(this_item, schema["additionalProperties"]); });
    }
  }

  void choice(const Field& field, Json choices) {
    std::string_view given;
    if (!fields_.text(field, given)) return;
    Suggestion nearest(given);
    for (const Json known : choices) {
      if (known.string() == given) return;
      nearest.consider(known.string());
    }
    fields_.error(field.key, nearest.not_found("choice"));
  }

  void vector(const Field& field, bool is_rotation) {
    if (RotationExpression rotation; is_rotation) fields_.expression(field, rotation);
    if (VectorExpression parts; !is_rotation) fields_.expression(field, parts);
  }

  void name(const Field& field, std::string_view kind) {
    if (NodeRef node; kind == "node") {
      if (fields_.node(field, node) && (!shown_ || is_main_input_)) shown_ = node;
    } else if (CompactIndex bone; kind == "bone") {
      fields_.bone(field, bone);
    } else if (ClipRef clip = nullptr; kind == "clip") {
      fields_.clip(field, clip);
    } else if (SocketPlace socket; kind == "socket") {
      fields_.socket(field, socket);
    } else {
      std::string_view text;
      fields_.text(field, text);
    }
  }

  Fields& fields_;
  NodeRef& shown_;
  bool is_main_input_ = false;
};

void* describe_stand_in(Fields& fields, const void* schema) {
  StandIn::Settings* settings = fields.array<StandIn::Settings>(1).data();
  if (settings != nullptr)
    SchemaDescriber(fields, settings->shown).members(*static_cast<const Json*>(schema), true);
  return settings;
}

}  // namespace

Result<StandIns> StandIns::from_schema(std::string_view json, const std::string& path) {
  StandIns result;
  LISSOM_LET(document, parse_text_file(bytes_of(json), path, "schema"));
  result.document_ = std::move(document);
  const Json cases = result.document_.root()["properties"]["nodes"]["additionalProperties"]["allOf"];
  if (cases.size() == 0)
    return Error(ErrorCode::bad_input, path,
                 ": this is not the schema of a graph, as graph_schema writes it");
  result.schemas_.reserve(cases.size());
  for (const Json one : cases) {
    NodeType type = node_type<StandIn>();
    type.name = one["if"]["properties"]["type"]["const"].string();
    if (type.name.empty() || find_node_type(type.name, {}) != nullptr) continue;
    type.describe = describe_stand_in;
    type.user = &result.schemas_.emplace_back(one["then"]);
    result.types_.push_back(type);
  }
  return result;
}

}  // namespace lissom::editor
