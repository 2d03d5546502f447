#include <algorithm>

#include "graph/controls/limb.hpp"
#include "graph/controls/space.hpp"
#include "graph/feet/foot_hold.hpp"
#include "graph/feet/leg_solver.hpp"

namespace lissom {
namespace {

struct FootLock {
  static constexpr std::string_view name = "foot_lock";
  static constexpr std::string_view doc =
      "Keeps each planted foot where it is in the world, by the clips' contact curves. A foot that falls too "
      "far behind takes a step. It finds two or four legs by itself.";
  struct Foot {
    RigLeg leg;
    CurveRef contact;
    FootShape shape;
    std::size_t partner = 0;  ///< The foot that bears the weight while this one steps.
  };
  struct Settings {
    NodeRef input;
    std::span<Foot> feet;
    Expression weight = 1;
    float max_distance = 0.3F, max_twist = 40, step_height = 0.06F, step_time = 0.22F;
    MovingPlatform platform;

    float twist_limit = 0;
    LegSolver solver;
  };
  struct State {
    WorldTransform transform;  ///< Of the last pose.
    Continuity continuity;
    float floor_weight = 0;
    float drop = 0, wanted_drop = 0;  ///< Of the pelvis, in metres. Each follows the next with a lag.
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.list(
        {"feet", "Up to 4, in pairs, for a rig whose legs it does not find."}, settings.feet,
        [&](Foot& foot) {
          fields.bone(required("bone", "The foot, at the ankle."), foot.leg.ankle);
          fields.bone({"joint", "The knee. By default the bone's parent, passing over twist bones."},
                      foot.leg.knee);
          fields.bone({"root", "The hip joint. By default the knee's parent, likewise."}, foot.leg.hip);
          fields.bone({"toe", "The ball of the foot. By default the bone's child."}, foot.leg.toe);
          fields.text(
              {"contact", "The curve that is 1 while it is planted. By default that of the leg it is on."},
              foot.leg.contact);
        });
    fields.expression(control_weight, settings.weight);
    fields.number(
        {"max_distance", "How far a foot is held from its animation before it steps, in leg lengths."},
        settings.max_distance, {0.01F, 0.6F});
    fields.number({"max_twist", "How far a planted foot is turned against the body, in degrees."},
                  settings.max_twist, {0, 90});
    fields.number({"step_height", "How high a foot is lifted to catch up, in leg lengths."},
                  settings.step_height, {0, 0.5F});
    fields.number({"step_time", "Seconds in which a foot catches up nine tenths of the way."},
                  settings.step_time, {0.02F, 5});
    settings.platform.describe(fields);
  }

  /// Fills in what the file left out of a leg. False, with an error, if that cannot be done.
  static bool complete(RigLeg& leg, const RigLegs& found, NodeBuilder& builder) {
    const Skeleton& skeleton = builder.skeleton();
    for (const RigLeg& known : found.all()) {
      if (known.ankle != leg.ankle && !is_above(skeleton, known.hip, leg.ankle)) continue;
      if (leg.contact.empty()) leg.contact = known.contact;
      if (!leg.knee && known.ankle == leg.ankle) leg.knee = known.knee;
    }
    if (!leg.knee) leg.knee = joint_above(skeleton, leg.ankle);
    if (!leg.hip) leg.hip = joint_above(skeleton, leg.knee);
    if (!leg.hip || leg.contact.empty()) {
      builder.error("feet",
                    Error(ErrorCode::bad_input, "bone ", name_of(skeleton, leg.ankle),
                          !leg.hip ? " needs two bones above it; name the foot"
                                   : R"( is on no leg that has a contact curve; name its "contact")"));
      return false;
    }
    if (!leg.toe) leg.toe = toe_under(skeleton, leg.ankle);
    return require_above(builder, "feet", leg.hip, leg.knee) &&
           (!leg.toe || require_above(builder, "feet", leg.ankle, leg.toe));
  }

  static FootShape shape_of(const RigLeg& leg, const Skeleton& skeleton) {
    const auto at = [&](CompactIndex bone) { return column(rest_matrix(skeleton, bone), 3); };
    const float per_leg =
        1 / math::max(length(at(leg.hip) - at(leg.knee)) + length(at(leg.knee) - at(leg.ankle)), 1e-6F);
    const float ankle = at(leg.ankle).y * per_leg, toe = at(leg.toe ? leg.toe : leg.ankle).y * per_leg;
    // A rest pose may hover or point its feet, so it is believed only so far.
    return {math::clamp(toe, 0.0F, 0.03F) / 2, math::clamp(ankle - toe, 0.0F, 0.11F)};
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    const Result<RigLegs> found = find_legs(builder.skeleton(), builder.allocator());
    if (!found) return builder.error("", found.error());
    if (settings.feet.size() > leg_lanes)
      return builder.error("feet", Error(ErrorCode::over_limit, "it takes up to ", leg_lanes,
                                         " feet; give the others to a second node"));
    if (settings.feet.empty()) {
      if (found->count == 0)
        return builder.error("", Error(ErrorCode::bad_input,
                                       "the skeleton has no pair of legs with a hip, a "
                                       R"(knee and an ankle; name them under "feet")"));
      settings.feet = builder.array<Foot>(found->count);
      for (std::size_t i = 0; i < settings.feet.size(); ++i) settings.feet[i].leg = found->legs[i];
    }
    RigLeg legs[leg_lanes];
    for (std::size_t i = 0; i < settings.feet.size(); ++i) {
      Foot& foot = settings.feet[i];
      if (!complete(foot.leg, *found, builder)) return;
      if (!is_above(builder.skeleton(), foot.leg.knee, foot.leg.ankle)) foot.leg.toe = {};
      legs[i] = foot.leg;
      foot.contact = builder.curve(foot.leg.contact);
      foot.shape = shape_of(foot.leg, builder.skeleton());
      foot.partner = math::min(i ^ 1, settings.feet.size() - 1);
    }
    if (!settings.solver.prepare({legs, settings.feet.size()}, builder)) return;
    const double half_twist = math::radians(settings.max_twist) / 2;
    settings.twist_limit = static_cast<float>(math::sin(half_twist) / math::cos(half_twist));
    builder.reserve_state(settings.feet.size() * sizeof(FootHold));
  }

  /// A pose that is scaled to nothing, or beyond all measure, has no foot to hold.
  static bool is_usable(const LegLanes& lanes, std::size_t i) {
    return lanes.length[i] > 1e-5F && lanes.length[i] + std::fabs(lanes.toe[0][i]) +
                                              std::fabs(lanes.toe[1][i]) + std::fabs(lanes.toe[2][i]) <
                                          1e5F;
  }

  static void follow(const Settings& settings, State& state, std::span<FootHold> holds, const PosePass& pass,
                     const LegLanes& lanes, bool starts) {
    HoldRules rules{settings.platform.step(state.transform, pass),
                    pass.dt(),
                    settings.max_distance,
                    settings.step_height,
                    settings.step_time,
                    settings.twist_limit,
                    state.floor_weight};
    starts = starts || rules.ground.is_jump;
    float contacts[leg_lanes], most_contact = 0;
    for (std::size_t i = 0; i < holds.size(); ++i) {
      contacts[i] = math::saturate(pass.output_curve(settings.feet[i].contact));
      most_contact = math::max(most_contact, contacts[i]);
    }
    if (starts) {
      rules.ground = {};
      state.floor_weight = most_contact;
      state.drop = state.wanted_drop = 0;
    }
    // The floor counts at once when a foot is on it, and still does through the flight of a run.
    rules.floor_weight = state.floor_weight =
        math::saturate(state.floor_weight + rules.dt * (most_contact > 0 ? 20.0F : -0.5F));

    float wanted_drop = 0;
    for (std::size_t i = 0; i < holds.size(); ++i) {
      const Foot& foot = settings.feet[i];
      if (!is_usable(lanes, i)) {
        holds[i] = {};
        continue;
      }
      if (starts) holds[i].start(lanes, i, foot.shape);
      const FootHold& partner = holds[foot.partner];
      const bool may_step = partner.phase == FootHold::Phase::planted && partner.clearance < 0.5F;
      wanted_drop = math::max(
          wanted_drop, holds[i].follow(lanes, i, foot.shape, rules, contacts[i], may_step, state.drop));
    }
    const float share = rules.dt / (rules.dt + 0.03F);
    state.wanted_drop = math::lerp(state.wanted_drop, wanted_drop, share);
    state.drop = math::lerp(state.drop, state.wanted_drop, share);
    if (state.drop + wanted_drop < 2e-5F) state.drop = state.wanted_drop = 0;
  }

  static void evaluate(const Settings& settings, State& state, PosePass& pass) {
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0) return;
    const std::span<FootHold> holds = pass.extra_state<FootHold>();
    LegSolver::Work work;
    LegLanes& lanes = work.lanes;
    settings.solver.measure(pass, work);
    if (const Continuity::Kind step = state.continuity.step(pass); step != Continuity::repeat)
      follow(settings, state, holds, pass, lanes, step != Continuity::next);

    for (LegLanes::Numbers* row : {&lanes.shift[0], &lanes.shift[1], &lanes.shift[2], &lanes.twist})
      std::fill_n(*row, leg_lanes, 0.0F);
    unsigned moved = 0;
    for (std::size_t i = 0; i < holds.size(); ++i) {
      const FootHold& hold = holds[i];
      if (hold.offset == Flat{} && hold.lift == 0 && hold.twist == 0 && state.drop == 0) continue;
      if (!settings.solver.can_bend(i, pass.pose) || !is_usable(lanes, i)) continue;
      moved |= 1U << i;
      lanes.shift[0][i] = hold.offset.x * weight;
      lanes.shift[1][i] = hold.lift * weight;
      lanes.shift[2][i] = hold.offset.z * weight;
      lanes.twist[i] = hold.twist * weight;
    }
    if (moved != 0) settings.solver.bend(pass, work, state.drop * weight, moved);
  }

  static bool is_valid(const Settings& /*settings*/, const State& state, const NodePass& pass) {
    const float numbers[] = {state.floor_weight, state.drop, state.wanted_drop};
    const std::span<const FootHold> holds = pass.extra_state<FootHold>();
    return are_bounded(numbers) &&
           std::all_of(holds.begin(), holds.end(), [](const FootHold& hold) { return hold.is_valid(); });
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    const std::span<const FootHold> holds = pass.extra_state<FootHold>();
    for (std::size_t i = 0; i < holds.size(); ++i) {
      constexpr std::string_view phases[] = {"swinging", "planted", "lifting"};
      const RigLeg& leg = settings.feet[i].leg;
      const CompactIndex bones[] = {leg.hip, leg.knee, leg.ankle, leg.toe};
      show_bones(pass, std::span(bones, leg.toe ? 4 : 3), static_cast<int>(i));
      pass.out.text(name_of(pass.skeleton(), leg.ankle).text,
                    phases[static_cast<std::size_t>(holds[i].phase)]);
      if (holds[i].phase == FootHold::Phase::swinging) continue;
      pass.out.shape({.kind = DebugShape::Kind::point,
                      .role = "target",
                      .index = static_cast<int>(i),
                      .a = at_height(holds[i].toe + holds[i].offset, holds[i].ground)});
    }
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.number("pelvis_offset", -state.drop);
  }
};

}  // namespace

extern const NodeType foot_lock_node = node_type<FootLock>();

}  // namespace lissom
