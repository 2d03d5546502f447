// A character's movement and clock, as the simulation feels them.
#include <bit>
#include <cstring>

#include "base/hash.hpp"
#include "dynamics/data.hpp"

namespace lissom::dynamics {
namespace {

/// NaN and infinities give the fallback.
float bounded(float value, float low, float high, float fallback) {
  return std::isfinite(value) ? math::clamp(value, low, high) : fallback;
}

LISSOM_INLINE Vec3 no_longer_than(Vec3 v, float most) {
  const float square = dot(v, v);
  return square > most * most ? v * (most / std::sqrt(square)) : v;
}

Vec3 bounded(Vec3 v, float most, Vec3 fallback = {}) {
  return dot(v, v) < 1e30F ? no_longer_than(v, most) : fallback;
}

bool is_unit(Quat q) { return std::fabs(dot(q, q) - 1) < 0.01F; }
Quat unit_or_none(Quat q) {
  if (std::fabs(dot(q, q) - 1) < 1e-6F) return q;
  return dot(q, q) < 1e30F ? normalized(q) : Quat{};
}
bool is_usable(const WorldPoint& p) { return std::fabs(p.x) + std::fabs(p.y) + std::fabs(p.z) < 1e15; }

bool makes_sense(const Motion& motion, const DynamicsData& data) {
  return motion.started == 1 && is_usable(motion.position) && is_unit(motion.rotation) &&
         is_unit(motion.heading) && dot(motion.velocity, motion.velocity) < 1e9F &&
         dot(motion.turn_rate, motion.turn_rate) < 1e9F && motion.fraction >= 0 && motion.fraction < 1 &&
         motion.gust_clock < gust_period_steps(data);
}

/// Four times the tangent of a quarter of the angle is near the angle, and needs no trigonometry either way.
Vec3 to_turn(Quat q) { return Vec3{q.x, q.y, q.z} * (q.w < 0 ? -4 / (1 - q.w) : 4 / (1 + q.w)); }
Quat from_turn(Vec3 turn) { return {turn.x * 0.5F, turn.y * 0.5F, turn.z * 0.5F, 1 - dot(turn, turn) / 16}; }

struct Place {
  WorldPoint position;
  Quat rotation;
};

/// The model's place in a space.
Place place_in(const Space& space, const Place& in_world, const Placement<float>* places) {
  if (space.kind == DynamicsSpace::world) return in_world;
  if (space.kind == DynamicsSpace::model) return {};
  const auto [x, y, z, w] = places[space.place].rotation;
  const Quat inverse{-x, -y, -z, w};
  const Vec3 origin = -rotate(inverse, vec3_of(places[space.place].position));
  return {{origin.x, origin.y, origin.z}, inverse};
}

/// From the axes in which the model faces `facing` to the simulation's. They are the same until it turns.
LISSOM_INLINE Vec3 as_felt(Quat heading, Quat facing, Vec3 v) {
  return heading == facing ? v : rotate(heading * conjugate(facing), v);
}

/// Sets the velocity and turn rate from the movement since the last tick, unless it was a jump.
bool measure(Motion& motion, const Place& place, const DynamicsTuning& tuning, float dt,
             float teleport_distance) {
  const Vec3 moved{static_cast<float>(place.position.x - motion.position.x),
                   static_cast<float>(place.position.y - motion.position.y),
                   static_cast<float>(place.position.z - motion.position.z)};
  if (!(dot(moved, moved) <= teleport_distance * teleport_distance)) return false;
  const float per_second = tuning.movement_scale / dt;

  motion.turn_rate = {};
  if (place.rotation != motion.rotation) {
    const Vec3 turn = to_turn(conjugate(motion.rotation) * place.rotation);
    motion.turn_rate = no_longer_than(turn * (per_second * tuning.turn_scale), tuning.max_turn_rate);
  }
  const Vec3 wanted =
      no_longer_than(as_felt(motion.heading, motion.rotation, moved * per_second), tuning.max_speed);
  const Vec3 change = wanted - motion.velocity;
  const float most = tuning.max_acceleration * dt;
  const bool capped = motion.awaits_velocity == 0 && dot(change, change) > most * most;
  motion.velocity = capped ? motion.velocity + no_longer_than(change, most) : wanted;
  return true;
}

/// Takes the whole steps out of `dt`, and returns the seconds that are not dropped.
float count_steps(Motion& motion, float dt, const DynamicsData& data, Tick<float>& tick) {
  const float wanted = dt * data.rate, most = static_cast<float>(data.max_steps);
  const float due = motion.fraction + math::min(wanted, most);
  // A tick that is a whole number of steps but for rounding stays in phase with them.
  tick.steps = math::min(static_cast<float>(static_cast<int>(due + 1e-5F)), most);
  motion.fraction = due - tick.steps < 1e-5F ? 0 : math::min(due - tick.steps, 0.99999F);
  return wanted > most ? most * data.step : dt;
}

void set_wind(const DynamicsFrame& frame, const DynamicsTuning& tuning, const Motion& motion, Quat facing,
              const DynamicsData& data, Tick<float>& tick) {
  // The drag grows with the wind, so that still air leaves the damping as it was set.
  constexpr float drag_per_metre = 0.3F;
  const Vec3 wind = bounded(frame.wind, 1e3F);
  const float speed = length(wind);
  const Vec3 aside = normalized(cross(wind, {0, 1, 0}), {1, 0, 0}) * (speed * 0.5F);
  tick.wind = record_of(as_felt(motion.heading, facing, wind * data.step));
  tick.crosswind = record_of(as_felt(motion.heading, facing, aside * data.step));
  tick.wind_drag = drag_per_metre * speed * data.step * tuning.wind_scale;
  tick.gust = tuning.gust;
  tick.gust_clock =
      static_cast<float>((motion.gust_clock + hash_mix(0, frame.seed)) % gust_period_steps(data));
}

std::uint32_t mixed(std::uint32_t hash, float value) {
  return std::rotl(hash, 5) * 0x9E3779B1U + (std::isfinite(value) ? std::bit_cast<std::uint32_t>(value) : 1);
}
std::uint32_t mixed(std::uint32_t hash, Vec3 v) { return mixed(hash, v.x + 0.73F * v.y + 0.41F * v.z); }

}  // namespace

float kept_in_step(float damping, float step) noexcept {
  return damping < 1 ? static_cast<float>(math::exp(step * math::log(1.0 - damping))) : 0;
}

float TickMaker::kept(Kept& last, float damping) const noexcept {
  damping = bounded(damping, 0, 1, DynamicsTuning().linear_damping);
  if (damping != last.damping) last = {damping, kept_in_step(damping, data_.step)};
  return last.kept;
}

void TickMaker::tune(const DynamicsTuning& tuning) noexcept {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same bits are what is asked for
  if (given_ != nullptr && std::memcmp(given_, &tuning, sizeof tuning) == 0) return;
  given_ = &tuning;
  constexpr DynamicsTuning usual;
  const float square = data_.step * data_.step;
  const Vec3 gravity =
      bounded(tuning.gravity, 1e4F, usual.gravity) * bounded(tuning.gravity_scale, -1e3F, 1e3F, 1);
  safe_.values = {
      .weight = bounded(tuning.weight, 0, 1, 1),
      .gravity = no_longer_than(gravity, 1e4F) * square,
      .force = bounded(tuning.force, 1e4F) * square,
      .wind_scale = bounded(tuning.wind_scale, 0, 1e3F, 1),
      .gust = bounded(tuning.gust, 0, 10, usual.gust),
      .movement_scale = bounded(tuning.movement_scale, 0, 100, 1),
      .turn_scale = bounded(tuning.turn_scale, 0, 100, 1),
      .max_speed = bounded(tuning.max_speed, 0, usual.max_speed, usual.max_speed),
      .max_acceleration = bounded(tuning.max_acceleration, 0, usual.max_acceleration, usual.max_acceleration),
      .max_turn_rate = bounded(tuning.max_turn_rate, 0, usual.max_turn_rate, usual.max_turn_rate),
      .space = math::min<std::uint32_t>(tuning.space, data_.spaces.size() - 1)};
  safe_.keep_linear = kept(linear_, tuning.linear_damping);
  safe_.keep_angular = kept(angular_, tuning.angular_damping);
}

void TickMaker::make(const DynamicsJob& job, const Placement<float>* places, Tick<float>& tick) noexcept {
  const DynamicsFrame& frame = *job.frame;
  tune(frame.tuning);
  const DynamicsTuning& tuning = safe_.values;
  Motion& motion = *reinterpret_cast<Motion*>(job.state.data());
  const bool started = makes_sense(motion, data_);
  const float dt = frame.dt > 1e-9F ? bounded(frame.dt, 0, 1e6F, 0) : 0;

  const Quat facing = unit_or_none(frame.transform.rotation);
  const std::uint32_t space = tuning.space;
  const bool in_world = data_.spaces[space].kind == DynamicsSpace::world;
  Place place = place_in(data_.spaces[space], {frame.transform.position, facing}, places);
  const bool lost = !is_usable(place.position) || !is_unit(place.rotation);
  if (lost) place = started ? Place{motion.position, motion.rotation} : Place{};

  tick.travel = tick.boost = tick.force = tick.wind = tick.crosswind = {};
  tick.wind_drag = tick.gust = tick.gust_clock = tick.steps = tick.seconds = tick.disturbed = 0;
  tick.unused[0] = tick.unused[1] = 0;
  tick.reset = !started || frame.reset ? 1 : 0;
  tick.warm_up = !started && !frame.reset ? 1 : 0;
  bool jumped = lost || (in_world && (frame.teleport || !is_usable(frame.shift)));
  if (!started) {
    motion = {place.position, place.rotation, place.rotation, {}, {}, 0, 1, 1, space, 0, 0};
  } else if (in_world && !jumped) {
    const WorldPoint last = motion.position;
    motion.position = {last.x + frame.shift.x, last.y + frame.shift.y, last.z + frame.shift.z};
  }

  tick.resume = frame.resume ? 1 : 0;
  const bool restarts = !started || frame.reset || frame.resume, afresh = restarts || space != motion.space;
  jumped = jumped || afresh;

  if (started && dt > 0) {
    const Vec3 before = motion.velocity;
    static constexpr DynamicsTuning unscaled;
    if (!jumped && measure(motion, place, in_world ? tuning : unscaled, dt, data_.teleport_distance)) {
      if (motion.awaits_velocity != 0) tick.boost = record_of((motion.velocity - before) * data_.step);
      motion.awaits_velocity = 0;
    }
    tick.seconds = count_steps(motion, dt, data_, tick);
    tick.travel = record_of(motion.velocity * tick.seconds);
    if (motion.turn_rate != Vec3{}) {
      motion.heading = normalized(motion.heading * from_turn(motion.turn_rate * tick.seconds));
    }
  }
  // Bodies start at rest on the model in the world, and at rest in any other space.
  if (afresh) motion.awaits_velocity = in_world || !restarts ? 1 : 0;
  if (dt > 0 || jumped) {
    motion.position = place.position;
    motion.rotation = place.rotation;
    motion.space = space;
  }

  const Vec3 gravity = as_felt(motion.heading, facing, tuning.gravity);
  tick.gravity = record_of(gravity);
  if (tuning.force != Vec3{}) tick.force = record_of(as_felt(motion.heading, facing, tuning.force));
  std::uint32_t hash = mixed(mixed(0, tuning.force), gravity);
  if (frame.wind != Vec3{}) {
    set_wind(frame, tuning, motion, facing, data_, tick);
    hash = mixed(mixed(hash, vec3_of(tick.wind)), tick.wind_drag);
  }
  tick.heading = record_of(motion.heading);
  tick.pace = record_of(in_world ? motion.velocity * data_.step : Vec3{});
  tick.keep_linear = safe_.keep_linear;
  tick.keep_angular = safe_.keep_angular;
  tick.fraction = motion.fraction;
  tick.weight = tuning.weight;

  if (tick.seconds > 0) {
    for (const float parameter : frame.dials) hash = mixed(hash, parameter);
    tick.disturbed = hash != motion.tuning || tick.wind_drag * tick.gust > 0 ? 1 : 0;
    motion.tuning = hash;
    motion.gust_clock += static_cast<std::uint32_t>(tick.steps);
    if (motion.gust_clock >= gust_period_steps(data_)) motion.gust_clock -= gust_period_steps(data_);
  }
}

}  // namespace lissom::dynamics
