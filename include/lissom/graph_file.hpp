#pragma once
// Graphs from JSON. Part of lissom::authoring; any thread may call these.
#include "lissom/detail/push_macros.hpp"

#include <memory>
#include <string>
#include <vector>

#include "lissom/compress.hpp"
#include "lissom/crowd.hpp"
#include "lissom/graph.hpp"
#include "lissom/model.hpp"

namespace lissom {

struct LoadCacheData;

/// Remembers the models and compressed clips of the last load, so that reloading a graph imports and
/// compresses only what has changed. Keep one for each graph file, and use it for one load at a time.
class LoadCache {
  friend struct LoadCacheData;
  std::shared_ptr<LoadCacheData> data_;
};

struct GraphFileOptions {
  GraphOptions graph;
  /// Its `read` callback also reads graph files, and its `progress` callback also covers compression.
  ImportOptions import;
  /// These settings apply unless the graph or a clip overrides them.
  CompressOptions compress;
  /// If set, receives the path of every file that the graph names, itself included, even when loading fails.
  std::vector<std::string>* files = nullptr;
  LoadCache* cache = nullptr;
  /// Compresses clips in parallel; the allocator must then be safe on any thread.
  ParallelFor parallel_for;
};

/// Loads a graph with its model, clips and linked graphs; or a pack. An error names the file and the line.
LISSOM_API Result<Graph> load_graph(const std::string& path, const GraphFileOptions& options = {});
/// Loads a graph from text. `path` names it in errors, and is the base of its relative paths.
LISSOM_API Result<Graph> parse_graph(std::string_view json, const std::string& path,
                                     const GraphFileOptions& options = {});
/// Loads a graph for a model that is already in memory: the text needs no `model`.
LISSOM_API Result<Graph> parse_graph(std::string_view json, const Model& model,
                                     const GraphFileOptions& options = {});
/// Loads a graph for a compiled skeleton and clips: the text needs no `model`, and `lods` and the clip
/// settings that change keys are errors.
LISSOM_API Result<Graph> parse_graph(std::string_view json, const Skeleton& skeleton,
                                     std::span<const Clip> clips, const GraphFileOptions& options = {});

/// Finds the model that a graph file names. For a pack, the model's path is relative to the pack.
LISSOM_API Result<std::string> model_path_of(const std::string& graph_path,
                                             const GraphFileOptions& options = {});

/// Imports the model that a graph file names, with the graph's `unit` and `up`, for drawing.
LISSOM_API Result<Model> load_model_of(const std::string& graph_path, const GraphFileOptions& options = {});

/// Loads only the clips of a pack or a graph file. The file needs no `nodes` or `output`.
LISSOM_API Result<ClipSet> load_clip_set(const std::string& path, const GraphFileOptions& options = {});

/// The bytes of a pack, the same on every platform. Clip sets that the graph only borrows are left out.
LISSOM_API std::vector<std::byte> make_pack(const Graph& graph);
LISSOM_API std::vector<std::byte> make_pack(const ClipSet& clips);

/// The JSON Schema of a graph file, with these node types added to the built-in ones.
LISSOM_API std::string graph_schema(std::span<const NodeType> node_types = {});

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
