#include "graph/feet/ground_following.hpp"

#include "graph/state/tick.hpp"

namespace lissom {
namespace {

float height_in_model(const PlacementRules& rules, const Expression& given, const PosePass& pass) {
  const float height = pass.get(given);
  if (rules.space.kind == Space::Kind::model) return height;
  const WorldTransform& transform = pass.surroundings().transform;
  return static_cast<float>(height - transform.position.y) * reciprocal(transform.scale).y;
}

float within_limits(const PlacementRules& rules, float height) {
  return math::clamp(height, -rules.max_drop, rules.max_rise);
}

/// Returns the slope that it is given, as the rise along X and Z.
Flat follow_slope(const PlacementRules& rules, const PlacedFoot& foot, FootGround& ground,
                  const PosePass& pass, float smoothing) {
  Vec3 normal = pass.get(foot.normal);
  if (rules.space.kind == Space::Kind::world) {
    const WorldTransform& transform = pass.surroundings().transform;
    normal = rotate(conjugate(transform.rotation), normal) * transform.scale;
  }
  normal = normalized(normal);
  normal = is_finite(normal) ? rules.tilt.clamp(normal, upward) : upward;
  const Flat slope = flat(normal) * (-1 / math::max(normal.y, 0.1F));
  const float weight = pass.get_weight(foot.weight);
  ground.lean_x.follow(-slope.x * weight, smoothing, pass.dt());
  ground.lean_z.follow(-slope.z * weight, smoothing, pass.dt());
  return slope;
}

}  // namespace

float follow_ground(const PlacementRules& rules, const PosePass& pass, Climb climb, float smoothing) {
  const std::span<FootGround> grounds = rules.grounds(pass);
  float ridden = climb.whole;
  for (std::size_t i = 0; i < grounds.size(); ++i) {
    const PlacedFoot& foot = rules.feet[i];
    const float height = within_limits(rules, height_in_model(rules, foot.height, pass));
    ridden = part_within(
        ridden, grounds[i].height.follow(height * pass.get_weight(foot.weight), climb, smoothing, pass.dt()));
    follow_slope(rules, foot, grounds[i], pass, smoothing);
  }
  return ridden;
}

float follow_stairs(const PlacementRules& rules, const PosePass& pass, Climb climb, bool jumps) {
  StairBody& stairs = rules.stairs(pass);
  GroundStep step = rules.platform.step(stairs.transform, pass);
  // After a jump the heights are of another place. Those of the next pose are then taken at once.
  if (jumps || step.is_jump) {
    stairs.poses = 0;
    step = {};
  }
  // The game has also cast at the old place if it has shifted the character far, but the last heights still
  // hold.
  const double* shift = pass.surroundings().shift;
  const bool is_shifted = std::fabs(shift[0]) + std::fabs(shift[2]) > rules.leg_length / 2;
  // An interpolated pose is shown late. By then the character has gone on, and not only by its root motion.
  const Tick& tick = tick_of(pass);
  const float late = tick.foothold != nullptr ? tick.foothold->lateness : 0;
  stairs.lead =
      late > 0 && stairs.poses > 0 ? step.origin * -late - flat(tick.held_back->translation) : Flat{};
  // Smoothing by time alone would leave a runner's body several stairs behind, so a distance bounds it.
  const float dt = pass.dt(), smoothing = stairs.poses < 2 ? 0 : rules.smoothing;
  const float size = math::max(rules.leg_length, 0.4F);
  const float passing = size * math::max(dt, 1e-6F) / math::max(length(step.origin), 1e-12F);
  float support = largest_value, highest = largest_value, needed = -largest_value, lowest = -largest_value;
  float slacks[max_placed_feet], ridden = climb.whole;
  for (std::size_t i = 0; i < rules.feet.size(); ++i) {
    const PlacedFoot& foot = rules.feet[i];
    FootGround& ground = rules.grounds(pass)[i];
    StairFoot& walker = rules.stair_feet(pass)[i];
    const Footprint print = foot.sole.in(foot.limb, pass);
    if (stairs.poses == 0) walker.start(print);
    const Expression* given[] = {&foot.height, &foot.toe_height, &foot.landing_height};
    for (std::size_t probe = 0; probe < probe_count; ++probe) {
      float& probed = walker.heights[probe];
      probed = math::clamp(is_shifted ? probed - climb.whole : height_in_model(rules, *given[probe], pass),
                           -1e6F, 1e6F);
    }
    const Flat slope = follow_slope(rules, foot, ground, pass, smoothing);
    const StairFoot::Goals goals = walker.read(print, slope, foot.has_landing_height, step, dt);
    const float weight = stairs.poses == 0 ? 0 : pass.get_weight(foot.weight);
    ridden = part_within(ridden, ground.height.follow(within_limits(rules, goals.foot) * weight, climb,
                                                      math::min(smoothing, 0.35F * passing), dt));
    const float least = weight > 0 ? within_limits(rules, goals.least) * weight : -largest_value;
    walker.climb(ground.height.smoothed, least, print, dt);
    walker.aim_probes(print, step, dt, late > 0);
    support = math::min(support, within_limits(rules, goals.support) * weight - foot.dip(ground.normal(1)));
    const float height = ground.height.smoothed.value;
    slacks[i] = walker.slack(print);
    highest = math::min(highest, height + slacks[i] + walker.give(print));
    const Vec3 reach = print.ankle - print.hip + at_height(walker.lag, 0);
    const float room = foot.headroom(reach);
    lowest = math::max(lowest, height - math::max(print.lift, 0.0F) - room);
    // A swinging foot has least room as it passes under its hip.
    const bool nears = walker.swung > 0 && dot(walker.move, flat(reach)) < 0;
    needed =
        math::max(needed, ground.height.goal - print.lift - (nears ? foot.headroom(reach * upward) : room));
  }
  // The body is heavier than a foot. It leaves a planted foot behind only to get another onto its step.
  const float heavier = math::min(3 * size, 2.5F);
  stairs.pelvis.follow(math::max(support, needed), climb, math::min(heavier * smoothing, 0.5F * passing), dt);
  float& pelvis = stairs.pelvis.smoothed.value;
  // A runner's foot that cannot reach its stair in time stays above it, sooner than jerk the body down.
  const float jerk = stairs.poses < 2 ? largest_value : 1.0F * dt + 0.3F * length(step.origin);
  pelvis = math::max(math::clamp(highest, pelvis - jerk, pelvis), lowest);
  for (std::size_t i = 0; i < rules.feet.size(); ++i) {
    float& height = rules.grounds(pass)[i].height.smoothed.value;
    height = math::max(height, pelvis - slacks[i]);
  }
  stairs.poses = math::min(stairs.poses + 1, 2U);
  return ridden;
}

void publish_probes(const PlacementRules& rules, PosePass& pass) {
  const StairBody& stairs = rules.stairs(pass);
  const WorldTransform& transform = stairs.transform;
  const Vec3 drift = pass.get(rules.platform.velocity) * pass.dt();
  const std::span<const StairFoot> walkers = rules.stair_feet(pass);
  for (std::size_t i = 0; i < walkers.size(); ++i) {
    for (std::size_t probe = 0; probe < probe_count; ++probe) {
      Flat place = walkers[i].probes[probe] + stairs.lead;
      if (rules.space.kind == Space::Kind::world) {
        const Vec3 out = rotate(transform.rotation, at_height(place, 0) * transform.scale) + drift;
        place = {static_cast<float>(transform.position.x + out.x),
                 static_cast<float>(transform.position.z + out.z)};
      }
      pass.set_output_curve(rules.feet[i].probes[probe][0], place.x);
      pass.set_output_curve(rules.feet[i].probes[probe][1], place.z);
    }
  }
}

}  // namespace lissom
