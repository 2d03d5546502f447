#include "lissom/node.hpp"

namespace lissom {
namespace {

struct Select {
  static constexpr std::string_view name = "select";
  static constexpr std::string_view doc = "Shows one of several poses, and fades when the choice changes.";
  struct Option {
    NodeRef pose;
    Expression duration;
  };
  struct Settings {
    Expression by, duration = 0.2F;
    std::span<Option> options;
    bool restart = false;
  };
  struct State {
    std::uint32_t chosen = 0, started = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.expression(required("by", "The index of the pose, rounded and clamped; false is 0 and true is 1."),
                      settings.by);
    fields.expression({"duration", "Seconds that a pose takes to fade in from nothing."}, settings.duration);
    fields.list(required("poses", "Each a node, or a node with a fade of its own."), settings.options,
                [&](Option& option) {
                  const bool detailed = fields.is(this_item, Shape::object);
                  option.duration = settings.duration;
                  if (!detailed || !fields.reading()) fields.node(this_item, option.pose);
                  if (!detailed) return;
                  fields.object(this_item, [&] {
                    fields.node(required("pose", "A node."), option.pose);
                    fields.expression({"duration", "In place of the node's."}, option.duration);
                  });
                });
    fields.flag({"restart", "A pose that is chosen while it has no weight starts afresh."}, settings.restart);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    if (settings.options.empty())
      builder.error("poses", Error(ErrorCode::bad_input, "it needs at least one pose"));
    builder.reserve_state(settings.options.size() * sizeof(float));
  }

  static std::span<float> weights_of(const Settings& settings, const NodePass& pass) {
    return pass.extra_state<float>().first(settings.options.size());
  }

  /// The chosen pose gains `gain`, and the others give way in proportion.
  static void fade(std::span<float> weights, std::size_t chosen, float gain) {
    const float others = 1 - weights[chosen];
    const float kept = others > gain ? (others - gain) / others : 0;
    float total = 0;
    weights[chosen] = 0;
    for (float& weight : weights) {
      weight = weight * kept < 1e-5F ? 0 : weight * kept;
      total += weight;
    }
    weights[chosen] = total > 1 - 1e-6F ? 0 : 1 - total;
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    const std::span<float> weights = weights_of(settings, pass);
    const auto chosen = static_cast<std::uint32_t>(
        math::clamp(pass.get(settings.by) + 0.5F, 0.0F, static_cast<float>(weights.size() - 1)));
    const bool carries_on = state.started != 0 && pass.was_visited();
    const bool enters = !carries_on || (chosen != state.chosen && weights[chosen] == 0);
    if (settings.restart && enters) pass.restart(settings.options[chosen].pose);
    const bool is_settled = carries_on && weights[chosen] == 1;
    const float duration = carries_on && !is_settled ? pass.get(settings.options[chosen].duration) : 0;
    if (carries_on && !is_settled && !(duration > 1e-6F)) pass.report_cut();
    state = {chosen, 1};
    if (is_settled) return pass.give(settings.options[chosen].pose, 1);

    pass.keep_updating();
    fade(weights, chosen, duration > 1e-6F ? pass.dt() / duration : 1);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] > 0) pass.give(settings.options[i].pose, weights[i]);
    }
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    const std::span<const float> weights = weights_of(settings, pass);
    if (weights[state.chosen] == 1) return pass.pose_of(settings.options[state.chosen].pose);
    const std::span<WeightedPose> poses = pass.gather(weights.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < poses.size(); ++i) {
      if (weights[i] > 0) poses[count++] = {pass.pose_of(settings.options[i].pose), weights[i]};
    }
    return count == 0 ? pass.rest() : pass.blend(poses.first(count));
  }

  static bool is_valid(const Settings& settings, const State& state, const NodePass& pass) {
    bool valid = state.chosen < settings.options.size();
    for (const float weight : weights_of(settings, pass)) valid = valid && weight >= 0 && weight <= 1;
    return valid;
  }

  static void inspect(const Settings& /*settings*/, const State& state, InspectPass& pass) {
    pass.out.number("chosen", state.chosen);
  }
};

}  // namespace

extern const NodeType select_node = node_type<Select>();

}  // namespace lissom
