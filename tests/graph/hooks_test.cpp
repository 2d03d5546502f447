// What a user's node can do, each through the public headers alone.
#include "lissom/crowd.hpp"
#include "lissom/node.hpp"
#include "support/rig.hpp"

namespace lissom::test {
namespace {

struct OneInput {
  NodeRef input;
  CompactIndex bone;
  CurveRef curve;
  Expression amount = 1;
};

/// The part that the test nodes share.
struct Plain {
  static constexpr std::string_view doc = "For a test.";
  using Settings = OneInput;
  using State = NoState;
  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.bone({"bone", ""}, settings.bone);
    fields.expression({"amount", ""}, settings.amount);
  }
};

struct Stride : Plain {
  static constexpr std::string_view name = "stride";
  static void change_motion(const Settings& settings, State& /*state*/, MotionPass& pass) {
    pass.motion.translation = pass.motion.translation * pass.get(settings.amount);
  }
};

/// Bends the arm, and gives the height that `bone` gains by that as a curve.
struct Driver : Plain {
  static constexpr std::string_view name = "driver";
  static void prepare(Settings& settings, NodeBuilder& builder) { settings.curve = builder.curve("gain"); }
  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    const float before = column(pass.model(settings.bone), 3).y;
    const CompactIndex arm = pass.skeleton().compact(*pass.skeleton().find("arm"));
    PoseView(pass.pose).set_rotation(arm, turn(z_axis, pass.get(settings.amount)));
    pass.set_output_curve(
        settings.curve, pass.output_curve(settings.curve) + column(pass.model(settings.bone), 3).y - before);
  }
};

/// Turns its bone by what the host has worked out in the pause.
struct Physics : Plain {
  static constexpr std::string_view name = "physics";
  static void prepare(Settings& /*settings*/, NodeBuilder& builder) { builder.make_barrier(); }
  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    pass.pose.set_rotation(settings.bone, turn(z_axis, pass.get(settings.amount)));
  }
};

/// Has two states, and shows the graph that it links.
struct Toggle {
  static constexpr std::string_view name = "toggle", doc = "For a test.", graph_key = "file";
  struct Settings {
    std::string_view file;
    LinkRef link;
  };
  struct State {
    std::uint32_t on = 0;
  };
  static void describe(Fields& fields, Settings& settings) {
    fields.text(required(graph_key, ""), settings.file);
  }
  static void prepare(Settings& settings, NodeBuilder& builder) { settings.link = builder.link({}, 0); }
  static void weigh(const Settings& settings, State& /*state*/, WeightPass& pass) {
    pass.give(settings.link);
  }
  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    return state.on != 0 ? pass.pose_of(settings.link) : pass.rest();
  }
  static std::string_view current_state(const Settings& /*settings*/, const State& state) {
    return state.on != 0 ? "on" : "off";
  }
  static Status request_state(const Settings& /*settings*/, State& state, std::string_view wanted,
                              float /*duration*/) {
    state.on = wanted == "on" ? 1 : 0;
    return {};
  }
};

constexpr NodeType hooked[] = {node_type<Stride>(), node_type<Driver>(), node_type<Physics>(),
                               node_type<Toggle>()};

Rig with_hooks() {
  Rig rig;
  rig.options.graph.node_types = hooked;
  rig.walks("Ahead", {{}, z_axis}).walks("Aside", {{}, x_axis});
  return rig.turns("Swing", "arm", 0, 60).curve("Swing", "c", 0, 1);
}

TEST(Hooks, ANodeChangesOnlyTheRootMotionThatComesThroughIt) {
  Character character =
      with_hooks().character(R"("clips": {"Ahead": {"root_motion": true}, "Aside": {"root_motion": true}},
      "output": "out", "nodes": {"ahead": {"type": "clip", "clip": "Ahead"}, "aside": {"type": "clip", "clip": "Aside"},
        "long": {"type": "stride", "input": "ahead", "amount": 3},
        "out": {"type": "multi_blend", "poses": [{"pose": "long"}, {"pose": "ahead"}, {"pose": "aside", "weight": 2}]}})");
  run(character, 1, 0.5F);
  EXPECT_TRUE(near(character.root_motion().translation, {0.25F, 0, (3 + 1) * 0.5F / 4}));
}

TEST(Hooks, ModelMatricesFollowWritesAndACurveCanComeFromThePose) {
  for (const int every : {1, 3}) {
    Character character = with_hooks().character(R"("curves": {"gain": 10}, "output": "out", "nodes": {
        "rest": {"type": "rest"}, "out": {"type": "driver", "input": "rest", "bone": "hand", "amount": 90}})");
    const Vec3 reach = column(matrix(character, "hand"), 3) - column(matrix(character, "arm"), 3);
    must(character.set_update_rate({every}));
    run(character, 7);
    EXPECT_NEAR(curve(character, "gain"), 10 + reach.x - reach.y, 1e-4);
  }
}

TEST(Hooks, EvaluationPausesAtABarrierAndResumesWithTheHostsAnswer) {
  const Graph graph = with_hooks().graph(R"("parameters": {"knee": 0}, "output": "out", "nodes": {
      "swing": {"type": "clip", "clip": "Swing"}, "bent": {"type": "modify_bone", "input": "swing", "bone": "head", "rotation": [0, 0, 20]},
      "out": {"type": "physics", "input": "bent", "bone": "knee", "amount": "knee"}})");
  Crowd crowd = must(Crowd::create());
  Character character = must(crowd.spawn(graph, {.local_pose = true})), twin = must(Character::create(graph));
  const BoneIndex hand = must(graph.skeleton().find("hand"));
  for (int i = 1; i <= 5; ++i) {
    must(twin.set("knee", static_cast<float>(i)));
    must(twin.tick(0.1F));
    must(crowd.begin(0.1F));
    EXPECT_TRUE(character.barrier_pose().empty());
    must(crowd.evaluate_to_barrier());
    EXPECT_EQ(character.barrier_pose()[hand.value], matrix(twin, "hand"));
    must(character.set("knee", static_cast<float>(i)));
    must(character.apply_inputs_now());
    must(crowd.evaluate());
    must(crowd.finish());
    EXPECT_NEAR(angle(character, "knee"), i, 1e-3);
    EXPECT_EQ(character.hash(), twin.hash());
  }
  EXPECT_TRUE(fails_with(with_hooks().parse(R"("output": "b", "nodes": {"rest": {"type": "rest"},
      "a": {"type": "physics", "input": "rest"}, "b": {"type": "physics", "input": "a"}})"),
                         "one barrier at most"));
}

TEST(Hooks, ANodeCanHaveStatesAndLinkAGraphAlsoFromAPack) {
  const Graph graph =
      with_hooks()
          .file("part.json", R"("output": "c", "nodes": {"c": {"type": "clip", "clip": "Swing"}})")
          .graph(R"("output": "t", "nodes": {"t": {"type": "toggle", "file": "part.json"}})");
  Character character = must(Character::create(
      must(Graph::load_pack(make_pack(graph), {.node_types = hooked})), {.local_pose = true}));
  EXPECT_EQ(state(character, "t"), "off");
  must(character.set_state(node(character, "t"), "on"));
  run(character, 1, 0.5F);
  EXPECT_EQ(state(character, "t"), "on");
  EXPECT_NEAR(angle(character, "arm"), 30, 0.1);
}

}  // namespace
}  // namespace lissom::test
