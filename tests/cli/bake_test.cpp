#include <algorithm>

#include "cli/program.hpp"

namespace lissom::test {
namespace {

Matrix matrix_in(Json list) {
  std::vector<float> numbers;
  for (const Json number : list) numbers.push_back(static_cast<float>(number.number()));
  numbers.resize(16);
  return from_column_major(numbers.data());
}

class Bake : public Program {
 protected:
  /// Bakes and runs with the same arguments, and compares every bone, in the world, and every morph weight.
  Model expect_plays_as_run(const std::string& arguments) const {
    const Outcome outcome = lissom("bake -o baked.glb " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    Model baked = must(import_model(doll / "baked.glb"));
    const std::vector<Document> frames = lissom("run " + arguments).lines();
    EXPECT_EQ(baked.clips.size(), 1U);
    EXPECT_NEAR(baked.clips.at(0).duration, frames.at(frames.size() - 1).root()["time"].number(), 1e-5);

    const Skeleton skeleton = must(make_skeleton(baked));
    const Pose pose = must(Pose::create(skeleton));
    float worst = 0, worst_weight = 0;
    for (const Document& line : frames) {
      const Json frame = line.root();
      sample(baked.clips[0], skeleton, frame["time"].number(), pose);
      for (const Json bone : frame["bones"]) {
        const Matrix played = model_matrix(skeleton, pose, skeleton.compact(must(skeleton.find(bone.key()))));
        const Matrix wanted = matrix_in(frame["transform"]) * matrix_in(bone);
        for (int i = 0; i < 4; ++i) worst = std::max(worst, length(column(played, i) - column(wanted, i)));
      }
      for (const CurveTrack& curve : baked.clips[0].curves) {
        const double miss =
            sample_number(curve.keys, frame["time"].number()) - frame["curves"][curve.name].number(9);
        worst_weight = std::max(worst_weight, static_cast<float>(std::fabs(miss)));
      }
    }
    EXPECT_LT(worst, 1e-4F);
    EXPECT_LT(worst_weight, 1e-4F);
    return baked;
  }

  const std::string demo = std::filesystem::absolute("demo").string();
};

TEST_F(Bake, TheDemoPlaysBackAsItsRunWithItsMeshes) {
  const Model baked = expect_plays_as_run("'" + demo + "/hero.json' --script '" + demo +
                                          "/script.json' --seconds 12 --fps 15");
  const Model source = must(import_model("demo/hero.glb"));
  EXPECT_EQ(baked.clips[0].curves.at(0).name, "eyes/blink");
  EXPECT_EQ(baked.materials.size(), source.materials.size());
  EXPECT_TRUE(std::ranges::equal(baked.meshes, source.meshes, [](const Mesh& a, const Mesh& b) {
    return a.positions == b.positions && a.colors == b.colors && a.indices == b.indices &&
           a.material == b.material;
  }));
}

TEST_F(Bake, RootMotionCarriesTheModel) {
  doll.graph(
      R"("clips": {"Walk": {"root_motion": true}}, "nodes": {"a": {"type": "clip", "clip": "Walk"}}, "output": "a")");
  EXPECT_TRUE(
      near(column(posed(expect_plays_as_run("doll.json --seconds 2.5"), "hips", 2.5), 3), {0, 1, 3.75F}));
}

TEST_F(Bake, FollowsAPathAndLessDetail) {
  doll.graph(R"("lods": [["arm"]], )" + playing("Lift"));
  doll.write(
      "go.json",
      R"({"steps": [{"at": 0.3, "lod": 1}, {"at": 0.5, "lod": 0, "update_every": 4, "teleport": [9, 0, 0]}],
      "path": [{"at": 0, "position": [0, 0, 0]}, {"at": 1, "position": [1, 2, 3], "yaw": 400, "scale": 2}]})");
  EXPECT_EQ(expect_plays_as_run("doll.json --script go.json").clips[0].name, "go");
  expect_plays_as_run("doll.json --seconds 0");
}

TEST_F(Bake, APackWhoseModelIsGoneGivesTheSkeleton) {
  doll.graph(playing("Lift"));
  ASSERT_EQ(lissom("pack doll.json -o doll.lissom").status, 0);
  EXPECT_EQ(lissom("bake doll.lissom -o doll.gltf").status, 1);
  std::filesystem::remove(doll / "doll.gltf");
  EXPECT_TRUE(contains(lissom("bake doll.lissom -o baked.glb").err, "without meshes"));
  expect_plays_as_run("doll.lissom");
}

TEST_F(Bake, RefusesTooLongARunAndItsOwnInputs) {
  doll.graph(playing("Lift"));
  doll.write("old.glb", "old");
  const Outcome outcome = lissom("bake doll.json --seconds 1e6 -o old.glb");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, "too many to bake"));
  EXPECT_EQ(doll.read("old.glb"), "old");
  EXPECT_TRUE(contains(lissom("bake doll.json -o doll.gltf").err, "name another output"));
}

using New = Program;

TEST_F(New, WritesAGraphThatRunsFromAnotherFolder) {
  doll.write("my graphs/keep", "");
  ASSERT_EQ(lissom("new doll.gltf -o 'my graphs/new.json'").status, 0);
  EXPECT_TRUE(contains(doll.read("my graphs/new.json"), R"("model": "../doll.gltf")"));
  EXPECT_FALSE(contains(lissom("check 'my graphs/new.json'").err, "warning"));
  EXPECT_EQ(lissom("run 'my graphs/new.json'").lines().at(60).root()["states"]["move"].string(), "idle");
}

TEST_F(New, WritesTheToleranceThatItIsGiven) {
  ASSERT_EQ(lissom("new doll.gltf -o new.json --tolerance 0.002").status, 0);
  EXPECT_TRUE(contains(doll.read("new.json"), R"("tolerance": 0.002,)"));
}

TEST_F(New, KeepsEveryGraphThatItReplaces) {
  for (const char* edit : {"first", "second"}) {
    doll.write("mine.json", edit);
    EXPECT_TRUE(contains(lissom("new doll.gltf -o mine.json").err, "mine.json.bak"));
  }
  EXPECT_FALSE(contains(lissom("new doll.gltf -o mine.json").err, "mine.json.bak"));
  EXPECT_EQ(doll.read("mine.json.bak"), "first");
  EXPECT_EQ(doll.read("mine.json.bak2"), "second");
}

TEST_F(New, NeverReplacesTheModel) {
  const std::string before = doll.read("doll.gltf");
  EXPECT_EQ(lissom("new doll.gltf -o ./doll.gltf").status, 1);
  EXPECT_EQ(doll.read("doll.gltf"), before);
}

}  // namespace
}  // namespace lissom::test
