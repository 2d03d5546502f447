#include "graph/feet/stair_foot.hpp"

namespace lissom {
namespace {

// These are in lengths from the ankle to the ball.
constexpr float tip_past_ball = 0.55F, heel_behind_ball = 1.35F;

// These are in legs, and legs a second.
constexpr float tallest_stair = 0.25F;
constexpr float standing_speed = 0.25F;
constexpr float slowest_climb = 1.5F;
constexpr float longest_lag = 0.25F;

constexpr float shortest_swing = 0.12F, longest_swing = 2;
/// How many seconds ahead a foot looks when its last step does not say where it will land.
constexpr float blind_lookahead = 0.15F;

}  // namespace

void Sole::prepare(const Limb& limb, CompactIndex toe, const Skeleton& skeleton) {
  const auto at = [&](CompactIndex bone) { return column(rest_matrix(skeleton, bone), 3); };
  const Vec3 ankle = at(limb.end);
  const float leg = length(at(limb.root) - at(limb.joint)) + length(at(limb.joint) - ankle);
  const Vec3 to_toe = toe ? (at(toe) - ankle) * Vec3{1, 0, 1} : Vec3{};
  const bool points = length(to_toe) > 0.03F * leg;
  const Vec3 heading = points ? normalized(to_toe) : skeleton.forward();
  foot_length = points ? length(to_toe) : math::clamp(1.6F * ankle.y, 0.03F * leg, 0.16F * leg);
  const float lowest = toe ? math::min(at(toe).y, ankle.y) : ankle.y;
  const float floor = lowest - math::clamp(lowest, 0.0F, leg / 4);
  const Vec3 on_floor = at_height(flat(ankle + heading * foot_length), floor);

  front_bone = toe ? toe : limb.end;
  const Matrix to_foot = inverse(rest_matrix(skeleton, limb.end));
  ball = transform_point(to_foot, toe && points ? at(toe) : on_floor);
  heel = transform_point(to_foot, on_floor - heading * (heel_behind_ball * foot_length));
  side = transform_vector(to_foot, cross({0, 1, 0}, heading));
  tip = transform_point(inverse(rest_matrix(skeleton, front_bone)),
                        on_floor + heading * (tip_past_ball * foot_length));
}

Footprint Sole::in(const Limb& limb, const PosePass& pass) const {
  const Matrix foot = pass.model(limb.end);
  const Vec3 hip = column(pass.model(limb.root), 3), knee = column(pass.model(limb.joint), 3);
  // The axis across the foot stays level however steeply the foot points.
  const Vec3 across_foot = transform_vector(foot, side);
  Footprint print{.hip = hip, .ankle = column(foot, 3), .ball = flat(transform_point(foot, ball))};
  print.heading = flat(normalized(cross(across_foot, {0, 1, 0}), pass.skeleton().forward()));
  const Flat along = print.heading * (foot_length * length(across_foot));
  print.heel = print.ball - along * heel_behind_ball;
  print.tip = print.ball + along * tip_past_ball;
  print.lift = math::max(
      0.0F, math::min(transform_point(foot, heel).y, transform_point(pass.model(front_bone), tip).y));
  print.leg = length(knee - hip) + length(print.ankle - knee);
  const float numbers[] = {hip.x, hip.y, hip.z, print.heel.x, print.heel.z, print.lift, print.leg};
  for (const float number : numbers) {
    if (!(std::fabs(number) < 1e5F)) return {};
  }
  return print;
}

void StairFoot::start(const Footprint& print) {
  *this = {{print.heel, print.tip, print.tip}, flat(print.ankle), print.ball};
}

StairFoot::Goals StairFoot::read(const Footprint& print, const ProbedGround& found, const GroundStep& ground,
                                 float dt) {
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
  if (dt > 0) swung = stands ? 0 : math::min(swung + dt, longest_swing);

  // Each height is carried along the slope to under the ankle.
  const auto height = [&](Probe probe) {
    return found.heights[probe] - dot(found.slope, ground.point(probes[probe]) - ankle);
  };
  const float under = math::max(height(heel_probe), height(toe_probe));
  Goals goals{under, under - print.lift, under};
  if (swung == 0 || !found.has_landing) return goals;
  // A foot goes up a stair before it gets there, and the pelvis goes down before the foot does.
  const float stair = tallest_stair * print.leg;
  goals.foot += math::clamp(height(landing_probe) - under, 0.0F, stair);
  goals.support += math::clamp(found.heights[landing_probe] - under, -stair, stair);
  return goals;
}

void StairFoot::climb(Smoothed& height, float least, const Footprint& print, float dt) {
  const float way = length(move), missing = least - height.value;
  if (missing > 0 && (swung > 0 || lag != Flat{})) {
    // It goes up the riser as fast as it would have gone on.
    const float rise = math::max(way, slowest_climb * print.leg * dt);
    if (missing > rise && length(lag - move) < longest_lag * print.leg) {
      height.value += rise;
      lag = lag - move;
      return;
    }
    height.value = least;
  }
  lag = dot(lag, lag) < 1e-8F * print.leg * print.leg ? Flat{} : lag * (0.04F / (0.04F + dt));
}

void StairFoot::aim_probes(const Footprint& print, const GroundStep& ground, float dt) {
  // The two probes span the foot both where it is and where it will be.
  const float onward = dot(move, print.heading);
  probes[heel_probe] = print.heel + move - print.heading * math::max(onward, 0.0F);
  probes[toe_probe] = print.tip + move - print.heading * math::min(onward, 0.0F);
  if (!(dt > 0)) return;

  // It will land where it did last time, on a body that has gone on for the rest of the step.
  Flat ahead = swung > 0 ? move * (blind_lookahead / math::max(dt, blind_lookahead / 100)) : Flat{};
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
  return true;
}

}  // namespace lissom
