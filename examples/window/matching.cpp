// The keyboard steers a character by motion matching. It plays the demo character's takes, or a graph that
// `lissom new MODEL --clips FOLDER` wrote, if that is given as the argument.
#include "lissom/graph_file.hpp"
#include "window.hpp"

namespace {

constexpr const char* title = "lissom: arrows move, Shift runs, Ctrl keeps the facing, C crouches";

class Player {
 public:
  // The node's root motion moves the character.
  explicit Player(const lissom::Graph& graph)
      : hero(must(lissom::Character::create(graph, {.apply_root_motion = true}))) {}

  void press(SDL_Scancode key) {
    const auto crouching = hero.graph().find_parameter("crouching");
    if (key == SDL_SCANCODE_C && crouching) hero.set_flag(*crouching, crouches_ = !crouches_);
  }

  void tick(const Uint8* held, float dt) {
    // The camera looks along -Z, so its right is +X.
    const lissom::Vec3 stick{static_cast<float>(held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]), 0,
                             static_cast<float>(held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP])};
    const bool strafes = held[SDL_SCANCODE_LCTRL] != 0;
    if (!strafes) facing_ = rotate(hero.transform().rotation, hero.graph().skeleton().forward());

    must(hero.set("velocity", normalized(stick, {}) * (held[SDL_SCANCODE_LSHIFT] != 0 ? 4 : 1.3F)));
    must(hero.set("facing", strafes ? facing_ : lissom::Vec3{}));
    must(hero.tick(dt));
  }

  lissom::Character hero;

 private:
  lissom::Vec3 facing_;
  bool crouches_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  const std::string path = argc > 1 ? argv[1] : "examples/nodes/motion_matching.json";
  Player player(must(lissom::load_graph(path)));
  show(player, must(lissom::load_model_of(path)), title);
}
