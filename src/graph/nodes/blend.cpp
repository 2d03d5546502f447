#include "graph/nodes/playback_fields.hpp"
#include "lissom/node.hpp"

namespace lissom {
namespace {

struct Blend {
  static constexpr std::string_view name = "blend", doc = "Blends two poses.";
  struct Settings {
    NodeRef a, b;
    Expression weight;
  };
  struct State {
    float weight = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.node(required("a", "The pose at weight 0."), settings.a);
    fields.node(required("b", "The pose at weight 1."), settings.b);
    fields.expression(required("weight", "Clamped to 0..1."), settings.weight, plain_number);
  }

  static void prepare(Settings& /*settings*/, NodeBuilder& builder) { builder.allow_replay(); }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    state.weight = pass.get_weight(settings.weight);
    pass.give(settings.a, 1 - state.weight);
    pass.give(settings.b, state.weight);
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    return pass.blend(settings.a, settings.b, state.weight);
  }
};

}  // namespace

extern const NodeType blend_node = node_type<Blend>();

}  // namespace lissom
