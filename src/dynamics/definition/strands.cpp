// Groups bodies into strands, and strands into shapes that can share a vector.
#include <algorithm>

#include "base/hash.hpp"
#include "dynamics/definition/near_world.hpp"

namespace lissom::dynamics {
namespace {

/// Gives each body the first body of all that are tied to it.
void find_leaders(const DynamicsData& data, std::span<std::uint16_t> leaders) {
  for (std::size_t i = 0; i < leaders.size(); ++i) {
    const std::uint16_t parent = data.bodies[i].parent;
    leaders[i] = parent != none ? leaders[parent] : static_cast<std::uint16_t>(i);
  }
  for (const Link& link : data.links) {
    const std::uint16_t kept = math::min(leaders[link.a], leaders[link.b]);
    const std::uint16_t joined = math::max(leaders[link.a], leaders[link.b]);
    if (kept != joined) std::ranges::replace(leaders, joined, kept);
  }
}

/// The indices below `count` that are wanted.
template <class Wanted>
std::span<std::uint16_t> select(Arena& arena, std::size_t count, const Wanted& wanted) {
  std::size_t found = 0;
  for (std::size_t i = 0; i < count; ++i) found += wanted(i) ? 1 : 0;
  const auto indices = arena.array<std::uint16_t>(found);
  for (std::size_t i = 0, at = 0; at < indices.size(); ++i) {
    if (wanted(i)) indices[at++] = static_cast<std::uint16_t>(i);
  }
  return indices;
}

Strand strand_of(DynamicsData& data, std::span<const std::uint16_t> leaders, std::size_t leader) {
  Strand strand;
  strand.top = data.bodies[leader].bone;
  strand.gust_phase = static_cast<float>(hash_mix(0, strand.top.value) % 1024) / 4096;
  strand.bodies = select(data.arena, leaders.size(), [&](std::size_t i) { return leaders[i] == leader; });
  strand.links = select(data.arena, data.links.size(),
                        [&](std::size_t i) { return leaders[data.links[i].a] == leader; });
  std::uint64_t groups = 0;
  for (const std::uint16_t index : strand.bodies) {
    const Body& body = data.bodies[index];
    if (body.record.radius >= 0) groups |= body.groups;
    strand.is_live = strand.is_live || std::ranges::any_of(body.live, &Blended::live);
  }
  strand.colliders = select(data.arena, data.colliders.size(),
                            [&](std::size_t i) { return (data.colliders[i].settings.groups & groups) != 0; });
  return strand;
}

std::span<std::uint16_t> order_leaves_first(std::span<const JointShape> joints, Arena& arena,
                                            Arena& temporary) {
  const auto order = arena.array<std::uint16_t>(joints.size());
  // For each body, first the size of its subtree, and then the end of the places that its children have left.
  const auto counts = temporary.array<std::size_t>(joints.size());
  if (arena.failed() || temporary.failed()) return {};
  for (std::size_t i = joints.size(); i-- > 0;) {
    ++counts[i];
    if (joints[i].parent != none) counts[joints[i].parent] += counts[i];
  }
  std::size_t roots_end = joints.size();
  for (std::size_t i = 0; i < joints.size(); ++i) {
    std::size_t& end = joints[i].parent != none ? counts[joints[i].parent] : roots_end;
    const std::size_t place = end - 1;
    end -= std::exchange(counts[i], place);
    order[place] = static_cast<std::uint16_t>(i);
  }
  return order;
}

Shape shape_of(const DynamicsData& data, const Strand& strand, Arena& arena) {
  const auto within = [&](std::uint16_t body) {
    return static_cast<std::uint16_t>(std::ranges::lower_bound(strand.bodies, body) - strand.bodies.begin());
  };
  Shape shape;
  shape.joints = arena.array<JointShape>(strand.bodies.size());
  shape.needs = arena.array<Needs>(strand.bodies.size());
  shape.colliders = arena.array<ColliderKind>(strand.colliders.size());
  shape.links = arena.array<LinkShape>(strand.links.size());
  const auto is_plain = [&](std::uint16_t body) { return data.bodies[body].plain; };
  shape.is_rope = strand.bodies.size() > 1 && std::ranges::all_of(strand.bodies, is_plain);
  for (std::size_t i = 0; i < shape.joints.size(); ++i) {
    const Body& body = data.bodies[strand.bodies[i]];
    const std::uint16_t parent = body.parent != none ? within(body.parent) : none;
    shape.has_friction = shape.has_friction || body.cloth.friction > 0;
    shape.joints[i] = {parent,
                       body.slides ? static_cast<std::uint16_t>(shape.slides++) : none,
                       static_cast<std::uint16_t>(parent != none ? shape.joints[parent].row + 1 : 0),
                       body.place != none,
                       body.is_rod,
                       shape.is_rope && !body.forks,
                       body.parent_dominates,
                       body.is_tilted};
  }
  for (std::size_t i = 0; i < shape.colliders.size(); ++i) {
    const LimitSettings& collider = data.colliders[strand.colliders[i]].settings;
    shape.colliders[i] = {collider.shape, collider.inside};
  }
  for (std::size_t i = 0; i < shape.links.size(); ++i) {
    const Link& link = data.links[strand.links[i]];
    shape.links[i] = {within(link.a), within(link.b), link.kind};
    shape.has_pairs = shape.has_pairs || link.kind == LinkKind::pair;
  }
  shape.is_cloth = shape.has_friction || !shape.links.empty();
  // The chains of one strand may each be held by other colliders.
  const auto holds = [&](std::size_t pair) {
    const Body& body = data.bodies[strand.bodies[pair / strand.colliders.size()]];
    return (body.groups & data.colliders[strand.colliders[pair % strand.colliders.size()]].settings.groups) !=
           0;
  };
  shape.holds = arena.array<bool>(strand.bodies.size() * strand.colliders.size());
  for (std::size_t pair = 0; pair < shape.holds.size(); ++pair) shape.holds[pair] = holds(pair);
  return shape;
}

/// The indices below `count` in the order of their rows, which are below `rows`, less those whose row is
/// `none`.
template <class RowOf>
std::span<std::uint16_t> order_by_row(std::size_t count, std::size_t rows, const RowOf& row_of, Arena& arena,
                                      Arena& temporary) {
  const auto starts = temporary.array<std::size_t>(rows + 1);
  if (temporary.failed()) return {};
  for (std::size_t i = 0; i < count; ++i) {
    if (row_of(i) != none) ++starts[row_of(i) + 1];
  }
  for (std::size_t row = 0; row < rows; ++row) starts[row + 1] += starts[row];
  const auto order = arena.array<std::uint16_t>(starts[rows]);
  for (std::size_t i = 0; i < count && !order.empty(); ++i) {
    if (row_of(i) != none) order[starts[row_of(i)]++] = static_cast<std::uint16_t>(i);
  }
  return order;
}

void order_rows(Shape& shape, Arena& arena, Arena& temporary) {
  const std::size_t bodies = shape.joints.size();
  shape.by_row =
      order_by_row(bodies, bodies, [&](std::size_t i) { return shape.joints[i].row; }, arena, temporary);
  const auto link_row = [&](std::size_t i) {
    return shape.links[i].kind == LinkKind::solid ? shape.row_of(shape.links[i]) : std::size_t{none};
  };
  shape.solid_links = order_by_row(shape.links.size(), bodies, link_row, arena, temporary);
}

bool same(const Shape& a, const Shape& b) {
  return a.has_friction == b.has_friction && a.is_rope == b.is_rope &&
         std::ranges::equal(a.joints, b.joints) && std::ranges::equal(a.colliders, b.colliders) &&
         std::ranges::equal(a.links, b.links) && std::ranges::equal(a.holds, b.holds);
}

bool may_be_narrow(const Body& body) {
  const bool has_spring = body.record.angular_spring + body.record.stiffness > 0;
  const bool changes = std::ranges::any_of(body.live, &Blended::live);
  return body.needs.euler || (body.needs.cone && changes) ||
         body.record.cone.sin < (has_spring ? narrow_sprung_limit : narrow_limit);
}

void join(DynamicsData& data, Shape& shape, Strand strand) {
  for (std::size_t i = 0; i < shape.needs.size(); ++i) {
    data.bodies[strand.bodies[i]].needs.fading = shape.is_cloth;
    shape.needs[i].include(data.bodies[strand.bodies[i]].needs);
    shape.may_be_narrow = shape.may_be_narrow || may_be_narrow(data.bodies[strand.bodies[i]]);
  }
  // Neighbours that have the same colliders share the list, by which the kernel knows that they do.
  const auto others = shape.strands.items();
  if (!others.empty() && std::ranges::equal(others.back().colliders, strand.colliders))
    strand.colliders = others.back().colliders;
  shape.strands.push(data.arena, strand);
}

}  // namespace

void make_strands(DynamicsData& data, Arena& temporary) noexcept {
  const auto leaders = temporary.array<std::uint16_t>(data.bodies.size());
  if (temporary.failed()) return;
  find_leaders(data, leaders);
  std::uint32_t floats = numbers_in<StateHeader>;
  data.most.quads =
      count_quads(data.placed.size() - 1, [&](std::size_t i) { return data.placed[i + 1].bone; });
  for (std::size_t leader = 0; leader < leaders.size(); ++leader) {
    if (leaders[leader] != leader) continue;
    Strand strand = strand_of(data, leaders, leader);
    Shape shape = shape_of(data, strand, data.arena);
    shape.leaves_first = order_leaves_first(shape.joints, data.arena, temporary);
    if (!data.arena.failed()) order_rows(shape, data.arena, temporary);
    if (data.arena.failed() || temporary.failed()) return;
    strand.state = floats;
    for (std::size_t i = 0; i < strand.bodies.size(); ++i)
      data.bodies[strand.bodies[i]].state = floats + Shape::body_state(i);
    floats += shape.state_floats();

    const auto known = data.shapes.items();
    const auto match = std::ranges::find_if(known, [&](const Shape& other) { return same(shape, other); });
    join(data, match != known.end() ? *match : shape, strand);
    if (match == known.end()) data.shapes.push(data.arena, shape);
    data.most.bodies = math::max(data.most.bodies, shape.joints.size());
    data.most.slides = math::max<std::size_t>(data.most.slides, shape.slides);
    data.most.colliders = math::max(data.most.colliders, shape.colliders.size());
    data.most.quads = math::max(data.most.quads, count_quads(strand.bodies.size(), [&](std::size_t i) {
                                  return data.bodies[strand.bodies[i]].bone;
                                }));
    data.most.links = math::max(data.most.links, shape.links.size());
  }
  for (const Shape& shape : data.shapes.items())
    data.most_strands = math::max(data.most_strands, shape.strands.size());
  data.world_state = floats;
  if (!data.roots.empty()) floats += numbers_in<NearState>;
  data.state_size = floats * sizeof(float);
}

}  // namespace lissom::dynamics
