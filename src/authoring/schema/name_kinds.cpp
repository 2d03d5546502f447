#include "authoring/schema/name_kinds.hpp"

#include <span>

namespace lissom::schema {
namespace {

/// It holds for each path that ends in `ending`. A path has the node's type and then each key, with "/*" for
/// the items of a map and nothing for those of a list. The first that fits counts.
struct NameKind {
  std::string_view ending, kind;
};

constexpr NameKind kinds_of_texts[] = {
    {"/model", "file"},
    {"/animations", "file"},
    {"/file", "file"},
    {"/animations/source", "file"},
    {"/animations/name", "clip"},
    {"/animations/map/*", "foreign"},
    {"/animations/curves/*", "foreign"},
    {"/reference/clip", "foreign"},
    {"/clip_sets", "graph"},
    {"/post_process", "graph"},
    {"linked/graph", "graph"},
    {"/only_clips", "clip"},
    {"/clips/*/from", "clip"},
    {"/clips", "clips"},
    {"/lods", "bone"},
    {"/motion_bone", "bone"},
    {"ragdoll/ignore", "bone"},
    {"/events/name", "event"},
    {"/event", "event"},
    {"/blend_out_event", "event"},
    {"/enter", "event"},
    {"/exit", "event"},
    {"/slot", "slot"},
    {"/slot_groups/*", "slot"},
    {"/clips/name", "section"},
    {"/sections/name", "section"},
    {"/sections/next", "section"},
    {"/sync", "sync"},
    {"/curve", "curve"},
    {"/curves", "curve"},
    {"/contact", "curve"},
    {"/groups", "group"},
    {"input/name", "input"},
    {"/tag", "tag"},
    {"state_machine/initial", "state"},
    {"/transitions/from", "state"},
    {"/transitions/to", "state"},
};

constexpr NameKind kinds_of_keys[] = {
    {"/layout/nodes", "node"},
    {"/layout/states", "node"},
    {"/layout/states/*", "state"},
    {"/states", "state"},
    {"/clips", "clip"},
    {"/curves", "curve"},
    {"/expressions", "curve"},
    {"/markers", "marker"},
    {"/parameters", "parameter"},
    {"/montages", "montage"},
    {"/slot_groups", "slot_group"},
    {"/sockets", "socket"},
    {"/inputs", "input"},
    {"/tags", "tag"},
    {"/map", "bone"},
    {"/translation", "bone"},
    {"/offsets", "bone"},
    {"/limits", "bone"},
    {"/bodies", "bone"},
    {"/bones", "bone"},
    {"/mask", "bone"},
    {"/spread", "bone"},
    {"/pairs", "bone"},
};

std::string_view kind_at(std::span<const NameKind> kinds, std::string_view path) {
  for (const auto& [ending, kind] : kinds) {
    if (path.ends_with(ending)) return kind;
  }
  return {};
}

}  // namespace

void add_name_kinds(std::vector<Key>& keys, const std::string& node_type) {
  for (Key& key : keys) {
    const std::string path = key.name.empty() ? node_type : node_type + "/" + key.name;
    for (Form& form : key.forms) {
      if (form.kind == Form::Kind::text && form.names.empty()) form.names = kind_at(kinds_of_texts, path);
      if (form.kind == Form::Kind::map) form.names = kind_at(kinds_of_keys, path);
      add_name_kinds(form.keys, form.kind == Form::Kind::map ? path + "/*" : path);
    }
  }
}

}  // namespace lissom::schema
