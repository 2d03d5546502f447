#include "graph/controls/space.hpp"

namespace lissom {
namespace {

struct CopyBone {
  static constexpr std::string_view name = "copy_bone", doc = "Gives one bone the transform of another.";
  enum class Frame : std::uint8_t { model, local };
  struct Settings {
    NodeRef input;
    CompactIndex bone, source;
    Expression weight = 1;
    Frame space = Frame::model;
    bool translation = true, rotation = true, scale = false;
    BonePath above, to_source;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.bone(required("bone", "The bone to change."), settings.bone);
    fields.bone(required("source", "The bone to copy."), settings.source);
    fields.flag({"translation", "Copies its position."}, settings.translation);
    fields.flag({"rotation", "Copies its rotation."}, settings.rotation);
    fields.flag({"scale", "Copies its scale."}, settings.scale);
    fields.choice({"space", "In model space the two coincide; locally, each sits on its own parent alike."},
                  settings.space, {"model", "local"});
    fields.expression(control_weight, settings.weight);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    settings.above = BonePath::to(builder.skeleton().parent(settings.bone), builder);
    settings.to_source = BonePath::to(settings.source, builder);
  }

  static Transform coinciding(const Settings& settings, const PosePass& pass, const ControlledPose& pose) {
    Transform local = pose.get(settings.bone);
    if (settings.translation)
      local.translation = settings.above.point_in(pose, settings.to_source.point_out(pose));
    if (settings.rotation) {
      local.rotation =
          rotation_for(settings.above.orientation(pose), local.scale, settings.to_source.orientation(pose));
    }
    if (settings.scale) {
      const auto sign = [](float value) { return value < 0 ? -1.0F : 1.0F; };
      const Vec3 signs{sign(local.scale.x), sign(local.scale.y), sign(local.scale.z)};
      const Matrix unscaled =
          pass.model(pass.skeleton().parent(settings.bone)) * to_matrix({{}, local.rotation});
      local.scale = signs * axis_lengths(pass.model(settings.source)) * reciprocal(axis_lengths(unscaled));
    }
    return local;
  }

  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0 || !pass.pose.has(settings.bone)) return;
    const ControlledPose pose(pass);
    const Transform copy =
        settings.space == Frame::local ? pose.get(settings.source) : coinciding(settings, pass, pose);
    if (settings.translation) pose.move_to(settings.bone, copy.translation, weight);
    if (settings.rotation) pose.rotate_to(settings.bone, copy.rotation, weight);
    if (settings.scale) pose.scale_to(settings.bone, copy.scale, weight);
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.shape({.kind = DebugShape::Kind::point, .role = "target", .a = shown_at(pass, settings.source)});
  }
};

}  // namespace

extern const NodeType copy_bone_node = node_type<CopyBone>();

}  // namespace lissom
