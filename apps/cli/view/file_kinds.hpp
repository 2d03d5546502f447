#pragma once
// What `lissom view` can tell of a file from its name, its place and its stamp.
#include <string>
#include <vector>

#include "lissom/graph_file.hpp"

namespace lissom::cli {

enum class FileKind : std::uint8_t {
  other,
  folder,
  graph,
  pack,
  model,
  side_file,  ///< A model's buffer or texture.
};

/// By the name's ending alone. A folder's path ends in a slash.
FileKind kind_of(std::string_view path);

/// Changes when a plain file does, and is empty while there is none.
std::string stamp_of(const std::string& path);

/// The names of a folder's models, one to a line, as a `FileReader` gives them.
std::string models_in(const std::string& folder);

/// Whether `path`, with its links followed, is in the folder of `graph` or below it, and is not hidden.
bool is_beside(const std::string& path, const std::string& graph);

/// The graphs in a model's folder that name it as theirs, the newest first.
std::vector<std::string> graphs_of(const std::string& model, const GraphFileOptions& options);

/// Makes the folders that lead to a file. A failure shows when the file is written.
void make_folders_for(const std::string& path);

}  // namespace lissom::cli
