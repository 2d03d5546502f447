#include "graph/controls/limb.hpp"
#include "graph/controls/space.hpp"

namespace lissom {
namespace {

struct TwoBoneIk {
  static constexpr std::string_view name = "two_bone_ik";
  static constexpr std::string_view doc = "Bends an arm or a leg so that its hand or foot reaches a target.";
  enum class EndRotation : std::uint8_t { model, local, target };
  struct Settings {
    NodeRef input;
    Limb limb;
    Space space;
    ControlPoint target, pole;
    Expression weight = 1, softness, stretch = 1;
    EndRotation rotation = EndRotation::model;
    RotationExpression rotation_offset;
    bool has_pole = false, has_offset = false;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    settings.limb.describe(fields, "The hand or foot.");
    settings.target.describe(fields, required("target", "Where the bone should be."));
    settings.has_pole = settings.pole.describe(
        fields,
        {"pole", "What the joint points at. Without one, the limb bends the way that it is animated."});
    settings.space.describe(fields, "Of the target and the pole.");
    fields.expression(control_weight, settings.weight);
    fields.expression(
        {"softness", "The last part of the reach, 0..1, over which the limb eases into straight."},
        settings.softness);
    fields.expression({"stretch", "The most that the limb's length is multiplied by to reach; up to 10."},
                      settings.stretch);
    const bool chosen =
        fields.choice({"rotation",
                       "The bone keeps its rotation in model space, or on its parent, or takes that of "
                       "the target's bone, socket or space."},
                      settings.rotation, {"model", "local", "target"});
    settings.has_offset = fields.expression(
        {"rotation_offset", R"(Turns the bone from the target's axes. It implies "rotation": "target".)"},
        settings.rotation_offset);
    if (!settings.has_offset) return;
    if (chosen && settings.rotation != EndRotation::target)
      fields.error("rotation_offset",
                   Error(ErrorCode::bad_input, R"("rotation_offset" needs "rotation": "target")"));
    settings.rotation = EndRotation::target;
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    if (settings.stretch.is_constant() && settings.stretch.constant <= 1) builder.change_only_rotations();
    settings.limb.prepare(builder);
    settings.target.prepare(settings.space, builder);
    settings.pole.prepare(settings.space, builder);
  }

  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    const Limb& limb = settings.limb;
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0 || !pass.pose.has(limb.joint)) return;
    const ControlledPose pose(pass);
    LimbGoal goal{.target = limb.above.point_in(pose, settings.target.get(pass, pose)),
                  .has_pole = settings.has_pole,
                  .softness = pass.get_weight(settings.softness),
                  .stretch = math::min(pass.get(settings.stretch), 10.0F),
                  .weight = weight};
    if (goal.has_pole) goal.pole = limb.above.point_in(pose, settings.pole.get(pass, pose));

    Orientation wanted = settings.rotation == EndRotation::target ? settings.target.orientation(pass, pose)
                                                                  : limb.carriers().orientation(pose);
    if (settings.has_offset) wanted = wanted.then({{}, pass.get(settings.rotation_offset)});
    limb.reach(pose, goal);
    if (settings.rotation == EndRotation::model) {
      limb.keep_end_rotation(pose, wanted.rotation);
    } else if (settings.rotation == EndRotation::target) {
      pose.rotate_to(
          limb.end,
          rotation_for(limb.whole.without_last().orientation(pose), pose.get(limb.end).scale, wanted),
          weight);
    }
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.number("miss", length(settings.target.show(pass, "target") - shown_at(pass, settings.limb.end)));
    if (settings.has_pole) settings.pole.show(pass, "pole");
    settings.limb.show(pass, 0);
  }
};

}  // namespace

extern const NodeType two_bone_ik_node = node_type<TwoBoneIk>();

}  // namespace lissom
