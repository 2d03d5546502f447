#include "graph/controls/aim.hpp"
#include "graph/controls/space.hpp"

namespace lissom {
namespace {

struct LookAt {
  static constexpr std::string_view name = "look_at";
  static constexpr std::string_view doc =
      "Turns a bone to face a target. With a limit under 150 degrees, it lets go of a target that passes "
      "behind it, instead of whipping from one side to the other.";
  struct Helper {
    CompactIndex bone;
    float share = 0;
  };
  struct Settings {
    NodeRef input;
    CompactIndex bone;
    Space space;
    ControlPoint target;
    Expression weight = 1;
    float limit = 90;
    std::span<Helper> helpers;
    Aim aim;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.bone(required("bone", "The head, an eye, a turret."), settings.bone);
    settings.target.describe(fields, required("target", "What to face."));
    settings.space.describe(fields, "Of the target.");
    fields.expression(control_weight, settings.weight);
    fields.vector({"axis", "The bone's own axis that faces. Zeros mean the skeleton's forward at rest."},
                  settings.aim.axis);
    fields.vector({"up", "In model space: the bone gains no tilt against it. Zeros take the shortest turn."},
                  settings.aim.up);
    fields.number({"limit", "The most degrees that it turns from the input pose."}, settings.limit, {0, 180});
    fields.map({"spread", "Bones above it, each with its share of the turn; the bone itself does the rest."},
               settings.helpers, [&](std::string_view bone, Helper& helper) {
                 helper.bone = fields.bone_named(bone);
                 fields.number(this_item, helper.share, zero_to_one);
               });
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.change_only_rotations();
    settings.target.prepare(settings.space, builder);
    Aim& aim = settings.aim;
    aim.cone = Cone(settings.limit);
    aim.path = BonePath::to(settings.bone, builder);
    aim.fit(builder.skeleton());
    aim.shares = builder.array<float>(settings.helpers.empty() ? 0 : aim.path.bones.size());
    if (aim.shares.empty()) return;

    float left = 1;
    for (const Helper& helper : settings.helpers) {
      require_above(builder, "spread", helper.bone, settings.bone);
      for (std::size_t i = 0; i < aim.shares.size(); ++i) {
        if (aim.path.bones[i] == helper.bone) aim.shares[i] = helper.share;
      }
      left -= helper.share;
    }
    if (left < -1e-4F)
      builder.error("spread", Error(ErrorCode::bad_input, "the shares add up to more than 1"));
    aim.shares.back() = math::max(left, 0.0F);
  }

  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0) return;
    const ControlledPose pose(pass);
    settings.aim.face(pose, settings.target.get(pass, pose), weight);
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    const Matrix& bone = pass.model[pass.skeleton().bone(settings.bone).value];
    const Vec3 from = column(bone, 3), to_target = settings.target.show(pass, "target") - from;
    const Vec3 facing = normalized(transform_vector(bone, settings.aim.axis));
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.number("miss_degrees", math::acos(dot(facing, normalized(to_target, facing))) * 180 / math::pi);
    pass.out.shape(
        {.kind = DebugShape::Kind::line, .role = "gaze", .a = from, .b = from + facing * length(to_target)});
  }
};

}  // namespace

extern const NodeType look_at_node = node_type<LookAt>();

}  // namespace lissom
