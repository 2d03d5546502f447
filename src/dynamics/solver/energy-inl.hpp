// A linearised step takes energy out of a chain that swings widely. Ordinary damping hides that, so only a
// chain that has next to none gets it back.
#if defined(LISSOM_DYNAMICS_ENERGY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_ENERGY_INL
#undef LISSOM_DYNAMICS_ENERGY_INL
#else
#define LISSOM_DYNAMICS_ENERGY_INL
#endif

#include "dynamics/solver/sweeps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

struct Energy {
  V kinetic, potential;
  V damped;  ///< What the damping takes of it in the next step.
};

/// The lanes whose damping takes under 40% of a velocity in a second.
HWY_INLINE Mask is_hardly_damped(const Pass& pass, const BodyWork& body) {
  const V loss = all(1) - hn::Min(body.constants.keep_linear, body.constants.keep_angular);
  return loss * all(pass.data.rate) < pass.tick.stride * all(0.5F);
}

/// Of the `still` lanes, those in which nothing but gravity and a little damping does work on a chain while
/// it touches nothing.
inline HWY_NOINLINE Mask swings_freely(const Pass& pass, Mask still) {
  if (pass.bodies.size() == 1 || !pass.slides.empty()) return no_lanes();
  Mask free = hn::AndNot(is_set(pass.tick.wind_drag), still);
  for (const BodyWork& body : pass.bodies) {
    if (body.carrier != body.parent) return no_lanes();
    const BodyConstants<V>& own = body.constants;
    V held = own.cone.cos + own.twist.cos;
    if (body.needs.spring) held = held + own.spring.pull;
    if (body.needs.euler) held = held + body.euler.in_use;
    free = hn::AndNot(is_set(held), hn::And(free, is_hardly_damped(pass, body)));
  }
  return free;
}

/// Half a step ago, which is when the velocities hold.
inline HWY_NOINLINE Energy energy_of(const Pass& pass) {
  Energy energy{zero(), zero(), zero()};
  for (BodyWork& body : pass.bodies) {
    const BodyWork* parent = body.parent;
    const BodyConstants<V>& own = body.constants;
    const BodyState<V>& state = body.state;
    body.origin = parent != nullptr ? parent->origin + rotate(parent->state.rotation, state.joint) : zero3();
    const V3 center =
        body.origin + rotate(state.rotation, body.is_rod ? own.axis * own.center_at : copy(own.offset));
    const V3 spin = rotate(conjugate(state.rotation), state.spin);
    const V y = dot(spin, body.is_rod ? own.axis : own.edge_y),
            z = body.is_rod ? zero() : dot(spin, own.edge_z);
    const V turning =
        (dot(spin, spin) * own.moment.x + y * y * own.moment.y + z * z * own.moment.z) * all(0.5F);
    const V moving = dot(state.velocity, state.velocity) * own.mass * all(0.5F);
    const V3 weight = (pass.tick.gravity * own.gravity_scale + pass.tick.force) * own.mass;
    energy.kinetic = energy.kinetic + moving + turning;
    energy.potential = energy.potential - dot(weight, center - state.velocity * all(0.5F));
    energy.damped = energy.damped + moving * (all(1) - own.keep_linear * own.keep_linear) +
                    turning * (all(1) - own.keep_angular * own.keep_angular);
  }
  return energy;
}

/// Takes the step, and scales the velocities of the `free` lanes to the energy that they should have after
/// it.
inline HWY_NOINLINE void take_step_keeping_energy(const Pass& pass, const Step& step, Mask free) {
  const Energy before = energy_of(pass);
  for (BodyWork& body : pass.bodies) body.pressed = no_lanes();
  take_step(pass, step);
  for (const BodyWork& body : pass.bodies) free = hn::AndNot(body.pressed, free);
  const Energy after = energy_of(pass);
  // In a slow swing, rounding is more than the loss.
  const V slow = all(0.05F * pass.data.step) * pass.tick.stride;
  const Mask restored =
      hn::And(hn::And(free, step.active), after.kinetic > pass.bodies[0].constants.mass * slow * slow);
  const V wanted = before.kinetic - before.damped + (before.potential - after.potential);
  const V ratio = clamp(wanted / hn::Max(after.kinetic, all(1e-20F)), all(0.1F), all(16));
  const V scale = pick(restored, hn::Sqrt(ratio), all(1));
  for (BodyWork& body : pass.bodies) {
    body.state.velocity = body.state.velocity * scale;
    body.state.spin = body.state.spin * scale;
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
