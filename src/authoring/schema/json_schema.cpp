#include "authoring/json/parse.hpp"
#include "authoring/json/writer.hpp"
#include "authoring/schema/outline.hpp"
#include "graph/settings/file_settings.hpp"
#include "lissom/graph_file.hpp"

namespace lissom {
namespace {

using schema::Form;
using schema::Key;
using Kind = Form::Kind;

void write_forms(JsonWriter& out, const std::vector<Form>& forms);

/// `more` is one more property, which the caller has written out.
void write_members(JsonWriter& out, const std::vector<Key>& keys, const Field& more = {},
                   std::string_view its_schema = "") {
  out.member("type", "object").member("additionalProperties", false).key("required").array();
  for (const Key& key : keys) {
    if (key.required) out.value(key.name);
  }
  if (more.required) out.value(more.key);
  out.end().key("properties").object();
  for (const Key& key : keys) {
    out.key(key.name).object().member("description", key.doc);
    write_forms(out, key.forms);
    if (!key.fallback.empty()) out.key("default").raw(key.fallback);
    out.end();
  }
  if (!more.key.empty()) out.key(more.key).raw(its_schema);
  out.end();
}

void write_number(JsonWriter& out, std::string_view type, Range range) {
  out.member("type", type);
  if (range.min > -largest_value) out.member("minimum", range.min);
  if (range.max < largest_value) out.member("maximum", range.max);
}

void write_form(JsonWriter& out, const Form& form) {
  switch (form.kind) {
    case Kind::flag: out.member("type", "boolean"); break;
    case Kind::null: out.member("type", "null"); break;
    case Kind::number: write_number(out, "number", form.range); break;
    case Kind::integer: write_number(out, "integer", form.range); break;
    // Validators pass over "names", "keys" and "strings", which tell editors what a string stands for.
    case Kind::text:
      out.member("type", "string");
      if (!form.names.empty()) out.member("names", form.names);
      break;
    case Kind::bone: out.member("type", "string").member("names", "bone"); break;
    case Kind::clip: out.member("type", "string").member("names", "clip"); break;
    case Kind::node: out.member("type", "string").member("names", "node"); break;
    case Kind::expression:
      out.key("type").raw(R"(["number","boolean","string"])").member("strings", "expression");
      break;
    case Kind::vector:
    case Kind::rotation:
      out.key("type").raw(R"(["array","string"])").member("strings", "parameter").member("minItems", 3);
      out.member("maxItems", form.kind == Kind::vector ? 3 : 4);
      out.key("items").raw(R"({"type":["number","string"],"strings":"expression"})");
      break;
    case Kind::numbers:
      out.member("type", "array").member("minItems", form.count).member("maxItems", form.count);
      write_number(out.key("items").object(), "number", form.range);
      out.end();
      break;
    case Kind::choice:
      out.key("enum").array();
      for (const std::string& choice : form.choices) out.value(choice);
      out.end();
      break;
    case Kind::object: write_members(out, form.keys); break;
    case Kind::list:
    case Kind::map:
      out.member("type", form.kind == Kind::list ? "array" : "object");
      if (!form.names.empty()) out.member("keys", form.names);
      write_forms(out.key(form.kind == Kind::list ? "items" : "additionalProperties").object(),
                  item_forms(form));
      out.end();
      break;
  }
}

void write_forms(JsonWriter& out, const std::vector<Form>& forms) {
  if (forms.empty()) return;
  if (forms.size() == 1) return write_form(out, forms[0]);
  out.key("anyOf").array();
  for (const Form& form : forms) {
    write_form(out.object(), form);
    out.end();
  }
  out.end();
}

std::string nodes_schema(const std::vector<schema::NodeOutline>& nodes) {
  JsonWriter out;
  out.object()
      .member("description", nodes_field.doc)
      .member("type", "object")
      .member("keys", "node")
      .key("additionalProperties")
      .object();
  out.member("type", "object").key("required").raw(R"(["type"])");
  out.key("properties").object().key("type").object().key("anyOf").array();
  for (const auto& node : nodes)
    out.object().member("const", node.name).member("description", node.doc).end();
  out.end().end().end().key("allOf").array();
  for (const auto& node : nodes) {
    out.object().key("if").object().key("required").raw(R"(["type"])");
    out.key("properties").object().key("type").object().member("const", node.name).end().end().end();
    write_members(out.key("then").object(), node.keys, {"type", ""}, "true");
    out.end().end();
  }
  return out.end().end().end().text();
}

/// Breaks only what is too long for a line, so that the file can be read and compared.
void indent(Json value, const std::string& margin, std::string& text) {
  constexpr std::size_t longest_line = 240;
  const std::string flat = JsonWriter().value(value).text();
  if (flat.size() <= longest_line || value.size() == 0) {
    text += flat;
    return;
  }
  const bool is_object = value.is(JsonKind::object);
  std::string_view before = is_object ? "{\n" : "[\n";
  for (const Json item : value) {
    text.append(std::exchange(before, ",\n")).append(margin).append(" ");
    if (is_object) text += JsonWriter().value(item.key()).text() + ": ";
    indent(item, margin + " ", text);
  }
  text += "\n" + margin + (is_object ? "}" : "]");
}

}  // namespace

std::string graph_schema(std::span<const NodeType> node_types) {
  JsonWriter out;
  out.object().member("$schema", "http://json-schema.org/draft-07/schema#").member("title", "A lissom graph");
  out.member("allowComments", true).member("allowTrailingCommas", true);
  write_members(out, schema::outline_file(), nodes_field, nodes_schema(schema::outline_nodes(node_types)));
  const Result<Document> document = Document::parse(out.end().text(), "schema");
  if (!document) return out.text();
  std::string text;
  indent(document->root(), "", text);
  return text;
}

}  // namespace lissom
