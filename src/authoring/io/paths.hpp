#pragma once
// Files that other files refer to.
#include "authoring/io/files.hpp"
#include "lissom/model.hpp"

namespace lissom {

/// Up to and including the last slash; empty if there is none.
std::string_view folder_of(std::string_view path);
std::string_view file_name_of(std::string_view path);
/// The file's name without its folder and extension.
std::string_view stem_of(std::string_view path);

/// "a%20b" gives "a b". A percent sign that starts no escape stays.
std::string decode_percent_escapes(std::string_view text);

/// Where `reference`, written in the file `from`, leads. Backslashes count as slashes. It looks at no disk.
std::string resolve_path(std::string_view from, std::string_view reference);

/// Whether its extension is that of glTF, VRM, FBX or BVH.
bool is_model_path(std::string_view path);

/// The part of `path` below `folder` on disk, with links followed and a slash at each end. It is empty if
/// `path` is outside.
std::string path_below(std::string_view folder, const std::string& path);

enum class Reach : std::uint8_t {
  own_folder,  ///< Nothing outside the folder of the file that refers to it, even through links.
  anywhere,
};

struct LoadedFile {
  std::string path;
  Bytes bytes;
};

/// Reads what `reference`, written in the file `from`, leads to: as it is written, or else with its
/// percent-escapes decoded. An empty `read` reads from disk.
Result<LoadedFile> read_referenced(const std::string& from, std::string_view reference, Reach reach,
                                   const FileReader& read = {});

/// Whether `reference`, written in the file `from`, is a folder, or a pattern that is no file's name.
bool names_many_files(const std::string& from, std::string_view reference, const FileReader& read = {});
/// The model files in that folder, or those whose names match the last part of that pattern, in
/// order and as `from` would refer to them. Hidden files are left out. Fails if there is none.
Result<std::vector<std::string>> list_model_files(const std::string& from, std::string_view reference,
                                                  const FileReader& read = {});

}  // namespace lissom
