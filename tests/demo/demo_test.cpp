// Expected values come from demo/script.json and the clips' table in docs/demo.md.
#include <map>

#include "support/doll.hpp"

namespace lissom::test {
namespace {

constexpr int fps = 60, last_frame = 12 * fps;

class Demo : public ::testing::Test {
 protected:
  /// Plays on through the frame at `seconds`.
  void play_to(double seconds) {
    for (; frame <= std::lround(seconds * fps); ++frame) {
      must(script.apply(hero, (frame - 1.0) / fps, static_cast<double>(frame) / fps));
      must(hero.tick(frame == 0 ? 0 : 1.0F / fps));
    }
  }
  std::string state(std::string_view machine) const {
    return std::string(must(hero.state(must(graph.find_node(machine)))));
  }
  Vec3 at(std::string_view bone) const { return place_of(hero, bone); }

  LoadMessages messages;
  Graph graph = must(load_graph("demo/hero.json", messages.options()));
  Script script = must(Script::load("demo/script.json", graph));
  Character hero = must(Character::create(graph));
  int frame = 0;
};

TEST_F(Demo, GoesThroughItsStatesAndEventsInOrder) {
  EXPECT_EQ(messages.warnings, "");
  std::vector<std::pair<std::string, double>> seen;
  std::map<std::string, std::string> states;
  int running_steps = 0;
  while (frame <= last_frame) {
    const double time = static_cast<double>(frame) / fps;
    play_to(time);
    for (const char* machine : {"move", "stance"}) {
      if (std::exchange(states[machine], state(machine)) != state(machine))
        seen.emplace_back(state(machine), time);
    }
    for (const Event& event : hero.events()) {
      if (event.name == "step") running_steps += time > 2.6 && time <= 4.6 ? 1 : 0;
      if (event.name == event::montage_completed)
        seen.emplace_back(std::string(event.source) + " done", time);
      if (event.name != "step" && !event.name.starts_with('@')) seen.emplace_back(event.name, time);
    }
  }
  const std::vector<std::pair<std::string, double>> wanted = {{"idle", 0},       {"lowered", 0},
                                                              {"walk", 0.6},     {"run", 2.1},
                                                              {"grab", 3.5},     {"switch_weapon done", 4.5},
                                                              {"air", 5},        {"run", 5.75},
                                                              {"idle", 6.6},     {"aiming", 7.1},
                                                              {"lowered", 8.8},  {"hit", 9.53},
                                                              {"hit", 9.66},     {"attack done", 10.2},
                                                              {"release", 11.3}, {"sheathe done", 11.6}};
  ASSERT_EQ(seen.size(), wanted.size()) << ::testing::PrintToString(seen);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    EXPECT_EQ(seen[i].first, wanted[i].first);
    EXPECT_NEAR(seen[i].second, wanted[i].second, 1.5 / fps) << wanted[i].first;
  }
  EXPECT_EQ(running_steps, 6);
}

TEST_F(Demo, SwitchesWeaponWhileTheLegsRunOn) {
  play_to(3.1);
  Character unarmed = must(Character::create(graph));
  Bytes snapshot(hero.snapshot_size());
  must(hero.save(snapshot));
  must(unarmed.restore(snapshot));
  EXPECT_GT(length(at("sword") - at("grip_r")), 0.1F);
  while (frame < 4.9 * fps) {
    play_to(static_cast<double>(frame) / fps);
    must(unarmed.tick(1.0F / fps));
    for (const char* foot : {"foot_l", "foot_r"}) ASSERT_TRUE(near(at(foot), place_of(unarmed, foot), 1e-5F));
    if (frame > 3.55 * fps) {
      ASSERT_LT(length(at("sword") - at("grip_r")), 0.02F) << frame;
    }
  }
}

TEST_F(Demo, PointsTheBladeWhereSheAims) {
  const auto blade = [&] { return column(hero.model_pose()[must(graph.skeleton().find("sword")).value], 2); };
  play_to(7.48);
  EXPECT_TRUE(near(blade(), {0, 0, 1}, 0.05F));
  play_to(8.08);
  EXPECT_TRUE(near(blade(), rotate(turn({1, 0, 0}, -30), {0, 0, 1}), 0.05F));
  play_to(8.78);
  EXPECT_TRUE(near(blade(), rotate(turn({0, 1, 0}, -45), {0, 0, 1}), 0.05F));
}

TEST_F(Demo, HairAndCapeTrailBehindHerRun) {
  play_to(0.5);
  const auto trail = [&](const char* top, const char* end) { return at(top).z - at(end).z; };
  const float hair = trail("hair_1", "hair_5"), cape = trail("cape_m_1", "cape_m_4");
  play_to(3);
  EXPECT_GT(trail("hair_1", "hair_5"), hair + 0.05F);
  EXPECT_GT(trail("cape_m_1", "cape_m_4"), cape + 0.1F);
}

}  // namespace
}  // namespace lissom::test
