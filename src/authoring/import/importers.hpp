#pragma once
// What import_model and the readers of each format share.
#include "authoring/import/limits.hpp"
#include "authoring/io/paths.hpp"
#include "lissom/model.hpp"

namespace lissom {

struct ImportSource {
  /// The file as it is if it is binary; if it is text, UTF-8 without a byte-order mark.
  std::span<const std::byte> bytes;
  const std::string& path;
  const ImportOptions& options;

  /// A buffer or texture that the file refers to.
  Result<LoadedFile> read_side_file(std::string_view reference) const {
    return read_referenced(path, reference, options.allow_outside_files ? Reach::anywhere : Reach::own_folder,
                           options.read);
  }
  void report(double fraction) const {
    if (options.progress) options.progress(fraction);
  }
};

// Each reader's errors start with the path. It gives its bones unique names, in any order, and leaves the
// rest to finish_model. Without `options.meshes` it still reads positions, weights and morphs, for the
// bounds.
Result<Model> import_gltf(const ImportSource& source);
Result<Model> import_fbx(const ImportSource& source);
Result<Model> import_bvh(const ImportSource& source);

/// Given the start of a text file, in lower case and without leading spaces.
bool looks_like_fbx_text(std::string_view start);
bool looks_like_bvh(std::string_view start);

/// By their index in `names`, an empty name becomes "#INDEX", and shared ones "NAME#INDEX"; but if just one
/// of those that share a name is `favoured` (a skin's joint), it keeps the name.
void make_names_unique(std::vector<std::string>& names, const std::vector<bool>& favoured = {});

/// Checks every index, size and number; puts parents first; makes clip names unique; lists the curves; and
/// finds the bones' bounds. Errors do not name the file.
Status finish_model(Model& model);

}  // namespace lissom
