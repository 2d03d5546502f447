// The characters' movement and clocks as the simulation feels them, with a character in each lane.
#if defined(LISSOM_DYNAMICS_TICKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_TICKS_INL
#undef LISSOM_DYNAMICS_TICKS_INL
#else
#define LISSOM_DYNAMICS_TICKS_INL
#endif

#include <bit>
#include <cstring>

#include "dynamics/lanes/places-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// A DynamicsFrame, less its tuning. Flags are 0 or 1.
template <class T>
struct FrameRecord {
  Xyzw<T> facing;    ///< The model's rotation in the world,
  Xyzw<T> rotation;  ///< and in the simulation's space, if that is another.
  Xyz<T> moved;      ///< In that space, since the last tick.
  T dt;
  Xyz<T> wind;
  T gust_offset;
  T jumped, lost, reset, resume;
  T stride, changed, cut, fade_from;
};

inline constexpr FrameRecord<float> plain_frame{.rotation = {0, 0, 0, 1}, .stride = 1, .fade_from = none};

HWY_INLINE bool is_usable(const WorldPoint& p) {
  return std::fabs(p.x) + std::fabs(p.y) + std::fabs(p.z) < 1e15;
}

template <class Vector>
HWY_INLINE bool is_all_zeros(const Vector& v) {
  using Bits = hwy::MakeUnsigned<decltype(v.x)>;
  return (std::bit_cast<Bits>(v.x) | std::bit_cast<Bits>(v.y) | std::bit_cast<Bits>(v.z)) == 0;
}

/// The model's place in a space that is not the world.
inline HWY_NOINLINE WorldPoint place_in(const Space& space, const PlaceWork* bones, std::size_t lane,
                                        FrameRecord<float>& record) {
  if (space.kind == DynamicsSpace::model) return {};
  const auto bone = lane_of<Placement<float>>(bones[space.place].place, lane);
  const Quat inverse{-bone.rotation.x, -bone.rotation.y, -bone.rotation.z, bone.rotation.w};
  if (!(std::fabs(lissom::dot(inverse, inverse) - 1) < 0.01F)) return {INFINITY, 0, 0};
  record.rotation = record_of(inverse);
  const Vec3 origin = lissom::rotate(inverse, vec3_of(bone.position));
  return {-origin.x, -origin.y, -origin.z};
}

/// Does what needs doubles or integers, and so brings the header's position and hash up to date.
HWY_INLINE void read_frame(const DynamicsData& data, const DynamicsFrame& frame,
                           const TuningRecord<float>& tuning, const PlaceWork* bones, std::size_t lane,
                           StateHeader& header, FrameRecord<float>& record) {
  const bool ticks = frame.dt > 1e-9F && frame.dt < INFINITY;
  std::memcpy(&record.facing, &frame.transform.rotation, sizeof record.facing);
  std::memcpy(&record.wind, &frame.wind, sizeof record.wind);
  record.dt = ticks ? frame.dt : 0;
  WorldPoint position = frame.transform.position, last = header.position;
  bool jumped = false;
  if (tuning.in_world > 0) {
    jumped = frame.teleport;
    if (!is_all_zeros(frame.shift)) {
      jumped = jumped || !is_usable(frame.shift);
      if (!jumped) last = {last.x + frame.shift.x, last.y + frame.shift.y, last.z + frame.shift.z};
    }
  } else {
    position = place_in(data.spaces[static_cast<std::size_t>(tuning.space)], bones, lane, record);
  }
  if (is_usable(position)) {
    record.moved = {static_cast<float>(position.x - last.x), static_cast<float>(position.y - last.y),
                    static_cast<float>(position.z - last.z)};
    const bool follows = ticks || jumped || frame.reset || frame.resume || header.motion.phase == 0 ||
                         header.motion.space != tuning.space;
    header.position = follows ? position : last;
    const Vec3& scale = frame.transform.scale;
    if (const float size = scale.x + scale.y + scale.z;
        size != header.size && follows && std::isfinite(size)) {
      // A character that is suddenly scaled or mirrored keeps its bends.
      if (header.motion.phase != 0 && !(std::fabs(header.size - size) < 0.1F * std::fabs(size)))
        record.resume = 1;
      header.size = size;
    }
  } else {
    record.lost = 1;
  }
  if (jumped) record.jumped = 1;
  if (frame.reset) record.reset = 1;
  if (frame.resume) record.resume = 1;
  if (frame.cut) record.cut = 1;
  if (frame.fade_from) record.fade_from = frame.fade_from.value;
  if (frame.frames > 1) record.stride = math::min(static_cast<float>(frame.frames), data.most_stride);
  if (!is_all_zeros(frame.wind)) record.gust_offset = gust_offset(data, frame.seed);
  if (ticks && !frame.dials.empty()) {
    const std::uint32_t hash = hash_of_parameters(frame.dials);
    if (std::exchange(header.parameters, hash) != hash) record.changed = 1;
  }
}

/// NaN fails too.
HWY_INLINE Mask makes_sense(const Motion<V>& motion, const DynamicsData& data) {
  const auto within = [](V x, float low, float high)
                          HWY_ATTR { return hn::And(x >= all(low), x < all(high)); };
  const Mask started = within(motion.phase, awaiting_velocity, running + 0.5F);
  const Mask moves =
      hn::And(off_unit(motion.rotation) + off_unit(motion.heading) < all(0.01F),
              dot(motion.velocity, motion.velocity) + dot(motion.turn_rate, motion.turn_rate) < all(1e9F));
  const Mask counts =
      hn::And(hn::And(within(motion.fraction, 0, 1), within(motion.stride, 1, longest_stride + 1)),
              within(motion.gust_clock, 0, static_cast<float>(gust_period_steps(data))));
  return hn::And(started, hn::And(moves, counts));
}

/// Turns vectors from the axes in which the model faces `facing` to the simulation's. They are the same until
/// it turns.
class AsFelt {
 public:
  HWY_INLINE AsFelt(const Q& heading, const Q& facing)
      : turn_(over(heading, facing)), is_turned_(!every(taxicab(vec(turn_)) == zero())) {}
  HWY_INLINE V3 operator()(const V3& v) const { return is_turned_ ? rotate(turn_, v) : copy(v); }

 private:
  Q turn_;
  bool is_turned_;
};

/// Whether a turn in `dt` seconds is a snap: of over 30 degrees, at over four turns a second.
HWY_INLINE Mask is_snap(const Q& turn, V dt) {
  const V eighth_of_square = all(1) - hn::Abs(turn.w);  // Of the angle, near enough.
  return eighth_of_square > hn::Max(all(0.0341F), dt * dt * all(79));
}

/// Sets the velocity and the turn rate of the `measured` lanes from their movement since the last tick.
HWY_INLINE void measure(Motion<V>& motion, Mask measured, const FrameRecord<V>& frame, const Q& turn,
                        const TuningRecord<V>& tuning) {
  const V per_second = tuning.movement_scale / hn::Max(frame.dt, all(1e-9F));
  // Four times the tangent of a quarter of the angle is near the angle, and needs no trigonometry either way.
  const V3 rate = vec(turn) * (all(4) / (turn.w + sign(turn.w)) * per_second * tuning.turn_scale);
  motion.turn_rate = pick(measured, no_longer_than(rate, tuning.max_turn_rate), motion.turn_rate);

  const V3 wanted =
      no_longer_than(AsFelt(motion.heading, motion.rotation)(frame.moved * per_second), tuning.max_speed);
  const V3 change = wanted - motion.velocity;
  const V most = tuning.max_acceleration * frame.dt;
  const Mask capped = hn::And(motion.phase > all(awaiting_velocity), dot(change, change) > most * most);
  const V3 velocity =
      any(capped) ? pick(capped, motion.velocity + no_longer_than(change, most), wanted) : wanted;
  motion.velocity = pick(measured, velocity, motion.velocity);
}

/// Takes the whole steps out of `dt`, and sets the seconds that are not dropped.
HWY_INLINE void count_steps(const DynamicsData& data, Mask ticking, const FrameRecord<V>& frame,
                            Motion<V>& motion, Tick& tick) {
  tick.stride = pick(ticking, frame.stride, motion.stride);
  tick.stretch = tick.stride / motion.stride;
  motion.stride = tick.stride;
  const V wanted = frame.dt * all(data.rate) / tick.stride, most = all(static_cast<float>(data.max_steps));
  const V due = motion.fraction / tick.stretch + hn::Min(wanted, most);
  // A tick that is a whole number of steps but for rounding stays in phase with them.
  tick.steps = only(ticking, hn::Min(hn::Floor(due + all(1e-5F)), most));
  const V left = due - tick.steps;
  tick.fraction = motion.fraction =
      pick(ticking, only(left >= all(1e-5F), hn::Min(left, all(0.99999F))), motion.fraction);
  tick.seconds = only(ticking, pick(wanted > most, most * all(data.step) * tick.stride, frame.dt));
}

/// Sets the wind for a step of the definition's rate.
inline HWY_NOINLINE void set_wind(const DynamicsData& data, const FrameRecord<V>& frame,
                                  const TuningRecord<V>& tuning, const AsFelt& as_felt, Tick& tick) {
  // The drag grows with the wind, so that still air leaves the damping as it was set.
  constexpr float drag_per_metre = 0.3F;
  const V3 wind = no_longer_than(only(dot(frame.wind, frame.wind) < all(1e30F), frame.wind), all(1e3F));
  const V speed = hn::Sqrt(dot(wind, wind)) * all(data.step), level = wind.x * wind.x + wind.z * wind.z;
  const V3 aside =
      pick(level > all(1e-18F), V3{neg(wind.z), zero(), wind.x} * inverse_root(level), all(Vec3{1, 0, 0}));
  tick.wind = as_felt(wind * all(data.step));
  tick.crosswind = as_felt(aside * (speed * all(0.5F)));
  tick.wind_drag = all(drag_per_metre) * speed * tuning.wind_scale;
}

HWY_INLINE void set_forces(const DynamicsData& data, Mask ticking, const FrameRecord<V>& frame,
                           const TuningRecord<V>& tuning, Motion<V>& motion, Tick& tick) {
  const AsFelt as_felt(motion.heading, frame.facing);
  const V3 gravity = as_felt(tuning.gravity);
  const V3 force = any(taxicab(tuning.force) > zero()) ? as_felt(tuning.force) : zero3();
  tick.wind = zero3();
  tick.crosswind = zero3();
  tick.wind_drag = zero();
  if (!every(taxicab(frame.wind) == zero())) set_wind(data, frame, tuning, as_felt, tick);
  tick.gust = tuning.gust;
  tick.gust_clock = motion.gust_clock + frame.gust_offset;

  // This is taken before the stride scales anything, so that a change of stride wakes nothing.
  const V checksum = dot(gravity + force * all(0.87F) + tick.wind * all(0.013F), all(Vec3{1, 0.73F, 0.41F})) +
                     tick.wind_drag * all(0.021F);
  const Mask changed =
      hn::Or(hn::Not(checksum == motion.forces), is_set(frame.changed + tick.wind_drag * tick.gust));
  tick.disturbed = only(hn::And(ticking, changed), all(1));
  motion.forces = pick(ticking, checksum, motion.forces);

  const V square = tick.stride * tick.stride;
  tick.gravity = gravity * square;
  tick.force = force * square;
  tick.pull = tuning.pull * square;
  tick.wind = tick.wind * tick.stride;
  tick.crosswind = tick.crosswind * tick.stride;
  tick.wind_drag = tick.wind_drag * tick.stride;
  tick.keep_linear = power(tuning.keep_linear, tick.stride);
  tick.keep_angular = power(tuning.keep_angular, tick.stride);
  const V period = all(static_cast<float>(gust_period_steps(data))),
          clock = motion.gust_clock + tick.steps * tick.stride;
  motion.gust_clock = clock - period * hn::Floor(clock / period);
}

inline HWY_NOINLINE void advance_motion(const DynamicsData& data, FrameRecord<V>& frame,
                                        const TuningRecord<V>& tuning, Motion<V>& motion, Tick& tick) {
  const Mask in_world = is_set(tuning.in_world), lost = is_set(frame.lost),
             started = makes_sense(motion, data);
  const V length = dot(frame.facing, frame.facing);
  frame.facing = pick(hn::And(length > all(1e-18F), length < all(1e30F)), frame.facing * inverse_root(length),
                      no_turn());
  frame.rotation = pick(in_world, frame.facing, frame.rotation);
  frame.dt = hn::Min(frame.dt, all(1e6F));
  if (!every(started)) {
    const Q rotation = pick(lost, no_turn(), frame.rotation);
    assign(hn::Not(started), motion,
           {rotation, rotation, zero3(), zero(), zero3(), all(awaiting_velocity), tuning.space, zero(),
            all(data.warm_up.stride), zero()});
  }
  const Mask reset = hn::Or(hn::Not(started), is_set(frame.reset)),
             restarts = hn::Or(reset, is_set(frame.resume));
  const Mask afresh = hn::Or(restarts, hn::Not(tuning.space == motion.space));
  const Mask jumped = hn::Or(hn::Or(afresh, lost), is_set(frame.jumped)),
             ticking = hn::And(started, is_set(frame.dt));
  tick.reset = only(reset, all(1));
  tick.warm_up = only(hn::Not(started), all(1) - frame.reset);
  tick.resume = frame.resume;
  tick.cut = frame.cut;
  tick.fade_from = frame.fade_from;
  tick.weight = tuning.weight;
  count_steps(data, ticking, frame, motion, tick);

  const V step = all(data.step) * tick.stride;
  const Q turned_by = between(motion.rotation, frame.rotation);
  const Mask measured =
      hn::And(hn::AndNot(hn::Or(jumped, is_snap(turned_by, frame.dt)), ticking),
              dot(frame.moved, frame.moved) <= all(data.teleport_distance * data.teleport_distance));
  const V3 before = copy(motion.velocity);
  measure(motion, measured, frame, turned_by, tuning);
  tick.boost = (motion.velocity - before) * only(motion.phase == all(awaiting_velocity), step);
  if (const Mask second = motion.phase == all(awaiting_acceleration); any(second)) {
    const V gained = saturate(dot(motion.velocity - before, before) * per_square(before) * all(0.5F));
    tick.boost = tick.boost - before * only(second, gained * step);
  }
  tick.travel = motion.velocity * tick.seconds;
  tick.pace = motion.velocity * only(in_world, step);
  const V3 turn = motion.turn_rate * tick.seconds;
  if (const Mask turning = taxicab(turn) > zero(); any(turning)) {
    const Q by = quat(turn * all(0.5F), all(1) - dot(turn, turn) * all(1.0F / 16));
    motion.heading = pick(turning, normalized(motion.heading * by), motion.heading);
  }
  tick.heading = copy(motion.heading);

  // Bodies start at rest on the model in the world, and at rest in any other space.
  const V fresh_phase = pick(hn::AndNot(in_world, restarts), all(running), all(awaiting_velocity));
  motion.phase =
      pick(afresh, fresh_phase, pick(measured, hn::Min(motion.phase + all(1), all(running)), motion.phase));
  motion.rotation = pick(hn::AndNot(lost, hn::Or(ticking, jumped)), frame.rotation, motion.rotation);
  motion.space = tuning.space;
  set_forces(data, ticking, frame, tuning, motion, tick);
}

HWY_INLINE bool same_bits(const DynamicsTuning& a, const DynamicsTuning& b) {
  using Bytes = hn::CappedTag<std::uint8_t, 32>;
  const Bytes bytes;
  constexpr std::size_t width = hn::MaxLanes(Bytes());
  const auto* one = reinterpret_cast<const std::uint8_t*>(&a);
  const auto* other = reinterpret_cast<const std::uint8_t*>(&b);
  auto differences = hn::Zero(bytes);
  HWY_UNROLL(5)
  for (std::size_t i = 0; i < sizeof a; i += width) {
    const std::size_t at = math::min(i, sizeof a - width);
    differences = hn::Or(differences, hn::Xor(hn::LoadU(bytes, one + at), hn::LoadU(bytes, other + at)));
  }
  return hn::AllTrue(bytes, differences == hn::Zero(bytes));
}

/// Advances the header of each job's state. Lanes beyond the jobs repeat the last. `tunings` is room for one
/// a lane.
inline HWY_NOINLINE void make_ticks(const DynamicsData& data, std::span<const DynamicsJob> jobs,
                                    const PlaceWork* bones, Tuning* tunings, Tick& tick) {
  FrameRecord<float> records[lanes];
  const float* frames[lanes];
  const float* tuned[lanes];
  float* motions[lanes];
  const Tuning* current = &data.usual;
  bool one_tuning = true;
  const std::size_t count = math::max<std::size_t>(jobs.size(), 1);
  for (std::size_t lane = 0; lane < count; ++lane) {
    const DynamicsFrame& frame = *jobs[lane].frame;
    if (!same_bits(frame.tuning, current->given)) {
      current = new (tunings + lane) Tuning(tuning_of(data, frame.tuning, current));
      one_tuning = lane == 0;
    }
    auto& header = *reinterpret_cast<StateHeader*>(jobs[lane].state.data());
    // GCC would copy the whole with a string instruction, which is slow to start.
    HWY_UNROLL(3)
    for (std::size_t at = 0; at < sizeof plain_frame; at += sizeof plain_frame / 3) {
      std::memcpy(reinterpret_cast<std::byte*>(records + lane) + at,
                  reinterpret_cast<const std::byte*>(&plain_frame) + at, sizeof plain_frame / 3);
    }
    read_frame(data, frame, current->record, bones, lane, header, records[lane]);
    frames[lane] = reinterpret_cast<const float*>(&records[lane]);
    tuned[lane] = reinterpret_cast<const float*>(&current->record);
    motions[lane] = reinterpret_cast<float*>(&header.motion);
  }
  for (std::size_t lane = count; lane < lanes; ++lane) {
    frames[lane] = frames[lane - 1];
    tuned[lane] = tuned[lane - 1];
    motions[lane] = motions[lane - 1];
  }
  FrameRecord<V> frame;
  TuningRecord<V> tuning;
  Motion<V> motion;
  load_rows(motions, numbers_in<Motion<float>>, rows_of(motion));
  if (one_tuning) {
    broadcast(tuning, current->record);
  } else {
    load_rows(tuned, numbers_in<TuningRecord<float>>, rows_of(tuning));
  }
  load_rows(frames, numbers_in<FrameRecord<float>>, rows_of(frame));
  advance_motion(data, frame, tuning, motion, tick);
  LaneCursor<float>(motions).write(rows_of(motion), numbers_in<Motion<float>>);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
