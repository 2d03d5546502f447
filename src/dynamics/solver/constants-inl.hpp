// What a body's settings come to at its size, step length and strength of gravity.
#if defined(LISSOM_DYNAMICS_CONSTANTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_CONSTANTS_INL
#undef LISSOM_DYNAMICS_CONSTANTS_INL
#else
#define LISSOM_DYNAMICS_CONSTANTS_INL
#endif

#include "dynamics/solver/springs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// Rounding in the animation does not make a size other than 1.
HWY_INLINE Mask is_about_one(V scale) { return hn::Abs(scale - all(1)) < all(1e-4F); }

/// Negative for a mirror image.
HWY_INLINE V size_of(V scale) {
  const V size = clamp(hn::Abs(scale), all(1e-3F), all(1e3F)) * sign(scale);
  return pick(is_about_one(scale), all(1), size);
}

/// `pull` is what gravity adds to a velocity in a step, which stands for `stride` steps of the definition's
/// rate.
inline HWY_NOINLINE void prepare(const BodyRecord<V>& record, V signed_size, V stride, V pull,
                                 BodyConstants<V>& own) {
  const V size = hn::Abs(signed_size), area = size * size;
  own.size = signed_size;
  own.axis = copy(record.axis);
  own.mass = record.mass;
  own.arm = record.arm * size;
  own.per_rest_scale = record.per_rest_scale;
  own.offset = record.offset * signed_size;
  own.edge_y = copy(record.edge_y);
  own.edge_z = copy(record.edge_z);
  own.end = record.end * signed_size;
  own.center_at = dot(own.offset, own.axis);
  own.end_at = dot(own.end, own.axis);
  own.point_inertia = dot(own.offset, own.offset) * own.mass;
  own.extent = only(taxicab(record.end - record.start) > zero(), all(1));
  own.per_length_squared = per_square(own.end * own.extent);
  own.half_length = hn::Sqrt(dot(own.end, own.end)) * own.extent * all(0.5F);
  own.radius = record.radius * size;
  own.holds_start = record.holds_start;
  own.cone = {record.cone.cos, record.cone.sin};
  own.twist = {record.twist.cos, record.twist.sin};
  own.keep_linear = pick(record.keep_linear < zero(), all(-1), power(record.keep_linear, stride));
  own.keep_angular = pick(record.keep_angular < zero(), all(-1), power(record.keep_angular, stride));
  own.gravity_scale = record.gravity_scale;
  own.wind_scale = record.wind_scale;
  own.unused[0] = own.unused[1] = own.unused[2] = zero();

  // With less inertia than this, the weight that hangs on a body would shake it faster than steps can follow.
  const V weight = all(4) * pull * hn::Max(hn::Abs(record.gravity_scale), all(1));
  const V for_others = weight * own.arm * record.mass_below;
  const V for_itself =
      (weight * hn::Sqrt(dot(own.offset, own.offset)) + own.arm * own.arm * all(1e-3F)) * own.mass;
  const auto floored = [&](V moment, V lever_squared) HWY_ATTR {
    return hn::Max(moment * area, for_others + positive(for_itself - lever_squared * area * own.mass));
  };
  const V3 moment{floored(record.moment.x, record.lever_squared.x),
                  floored(record.moment.y, record.lever_squared.y),
                  floored(record.moment.z, record.lever_squared.z)};
  own.moment = {moment.x, moment.y - moment.x, moment.z - moment.x};
  const V largest = hn::Max(hn::Max(moment.x, moment.y), moment.z), below = record.inertia_below * area;
  const V firm = all(penalty) * hn::Max(record.heaviest * own.arm * own.arm, largest);
  own.lock_penalty = firm + below;
  own.stop_penalty = firm * all(0.1F) + below;
  own.contact_penalty = all(penalty) * record.heaviest;

  const Spring alone =
      spring_of(hn::Min(record.angular_spring * stride, all(stiffest)), record.spring_damping);
  const Spring branch = spring_of(hn::Min(record.stiffness * stride, all(stiffest)), record.spring_damping);
  own.spring = {alone.pull + branch.pull, alone.resist + branch.resist, alone.assist + branch.assist};
  own.branch_spring = {branch.pull * below, branch.resist * below, branch.assist * below};
  own.carrying_mass = own.mass * record.has_children;
  own.spring_damping = record.spring_damping;
  own.angular_target = copy(record.angular_target);
}

inline HWY_NOINLINE void prepare_slide(SlideWork& slide, const BodyConstants<V>& own, V stride) {
  slide.spring = spring_of(hn::Min(slide.record.spring * stride, all(stiffest)), own.spring_damping);
  slide.spring.assist = slide.spring.assist * own.keep_linear;
  const V size = hn::Abs(own.size);
  for (int i = 0; i < 3; ++i) {
    slide.record.low[i] = slide.record.low[i] * size;
    slide.record.high[i] = slide.record.high[i] * size;
    slide.record.target[i] = slide.record.target[i] * size;
  }
}

/// Gives the tuning's damping to a body that has none of its own.
HWY_INLINE void apply_tuning(BodyWork& body, const Tick& tick) {
  BodyConstants<V>& own = body.constants;
  own.keep_linear = pick(own.keep_linear < zero(), tick.keep_linear, own.keep_linear);
  own.keep_angular = pick(own.keep_angular < zero(), tick.keep_angular, own.keep_angular);
  if (body.needs.spring) {
    own.spring.assist = own.spring.assist * own.keep_angular;
    own.branch_spring.assist = own.branch_spring.assist * own.keep_angular;
  }
  if (body.slide != nullptr) prepare_slide(*body.slide, own, tick.stride);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
