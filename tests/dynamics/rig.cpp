#include "rig.hpp"

#include <algorithm>
#include <deque>

#include "base/hash.hpp"

namespace lissom::test {
namespace {

std::string_view bone_name(std::size_t index) {
  static std::deque<std::string> names;
  while (names.size() <= index) names.push_back("bone" + std::to_string(names.size()));
  return names[index];
}

DynamicsSettings with(DynamicsSettings settings, const ChainSettings& chain,
                      std::span<const LimitSettings> colliders) {
  settings.chains = {&chain, 1};
  settings.limits = colliders;
  return settings;
}

AxisRanges careless_ranges(Random& random, float most, bool may_be_free) {
  const auto axis = [&] {
    if (random.chance(0.3F)) return AxisRange{};
    if (may_be_free && random.chance(0.3F)) return AxisRange::free();
    const float low = random.between(-most, most / 4);
    return AxisRange{low, low + random.between(0, most)};
  };
  return {axis(), axis(), axis()};
}

BodySettings careless_body(Random& random, float link) {
  BodySettings body;
  if (random.chance(0.7F))
    body.box = {random.spread(1e-3F, 1), random.spread(1e-3F, 1), random.spread(1e-3F, 1)};
  if (random.chance(0.3F)) body.offset = random.vector(link);
  if (random.chance(0.2F)) body.linear = careless_ranges(random, link / 2, false);
  if (random.chance(0.3F)) {
    body.angular = careless_ranges(random, 1.5F, true);
  } else if (random.chance(0.7F)) {
    body.cone = random.chance(0.1F) ? 0 : random.between(0, 1.5F);
    if (random.chance(0.5F)) body.twist = random.between(0, 1);
  }
  if (random.chance(0.4F)) body.angular_spring = random.spread(0.5F, 1000);
  if (random.chance(0.2F)) body.stiffness = random.spread(0.5F, 100);
  if (random.chance(0.4F)) body.linear_spring = random.spread(0.5F, 1000);
  body.collision = static_cast<Collision>(random.chance(0.5F) ? 0 : random.below(4));
  return body;
}

}  // namespace

std::vector<Bone> strand_bones(std::size_t count, Vec3 link) {
  std::vector<Bone> bones{{bone_name(0)}};
  for (std::size_t i = 1; i <= count + 1; ++i) {
    bones.push_back({bone_name(i), BoneIndex(i - 1), {i > 1 ? link : Vec3{}}});
  }
  return bones;
}

Skeleton strand_skeleton(std::size_t count, Vec3 link) {
  return must(Skeleton::create(strand_bones(count, link)));
}

ChainSettings strand_chain(const BodySettings& body, std::size_t count) {
  return {.bone = BoneIndex(1), .end = BoneIndex(count), .body = body};
}

Rig::Rig(const Skeleton& its_skeleton, const DynamicsSettings& settings)
    : skeleton(its_skeleton),
      dynamics(must(Dynamics::create(skeleton, settings))),
      animated(must(Pose::create(skeleton))),
      pose(must(Pose::create(skeleton))),
      bones_in_use(skeleton.bone_count()),
      state(dynamics.state_size()),
      scratch(dynamics.scratch_size()) {}

Rig::Rig(const BodySettings& body, const std::vector<LimitSettings>& colliders, DynamicsSettings settings)
    : Rig(strand_skeleton(), with(settings, strand_chain(body), colliders)) {}

DynamicsJob Rig::job(float dt) {
  std::copy_n(animated.groups(), group_count(animated.size()), pose.groups());
  frame.dt = dt;
  return {{pose.groups(), bones_in_use}, state, &frame};
}

void Rig::tick(float dt) {
  const DynamicsJob own = job(dt);
  EXPECT_TRUE(dynamics.step(own.pose, state, frame, scratch));
  frame.teleport = frame.reset = frame.resume = false;
  frame.shift = {};
}

void Rig::run(double seconds, const std::function<void(double)>& before, const std::function<void()>& after,
              double fps) {
  for (long i = std::lround(seconds * fps); i > 0; --i) {
    time += 1 / fps;
    if (before) before(time);
    tick(static_cast<float>(1 / fps));
    if (after) after();
  }
}

Vec3 Rig::at(std::size_t bone) const {
  return column(model_matrix(skeleton, {pose.groups(), bones_in_use}, compact(bone)), 3);
}

float Rig::restlessness() {
  const std::size_t count = skeleton.bone_count();
  const std::size_t watched[] = {count / 3, count * 2 / 3, count - 1};
  float most = 0;
  Vec3 last[3];
  run(
      1, [&](double) { std::ranges::transform(watched, last, [&](std::size_t bone) { return at(bone); }); },
      [&] {
        for (int i = 0; i < 3; ++i) {
          const float moved = length(at(watched[i]) - last[i]);
          most = moved <= most ? most : moved;
        }
      });
  return most;
}

std::uint64_t Rig::pose_hash() const {
  return hash_items(std::span(pose.groups(), group_count(pose.size())));
}

WorldPoint shaken(double time, double peak, double hertz) {
  const double rate = 2 * pi * hertz, reach = peak * gravity / (rate * rate);
  const double out = reach * (1 - math::cos(rate * time)), bearing = 0.9 * time;
  return {out * math::cos(bearing), out * 0.4 * math::sin(1.7 * bearing), out * math::sin(bearing)};
}

float Random::spread(float low, float high) {
  return low * static_cast<float>(math::exp(between(0, 1) * math::log(high / low)));
}

Rig careless_rig(std::uint32_t seed) {
  Random random(seed);
  const std::size_t count = 1 + random.below(random.chance(0.2F) ? 20 : 8);
  const float link = random.spread(0.02F, 0.3F), reach = link * static_cast<float>(count);
  const Skeleton skeleton = strand_skeleton(count, normalized(random.vector(1)) * link);
  ChainSettings chain = strand_chain(careless_body(random, link), count);
  if (random.chance(0.3F)) chain.tip.mass = random.spread(0.1F, 10);
  std::vector<LimitSettings> colliders(random.below(4));
  for (LimitSettings& collider : colliders) {
    collider = {static_cast<LimitShape>(random.below(3)),
                BoneIndex(0),
                random.vector(reach * 0.6F),
                random.vector(reach * 0.6F),
                random.between(0.1F, 0.8F) * reach,
                random.chance(0.3F)};
  }
  return {skeleton, {.chains = {&chain, 1}, .limits = colliders, .world = false}};
}

}  // namespace lissom::test
