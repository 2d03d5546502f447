#include "lissom/node.hpp"

namespace lissom {
namespace {

struct SetCurves {
  static constexpr std::string_view name = "set_curves";
  static constexpr std::string_view doc = "Sets curves, such as morph weights, from expressions.";
  enum class Mode : std::uint8_t { replace, add, multiply };
  struct Curve {
    std::string_view name;
    Expression value;
    CurveRef id;
  };
  struct Settings {
    NodeRef input;
    std::span<Curve> curves;
    Expression weight = 1;
    Mode mode = Mode::replace;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.map(required("curves", "Each curve's value. A name that no clip has makes a new curve."),
               settings.curves, [&](std::string_view key, Curve& curve) {
                 curve.name = key;
                 fields.expression(this_item, curve.value);
               });
    fields.choice({"mode", "How a value meets the input's."}, settings.mode, {"replace", "add", "multiply"});
    fields.expression({"weight", "Clamped to 0..1."}, settings.weight);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    for (Curve& curve : settings.curves) curve.id = builder.curve(curve.name);
  }

  static void change_curves(const Settings& settings, const State& /*state*/, CurvePass& pass) {
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0) return;
    for (const Curve& curve : settings.curves) {
      const float before = pass.curve(curve.id), given = pass.get(curve.value);
      const float wanted = settings.mode == Mode::replace ? given
                           : settings.mode == Mode::add   ? before + given
                                                          : before * given;
      const float bounded = math::clamp(wanted, -largest_value, largest_value);
      pass.set_curve(curve.id, weight < 1 ? math::lerp(before, bounded, weight) : bounded);
    }
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    for (const Curve& curve : settings.curves) pass.out.number(curve.name, pass.get(curve.value));
  }
};

}  // namespace

extern const NodeType set_curves_node = node_type<SetCurves>();

}  // namespace lissom
