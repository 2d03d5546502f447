// The keyboard drives the demo character, which is skinned on the GPU.
#include "lissom/graph_file.hpp"
#include "window.hpp"

namespace {

constexpr const char* title = "lissom: arrows move, Shift runs, Space jumps, E draws the sword, F attacks";

class Player {
 public:
  explicit Player(const lissom::Graph& graph) : hero(must(lissom::Character::create(graph))) {}

  void press(SDL_Scancode key) {
    if (key == SDL_SCANCODE_SPACE) must(hero.set("jump", 1));
    if (key == SDL_SCANCODE_E) must(hero.play(armed_ ? "sheathe" : "switch_weapon"));
    if (key == SDL_SCANCODE_F && armed_) must(hero.play("attack"));
  }

  void tick(const Uint8* held, float dt) {
    const float pace = held[SDL_SCANCODE_LSHIFT] != 0 ? 4 : 1.4F;
    speed_ += std::clamp((held[SDL_SCANCODE_UP] != 0 ? pace : 0) - speed_, -12 * dt, 12 * dt);
    const auto turn = static_cast<float>(held[SDL_SCANCODE_LEFT] - held[SDL_SCANCODE_RIGHT]);

    // The hair and the cape react to the movement of the transform.
    must(hero.set_transform(moved(hero.transform(), {{0, 0, speed_ * dt}, 3 * turn * dt})));
    must(hero.set("speed", speed_));
    must(hero.set("armed", armed_ ? 1 : 0));
    must(hero.tick(dt));

    for (const lissom::Event& event : hero.events()) {
      std::printf("%s %s\n", event.name.data(), event.detail.data());
      if (event.name == "grab" || event.name == "release") armed_ = event.name == "grab";
    }
    std::fflush(stdout);
  }

  lissom::Character hero;

 private:
  float speed_ = 0;
  bool armed_ = false;
};

}  // namespace

int main() {
  Player player(must(lissom::load_graph("demo/hero.json")));
  show(player, must(lissom::import_model("demo/hero.glb")), title);
}
