#include "base/hash.hpp"
#include "lissom/node.hpp"

namespace lissom {
namespace {

struct Blink {
  static constexpr std::string_view name = "blink";
  static constexpr std::string_view doc =
      "Blinks at random times, which follow from the node's seed and the character's. See "
      "[faces.md](faces.md).";
  struct Curve {
    std::string_view name;
    CurveRef id;
  };
  struct Settings {
    NodeRef input;
    std::span<Curve> curves;
    float interval = 4, duration = 0.25F;
    int seed = 0;
    Expression weight = 1;
    CurveRef winks[2];
  };
  struct State {
    double clock = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.list({"curves", "What shuts the eyes; by default the model's expression or morphs for that."},
                settings.curves, [&](Curve& curve) { fields.text(this_item, curve.name); });
    fields.number({"interval", "The mean seconds from one blink to the next."}, settings.interval,
                  {1e-2F, 1e4F});
    fields.number({"duration", "The seconds that a blink takes."}, settings.duration, {1e-3F, 1e4F});
    fields.integer({"seed", "Tells this node's times from another's."}, settings.seed);
    fields.expression({"weight", "How far the eyes shut, from 0 to 1."}, settings.weight);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    if (settings.duration > settings.interval)
      builder.error("duration", Error(ErrorCode::bad_input, R"(it is longer than the "interval")"));
    for (Curve& curve : settings.curves) curve.id = builder.curve(curve.name);
    settings.winks[0].key = hash_text("blinkLeft");
    settings.winks[1].key = hash_text("blinkRight");
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    pass.run_clock(state.clock);
    pass.give(settings.input, 1);
  }

  /// Each interval has one blink at a random place, so the clock alone tells the lids at any update rate.
  static float closure(const Settings& settings, double clock, std::uint32_t seed) {
    const std::uint64_t stream = hash_mix(seed, static_cast<std::uint32_t>(settings.seed));
    const auto random = [&](std::uint64_t draw) {
      return static_cast<double>(hash_mix(stream, draw) >> 11) * 0x1p-53;
    };
    // A phase of its own keeps a crowd from blinking in waves.
    const double intervals = math::clamp(clock / settings.interval + random(0), 0.0, 1e15);
    const auto number = static_cast<std::uint64_t>(intervals);
    const double since = (intervals - static_cast<double>(number)) * settings.interval -
                         0.75 * random(number + 1) * (settings.interval - settings.duration);
    if (since >= clock) return 0;  // A character starts with its eyes open.
    // The lids shut in 30% of the time, and open in the last 55%.
    const auto part = static_cast<float>(since / settings.duration);
    const float shut = math::saturate(math::min(part / 0.3F, (1 - part) / 0.55F));
    return shut * shut * (3 - 2 * shut);
  }

  static void change_curves(const Settings& settings, const State& state, CurvePass& pass) {
    // Morphs add up, so a blink on top of a wink would push that lid through the cheek.
    const float open = 1 - math::max(pass.curve(settings.winks[0]), pass.curve(settings.winks[1]));
    const float shut =
        closure(settings, state.clock, pass.seed()) * pass.get_weight(settings.weight) * math::saturate(open);
    if (shut == 0) return;
    for (const Curve& curve : settings.curves)
      pass.set_curve(curve.id, math::max(pass.curve(curve.id), shut));
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    pass.out.number("shut", closure(settings, state.clock, pass.seed()));
  }
};

}  // namespace

extern const NodeType blink_node = node_type<Blink>();

}  // namespace lissom
