#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "graph/feet/leg_lanes.cpp"
#include <hwy/foreach_target.h>

#include "graph/feet/leg_lanes.hpp"
#include "pose/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, leg_lanes>;
using V = hn::Vec<Tag>;
using V3 = Triples<V>;
using Q = Quats<V>;
using Numbers = LegLanes::Numbers;
constexpr std::size_t step = hn::MaxLanes(Tag());

HWY_INLINE V all(float value) { return hn::Set(Tag(), value); }
/// Keeps a divisor or a square above zero, and so also free of the sign of a zero.
HWY_INLINE V above_zero(V value) { return hn::Max(value, all(1e-20F)); }
HWY_INLINE V root_of(V value) { return hn::Sqrt(above_zero(value)); }
HWY_INLINE V sine_of(V cosine) { return root_of(all(1) - cosine * cosine); }
HWY_INLINE V as_cosine(V value) { return hn::Min(hn::Max(value, all(-1)), all(1)); }

HWY_INLINE V get(const Numbers& row, std::size_t lane) { return hn::Load(Tag(), row + lane); }
HWY_INLINE V3 get(const Numbers (&rows)[3], std::size_t lane) {
  return {get(rows[0], lane), get(rows[1], lane), get(rows[2], lane)};
}
HWY_INLINE Q get(const Numbers (&rows)[4], std::size_t lane) {
  return {get(rows[0], lane), get(rows[1], lane), get(rows[2], lane), get(rows[3], lane)};
}
HWY_INLINE void put(V value, Numbers& row, std::size_t lane) { hn::Store(value, Tag(), row + lane); }
HWY_INLINE void put(const V3& v, Numbers* rows, std::size_t lane) {
  put(v.x, rows[0], lane);
  put(v.y, rows[1], lane);
  put(v.z, rows[2], lane);
}
HWY_INLINE V3 axis_of(const Q& q) { return {q.x, q.y, q.z}; }
HWY_INLINE void put(const Q& q, Numbers* rows, std::size_t lane) {
  put(axis_of(q), rows, lane);
  put(q.w, rows[3], lane);
}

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
  const V scale = all(1) / root_of(real * real + sine * sine);
  const V3 part = times(axis, sine * scale);
  return {part.x, part.y, part.z, real * scale};
}

struct Joint {
  V3 offset;
  Q rotation;
};

/// `size` is the scale above the joint, and becomes that under it.
HWY_INLINE Joint read_joint(const float* pose, const std::int32_t* places, V& size) {
  const auto at = hn::Load(hn::RebindToSigned<Tag>(), places);
  const auto row = [&](std::size_t index)
                       HWY_ATTR { return hn::GatherIndex(Tag(), pose + index * BoneGroup::width, at); };
  const Joint joint{times(V3{row(4), row(5), row(6)}, size), {row(0), row(1), row(2), row(3)}};
  size = size * row(7);
  return joint;
}

HWY_INLINE Q spread(Quat q) { return {all(q.x), all(q.y), all(q.z), all(q.w)}; }

/// Pitches the foot about the toe, which is at `toe` from the hip, until the ankle is no further than
/// `allowed`.
HWY_INLINE Q heel_lift(const V3& toe, const V3& foot, V allowed) {
  const V toe_square = square(toe), foot_square = square(foot);
  const V per_lengths = all(1) / root_of(toe_square * foot_square);
  const V3 across = outer(foot, toe);
  const V across_length = root_of(square(across));
  const V cosine = inner(foot, toe) * per_lengths, sine = across_length * per_lengths;
  const V needed = (toe_square + foot_square - allowed * allowed) * all(0.5F) * per_lengths;
  const V most = cosine + hn::Min(all(heel_gain), (all(1) - cosine) * all(heel_share));
  const V new_cosine = as_cosine(hn::Min(needed, most)), new_sine = sine_of(new_cosine);
  return turn_about(times(across, all(1) / across_length), cosine * new_cosine + sine * new_sine,
                    sine * new_cosine - cosine * new_sine);
}

/// The knee's turn, in the thigh's frame, that puts the ankle at `distance` from the hip.
HWY_INLINE Q knee_bend(const V3& thigh, const V3& shin, V thigh_length, V shin_length, V distance,
                       const V3& hinge) {
  const V per_lengths = all(1) / (thigh_length * shin_length);
  const V3 across = times(outer(thigh, shin), per_lengths);
  const V bent = root_of(square(across)), cosine = inner(thigh, shin) * per_lengths;
  const V squares = distance * distance - thigh_length * thigh_length - shin_length * shin_length;
  const V new_cosine = hn::Min(hn::Max(squares * all(0.5F) * per_lengths, all(-0.97F)), all(1));
  const V new_sine = sine_of(new_cosine);
  // A nearly straight leg says little about its plane, so bend that is added to it follows the rig's hinge.
  const V doubt = above_zero(all(1) - bent * all(1 / 0.15F)) * hn::Max(new_sine - bent, all(1e-4F));
  V3 axis = sum(across, times(hinge, doubt));
  axis = times(axis, all(1) / root_of(square(axis)));
  const V sine = inner(across, axis);
  return turn_about(axis, cosine * new_cosine + sine * new_sine, new_sine * cosine - new_cosine * sine);
}

void measure(const BoneGroup* groups, const LegPlaces& places, const RigidFrame& pelvis, LegLanes& legs) {
  const auto* pose = reinterpret_cast<const float*>(groups);
  for (std::size_t lane = 0; lane < leg_lanes; lane += step) {
    V size = all(pelvis.size);
    const Q above = spread(pelvis.rotation);
    const Joint hip = read_joint(pose, places.joints[0] + lane, size);
    put(hip.rotation, legs.rotations[0], lane);
    const V3 hip_at = sum(V3{all(pelvis.position.x), all(pelvis.position.y), all(pelvis.position.z)},
                          turn(above, hip.offset));
    put(hip_at, legs.hip, lane);
    const Q thigh_rotation = product(above, hip.rotation);
    put(thigh_rotation, legs.thigh_rotation, lane);

    const Joint knee = read_joint(pose, places.joints[1] + lane, size);
    put(knee.rotation, legs.rotations[1], lane);
    put(knee.offset, legs.thigh, lane);
    const Joint ankle = read_joint(pose, places.joints[2] + lane, size);
    const V3 shin = turn(knee.rotation, ankle.offset), reach = sum(knee.offset, shin);
    put(shin, legs.shin, lane);
    const V thigh_length = root_of(square(knee.offset)), shin_length = root_of(square(shin));
    const V length = thigh_length + shin_length;
    const V easy = hn::Max(root_of(square(reach)), length * all(easy_extension));
    put(thigh_length, legs.thigh_length, lane);
    put(shin_length, legs.shin_length, lane);
    put(length, legs.length, lane);
    put(easy, legs.easy, lane);
    put(easy + (length - easy) * all(spare_extension), legs.furthest, lane);
    const V3 ankle_at = sum(hip_at, turn(thigh_rotation, reach));
    put(ankle_at, legs.ankle, lane);

    const Q foot_rotation = product(knee.rotation, ankle.rotation);
    put(foot_rotation, legs.foot_rotation, lane);
    const Joint toe = read_joint(pose, places.joints[3] + lane, size);
    put(toe.rotation, legs.rotations[3], lane);
    const V3 foot = turn(foot_rotation, toe.offset);
    put(foot, legs.foot, lane);
    put(sum(ankle_at, turn(thigh_rotation, foot)), legs.toe, lane);
  }
}

void bend(const LegPlaces& places, const RigidFrame& pelvis, LegLanes& legs) {
  for (std::size_t lane = 0; lane < leg_lanes; lane += step) {
    Q thigh_rotation = get(legs.thigh_rotation, lane);
    const V twist = get(legs.twist, lane);
    // The whole leg turns, so that the knee points where the foot does.
    if (const auto twists = twist != all(0); !hn::AllFalse(Tag(), twists)) {
      const Q q = thigh_rotation;
      const Q turned = times(Q{q.x + twist * q.z, q.y + twist * q.w, q.z - twist * q.x, q.w - twist * q.y},
                             all(1) / hn::Sqrt(all(1) + twist * twist));
      thigh_rotation = choose(twists, turned, q);
      put(choose(twists, undo(spread(pelvis.rotation), turned), get(legs.rotations[0], lane)),
          legs.rotations[0], lane);
    }
    const V3 toe = turn_back(thigh_rotation,
                             sum(minus(get(legs.toe, lane), get(legs.hip, lane)), get(legs.shift, lane)));
    const V3 foot = get(legs.foot, lane);
    V3 ankle = minus(toe, foot);
    V distance = root_of(square(ankle));
    const V easy = get(legs.easy, lane), furthest = get(legs.furthest, lane), excess = distance - easy;
    const auto lifts = hn::And(excess > easy * all(1e-4F), square(foot) > easy * easy * all(1e-6F));
    if (!hn::AllFalse(Tag(), lifts)) {
      const V spare = above_zero(furthest - easy);
      const Q lift = heel_lift(toe, foot, easy + spare * excess / above_zero(spare + excess));
      ankle = choose(lifts, minus(toe, turn(lift, foot)), ankle);
      distance = root_of(square(ankle));
      const Q flat = get(legs.foot_rotation, lane), lifted = product(lift, flat);
      const Q toes = get(legs.rotations[3], lane);
      put(choose(lifts, undo(lifted, product(flat, toes)), toes), legs.rotations[3], lane);
      put(choose(lifts, lifted, flat), legs.foot_rotation, lane);
    }

    const V3 thigh = get(legs.thigh, lane), shin = get(legs.shin, lane);
    const Q knee_turn = knee_bend(thigh, shin, get(legs.thigh_length, lane), get(legs.shin_length, lane),
                                  hn::Min(distance, furthest), get(places.hinge, lane));
    const V3 reached = sum(thigh, turn(knee_turn, shin)), across = outer(reached, ankle);
    const Q swing =
        unit(Q{across.x, across.y, across.z, root_of(square(reached)) * distance + inner(reached, ankle)});
    const Q knee = product(knee_turn, get(legs.rotations[1], lane));
    put(product(get(legs.rotations[0], lane), swing), legs.rotations[0], lane);
    put(knee, legs.rotations[1], lane);
    put(undo(product(swing, knee), get(legs.foot_rotation, lane)), legs.rotations[2], lane);
  }
}

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lissom {

void measure_legs(const BoneGroup* pose, const LegPlaces& places, const RigidFrame& pelvis,
                  LegLanes& legs) noexcept {
  LISSOM_DISPATCH(measure)(pose, places, pelvis, legs);
}

void bend_legs(const LegPlaces& places, const RigidFrame& pelvis, LegLanes& legs) noexcept {
  LISSOM_DISPATCH(bend)(places, pelvis, legs);
}

}  // namespace lissom
#endif
