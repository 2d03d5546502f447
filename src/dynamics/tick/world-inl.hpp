// Takes the world's colliders from each character into SIMD lanes.
#if defined(LISSOM_DYNAMICS_WORLD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_WORLD_INL
#undef LISSOM_DYNAMICS_WORLD_INL
#else
#define LISSOM_DYNAMICS_WORLD_INL
#endif

#include "dynamics/definition/near_world.hpp"
#include "dynamics/lanes/places-inl.hpp"
#include "dynamics/solver/segments-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// Whether any job has colliders of the world, or had some at its last tick.
inline HWY_NOINLINE bool has_world(const DynamicsData& data, std::span<const DynamicsJob> jobs) {
  std::uintptr_t signs = 0;
  for (const DynamicsJob& job : jobs)
    signs |= reinterpret_cast<std::uintptr_t>(job.frame->world) | NearState::of(data, job).count;
  return signs != 0;
}

/// Fills `near` for each job, and wakes the strands of those whose colliders have changed. Returns whether
/// any job has one within reach. `reaches` is room for one a root.
inline HWY_NOINLINE bool meet_world(const DynamicsData& data, std::span<const DynamicsJob> jobs,
                                    const PlaceWork* bones, Tick& tick, Reach* reaches, NearWorld* near) {
  bool is_near = false, has_changed = false;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (lane < jobs.size()) {
      const auto at = [lane](const V& v) { return lanes_of(v)[lane]; };
      const auto vector_at = [&](const V3& v) { return Vec3{at(v.x), at(v.y), at(v.z)}; };
      for (std::size_t i = 0; i < data.roots.size(); ++i) {
        const Placement<V>& place = bones[data.roots[i].place].place;
        reaches[i] = {vector_at(place.position), data.roots[i].reach * std::fabs(at(place.scale))};
      }
      const Q& heading = tick.heading;
      const NearTick own{{at(heading.x), at(heading.y), at(heading.z), at(heading.w)},
                         vector_at(tick.travel),
                         at(tick.seconds),
                         (at(tick.steps) + at(tick.fraction)) * at(tick.stride) * data.step,
                         at(tick.reset) + at(tick.resume) > 0};
      has_changed = find_near_world(data, jobs[lane], own, {reaches, data.roots.size()}, near[lane]);
      is_near = is_near || near[lane].first[near_kinds] > 0;
    }
    if (has_changed) lanes_of(tick.disturbed)[lane] = 1;
  }
  return is_near;
}

/// Each lane's colliders keep their order, whatever the other lanes have. `jobs` is the job in each lane.
/// Returns how many of `world` it has filled.
inline HWY_NOINLINE std::size_t load_world(const NearWorld* near, const std::int32_t* jobs,
                                           WorldWork* world) {
  static constexpr NearCollider<float> absent{};
  std::size_t count = 0;
  for (std::size_t kind = 0; kind < near_kinds; ++kind) {
    for (std::size_t slot = 0;; ++slot) {
      NearCollider<V> given;
      load(given, [&](std::size_t lane) {
        const NearWorld& own = near[jobs[lane]];
        return own.first[kind] + slot < own.first[kind + 1] ? &own.colliders[own.first[kind] + slot]
                                                            : &absent;
      });
      if (!any(is_set(given.present))) break;
      constexpr LimitShape shapes[] = {LimitShape::plane, LimitShape::capsule, LimitShape::sphere};
      WorldWork& work = world[count++];
      const NearPlace<V>& now = given.now;
      work.present = is_set(given.present);
      work.friction = given.friction;
      work.is_box = static_cast<NearKind>(kind) == NearKind::box;
      work.rotation = copy(given.last_rotation);
      work.final_rotation = copy(now.rotation);
      work.half = copy(now.b);
      const V radius = work.is_box ? hn::Sqrt(dot(now.b, now.b)) : now.radius;
      work.collider.kind = {shapes[kind]};
      work.collider.now = {copy(now.a), radius, copy(now.b), zero()};
      work.collider.last = {copy(given.last_a), radius, copy(given.last_b), zero()};
    }
  }
  return count;
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
