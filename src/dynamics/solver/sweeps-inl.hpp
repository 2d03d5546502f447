// Moves the colliders through a step. One that goes further than a linear step can follow pushes the bodies
// ahead of it in parts.
#if defined(LISSOM_DYNAMICS_SWEEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_SWEEPS_INL
#undef LISSOM_DYNAMICS_SWEEPS_INL
#else
#define LISSOM_DYNAMICS_SWEEPS_INL
#endif

#include "dynamics/solver/cloth_step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// A collider is fast if it moves this many metres further in a step than its radius, or than `thick`.
inline constexpr float fast_margin = 0.005F, thick = 0.15F;

HWY_INLINE V outrun_by(const ColliderWork& collider) {
  return collider.sweep - hn::Min(collider.now.radius, all(thick));
}

/// Measures the moves of the world's colliders. Returns the most that any outruns its radius by.
inline HWY_NOINLINE V measure_world(const Pass& pass) {
  const V3& carried = pass.bodies[0].carried;
  V most = zero();
  for (WorldWork& world : pass.cloth->world) {
    ColliderWork& collider = world.collider;
    measure_move(collider, carried);
    world.outrun_by = outrun_by(collider);
    if (world.is_box) {
      set(world.axes, axes_of(world.rotation));
      collider.sweep = collider.sweep + hn::Sqrt(dot(world.spin, world.spin)) * collider.now.radius;
      // A slab outruns its thickness only when it moves across it.
      const V3 moved = transposed_times(world.axes, collider.change.a - carried),
               spin = transposed_times(world.axes, world.spin);
      const V3& half = world.half;
      const auto by = [](V travel, V turning, V extent)
                          HWY_ATTR { return hn::Abs(travel) + turning - hn::Min(extent, all(thick)); };
      const V x = hn::Abs(spin.x), y = hn::Abs(spin.y), z = hn::Abs(spin.z);
      world.outrun_by = hn::Max(
          hn::Max(by(moved.x, y * half.z + z * half.y, half.x), by(moved.y, z * half.x + x * half.z, half.y)),
          by(moved.z, x * half.y + y * half.x, half.z));
    }
    if (is_convex(collider.kind)) most = hn::Max(most, only(world.present, world.outrun_by));
  }
  return most;
}

/// Returns the most that any outside collider outruns its radius by.
HWY_INLINE V measure_moves(const Pass& pass) {
  V most = pass.cloth != nullptr ? measure_world(pass) : zero();
  for (ColliderWork& collider : pass.colliders) {
    measure_move(collider, pass.bodies[0].carried);
    if (is_convex(collider.kind)) most = hn::Max(most, outrun_by(collider));
  }
  return most;
}

/// In how many parts the fast colliders that are near a body have to come. It is 0 where there are none.
HWY_INLINE V count_parts(const Pass& pass) {
  constexpr float most_parts = 12;
  V parts = zero();
  for (std::size_t i = 0; i < obstacle_count(pass); ++i) {
    const Obstacle obstacle = obstacle_at(pass, i);
    const ColliderWork& collider = obstacle.collider;
    const Mask fast =
        (obstacle.world != nullptr ? obstacle.world->outrun_by : outrun_by(collider)) > all(fast_margin);
    if (!is_convex(collider.kind) || !any(fast)) continue;
    for (const BodyWork& body : pass.bodies) {
      const BodyConstants<V>& own = body.constants;
      // The output may be a step further on.
      const Mask near =
          near_to(obstacle, collider.last, fast, body.origin, own.arm * all(2) + own.radius + collider.sweep);
      const V radius = obstacle.is_box() ? zero() : collider.now.radius;
      const V part = clamp(radius, own.arm * all(0.4F), own.arm) * pass.tick.stride;
      parts = hn::Max(parts, only(near, hn::Floor(collider.sweep / hn::Max(part, all(0.03F))) + all(1)));
    }
  }
  return hn::Min(parts, all(most_parts));
}

/// Adds `shift` to every collider's move, and then takes `share` of it.
inline HWY_NOINLINE void change_moves(const Pass& pass, const V3& shift, V share) {
  for (std::size_t i = 0; i < obstacle_count(pass); ++i) {
    ColliderWork& collider = collider_at(pass, i);
    ColliderPlace<V>& change = collider.change;
    change.a = (change.a + shift) * share;
    change.radius = change.radius * share;
    if (collider.kind.shape == LimitShape::sphere) continue;
    change.b = (collider.kind.shape == LimitShape::capsule ? change.b + shift : copy(change.b)) * share;
  }
  for (WorldWork& world : world_of(pass)) world.spin = world.spin * share;
}

/// Takes all parts but the last of the colliders' way, as the anchor sees it, in steps that take no time and
/// change no velocity. Returns the lanes in which a fast collider is near.
inline HWY_NOINLINE Mask push_ahead(const Pass& pass, const Step& step) {
  const V parts = only(step.active, count_parts(pass));
  const Mask divided = parts > all(1);
  if (!any(divided)) return is_set(parts);
  const V3 carried = only(divided, pass.bodies[0].carried);
  change_moves(pass, zero3() - carried, all(1) / hn::Max(parts, all(1)));
  Step push = plain_step(pass);
  push.advance = push.keep = zero();
  push.only_pushes = true;
  push.has_wind = false;
  for (BodyWork& body : pass.bodies) {
    body.held_spin = copy(body.state.spin);
    body.held_velocity = copy(body.state.velocity);
  }
  for (int part = 1;; ++part) {
    push.active = all(static_cast<float>(part)) < parts;
    for (BodyWork& body : pass.bodies) {
      body.state.spin = only(hn::Not(push.active), body.held_spin);
      body.state.velocity = only(hn::Not(push.active), body.held_velocity);
    }
    const bool is_last = !any(push.active);
    if (is_last) change_moves(pass, carried, all(1));
    begin_step(pass, is_last ? step : push);
    measure_moves(pass);
    if (is_last) return is_set(parts);
    finish_step(pass, push);
  }
}

inline HWY_NOINLINE void take_step(const Pass& pass, const Step& step) {
  begin_step(pass, step);
  for (ColliderWork& collider : pass.colliders) begin_move(collider, step.advance, step.lag);
  for (WorldWork& world : world_of(pass)) {
    begin_move(world.collider, step.advance, zero3());
    world.spin =
        world.is_box ? small_turn(over(world.final_rotation, world.rotation)) * step.advance : zero3();
  }
  BodyWork& first = pass.bodies[0];
  const Mask outrun = any(measure_moves(pass) > all(fast_margin)) ? push_ahead(pass, step) : no_lanes();
  first.state.outrun = pick(step.active, only(outrun, all(1)), first.state.outrun);
  finish_step(pass, step);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
