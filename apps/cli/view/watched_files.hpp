#pragma once
#include <map>
#include <optional>

#include "authoring/io/files.hpp"
#include "lissom/graph_file.hpp"

namespace lissom::cli {

/// Tells a file's contents from any others that it has had.
std::string version_of(std::span<const std::byte> bytes);

enum class Saved : std::uint8_t { done, changed_on_disk };

/// What `lissom view` has open: all the files that the page may read, and the one that it may write. For one
/// thread at a time.
class WatchedFiles {
 public:
  /// A graph, even a broken one; a pack; or a model, whose graph is a file beside it that does not exist yet.
  static Result<WatchedFiles> open(const std::string& path, const GraphFileOptions& options);

  /// For the page, as JSON; see docs/view.md.
  std::string describe();
  /// Fails as if it were not there for a file that nothing names.
  Result<Bytes> read(const std::string& path);
  /// Writes the graph, unless there is a file whose version is not `expected`. Fails if
  /// the text has errors and also names new files, since it could then name any file at all.
  Result<Saved> save(std::string_view text, const std::optional<std::string>& expected);

 private:
  /// Follows what has changed on disk.
  void refresh();
  Status add_model_files(const std::string& model, std::vector<std::string>& files) const;
  GraphFileOptions recording(std::vector<std::string>& files);

  std::string model_;  ///< Only if that is what was opened.
  std::string graph_;
  bool is_pack_ = false;
  GraphFileOptions options_;
  LoadCache cache_;
  /// Each file's size and time, or nothing while it is missing.
  std::map<std::string, std::string> stamps_;
};

}  // namespace lissom::cli
