// What a skirt of linked chains costs, without a graph.
#include "skirt.hpp"

#include <fmt/format.h>

#include <deque>

#include "lissom/dynamics.hpp"
#include "lissom/model_space.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

constexpr std::size_t first_strand_bone = 3;

Skeleton skirt_skeleton() {
  std::vector<Bone> bones(1);
  for (std::size_t side = 0; side < 2; ++side)
    bones.push_back({"", BoneIndex(0), SkirtScene::thigh(side, 0, 0)});
  for (std::size_t strand = 0; strand < SkirtScene::strands; ++strand) {
    bones.push_back({"", BoneIndex(0), SkirtScene::root(strand)});
    for (std::size_t row = 1; row < SkirtScene::rows; ++row)
      bones.push_back({"", BoneIndex(bones.size() - 1), {{0, -ChainScene::link, 0}}});
  }
  std::deque<std::string> names;
  for (Bone& bone : bones) bone.name = names.emplace_back(fmt::format("bone{}", names.size()));
  return must(Skeleton::create(bones));
}

Dynamics skirt_dynamics(const Skeleton& skeleton) {
  const auto top = [](std::size_t strand) {
    return BoneIndex(first_strand_bone + strand % SkirtScene::strands * SkirtScene::rows);
  };
  std::vector<ChainSettings> chains;
  std::vector<LinkSettings> links;
  for (std::size_t strand = 0; strand < SkirtScene::strands; ++strand) {
    chains.push_back(
        {.bone = top(strand), .branch = true, .body = {.cone = math::radians(ChainScene::cone_degrees)}});
    links.push_back({top(strand), top(strand + 1), SkirtScene::stretch, SkirtScene::squeeze, true});
  }
  const Vec3 knee{0, -SkirtScene::thigh_length, 0};
  const LimitSettings thighs[] = {{LimitShape::capsule, BoneIndex(1), {}, knee, SkirtScene::thigh_radius},
                                  {LimitShape::capsule, BoneIndex(2), {}, knee, SkirtScene::thigh_radius}};
  return must(Dynamics::create(skeleton, {.chains = chains, .limits = thighs, .links = links}));
}

class Skirts {
 public:
  explicit Skirts(std::size_t count)
      : rest_(must(Pose::create(skeleton_))),
        states_(count, std::vector<std::byte>(dynamics_.state_size())),
        scratch_(dynamics_.scratch_size()),
        frames_(count) {
    for (std::size_t i = 0; i < count; ++i) poses_.push_back(must(Pose::create(skeleton_)));
    for (std::size_t i = 0; i < count; ++i) jobs_.push_back({poses_[i], states_[i], &frames_[i]});
    step();
  }

  void step() {
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
      std::copy_n(rest_.groups(), group_count(rest_.size()), poses_[i].groups());
      for (std::size_t side = 0; side < 2; ++side)
        poses_[i].set_rotation(skeleton_.compact(BoneIndex(1 + side)),
                               SkirtScene::thigh(side, i, frame_).rotation);
      const Vec3 place = ChainScene::place(i, frame_);
      frames_[i].dt = frame_seconds;
      frames_[i].transform.position = {place.x, place.y, place.z};
    }
    ++frame_;
    if (!dynamics_.step(jobs_, scratch_)) throw std::runtime_error("skirt: the step was refused");
  }
  Vec3 tip() const {
    const CompactIndex last = skeleton_.compact(BoneIndex(first_strand_bone + SkirtScene::rows - 1));
    return transform_point(model_matrix(skeleton_, poses_[0], last), {0, -ChainScene::link, 0});
  }

 private:
  Skeleton skeleton_ = skirt_skeleton();
  Dynamics dynamics_ = skirt_dynamics(skeleton_);
  Pose rest_;
  std::vector<Pose> poses_;
  std::vector<std::vector<std::byte>> states_;
  std::vector<std::byte> scratch_;
  std::vector<DynamicsFrame> frames_;
  std::vector<DynamicsJob> jobs_;
  std::size_t frame_ = 0;
};

/// For the first second, the two hems must be closer to each other than to where they started.
void expect_same_hem(Skirts& ours, const PeerChains& peer) {
  const Vec3 start = ours.tip();
  float furthest = 0, widest_gap = 0;
  for (int frame = 0; frame < 60; ++frame) {
    ours.step();
    peer.step();
    furthest = std::max(furthest, length(ours.tip() - start));
    widest_gap = std::max(widest_gap, length(ours.tip() - peer.tip()));
  }
  if (!(widest_gap < furthest)) {
    throw std::runtime_error(
        fmt::format("skirt: the hem swings {} m, but Bullet's is {} m from it", furthest, widest_gap));
  }
}

}  // namespace

Transform SkirtScene::root(std::size_t strand) {
  const Quat around =
      axis_angle({0, 1, 0}, math::radians(360 * (static_cast<float>(strand) + 0.5F) / strands));
  return {rotate(around, {0, 0.05F, 1}) * Vec3{0.21F, 1, 0.14F}, around * axis_angle({1, 0, 0}, -0.25F)};
}

Transform SkirtScene::thigh(std::size_t side, std::size_t character, std::size_t frame) {
  constexpr std::size_t period = 60;
  static const std::vector<Quat> swings = [] {
    std::vector<Quat> all;
    all.reserve(period);
    for (std::size_t i = 0; i < period; ++i)
      all.push_back(
          axis_angle({1, 0, 0}, -0.5F * std::sin(math::radians(360 * static_cast<float>(i) / period))));
    return all;
  }();
  return {{side == 0 ? 0.1F : -0.1F, -0.04F, 0},
          swings[(frame + 37 * character + side * period / 2) % period]};
}

#ifndef LISSOM_HAS_BULLET
PeerChains bullet_skirts(std::size_t /*characters*/) { return {}; }
#endif

void run_skirt(const Bench& bench) {
  for (const std::size_t count : bench.sizes({64})) {
    Skirts ours(count);
    const PeerChains peer = bench.wants_peers() ? bullet_skirts(count) : PeerChains();
    if (peer.step) expect_same_hem(ours, peer);
    const auto times = bench.measure({[&] { ours.step(); }, peer.step});
    const auto each = static_cast<double>(count);
    bench.report(
        {"skirt", "12 linked strands", count, peer.step ? "bullet" : "", times[0] / each, times[1] / each});
  }
}

}  // namespace lissom::bench
