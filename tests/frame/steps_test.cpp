#include <fmt/format.h>

#include <thread>

#include "hero.hpp"
#include "lissom/node.hpp"

namespace lissom::test {
namespace {

Names steps;

/// Notes when it is updated and evaluated.
struct Spy {
  static constexpr std::string_view name = "spy", doc = "Records steps.";
  struct Settings {
    NodeRef input;
    std::string_view label;
  };
  using State = NoState;
  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.text({"label", ""}, settings.label);
  }
  static void weigh(const Settings& settings, State& /*state*/, WeightPass& pass) {
    steps.push_back(fmt::format("update {}", settings.label));
    pass.give(settings.input, 1);
  }
  static void evaluate(const Settings& settings, State& /*state*/, PosePass& /*pass*/) {
    steps.push_back(fmt::format("evaluate {}", settings.label));
  }
};

/// Each instance has a spy, and a montage named after it in a slot of its own.
Graph spied_graph() {
  static constexpr NodeType spy = node_type<Spy>();
  const auto keys = [](const std::string& label, const std::string& source) {
    return fmt::format(
        R"("montages": {{"{0}": {{"slot": "{0}", "clip": "A", "events": [{{"name": "{0}", "at": 0}}]}}}}, "output": "spy", "nodes": {{"in": {1},
        "slot": {{"type": "slot", "slot": "{0}", "input": "in"}}, "spy": {{"type": "spy", "label": "{0}", "input": "slot"}}}})",
        label, source);
  };
  Rig rig;
  rig.options.graph.node_types = {&spy, 1};
  rig.holds("A", "arm", 50)
      .file("linked.json", keys("linked", R"({"type": "rest"})"))
      .file("post.json", keys("post", R"({"type": "input", "name": "pose"})"));
  return rig.graph(R"("post_process": "post.json", )" +
                   keys("main", R"({"type": "linked", "graph": "linked.json"})"));
}

void record_callbacks(Character& character) {
  CharacterCallbacks callbacks;
  callbacks.update = [](void*, Character& self, InstanceKind kind, std::string_view, float) {
    std::string line =
        fmt::format("callback {}, advanced:", std::array{"linked", "main", "post"}[static_cast<int>(kind)]);
    for (const char* montage : {"linked", "main", "post"})
      line += must(self.montage(montage)).time > 0 ? fmt::format(" {}", montage) : "";
    steps.push_back(line);
  };
  callbacks.event = [](void*, Character&, const Event& event) {
    steps.push_back(fmt::format("event {}", event.name));
  };
  character.set_callbacks(callbacks);
  for (const char* montage : {"post", "main", "linked"}) must(character.play(montage));
  steps.clear();
}

const Names begun = {"callback linked, advanced: linked", "callback main, advanced: linked main",
                     "callback post, advanced: linked main post"};
const Names updated = {"update main", "update linked", "update post"};
const Names evaluated = {"evaluate linked", "evaluate main", "evaluate post"};
const Names finished = {"event linked", "event main", "event post"};

Names joined(std::initializer_list<Names> parts) {
  Names all;
  for (const Names& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Names steps_of(const Status& call) {
  must(call);
  return std::exchange(steps, {});
}

TEST(Frame, StepsAndInstancesComeInOrder) {
  enum Way { whole, apart, early, immediate };
  for (const Way way : {whole, apart, early, immediate}) {
    Crowd crowd = must(Crowd::create());
    Character character = must(crowd.spawn(spied_graph(), {.immediate_update = way == immediate}));
    record_callbacks(character);
    if (way == whole) {
      EXPECT_EQ(steps_of(crowd.tick(frame)), joined({begun, updated, evaluated, finished}));
      continue;
    }
    EXPECT_EQ(steps_of(crowd.begin(frame)), way == immediate ? joined({begun, updated}) : begun);
    if (way == early) {
      EXPECT_EQ(steps_of(crowd.update()), updated);
    }
    EXPECT_EQ(steps_of(crowd.evaluate()), way == apart ? joined({updated, evaluated}) : evaluated);
    EXPECT_EQ(steps_of(crowd.finish()), finished);
  }
}

TEST(Frame, AMontageStartedInACallbackFirstShowsInTheNextFrame) {
  Character character = must(Character::create(spied_graph(), {.local_pose = true}));
  character.set_callbacks({.update = [](void*, Character& self, InstanceKind kind, std::string_view, float) {
    if (kind == InstanceKind::linked && !must(self.montage("main")).playing)
      must(self.play("main", {.blend_in = 0}));
  }});
  EXPECT_EQ(run(character, 1), Names{});
  EXPECT_EQ(angle(character, "arm"), 0);
  EXPECT_EQ(run(character, 1), Names{"main"});
  EXPECT_FLOAT_EQ(must(character.montage("main")).time, frame);
  EXPECT_NEAR(angle(character, "arm"), 50, 0.1);
}

Graph fader() {
  return Rig()
      .holds("A", "arm", 90)
      .walks("A", {{}, z_axis})
      .graph(R"("parameters": {"w": 0}, "clips": {"A": {"root_motion": true}}, "output": "out",
      "nodes": {"rest": {"type": "rest"}, "a": {"type": "clip", "clip": "A"}, "out": {"type": "blend", "a": "rest", "b": "a", "weight": "w"}})");
}

TEST(Frame, ReadersSeeTheLastPoseAndNewInputsWait) {
  Crowd crowd = must(Crowd::create());
  Character character = must(crowd.spawn(fader(), {.local_pose = true}));
  character.set_callbacks({.update = [](void*, Character& self, InstanceKind, std::string_view, float) {
    must(self.set("w", 1));
  }});
  must(crowd.begin(0.5F));
  must(character.set("w", 0));
  must(crowd.evaluate());
  EXPECT_EQ(angle(character, "arm"), 0);
  EXPECT_EQ(character.root_motion().translation.z, 0);
  must(crowd.finish());
  EXPECT_NEAR(angle(character, "arm"), 90, 0.1);
  EXPECT_NEAR(character.root_motion().translation.z, 0.5, 1e-4);
  character.set_callbacks({});
  must(crowd.tick(0.5F));
  EXPECT_EQ(angle(character, "arm"), 0);
}

TEST(Frame, AfterAnEarlyUpdateTheHostMovesItAndSetsTargets) {
  const Graph graph =
      Rig()
          .walks("A", {{}, z_axis})
          .graph(R"("parameters": {"goal": [0, 0, 0]}, "clips": {"A": {"root_motion": true}}, "output": "ik",
      "nodes": {"a": {"type": "clip", "clip": "A"}, "ik": {"type": "two_bone_ik", "input": "a", "bone": "hand", "target": "goal", "pole": [0, 5, 0]}})");
  Crowd crowd = must(Crowd::create());
  Character character = must(crowd.spawn(graph));
  must(crowd.begin(0.25F));
  EXPECT_TRUE(fails_with(character.apply_inputs_now(), "after an early"));
  must(crowd.update());
  must(character.set_transform(moved(character.transform(), character.root_motion())));
  must(character.set("goal", Vec3{0.4F, 1.3F, 0.2F}));
  must(character.apply_inputs_now());
  must(crowd.evaluate());
  must(crowd.finish());
  EXPECT_NEAR(character.transform().position.z, 0.25, 1e-4);
  EXPECT_TRUE(near(column(matrix(character, "hand"), 3), {0.4F, 1.3F, 0.2F}));
}

TEST(Frame, CallsOutOfOrderAreErrors) {
  Crowd crowd = must(Crowd::create());
  Character character = must(crowd.spawn(fader()));
  EXPECT_TRUE(fails_with(crowd.evaluate(), "out of order"));
  must(crowd.begin(frame));
  EXPECT_TRUE(fails_with(crowd.finish(), "out of order"));
  EXPECT_TRUE(fails_with(crowd.tick(frame), "between frames"));
  EXPECT_TRUE(fails_with(crowd.spawn(fader()), "between frames"));
  EXPECT_TRUE(fails_with(character.reload(fader()), "between frames"));
  EXPECT_TRUE(fails_with(character.restore({}), "between frames"));
  must(crowd.evaluate());
  must(crowd.finish());
}

TEST(Frame, TheGameCarriesOnWhileAnotherThreadEvaluates) {
  const Graph graph = hero_rig().graph(hero_keys());
  Crowd crowd = must(Crowd::create());
  Character character = must(crowd.spawn(graph, {.apply_root_motion = true})),
            twin = must(Character::create(graph, {.apply_root_motion = true}));
  std::mt19937 random(3), same(3);
  for (int i = 0; i < 200; ++i) {
    const Matrix before = matrix(character, "hand");
    must(crowd.begin(frame));
    std::jthread worker([&] { must(crowd.evaluate()); });
    stir(character, random);
    ASSERT_EQ(matrix(character, "hand"), before);
    worker.join();
    must(crowd.finish());
    run(twin, 1);
    ASSERT_EQ(gameplay_of(character), gameplay_of(twin)) << i;
    ASSERT_EQ(matrix(character, "hand"), matrix(twin, "hand")) << i;
    stir(twin, same);
  }
}

}  // namespace
}  // namespace lissom::test
