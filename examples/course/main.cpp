// Takes the demo character through a course of stairs, a target and ledges. It prints the level as a line of
// JSON, and then a line for each frame, which tools/course_picture.py draws.
#include "course.hpp"
#include "lissom/graph_file.hpp"

namespace {

void print(const lissom::Matrix& matrix) {
  float numbers[16];
  to_column_major(matrix, numbers);
  for (int i = 0; i < 16; ++i) std::printf("%c%.5f", i == 0 ? '[' : ',', numbers[i]);
  std::printf("]");
}

void print(const course::Level& level) {
  std::printf(R"({"target":[%g,%g,%g],"boxes":[)", course::target.x, course::target.y, course::target.z);
  for (const lissom::Bounds& box : level.boxes) {
    std::printf("%s[[%g,%g,%g],[%g,%g,%g]]", &box == level.boxes.data() ? "" : ",", box.min.x, box.min.y,
                box.min.z, box.max.x, box.max.y, box.max.z);
  }
  std::printf("]}\n");
}

void print(const course::Controller& hero, std::string_view part, double time) {
  std::printf(R"({"time":%.4f,"part":"%s","transform":)", time, std::string(part).c_str());
  print(lissom::to_matrix({hero.position(), hero.character.transform().rotation}));
  const std::span<const lissom::Bone> bones = hero.character.graph().skeleton().bones();
  for (std::size_t i = 0; i < bones.size(); ++i) {
    std::printf(R"(%s"%s":)", i == 0 ? R"(,"bones":{)" : ",", std::string(bones[i].name).c_str());
    print(hero.character.model_pose()[i]);
  }
  std::printf("}}\n");
}

}  // namespace

int main() {
  constexpr float dt = 1.0F / 60;
  const course::Level level = course::make_level();
  course::Controller hero(must(lissom::load_graph("demo/course.json")), level);
  print(level);
  int frame = 0;
  course::Player(hero, dt, [&](std::string_view part) { print(hero, part, ++frame * dt); }).play();
}
