// Registers a node of its own, and uses it from JSON, then again from a pack.
#include "custom_node.hpp"

#include "lissom/character.hpp"
#include "lissom/graph_file.hpp"
#include "must.hpp"

int main() {
  const lissom::NodeType ours[] = {lissom::node_type<Spin>()};
  const lissom::GraphOptions options{.node_types = ours};

  const lissom::Graph from_json = must(lissom::load_graph("examples/custom_node.json", {.graph = options}));
  // A shipped game does only this half, with the runtime library alone.
  const lissom::Graph graph = must(lissom::Graph::load_pack(lissom::make_pack(from_json), options));

  lissom::Character character = must(lissom::Character::create(graph));
  for (int frame = 1; frame <= 4; ++frame) {
    must(character.tick(0.25F));
    for (const lissom::Event& event : character.events())
      std::printf("frame %d: %s\n", frame, event.name.data());
  }
}
