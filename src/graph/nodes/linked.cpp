#include "lissom/node.hpp"

namespace lissom {
namespace {

struct Linked {
  static constexpr std::string_view name = "linked",
                                    doc = "Runs another graph, which code can swap while it plays.";
  static constexpr std::string_view graph_key = "graph";
  struct Settings {
    std::string_view graph;
    std::span<NamedInput> inputs;
    float duration = 0.2F;
    LinkRef link;
  };
  struct State {
    std::uint32_t started = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.text(required(graph_key, "Its path."), settings.graph);
    fields.map({"inputs", "The node that feeds each of its `input` nodes, by name."}, settings.inputs,
               [&](std::string_view key, NamedInput& input) {
                 input.name = key;
                 fields.node(this_item, input.node);
               });
    fields.number({"duration", "Seconds of the inertial blend that smooths a swap; 0 cuts."},
                  settings.duration, not_negative);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    settings.link = builder.link(settings.inputs, settings.duration);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    pass.give(settings.link, std::exchange(state.started, 1) == 0);
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    return pass.pose_of(settings.link);
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    pass.out.text("graph", pass.file_of(settings.link));
  }
};

}  // namespace

extern const NodeType linked_node = node_type<Linked>();

}  // namespace lissom
