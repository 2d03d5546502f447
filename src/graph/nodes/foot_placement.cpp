#include <algorithm>

#include "graph/controls/legs.hpp"
#include "graph/controls/space.hpp"
#include "graph/feet/stair_foot.hpp"

namespace lissom {
namespace {

constexpr Vec3 upward{0, 1, 0};

struct FootPlacement {
  static constexpr std::string_view name = "foot_placement";
  static constexpr std::string_view doc =
      "Stands a pose that was animated on level ground at height 0 on the ground that the caller finds. Each "
      "foot keeps its animated lift, and the pelvis follows the lowest ground. For stairs, give it the "
      "ground at each foot's toe and landing place too.";
  static constexpr std::size_t max_feet = 16;
  struct Foot {
    Limb leg;
    Expression height, toe_height, landing_height, weight = 1;
    bool has_toe_height = false, has_landing_height = false;
    CompactIndex toe;
    VectorExpression normal = upward;
    float ankle_height = 0;
    float clear_lift = 0;   ///< The lift at which it no longer tilts with the ground.
    float least_reach = 0;  ///< The nearest that the ground brings its ankle to its hip.
    /// A foot that is its own IK handle is hung from its knee while it is placed. These are the two parents.
    BonePath own_parent, knee;
    bool is_loose = false;
    Sole sole;
    CurveRef probes[probe_count][2];  ///< X and Z.
  };
  struct Settings {
    NodeRef input;
    CompactIndex pelvis;
    std::span<Foot> feet;
    Space space;
    Expression weight = 1;
    float max_rise = 0.5F, max_drop = 0.5F, max_tilt = 35, smoothing = 0;
    MovingPlatform platform;
    Cone tilt;
    float least_pop = 0;  ///< A sudden rise or fall of the character by this much is a stair.
    float leg_length = 0;
    bool has_probes = false;
    BonePath above;
  };
  struct State {
    Continuity continuity;
    std::uint32_t is_level = 0;       ///< The last update was given the floor that the clips were made on.
    std::uint32_t left_level_at = 0;  ///< The first update after that which was given other ground.
    float climb_rate = 0;             ///< Of the character in the last pose, in model space.
    double altitude = 0;              ///< Its world Y then.
  };
  static constexpr std::size_t gameplay_bytes = 0;
  /// How the character has risen since the last pose, in model space.
  struct Climb {
    float whole = 0, sudden = 0;
  };
  /// A height in model space that is smoothed in the world, so that it stays put as the character steps up.
  /// It still rides a lift, where the ground rises too.
  struct Height {
    void follow(float new_goal, Climb climb, float seconds, float dt) {
      const float stayed = part_within(new_goal - std::exchange(goal, new_goal), -climb.whole);
      smoothed.value += std::fabs(climb.sudden) > std::fabs(stayed) ? -climb.sudden : stayed;
      smoothed.follow(goal, seconds, dt);
    }
    bool is_valid() const { return smoothed.is_valid() && std::fabs(goal) < 1e12F; }

    Smoothed smoothed;
    float goal = 0, reserved = 0;
  };
  /// In model space; the normal is kept as its slopes along X and Z.
  struct Ground {
    Height height;
    Smoothed lean_x, lean_z;
    Vec3 normal(float weight) const {
      return normalized(Vec3{lean_x.value * weight, 1, lean_z.value * weight});
    }
  };
  /// With probes, this follows the grounds in the extra state, and a StairFoot for each foot follows it.
  struct Stairs {
    WorldTransform transform;
    Height pelvis;
    std::uint32_t poses = 0;  ///< Since the probes were last void, up to 2.
    std::uint32_t reserved = 0;
  };

  static std::span<Ground> grounds_of(const Settings& settings, const NodePass& pass) {
    return pass.extra_state<Ground>().first(settings.feet.size());
  }
  static Stairs& stairs_of(const Settings& settings, const NodePass& pass) {
    return *reinterpret_cast<Stairs*>(pass.extra_state<Ground>().data() + settings.feet.size());
  }
  static std::span<StairFoot> stair_feet_of(const Settings& settings, const NodePass& pass) {
    if (!settings.has_probes) return {};
    return {reinterpret_cast<StairFoot*>(&stairs_of(settings, pass) + 1), settings.feet.size()};
  }

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.list(required("feet", "Up to 16."), settings.feet, [&](Foot& foot) {
      foot.leg.describe(fields, "The foot, at the ankle.");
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
    fields.number({"max_rise", "How far above the character's origin a foot follows the ground, in metres."},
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

  static bool prepare_probes(Foot& foot, CompactIndex named, NodeBuilder& builder) {
    const Skeleton& skeleton = builder.skeleton();
    if (foot.toe && !require_above(builder, "feet", foot.leg.end, foot.toe)) return false;
    foot.sole.prepare(foot.leg, foot.toe, skeleton);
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

  static bool prepare_leg(Foot& foot, const RigLegs& found, NodeBuilder& builder) {
    const Skeleton& skeleton = builder.skeleton();
    Limb& limb = foot.leg;
    for (const RigLeg& known : found.all()) {
      // The bone that marks the tip of such a shin stands for its foot.
      if (!has_loose_foot(skeleton, known) ||
          (limb.end != known.ankle && !is_above(skeleton, known.knee, limb.end)))
        continue;
      foot.is_loose = true;
      foot.own_parent = BonePath::to(skeleton.parent(known.ankle), builder);
      foot.knee = BonePath::to(known.knee, builder);
      const std::span<CompactIndex> path = builder.array<CompactIndex>(foot.knee.bones.size() + 1);
      if (path.size() < 3) return false;
      *std::copy(foot.knee.bones.begin(), foot.knee.bones.end(), path.begin()) = known.ankle;
      limb = {known.hip, known.knee, known.ankle};
      limb.fit(skeleton, {path});
      return true;
    }
    if (!foot.toe) foot.toe = toe_under(skeleton, limb.end);
    return limb.prepare(builder);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    const Skeleton& skeleton = builder.skeleton();
    if (settings.feet.empty() || settings.feet.size() > max_feet)
      return builder.error("feet", Error(ErrorCode::bad_input, "it needs from 1 to ", max_feet, " feet"));
    const Result<RigLegs> found = find_legs(skeleton, builder.allocator());
    if (!found) return builder.error("", found.error());
    CompactIndex common;
    for (Foot& foot : settings.feet) {
      const CompactIndex named = foot.leg.end;
      if (!prepare_leg(foot, *found, builder)) return;
      const Vec3 ankle = column(rest_matrix(skeleton, foot.leg.end), 3);
      const Vec3 hip = column(rest_matrix(skeleton, foot.leg.root), 3),
                 knee = column(rest_matrix(skeleton, foot.leg.joint), 3);
      const float leg = length(hip - ankle);
      const float thigh = length(hip - knee), shin = length(knee - ankle);
      foot.least_reach = math::max(0.3F * (thigh + shin), 1.2F * std::fabs(thigh - shin) + 1e-6F);
      settings.leg_length = math::max(settings.leg_length, thigh + shin);
      foot.ankle_height = math::clamp(ankle.y, 0.0F, leg / 2);
      foot.clear_lift = math::max(leg / 3, 1e-6F);
      settings.least_pop = math::max(settings.least_pop, 0.06F * leg);
      if (settings.has_probes && !prepare_probes(foot, named, builder)) return;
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
    builder.reserve_state(
        settings.feet.size() * sizeof(Ground) +
        (settings.has_probes ? sizeof(Stairs) + settings.feet.size() * sizeof(StairFoot) : 0));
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
    float grounded = 0;
    for (const Foot& foot : is_stair ? settings.feet : std::span<Foot>())
      grounded = math::max(grounded, pass.get_weight(foot.weight));
    return {whole, sudden * grounded};
  }

  static float height_in_model(const Settings& settings, const Expression& given, const PosePass& pass) {
    const float height = pass.get(given);
    if (settings.space.kind == Space::Kind::model) return height;
    const WorldTransform& transform = pass.surroundings().transform;
    return static_cast<float>(height - transform.position.y) * reciprocal(transform.scale).y;
  }

  static float within_limits(const Settings& settings, float height) {
    return math::clamp(height, -settings.max_drop, settings.max_rise);
  }

  /// Returns the slope that it is given, as the rise along X and Z.
  static Flat follow_slope(const Settings& settings, const Foot& foot, Ground& ground, const PosePass& pass,
                           float smoothing) {
    Vec3 normal = pass.get(foot.normal);
    if (settings.space.kind == Space::Kind::world) {
      const WorldTransform& transform = pass.surroundings().transform;
      normal = rotate(conjugate(transform.rotation), normal) * transform.scale;
    }
    normal = normalized(normal);
    normal = is_finite(normal) ? settings.tilt.clamp(normal, upward) : upward;
    const Flat slope = flat(normal) * (-1 / math::max(normal.y, 0.1F));
    const float weight = pass.get_weight(foot.weight);
    ground.lean_x.follow(-slope.x * weight, smoothing, pass.dt());
    ground.lean_z.follow(-slope.z * weight, smoothing, pass.dt());
    return slope;
  }

  static void follow_ground(const Settings& settings, const PosePass& pass, Climb climb, float smoothing) {
    const std::span<Ground> grounds = grounds_of(settings, pass);
    for (std::size_t i = 0; i < grounds.size(); ++i) {
      const Foot& foot = settings.feet[i];
      const float height = within_limits(settings, height_in_model(settings, foot.height, pass));
      grounds[i].height.follow(height * pass.get_weight(foot.weight), climb, smoothing, pass.dt());
      follow_slope(settings, foot, grounds[i], pass, smoothing);
    }
  }

  /// How far an ankle that is at `reach` from its hip may rise. A leg that folds shut flips its knee, so the
  /// ankle stays under a parabola that clears a ball about the hip.
  static float headroom(const Foot& foot, Vec3 reach) {
    const float ceiling = dot(flat(reach), flat(reach)) / (2 * foot.least_reach) - foot.least_reach;
    return math::max(ceiling - reach.y, 0.0F);
  }

  static void follow_stairs(const Settings& settings, const PosePass& pass, Climb climb, bool jumps) {
    Stairs& stairs = stairs_of(settings, pass);
    GroundStep step = settings.platform.step(stairs.transform, pass);
    const double* shift = pass.surroundings().shift;
    // After a jump the heights are of another place. Those of the next pose are then taken at once.
    if (jumps || step.is_jump ||
        std::fabs(shift[0]) + std::fabs(shift[1]) + std::fabs(shift[2]) >
            settings.max_rise + settings.max_drop) {
      stairs.poses = 0;
      step = {};
    }
    // Smoothing by time alone would leave a runner's body several stairs behind, so a distance bounds it.
    const float dt = pass.dt(), smoothing = stairs.poses < 2 ? 0 : settings.smoothing;
    const float size = math::max(settings.leg_length, 0.4F);
    const float passing = size * dt / math::max(length(step.origin), 1e-12F);
    float support = largest_value, highest = largest_value, needed = -largest_value, lowest = -largest_value;
    float slacks[max_feet];
    for (std::size_t i = 0; i < settings.feet.size(); ++i) {
      const Foot& foot = settings.feet[i];
      Ground& ground = grounds_of(settings, pass)[i];
      StairFoot& walker = stair_feet_of(settings, pass)[i];
      const Footprint print = foot.sole.in(foot.leg, pass);
      if (stairs.poses == 0) walker.start(print);
      const ProbedGround found{
          {height_in_model(settings, foot.height, pass), height_in_model(settings, foot.toe_height, pass),
           height_in_model(settings, foot.landing_height, pass)},
          follow_slope(settings, foot, ground, pass, smoothing),
          foot.has_landing_height};
      const StairFoot::Goals goals = walker.read(print, found, step, dt);
      const float weight = stairs.poses == 0 ? 0 : pass.get_weight(foot.weight);
      ground.height.follow(within_limits(settings, goals.foot) * weight, climb,
                           math::min(smoothing, 0.35F * passing), dt);
      const float least = weight > 0 ? within_limits(settings, goals.least) * weight : -largest_value;
      walker.climb(ground.height.smoothed, least, print, dt);
      walker.aim_probes(print, step, dt);
      support = math::min(support, within_limits(settings, goals.support) * weight - dip_of(foot, ground, 1));
      const float height = ground.height.smoothed.value;
      slacks[i] = walker.slack(print);
      highest = math::min(highest, height + slacks[i] + walker.give(print));
      const Vec3 reach = print.ankle - print.hip + at_height(walker.lag, 0);
      const float room = headroom(foot, reach);
      lowest = math::max(lowest, height - room);
      // A swinging foot has least room as it passes under its hip.
      const bool nears = walker.swung > 0 && dot(walker.move, flat(reach)) < 0;
      needed = math::max(needed,
                         ground.height.goal - print.lift - (nears ? headroom(foot, reach * upward) : room));
    }
    // The body is heavier than a foot. It leaves a planted foot behind only to get another onto its step.
    const float heavier = math::min(3 * size, 2.5F);
    stairs.pelvis.follow(math::max(support, needed), climb, math::min(heavier * smoothing, 0.5F * passing),
                         dt);
    float& pelvis = stairs.pelvis.smoothed.value;
    pelvis = math::max(math::min(pelvis, highest), lowest);
    for (std::size_t i = 0; i < settings.feet.size(); ++i) {
      float& height = grounds_of(settings, pass)[i].height.smoothed.value;
      height = math::max(height, pelvis - slacks[i]);
    }
    stairs.poses = math::min(stairs.poses + 1, 2U);
  }

  static void publish_probes(const Settings& settings, PosePass& pass) {
    const WorldTransform& transform = stairs_of(settings, pass).transform;
    const Vec3 drift = pass.get(settings.platform.velocity) * pass.dt();
    const std::span<const StairFoot> walkers = stair_feet_of(settings, pass);
    for (std::size_t i = 0; i < walkers.size(); ++i) {
      for (std::size_t probe = 0; probe < probe_count; ++probe) {
        Flat place = walkers[i].probes[probe];
        if (settings.space.kind == Space::Kind::world) {
          const Vec3 out = rotate(transform.rotation, at_height(place, 0) * transform.scale) + drift;
          place = {static_cast<float>(transform.position.x + out.x),
                   static_cast<float>(transform.position.z + out.z)};
        }
        pass.set_output_curve(settings.feet[i].probes[probe][0], place.x);
        pass.set_output_curve(settings.feet[i].probes[probe][1], place.z);
      }
    }
  }

  /// How far the ankle sinks as its foot rocks on a slope.
  static float dip_of(const Foot& foot, const Ground& ground, float weight) {
    return (1 - ground.normal(weight).y) * foot.ankle_height;
  }

  /// Without probes it goes as far as the lowest ankle does.
  static float pelvis_offset(const Settings& settings, const NodePass& pass, float weight) {
    if (settings.has_probes) return stairs_of(settings, pass).pelvis.smoothed.value * weight;
    const std::span<const Ground> grounds = grounds_of(settings, pass);
    float lowest = largest_value;
    for (std::size_t i = 0; i < grounds.size(); ++i) {
      lowest = math::min(
          lowest, grounds[i].height.smoothed.value * weight - dip_of(settings.feet[i], grounds[i], weight));
    }
    return lowest;
  }

  /// `pelvis` is how far the pelvis has already been raised, and `height` the ground's.
  static void place(const Foot& foot, const ControlledPose& pose, float pelvis, float height, Vec3 normal,
                    Flat lag) {
    const Limb& leg = foot.leg;
    const bool level = normal == upward;
    if ((height == pelvis && level && lag == Flat{}) || !pose.has(leg.joint)) return;
    if (foot.is_loose && !pose.has(leg.end)) return;
    const Transform end = pose.get(leg.end);
    const Vec3 ankle = leg.carriers().point_out(pose, end.translation);
    Quat rotation = leg.carriers().orientation(pose).rotation * end.rotation;
    Vec3 shift = at_height(lag, height - pelvis);
    if (!level) {
      const float lift = leg.above.point_out(pose, ankle).y - pelvis - foot.ankle_height;
      const float contact = math::saturate(2 - 2 * lift / foot.clear_lift);
      const Quat tilt = nlerp({}, rotation_between(upward, normal), contact);
      // The foot rocks on the point of its sole that is under the ankle.
      shift = shift + (rotate(tilt, upward) - upward) * foot.ankle_height;
      rotation = turned(leg.above.orientation(pose).rotation, tilt, rotation);
    }
    if (shift.y > 0) {
      const Vec3 reach = leg.above.vector_out(pose, ankle - pose.get(leg.root).translation);
      shift.y = math::min(shift.y, headroom(foot, reach + at_height(flat(shift), 0)));
    }
    leg.reach(pose, {.target = ankle + leg.above.vector_in(pose, shift)});
    pose.rotate_to(leg.end, conjugate(leg.carriers().orientation(pose).rotation) * rotation);
  }

  /// Without probes: raises `pelvis` until each leg can fold far enough to stand on its ground.
  static float clear_of_high_ground(const Settings& settings, const PosePass& pass, float pelvis,
                                    float weight) {
    const std::span<const Ground> grounds = grounds_of(settings, pass);
    const float lowest = pelvis;
    for (std::size_t i = 0; i < grounds.size(); ++i) {
      const Foot& foot = settings.feet[i];
      const float height = grounds[i].height.smoothed.value * weight;
      // Gentle ground is not worth measuring the leg for.
      if (height - lowest < 0.1F * settings.leg_length) continue;
      const Vec3 ankle = column(pass.model(foot.leg.end), 3), hip = column(pass.model(foot.leg.root), 3);
      const float room = math::max(ankle.y - foot.ankle_height, 0.0F) + headroom(foot, ankle - hip);
      pelvis = math::max(pelvis, height - math::max(room, 0.1F * settings.leg_length));
    }
    return pelvis;
  }

  /// Gives each loose foot its knee for a parent, or its own parent again, and keeps its place.
  static void hang_loose_feet(const Settings& settings, const ControlledPose& pose, bool from_knees) {
    for (const Foot& foot : settings.feet) {
      if (!foot.is_loose) continue;
      const BonePath &from = from_knees ? foot.own_parent : foot.knee,
                     &to = from_knees ? foot.knee : foot.own_parent;
      const Transform local = pose.get(foot.leg.end);
      pose.move_to(foot.leg.end, to.point_in(pose, from.point_out(pose, local.translation)));
      pose.rotate_to(foot.leg.end, conjugate(to.orientation(pose).rotation) *
                                       from.orientation(pose).rotation * local.rotation);
    }
  }

  static bool is_given_level_ground(const Settings& settings, const NodePass& pass) {
    return settings.space.kind == Space::Kind::model && !settings.has_probes &&
           std::all_of(settings.feet.begin(), settings.feet.end(), [&](const Foot& foot) {
             return pass.get(foot.height) == 0 && pass.get(foot.normal) == upward;
           });
  }

  static bool has_arrived_at_level(const NodePass& pass) {
    const auto is_zero = [](const Smoothed& part) { return part.value == 0 && part.speed == 0; };
    const std::span<const Ground> grounds = pass.extra_state<Ground>();
    return std::all_of(grounds.begin(), grounds.end(), [&](const Ground& ground) {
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
      if (settings.has_probes) follow_stairs(settings, pass, climb, jumps);
      if (!settings.has_probes) follow_ground(settings, pass, climb, jumps ? 0 : settings.smoothing);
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
    const std::span<const Ground> grounds = grounds_of(settings, pass);
    const std::span<const StairFoot> walkers = stair_feet_of(settings, pass);
    for (std::size_t i = 0; i < grounds.size(); ++i) {
      place(settings.feet[i], pose, pelvis, grounds[i].height.smoothed.value * weight,
            grounds[i].normal(weight), walkers.empty() ? Flat{} : walkers[i].lag * weight);
    }
    hang_loose_feet(settings, pose, false);
  }

  static bool is_valid(const Settings& settings, const State& state, const NodePass& pass) {
    bool valid = std::isfinite(state.altitude) && std::isfinite(state.climb_rate);
    for (const Ground& ground : grounds_of(settings, pass))
      valid = valid && ground.height.is_valid() && ground.lean_x.is_valid() && ground.lean_z.is_valid();
    for (const StairFoot& walker : stair_feet_of(settings, pass)) valid = valid && walker.is_valid();
    return valid && (!settings.has_probes || stairs_of(settings, pass).pelvis.is_valid());
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    const std::span<const Ground> grounds = grounds_of(settings, pass);
    const std::span<const StairFoot> walkers = stair_feet_of(settings, pass);
    for (std::size_t i = 0; i < grounds.size(); ++i) {
      const Vec3 ankle = shown_at(pass, settings.feet[i].leg.end);
      const float height = grounds[i].height.smoothed.value;
      settings.feet[i].leg.show(pass, static_cast<int>(i));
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
