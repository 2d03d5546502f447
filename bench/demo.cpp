// The demo character, with its hair and cape, playing the demo's script.
#include "lissom/crowd.hpp"
#include "lissom/script.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

/// Each character is at its own point of the script, and starts it again at the end.
class DemoCrowd {
 public:
  DemoCrowd(const Graph& graph, std::size_t count, int every)
      : script_(must(Script::load(LISSOM_ROOT "/demo/script.json", graph))), crowd_(must(Crowd::create())) {
    for (std::size_t i = 0; i < count; ++i) {
      Player player{must(crowd_.spawn(graph, {.seed = static_cast<std::uint32_t>(i)}))};
      // Long steps without poses bring it to its place.
      constexpr std::size_t leap = 12;
      for (std::size_t left = i * 445 % script_frames; left > 0; left -= std::min(left, leap)) {
        play(player, std::min(left, leap));
        must(player.character.tick(frame_seconds * static_cast<float>(std::min(left, leap)),
                                   {.poses = false}));
      }
      must(player.character.set_update_rate({.every = every}));
      players_.push_back(std::move(player));
    }
    for (int frame = 0; frame < 2 * every; ++frame) step();
  }

  void step() {
    for (Player& player : players_) play(player, 1);
    must(crowd_.tick(frame_seconds));
  }

 private:
  static constexpr std::size_t script_frames = 720;
  struct Player {
    Character character;
    std::size_t frame = 0;
  };

  void play(Player& player, std::size_t frames) const {
    const double from = static_cast<double>(player.frame) * frame_seconds;
    must(script_.apply(player.character, from, from + static_cast<double>(frames) * frame_seconds));
    player.frame = (player.frame + frames) % script_frames;
  }

  Script script_;
  Crowd crowd_;
  std::vector<Player> players_;
};

Graph demo_graph() { return must(load_graph(LISSOM_ROOT "/demo/hero.json")); }

}  // namespace

void run_demo(const Bench& bench) {
  const Graph graph = demo_graph();
  for (const std::size_t count : bench.sizes({1, 1000})) {
    DemoCrowd crowd(graph, count, bench.options.every);
    bench.measure({"demo", "demo", count}, [&] { crowd.step(); });
  }
}

void run_spawn(const Bench& bench) {
  const Graph graph = demo_graph();
  DemoCrowd one(graph, 1, 1);
  float yaw = 0;
  const auto spawn = [&] {
    Character character = must(Character::create(graph));
    must(character.set_transform({{100, 0, -20}, axis_angle({0, 1, 0}, yaw += 1)}));
    must(character.tick(frame_seconds));
  };
  bench.measure({"spawn", "demo", 1, "one of its frames"}, spawn, [&] { one.step(); });
}

}  // namespace lissom::bench
