#include "cli/program.hpp"

namespace lissom::test {
namespace {

TEST_F(Program, NewWritesAMatchingGraphAndCheckSaysWhatItsTakesLack) {
  const std::string demo = std::filesystem::absolute("demo").generic_string();
  std::filesystem::create_directory(doll / "capture");
  std::filesystem::copy_file(demo + "/takes.glb", doll / "capture/session.glb");
  ASSERT_EQ(lissom("new '" + demo + "/hero.glb' --clips capture -o hero.json").status, 0);
  EXPECT_TRUE(contains(doll.read("hero.json"), R"("type": "foot_lock")"));

  const Outcome checked = lissom("check hero.json --strict");
  EXPECT_EQ(checked.status, 0) << checked.err;
  // The takes walk at 0.8 and 1.4 m/s and run at 2.6 and 4, always forwards, and make half turns on the spot.
  for (const char* line : {"over 4.0 m/s", "backward: lacks all steady speeds",
                           "left: lacks all steady speeds", "turns on the spot: has up to a half turn",
                           "turns at a run: has up to a half turn", "random input: none"})
    EXPECT_TRUE(contains(checked.out, line));

  std::string text = doll.read("hero.json");
  text.insert(text.find(R"("velocity": "velocity")"),
              R"("ranges": [{"clips": "*Take_Run", "bias": 1000}], )");
  doll.write("hero.json", text);
  EXPECT_TRUE(contains(lissom("check hero.json").out, "random input: takes/session/Take_Run\n"));
  EXPECT_TRUE(contains(lissom("new doll.gltf --clips 'capture/*.bvh' -o none.json").err,
                       "has no glTF, FBX or BVH file"));
}

TEST_F(Program, NewLeavesOutTheTakesThatCrouch) {
  const std::string demo = std::filesystem::absolute("demo").generic_string();
  std::filesystem::create_directory(doll / "capture");
  for (const char* name : {"capture/upright.glb", "capture/WalkToCrouch.glb"})
    std::filesystem::copy_file(demo + "/takes.glb", doll / name);
  ASSERT_EQ(lissom("new '" + demo + "/hero.glb' --clips capture -o hero.json").status, 0);
  const std::string text = doll.read("hero.json");
  EXPECT_TRUE(contains(text, R"("takes/WalkToCrouch*", "exclude": true)"));
  EXPECT_FALSE(contains(text, R"("tag)"));
}

}  // namespace
}  // namespace lissom::test
