// Stands in for the importers and the graph compiler where `replay` is built without them.
#include "authoring/compile/loading.hpp"
#include "authoring/io/files.hpp"
#include "base/try.hpp"

namespace lissom {

Result<Graph> load_graph(const LoadedFile& file, const GraphFileOptions& options) {
  return Graph::load_pack(file.bytes, options.graph);
}

Result<Graph> load_graph(const std::string& path, const GraphFileOptions& options) {
  LISSOM_LET(pack, read_file(path));
  return Graph::load_pack(pack, options.graph);
}

Result<ClipSet> load_clip_set(const LoadedFile& file, const GraphFileOptions& options) {
  return ClipSet::load_pack(file.bytes, options.graph.allocator);
}

Result<Model> import_model(std::span<const std::byte> /*bytes*/, const std::string& path,
                           const ImportOptions& /*options*/) {
  return Error(ErrorCode::unsupported, path, ": this build reads only packs");
}

}  // namespace lissom
