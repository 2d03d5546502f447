// A third-person graph with a simulated ponytail, driven as a game would drive it, as far as skin
// matrices.
#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "lissom/crowd.hpp"
#include "lissom/graph_file.hpp"
#include "peer.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

constexpr int ponytail_bones = 5;

Model with_ponytail(const Rig& rig) {
  Model model = rig.model;
  BoneIndex parent = must(rig.skeleton.find("DEF-head"));
  for (int i = 1; i <= ponytail_bones; ++i) {
    const Vec3 offset = i == 1 ? Vec3{0, 0.15F, -0.13F} : Vec3{0, -0.08F, -0.01F};
    model.bones.push_back({fmt::format("ponytail_{}", i), parent, {offset}});
    parent = BoneIndex(model.bones.size() - 1);
    model.skins[0].joints.push_back(parent);
    model.skins[0].inverse_binds.emplace_back();
  }
  return model;
}

Graph hero_graph(const Rig& rig, const Convention& convention) {
  using nlohmann::json;
  json graph = json::parse(std::ifstream(LISSOM_ROOT "/bench/third_person.json"), nullptr, true, true);
  graph["nodes"]["ponytail"] = json::parse(R"({"type": "dynamics",
      "chains": [{"bone": "ponytail_1", "end": "ponytail_5", "angular": {"cone": 50}}],
      "spheres": [{"bone": "DEF-head", "center": [0, 0.1, 0], "radius": 0.11}]})");
  graph["nodes"]["ponytail"]["input"] = std::exchange(graph["output"], "ponytail");
  return must(parse_graph(graph.dump(), with_ponytail(rig), {.graph = {.convention = convention}}));
}

class Game {
 public:
  Game(const Graph& graph, std::size_t count, int every)
      : crowd_(must(Crowd::create())),
        speed_(must(graph.find_parameter("speed"))),
        aiming_(must(graph.find_parameter("aiming"))),
        pitch_(must(graph.find_parameter("pitch"))),
        jump_(must(graph.find_parameter("jump"))),
        attack_(must(graph.find_montage("attack"))),
        heroes_(count) {
    const Converter to_host = Converter::to_host(graph.convention());
    forward_axis_ = to_host.source(0) == 2   ? &WorldPoint::x
                    : to_host.source(1) == 2 ? &WorldPoint::y
                                             : &WorldPoint::z;
    forward_step_ = dot(to_host.point({0, 0, frame_seconds}), {1, 1, 1});
    if (graph.parameters()[speed_.value].quantity == Quantity::length) speed_unit_ = to_host.distance(1);
    const std::size_t joints = graph.skeleton().skins()[0].joints.size();
    palettes_.resize(count * joints);
    for (std::size_t i = 0; i < count; ++i) {
      heroes_[i].character = must(crowd_.spawn(graph));
      must(heroes_[i].character.set_skin_target(0, std::span(palettes_).subspan(i * joints, joints)));
      decide(heroes_[i]);
    }
    // Long steps without poses bring them to different phases and past their first fades.
    for (int frame = 0; frame < 8; ++frame) must(crowd_.tick(0.11F, {.poses = false}));
    for (Hero& hero : heroes_) must(hero.character.set_update_rate({.every = every}));
    for (int frame = 1; frame < every; ++frame) step();
  }

  void step() {
    constexpr std::size_t frames_between_decisions = 180;
    for (std::size_t i = frame_++ % frames_between_decisions; i < heroes_.size();
         i += frames_between_decisions)
      decide(heroes_[i]);
    WorldTransform place;
    double& ahead = place.position.*forward_axis_;
    for (Hero& hero : heroes_) {
      ahead = hero.travelled += hero.speed * forward_step_;
      must(hero.character.set_transform(place));
    }
    must(crowd_.tick(frame_seconds));
  }

 private:
  struct Hero {
    Character character;
    float speed = 0;
    double travelled = 0;
  };

  /// A fifth stand still, a quarter aim, and a tenth each jump or attack.
  void decide(Hero& hero) {
    hero.speed = random_.next() < 0.2F ? 0 : 1 + 8 * random_.next();
    must(hero.character.set(speed_, hero.speed * speed_unit_));
    must(hero.character.set(aiming_, random_.next() < 0.25F ? 1.0F : 0.0F));
    must(hero.character.set(pitch_, 90 * random_.next() - 45));
    const float action = random_.next();
    if (action < 0.1F) must(hero.character.set(jump_, 1.0F));
    if (action > 0.9F) must(hero.character.play(attack_));
  }

  Crowd crowd_;
  ParameterId speed_, aiming_, pitch_, jump_;
  MontageId attack_;
  std::vector<Matrix> palettes_;
  std::vector<Hero> heroes_;
  Random random_;
  double WorldPoint::* forward_axis_ = nullptr;
  float forward_step_ = 0, speed_unit_ = 1;
  std::size_t frame_ = 0;
};

}  // namespace

void run_hero(const Bench& bench) {
  const Rig& rig = rigs(bench.options).front();
  if (!rig.skeleton.find("DEF-head"))
    return fmt::print(stderr, "hero needs the universal_animation_library rig; skipped\n");
  const Graph graph = hero_graph(rig, bench.options.convention);
  for (const std::size_t characters : bench.sizes({10'000})) {
    Game game(graph, characters, bench.options.every);
    const Step peer = bench.wants_peers()
                          ? ozz_frame(rig, make_playbacks(rig, characters, ClipChoice::usual_clips)).step
                          : Step();
    bench.measure({"hero", rig.name, characters, "ozz"}, [&] { game.step(); }, peer);
  }
}

}  // namespace lissom::bench
