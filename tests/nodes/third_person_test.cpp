// The third-person graphs: the example, and the benchmark's on the rig that it was written for.
#include <algorithm>

#include "authoring/io/files.hpp"
#include "lissom/script.hpp"
#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

class ThirdPerson : public ::testing::Test {
 protected:
  void SetUp() override {
    NEED_DATA(model, "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf");
    std::string warnings;
    graph = must(parse_graph(as_text(must(read_file("bench/third_person.json"))),
                             must(import_model(model, {.meshes = false})),
                             {.graph = {.reporter = warnings_into(warnings)}}));
    EXPECT_EQ(warnings, "");
  }

  template <class Watch>
  Puppet play(const std::string& file, double seconds, double fps, Watch watch) {
    const Script script = must(Script::load(file, graph));
    Puppet puppet(graph, {.apply_root_motion = !script.has_path()});
    for (int frame = 0; frame <= seconds * fps && !HasFailure(); ++frame) {
      must(script.apply(puppet, (frame - 1) / fps, frame / fps));
      watch(puppet.step(frame == 0 ? 0 : static_cast<float>(1 / fps)), frame / fps);
    }
    return puppet;
  }

  Graph graph;
};

/// In slow motion, a pop is a frame that moves much further than those around it.
class PopFinder {
 public:
  void operator()(const Puppet& puppet, double time) {
    const std::span<const Matrix> pose = puppet.model_pose();
    float step = 0;
    for (std::size_t i = 0; i < last_.size(); ++i)
      step = std::max(step, length(column(pose[i], 3) - column(last_[i], 3)));
    last_.assign(pose.begin(), pose.end());
    EXPECT_LT(steps_[1], 2 * std::max(steps_[0], step) + 1e-3F) << "at " << time << " s";
    steps_[0] = std::exchange(steps_[1], step);
  }

 private:
  std::vector<Matrix> last_;
  float steps_[2] = {};
};

TEST_F(ThirdPerson, NothingPops) {
  EXPECT_EQ(play("tests/data/third_person.script.json", 14, 480, PopFinder()).heard,
            std::vector<std::string>(2, "hit"));
  EXPECT_GT(play("tests/data/third_person.roll.json", 2, 480, PopFinder()).transform().position.z, 4);
}

class ThirdPersonExample : public ThirdPerson {
  void SetUp() override {
    std::string warnings;
    graph = must(load_graph("examples/third_person.json", {.graph = {.reporter = warnings_into(warnings)}}));
    EXPECT_EQ(warnings, "");
  }
};

TEST_F(ThirdPersonExample, NothingPops) {
  EXPECT_EQ(play("examples/third_person.script.json", 14, 480, PopFinder()).heard,
            std::vector<std::string>(2, "hit"));
  EXPECT_GT(play("examples/third_person.lunge.json", 2, 480, PopFinder()).transform().position.z, 0.5);
}

TEST_F(ThirdPerson, NoKneeFlips) {
  play("tests/data/third_person.script.json", 14, 60, [](const Puppet& puppet, double time) {
    for (const std::string side : {".L", ".R"}) {
      const Vec3 knee = puppet.at("DEF-shin" + side);
      const Vec3 bend = cross(knee - puppet.at("DEF-thigh" + side), puppet.at("DEF-foot" + side) - knee);
      EXPECT_GT(dot(bend, column(puppet.matrix("DEF-thigh" + side), 0)), 0) << "at " << time << " s";
    }
  });
}

TEST_F(ThirdPerson, APlantedToeKeepsPaceWithTheGroundAtAnySpeed) {
  for (const float speed : {0.5F, 1.1F, 2.0F, 3.5F, 5.9F, 7.5F, 8.9F}) {
    Puppet puppet(graph);
    puppet.with("speed", speed).run(1);
    std::vector<std::pair<float, float>> heights_and_speeds;
    for (int frame = 0; frame < 1200; ++frame) {
      const Vec3 before = puppet.at("DEF-toe.L"), now = puppet.step(1.0F / 240).at("DEF-toe.L");
      heights_and_speeds.emplace_back(now.y, (before.z - now.z) * 240);
    }
    // The median speed over the lowest tenth of the frames.
    std::ranges::sort(heights_and_speeds);
    heights_and_speeds.resize(120);
    std::ranges::sort(heights_and_speeds, {}, &std::pair<float, float>::second);
    EXPECT_NEAR(heights_and_speeds[60].second / speed, 1, 0.1F) << speed;
  }
}

}  // namespace
}  // namespace lissom::test
