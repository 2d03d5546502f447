// Distance matching on whole characters, judged by how far their planted toes slide.
#include <algorithm>

#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

/// A walk, and then the node `stop`. `files` has the keys that give the clips "Stride" and "Stop".
Graph walk_and_stop(const std::string& files, const std::string& stop) {
  return must(parse_graph(R"({"format": 1, "parameters": {"go": true}, )" + files + R"(, "output": "move",
      "nodes": {"walk": {"type": "clip", "clip": "Stride", "sync": "feet"}, "stop": )" +
                              stop + R"(, "move": {"type": "state_machine", "initial": "walk",
        "states": {"walk": "walk", "stop": "stop"}, "transitions": [{"from": "walk", "to": "stop", "when": "not go"}]}}})",
                          "stops.json"));
}

/// The most metres that the toes slide during the blend, over moments of letting go that cover a stride.
float worst_stop_slide(const Graph& graph, std::initializer_list<std::string_view> toes) {
  float worst = 0;
  for (int release = 70; release < 140; release += 9) {
    Puppet puppet(graph, {.apply_root_motion = true});
    puppet.step(static_cast<float>(release - 1) / 60).with("go", 0.0F).step(1.0F / 60);
    const auto place = [&](std::string_view toe) {
      const auto [x, y, z] = moved(puppet.transform(), {puppet.at(toe)}).position;
      return Vec3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    };
    float slide = 0;
    for (int i = 0; i < 13; ++i) {
      std::vector<Vec3> before;
      for (const std::string_view toe : toes) before.push_back(place(toe));
      puppet.step(1.0F / 60);
      for (std::size_t side = 0; const std::string_view toe : toes) {
        const Vec3 was = before[side++], now = place(toe);
        if (std::max(was.y, now.y) < 0.03F) slide += length((now - was) * Vec3{1, 0, 1});
      }
    }
    worst = std::max(worst, slide);
  }
  return worst;
}

TEST(RealStops, ACapturedStopBeginsOnTheFootThatIsDownWithNoMarkersOfItsOwn) {
  NEED_DATA(model, "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf");
  NEED_DATA(walk, "locomotion/Male1_B1_StandToWalk.bvh");
  NEED_DATA(stop, "locomotion/Male1_B2_WalkToStand.bvh");
  const std::string files = R"("model": ")" + model + R"(", "only_clips": [], "animations": [{"file": ")" +
                            walk + R"(", "name": "a"}, {"file": ")" + stop + R"(", "name": "b"}], "clips": {
      "Stride": {"from": "a", "range": [4.6, 5.77], "center": true, "root_motion": {"turn": false},
                 "close_loop": true, "markers": "auto"},
      "Stop": {"from": "b", "range": [3.7, 6.5], "center": true, "root_motion": {"turn": false}}})";
  const auto slide_with = [&](const std::string& node) {
    return worst_stop_slide(walk_and_stop(files, node), {"DEF-toe.L", "DEF-toe.R"});
  };
  // A step is 0.6 m long. The wrong foot slides by all of that, and the right one by under a quarter.
  EXPECT_GT(slide_with(R"({"type": "clip", "clip": "Stop", "loop": false})"), 0.6F);
  EXPECT_LT(slide_with(R"({"type": "distance_match", "move": "stop", "clips": ["Stop"], "sync": "feet"})"),
            0.15F);
}

}  // namespace
}  // namespace lissom::test
