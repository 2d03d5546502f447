#include "graph/clips/clip_entry.hpp"
#include "graph/clips/held_frame.hpp"

namespace lissom {
namespace {

struct Additive {
  static constexpr std::string_view name = "additive";
  static constexpr std::string_view doc =
      "Adds to its input how far a pose is from a base. Any node can be the pose; it gives no root motion.";
  struct Settings {
    NodeRef input, pose;
    Expression weight = 1;
    bool model_rotation = false;
    HeldFrame base;
    ConstPoseView stored_base;
  };
  struct State {
    float weight = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.node(required("pose", "What to take the difference of."), settings.pose);
    settings.base.describe_as_base(fields, "What `pose` is measured from; the rest pose by default.");
    fields.expression({"weight", "Clamped to 0..1."}, settings.weight);
    fields.flag(
        {"mesh_space_rotation", "Adds rotations in model space, so up stays up however the input leans."},
        settings.model_rotation);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    // A stored pose is quicker than a clip, but has no curves to take away.
    if (settings.base.clip != nullptr && clip_of(settings.base.clip).curve_count() == 0 &&
        settings.base.clip->curves.empty())
      settings.stored_base = settings.base.sample(builder);
    builder.reserve_poses(3);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    state.weight = pass.get_weight(settings.weight);
    pass.give(settings.input, 1);
    pass.give(settings.pose, state.weight, 0);
  }

  static PoseId base_pose(const Settings& settings, TaskPass& pass) {
    if (settings.stored_base.size() != 0) return pass.stored(settings.stored_base);
    return settings.base.clip != nullptr ? pass.clip(settings.base.clip, settings.base.time) : pass.rest();
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    const PoseId input = pass.pose_of(settings.input);
    if (!(state.weight > 0)) return input;
    const PoseId pose = pass.pose_of(settings.pose);
    const PoseId base = base_pose(settings, pass);
    return pass.add(input, pass.difference(pose, base, settings.model_rotation), state.weight,
                    settings.model_rotation);
  }

  static bool is_valid(const Settings& /*settings*/, const State& state, const NodePass& /*pass*/) {
    return state.weight <= 1;
  }

  static void inspect(const Settings& /*settings*/, const State& state, InspectPass& pass) {
    pass.out.number("weight", state.weight);
  }
};

}  // namespace

extern const NodeType additive_node = node_type<Additive>();

}  // namespace lissom
