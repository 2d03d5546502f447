// Minimises a tree of quadratics exactly, in time linear in its bodies: Featherstone's recursion.
#if defined(LISSOM_DYNAMICS_SOLVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_SOLVE_INL
#undef LISSOM_DYNAMICS_SOLVE_INL
#else
#define LISSOM_DYNAMICS_SOLVE_INL
#endif

#include "dynamics/solver/contacts-inl.hpp"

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

  /// The inverse of L, times `v`.
  HWY_INLINE V3 forward(const V3& v) const {
    const V y = v.y - yx * v.x;
    return {v.x, y, v.z - zx * v.x - zy * y};
  }
  HWY_INLINE Axes forward(const Axes& m) const { return {forward(m.x), forward(m.y), forward(m.z)}; }
  HWY_INLINE Axes over_pivots(const Axes& m) const {
    return {m.x * per_pivot, m.y * per_pivot, m.z * per_pivot};
  }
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

/// The cost of leaving free flight, in the body's turn. The rest of it is that of a point mass at the centre.
struct Inertia {
  Sym about_joint;
  V3 torque;
};

/// Moves a cost from a body's origin to its parent's, which is `arm` before it. A slack joint leaves only `c`
/// and `force`.
template <bool Slack>
HWY_INLINE void shift_to_parent(Quadratic& cost, const V3& arm) {
  const Axes pushed = cross(arm, full(cost.c));
  if constexpr (Slack) {
    set(cost.b, pushed);
    cost.a = upper(transposed(cross(arm, transposed(pushed))));
    cost.torque = cross(arm, cost.force);
  } else {
    cost.a = cost.a + upper(cross(arm, transposed(cost.b)));
    set(cost.b, cost.b + pushed);
    cost.a = cost.a + upper(transposed(cross(arm, transposed(cost.b))));
    cost.torque = cost.torque + cross(arm, cost.force);
  }
}

/// Solves for the body's turn given its parent's and its own travel. `cost` comes with all but the body's
/// inertia and joint, and leaves with what remains for the parent. L' times the turn is then `turn`, plus
/// `by_parent` times the parent's, less `by_travel` times the travel. A slack joint holds nothing, and
/// `joint` is then null.
template <bool Slack>
HWY_INLINE void eliminate(BodyWork& body, Quadratic& cost, const Inertia& inertia, const JointCost* joint) {
  Sym stiffness = cost.a + inertia.about_joint;
  V3 torque = cost.torque + inertia.torque;
  if constexpr (!Slack) {
    stiffness = stiffness + joint->stiffness;
    torque = torque + joint->torque;
  }
  // A contact's push turns with the bone. Leaving that out lets a pressed chain buckle to and fro.
  const Factors factors(stiffness + cost.pressure * body.constants.arm);
  body.lower = {factors.yx, factors.zx, factors.zy};
  body.turn = factors.forward(torque) * factors.per_pivot;
  if (body.parent == nullptr && body.slide == nullptr) return;

  if constexpr (!Slack) {
    const Axes held = factors.forward(full(joint->stiffness));
    set(body.by_parent, factors.over_pivots(held));
    forget_registers();
    cost.a = joint->stiffness - upper(transposed_times(held, body.by_parent));
    cost.torque = transposed_times(held, body.turn) - joint->torque;
    forget_registers();
  }
  const V mass = body.constants.mass;
  const V3 moment = body.to_center * mass;
  const Axes& b = cost.b;
  const Axes coupled = factors.forward(Axes{{b.x.x, b.x.y + moment.z, b.x.z - moment.y},
                                            {b.y.x - moment.z, b.y.y, b.y.z + moment.x},
                                            {b.z.x + moment.y, b.z.y - moment.x, b.z.z}});
  set(body.by_travel, factors.over_pivots(coupled));
  forget_registers();
  if constexpr (!Slack) set(cost.b, transposed_times(body.by_parent, coupled));
  cost.force = cost.force + body.flight * mass - transposed_times(coupled, body.turn);
  cost.c = cost.c + mass - upper(transposed_times(coupled, body.by_travel));
  if constexpr (!Slack) {
    if (body.slide != nullptr) eliminate_slides(*body.slide, cost);
    forget_registers();
  }
  if (Slack || body.parent != nullptr) shift_to_parent<Slack>(cost, body.from_parent);
}

/// Beyond this many radians in a step, a linear model of a turn means nothing.
inline constexpr float fastest_turn = 0.7F;

HWY_INLINE void substitute(BodyWork& body) {
  const BodyWork* parent = body.parent;
  SlideWork* slide = body.slide;
  const V3 above = parent != nullptr ? copy(parent->turn) : zero3();
  V3 travel = parent != nullptr ? parent->travel + cross(above, body.from_parent) : zero3();
  for (int i = 2; slide != nullptr && i >= 0; --i) {
    slide->travel[i] = slide->base[i] - dot(slide->by_turn[i], above) - dot(slide->by_travel[i], travel);
    travel = travel + slide->axis[i] * slide->travel[i];
  }
  body.travel = travel;
  V3 turn = copy(body.turn);
  if (parent != nullptr && !body.is_slack) turn = turn + body.by_parent * above;
  if (parent != nullptr || slide != nullptr) turn = turn - body.by_travel * travel;
  turn.y = turn.y - body.lower.z * turn.z;
  turn.x = turn.x - body.lower.x * turn.y - body.lower.y * turn.z;
  body.turn = no_longer_than(turn, all(fastest_turn));
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
