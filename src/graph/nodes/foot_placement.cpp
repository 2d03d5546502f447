#include <algorithm>

#include "graph/feet/ground_following.hpp"
#include "graph/state/tick.hpp"

namespace lissom {
namespace {

struct FootPlacement {
  static constexpr std::string_view name = "foot_placement";
  static constexpr std::string_view doc =
      "Stands a pose that was animated on level ground at height 0 on the ground that the caller finds. Each "
      "foot keeps its animated lift, and the pelvis follows the lowest ground. For stairs, give it the "
      "ground at each foot's toe and landing place too.";
  using Settings = PlacementRules;
  struct State {
    Continuity continuity;
    std::uint32_t is_level = 0;       ///< The last update was given the floor that the clips were made on.
    std::uint32_t left_level_at = 0;  ///< The first update after that which was given other ground.
    float climb_rate = 0;             ///< Of the character in the last pose, in model space.
    double altitude = 0;              ///< Its world Y then.
  };
  static constexpr std::size_t gameplay_bytes = 0;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.list(required("feet", "Up to 16."), settings.feet, [&](PlacedFoot& foot) {
      foot.limb.describe(fields, "The foot, at the ankle.");
      fields.expression(required("height",
                                 "Of the ground under the foot, or at the curves `probe/BONE/heel/x` and `z` "
                                 "if it has the next."),
                        foot.height, Quantity::length);
      foot.has_toe_height = fields.expression(
          {"toe_height", "Of the ground at the curves `probe/BONE/toe/x` and `z`. By default `height`."},
          foot.toe_height, Quantity::length);
      foot.has_landing_height = fields.expression(
          {"landing_height",
           "Of the ground at the curves `probe/BONE/landing/x` and `z`. By default it is not used."},
          foot.landing_height, Quantity::length);
      settings.has_probes |= foot.has_toe_height || foot.has_landing_height;
      fields.bone({"toe", "The ball of the foot. By default the bone's child."}, foot.toe);
      fields.expression({"normal", "Of the ground there."}, foot.normal, Quantity::direction);
      fields.expression({"weight", "0 where there is no ground."}, foot.weight);
    });
    fields.bone({"pelvis", "By default the lowest bone above all the legs."}, settings.pelvis);
    fields.choice({"space", "Of the heights, normals and probes."}, settings.space.kind, {"model", "world"});
    fields.expression(control_weight, settings.weight);
    settings.has_max_rise =
        fields.number({"max_rise",
                       "How far above the character's origin a foot follows the ground, in metres. With "
                       "probes, the default grows by how far a hip is ahead of the origin or behind it."},
                      settings.max_rise, not_negative);
    fields.number({"max_drop", "How far below the character's origin a foot follows the ground, in metres."},
                  settings.max_drop, not_negative);
    fields.number({"max_tilt", "The most degrees that a foot tilts."}, settings.max_tilt, {0, 80});
    const Field smoothing{
        "smoothing",
        "Seconds in which it follows nine tenths of a step in the ground. With probes the default is 0.12."};
    if (!fields.number(smoothing, settings.smoothing, not_negative) && settings.has_probes)
      settings.smoothing = 0.12F;
    settings.platform.describe(fields);
  }

  static bool prepare_probes(PlacedFoot& foot, CompactIndex named, NodeBuilder& builder) {
    const Skeleton& skeleton = builder.skeleton();
    if (foot.toe && !require_above(builder, "feet", foot.limb.end, foot.toe)) return false;
    foot.sole.prepare(foot.limb, foot.toe, skeleton);
    if (!foot.has_toe_height) foot.toe_height = foot.height;
    const std::string_view bone = name_of(skeleton, named).text;
    const std::span<char> text = builder.array<char>(bone.size() + sizeof "probe//landing/x");
    constexpr std::string_view places[] = {"/heel/", "/toe/", "/landing/"}, axes[] = {"x", "z"};
    for (std::size_t i = 0; i < 2 * std::size(places) && !text.empty(); ++i) {
      char* end = text.data();
      for (const std::string_view part : {std::string_view("probe/"), bone, places[i / 2], axes[i % 2]})
        end = std::copy(part.begin(), part.end(), end);
      foot.probes[i / 2][i % 2] = builder.curve({text.data(), end});
    }
    return true;
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    const Skeleton& skeleton = builder.skeleton();
    if (settings.feet.empty() || settings.feet.size() > max_placed_feet)
      return builder.error("feet",
                           Error(ErrorCode::bad_input, "it needs from 1 to ", max_placed_feet, " feet"));
    const Result<RigLegs> found = find_legs(skeleton, builder.allocator());
    if (!found) return builder.error("", found.error());
    CompactIndex common;
    float furthest_hip = 0;
    for (PlacedFoot& foot : settings.feet) {
      const CompactIndex named = foot.limb.end;
      if (!foot.prepare(*found, builder)) return;
      settings.leg_length = math::max(settings.leg_length, foot.full_length);
      settings.least_pop = math::max(settings.least_pop, 0.06F * foot.standing_height);
      furthest_hip = math::max(
          furthest_hip, std::fabs(dot(column(rest_matrix(skeleton, foot.limb.root), 3), skeleton.forward())));
      if (settings.has_probes && !prepare_probes(foot, named, builder)) return;
      if (&foot == settings.feet.data()) common = foot.limb.root;
      while (common && !is_above(skeleton, common, foot.limb.root)) common = skeleton.parent(common);
      if (settings.pelvis && !require_above(builder, "pelvis", settings.pelvis, foot.limb.root)) return;
    }
    if (!settings.pelvis) settings.pelvis = common;
    if (!settings.pelvis)
      return builder.error("feet",
                           Error(ErrorCode::bad_input, "no bone is above all the legs to be their pelvis"));
    settings.above = BonePath::to(skeleton.parent(settings.pelvis), builder);
    if (settings.has_probes && !settings.has_max_rise) settings.max_rise += furthest_hip;
    settings.tilt = Cone(settings.max_tilt);
    builder.allow_replay();
    builder.reserve_state(
        settings.feet.size() * sizeof(FootGround) +
        (settings.has_probes ? sizeof(StairBody) + settings.feet.size() * sizeof(StairFoot) : 0));
  }

  static float grounded(const Settings& settings, const PosePass& pass) {
    float most = 0;
    for (const PlacedFoot& foot : settings.feet) most = math::max(most, pass.get_weight(foot.weight));
    return most;
  }

  /// `follows` says that the last pose was this node's too.
  static Climb measure_climb(const Settings& settings, State& state, const PosePass& pass, bool follows) {
    const Surroundings& around = pass.surroundings();
    const double risen = around.transform.position.y - around.shift[1] - state.altitude;
    const float whole =
        math::clamp(static_cast<float>(risen) * reciprocal(around.transform.scale).y, -1e3F, 1e3F);
    const float sudden = part_within(whole - state.climb_rate * pass.dt(), whole);
    state.altitude = around.transform.position.y;
    state.climb_rate = follows && pass.dt() > 1e-6F ? whole / pass.dt() : 0;
    const bool is_in_range = whole <= settings.max_drop && -whole <= settings.max_rise;
    const bool is_stair = follows && std::fabs(sudden) > settings.least_pop && is_in_range;
    return {whole, is_stair ? sudden * grounded(settings, pass) : 0};
  }

  /// `ridden` is how far the ground has risen with the character since the last pose, in model space.
  static void keep_foothold(const Settings& settings, const PosePass& pass, float ridden,
                            Foothold& foothold) {
    const float rate = ridden * pass.surroundings().transform.scale.y / math::max(pass.dt(), 1e-6F);
    // Feet may all pass onto a higher step in one pose, but only a lift raises them in two.
    foothold.lift_rate = part_within(rate, std::exchange(foothold.last_rate, rate));
    foothold.weight = pass.get_weight(settings.weight) * grounded(settings, pass);
  }

  /// Without probes it goes as far as the lowest ankle does.
  static float pelvis_offset(const Settings& settings, const NodePass& pass, float weight) {
    if (settings.has_probes) return settings.stairs(pass).pelvis.smoothed.value * weight;
    const std::span<const FootGround> grounds = settings.grounds(pass);
    float lowest = largest_value;
    for (std::size_t i = 0; i < grounds.size(); ++i) {
      lowest = math::min(lowest, grounds[i].height.smoothed.value * weight -
                                     settings.feet[i].dip(grounds[i].normal(weight)));
    }
    return lowest;
  }

  /// Without probes: raises `pelvis` until each leg can fold far enough to stand on its ground.
  static float clear_of_high_ground(const Settings& settings, const PosePass& pass, float pelvis,
                                    float weight) {
    const std::span<const FootGround> grounds = settings.grounds(pass);
    const float lowest = pelvis;
    for (std::size_t i = 0; i < grounds.size(); ++i) {
      const PlacedFoot& foot = settings.feet[i];
      const float height = grounds[i].height.smoothed.value * weight;
      // Gentle ground is not worth measuring the leg for.
      if (height - lowest < 0.1F * settings.leg_length) continue;
      const Vec3 ankle = column(pass.model(foot.limb.end), 3), hip = column(pass.model(foot.limb.root), 3);
      const float room = math::max(ankle.y - foot.ankle_height, 0.0F) + foot.headroom(ankle - hip);
      pelvis = math::max(pelvis, height - math::max(room, 0.1F * settings.leg_length));
    }
    return pelvis;
  }

  static void hang_loose_feet(const Settings& settings, const ControlledPose& pose, bool from_knees) {
    for (const PlacedFoot& foot : settings.feet) {
      if (foot.is_loose) foot.hang_loose_foot(pose, from_knees);
    }
  }

  static bool is_given_level_ground(const Settings& settings, const NodePass& pass) {
    return settings.space.kind == Space::Kind::model && !settings.has_probes &&
           std::all_of(settings.feet.begin(), settings.feet.end(), [&](const PlacedFoot& foot) {
             return pass.get(foot.height) == 0 && pass.get(foot.normal) == upward;
           });
  }

  static bool has_arrived_at_level(const NodePass& pass) {
    const auto is_zero = [](const Smoothed& part) { return part.value == 0 && part.speed == 0; };
    const std::span<const FootGround> grounds = pass.extra_state<FootGround>();
    return std::all_of(grounds.begin(), grounds.end(), [&](const FootGround& ground) {
      return is_zero(ground.height.smoothed) && is_zero(ground.lean_x) && is_zero(ground.lean_z);
    });
  }

  /// Whether the ground is level and the smoothing has arrived there, so that there is nothing to do.
  static bool stays_level(const Settings& settings, const NodePass& pass) {
    return !settings.has_probes && has_arrived_at_level(pass) && is_given_level_ground(settings, pass);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    const bool was_level = state.is_level != 0 && pass.was_visited();
    state.is_level = is_given_level_ground(settings, pass) ? 1 : 0;
    if (was_level && state.is_level == 0) state.left_level_at = pass.tick();
    // On level ground `evaluate` is not called, and so cannot keep this.
    if (state.is_level != 0 && has_arrived_at_level(pass)) {
      state.altitude = pass.surroundings().transform.position.y;
      pass.limit_replay_to_altitude();
    }
    pass.give(settings.input, 1);
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    const PoseId pose = pass.pose_of(settings.input);
    return stays_level(settings, pass) ? pose : pass.modify(pose);
  }

  static void evaluate(const Settings& settings, State& state, PosePass& pass) {
    // A replayed list of tasks still calls it after the smoothing has arrived.
    if (stays_level(settings, pass)) {
      state.altitude = pass.surroundings().transform.position.y;
      return;
    }
    const Continuity::Kind step = state.continuity.step(pass);
    // The poses that it has missed on level ground are no gap.
    const bool was_level = state.is_level != 0 ||
                           (state.left_level_at != 0 && pass.tick() - state.left_level_at < pass.frames());
    const bool jumps = ((step == Continuity::first || step == Continuity::gap) && !was_level) ||
                       pass.surroundings().teleported != 0;
    if (step != Continuity::repeat) {
      const Climb climb = measure_climb(settings, state, pass, step == Continuity::next && !jumps);
      const float ridden = settings.has_probes
                               ? follow_stairs(settings, pass, climb, jumps)
                               : follow_ground(settings, pass, climb, jumps ? 0 : settings.smoothing);
      if (Foothold* foothold = tick_of(pass).foothold)
        keep_foothold(settings, pass, jumps ? 0 : ridden, *foothold);
    } else if (settings.smoothing == 0 && !settings.has_probes) {
      follow_ground(settings, pass, {}, 0);
    }
    if (settings.has_probes) publish_probes(settings, pass);

    const float weight = pass.get_weight(settings.weight);
    if (weight == 0) return;
    const ControlledPose pose(pass);
    float pelvis = pelvis_offset(settings, pass, weight);
    if (!settings.has_probes) pelvis = clear_of_high_ground(settings, pass, pelvis, weight);
    hang_loose_feet(settings, pose, true);
    if (pelvis != 0) {
      pose.move_to(settings.pelvis,
                   pose.get(settings.pelvis).translation + settings.above.vector_in(pose, upward * pelvis));
    }
    const std::span<const FootGround> grounds = settings.grounds(pass);
    const std::span<const StairFoot> walkers = settings.stair_feet(pass);
    for (std::size_t i = 0; i < grounds.size(); ++i) {
      settings.feet[i].place(pose, pelvis, grounds[i].height.smoothed.value * weight,
                             grounds[i].normal(weight), walkers.empty() ? Flat{} : walkers[i].lag * weight);
    }
    hang_loose_feet(settings, pose, false);
  }

  static bool is_valid(const Settings& settings, const State& state, const NodePass& pass) {
    bool valid = std::isfinite(state.altitude) && std::isfinite(state.climb_rate);
    for (const FootGround& ground : settings.grounds(pass))
      valid = valid && ground.height.is_valid() && ground.lean_x.is_valid() && ground.lean_z.is_valid();
    for (const StairFoot& walker : settings.stair_feet(pass)) valid = valid && walker.is_valid();
    return valid && (!settings.has_probes || settings.stairs(pass).pelvis.is_valid());
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    const std::span<const FootGround> grounds = settings.grounds(pass);
    const std::span<const StairFoot> walkers = settings.stair_feet(pass);
    for (std::size_t i = 0; i < grounds.size(); ++i) {
      const Vec3 ankle = shown_at(pass, settings.feet[i].limb.end);
      const float height = grounds[i].height.smoothed.value;
      settings.feet[i].limb.show(pass, static_cast<int>(i));
      pass.out.shape({.kind = DebugShape::Kind::plane,
                      .role = "ground",
                      .index = static_cast<int>(i),
                      .a = {ankle.x, height, ankle.z},
                      .b = grounds[i].normal(1)});
      for (std::size_t probe = 0; probe < probe_count && !walkers.empty(); ++probe) {
        pass.out.shape({.kind = DebugShape::Kind::point,
                        .role = "probe",
                        .index = static_cast<int>(i * probe_count + probe),
                        .a = at_height(walkers[i].probes[probe], height)});
      }
    }
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.number("pelvis_offset", pelvis_offset(settings, pass, pass.get_weight(settings.weight)));
  }
};

}  // namespace

extern const NodeType foot_placement_node = node_type<FootPlacement>();

}  // namespace lissom
