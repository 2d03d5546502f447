#pragma once
#include <map>
#include <optional>
#include <set>

#include "authoring/editor/stand_ins.hpp"
#include "authoring/io/files.hpp"
#include "lissom/graph_file.hpp"

namespace lissom::cli {

/// Tells a file's contents from any others that it has had.
std::string version_of(std::span<const std::byte> bytes);

enum class Saved : std::uint8_t { done, changed_on_disk };

/// What `lissom view` has open: the files that the page may read, and those that it may write. For one thread
/// at a time.
class WatchedFiles {
 public:
  /// A graph, even a broken one; a pack; or a model, whose graph is a file beside it that does not exist yet.
  static Result<WatchedFiles> open(const std::string& path, const GraphFileOptions& options);

  /// Lets graphs have the nodes of a game that wrote this schema, and serves it.
  Status use_schema(const std::string& path);

  /// For the page, as JSON; see docs/view.md.
  std::string describe();
  /// Fails as if it were not there for a file that nothing names.
  Result<Bytes> read(const std::string& path);
  /// Hears that an unsaved edit names `path`. From then on it is served, with its buffers and textures, once
  /// it has proved to be a model, a graph or a pack. A folder gives the names of its models.
  Status ask_for(const std::string& path);
  /// Writes a graph that is served, or a new one beside the main graph, which an empty path means; unless
  /// there is a file whose version is not `expected`. Fails if the graph has errors and also names new files,
  /// since it could then name any file at all.
  Result<Saved> save(const std::string& named, std::string_view text,
                     const std::optional<std::string>& expected);
  /// Copies a dropped file into the graph's folder or below it. It never replaces one.
  Status add(const std::string& path, std::string_view bytes);

 private:
  using Stamps = std::map<std::string, std::string>;
  struct Asked {
    Stamps stamps;  ///< Of the files that were last examined for it.
    std::string refusal;
  };

  /// Follows what has changed on disk.
  void refresh();
  void follow_graph();
  void examine(const std::string& path, Asked& asked);
  bool serves(const std::string& path) const { return stamps_.contains(path) || admitted_.contains(path); }
  Status check_names(const std::string& path, std::string_view text);
  Status add_model_files(const std::string& model, std::vector<std::string>& files) const;
  GraphFileOptions recording(std::vector<std::string>& files);

  std::string model_;  ///< Only if that is what was opened.
  std::string graph_;
  std::vector<std::string> saved_graphs_;  ///< Of that model.
  std::string schema_;
  editor::StandIns stand_ins_;
  bool is_pack_ = false;
  GraphFileOptions options_;
  LoadCache cache_;
  /// Each file's size and time, or nothing while it is missing.
  Stamps stamps_;
  std::map<std::string, Asked> asked_;
  /// What was asked for, and has passed.
  std::set<std::string> admitted_;
};

}  // namespace lissom::cli
