// Expected values come from the level in examples/course/course.hpp, and the clips' table in docs/demo.md.
#include "../../examples/course/course.hpp"

#include <map>
#include <set>

#include "support/doll.hpp"

namespace lissom::test {
namespace {

const Graph& course_graph() {
  static const Graph graph = [] {
    LoadMessages messages;
    Graph loaded = must(load_graph("demo/course.json", messages.options()));
    EXPECT_EQ(messages.warnings, "");
    return loaded;
  }();
  return graph;
}

Vec3 in_world(const course::Controller& hero, std::string_view bone, Vec3 offset = {}) {
  const Matrix& matrix = hero.character.model_pose()[must(course_graph().skeleton().find(bone)).value];
  return hero.position() + rotate(hero.character.transform().rotation, transform_point(matrix, offset));
}

/// Follows her toes. A toe is down while its joint, which is on the sole, is within 1 cm of the ground.
struct ToeTracks {
  void add(const course::Controller& hero, const course::Level& level, float dt) {
    for (int side = 0; side < 2; ++side) {
      const Vec3 toe = in_world(hero, side == 0 ? "toe_l" : "toe_r");
      const float height = toe.y - level.ground(toe);
      deepest = std::max(deepest, -height);
      const bool is_down = height < 0.01F;
      if (is_down && last[side]) {
        slid += length((toe - *last[side]) * Vec3{1, 0, 1});
        seconds_down += dt;
        rows.insert(static_cast<int>(std::floor((toe.z - first_riser) / course::tread)));
      }
      last[side] = is_down ? std::optional(toe) : std::nullopt;
    }
    seconds += dt;
  }
  float slide_speed() const { return slid / seconds_down; }

  std::optional<Vec3> last[2];
  float deepest = 0, slid = 0, seconds_down = 0, seconds = 0;
  float first_riser = 0;
  std::set<int> rows;  ///< Where a toe has been down, in treads from `first_riser`.
};

class Course : public ::testing::TestWithParam<int> {
 protected:
  const float dt = 1.0F / GetParam();
  course::Level level = course::make_level();
  course::Controller hero{course_graph(), level};
};

TEST_P(Course, ArrivesAtEachMarkTargetAndLedge) {
  std::vector<std::string> states;
  std::map<std::string_view, Vec3> ends;
  int thrusts = 0, holds = 0;
  course::Player(hero, dt, [&](std::string_view part) {
    ends[part] = hero.position();
    const std::string_view state = must(hero.character.state(must(course_graph().find_node("move"))));
    if (states.empty() || states.back() != state) states.emplace_back(state);

    const MontageStatus lunge = must(hero.character.montage("lunge"));
    if (lunge.playing && lunge.time >= 1.86F && lunge.time < 1.86F + dt) {
      ++thrusts;
      // The warp leaves the point's height as the clip has it.
      EXPECT_TRUE(near(in_world(hero, "sword", {0, 0, 0.62F}), course::target, 0.03F));
    }
    const MontageStatus vault = must(hero.character.montage("vault"));
    if (vault.playing && vault.time >= 0.7F && vault.time <= 0.9F) {
      ++holds;
      const Vec3 edge = course::ledges[part == "low vault" ? 0 : part == "middle vault" ? 1 : 2];
      EXPECT_TRUE(near(in_world(hero, "hand_l"),
                       Vec3{ends["approach"].x + 0.17F, edge.y + 0.04F, edge.z + 0.03F}, 0.003F))
          << part << " at " << vault.time;
    }
  }).play();

  states.resize(11);
  EXPECT_EQ(states, (std::vector<std::string>{"stand", "run_start", "stride", "pivot", "stride", "run_stop",
                                              "stand", "walk_start", "stride", "walk_stop", "stand"}));
  // The stick is let go between two frames, so a stop may miss by one frame's travel.
  EXPECT_TRUE(near(ends["stop"], {}, 4 * dt));
  EXPECT_TRUE(near(ends["halt"], {0, 0, course::mark}, 1.4F * dt));
  EXPECT_EQ(thrusts, 1);
  EXPECT_GE(holds * dt, 0.5F);
  int ledge = 0;
  for (const char* part : {"low vault", "middle vault", "high vault"}) {
    EXPECT_NEAR(ends[part].y, course::ledges[ledge].y, 0.001F) << part;
    EXPECT_NEAR(ends[part].z, course::ledges[ledge++].z + 0.5F, 0.003F) << part;
  }
  EXPECT_TRUE(near(hero.forward(), {0, 0, -1}));
}

TEST_P(Course, KeepsHerToesPlantedAndOutOfTheGround) {
  std::map<std::string_view, ToeTracks> parts;
  std::string_view last_part;
  course::Player(hero, dt, [&](std::string_view part) {
    if (std::exchange(last_part, part) != part) parts[part].last[0] = parts[part].last[1] = std::nullopt;
    parts[part].add(hero, level, dt);
  }).play();
  for (const auto& [part, toes] : parts) {
    EXPECT_LT(toes.slide_speed(), 0.05F) << part;
    EXPECT_LT(toes.deepest, 0.002F) << part;
    EXPECT_GT(toes.seconds_down, 0.25F * toes.seconds) << part;
  }
}

TEST_P(Course, StandsOnEveryTreadWhereverTheStairsBegin) {
  for (int shift = 0; shift < 7; ++shift) {
    const float start = 1.5F + 0.1F * shift;
    level = course::make_stairs(start);
    hero = course::Controller(course_graph(), level);
    ToeTracks toes{.first_riser = start};
    for (int frame = 0; frame * dt < 11; ++frame) {
      hero.tick({.move = {0, 0, 1}}, dt);
      toes.add(hero, level, dt);
    }
    for (const int row : {0, 1, 2, 3, 10, 11, 12, 13})
      EXPECT_TRUE(toes.rows.contains(row)) << start << ", tread " << row;
    EXPECT_LT(toes.slide_speed(), 0.05F) << start;
    EXPECT_LT(toes.deepest, 0.002F) << start;
  }
}

INSTANTIATE_TEST_SUITE_P(FramesASecond, Course, ::testing::Values(30, 60, 144));

}  // namespace
}  // namespace lissom::test
