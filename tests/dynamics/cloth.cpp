#include "cloth.hpp"

#include <deque>

namespace lissom::test {
namespace {

constexpr std::size_t first_strand_bone = 3;

Skeleton named(std::vector<Bone> bones) {
  std::deque<std::string> names;
  for (Bone& bone : bones) bone.name = names.emplace_back("bone" + std::to_string(names.size()));
  return must(Skeleton::create(bones));
}

/// Adds `count` bones and a tip, and returns the chain.
ChainSettings add_strand(std::vector<Bone>& bones, Vec3 root, Vec3 link, std::size_t count) {
  const std::size_t first = bones.size();
  for (std::size_t i = 0; i <= count; ++i)
    bones.push_back({"", BoneIndex(i == 0 ? 0 : bones.size() - 1), {i == 0 ? root : link}});
  return {.bone = BoneIndex(first), .end = BoneIndex(first + count - 1)};
}

Vec3 around(std::size_t index, std::size_t count) {
  const double angle = 2 * pi * (static_cast<double>(index) + 0.5) / static_cast<double>(count);
  return {static_cast<float>(math::sin(angle)), 0, static_cast<float>(math::cos(angle))};
}

Rig skirt_rig(std::size_t strands, LinkSettings link, const BodySettings& body) {
  std::vector<Bone> bones{
      {}, {"", BoneIndex(0), {{0.1F, -0.04F, 0}}}, {"", BoneIndex(0), {{-0.1F, -0.04F, 0}}}};
  std::vector<ChainSettings> chains;
  std::vector<LinkSettings> links;
  for (std::size_t i = 0; i < strands; ++i) {
    const Vec3 out = around(i, strands);
    chains.push_back(add_strand(bones, out * Vec3{0.21F, 0, 0.14F} + Vec3{0, 0.05F, 0},
                                out * Vec3{0.025F, 0, 0.03F} + Vec3{0, -0.11F, 0}, Skirt::rows));
    chains.back().preset = ChainPreset::cape;
    chains.back().body = body;
  }
  link.descend = true;
  for (std::size_t i = 0; i < strands; ++i) {
    link.a = chains[i].bone;
    link.b = chains[(i + 1) % strands].bone;
    links.push_back(link);
  }
  const Vec3 knee{0, -Skirt::thigh_length, 0};
  const LimitSettings thighs[] = {{LimitShape::capsule, BoneIndex(1), {}, knee, Skirt::thigh_radius},
                                  {LimitShape::capsule, BoneIndex(2), {}, knee, Skirt::thigh_radius}};
  return {named(bones), {.chains = chains, .limits = thighs, .links = links, .sleep = false}};
}

BodySettings careless_cloth_body(Random& random, float link) {
  BodySettings body;
  if (random.chance(0.3F)) body.radius = random.between(0, 0.3F) * link;
  if (random.chance(0.2F)) body.mass = random.spread(0.1F, 10);
  if (random.chance(0.3F)) body.cone = random.between(0, 1.5F);
  if (random.chance(0.3F)) body.stiffness = random.spread(0.5F, 30);
  if (random.chance(0.1F)) body.linear = AxisRanges{.y = {-link / 4, link / 4}};
  if (random.chance(0.5F)) body.friction = random.spread(0.05F, 5);
  return body;
}

Rig careless_cloth_rig(std::uint32_t seed, std::vector<WorldCollider>& world) {
  Random random(seed + 1000);
  const std::size_t strands = 2 + random.below(5), count = 1 + random.below(6);
  const float link = random.spread(0.03F, 0.25F), reach = link * static_cast<float>(count);
  const float width = link * random.spread(0.3F, 3), flare = random.between(0, 0.6F);
  const BodySettings body = careless_cloth_body(random, link);
  const auto preset = static_cast<ChainPreset>(random.below(5));
  const bool self_collision = random.chance(0.3F), is_linked = random.chance(0.8F),
             closed = random.chance(0.5F);
  std::vector<Bone> bones(1);
  std::vector<ChainSettings> chains;
  for (std::size_t i = 0; i < strands; ++i) {
    const Vec3 out = around(i, strands);
    chains.push_back(add_strand(bones, out * width, normalized(out * flare + Vec3{0, -1, 0}) * link, count));
    chains.back().preset = preset;
    chains.back().body = body;
    chains.back().self_collision = self_collision;
  }
  std::vector<LinkSettings> links;
  const float stretch = random.between(0, 0.3F), squeeze = random.between(0, 1);
  for (std::size_t i = closed ? 0 : 1; is_linked && i < strands; ++i)
    links.push_back({chains[i].bone, chains[(i + strands - 1) % strands].bone, stretch, squeeze, true});
  const auto somewhere = [&] { return random.vector(reach * 0.5F + width) + Vec3{0, -reach * 0.7F, 0}; };
  std::vector<LimitSettings> colliders(random.below(3));
  for (LimitSettings& collider : colliders) {
    collider = {random.chance(0.5F) ? LimitShape::sphere : LimitShape::capsule, BoneIndex(0), somewhere(),
                somewhere(), random.between(0.1F, 0.5F) * reach};
  }
  world.resize(random.below(4));
  for (WorldCollider& collider : world) {
    const Vec3 at = somewhere();
    collider = {{at.x, at.y, at.z},
                static_cast<WorldShape>(random.below(4)),
                0,
                random.vector(reach * 0.4F),
                random.between(0.1F, 0.4F) * reach,
                axis_angle(normalized(random.vector(1)), random.between(0, 3)),
                random.chance(0.3F) ? 0 : random.spread(0.05F, 5)};
    const auto [x, y, z] = collider.extent;
    if (collider.shape == WorldShape::box) collider.extent = {std::fabs(x), std::fabs(y), std::fabs(z)};
    if (collider.shape == WorldShape::plane) collider.extent.y = reach;
  }
  return {named(bones), {.chains = chains, .limits = colliders, .links = links}};
}

}  // namespace

Skirt::Skirt(std::size_t its_strands, LinkSettings link, const BodySettings& body)
    : strands(its_strands), rig(skirt_rig(strands, link, body)) {}

Vec3 Skirt::at(std::size_t strand, std::size_t row) const {
  return rig.at(first_strand_bone + strand % strands * (rows + 1) + row);
}

void Skirt::raise(std::size_t side, float radians) {
  rig.animated.set_rotation(rig.compact(1 + side), axis_angle({1, 0, 0}, -radians));
}

float Skirt::deepest_link() const {
  float deepest = -1;
  for (const std::size_t thigh : {1, 2}) {
    const Vec3 hip = rig.at(thigh), knee = hip + rotate(rig.rotation(thigh), {0, -thigh_length, 0});
    for (std::size_t link = 0; link < strands * rows; ++link) {
      const Vec3 a = at(link / rows, link % rows + 1), b = at(link / rows + 1, link % rows + 1);
      for (const float along : {0.0F, 0.2F, 0.4F, 0.6F, 0.8F})
        deepest = std::max(deepest, thigh_radius - distance_to_segment(lerp(a, b, along), hip, knee));
    }
  }
  return deepest;
}

float Skirt::deepest_panel() const {
  float deepest = -1;
  for (const std::size_t thigh : {1, 2}) {
    const Vec3 hip = rig.at(thigh), knee = hip + rotate(rig.rotation(thigh), {0, -thigh_length, 0});
    for (std::size_t panel = 0; panel < strands * rows; ++panel) {
      const std::size_t strand = panel / rows, row = panel % rows;
      const Vec3 corners[] = {at(strand, row), at(strand, row + 1), at(strand + 1, row),
                              at(strand + 1, row + 1)};
      for (const float down : {0.25F, 0.5F, 0.75F}) {
        const Vec3 a = lerp(corners[0], corners[1], down), b = lerp(corners[2], corners[3], down);
        for (const float along : {0.25F, 0.5F, 0.75F})
          deepest = std::max(deepest, thigh_radius - distance_to_segment(lerp(a, b, along), hip, knee));
      }
    }
  }
  return deepest;
}

float distance_to_segment(Vec3 point, Vec3 a, Vec3 b) {
  return length(point - lerp(a, b, math::saturate(dot(point - a, b - a) / (dot(b - a, b - a) + 1e-12F))));
}

float distance_to(const WorldCollider& collider, Vec3 point) {
  const auto [x, y, z] = collider.position;
  const Vec3 offset = point - Vec3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  const Vec3 extent = collider.extent;
  if (collider.shape == WorldShape::plane) return dot(offset, normalized(extent));
  if (collider.shape != WorldShape::box)
    return distance_to_segment(offset, -extent, extent) - collider.radius;
  const Vec3 local = rotate(conjugate(collider.rotation), offset);
  const Vec3 out = Vec3{std::fabs(local.x), std::fabs(local.y), std::fabs(local.z)} - extent;
  return length(Vec3{std::max(out.x, 0.0F), std::max(out.y, 0.0F), std::max(out.z, 0.0F)}) +
         std::min(std::max({out.x, out.y, out.z}), 0.0F);
}

CarelessCloth::CarelessCloth(std::uint32_t seed) : rig(careless_cloth_rig(seed, colliders)) {
  world.colliders = colliders;
  rig.frame.world = &world;
}

}  // namespace lissom::test
