// Notes of the extensions that may change a pose and are not read.
#include <algorithm>

#include "authoring/import/gltf/file.hpp"

namespace lissom {
namespace {

bool may_change_pose_unread(std::string_view name) {
  constexpr std::string_view read[] = {"VRM",
                                       "VRMC_vrm",
                                       "VRMC_vrm_animation",
                                       "VRMC_node_constraint",
                                       "VRMC_springBone",
                                       "VRMC_springBone_extended_collider",
                                       "VRMC_springBone_limit",
                                       "KHR_animation_pointer"};
  // These store a mesh, change how a surface looks, or describe the file.
  constexpr std::string_view harmless[] = {"_meshopt_", "_draco_",  "_quantization", "_material",
                                           "_texture",  "_lights_", "_xmp",          "_audio"};
  const auto is_part = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  return !name.empty() && std::ranges::count(read, name) == 0 && std::ranges::none_of(harmless, is_part);
}

}  // namespace

Status note_unread_extensions(GltfImport& import) {
  const Json root = import.file.root();
  std::vector<std::string_view> noted;
  const auto look = [&](std::string_view name, std::string_view kind) {
    constexpr std::size_t most = 20;
    if (noted.size() == most || !may_change_pose_unread(name) || std::ranges::count(noted, name) > 0) return;
    noted.push_back(name);
    import.note(Error(ErrorCode::unsupported, kind, Quoted{name}, " is not read"));
  };
  for (const Json name : root["extensionsRequired"]) look(name.string(), "the required extension ");
  for (const Json name : root["extensionsUsed"]) look(name.string(), "the extension ");
  // Not every exporter lists what it uses.
  for (const Json extension : root["extensions"]) look(extension.key(), "the extension ");
  for (const Json list : {root["nodes"], root["skins"], root["animations"]}) {
    for (const Json item : list) {
      for (const Json extension : item["extensions"]) look(extension.key(), "the extension ");
    }
  }
  for (const Json extension : root["extensions"]["VRMC_vrm_animation"]["extensions"])
    look(extension.key(), "the extension ");
  return {};
}

}  // namespace lissom
