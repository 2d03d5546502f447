// Minimises a tree of quadratics exactly, in time linear in its bodies: Featherstone's recursion.
#if defined(LISSOM_DYNAMICS_SOLVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_SOLVE_INL
#undef LISSOM_DYNAMICS_SOLVE_INL
#else
#define LISSOM_DYNAMICS_SOLVE_INL
#endif

#include "dynamics/contacts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// The factors L D L' of a symmetric 3x3 matrix.
struct Factors {
  V yx, zx, zy;
  V3 per_pivot;

  /// Rounding beside a penalty must not take a pivot to zero.
  HWY_INLINE explicit Factors(const Sym& m) {
    const V one = all(1), least = (m.xx + m.yy + m.zz) * all(4e-7F);
    const V xx = hn::Max(m.xx, least);
    per_pivot.x = one / xx;
    per_pivot.y = xx / hn::Max(m.yy * xx - m.xy * m.xy, least * xx);
    yx = m.xy * per_pivot.x;
    zx = m.xz * per_pivot.x;
    const V yz = m.yz - yx * m.xz;
    zy = yz * per_pivot.y;
    per_pivot.z = one / hn::Max(m.zz - zx * m.xz - zy * yz, least);
  }

  HWY_INLINE V3 solve(const V3& v) const {
    const V y = v.y - yx * v.x;
    const V z = (v.z - zx * v.x - zy * y) * per_pivot.z;
    const V back = y * per_pivot.y - zy * z;
    return {v.x * per_pivot.x - yx * back - zx * z, back, z};
  }
  HWY_INLINE Axes solve(const Axes& m) const { return {solve(m.x), solve(m.y), solve(m.z)}; }
};

HWY_INLINE Axes transposed_times(const Axes& a, const Axes& b) {
  return {transposed_times(a, b.x), transposed_times(a, b.y), transposed_times(a, b.z)};
}

/// Takes the open sliding axes out of `rest`, one by one.
inline HWY_NOINLINE void eliminate_slides(SlideWork& slide, Quadratic& rest) {
  for (int i = 0; i < 3; ++i) {
    const Mask open = slide.record.high[i] > slide.record.low[i];
    const V3 on_turn = rest.b * slide.axis[i], on_travel = rest.c * slide.axis[i];
    const V least = (rest.c.xx + rest.c.yy + rest.c.zz) * all(1e-6F) + all(1e-12F);
    const V per_pivot =
        only(open, all(1) / hn::Max(dot(slide.axis[i], on_travel) + slide.stiffness[i], least));
    slide.by_turn[i] = on_turn * per_pivot;
    slide.by_travel[i] = on_travel * per_pivot;
    slide.base[i] = (dot(slide.axis[i], rest.force) + slide.force[i]) * per_pivot;
    rest.a = rest.a - along(on_turn, per_pivot);
    rest.b = rest.b - outer(on_turn, slide.by_travel[i]);
    rest.c = rest.c - along(on_travel, per_pivot);
    rest.torque = rest.torque - on_turn * slide.base[i];
    rest.force = rest.force - on_travel * slide.base[i];
  }
}

/// `eliminate` for a ball joint that holds nothing, where only a force reaches the parent.
HWY_INLINE void eliminate_slack(BodyWork& body, const Quadratic& cost, Quadratic* handed) {
  const Factors factors(cost.a + cost.pressure * body.record.arm);
  const V3 turn = body.turn = factors.solve(cost.torque);
  if (handed == nullptr) return;
  const Axes by_travel = body.by_travel = factors.solve(cost.b);
  const Sym c = cost.c - upper(transposed_times(cost.b, by_travel));
  const V3 force = cost.force - transposed_times(cost.b, turn);
  const V3& arm = body.from_parent;
  const Axes b = cross(arm, full(c));
  *handed = {upper(transposed(cross(arm, transposed(b)))), b, c, cross(arm, force), force, cost.pressure};
}

/// Solves for the body's turn given its parent's and its own travel, and leaves what remains for the parent,
/// if it has one, in `handed`. The turn is then `turn`, plus `by_parent` times the parent's, less `by_travel`
/// times the travel.
HWY_INLINE void eliminate(BodyWork& body, SlideWork* slide, const Quadratic& cost, const JointCost& own,
                          Quadratic* handed) {
  // A contact's push turns with the bone. Leaving that out lets a pressed chain buckle to and fro.
  const Factors factors(cost.a + own.stiffness + cost.pressure * body.record.arm);
  const V3 turn = body.turn = factors.solve(cost.torque + own.torque);
  if (handed == nullptr && slide == nullptr) return;

  const Axes joint = full(own.stiffness);
  const Axes by_travel = body.by_travel = factors.solve(cost.b);
  const Axes by_parent = body.by_parent = factors.solve(joint);
  Quadratic rest{own.stiffness - upper(transposed_times(joint, by_parent)),
                 transposed_times(joint, by_travel),
                 cost.c - upper(transposed_times(cost.b, by_travel)),
                 joint * turn - own.torque,
                 cost.force - transposed_times(cost.b, turn),
                 cost.pressure};
  if (slide != nullptr) {
    Quadratic sliding = rest;
    eliminate_slides(*slide, sliding);
    rest = sliding;
  }
  if (handed == nullptr) return;

  const V3& arm = body.from_parent;
  const Axes b = rest.b + cross(arm, full(rest.c));
  const Axes moved = cross(arm, transposed(rest.b)) + transposed(cross(arm, transposed(b)));
  *handed = {rest.a + upper(moved), b, rest.c, rest.torque + cross(arm, rest.force), rest.force,
             rest.pressure};
}

/// Beyond this many radians in a step, a linear model of a turn means nothing.
inline constexpr float fastest_turn = 0.7F;

HWY_INLINE void substitute(BodyWork& body, const BodyWork* parent, SlideWork* slide) {
  const V3 above = parent != nullptr ? parent->turn : zero3();
  body.travel = parent != nullptr ? parent->travel + cross(above, body.from_parent) : zero3();
  for (int i = 2; slide != nullptr && i >= 0; --i) {
    slide->travel[i] = slide->base[i] - dot(slide->by_turn[i], above) - dot(slide->by_travel[i], body.travel);
    body.travel = body.travel + slide->axis[i] * slide->travel[i];
  }
  V3 turn = body.turn;
  if (parent != nullptr && !body.is_slack) turn = turn + body.by_parent * above;
  if (parent != nullptr || slide != nullptr) turn = turn - body.by_travel * body.travel;
  body.turn = no_longer_than(turn, all(fastest_turn));
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
