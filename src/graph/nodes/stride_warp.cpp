#include "graph/controls/space.hpp"
#include "graph/feet/warped_legs.hpp"
#include "graph/spaces/smoothing.hpp"

namespace lissom {
namespace {

struct StrideWarp {
  static constexpr std::string_view name = "stride_warp";
  static constexpr std::string_view doc =
      "Lengthens or shortens the stride so that the input walks at a wanted speed, and scales its root "
      "motion "
      "to match. It measures the input's own speed and direction, and finds two or four legs by itself.";
  struct Settings {
    NodeRef input;
    Expression speed, weight = 1;
    float min_scale = 0.4F, max_scale = 1.5F, smoothing = 0.15F;
    WarpedLegs legs;
  };
  /// What is added to a level vector, as a symmetric matrix. Unlike a scale and a direction, it blends
  /// smoothly through a standstill or a reversal.
  struct State {
    Vec3 added_to(Vec3 vector) const {
      return {xx.value * vector.x + xz.value * vector.z, 0, xz.value * vector.x + zz.value * vector.z};
    }
    float scale() const { return 1 + xx.value + zz.value; }
    bool is_none() const { return xx.value == 0 && xz.value == 0 && zz.value == 0; }

    Smoothed xx, xz, zz;
    float input_speed = 0;
    std::uint32_t has_started = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.expression(required("speed", "The wanted ground speed, in metres a second in model space."),
                      settings.speed, Quantity::length);
    fields.number({"min_scale", "The shortest stride, as a multiple of the input's."}, settings.min_scale,
                  zero_to_one);
    fields.number({"max_scale", "The longest stride, as a multiple of the input's."}, settings.max_scale,
                  {1, 4});
    fields.number({"smoothing", "Seconds in which the stride follows nine tenths of a step in the speed."},
                  settings.smoothing, not_negative);
    fields.expression(control_weight, settings.weight);
    settings.legs.describe(fields);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    if (settings.legs.prepare(builder)) builder.track_ground_velocity();
  }

  static void change_motion(const Settings& settings, State& state, MotionPass& pass) {
    const Vec3 velocity = pass.ground_velocity(), along = normalized(velocity, {});
    state.input_speed = length(velocity);
    const float scale = math::clamp(std::fabs(pass.get(settings.speed)) / math::max(state.input_speed, 1e-6F),
                                    settings.min_scale, settings.max_scale);
    const float gain = (scale - 1) * settings.legs.walks(velocity) * pass.get_weight(settings.weight);
    const float seconds =
        std::exchange(state.has_started, 1) != 0 && pass.was_visited() ? settings.smoothing : 0;
    const Vec3 before = state.added_to(pass.motion.translation);
    state.xx.follow(gain * along.x * along.x, seconds, pass.dt());
    state.xz.follow(gain * along.x * along.z, seconds, pass.dt());
    state.zz.follow(gain * along.z * along.z, seconds, pass.dt());
    if (state.xx.speed != 0 || state.xz.speed != 0 || state.zz.speed != 0) pass.keep_updating();
    const Vec3 after = state.added_to(pass.motion.translation);
    pass.motion.translation = pass.motion.translation + (seconds > 0 ? lerp(before, after, 0.5F) : after);
    pass.set_ground_velocity(velocity + state.added_to(velocity));
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    const PoseId pose = pass.pose_of(settings.input);
    return state.is_none() ? pose : pass.modify(pose);
  }

  /// Everything is scaled about fixed points, so a toe that was planted at the old speed is planted at the
  /// new.
  static void evaluate(const Settings& settings, const State& state, PosePass& pass) {
    const WarpedLegs& legs = settings.legs;
    WarpedLegs::Work work;
    if (!legs.measure(pass, work)) return;
    // The points go along with a body that is far from its rest, as in a take that has not been centred.
    const Vec3 away = work.middle - legs.rest_middle();
    const Vec3 surge = away * math::min(0.2F * legs.leg_length() / math::max(length(away), 1e-12F), 1.0F);
    work.middle_goal = work.middle + state.added_to(surge);
    for (std::size_t i = 0; i < legs.legs().size(); ++i)
      work.toe_goals[i] = work.toes[i] + state.added_to(work.toes[i] - legs.legs()[i].home - (away - surge));
    constexpr float usual_step = 0.35F;  // From the hip to a foot that lands, in legs.
    const float scale = state.scale();
    work.spread = (scale * scale - 1) * usual_step * usual_step;
    legs.reach(pass, work);
  }

  static void carry_over(const Settings& /*settings*/, State& state, const Settings& /*old*/,
                         const State& old_state) {
    state = old_state;
  }

  static bool is_valid(const Settings& /*settings*/, const State& state, const NodePass& /*pass*/) {
    return state.xx.is_valid() && state.xz.is_valid() && state.zz.is_valid();
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    pass.out.number("input_speed", state.input_speed);
    pass.out.number("scale", state.scale());
    settings.legs.show(pass);
  }
};

}  // namespace

extern const NodeType stride_warp_node = node_type<StrideWarp>();

}  // namespace lissom
