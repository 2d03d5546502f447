// Checks and sorts the world's colliders, picks those near a character, and works out how they move.
#include <algorithm>
#include <bit>
#include <cstring>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "dynamics/definition/near_world.hpp"

namespace lissom {
namespace dynamics {
namespace {

/// A collider that reaches no further than this many metres from its position is sorted.
constexpr float small_collider = 3;
/// Colliders are followed from this many metres beyond a chain's reach, so that their speed is known by the
/// time that they touch it.
constexpr float approach_margin = 0.5F;

float taxicab(Vec3 v) { return std::fabs(v.x) + std::fabs(v.y) + std::fabs(v.z); }
float outer_radius(const WorldCollider& collider) { return taxicab(collider.extent) + collider.radius; }

/// Null if there is nothing wrong. NaN fails every test.
const char* fault_of(const WorldCollider& collider) {
  const auto [x, y, z] = collider.position;
  const Vec3 extent = collider.extent;
  if (collider.shape > WorldShape::box) return "its shape is not a plane, a sphere, a capsule or a box";
  if (!(std::fabs(x) + std::fabs(y) + std::fabs(z) < 1e15)) return "its position needs finite numbers";
  if (!(taxicab(extent) <= 3 * farthest)) return "its size must be finite, and within 10 km";
  if (!(collider.radius >= 0 && collider.radius <= farthest)) return "its radius must be from 0 to 10 km";
  if (!(collider.friction >= 0 && collider.friction <= 10)) return "its friction must be from 0 to 10";
  if (collider.shape == WorldShape::plane && taxicab(extent) < 1e-6F) return "its normal has no direction";
  if (collider.shape != WorldShape::box) return nullptr;
  if (extent.x < 0 || extent.y < 0 || extent.z < 0) return "a box's edges cannot be negative";
  return dot(collider.rotation, collider.rotation) < 1e12F ? nullptr : "its rotation needs finite numbers";
}

Quat unit_or_none(Quat rotation) {
  const float square = dot(rotation, rotation);
  return square > 1e-12F && square < 1e30F ? normalized(rotation) : Quat{};
}

/// From the collider's surface to a point that is `offset` from its position; never more than the truth.
float distance_to(const WorldCollider& collider, Vec3 offset) {
  const Vec3 extent = collider.extent;
  if (collider.shape == WorldShape::plane) return dot(offset, normalized(extent));
  if (collider.shape == WorldShape::box) {
    const Vec3 local = rotate(conjugate(unit_or_none(collider.rotation)), offset);
    const auto beyond = [](float at, float half) { return math::max(std::fabs(at) - half, 0.0F); };
    return length(Vec3{beyond(local.x, extent.x), beyond(local.y, extent.y), beyond(local.z, extent.z)});
  }
  if (collider.shape == WorldShape::capsule)
    offset = offset - extent * math::clamp(dot(offset, extent) / (dot(extent, extent) + 1e-12F), -1.0F, 1.0F);
  return length(offset) - collider.radius;
}

NearKind kind_of(const WorldCollider& collider) {
  return collider.shape == WorldShape::plane
             ? NearKind::plane
             : (collider.shape == WorldShape::box ? NearKind::box : NearKind::capsule);
}

/// Keeps the nearest of the colliders that it is shown.
class NearestColliders {
 public:
  NearestColliders(const WorldTransform& transform, std::span<const Reach> reaches, std::uint32_t owner)
      : origin_(transform.position),
        facing_(unit_or_none(transform.rotation)),
        reaches_(reaches),
        owner_(owner) {
    const Vec3 first = rotate(facing_, reaches[0].center);
    center_ = {origin_.x + first.x, origin_.y + first.y, origin_.z + first.z};
    for (const Reach& reach : reaches)
      radius_ = math::max(radius_, length(reach.center - reaches[0].center) + reach.radius + approach_margin);
  }

  void look_at(const World& world) {
    const std::size_t sorted = math::min(world.sorted, world.colliders.size());
    for (const WorldCollider& collider : world.colliders.first(world.colliders.size() - sorted))
      look_at(collider);
    const auto small = world.colliders.last(sorted);
    const double window = radius_ + small_collider;
    auto next = std::ranges::partition_point(
        small, [&](const WorldCollider& collider) { return collider.position.x < center_.x - window; });
    for (; next != small.end() && next->position.x <= center_.x + window; ++next) {
      if (std::fabs(next->position.z - center_.z) <= window) look_at(*next);
    }
  }

  /// Returns how many there are, in the order of their kinds.
  std::size_t place(Quat heading, NearCollider<float>* near) const {
    const Quat turn = heading * conjugate(facing_);
    std::size_t count = 0;
    for (const NearKind kind : {NearKind::plane, NearKind::capsule, NearKind::box}) {
      for (const Found& found : std::span(found_, count_)) {
        if (kind_of(*found.collider) == kind)
          near[count++] = {.now = place_of(*found.collider, turn), .friction = found.collider->friction};
      }
    }
    return count;
  }

 private:
  struct Found {
    const WorldCollider* collider;
    float distance;
  };

  Vec3 from_origin(const WorldPoint& point) const {
    return {static_cast<float>(point.x - origin_.x), static_cast<float>(point.y - origin_.y),
            static_cast<float>(point.z - origin_.z)};
  }

  void look_at(const WorldCollider& collider) {
    const auto [x, y, z] = collider.position;
    const double most = radius_ + outer_radius(collider);
    if (collider.shape == WorldShape::plane ||
        (std::fabs(x - center_.x) < most && std::fabs(z - center_.z) < most &&
         std::fabs(y - center_.y) < most))
      measure(collider);
  }

  [[gnu::noinline]] void measure(const WorldCollider& collider) {
    if ((collider.owner != 0 && collider.owner == owner_) || fault_of(collider) != nullptr) return;
    const Vec3 position = from_origin(collider.position);
    float distance = approach_margin;
    for (const Reach& reach : reaches_) {
      const float own = distance_to(collider, rotate(facing_, reach.center) - position) - reach.radius;
      distance = own < distance ? own : distance;
    }
    if (!(distance < approach_margin && distance > -farthest)) return;
    std::size_t at = count_;
    count_ = math::min(count_ + 1, max_near_colliders);
    for (; at > 0 && found_[at - 1].distance > distance; --at) found_[at] = found_[at - 1];
    found_[at] = {&collider, distance};
  }

  NearPlace<float> place_of(const WorldCollider& collider, Quat turn) const {
    const NearKind kind = kind_of(collider);
    Vec3 a = from_origin(collider.position), b = collider.extent;
    Quat rotation;
    if (kind == NearKind::plane) {
      // The point that was given may be too far away for floats.
      b = normalized(b);
      const auto [x, y, z] = collider.position;
      const double height = (x - origin_.x) * b.x + (y - origin_.y) * b.y + (z - origin_.z) * b.z;
      b = rotate(turn, b);
      a = b * static_cast<float>(height);
    } else if (kind == NearKind::box) {
      a = rotate(turn, a);
      rotation = normalized(turn * unit_or_none(collider.rotation));
    } else {
      if (collider.shape == WorldShape::sphere) b = {};
      const Vec3 center = a;
      a = rotate(turn, center - b);
      b = rotate(turn, center + b);
    }
    return {record_of(a), kind == NearKind::capsule ? collider.radius : 0, record_of(b),
            static_cast<float>(kind), record_of(rotation)};
  }

  WorldPoint origin_, center_;
  Quat facing_;
  std::span<const Reach> reaches_;
  std::uint32_t owner_;
  float radius_ = 0;
  std::size_t count_ = 0;
  Found found_[max_near_colliders + 1];  ///< The last takes what falls off the end.
};

/// Whether saved bytes are a collider, of a kind that may follow `earlier_kind`.
bool makes_sense(const NearPlace<float>& place, float earlier_kind) {
  const auto [x, y, z, w] = place.rotation;
  return (place.kind == 0 || place.kind == 1 || place.kind == 2) && place.kind >= earlier_kind &&
         taxicab(vec3_of(place.a)) + taxicab(vec3_of(place.b)) + std::fabs(place.radius) < 1e6F &&
         std::fabs(x * x + y * y + z * z + w * w - 1) < 0.01F;
}

Quat rotation_of(const NearPlace<float>& place) { return std::bit_cast<Quat>(place.rotation); }

/// The axis times about the angle, the shorter way round. It is exactly 0 between equal rotations.
Vec3 turn_between(const NearPlace<float>& from, const NearPlace<float>& to) {
  const Quat a = rotation_of(to), b = rotation_of(from);
  const Vec3 u{a.x, a.y, a.z}, v{b.x, b.y, b.z};
  return (u * b.w - v * a.w - cross(u, v)) * (dot(a, b) < 0 ? -2.0F : 2.0F);
}

/// How far a collider would have moved to get from `before` to `now`; infinite if it cannot be the same one.
float move_between(const NearPlace<float>& before, const NearPlace<float>& now) {
  if (before.kind != now.kind || std::fabs(before.radius - now.radius) > 0.2F * now.radius) return INFINITY;
  const Vec3 a = vec3_of(now.a) - vec3_of(before.a), b = vec3_of(now.b) - vec3_of(before.b);
  switch (static_cast<NearKind>(now.kind)) {
    case NearKind::plane: return length(b) < 0.2F ? std::fabs(dot(a, vec3_of(now.b))) + length(b) : INFINITY;
    case NearKind::capsule: return math::max(length(a), length(b));
    case NearKind::box: break;
  }
  const float size = length(vec3_of(now.b));
  // A long box may turn slowly and still move its far end quickly, where no chain is.
  const float turned = length(turn_between(before, now)) * math::min(size, 1.0F);
  return length(b) <= 0.01F * size ? math::max(length(a), turned) : INFINITY;
}

/// A list has no names, and may be in any order. A collider is taken to be the one of the last tick that is
/// most like it, if no other is more like that one and it is not too far away. Null if it is new.
const NearPlace<float>* find_earlier(std::span<const NearPlace<float>> before,
                                     std::span<const NearCollider<float>> all, const NearPlace<float>& now,
                                     const NearTick& tick) {
  // In metres a second. A plane that is quicker is the ground under a character that has taken a step up.
  constexpr float fastest = 30, fastest_plane = 3;
  float least = length(tick.travel) + tick.seconds * (now.kind == 0 ? fastest_plane : fastest);
  const NearPlace<float>* found = nullptr;
  for (const NearPlace<float>& earlier : before) {
    if (const float move = move_between(earlier, now); move < least) {
      least = move;
      found = &earlier;
    }
  }
  for (const NearCollider<float>& other : all) {
    if (found != nullptr && move_between(*found, other.now) < least) return nullptr;
  }
  return found;
}

void set_motion(std::span<NearPlace<float>> before, std::span<NearCollider<float>> all,
                const NearTick& tick) {
  for (NearPlace<float>& earlier : before) {
    earlier.a = record_of(vec3_of(earlier.a) - tick.travel);
    if (static_cast<NearKind>(earlier.kind) == NearKind::capsule)
      earlier.b = record_of(vec3_of(earlier.b) - tick.travel);
  }
  for (NearCollider<float>& collider : all) {
    const NearPlace<float>& now = collider.now;
    Vec3 a = vec3_of(now.a), b = vec3_of(now.b);
    collider.last_rotation = now.rotation;
    if (const NearPlace<float>* earlier = find_earlier(before, all, now, tick)) {
      const float share = tick.steps / tick.seconds;
      const auto kind = static_cast<NearKind>(now.kind);
      const Vec3 back = (vec3_of(earlier->a) - a) * share;
      a = a + (kind == NearKind::plane ? b * dot(back, b) : back);
      if (kind == NearKind::capsule) b = b + (vec3_of(earlier->b) - b) * share;
      if (const Vec3 half = turn_between(now, *earlier) * (share / 2); half != Vec3{})
        collider.last_rotation = record_of(normalized(Quat{half.x, half.y, half.z, 1} * rotation_of(now)));
    }
    collider.last_a = record_of(a);
    collider.last_b = record_of(b);
    collider.present = 1;
  }
}

}  // namespace

bool find_near_world(const DynamicsData& data, const DynamicsJob& job, const NearTick& tick,
                     std::span<const Reach> reaches, NearWorld& near) noexcept {
  const DynamicsFrame& frame = *job.frame;
  std::uint32_t& kept_count = NearState::of(data, job).count;
  NearPlace<float>* kept = NearState::of(data, job).places;
  NearPlace<float> before[max_near_colliders];
  std::size_t known = 0, count = 0;
  for (; known < math::min<std::size_t>(kept_count, max_near_colliders); ++known) {
    if (!makes_sense(kept[known], known > 0 ? before[known - 1].kind : 0)) break;
    before[known] = kept[known];
  }

  bool has_changed = false;
  if (tick.seconds > 0 || tick.restarts) {
    if (frame.world != nullptr) {
      NearestColliders nearest(frame.transform, reaches, frame.world->owner);
      for (const World* world = frame.world; world != nullptr; world = world->shared) nearest.look_at(*world);
      count = nearest.place(tick.heading, near.colliders);
    }
    has_changed = count != kept_count;
    for (std::size_t i = 0; i < math::max(count, known); ++i) {
      const NearPlace<float> now = i < count ? near.colliders[i].now : NearPlace<float>{};
      has_changed =
          has_changed || !(move_between(kept[i], now) + std::fabs(kept[i].radius - now.radius) < 1e-6F);
      kept[i] = now;
    }
    kept_count = static_cast<std::uint32_t>(count);
  } else {
    for (; count < known; ++count) near.colliders[count] = {.now = before[count]};
  }
  const bool moves = tick.seconds > 0 && !tick.restarts && !frame.teleport && frame.shift == WorldPoint{};
  set_motion({before, moves ? known : 0}, {near.colliders, count}, tick);
  for (std::size_t kind = 0, at = 0; kind <= near_kinds; ++kind) {
    while (at < count && near.colliders[at].now.kind < static_cast<float>(kind)) ++at;
    near.first[kind] = static_cast<std::uint8_t>(at);
  }
  return has_changed;
}

}  // namespace dynamics

Status check_world(std::span<const WorldCollider> colliders, std::size_t most,
                   const Convention& convention) noexcept {
  if (colliders.size() > most) {
    return Error(ErrorCode::over_limit, "the world has ", colliders.size(),
                 " colliders, but can have at most ", most);
  }
  const StandardFloatMode mode;
  const bool converts = convention != Convention();
  if (converts) LISSOM_TRY(check_convention(convention));
  const Converter in = converts ? Converter::from_host(convention) : Converter();
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    if (const char* fault =
            converts ? dynamics::fault_of(in.collider(colliders[i])) : dynamics::fault_of(colliders[i]))
      return Error(ErrorCode::bad_argument, "collider ", i, " of the world: ", std::string_view(fault));
  }
  return {};
}

std::size_t sort_world(std::span<WorldCollider> colliders) noexcept {
  const StandardFloatMode mode;
  std::size_t large = 0;
  for (WorldCollider& collider : colliders) {
    if (collider.shape == WorldShape::plane ||
        !(dynamics::outer_radius(collider) <= dynamics::small_collider))
      std::swap(collider, colliders[large++]);
  }
  // Shell's sort, since the standard one leaves ties in another order on each platform.
  const auto small = colliders.subspan(large);
  for (const std::size_t gap : {701U, 301U, 132U, 57U, 23U, 10U, 4U, 1U}) {
    for (std::size_t i = gap; i < small.size(); ++i) {
      if (!(small[i - gap].position.x > small[i].position.x)) continue;
      const WorldCollider moved = small[i];
      std::size_t at = i;
      for (; at >= gap && small[at - gap].position.x > moved.position.x; at -= gap)
        small[at] = small[at - gap];
      small[at] = moved;
    }
  }
  return small.size();
}

}  // namespace lissom
