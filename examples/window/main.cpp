// The keyboard drives the demo character, which is skinned on the GPU.
#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_opengl.h>

#include <algorithm>

#include "../must.hpp"
#include "lissom/graph_file.hpp"
#include "renderer.hpp"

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

SDL_Window* open_window() {
  SDL_Init(SDL_INIT_VIDEO);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
  SDL_Window* window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 960, 600,
                                        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
  if (window == nullptr || SDL_GL_CreateContext(window) == nullptr)
    must(lissom::Error(lissom::ErrorCode::unsupported, "no OpenGL 3.3 window: ", SDL_GetError()));
  SDL_GL_SetSwapInterval(1);
  return window;
}

}  // namespace

int main() {
  Player player(must(lissom::load_graph("demo/hero.json")));
  SDL_Window* window = open_window();
  Renderer renderer(must(lissom::import_model("demo/hero.glb")));

  const Uint8* held = SDL_GetKeyboardState(nullptr);
  Uint64 before = SDL_GetTicks64();
  for (bool open = true; open;) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      const bool pressed = event.type == SDL_KEYDOWN && event.key.repeat == 0;
      if (pressed) player.press(event.key.keysym.scancode);
      if (event.type == SDL_QUIT || (pressed && event.key.keysym.scancode == SDL_SCANCODE_ESCAPE))
        open = false;
    }
    const Uint64 now = SDL_GetTicks64();
    player.tick(held, std::min(static_cast<float>(now - before) / 1000, 0.1F));
    before = now;

    int width = 0, height = 0;
    SDL_GL_GetDrawableSize(window, &width, &height);
    glViewport(0, 0, width, height);
    renderer.draw(player.hero, static_cast<float>(width) / static_cast<float>(height));
    SDL_GL_SwapWindow(window);
  }
  SDL_Quit();
}
