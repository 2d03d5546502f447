#include "lissom/node.hpp"

namespace lissom {
namespace {

struct Input {
  static constexpr std::string_view name = "input";
  static constexpr std::string_view doc =
      "A pose from outside: from the graph that links this one, from the main graph in a post-process graph, "
      "or else from code, which can also give it a snapshot of the character's own pose. Until code gives "
      "one, it is the rest pose.";
  struct Settings {
    std::string_view name;
    InputRef id;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.text(required("name", "What the giver calls it."), settings.name);
  }
  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    settings.id = builder.outside_input(settings.name);
  }

  static void weigh(const Settings& settings, State& /*state*/, WeightPass& pass) { pass.give(settings.id); }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    return pass.pose_of(settings.id);
  }
};

}  // namespace

extern const NodeType input_node = node_type<Input>();

}  // namespace lissom
