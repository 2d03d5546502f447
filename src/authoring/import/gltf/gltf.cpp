#include "authoring/import/importers.hpp"

namespace lissom {

Result<Model> import_gltf(const ImportSource& source) {
  return Error(ErrorCode::unsupported, source.path, ": glTF is not read yet");
}

}  // namespace lissom
