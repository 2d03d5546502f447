#include <algorithm>

#include "authoring/import/gltf/file.hpp"
#include "base/try.hpp"

namespace lissom {

void GltfImport::note(const Error& remark) {
  constexpr std::size_t most = 20;
  std::vector<std::string>& notes = model.notes;
  if (notes.size() < most && std::find(notes.begin(), notes.end(), remark.message()) == notes.end())
    notes.emplace_back(remark.message());
}

Result<Model> import_gltf(const ImportSource& source) {
  const auto file = std::make_shared<GltfFile>();
  GltfImport import{source, *file, ImportBudget(source.bytes.size())};
  constexpr Status (*steps[])(GltfImport&) = {
      open_container, note_unread_extensions, read_accessors, decode_draco_meshes, read_nodes,
      read_skins,     read_materials,         read_meshes,    read_animations,     read_vrm,
      read_vrm_face,  read_constraints};
  for (std::size_t i = 0; i < std::size(steps); ++i) {
    source.report(static_cast<double>(i) / static_cast<double>(std::size(steps)));
    LISSOM_TRY(steps[i](import));
  }
  if (source.options.meshes) import.model.gltf = file;
  return std::move(import.model);
}

}  // namespace lissom
