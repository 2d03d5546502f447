#include "graph/controls/space.hpp"
#include "graph/feet/warped_legs.hpp"
#include "graph/spaces/smoothing.hpp"

namespace lissom {
namespace {

/// Angles are radians about model Y, so the left is positive.
struct OrientationWarp {
  static constexpr std::string_view name = "orientation_warp";
  static constexpr std::string_view doc =
      "Turns the legs so that the input walks in a wanted direction while the chest faces as it did, and "
      "turns "
      "its root motion to match. It measures the input's own direction, and finds two or four legs by "
      "itself.";
  static constexpr float half_turn = static_cast<float>(math::pi);
  /// Legs that turn further than their hips reach across them.
  static constexpr float spread_of_a_radian = 0.03F;
  struct Settings {
    NodeRef input;
    Expression direction, weight = 1;
    VectorExpression velocity;
    bool has_velocity = false;
    float max_angle = 90, hips = 0.5F, smoothing = 0.25F;
    CompactIndex chest;
    WarpedLegs legs;
  };
  struct State {
    Smoothed angle;
    float wanted = 0;  ///< From the way that the model faces.
    std::uint32_t has_started = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    const bool has_direction = fields.expression(
        {"direction", "The wanted direction, in degrees to the left of the way that the model faces."},
        settings.direction, Quantity::angle);
    settings.has_velocity = fields.expression(
        {"velocity", "In place of `direction`, a vector in the world. Zero keeps the last direction."},
        settings.velocity, Quantity::length);
    if (fields.reading() && has_direction == settings.has_velocity)
      fields.error("", Error(ErrorCode::bad_input, R"(it needs one of "direction" and "velocity")"));
    fields.number({"max_angle", "The most degrees that the legs turn from the input's direction."},
                  settings.max_angle, {0, 135});
    fields.number(
        {"hips", "The share of the angle that the hips take and the spine undoes. The thighs take the rest."},
        settings.hips, zero_to_one);
    fields.number({"smoothing", "Seconds in which the legs follow nine tenths of a step in the direction."},
                  settings.smoothing, not_negative);
    fields.expression(control_weight, settings.weight);
    fields.bone({"chest", "The bone that keeps its orientation. By default the one that carries the arms."},
                settings.chest);
    settings.legs.describe(fields);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    if (settings.legs.prepare(builder, settings.chest)) builder.track_ground_velocity();
    settings.max_angle = math::radians(settings.max_angle);
    if (settings.legs.spine().empty()) settings.hips = 0;
  }

  static float bearing(Vec3 vector, const NodePass& pass) {
    const Vec3 forward = pass.skeleton().forward();
    return static_cast<float>(math::atan2(cross(forward, vector).y, dot(forward, vector)));
  }

  static float wanted_bearing(const Settings& settings, const State& state, const WeightPass& pass) {
    if (!settings.has_velocity) return math::radians(pass.get(settings.direction));
    const WorldTransform& transform = pass.surroundings().transform;
    const Vec3 velocity = rotate(conjugate(transform.rotation), pass.get(settings.velocity)) *
                          reciprocal(transform.scale) * pass.mirror_scale() * Vec3{1, 0, 1};
    return length(velocity) > 1e-3F * settings.legs.leg_length() ? bearing(velocity, pass) : state.wanted;
  }

  static bool reads_transform(const Settings& settings) { return settings.has_velocity; }

  static void change_motion(const Settings& settings, State& state, MotionPass& pass) {
    const Vec3 velocity = pass.ground_velocity();
    if (state.has_started == 0) state.wanted = bearing(velocity, pass);
    const float last_wanted = std::exchange(state.wanted, wanted_bearing(settings, state, pass));
    float goal = state.wanted - bearing(velocity, pass);
    // Straight behind is as near by the left as by the right, so the legs keep to the side that they are on.
    const float centre = state.angle.value / 8;
    goal -= 2 * half_turn * std::floor((goal - centre) / (2 * half_turn) + 0.5F);
    goal = math::clamp(goal, -settings.max_angle, settings.max_angle) * settings.legs.walks(velocity) *
           pass.get_weight(settings.weight);
    const float seconds =
        std::exchange(state.has_started, 1) != 0 && pass.was_visited() ? settings.smoothing : 0;
    const float before = state.angle.value;
    state.angle.follow(goal, seconds, pass.dt());
    if (state.angle.speed != 0 || last_wanted != state.wanted) pass.keep_updating();
    const float mean = seconds > 0 ? (before + state.angle.value) / 2 : state.angle.value;
    pass.motion.translation = rotate(axis_angle({0, 1, 0}, mean), pass.motion.translation);
    pass.set_ground_velocity(rotate(axis_angle({0, 1, 0}, state.angle.value), velocity));
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    const PoseId pose = pass.pose_of(settings.input);
    return state.angle.value == 0 ? pose : pass.modify(pose);
  }

  /// Each toe's path is turned about a fixed point, so one that was planted is planted in the new direction.
  static void evaluate(const Settings& settings, const State& state, PosePass& pass) {
    const WarpedLegs& legs = settings.legs;
    WarpedLegs::Work work;
    if (!legs.measure(pass, work)) return;
    const float angle = state.angle.value, hip_angle = angle * settings.hips;
    const Quat turn = axis_angle({0, 1, 0}, angle);
    const auto about = [&](Vec3 pivot, Vec3 point) { return pivot + rotate(turn, point - pivot); };
    // Two feet turn together, so that they do not cross. Of four, each steps sideways under its own hip.
    const bool is_upright = legs.legs().size() <= 2;
    work.middle_goal = about(legs.rest_middle(), work.middle);
    for (std::size_t i = 0; i < legs.legs().size(); ++i)
      work.toe_goals[i] = about(is_upright ? legs.rest_middle() : legs.legs()[i].home, work.toes[i]);
    if (hip_angle != 0) legs.turn_hips(pass, work, hip_angle);
    work.foot_angle = is_upright ? angle : hip_angle;
    work.spread = spread_of_a_radian * std::fabs(angle - hip_angle);
    legs.reach(pass, work);
  }

  static void carry_over(const Settings& /*settings*/, State& state, const Settings& /*old*/,
                         const State& old_state) {
    state = old_state;
  }

  static bool is_valid(const Settings& /*settings*/, const State& state, const NodePass& /*pass*/) {
    return state.angle.is_valid() && std::isfinite(state.wanted);
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    pass.out.number("angle", math::degrees(state.angle.value));
    settings.legs.show(pass);
  }
};

}  // namespace

extern const NodeType orientation_warp_node = node_type<OrientationWarp>();

}  // namespace lissom
