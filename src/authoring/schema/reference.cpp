#include "authoring/schema/reference.hpp"

#include <fmt/core.h>

#include "authoring/io/files.hpp"
#include "authoring/schema/outline.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

using schema::Form;
using schema::Key;
using Kind = Form::Kind;

constexpr std::string_view preface = R"(# Nodes

Every key of a [graph file](graphs.md). `lissom schema --markdown --examples examples/nodes` writes this page.
For completion in an editor, point a graph's `"$schema"` at `schema/graph.schema.json`, which `lissom schema` writes.

- An **expression** is a number, true or false, or a formula over the parameters in a string.
- A **vector** is a list of three expressions, or the name of a vector parameter.
- A **rotation** is three expressions in degrees about X, then Y, then Z, four of a quaternion, or a parameter's name.
- `key[].member` is in each item of a list, and `key.*.member` in each value of a map whose names are yours.
- Lengths are metres, times seconds and angles degrees. Along a bone's axes, lengths are metres at the rest pose,
  whatever scale the rig has baked in.
)";

std::string in_words(const std::vector<Form>& forms);

std::string in_words(const Form& form) {
  constexpr const char* names[] = {"flag",       "number", "integer",  "numbers", "text", "",
                                   "expression", "vector", "rotation", "bone",    "clip", "node",
                                   "object",     "list",   "map",      "`null`"};
  std::string words = names[static_cast<int>(form.kind)];
  if (form.kind == Kind::numbers) words = fmt::format("{} {}", form.count, words);
  if (form.range.min > -largest_value && form.range.max < largest_value)
    words += fmt::format(" {}..{}", form.range.min, form.range.max);
  for (const std::string& choice : form.choices)
    words += fmt::format("{}`\"{}\"`", words.empty() ? "" : ", ", choice);
  if (form.kind != Kind::list && form.kind != Kind::map) return words;
  const std::vector<Form> items = item_forms(form);
  if (items.size() == 1 && items[0].kind == Kind::object) return words;
  return fmt::format("{} of ({})", words, in_words(items));
}

std::string in_words(const std::vector<Form>& forms) {
  std::string words;
  for (const Form& form : forms) words += (words.empty() ? "" : " or ") + in_words(form);
  return words;
}

void write_rows(const std::vector<Form>& forms, const std::string& path, std::string& page) {
  for (const Form& form : forms) {
    if (form.kind != Kind::object) {
      write_rows(item_forms(form), path + (form.kind == Kind::list ? "[]" : ".*"), page);
      continue;
    }
    for (const Key& key : form.keys) {
      const std::string name = path.empty() ? key.name : path + "." + key.name;
      const std::string fallback = key.required           ? "required"
                                   : key.fallback.empty() ? ""
                                                          : "`" + key.fallback + "`";
      page += fmt::format("| `{}` | {} | {} | {} |\n", name, in_words(key.forms), fallback, key.doc);
      write_rows(key.forms, name, page);
    }
  }
}

void write_table(const std::vector<Key>& keys, std::string& page) {
  if (keys.empty()) return;
  page += "\n| key | value | default | meaning |\n| --- | --- | --- | --- |\n";
  write_rows({{.kind = Kind::object, .keys = keys}}, "", page);
}

}  // namespace

Result<std::string> graph_reference(const std::string& examples) {
  const std::vector<schema::NodeOutline> nodes = schema::outline_nodes({});
  std::string page(preface);
  page += "\n[The file](#the-file)";
  for (const auto& node : nodes) page += fmt::format(",\n[`{0}`](#{0})", node.name);
  page += ".\n";
  for (const auto& node : nodes) {
    page += fmt::format("\n## {}\n\n{}\n", node.name, node.doc);
    write_table(node.keys, page);
    if (examples.empty()) continue;
    LISSOM_LET(example, read_file(examples + "/" + node.name + ".json"));
    page += fmt::format("\n```jsonc\n{}```\n",
                        std::string_view(reinterpret_cast<const char*>(example.data()), example.size()));
  }
  page += "\n## The file\n\nBeside `nodes`, which names the nodes above and gives each its `type`:\n";
  write_table(schema::outline_file(), page);
  page.pop_back();
  return page;
}

}  // namespace lissom
