#include "authoring/compile/mirror_use.hpp"

#include <algorithm>
#include <map>

namespace lissom {
namespace {

/// Adds the names of the nodes that a node takes its poses from.
void find_pose_inputs(Json value, bool is_pose, std::vector<std::string_view>& names) {
  constexpr std::string_view keys[] = {"input", "inputs", "base", "pose", "poses", "states", "a", "b"};
  if (is_pose && !value.string().empty()) names.push_back(value.string());
  const bool is_map = value.key() == "states" || value.key() == "inputs";
  for (const Json item : value)
    find_pose_inputs(item, item.key().empty() ? is_pose : is_map || std::ranges::count(keys, item.key()) > 0,
                     names);
}

using NodesByName = std::map<std::string_view, Json>;

/// Takes `first` and the nodes under it out of `unseen`, and returns them.
NodesByName take_under(NodesByName& unseen, std::string_view first, bool stops_at_mirrors) {
  NodesByName found;
  for (std::vector<std::string_view> names{first}; !names.empty();) {
    auto node = unseen.extract(names.back());
    names.pop_back();
    if (node.empty()) continue;
    if (!stops_at_mirrors || node.mapped()["type"].string() != "mirror")
      find_pose_inputs(node.mapped(), false, names);
    found.insert(std::move(node));
  }
  return found;
}

bool works_in_world(Json node) {
  const std::string_view type = node["type"].string();
  return type == "foot_lock" || type == "foot_placement" || type == "dynamics" ||
         node["space"].string() == "world";
}

}  // namespace

void check_mirrors(Loading& loading, const SourceFile& file) {
  const Json root = file.document.root();
  NodesByName unseen;
  for (const Json node : root[nodes_field.key]) unseen.emplace(node.key(), node);
  NodesByName all = unseen;
  const NodesByName unmirrored = take_under(all, root["output"].string(), true);
  for (const Json mirror : root[nodes_field.key]) {
    if (mirror["type"].string() != "mirror") continue;
    for (const auto& [name, node] : take_under(unseen, mirror["input"].string(), false)) {
      const auto message = [&, &under = name](std::string_view cause) {
        return Error(ErrorCode::bad_input, "mirror ", Quoted{mirror.key()}, " is above node ", Quoted{under},
                     cause, "; put the mirror below it");
      };
      if (node["type"].string() == "ragdoll") {
        loading.error({file.path, mirror}, message(", whose bodies are in the world"));
      } else if (works_in_world(node) && unmirrored.contains(name)) {
        loading.warn({file.path, mirror}, message(", which works in the world and is also shown unmirrored"));
      }
    }
  }
}

}  // namespace lissom
