#include <algorithm>

#include "graph/controls/limb.hpp"
#include "graph/controls/space.hpp"
#include "graph/spaces/smoothing.hpp"

namespace lissom {
namespace {

constexpr Vec3 upward{0, 1, 0};

struct FootPlacement {
  static constexpr std::string_view name = "foot_placement";
  static constexpr std::string_view doc =
      "Stands a pose that was animated on level ground at height 0 on the ground that the caller finds. Each "
      "foot keeps its animated lift, and the pelvis follows the lowest ground.";
  static constexpr std::size_t max_feet = 16;
  struct Foot {
    Limb leg;
    Expression height, weight = 1;
    VectorExpression normal = upward;
    float ankle_height = 0;
    float clear_lift = 0;  ///< The lift at which it no longer tilts with the ground.
  };
  struct Settings {
    NodeRef input;
    CompactIndex pelvis;
    std::span<Foot> feet;
    Space space;
    Expression weight = 1;
    float max_rise = 0.5F, max_drop = 0.5F, max_tilt = 35, smoothing = 0;
    Cone tilt;
    BonePath above;
  };
  struct State {
    Continuity continuity;
    std::uint32_t is_level = 0;       ///< The last update was given the floor that the clips were made on.
    std::uint32_t left_level_at = 0;  ///< The first update after that which was given other ground.
  };
  /// In model space; the normal is kept as its slopes along X and Z.
  struct Ground {
    Smoothed height, lean_x, lean_z;
    Vec3 normal(float weight) const {
      return normalized(Vec3{lean_x.value * weight, 1, lean_z.value * weight});
    }
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.list(required("feet", "Up to 16."), settings.feet, [&](Foot& foot) {
      foot.leg.describe(fields, "The foot, at the ankle.");
      fields.expression(required("height", "Of the ground under the foot."), foot.height);
      fields.expression({"normal", "Of the ground there."}, foot.normal);
      fields.expression({"weight", "0 where there is no ground."}, foot.weight);
    });
    fields.bone({"pelvis", "By default the lowest bone above all the legs."}, settings.pelvis);
    fields.choice({"space", "Of the heights and normals."}, settings.space.kind, {"model", "world"});
    fields.expression(control_weight, settings.weight);
    fields.number({"max_rise", "The highest ground that it follows, in model space."}, settings.max_rise,
                  not_negative);
    fields.number({"max_drop", "The deepest."}, settings.max_drop, not_negative);
    fields.number({"max_tilt", "The most degrees that a foot tilts."}, settings.max_tilt, {0, 80});
    fields.number({"smoothing", "Seconds in which it follows nine tenths of a step in the ground."},
                  settings.smoothing, not_negative);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    const Skeleton& skeleton = builder.skeleton();
    if (settings.feet.empty() || settings.feet.size() > max_feet)
      return builder.error("feet", Error(ErrorCode::bad_input, "it needs from 1 to ", max_feet, " feet"));
    CompactIndex common;
    for (Foot& foot : settings.feet) {
      if (!foot.leg.prepare(builder)) return;
      const Vec3 ankle = column(rest_matrix(skeleton, foot.leg.end), 3);
      const float leg = length(column(rest_matrix(skeleton, foot.leg.root), 3) - ankle);
      foot.ankle_height = math::clamp(ankle.y, 0.0F, leg / 2);
      foot.clear_lift = math::max(leg / 3, 1e-6F);
      if (&foot == settings.feet.data()) common = foot.leg.root;
      while (common && !is_above(skeleton, common, foot.leg.root)) common = skeleton.parent(common);
      if (settings.pelvis && !require_above(builder, "pelvis", settings.pelvis, foot.leg.root)) return;
    }
    if (!settings.pelvis) settings.pelvis = common;
    if (!settings.pelvis)
      return builder.error("feet",
                           Error(ErrorCode::bad_input, "no bone is above all the legs to be their pelvis"));
    settings.above = BonePath::to(skeleton.parent(settings.pelvis), builder);
    settings.tilt = Cone(settings.max_tilt);
    builder.allow_replay();
    builder.reserve_state(settings.feet.size() * sizeof(Ground));
  }

  static void follow_ground(const Settings& settings, const Foot& foot, Ground& ground, const PosePass& pass,
                            float smoothing) {
    float height = pass.get(foot.height);
    Vec3 normal = pass.get(foot.normal);
    if (settings.space.kind == Space::Kind::world) {
      const WorldTransform& transform = pass.surroundings().transform;
      height = static_cast<float>(height - transform.position.y) * reciprocal(transform.scale).y;
      normal = rotate(conjugate(transform.rotation), normal) * transform.scale;
    }
    normal = normalized(normal);
    normal = is_finite(normal) ? settings.tilt.clamp(normal, upward) : upward;
    const float weight = pass.get_weight(foot.weight), lean = weight / math::max(normal.y, 0.1F);
    ground.height.follow(math::clamp(height, -settings.max_drop, settings.max_rise) * weight, smoothing,
                         pass.dt());
    ground.lean_x.follow(normal.x * lean, smoothing, pass.dt());
    ground.lean_z.follow(normal.z * lean, smoothing, pass.dt());
  }

  /// As far as the lowest ankle goes, which also dips as its foot rocks on a slope.
  static float pelvis_offset(const Settings& settings, std::span<const Ground> grounds, float weight) {
    float lowest = largest_value;
    for (std::size_t i = 0; i < settings.feet.size(); ++i) {
      const float dip = (1 - grounds[i].normal(weight).y) * settings.feet[i].ankle_height;
      lowest = math::min(lowest, grounds[i].height.value * weight - dip);
    }
    return lowest;
  }

  /// `pelvis` is how far the pelvis has already been raised, and `height` the ground's.
  static void place(const Foot& foot, const ControlledPose& pose, float pelvis, float height, Vec3 normal) {
    const Limb& leg = foot.leg;
    const bool level = normal == upward;
    if ((height == pelvis && level) || !pose.has(leg.joint)) return;
    const Transform end = pose.get(leg.end);
    const Vec3 ankle = leg.carriers().point_out(pose, end.translation);
    Quat rotation = leg.carriers().orientation(pose).rotation * end.rotation;
    Vec3 shift = upward * (height - pelvis);
    if (!level) {
      const float lift = leg.above.point_out(pose, ankle).y - pelvis - foot.ankle_height;
      const float contact = math::saturate(2 - 2 * lift / foot.clear_lift);
      const Quat tilt = nlerp({}, rotation_between(upward, normal), contact);
      // The foot rocks on the point of its sole that is under the ankle.
      shift = shift + (rotate(tilt, upward) - upward) * foot.ankle_height;
      rotation = turned(leg.above.orientation(pose).rotation, tilt, rotation);
    }
    leg.reach(pose, {.target = ankle + leg.above.vector_in(pose, shift)});
    pose.rotate_to(leg.end, conjugate(leg.carriers().orientation(pose).rotation) * rotation);
  }

  static bool is_given_level_ground(const Settings& settings, const NodePass& pass) {
    return settings.space.kind == Space::Kind::model &&
           std::all_of(settings.feet.begin(), settings.feet.end(), [&](const Foot& foot) {
             return pass.get(foot.height) == 0 && pass.get(foot.normal) == upward;
           });
  }

  /// Whether the ground is level and the smoothing has arrived there, so that there is nothing to do.
  static bool stays_level(const Settings& settings, const NodePass& pass) {
    const std::span<const Smoothed> parts = pass.extra_state<Smoothed>();
    return std::all_of(parts.begin(), parts.end(),
                       [](const Smoothed& part) { return part.value == 0 && part.speed == 0; }) &&
           is_given_level_ground(settings, pass);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    const bool was_level = state.is_level != 0 && pass.was_visited();
    state.is_level = is_given_level_ground(settings, pass) ? 1 : 0;
    if (was_level && state.is_level == 0) state.left_level_at = pass.tick();
    pass.give(settings.input, 1);
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    const PoseId pose = pass.pose_of(settings.input);
    return stays_level(settings, pass) ? pose : pass.modify(pose);
  }

  static void evaluate(const Settings& settings, State& state, PosePass& pass) {
    // A replayed list of tasks still calls it after the smoothing has arrived.
    if (stays_level(settings, pass)) return;
    const std::span<Ground> grounds = pass.extra_state<Ground>();
    const Continuity::Kind step = state.continuity.step(pass);
    // The poses that it has missed on level ground are no gap.
    const bool was_level = state.is_level != 0 ||
                           (state.left_level_at != 0 && pass.tick() - state.left_level_at < pass.frames());
    const bool jumps = ((step == Continuity::first || step == Continuity::gap) && !was_level) ||
                       pass.surroundings().teleported != 0;
    if (step != Continuity::repeat || settings.smoothing == 0) {
      for (std::size_t i = 0; i < settings.feet.size(); ++i)
        follow_ground(settings, settings.feet[i], grounds[i], pass, jumps ? 0 : settings.smoothing);
    }
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0) return;
    const ControlledPose pose(pass);
    const float pelvis = pelvis_offset(settings, grounds, weight);
    if (pelvis != 0) {
      pose.move_to(settings.pelvis,
                   pose.get(settings.pelvis).translation + settings.above.vector_in(pose, upward * pelvis));
    }
    for (std::size_t i = 0; i < settings.feet.size(); ++i)
      place(settings.feet[i], pose, pelvis, grounds[i].height.value * weight, grounds[i].normal(weight));
  }

  static bool is_valid(const Settings& /*settings*/, const State& /*state*/, const NodePass& pass) {
    bool valid = true;
    for (const Smoothed& value : pass.extra_state<Smoothed>()) valid = valid && value.is_valid();
    return valid;
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    const std::span<const Ground> grounds = pass.extra_state<Ground>();
    for (std::size_t i = 0; i < settings.feet.size(); ++i) {
      const Vec3 ankle = shown_at(pass, settings.feet[i].leg.end);
      settings.feet[i].leg.show(pass, static_cast<int>(i));
      pass.out.shape({.kind = DebugShape::Kind::plane,
                      .role = "ground",
                      .index = static_cast<int>(i),
                      .a = {ankle.x, grounds[i].height.value, ankle.z},
                      .b = grounds[i].normal(1)});
    }
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.number("pelvis_offset", pelvis_offset(settings, grounds, pass.get_weight(settings.weight)));
  }
};

}  // namespace

extern const NodeType foot_placement_node = node_type<FootPlacement>();

}  // namespace lissom
