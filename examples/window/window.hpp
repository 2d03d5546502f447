#pragma once
#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_opengl.h>

#include <algorithm>

#include "../must.hpp"
#include "renderer.hpp"

inline SDL_Window* open_window(const char* title) {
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

/// Shows `player.hero` until Escape. It calls `player.press` with each key that goes down, and `player.tick`
/// with those that are held.
template <class Player>
void show(Player& player, const lissom::Model& model, const char* title) {
  SDL_Window* window = open_window(title);
  Renderer renderer(model);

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
