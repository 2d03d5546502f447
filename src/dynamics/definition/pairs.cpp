// Finds the pairs of bodies that have to keep out of each other, and how far each root's bodies can reach.
#include "dynamics/definition/data.hpp"

namespace lissom::dynamics {
namespace {

/// A body's segment in the rest pose, and the ball that it cannot leave.
struct RestBody {
  Vec3 start, end, anchor;
  float reach;
  std::uint16_t index;
};

float furthest_slide(const Body& body) {
  float sum = 0;
  for (int axis = 0; axis < 3; ++axis) sum += math::max(-body.slide.low[axis], body.slide.high[axis]);
  return sum;
}

/// For each body, how far its origin can get from its root's.
std::span<float> reaches_from_roots(const DynamicsData& data, Arena& temporary) {
  const auto reaches = temporary.array<float>(data.bodies.size());
  for (std::size_t i = 0; i < reaches.size(); ++i) {
    const Body& body = data.bodies[i];
    reaches[i] = furthest_slide(body);
    if (body.parent == none) continue;
    reaches[i] += reaches[body.parent] + length(rest_point(data.skeleton, body, {}) -
                                                rest_point(data.skeleton, data.bodies[body.parent], {}));
  }
  return reaches;
}

float own_reach(const Body& body) {
  return length(vec3_of(body.record.end)) + math::max(body.record.radius, 0.0F);
}

/// Projects back and forth, which is near enough for a clearance.
float distance_between(const RestBody& a, const RestBody& b) {
  const auto nearest = [](const RestBody& on, Vec3 to) {
    const Vec3 along = on.end - on.start;
    return on.start + along * math::saturate(dot(to - on.start, along) / (dot(along, along) + 1e-12F));
  };
  float least = INFINITY;
  for (Vec3 point : {a.start, a.end}) {
    for (int round = 0; round < 4; ++round) point = nearest(a, nearest(b, point));
    least = math::min(least, length(point - nearest(b, point)));
  }
  return least;
}

/// Parents come first, so only the earlier can be above the later.
bool hangs_from(const DynamicsData& data, std::uint16_t later, std::uint16_t earlier) {
  while (later != none && later > earlier) later = data.bodies[later].parent;
  return later == earlier;
}

}  // namespace

Status add_pairs(DynamicsData& data, ArenaList<Link>& links, Arena& temporary) noexcept {
  // Bounds the time that the search takes.
  constexpr std::size_t most_bodies = 1024;
  ArenaList<RestBody> found;
  std::span<const float> reaches;
  for (std::size_t i = 0; i < data.bodies.size(); ++i) {
    const Body& body = data.bodies[i];
    if (!body.self_collision || body.record.radius < 0) continue;
    if (found.size() == most_bodies)
      return Error(ErrorCode::over_limit, "at most ", most_bodies, " bodies can have \"self_collision\"");
    if (reaches.empty()) reaches = reaches_from_roots(data, temporary);
    if (temporary.failed()) return out_of_memory();
    const Body* root = &body;
    while (root->parent != none) root = &data.bodies[root->parent];
    found.push(temporary, {rest_point(data.skeleton, body, vec3_of(body.record.start)),
                           rest_point(data.skeleton, body, vec3_of(body.record.end)),
                           rest_point(data.skeleton, *root, {}), reaches[i] + own_reach(body),
                           static_cast<std::uint16_t>(i)});
  }
  const std::size_t ties = links.size();
  const auto bodies = found.items();
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const RestBody& b = bodies[i];
    for (const RestBody& a : bodies.first(i)) {
      const Body &one = data.bodies[a.index], &other = data.bodies[b.index];
      // The animation can bring roots on different bones together.
      const bool is_rigid = data.skeleton.parent(data.bodies[one.anchor].bone) ==
                            data.skeleton.parent(data.bodies[other.anchor].bone);
      if ((is_rigid && length(a.anchor - b.anchor) > a.reach + b.reach) || hangs_from(data, b.index, a.index))
        continue;
      // Bodies that overlap in the rest pose, as roots often do, may stay as close as that.
      const float clear = math::min(one.record.radius + other.record.radius, 0.95F * distance_between(a, b));
      if (clear < 1e-4F) continue;
      if (links.size() - ties == max_dynamics_pairs) {
        return Error(ErrorCode::over_limit, "\"self_collision\" leaves over ", max_dynamics_pairs,
                     " pairs of bodies within reach of each other; set it on fewer chains");
      }
      links.push(data.arena, {{clear}, a.index, b.index, LinkKind::pair});
    }
  }
  return {};
}

void find_roots(DynamicsData& data, Arena& temporary) noexcept {
  const auto reaches = reaches_from_roots(data, temporary);
  if (temporary.failed()) return;
  for (std::size_t i = 0; i < reaches.size(); ++i) reaches[i] += own_reach(data.bodies[i]);
  ArenaList<Root> roots;
  for (std::size_t i = reaches.size(); i-- > 0;) {
    const Body& body = data.bodies[i];
    if (body.parent != none) {
      reaches[body.parent] = math::max(reaches[body.parent], reaches[i]);
    } else {
      roots.push(data.arena, {body.place, reaches[i] * body.record.per_rest_scale});
    }
  }
  data.roots = roots.items();
}

}  // namespace lissom::dynamics
