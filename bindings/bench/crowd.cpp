// crowd_native GRAPH CHARACTERS FRAMES: prints the median milliseconds of a frame, and the last character's
// hash. crowd.py and csharp/Bench do the same work.
#include "lissom/crowd.hpp"

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <string>
#include <vector>

#include "lissom/graph_file.hpp"
#include "must.hpp"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const lissom::Graph graph = must(lissom::load_graph(argv[1]));
  const std::size_t count = std::stoul(argv[2]), frames = std::stoul(argv[3]);
  const std::size_t joints = graph.skeleton().skins()[0].joints.size();
  const lissom::ParameterId speed = must(graph.find_parameter("speed"));
  lissom::Crowd crowd = must(lissom::Crowd::create());
  std::vector<lissom::Character> characters;
  std::vector<lissom::Matrix> skins(count * joints);
  for (std::uint32_t i = 0; i < count; ++i) {
    characters.push_back(must(crowd.spawn(graph, {.seed = i})));
    must(characters.back().set_skin_target(0, std::span(skins).subspan(i * joints, joints)));
  }

  std::vector<double> times;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < count; ++i)
      characters[i].set_number(speed, static_cast<float>(i % 256 + frame % 64) / 64);
    must(crowd.tick(1.0F / 60));
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  std::printf("%f %016" PRIx64 "\n", times[frames / 2], characters.back().hash());
}
