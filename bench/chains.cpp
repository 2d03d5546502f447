// What a `dynamics` node adds to a crowd's frame.
#include "chains.hpp"

#include <fmt/format.h>

#include <deque>

#include "lissom/crowd.hpp"
#include "lissom/graph_file.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

/// A skeleton of strands that hang from one bone, and the text of the node that simulates them.
class Hairdo {
 public:
  void add_strand(Vec3 root, Vec3 link, std::size_t links, std::string_view settings) {
    const std::size_t first = bones_.size();
    for (std::size_t i = 0; i < links; ++i) {
      names_.push_back(fmt::format("bone{}", bones_.size()));
      bones_.push_back({names_.back(), BoneIndex(i == 0 ? 0 : bones_.size() - 1), {i == 0 ? root : link}});
    }
    chains_.push_back(fmt::format(R"({{"bone": "bone{}", "branch": true, {}}})", first, settings));
  }
  void add_sphere(Vec3 center, float radius) {
    spheres_.push_back(fmt::format(R"({{"bone": "body", "center": [{}, {}, {}], "radius": {}}})", center.x,
                                   center.y, center.z, radius));
  }

  /// With no rate, there is no dynamics node.
  Graph graph(int rate) const {
    const std::string node =
        fmt::format(R"({{"type": "dynamics", "input": "rest", "rate": {}, "chains": [{}], "spheres": [{}]}})",
                    rate, fmt::join(chains_, ","), fmt::join(spheres_, ","));
    const std::string text =
        rate > 0
            ? R"({"format": 1, "output": "hair", "nodes": {"rest": {"type": "rest"}, "hair": )" + node + "}}"
            : R"({"format": 1, "output": "rest", "nodes": {"rest": {"type": "rest"}}})";
    return must(parse_graph(text, must(Skeleton::create(bones_)), {}));
  }

 private:
  std::deque<std::string> names_;
  std::vector<Bone> bones_{{"body"}};
  std::vector<std::string> chains_, spheres_;
};

class Dancers {
 public:
  Dancers(const Graph& graph, std::size_t count) : crowd_(must(Crowd::create())) {
    while (characters_.size() < count) characters_.push_back(must(crowd_.spawn(graph)));
    step(0);
  }

  void step(float dt = frame_seconds) {
    for (std::size_t i = 0; i < characters_.size(); ++i) {
      const Vec3 place = ChainScene::place(i, frame_);
      must(characters_[i].set_transform({{place.x, place.y, place.z}}));
    }
    ++frame_;
    must(crowd_.tick(dt));
  }
  Vec3 tip() const { return transform_point(characters_[0].model_pose().back(), {0, -ChainScene::link, 0}); }

 private:
  Crowd crowd_;
  std::vector<Character> characters_;
  std::size_t frame_ = 0;
};

/// Two solvers diverge over time, but for the first second their chains must be closer to each other than to
/// the rest pose.
void expect_same_swing(Dancers& ours, const PeerChains& peer) {
  float furthest = 0, widest_gap = 0;
  for (int frame = 0; frame < 60; ++frame) {
    ours.step();
    peer.step();
    furthest = std::max(furthest, length(ours.tip() - Vec3{0, -ChainScene::link * ChainScene::links, 0}));
    widest_gap = std::max(widest_gap, length(ours.tip() - peer.tip()));
  }
  if (!(widest_gap < furthest)) {
    throw std::runtime_error(
        fmt::format("chains: the tip swings {} m, but Bullet's is {} m from it", furthest, widest_gap));
  }
}

}  // namespace

Vec3 ChainScene::place(std::size_t character, std::size_t frame) {
  constexpr std::size_t period = 300;
  static const std::vector<Vec3> places = [] {
    std::vector<Vec3> all;
    for (std::size_t i = 0; i < period; ++i) {
      const auto wave = [&](int cycles) {
        return std::sin(static_cast<float>(2 * math::pi * cycles * static_cast<double>(i) / period));
      };
      all.push_back({0.1F * wave(2), 0.03F * wave(13), 0.15F * wave(3)});
    }
    return all;
  }();
  return places[(frame + 37 * character) % period];
}

#ifndef LISSOM_HAS_BULLET
PeerChains bullet_chains(std::size_t /*characters*/) { return {}; }
#endif

void run_chains(const Bench& bench) {
  Hairdo hairdo;
  hairdo.add_strand({}, {0, -ChainScene::link, 0}, ChainScene::links,
                    fmt::format(R"("angular": {{"cone": {}}})", ChainScene::cone_degrees));
  for (const ChainScene::Ball& ball : ChainScene::balls) hairdo.add_sphere(ball.center, ball.radius);
  for (const std::size_t count : bench.sizes({64})) {
    Dancers with(hairdo.graph(120), count), without(hairdo.graph(0), count);
    const PeerChains peer = bench.wants_peers() ? bullet_chains(count) : PeerChains();
    if (peer.step) expect_same_swing(with, peer);
    const auto times = bench.measure({[&] { with.step(); }, [&] { without.step(); }, peer.step});
    const auto each = static_cast<double>(count);
    bench.report({"chains",
                  "six boxes",
                  count,
                  peer.step ? "bullet" : "",
                  (times[0] - times[1]) / each,
                  times[2] / each,
                  {{"frame_ns", std::round(times[0] / each)}}});
  }
}

void run_avatars(const Bench& bench) {
  // Twenty strands of five bones around a head, over a neck, shoulders and a torso made of twenty spheres.
  constexpr int strands = 20;
  Hairdo hairdo;
  hairdo.add_sphere({}, 0.1F);
  for (int i = 0; i < strands; ++i) {
    const Vec3 out =
        rotate(axis_angle({0, 1, 0}, math::radians(360.0F * static_cast<float>(i) / strands)), {0, 0, 1});
    hairdo.add_strand(out * 0.11F + Vec3{0, 0.03F, 0}, out * 0.01F + Vec3{0, -0.08F, 0}, 5,
                      R"("preset": "hair")");
    const int row = i / 5, column = i % 5;
    if (i > 0)
      hairdo.add_sphere({0.08F * static_cast<float>(column - 2), -0.28F - 0.12F * static_cast<float>(row), 0},
                        0.08F);
  }
  for (const std::size_t count : bench.sizes({10})) {
    for (const int rate : {120, 60}) {
      Dancers avatars(hairdo.graph(rate), count);
      const double ns = bench.measure({[&] { avatars.step(); }})[0];
      bench.report({"avatars",
                    fmt::format("100 joints at {} Hz", rate),
                    count,
                    "",
                    ns / static_cast<double>(count),
                    0,
                    {{"all_ms", std::round(ns / 1e3) / 1e3}}});
    }
  }
}

}  // namespace lissom::bench
