#include "graph/compile/compiler.hpp"
#include "graph/update/updater.hpp"

namespace lissom {
namespace {

struct Linked {
  static constexpr std::string_view name = "linked",
                                    doc = "Runs another graph, which code can swap while it plays.";
  struct Settings {
    std::string_view graph;
    std::span<NamedInput> inputs;
    std::uint16_t index = 0;
  };
  struct State {
    std::uint32_t started = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.text(required("graph", "Its path."), settings.graph);
    fields.map({"inputs", "The node that feeds each of its `input` nodes, by name."}, settings.inputs,
               [&](std::string_view key, NamedInput& input) {
                 input.name = key;
                 fields.node(this_item, input.node);
               });
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    settings.index = Compiler::of(builder).add_link(settings.graph, settings.inputs);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    updater_of(pass).weigh_linked(*instance_of(pass).links[settings.index],
                                  std::exchange(state.started, 1) == 0);
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    const Instance& linked = *instance_of(pass).links[settings.index];
    return TaskPass(task_list_of(pass), tick_of(pass), linked).pose_of(linked.program->output);
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    pass.out.text("graph", instance_of(pass).links[settings.index]->program->own().source.file);
  }
};

}  // namespace

extern const NodeType linked_node = node_type<Linked>();

}  // namespace lissom
