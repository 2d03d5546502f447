#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "graph/feet/leg_lanes.cpp"
#include <hwy/foreach_target.h>

#include "graph/feet/leg_lanes.hpp"
#include "pose/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

using Tag = RowTag;
using V = RowVector;
using V3 = Triples<V>;
using Q = Quats<V>;
using Numbers = LegLanes::Numbers;

/// Keeps a divisor or a square above zero, and so also free of the sign of a zero.
HWY_INLINE V above_zero(V value) { return hn::Max(value, splat(1e-20F)); }
HWY_INLINE V root_of(V value) { return hn::Sqrt(above_zero(value)); }
HWY_INLINE V sine_of(V cosine) { return root_of(splat(1) - cosine * cosine); }
HWY_INLINE V as_cosine(V value) { return hn::Min(hn::Max(value, splat(-1)), splat(1)); }

HWY_INLINE V get(const Numbers& row, std::size_t lane) { return hn::Load(Tag(), row + lane); }
HWY_INLINE V3 get(const Numbers (&rows)[3], std::size_t lane) { return load_triples(rows, lane); }
HWY_INLINE Q get(const Numbers (&rows)[4], std::size_t lane) { return load_quats(rows, lane); }
HWY_INLINE void put(V value, Numbers& row, std::size_t lane) { hn::Store(value, Tag(), row + lane); }
HWY_INLINE void store_where(hn::Mask<Tag> mask, const Q& q, Numbers (&rows)[4], std::size_t lane) {
  store(choose(mask, q, get(rows, lane)), rows, lane);
}

HWY_INLINE V3 axis_of(const Q& q) { return {q.x, q.y, q.z}; }
HWY_INLINE V3 turn(const Q& q, const V3& v) {
  const V3 twice = outer(axis_of(q), sum(v, v));
  return sum(sum(v, times(twice, q.w)), outer(axis_of(q), twice));
}
HWY_INLINE V3 turn_back(const Q& q, const V3& v) {
  const V3 twice = outer(axis_of(q), sum(v, v));
  return sum(minus(v, times(twice, q.w)), outer(axis_of(q), twice));
}
/// The inverse of `a`, times `b`.
HWY_INLINE Q undo(const Q& a, const Q& b) {
  const V3 axis = minus(minus(times(axis_of(b), a.w), times(axis_of(a), b.w)), outer(axis_of(a), axis_of(b)));
  return {axis.x, axis.y, axis.z, inner(a, b)};
}
/// The turn about a unit axis by the angle that has that cosine and sine, to any one scale.
HWY_INLINE Q turn_about(const V3& axis, V cosine, V sine) {
  const V real = root_of(cosine * cosine + sine * sine) + cosine;
  const V scale = splat(1) / root_of(real * real + sine * sine);
  const V3 part = times(axis, sine * scale);
  return {part.x, part.y, part.z, real * scale};
}

/// Pitches the foot about the toe, which is at `toe` from the hip, until the ankle is no further than
/// `allowed`.
HWY_INLINE Q heel_lift(const V3& toe, const V3& foot, V allowed) {
  const V toe_square = square(toe), foot_square = square(foot);
  const V per_lengths = splat(1) / root_of(toe_square * foot_square);
  const V3 across = outer(foot, toe);
  const V across_length = root_of(square(across));
  const V cosine = inner(foot, toe) * per_lengths, sine = across_length * per_lengths;
  const V needed = (toe_square + foot_square - allowed * allowed) * splat(0.5F) * per_lengths;
  const V most = cosine + hn::Min(splat(heel_gain), (splat(1) - cosine) * splat(heel_share));
  const V new_cosine = as_cosine(hn::Min(needed, most)), new_sine = sine_of(new_cosine);
  return turn_about(times(across, splat(1) / across_length), cosine * new_cosine + sine * new_sine,
                    sine * new_cosine - cosine * new_sine);
}

/// The knee's turn, in the thigh's frame, that puts the ankle at `distance` from the hip.
HWY_INLINE Q knee_bend(const V3& thigh, const V3& shin, V thigh_length, V shin_length, V distance,
                       const V3& hinge) {
  const V per_lengths = splat(1) / (thigh_length * shin_length);
  const V3 across = times(outer(thigh, shin), per_lengths);
  const V bent = root_of(square(across)), cosine = inner(thigh, shin) * per_lengths;
  const V squares = distance * distance - thigh_length * thigh_length - shin_length * shin_length;
  const V new_cosine = hn::Min(hn::Max(squares * splat(0.5F) * per_lengths, splat(-0.97F)), splat(1));
  const V new_sine = sine_of(new_cosine);
  // A nearly straight leg says little about its plane, so bend that is added to it follows the rig's hinge.
  const V doubt = above_zero(splat(1) - bent * splat(1 / 0.15F)) * hn::Max(new_sine - bent, splat(1e-4F));
  V3 axis = sum(across, times(hinge, doubt));
  axis = times(axis, splat(1) / root_of(square(axis)));
  const V sine = inner(across, axis);
  return turn_about(axis, cosine * new_cosine + sine * new_sine, new_sine * cosine - new_cosine * sine);
}

void clear(LegLanes& legs, const LegLanes::Shape& shape) {
  for (std::size_t lane = 0; lane < leg_lanes; lane += row_step) {
    // Bones of no length would make denormals, which are slow.
    const V zero = splat(0), one = splat(1);
    for (LegLanes::Joint* joint :
         {&legs.pelvis, &legs.joints[0], &legs.joints[1], &legs.joints[2], &legs.joints[3]}) {
      store(Q{splat(0.6F), zero, zero, splat(0.8F)}, joint->rotation, lane);
      store(V3{zero, one, zero}, joint->offset, lane);
      put(one, joint->size, lane);
    }
    for (std::size_t row = 0; row < 3; ++row) {
      put(hn::LoadU(Tag(), shape.hinge[row] + lane), legs.shape.hinge[row], lane);
      put(hn::LoadU(Tag(), shape.heel[row] + lane), legs.shape.heel[row], lane);
    }
    store(V3{zero, zero, zero}, legs.shift, lane);
    put(zero, legs.twist, lane);
  }
}

void measure(LegLanes& legs, std::size_t count) {
  const auto& [hip, knee, ankle, toe] = legs.joints;
  for (std::size_t lane = 0; lane < count; lane += row_step) {
    V size = get(legs.pelvis.size, lane);
    const Q pelvis = get(legs.pelvis.rotation, lane);
    const V3 hip_at = sum(get(legs.pelvis.offset, lane), turn(pelvis, times(get(hip.offset, lane), size)));
    store(hip_at, legs.hip, lane);
    const Q thigh_rotation = product(pelvis, get(hip.rotation, lane));
    store(thigh_rotation, legs.thigh_rotation, lane);

    size = size * get(hip.size, lane);
    const V3 thigh = times(get(knee.offset, lane), size);
    store(thigh, legs.thigh, lane);
    size = size * get(knee.size, lane);
    const V3 shin = turn(get(knee.rotation, lane), times(get(ankle.offset, lane), size));
    store(shin, legs.shin, lane);
    const V3 reach = sum(thigh, shin);
    const V thigh_length = root_of(square(thigh)), shin_length = root_of(square(shin));
    const V length = thigh_length + shin_length;
    const V animated = root_of(square(reach));
    const V extended = hn::Max(animated, length * splat(easy_extension));
    put(thigh_length, legs.thigh_length, lane);
    put(shin_length, legs.shin_length, lane);
    put(animated + (extended - animated) * splat(easy_share), legs.easy, lane);
    put(extended + (length - extended) * splat(spare_extension), legs.furthest, lane);
    const V3 ankle_at = sum(hip_at, turn(thigh_rotation, reach));
    store(ankle_at, legs.ankle, lane);

    const Q foot_rotation = product(get(knee.rotation, lane), get(ankle.rotation, lane));
    store(foot_rotation, legs.foot_rotation, lane);
    const V3 foot = turn(foot_rotation, times(get(toe.offset, lane), size * get(ankle.size, lane)));
    store(foot, legs.foot, lane);
    const V3 toe_at = sum(ankle_at, turn(thigh_rotation, foot));
    store(toe_at, legs.toe, lane);
    put(ankle_at.y + turn(product(thigh_rotation, foot_rotation), get(legs.shape.heel, lane)).y * length,
        legs.heel, lane);
    const auto is_usable = hn::And(hn::Min(thigh_length, shin_length) > splat(1e-5F),
                                   square(toe_at) + square(hip_at) + length * length < splat(1e8F));
    put(hn::IfThenElseZero(is_usable, length), legs.length, lane);
  }
}

void bend(LegLanes& legs, std::size_t count) {
  auto& [hip, knee, ankle, toes] = legs.joints;
  for (std::size_t lane = 0; lane < count; lane += row_step) {
    const V twist = get(legs.twist, lane);
    const V3 shift = get(legs.shift, lane);
    const auto twists = twist != splat(0), moves = hn::Or(twists, square(shift) > splat(0));
    if (hn::AllFalse(Tag(), moves)) continue;
    Q thigh_rotation = get(legs.thigh_rotation, lane);
    // The whole leg turns, so that the knee points where the foot does.
    if (!hn::AllFalse(Tag(), twists)) {
      const Q q = thigh_rotation;
      const Q turned = times(Q{q.x + twist * q.z, q.y + twist * q.w, q.z - twist * q.x, q.w - twist * q.y},
                             splat(1) / hn::Sqrt(splat(1) + twist * twist));
      thigh_rotation = choose(twists, turned, q);
      store_where(twists, undo(get(legs.pelvis.rotation, lane), turned), hip.rotation, lane);
    }
    const V3 toe = turn_back(thigh_rotation, sum(minus(get(legs.toe, lane), get(legs.hip, lane)), shift));
    const V3 foot = get(legs.foot, lane);
    V3 goal = minus(toe, foot);
    V distance = root_of(square(goal));
    const V easy = get(legs.easy, lane), furthest = get(legs.furthest, lane), excess = distance - easy;
    const auto lifts =
        hn::And(moves, hn::And(excess > easy * splat(1e-4F), square(foot) > easy * easy * splat(1e-6F)));
    if (!hn::AllFalse(Tag(), lifts)) {
      const V spare = above_zero(furthest - easy);
      const Q lift = heel_lift(toe, foot, easy + spare * excess / above_zero(spare + excess));
      goal = choose(lifts, minus(toe, turn(lift, foot)), goal);
      distance = root_of(square(goal));
      const Q flat = get(legs.foot_rotation, lane), lifted = product(lift, flat);
      store_where(lifts, unit(undo(lifted, product(flat, get(toes.rotation, lane)))), toes.rotation, lane);
      store_where(lifts, lifted, legs.foot_rotation, lane);
    }

    const V3 thigh = get(legs.thigh, lane), shin = get(legs.shin, lane);
    const Q knee_turn = knee_bend(thigh, shin, get(legs.thigh_length, lane), get(legs.shin_length, lane),
                                  hn::Min(distance, furthest), get(legs.shape.hinge, lane));
    const V3 reached = sum(thigh, turn(knee_turn, shin)), across = outer(reached, goal);
    const Q swing =
        unit(Q{across.x, across.y, across.z, root_of(square(reached)) * distance + inner(reached, goal)});
    const Q bent = product(knee_turn, get(knee.rotation, lane));
    const Q flexed = undo(product(swing, bent), get(legs.foot_rotation, lane));
    // The ankle's rotation is made from all the others. It has no length if the goal is opposite the leg.
    const auto is_sound = hn::And(moves, hn::Abs(inner(flexed, flexed) - splat(1)) < splat(1e-3F));
    store_where(is_sound, product(get(hip.rotation, lane), swing), hip.rotation, lane);
    store_where(is_sound, bent, knee.rotation, lane);
    store_where(is_sound, flexed, ankle.rotation, lane);
  }
}

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lissom {

void clear_legs(LegLanes& legs, const LegLanes::Shape& shape) noexcept {
  LISSOM_DISPATCH(clear)(legs, shape);
}

void measure_legs(LegLanes& legs, std::size_t count) noexcept { LISSOM_DISPATCH(measure)(legs, count); }

void bend_legs(LegLanes& legs, std::size_t count) noexcept { LISSOM_DISPATCH(bend)(legs, count); }

}  // namespace lissom
#endif
