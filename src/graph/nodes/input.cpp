#include "graph/compile/compiler.hpp"
#include "graph/emit/task_list.hpp"
#include "graph/state/host_inputs.hpp"
#include "graph/update/updater.hpp"

namespace lissom {
namespace {

struct Input {
  static constexpr std::string_view name = "input";
  static constexpr std::string_view doc =
      "A pose from outside: from the graph that links this one, from the main graph in a post-process graph, "
      "or "
      "else from code. Until code gives one, it is the rest pose.";
  struct Settings {
    std::string_view name;
    std::uint16_t index = 0;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.text(required("name", "What the giver calls it."), settings.name);
  }
  static void prepare(Settings& settings, NodeBuilder& builder) {
    settings.index = Compiler::of(builder).add_input(settings.name);
  }

  static void weigh(const Settings& settings, State& /*state*/, WeightPass& pass) {
    const InputBinding binding = instance_of(pass).inputs[settings.index];
    if (binding.kind == InputBinding::node_above)
      updater_of(pass).give_all(*instance_of(pass).above, NodeRef(binding.index));
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    const Tick& tick = tick_of(pass);
    const InputBinding binding = instance_of(pass).inputs[settings.index];
    if (binding.kind == InputBinding::main_pose) return task_list_of(pass).main_pose();
    if (binding.kind == InputBinding::node_above)
      return TaskPass(task_list_of(pass), tick, *instance_of(pass).above).pose_of(NodeRef(binding.index));
    const std::size_t bones = pass.skeleton().bone_count();
    HostInput& input = HostInput::in(tick.state + tick.graph->layout.host_inputs, binding.index, bones);
    return input.has_frozen != 0 ? pass.stored(input.frozen(bones)) : pass.rest();
  }
};

}  // namespace

extern const NodeType input_node = node_type<Input>();

}  // namespace lissom
