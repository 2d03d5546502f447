#include "authoring/compile/ragdolls.hpp"

#include "authoring/ragdoll/description.hpp"
#include "graph/compile/compile.hpp"
#include "graph/ragdoll/state.hpp"
#include "graph/settings/authored_key.hpp"
#include "graph/settings/reader.hpp"

namespace lissom {

void fit_ragdolls(Loading& loading, const SourceFiles& files, SourceFile& file, const Model& model,
                  const Skeleton& skeleton) {
  for (const Json node : file.document.root()[nodes_field.key]) {
    if (find_node_type(node["type"].string(), loading.options.graph.node_types) != &ragdoll_node) continue;
    // The compiler reports what is wrong with the keys.
    Diagnostics ignored;
    const ReadContext context{file.arena, file.arena, ignored, file.path};
    FieldReader reader(context, node);
    ragdoll::Edits edits;
    edits.describe(reader);
    std::vector<Clip> clips;
    for (const SourceFile& each : files) {
      for (const Recipe& recipe : each.recipes) {
        if (recipe.kept && recipe.clip && recipe.clip.skeleton().fingerprint() == skeleton.fingerprint())
          clips.push_back(recipe.clip);
      }
    }
    const Result<std::vector<std::byte>> blob = ragdoll::make_blob({model, skeleton, clips}, edits);
    if (blob) {
      file.baked.push_back(
          {authored_key(node.key(), ragdoll::BlobHeader::version), file.arena.copy(std::span(*blob))});
    } else {
      loading.error({file.path, node}, blob.error().in("node ", Quoted{node.key()}));
    }
  }
}

}  // namespace lissom
