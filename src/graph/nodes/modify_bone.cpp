#include "graph/controls/space.hpp"

namespace lissom {
namespace {

struct ModifyBone {
  static constexpr std::string_view name = "modify_bone";
  static constexpr std::string_view doc =
      "Moves, turns or scales one bone. What is not given stays as animated.";
  enum class Mode : std::uint8_t { add, replace };
  struct Settings {
    NodeRef input;
    CompactIndex bone;
    Space space;
    VectorExpression translation, scale = Vec3{1, 1, 1};
    RotationExpression rotation;
    Expression weight = 1;
    Mode mode = Mode::add;
    bool moves = false, turns = false, scales = false;
    BonePath above;
    Vec3 rest_scale;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.bone(required("bone", "The bone to change."), settings.bone);
    settings.moves = fields.expression({"translation", "Metres."}, settings.translation, Quantity::length);
    settings.turns = fields.expression({"rotation", "About the space's axes."}, settings.rotation);
    settings.scales = fields.expression(
        {"scale", "Along the bone's own axes: times its animated scale, or in replacing, its rest scale."},
        settings.scale, Quantity::scale);
    fields.choice({"mode", "Whether the values go on top of the animation or take its place."}, settings.mode,
                  {"add", "replace"});
    settings.space.describe(
        fields, "Of the translation and rotation; name the bone itself or its parent for a local change.");
    fields.expression(control_weight, settings.weight);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    if (!settings.moves && !settings.turns && !settings.scales)
      builder.warn(
          "", Error(ErrorCode::bad_input, R"(it does nothing without "translation", "rotation" or "scale")"));
    settings.space.prepare(builder);
    settings.above = BonePath::to(builder.skeleton().parent(settings.bone), builder);
    settings.rest_scale = rest_pose(builder.skeleton()).scale(settings.bone);
  }

  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0 || !pass.pose.has(settings.bone)) return;
    const ControlledPose pose(pass);
    const Space& space = settings.space;
    const bool adds = settings.mode == Mode::add;
    const Transform local = pose.get(settings.bone);
    if (settings.moves) {
      const Vec3 given = pass.get(settings.translation);
      pose.move_to(settings.bone,
                   adds ? local.translation + settings.above.vector_in(pose, space.vector(given, pass, pose))
                        : settings.above.point_in(pose, space.point(given, pass, pose)),
                   weight);
    }
    if (settings.turns) {
      const Quat given = pass.get(settings.rotation);
      const Orientation axes = space.orientation(pass, pose), parent = settings.above.orientation(pose);
      const Quat wanted = adds ? turned(conjugate(axes.rotation) * parent.rotation, given, local.rotation)
                               : rotation_for(parent, local.scale, axes.then({{}, given}));
      pose.rotate_to(settings.bone, weight < 1 ? slerp(local.rotation, wanted, weight) : wanted);
    }
    if (settings.scales)
      pose.scale_to(settings.bone, (adds ? local.scale : settings.rest_scale) * pass.get(settings.scale),
                    weight);
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.shape({.kind = DebugShape::Kind::point, .role = "bone", .a = shown_at(pass, settings.bone)});
  }
};

}  // namespace

extern const NodeType modify_bone_node = node_type<ModifyBone>();

}  // namespace lissom
