#include <algorithm>

#include "base/names.hpp"
#include "graph/controls/space.hpp"
#include "graph/feet/foot_hold.hpp"
#include "graph/feet/leg_solver.hpp"
#include "graph/state/simulation_state.hpp"

namespace lissom {
namespace {

struct FootLock {
  static constexpr std::string_view name = "foot_lock";
  static constexpr std::string_view doc =
      "Keeps each planted foot where it is in the world, by the clips' contact curves. A foot that falls too "
      "far behind takes a step. It finds two or four legs by itself.";
  static constexpr std::size_t max_feet = leg_lanes;
  struct Settings : HoldRules {
    NodeRef input;
    Expression weight = 1;
    float twist_degrees = 40;
    LegSolver solver;
  };
  using State = Stance;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.list(
        {"feet", "Up to 8, in pairs, for a rig whose legs it does not find."}, settings.feet,
        [&](LockedFoot& foot) {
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
                  settings.twist_degrees, {0, 90});
    fields.number({"step_height", "How high a foot is lifted to catch up, in leg lengths."},
                  settings.step_height, {0, 0.5F});
    fields.number({"step_time", "Seconds in which a foot catches up nine tenths of the way."},
                  settings.step_time, {0.02F, 5});
    settings.platform.describe(fields);
  }

  static void check_is_written(std::string_view contact, NodeBuilder& builder) {
    Suggestion nearest(contact);
    for (const std::string_view curve : builder.curve_names()) {
      if (curve == contact) return;
      nearest.consider(curve);
    }
    builder.warn("feet", nearest.not_found("curve").in("no clip plants a foot"));
  }

  /// Fills in what the file left out of a leg. False, with an error, if that cannot be done.
  static bool complete(RigLeg& leg, const RigLegs& found, NodeBuilder& builder) {
    const Skeleton& skeleton = builder.skeleton();
    if (!leg.contact.empty() && !is_found_contact(leg.contact)) check_is_written(leg.contact, builder);
    for (const RigLeg& known : found.all()) {
      if (known.ankle != leg.ankle && !is_above(skeleton, known.hip, leg.ankle)) continue;
      // Only a knee of its own leg may stand apart from a foot.
      if (leg.knee && !is_above(skeleton, known.hip, leg.knee) &&
          !require_above(builder, "feet", leg.knee, leg.ankle))
        return false;
      if (leg.contact.empty()) leg.contact = known.contact;
    }
    Status whole = complete_leg(leg, found, skeleton);
    if (whole && leg.contact.empty())
      whole = Error(ErrorCode::bad_input, "bone ", name_of(skeleton, leg.ankle),
                    R"( is on no leg that has a contact curve; name its "contact")");
    if (!whole) {
      builder.error("feet", whole.error());
      return false;
    }
    return require_above(builder, "feet", leg.hip, leg.knee) &&
           (!leg.toe || require_above(builder, "feet", leg.ankle, leg.toe));
  }

  static void measure(LockedFoot& foot, const Skeleton& skeleton) {
    const RigLeg& leg = foot.leg;
    const auto at = [&](CompactIndex bone) { return column(rest_matrix(skeleton, bone), 3); };
    const float per_leg = 1 / math::max(rest_length(skeleton, leg), 1e-6F);
    const float ankle = at(leg.ankle).y * per_leg, toe = at(leg.toe ? leg.toe : leg.ankle).y * per_leg;
    // A rest pose may hover or point its feet, so it is believed only so far.
    foot.toe_floor = math::clamp(toe, 0.0F, 0.03F) / 2;
    foot.arch = math::clamp(ankle - toe, 0.0F, 0.11F);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    const Result<RigLegs> found = find_legs(builder.skeleton(), builder.allocator());
    if (!found) return builder.error("", found.error());
    if (settings.feet.size() > max_feet)
      return builder.error("feet", Error(ErrorCode::over_limit, "it takes up to ", max_feet,
                                         " feet; give the others to a second node"));
    if (settings.feet.empty()) {
      if (found->count == 0)
        return builder.error("", Error(ErrorCode::bad_input,
                                       "the skeleton has no pair of legs with a hip, a "
                                       R"(knee and an ankle; name them under "feet")"));
      settings.feet = builder.array<LockedFoot>(found->count);
      for (std::size_t i = 0; i < settings.feet.size(); ++i) {
        settings.feet[i].leg = found->legs[i];
        // The usual curves may come with clips that are given later.
        builder.curve(found->legs[i].contact);
      }
    }
    RigLeg legs[max_feet];
    for (std::size_t i = 0; i < settings.feet.size(); ++i) {
      LockedFoot& foot = settings.feet[i];
      if (!complete(foot.leg, *found, builder)) return;
      if (has_loose_foot(builder.skeleton(), foot.leg)) foot.leg.toe = {};
      for (const RigLeg& other : std::span(legs, i)) {
        if (other.ankle != foot.leg.ankle && other.knee != foot.leg.knee) continue;
        return builder.error("feet", Error(ErrorCode::bad_input, "the leg of ",
                                           name_of(builder.skeleton(), foot.leg.ankle), " is there twice"));
      }
      legs[i] = foot.leg;
      foot.contact = builder.curve(foot.leg.contact);
      measure(foot, builder.skeleton());
      foot.partner = math::min(i ^ 1, settings.feet.size() - 1);
    }
    if (!settings.solver.prepare({legs, settings.feet.size()}, builder)) return;
    const double half_twist = math::radians(settings.twist_degrees) / 2;
    settings.max_twist = static_cast<float>(math::sin(half_twist) / math::cos(half_twist));
    if (!settings.solver.moves_bones()) builder.change_only_rotations();
    builder.simulate({});  // With no bone, it only hears of cuts.
    builder.allow_replay();
    builder.reserve_state(settings.feet.size() * sizeof(FootHold));
  }

  /// Each character's legs take the next lanes, and a full set of lanes is solved at once.
  static void evaluate_batch(const Settings& settings, std::span<PosePass> passes,
                             std::span<std::byte> /*scratch*/) {
    const std::size_t feet = settings.feet.size(), at_once = leg_lanes / feet;
    LegLanes lanes;
    settings.solver.clear(lanes);
    while (!passes.empty()) {
      const std::span<PosePass> some = passes.first(math::min(at_once, passes.size()));
      passes = passes.subspan(some.size());
      for (std::size_t i = 0; i < some.size(); ++i) settings.solver.read(some[i], lanes, i * feet);
      measure_legs(lanes, some.size() * feet);
      for (std::size_t i = 0; i < some.size(); ++i) {
        const PosePass& pass = some[i];
        auto& state = state_of<State>(pass);
        // A correction's blend hides its jump. A foot that stayed held would make up for the jump a second
        // time.
        const bool lets_go = is_corrected(tick_of(pass), state.continuity.is_current(pass) ? 1 : 0);
        state.follow(settings, pass.extra_state<FootHold>(), pass, lanes, i * feet,
                     pass.get_weight(settings.weight), lets_go);
      }
      bend_legs(lanes, some.size() * feet);
      for (std::size_t i = 0; i < some.size(); ++i) settings.solver.write(some[i], lanes, i * feet);
    }
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    const PoseId pose = pass.pose_of(settings.input);
    return pass.get_weight(settings.weight) > 0 ? pass.modify(pose) : pose;
  }

  static bool is_valid(const Settings& /*settings*/, const State& state, const NodePass& pass) {
    const std::span<const FootHold> holds = pass.extra_state<FootHold>();
    return are_bounded({&state.floor_weight, 1}) && are_bounded({&state.rested, 1}) &&
           are_bounded({&state.carried, 1}) &&
           std::all_of(holds.begin(), holds.end(), [](const FootHold& hold) { return hold.is_valid(); });
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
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
  }
};

}  // namespace

extern const NodeType foot_lock_node = node_type<FootLock>();

}  // namespace lissom
