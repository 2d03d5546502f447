// Knocks the demo character down a flight of stairs in Bullet. It prints the level as a line of JSON, and
// then a line for each frame, which tools/ragdoll_picture.py draws.
#include "../print_frames.hpp"
#include "fall.hpp"
#include "lissom/graph_file.hpp"

int main() {
  constexpr float dt = 1.0F / 60;
  stairs::Fall fall(must(lissom::load_graph("demo/ragdoll.json")));
  print_level(stairs::make_boxes());
  for (int frame = 1; frame <= 1200; ++frame) {
    fall.tick(dt);
    print_frame(fall.hero(), stairs::Fall::phase_names[fall.phase], frame * dt);
    if (fall.phase == stairs::Fall::standing && fall.seconds > 0.5F) return 0;
  }
  std::fprintf(stderr, "She did not get up.\n");
  return 1;
}
