#include "lissom/node.hpp"

namespace lissom {
namespace {

struct MultiBlend {
  static constexpr std::string_view name = "multi_blend";
  static constexpr std::string_view doc =
      "Blends any number of poses in proportion to their weights. With no weight at all, it gives the first.";
  struct Part {
    NodeRef pose;
    Expression weight = 1;
  };
  struct Settings {
    std::span<Part> parts;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.list(required("poses", "What to blend."), settings.parts, [&](Part& part) {
      fields.node(required("pose", "A node."), part.pose);
      fields.expression({"weight", "Below 0 counts as 0."}, part.weight);
    });
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    if (settings.parts.empty())
      builder.error("poses", Error(ErrorCode::bad_input, "it needs at least one pose"));
    builder.reserve_state(settings.parts.size() * sizeof(float));
  }

  static void weigh(const Settings& settings, State& /*state*/, WeightPass& pass) {
    const std::span<float> shares = pass.extra_state<float>();
    float total = 0;
    for (std::size_t i = 0; i < settings.parts.size(); ++i) {
      const float weight = pass.get(settings.parts[i].weight);
      shares[i] = weight < 1e-6F ? 0 : weight;
      total += shares[i];
    }
    if (total == 0) shares[0] = total = 1;
    for (std::size_t i = 0; i < settings.parts.size(); ++i) {
      shares[i] /= total;
      pass.give(settings.parts[i].pose, shares[i]);
    }
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    const std::span<const float> shares = pass.extra_state<float>();
    const std::span<WeightedPose> poses = pass.gather(settings.parts.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < poses.size(); ++i) {
      if (shares[i] > 0) poses[count++] = {pass.pose_of(settings.parts[i].pose), shares[i]};
    }
    return pass.blend(poses.first(count));
  }

  static bool is_valid(const Settings& /*settings*/, const State& /*state*/, const NodePass& pass) {
    bool valid = true;
    for (const float weight : pass.extra_state<float>()) valid = valid && weight <= 1;
    return valid;
  }
};

}  // namespace

extern const NodeType multi_blend_node = node_type<MultiBlend>();

}  // namespace lissom
