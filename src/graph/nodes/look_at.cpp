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
    Vec3 axis, up;
    float limit = 90;
    std::span<Helper> helpers;
    Cone cone;
    BonePath path;
    std::span<float> shares;  ///< Of the turn, for each bone of `path`.
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.bone(required("bone", "The head, an eye, a turret."), settings.bone);
    settings.target.describe(fields, required("target", "What to face."));
    settings.space.describe(fields, "Of the target.");
    fields.expression(control_weight, settings.weight);
    fields.vector({"axis", "The bone's own axis that faces. Zeros mean the skeleton's forward at rest."},
                  settings.axis);
    fields.vector({"up", "In model space: the bone gains no tilt against it. Zeros take the shortest turn."},
                  settings.up);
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
    settings.cone = Cone(settings.limit);
    settings.path = BonePath::to(settings.bone, builder);
    settings.shares = builder.array<float>(settings.path.bones.size());
    if (settings.shares.empty()) return;
    if (settings.axis == Vec3{})
      settings.axis =
          settings.path.vector_in(ControlledPose(builder.skeleton()), builder.skeleton().forward());
    settings.axis = normalized(settings.axis, {0, 0, 1});
    settings.up = normalized(settings.up, {});

    float left = 1;
    for (const Helper& helper : settings.helpers) {
      require_above(builder, "spread", helper.bone, settings.bone);
      for (std::size_t i = 0; i < settings.shares.size(); ++i) {
        if (settings.path.bones[i] == helper.bone) settings.shares[i] = helper.share;
      }
      left -= helper.share;
    }
    if (left < -1e-4F)
      builder.error("spread", Error(ErrorCode::bad_input, "the shares add up to more than 1"));
    settings.shares.back() = math::max(left, 0.0F);
  }

  /// The direction to face, for a target along `to_target` of a bone that is animated to face `ahead`.
  static Vec3 gaze(const Settings& settings, Vec3 ahead, Vec3 to_target, float weight) {
    constexpr float behind = -0.866F;
    const Vec3 wanted = normalized(to_target, ahead);
    const float cosine = dot(wanted, ahead);
    if (cosine < behind && settings.cone.cosine > behind) {
      const float hold = math::saturate(2 * length(across(wanted, ahead)));
      weight *= hold * hold * (3 - 2 * hold);
    }
    const Vec3 allowed = settings.cone.clamp(wanted, ahead);
    return weight < 1 ? rotate(slerp({}, rotation_between(ahead, allowed), weight), ahead) : allowed;
  }

  static Quat whole_turn(Vec3 ahead, Vec3 wanted, Vec3 up) {
    const Quat swing = rotation_between(ahead, wanted);
    if (up == Vec3{}) return swing;
    const Vec3 side = cross(up, ahead), new_side = cross(up, wanted);
    // Level means nothing to a gaze along `up`.
    const float trust = math::saturate(16 * math::min(dot(side, side), dot(new_side, new_side)));
    return nlerp({}, rotation_between(rotate(swing, side), new_side), trust) * swing;
  }

  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0) return;
    const ControlledPose pose(pass);
    const BonePath& path = settings.path;
    const Vec3 target = settings.target.get(pass, pose);
    const Vec3 ahead = normalized(path.vector_out(pose, settings.axis));
    Vec3 wanted = gaze(settings, ahead, target - path.point_out(pose), weight);

    if (!settings.helpers.empty() || settings.up != Vec3{}) {
      const Vec3 turn = to_rotation_vector(whole_turn(ahead, wanted, settings.up));
      Orientation parent;
      for (std::size_t i = 0; i < path.bones.size(); ++i) {
        const Transform local = pose.get(path.bones[i]);
        if (settings.shares[i] > 0)
          pose.rotate_to(
              path.bones[i],
              turned(parent.rotation, from_rotation_vector(turn * settings.shares[i]), local.rotation));
        parent = parent.then(local);  // Turns about one axis commute, so the parent as animated will do.
      }
      wanted = gaze(settings, ahead, target - path.point_out(pose), weight);
    }
    const Transform local = pose.get(settings.bone);
    const Vec3 facing = rotate(local.rotation, local.scale * settings.axis);
    pose.rotate_to(settings.bone,
                   rotation_between(facing, path.without_last().vector_in(pose, wanted)) * local.rotation);
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    const Matrix& bone = pass.model[pass.skeleton().bone(settings.bone).value];
    const Vec3 from = column(bone, 3), to_target = settings.target.show(pass, "target") - from;
    const Vec3 facing = normalized(transform_vector(bone, settings.axis));
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.number("miss_degrees", math::acos(dot(facing, normalized(to_target, facing))) * 180 / math::pi);
    pass.out.shape(
        {.kind = DebugShape::Kind::line, .role = "gaze", .a = from, .b = from + facing * length(to_target)});
  }
};

}  // namespace

extern const NodeType look_at_node = node_type<LookAt>();

}  // namespace lissom
