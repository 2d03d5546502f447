// Takes the demo character through a course of stairs, a target and ledges. It prints the level as a line of
// JSON, and then a line for each frame, which tools/course_picture.py draws.
#include "../print_frames.hpp"
#include "course.hpp"
#include "lissom/graph_file.hpp"

int main() {
  constexpr float dt = 1.0F / 60;
  const course::Level level = course::make_level();
  course::Controller hero(must(lissom::load_graph("demo/course.json")), level);
  print_level(level.boxes, course::target);
  int frame = 0;
  course::Player(hero, dt, [&](std::string_view part) {
    print_frame(hero.character, part, ++frame * dt);
  }).play();
}
