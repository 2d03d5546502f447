#include "base/try.hpp"
#include "graph/compile/compile.hpp"
#include "graph/settings/file_settings.hpp"
#include "pack/pack.hpp"

namespace lissom {

Json root_of(const GraphSource& source) noexcept {
  const Result<Json> root = Json::open(source.document);
  return root ? *root : Json();
}

Status check_holds_graph(const PackContents& contents) noexcept {
  if (root_of(contents.main())[nodes_field.key]) return {};
  return Error(ErrorCode::bad_input, "the pack holds clips, not a graph");
}

Result<Graph> compile_pack(const PackContents& contents, const GraphOptions& options) noexcept {
  Diagnostics diagnostics(options.reporter);
  if (const Status usable = check_holds_graph(contents); !usable) return diagnostics.fail(usable.error());
  LISSOM_LET(graph, compile_graph(contents.skeleton, contents.graphs[0].sources, options));
  const Graph as_written = graph;
  GraphOptions hosted = options;
  hosted.host = &as_written;
  hosted.clip_sets = {};
  for (const PackedGraph& swapped : contents.graphs.subspan(1)) {
    LISSOM_LET(linked, compile_graph(contents.skeleton, swapped.sources, hosted));
    const Result<Graph> joined = graph.with_link(swapped.link, linked);
    if (!joined) return diagnostics.fail(joined.error());
    graph = *joined;
  }
  return graph;
}

Result<Graph> Graph::load_pack(std::span<const std::byte> pack, const GraphOptions& options) noexcept {
  Arena scratch(options.allocator);
  const Result<PackContents> contents = read_pack(pack, scratch);
  if (!contents) return Diagnostics(options.reporter).fail(contents.error());
  return compile_pack(*contents, options);
}

Result<ClipSet> ClipSet::load_pack(std::span<const std::byte> pack, const Allocator& allocator) noexcept {
  Arena scratch(allocator);
  LISSOM_LET(contents, read_pack(pack, scratch));
  Diagnostics diagnostics;
  Result<ClipSet> set = compile_clip_set(contents.skeleton, contents.main(), allocator, diagnostics);
  LISSOM_TRY(diagnostics.status());
  return set;
}

}  // namespace lissom
