#include <set>

#include "hero.hpp"

namespace lissom::test {
namespace {

/// The arm is at 60 degrees a second times `w`, and the character walks at `w` metres a second.
Graph swinger() {
  return Rig()
      .turns("A", "arm", 0, 60)
      .walks("A", {{}, z_axis})
      .graph(
          R"("parameters": {"w": 1, "nod": 0}, "clips": {"A": {"root_motion": true, "events": [{"name": "step", "at": 0.5}]}},
         "output": "out", "nodes": {"a": {"type": "clip", "clip": "A"}, "rest": {"type": "rest"},
           "mix": {"type": "blend", "a": "rest", "b": "a", "weight": "w"},
           "nod": {"type": "modify_bone", "input": "mix", "bone": "head", "rotation": [0, 0, 20]},
           "out": {"type": "select", "by": "nod", "poses": ["mix", "nod"]}})");
}

double arm_of(const Character& character) {
  const Vec3 along = column(matrix(character, "arm"), 0);
  return std::atan2(along.y, along.x) * 180 / math::pi;
}

Character spawn_at(Crowd& crowd, const Graph& graph, int number, bool shares) {
  Character character = must(crowd.spawn(graph, {.apply_root_motion = true}));
  must(character.set("w", 0.55F + static_cast<float>(number % 7) / 16));
  must(character.seek(node(character, "a"), static_cast<float>(number % 97) / 97));
  if (shares) must(character.set_pose_sharing({0.1F, 0.25F}));
  return character;
}

TEST(PoseSharing, CharactersThatRoundAlikeHaveOnePoseAndTheirOwnEventsAndTravel) {
  const Graph graph = swinger();
  Crowd crowd = must(Crowd::create()), exact_crowd = must(Crowd::create());
  std::vector<Character> sharers, exact;
  for (int i = 0; i < 400; ++i) {
    sharers.push_back(spawn_at(crowd, graph, i, true));
    exact.push_back(spawn_at(exact_crowd, graph, i, false));
  }
  for (int step = 0; step < 40; ++step) {
    must(crowd.tick(frame));
    must(exact_crowd.tick(frame));
    std::set<const Matrix*> poses;
    for (std::size_t i = 0; i < sharers.size(); ++i) {
      poses.insert(sharers[i].model_pose().data());
      ASSERT_EQ(event_names(sharers[i]), event_names(exact[i]));
      ASSERT_EQ(sharers[i].transform().position, exact[i].transform().position);
      // Half a step of time and half a step of weight, and a little for the nlerp.
      ASSERT_NEAR(arm_of(sharers[i]), arm_of(exact[i]), 60 * 0.05 + 60 * 0.125 + 0.5);
    }
    // Eleven times, and three weights.
    ASSERT_LE(poses.size(), 11U * 3);
  }
}

TEST(PoseSharing, AViewOutlastsTheGrowthOfTheTables) {
  const Graph graph = swinger();
  Crowd crowd = must(Crowd::create());
  std::vector<Character> members;
  members.reserve(600);
  members.push_back(spawn_at(crowd, graph, 30, true));
  must(crowd.tick(frame));
  const std::span<const Matrix> view = members[0].model_pose();
  const std::vector<Matrix> copy(view.begin(), view.end());
  for (int i = 1; i < 600; ++i) members.push_back(spawn_at(crowd, graph, i, true));
  for (std::size_t bone = 0; bone < copy.size(); ++bone)
    EXPECT_EQ(column(view[bone], 0), column(copy[bone], 0));
}

TEST(PoseSharing, AFullLayerStaysFullAtAnyStep) {
  const Graph graph =
      Rig().holds("A", "arm", 60).graph(R"("output": "out", "nodes": {"a": {"type": "clip", "clip": "A"},
      "rest": {"type": "rest"}, "out": {"type": "layered_blend", "base": "rest", "layers": [{"pose": "a", "filters": [{"bone": "arm"}]}]}})");
  for (const float step : {0.3F, 0.7F}) {
    Crowd crowd = must(Crowd::create());
    Character character = must(crowd.spawn(graph));
    must(character.set_pose_sharing({0.1F, step}));
    must(crowd.tick(frame));
    EXPECT_NEAR(arm_of(character), 60, 0.1) << step;
  }
}

TEST(PoseSharing, APoseDoesNotDependOnTheCrowdOrItsThreadsAndLastsUntilTheNext) {
  const Graph graph = swinger();
  Crowd crowd = must(Crowd::create({.parallel_for = on_threads(3)})), own_crowd = must(Crowd::create());
  std::vector<Character> members;
  members.reserve(300);
  for (int i = 0; i < 300; ++i) members.push_back(spawn_at(crowd, graph, i, true));
  Character alone = spawn_at(own_crowd, graph, 5, true);
  for (int step = 0; step < 120; ++step) {
    // Finer steps for the rest keep the tables full, and turning over.
    for (std::size_t i = 6; step == 30 && i < members.size(); ++i)
      must(members[i].set_pose_sharing({0.001F, 0.001F}));
    for (Character* each : {&members[5], &alone}) {
      each->set_visible(step / 20 != 2);
      must(each->set("nod", step > 90 ? 1.0F : 0.0F));
      if (step == 70) must(each->reload(graph));
    }
    const std::uint64_t before = members[5].hash();
    must(crowd.begin(frame));
    must(crowd.evaluate());
    ASSERT_EQ(members[5].hash(), before) << step;
    must(crowd.finish());
    must(own_crowd.tick(frame));
    ASSERT_EQ(members[5].hash(), alone.hash()) << step;
  }
  EXPECT_TRUE(fails_with(alone.set_pose_sharing({.time_step = -1}), "time step"));
}

}  // namespace
}  // namespace lissom::test
