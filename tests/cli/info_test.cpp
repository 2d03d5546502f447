#include <filesystem>

#include "cli/program.hpp"

namespace lissom::test {
namespace {

class Info : public Program {
 protected:
  static std::string demo_file(const std::string& name) {
    return "'" + std::filesystem::absolute("demo/" + name).string() + "'";
  }
  static Json clip_named(const Document& info, std::string_view name) {
    for (const Json clip : info.root()["clips"]) {
      if (clip["name"].string() == name) return clip;
    }
    return {};
  }
};

// The expected values are those that tools/demo_character makes the clips with.
TEST_F(Info, MeasuresClipsThatStayInPlace) {
  const std::vector<Document> lines =
      lissom("info --json --loops --tolerance 0.0002 " + demo_file("hero.glb")).lines();
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_TRUE(near(vector_in(lines[0].root()["forward"]), {0, 0, 1}));
  const Json walk = clip_named(lines[0], "Walk");
  EXPECT_TRUE(walk["in_place"].boolean());
  EXPECT_TRUE(near(vector_in(walk["velocity"]), {0, 0, 1.4F}, 0.014F));
  EXPECT_NEAR(walk["footfalls"]["leftFoot"].at(0).number(-1), 0, 0.02);
  EXPECT_NEAR(walk["footfalls"]["rightFoot"].at(0).number(), 0.5, 0.02);
  EXPECT_NEAR(walk["loop"]["to"].number() - walk["loop"]["from"].number(), 1, 0.02);
  EXPECT_NEAR(clip_named(lines[0], "Run")["speed"].number(), 4, 0.1);
  for (const char* still : {"Idle", "Attack", "Jump"})
    EXPECT_NEAR(clip_named(lines[0], still)["speed"].number(-1), 0, 0.01) << still;
}

TEST_F(Info, MeasuresClipsThatTravelAndTurn) {
  const std::vector<Document> lines = lissom("info --json " + demo_file("moves.glb")).lines();
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_FALSE(clip_named(lines[0], "Run_Forward")["in_place"].boolean(true));
  EXPECT_NEAR(clip_named(lines[0], "Run_Forward")["speed"].number(), 4, 0.01);
  EXPECT_NEAR(clip_named(lines[0], "Turn_Right_180")["turn"].number(), -180, 0.5);
  const std::string text = lissom("info " + demo_file("moves.glb")).out;
  EXPECT_TRUE(contains(text, "faces: +Z"));
  EXPECT_TRUE(contains(text, "4.00                    0      0  leftFoot 0.00; rightFoot 0.3"));
}

}  // namespace
}  // namespace lissom::test
