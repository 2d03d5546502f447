// The step of a strand that has links, friction, self-collision or a collider of the world nearby. A lane
// that has none of them gets the bits that the plain step would give it.
#if defined(LISSOM_DYNAMICS_CLOTH_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_CLOTH_STEP_INL
#undef LISSOM_DYNAMICS_CLOTH_STEP_INL
#else
#define LISSOM_DYNAMICS_CLOTH_STEP_INL
#endif

#include "dynamics/solver/links-inl.hpp"
#include "dynamics/solver/step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// Sets the velocities that a body's neighbours take on trust. At first they are the last step's. Gravity
/// adds nothing to them, since something may be holding the body up. It does slow a body that rises, or links
/// that are taut on the way up and slack on the way down would pump a swing for ever.
inline HWY_NOINLINE void set_expected(const Pass& pass, const Step& step, bool is_flying) {
  const V3& anchor = pass.bodies[0].carried;
  const bool probes = pass.shape.has_friction || pass.shape.has_pairs || !pass.cloth->world.empty();
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    const BodyWork& body = pass.bodies[i];
    const BodyConstants<V>& constants = body.constants;
    ClothBody& own = pass.cloth->bodies[i];
    if (probes) {
      set_probe(own.probe, body, body.is_rod ? body.axis * constants.end_at : body.axes * constants.end);
      const V3 moved = body.carried - anchor + body.travel + cross(body.turn, own.probe.middle - body.origin);
      own.sweep = hn::Sqrt(dot(moved, moved)) + taxicab(body.turn) * constants.half_length;
    }
    if (pass.links.empty()) continue;
    if (is_flying) {
      const V3 swing = body.state.velocity * (constants.keep_linear * step.keep) - anchor;
      const V slow = pass.tick.pull * pass.tick.pull * all(0.1F);
      const V kept = saturate(all(1) + dot(swing, pass.tick.gravity) * constants.gravity_scale /
                                           (dot(swing, swing) + slow));
      own.spin = body.turn * kept;
      own.pace = anchor + swing * kept - cross(own.spin, body.to_center);
    } else {
      own.spin = copy(body.turn);
      own.pace = body.travel + body.carried;
    }
    own.lever = body.axes * own.record.tip;
    own.tip = body.origin + own.lever;
    own.tip_pace = own.pace + cross(own.spin, own.lever);
    own.tip_sweep = taxicab(own.tip_pace - anchor);
  }
}

/// Exchanges each body's turn and travel with those that are kept aside.
inline HWY_NOINLINE void swap_solutions(const Pass& pass) {
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    BodyWork& body = pass.bodies[i];
    ClothBody& own = pass.cloth->bodies[i];
    const V3 turn = copy(body.turn), travel = copy(body.travel);
    body.turn = copy(own.other_turn);
    body.travel = copy(own.other_travel);
    own.other_turn = copy(turn);
    own.other_travel = copy(travel);
  }
}

/// Returns whether a contact with the world has friction or, `with_friction`, whether it found any to solve
/// with.
inline HWY_NOINLINE bool solve_round(const Pass& pass, const Step& step, bool is_flying, bool with_friction) {
  const Cloth& cloth = *pass.cloth;
  bool rubs = false;
  set_expected(pass, step, is_flying);
  for (std::size_t i = 0; with_friction && i < pass.bodies.size(); ++i)
    rubs |= add_friction(pass, pass.bodies[i], cloth.bodies[i], step.max_correction);
  if (with_friction && !rubs && pass.data.iterations == 1 && !any(step.narrow)) return false;
  if (!pass.links.empty()) add_links(pass, step);
  for (std::size_t i = 0; !cloth.world.empty() && i < pass.bodies.size(); ++i)
    rubs |= add_world_contacts(pass, pass.bodies[i], cloth.bodies[i], step.max_correction);
  solve(pass, step, is_flying);
  return rubs || with_friction;
}

/// All of the step's rounds. Returns true if any of them does.
inline HWY_NOINLINE bool solve_rounds(const Pass& pass, const Step& step, bool with_friction) {
  bool rubs = false;
  for (std::uint32_t round = 0; round < pass.data.iterations; ++round)
    rubs |= solve_round(pass, step, round == 0, with_friction);
  if (any(step.narrow))
    solve_narrow(pass, step, [&]() HWY_ATTR { rubs |= solve_round(pass, step, false, with_friction); });
  return rubs;
}

/// Friction needs to know how hard each contact presses, so a step that has any is solved twice.
inline void solve_cloth(const Pass& pass, const Step& step) {
  const Cloth& cloth = *pass.cloth;
  const bool slips = !pass.shape.solid_links.empty() && step.only_pushes;
  const bool may_rub = !slips && (pass.shape.has_friction || !cloth.world.empty());
  for (std::size_t i = 0; may_rub && i < pass.bodies.size(); ++i) {
    cloth.bodies[i].other_turn = copy(pass.bodies[i].turn);
    cloth.bodies[i].other_travel = copy(pass.bodies[i].travel);
  }
  if ((solve_rounds(pass, step, false) || pass.shape.has_friction) && may_rub) {
    swap_solutions(pass);
    if (!solve_rounds(pass, step, true)) swap_solutions(pass);
  }
  for (WorldWork& world : cloth.world) {
    end_move(world.collider, step.active);
    if (!world.is_box) continue;
    const Mask turns = hn::And(step.active, taxicab(world.spin) > zero());
    if (any(turns)) world.rotation = pick(turns, turned(world.rotation, world.spin), world.rotation);
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
