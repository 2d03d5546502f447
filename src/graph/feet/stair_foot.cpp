#include "graph/feet/stair_foot.hpp"

namespace lissom {
namespace {

// The least that a sole reaches, in lengths from the ankle to the ball. A shoe's mesh may reach further.
constexpr float tip_past_ball = 0.55F, heel_behind_ball = 1.35F;
// In the same lengths, how far a flat foot's ball is under its ankle, and above its sole.
constexpr float usual_slope = 0.5F, toe_above_sole = 0.1F;

// These are in legs, and legs a second.
constexpr float tallest_stair = 0.25F;
constexpr float standing_speed = 0.25F;
constexpr float darting = 0.05F;        ///< A foot that sets off by this much in one pose passes its probes.
constexpr float deepest_joint = 0.15F;  ///< The most that a foot is raised to get a joint out of the floor.

/// In metres. A short leg meets the same stairs as a long one.
constexpr float usual_stair = 0.2F;

/// In stairs a second.
constexpr float slowest_climb = 6;
/// How far the pelvis may raise a swinging foot, for each metre that its animation lifts it above a
/// walk's height, which is in legs.
constexpr float give_by_lift = 2, walking_lift = 0.08F;

constexpr float shortest_swing = 0.12F, longest_swing = 2;
/// How many seconds ahead a foot looks when its last step does not say where it will land.
constexpr float blind_lookahead = 0.15F;

float stair_for(const Footprint& print) { return math::max(tallest_stair * print.leg, usual_stair); }

/// How far the skin of a foot and its toes reaches from `from` in a unit direction, at rest; at least 0.
float reach_of_shoe(const Skeleton& skeleton, CompactIndex ankle, Vec3 from, Vec3 direction) {
  float furthest = 0;
  for (std::size_t i = ankle.value; i < skeleton.bone_count(); ++i) {
    const CompactIndex bone(i);
    const Bounds& box = skeleton.bones()[skeleton.bone(bone).value].bounds;
    if (box.empty() || (bone != ankle && !is_above(skeleton, ankle, bone))) continue;
    // A shoe does not fill the corners of a box that is tilted, so this takes the ellipsoid inside the box.
    const Matrix& rest = rest_matrix(skeleton, bone);
    const Vec3 along{dot(column(rest, 0), direction), dot(column(rest, 1), direction),
                     dot(column(rest, 2), direction)};
    const float middle = dot(transform_point(rest, lerp(box.min, box.max, 0.5F)) - from, direction);
    furthest = math::max(furthest, middle + length((box.max - box.min) * along) / 2);
  }
  return furthest;
}

}  // namespace

void Sole::prepare(const Limb& limb, CompactIndex toe, const Skeleton& skeleton) {
  const auto at = [&](CompactIndex bone) { return column(rest_matrix(skeleton, bone), 3); };
  const Vec3 ankle = at(limb.end);
  const float leg = length(at(limb.root) - at(limb.joint)) + length(at(limb.joint) - ankle);
  const float lowest = toe ? math::min(at(toe).y, ankle.y) : ankle.y;
  Vec3 to_toe = toe ? at(toe) - ankle : Vec3{}, up{0, 1, 0};
  float depth = ankle.y - lowest + math::clamp(lowest, 0.0F, leg / 4);
  // A rest pose in mid-stride may point a lifted foot anywhere, even backwards. Flat, it would slope as
  // usual.
  if (lowest > leg / 8 && length(to_toe) > 0.03F * leg) {
    const Vec3 top = normalized(cross(to_toe, cross(up, skeleton.forward())), up);
    up = normalized(top - normalized(to_toe) * usual_slope);
    depth = (usual_slope + toe_above_sole) * length(to_toe);
  }
  to_toe = across(to_toe, up);
  const bool points = length(to_toe) > 0.03F * leg;
  const Vec3 heading = points ? normalized(to_toe) : skeleton.forward();
  const float foot_length = points ? length(to_toe) : math::clamp(1.6F * ankle.y, 0.03F * leg, 0.16F * leg);
  const Vec3 on_floor = ankle + heading * foot_length - up * depth;

  const auto reach = [&](Vec3 direction, float least) {
    return math::max(math::min(reach_of_shoe(skeleton, limb.end, on_floor, direction), leg),
                     least * foot_length);
  };
  ahead = reach(heading, tip_past_ball);
  behind = reach(-heading, heel_behind_ball);

  front_bone = toe ? toe : limb.end;
  const Matrix to_foot = inverse(rest_matrix(skeleton, limb.end));
  ball = transform_point(to_foot, toe && points ? at(toe) : on_floor);
  heel = transform_point(to_foot, on_floor - heading * behind);
  side = transform_vector(to_foot, cross(up, heading));
  tip = transform_point(inverse(rest_matrix(skeleton, front_bone)), on_floor + heading * ahead);
}

Footprint Sole::in(const Limb& limb, const PosePass& pass) const {
  const Matrix foot = pass.model(limb.end);
  const Vec3 hip = column(pass.model(limb.root), 3), knee = column(pass.model(limb.joint), 3);
  // The axis across the foot stays level however steeply the foot points.
  const Vec3 across_foot = transform_vector(foot, side);
  Footprint print{.hip = hip, .ankle = column(foot, 3), .ball = flat(transform_point(foot, ball))};
  print.heading = flat(normalized(cross(across_foot, {0, 1, 0}), pass.skeleton().forward()));
  const Flat along = print.heading * length(across_foot);
  print.heel = print.ball - along * behind;
  print.tip = print.ball + along * ahead;
  const Matrix front = pass.model(front_bone);
  print.leg = length(knee - hip) + length(print.ankle - knee);
  // The sole is only an estimate, so it is not taken out of the floor as the joints are.
  const float sole = math::min(transform_point(foot, heel).y, transform_point(front, tip).y);
  const float joints = math::min(print.ankle.y, column(front, 3).y);
  print.lift = math::min(math::max(sole, 0.0F), math::max(joints, -deepest_joint * print.leg));
  const float numbers[] = {hip.x, hip.y, hip.z, print.heel.x, print.heel.z, print.lift, print.leg};
  for (const float number : numbers) {
    if (!(std::fabs(number) < 1e5F)) return {};
  }
  return print;
}

void StairFoot::start(const Footprint& print) {
  *this = {{print.heel, print.tip, print.tip}, flat(print.ankle), print.ball};
}

StairFoot::Goals StairFoot::read(const Footprint& print, Flat slope, bool has_landing,
                                 const GroundStep& ground, float dt) {
  const Flat ankle_move = flat(print.ankle) - ground.point(ankle);
  move = print.ball - ground.point(ball);
  ankle = flat(print.ankle);
  ball = print.ball;
  // A standing foot may roll on its heel or on its ball.
  const bool stands = math::min(length(move), length(ankle_move)) <=
                      standing_speed * print.leg * dt + 0.25F * length(ground.origin);
  if (dt > 0 && stands && swung >= shortest_swing) {
    swing = swung < longest_swing ? swung : 0;
    landed = ball;
  }
  const bool darts_off = swung == 0 && length(move) > darting * print.leg;
  if (dt > 0) swung = stands ? 0 : math::min(swung + dt, longest_swing);

  // Each height is carried along the slope to under the ankle.
  const auto height = [&](Probe probe) {
    return heights[probe] - dot(slope, ground.point(probes[probe]) - ankle);
  };
  const float under = math::max(height(heel_probe), height(toe_probe));
  Goals goals{under, under - print.lift, under};
  if (swung == 0 || !has_landing) return goals;
  // A foot goes up a stair before it gets there, and the pelvis goes down before the foot does.
  const float stair = stair_for(print);
  goals.foot += math::clamp(height(landing_probe) - under, 0.0F, stair);
  // It has left the ground that its heel and toe were probed for.
  if (darts_off) goals.least = goals.foot - print.lift;
  goals.support += math::clamp(heights[landing_probe] - under, -stair, stair);
  // A foot that is high in the air does not pull the body under the character's own level.
  goals.support += math::clamp(-goals.support, 0.0F, give(print));
  return goals;
}

void StairFoot::climb(Smoothed& height, float least, const Footprint& print, float dt) {
  const float way = length(move), missing = least - height.value;
  // It goes up the riser as fast as it would have gone on. A standing foot skips only the tail of its
  // smoothing.
  const float rise = math::max(way, slowest_climb * stair_for(print) * dt) - math::min(print.lift, 0.0F);
  if (missing > 0 && (swung > 0 || lag != Flat{} || missing < rise)) {
    if (missing > rise && length(lag - move) < stair_for(print)) {
      height.value += rise;
      lag = lag - move;
      return;
    }
    height.value = least;
  }
  lag = dot(lag, lag) < 1e-8F * print.leg * print.leg ? Flat{} : lag * (0.04F / (0.04F + dt));
}

void StairFoot::aim_probes(const Footprint& print, const GroundStep& ground, float dt, bool is_interpolated) {
  // The two probes span the foot both where it is and where it will be. Between interpolated poses it cuts
  // corners, so it has to clear a step a pose sooner.
  const Flat way = move * (is_interpolated ? 2.0F : 1.0F);
  const float onward = dot(way, print.heading);
  probes[heel_probe] = print.heel + way - print.heading * math::max(onward, 0.0F);
  probes[toe_probe] = print.tip + way - print.heading * math::min(onward, 0.0F);
  if (!(dt > 0)) return;

  // It will land where it did last time, on a body that has gone on for the rest of the step. A standing foot
  // looks as far as it might go in one pose.
  Flat ahead =
      swung > 0 ? move * (blind_lookahead / math::max(dt, blind_lookahead / 100)) : ground.origin * -1;
  if (const float left = swing - swung; swung > 0 && left > -blind_lookahead) {
    const Flat landing = landed - ground.origin * (math::max(left, 0.0F) / math::max(dt, 1e-4F));
    const Flat to_go = (landing - ball) * math::saturate(left / 0.1F);
    if (swing > 0 && dot(to_go, move) >= 0) ahead = to_go;
  }
  const float distance = length(ahead), furthest = 4 * print.leg;
  if (distance > furthest) ahead = ahead * (furthest / distance);
  // The end of the foot that leads is the one that meets a riser.
  probes[landing_probe] = (dot(ahead, print.heading) < 0 ? print.heel : print.tip) + ahead;
}

float StairFoot::give(const Footprint& print) const {
  return swung > 0 ? give_by_lift * math::max(print.lift - walking_lift * print.leg, 0.0F) : 0;
}

float StairFoot::slack(const Footprint& print) const {
  const Vec3 reach = print.ankle - print.hip;
  const float longest = math::max(length(reach), 0.99F * print.leg);
  const Flat out = flat(reach) + lag;
  return math::max(std::sqrt(math::max(longest * longest - dot(out, out), 0.0F)) + reach.y, 0.0F);
}

bool StairFoot::is_valid() const {
  for (const Flat place :
       {probes[0], probes[1], probes[2], ankle, ball, move, lag, landed, Flat{swung, swing}}) {
    const float numbers[] = {place.x, place.z};
    if (!are_bounded(numbers)) return false;
  }
  return are_bounded(heights);
}

}  // namespace lissom
