#include "graph/controls/eyes.hpp"
#include "graph/controls/space.hpp"

namespace lissom {
namespace {

struct Gaze {
  static constexpr std::string_view name = "gaze";
  static constexpr std::string_view doc =
      "Has the eyes follow a target, by their bones or by the expressions `lookLeft`, `lookRight`, `lookUp` "
      "and `lookDown`. It needs only a target: the other keys come from the model. See [faces.md](faces.md).";
  enum class By : std::uint8_t { automatic, bones, expressions };
  /// The character's left, up and forward at rest, along a bone's axes.
  struct Axes {
    Vec3 left, up, forward;
  };
  struct Settings {
    NodeRef input;
    Space space;
    ControlPoint target;
    Expression weight = 1;
    Space head;
    Vec3 offset;
    By by = By::automatic;
    CompactIndex eyes[2];
    EyeRanges ranges;

    Axes of_head, above_eye[2];
    CurveRef curves[4];
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    settings.target.describe(fields, required("target", "What to look at."));
    settings.space.describe(fields, "Of the target.");
    fields.expression(control_weight, settings.weight);
    fields.bone({"head", "The bone that the gaze is measured from."}, settings.head.bone);
    fields.vector({"offset", "Where the gaze starts, in metres along the head's axes."}, settings.offset);
    fields.choice({"by", "What moves the eyes; `auto` goes by the model."}, settings.by,
                  {"auto", "bones", "expressions"});
    fields.bone({"left_eye", "Its bone."}, settings.eyes[0]);
    fields.bone({"right_eye", "Its bone."}, settings.eyes[1]);
    constexpr const char* keys[] = {"inner", "outer", "up", "down"};
    for (std::size_t side = 0; side < std::size(keys); ++side) {
      fields.numbers(
          {keys[side],
           "The degrees of gaze that take an eye to its limit on that side, and the limit: degrees "
           "of its bone, or an expression's weight."},
          settings.ranges.ranges[side]);
    }
  }

  static Axes axes_in(CompactIndex bone, NodeBuilder& builder) {
    const Orientation rest = BonePath::to(bone, builder).orientation(ControlledPose(builder.skeleton()));
    const Vec3 forward = builder.skeleton().forward(), up{0, 1, 0};
    const Quat back = conjugate(rest.rotation);
    return {rotate(back, cross(up, forward)), rotate(back, up), rotate(back, forward)};
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    if (!settings.head.bone)
      return builder.error("", Error(ErrorCode::bad_input, R"(no head is found; give a "head")"));
    if (settings.by == By::bones && !settings.eyes[0] && !settings.eyes[1])
      return builder.error("by", Error(ErrorCode::bad_input, R"(give a "left_eye" or a "right_eye")"));
    builder.change_only_rotations();
    settings.target.prepare(settings.space, builder);
    settings.head.prepare(builder);
    settings.of_head = axes_in(settings.head.bone, builder);
    for (std::size_t i = 0; i < 2; ++i) {
      if (settings.eyes[i])
        settings.above_eye[i] = axes_in(builder.skeleton().parent(settings.eyes[i]), builder);
    }
    for (std::size_t i = 0; i < 4 && settings.by == By::expressions; ++i)
      settings.curves[i] = builder.curve(EyeRanges::expression_names[i]);
  }

  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0) return;
    const ControlledPose pose(pass);
    const Vec3 sight =
        rotate(conjugate(settings.head.path.orientation(pose).rotation),
               settings.target.get(pass, pose) - settings.head.point(settings.offset, pass, pose));
    const Axes& axes = settings.of_head;
    const float left = dot(sight, axes.left), ahead = dot(sight, axes.forward);
    const float yaw = math::degrees(static_cast<float>(math::atan2(left, ahead))),
                pitch = math::degrees(static_cast<float>(
                    math::atan2(-dot(sight, axes.up), std::sqrt(left * left + ahead * ahead))));
    for (std::size_t i = 0; i < 4 && settings.by == By::expressions; ++i) {
      const CurveRef curve = settings.curves[i];
      pass.set_output_curve(
          curve, math::lerp(pass.output_curve(curve), settings.ranges.weight(i, yaw, pitch), weight));
    }
    for (std::size_t i = 0; i < 2 && settings.by == By::bones; ++i) {
      const CompactIndex eye = settings.eyes[i];
      if (!eye) continue;
      const Quat turn =
          settings.ranges.turn(i, yaw, pitch, settings.above_eye[i].up, settings.above_eye[i].left);
      pose.rotate_to(eye, turn * rest_pose(pass.skeleton()).rotation(eye), weight);
    }
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    const Matrix& head = pass.model[pass.skeleton().bone(settings.head.bone).value];
    const Vec3 target = settings.target.show(pass, "target");
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.shape({.kind = DebugShape::Kind::line,
                    .role = "gaze",
                    .a = transform_point(head, settings.offset * settings.head.units),
                    .b = target});
  }
};

}  // namespace

extern const NodeType gaze_node = node_type<Gaze>();

}  // namespace lissom
