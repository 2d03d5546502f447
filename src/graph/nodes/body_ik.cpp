#include "graph/body/solve.hpp"

namespace lissom {
namespace {

struct BodyIk {
  static constexpr std::string_view name = "body_ik";
  static constexpr std::string_view doc =
      "Full-body IK: moves the hips, the back and the limbs so that several bones reach their targets, while "
      "the feet stay and the weight stays over them. A humanoid needs no settings.";
  struct Settings : body_ik::Settings {
    body_ik::Rig rig;
  };
  struct State {
    Continuity continuity;
  };

  static void describe(Fields& fields, Settings& settings) { settings.describe(fields); }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    settings.rig.prepare(settings, builder);
    builder.reserve_state(body_ik::history_size(settings.rig));
    builder.reserve_scratch(sizeof(body_ik::Work));
  }

  static void evaluate_batch(const Settings& settings, std::span<PosePass> passes,
                             std::span<std::byte> scratch) {
    using Kind = body_ik::Pace::Kind;
    for (const PosePass& pass : passes) {
      if (pass.get_weight(settings.weight) == 0 || settings.rig.goals.empty() ||
          !pass.pose.has(settings.rig.joints[1].bone))
        continue;
      const Continuity::Kind step = state_of<State>(pass).continuity.step(pass);
      const bool goes_on = step == Continuity::next && pass.surroundings().reset == 0;
      const Kind kind = step == Continuity::repeat ? Kind::same : goes_on ? Kind::limited : Kind::free;
      body_ik::solve(settings, settings.rig, {kind, pass.dt()}, pass,
                     *reinterpret_cast<body_ik::Work*>(scratch.data()));
    }
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    pass.out.number("weight", pass.get_weight(settings.weight));
    float miss = 0;
    for (const body_ik::Goal& goal : settings.rig.goals) {
      show_bones(pass, goal.path.bones.subspan(goal.limb != nullptr && goal.limb->is_loose
                                                   ? goal.path.bones.size()
                                                   : settings.rig.above.bones.size()));
      if (goal.effector == nullptr) continue;
      const Matrix& bone = pass.model[pass.skeleton().bone(goal.effector->bone).value];
      const Vec3 target = goal.effector->target.show(pass, "target");
      if (pass.get_weight(goal.effector->strength) > 0)
        miss = math::max(miss, length(target - transform_point(bone, goal.offset)));
    }
    pass.out.number("miss", miss);
  }
};

}  // namespace

extern const NodeType body_ik_node = node_type<BodyIk>();

}  // namespace lissom
