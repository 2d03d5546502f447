#include "graph/controls/space.hpp"

namespace lissom {
namespace {

struct Constraints {
  static constexpr std::string_view name = "constraints";
  static constexpr std::string_view doc =
      "Turns twist bones, sleeves and the like to follow other bones, by roll, aim and rotation constraints. "
      "See [constraints.md](constraints.md).";
  enum class Kind : std::uint8_t { roll, aim, rotation };
  struct Constraint {
    Kind kind = Kind::roll;
    CompactIndex bone, source;
    float weight = 1;
    Vec3 axis, source_axis;
    BonePath above, to_source;
  };
  struct Settings {
    NodeRef input;
    std::span<Constraint> constraints;
    Expression weight = 1;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.list(
        {"constraints", "They apply in this order. By default they are the model's."}, settings.constraints,
        [&](Constraint& item) {
          fields.choice(required("type", "What it takes from the source."), item.kind,
                        {"roll", "aim", "rotation"});
          fields.bone(required("bone", "The bone to turn."), item.bone);
          fields.bone(required("source", "The bone to follow."), item.source);
          fields.number({"weight", "Its share of the turn from rest. Below 0 it turns the other way."},
                        item.weight, {-1, 1});
          fields.vector({"axis", "The bone's own axis that rolls or aims. Zeros find it from the rig."},
                        item.axis);
          fields.vector({"source_axis",
                         "The source's own axis that a roll is measured about. Zeros mean the one that "
                         "lies along `axis` at rest."},
                        item.source_axis);
        });
    fields.expression(control_weight, settings.weight);
  }

  /// In model space at rest: towards the source, or from the bone's parent if the two are in one place.
  static Vec3 natural_axis(const Constraint& item, const ControlledPose& rest) {
    const Vec3 offset = rest.get(item.bone).translation;
    const Vec3 apart = item.to_source.point_out(rest) - item.above.point_out(rest, offset);
    return length(apart) > 1e-4F     ? apart
           : item.kind == Kind::roll ? item.above.vector_out(rest, offset)
                                     : Vec3{};
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.change_only_rotations();
    const Skeleton& skeleton = builder.skeleton();
    const ControlledPose rest(skeleton);
    for (Constraint& item : settings.constraints) {
      const auto refuse = [&](const char* cause) {
        builder.error("constraints",
                      Error(ErrorCode::bad_input, "bone ", name_of(skeleton, item.bone), cause));
      };
      if (item.bone == item.source) return refuse(" is its own source");
      if (item.kind == Kind::rotation) continue;
      item.above = BonePath::to(skeleton.parent(item.bone), builder);
      item.to_source = BonePath::to(item.source, builder);
      const Orientation parent = item.above.orientation(rest);
      const Quat own = parent.rotation * rest.get(item.bone).rotation;
      if (item.axis == Vec3{})
        item.axis = rotate(conjugate(own), natural_axis(item, rest)) * (parent.reversed ? -1.0F : 1.0F);
      item.axis = normalized(item.axis, {});
      if (item.axis == Vec3{}) return refuse(R"( needs an "axis")");
      const Quat of_source =
          item.to_source.without_last().orientation(rest).rotation * rest.get(item.source).rotation;
      item.source_axis = normalized(item.source_axis, rotate(conjugate(of_source) * own, item.axis));
    }
  }

  /// The whole turn from rest, as a rotation vector along the bone's own axes.
  static Vec3 turn_of(const Constraint& item, const ControlledPose& pose, ConstPoseView rest) {
    if (item.kind == Kind::aim) {
      const Vec3 towards =
          item.above.point_in(pose, item.to_source.point_out(pose)) - pose.get(item.bone).translation;
      return to_rotation_vector(
          rotation_between(item.axis, rotate(conjugate(rest.rotation(item.bone)), towards)));
    }
    const Quat change = conjugate(rest.rotation(item.source)) * pose.get(item.source).rotation;
    if (item.kind == Kind::rotation) return to_rotation_vector(change);
    const Vec3 twist = item.axis * dot(Vec3{change.x, change.y, change.z}, item.source_axis);
    return to_rotation_vector(normalized(Quat{twist.x, twist.y, twist.z, change.w}));
  }

  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0) return;
    const ControlledPose pose(pass);
    const ConstPoseView rest = rest_pose(pass.skeleton());
    for (const Constraint& item : settings.constraints) {
      if (!pose.has(item.bone)) continue;
      const Quat turn = from_rotation_vector(turn_of(item, pose, rest) * item.weight);
      pose.rotate_to(item.bone, rest.rotation(item.bone) * turn, weight);
    }
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    pass.out.number("weight", pass.get_weight(settings.weight));
  }
};

}  // namespace

extern const NodeType constraints_node = node_type<Constraints>();

}  // namespace lissom
