#include "support/doll.hpp"

namespace lissom::test {
namespace {

constexpr const char* members = R"(
    "parameters": {"speed": 0, "armed": false, "jump": "trigger", "gaze": [0, 0, 0]},
    "lods": [["arm"]],
    "clips": {"Walk": {"root_motion": true}},
    "montages": {"lift": {"slot": "arms", "clip": "Lift", "blend_in": 0, "blend_out": 0,
                          "sections": [{"name": "low", "at": 0}, {"name": "high", "at": 1}]}},
    "nodes": {"idle": {"type": "linked", "graph": "idle.json"}, "walk": {"type": "clip", "clip": "Walk"},
              "move": {"type": "state_machine", "initial": "idle", "states": {"idle": "idle", "walk": "walk"},
                       "transitions": [{"from": "idle", "to": "walk", "when": "speed > 0 or jump", "duration": 0}]},
              "arms": {"type": "slot", "slot": "arms", "input": "move"}},
    "output": "arms")";

class Scripted : public ::testing::Test {
 protected:
  void SetUp() override {
    doll.part("idle.json", playing("Idle"));
    graph = must(load_graph(doll.graph(members)));
  }

  Result<Script> parse(const std::string& text) { return Script::parse(text, doll / "s.json", graph); }
  void start(const std::string& text, double frames_a_second = 60) {
    script = must(parse(text));
    character = must(Character::create(graph, {.apply_root_motion = !script.has_path()}));
    fps = frames_a_second;
    next = 0;
  }
  void start_steps(const std::string& steps) { start(R"({"steps": [)" + steps + "]}"); }
  void play_through(int frame) {
    for (; next <= frame; ++next) {
      must(script.apply(character, (next - 1) / fps, next / fps));
      must(character.tick(next == 0 ? 0 : static_cast<float>(1 / fps)));
    }
  }

  Vec3 value(std::string_view parameter) const {
    return must(character.get(must(graph.find_parameter(parameter))));
  }
  std::string_view state() const { return must(character.state(must(character.graph().find_node("move")))); }
  Vec3 position() const {
    const WorldPoint place = character.transform().position;
    return {static_cast<float>(place.x), static_cast<float>(place.y), static_cast<float>(place.z)};
  }
  Vec3 hand() const { return place_of(character, "hand"); }

  Doll doll;
  Graph graph;
  Script script;
  Character character;
  double fps = 60;
  int next = 0;
};

TEST_F(Scripted, AStepComesBeforeTheFirstFrameAtOrAfterItsTime) {
  std::string steps = R"({"at": 0, "set": {"gaze": [0, 0, 0]}})";
  for (int i = 1; i <= 300; ++i)
    steps +=
        R"(, {"at": )" + std::to_string(i) + R"(e-2, "set": {"gaze": [)" + std::to_string(i) + ", 0, 0]}}";
  for (const int rate : {24, 30, 50, 60, 100, 144}) {
    start(R"({"steps": [)" + steps + "]}", rate);
    for (int frame = 0; frame <= 3 * rate; ++frame) {
      play_through(frame);
      const int hundredths = 100 * frame / rate;
      ASSERT_EQ(value("gaze").x, hundredths) << "frame " << frame << " at " << rate;
    }
  }
}

TEST_F(Scripted, AHostThatSumsItsTimeGetsTheSameFrames) {
  start_steps(R"({"at": 1, "set": {"speed": 1}})");
  double time = 0;
  for (int i = 0; i < 10; ++i) time += 0.1;
  ASSERT_LT(time, 1);
  must(script.apply(character, 0.9, time));
  EXPECT_EQ(value("speed").x, 1);
  must(character.set("speed", 0));
  must(script.apply(character, time, 1.1));
  EXPECT_EQ(value("speed").x, 0);
}

TEST_F(Scripted, StepsGoByTimeAndThenInTheFilesOrder) {
  start_steps(R"({"at": 0.5, "set": {"speed": 2}}, {"at": 0.5, "set": {"speed": 3}},
                 {"at": 0, "set": {"speed": 1, "armed": true, "gaze": [1, 2, 3]}})");
  play_through(29);
  EXPECT_EQ(value("speed").x, 1);
  EXPECT_EQ(value("armed").x, 1);
  EXPECT_EQ(value("gaze"), (Vec3{1, 2, 3}));
  play_through(30);
  EXPECT_EQ(value("speed").x, 3);
}

TEST_F(Scripted, WithoutAPathRootMotionAndTeleportsMoveIt) {
  start_steps(R"({"at": 0, "set": {"jump": true}}, {"at": 0.5, "teleport": [100, 0, 0]})");
  play_through(60);
  EXPECT_EQ(state(), "walk");
  EXPECT_TRUE(near(position(), {100, 0, 1.5F}));
}

TEST_F(Scripted, APathIsLinearHoldsAtItsEndsAndKeepsWhatIsLeftOut) {
  start(R"({"steps": [{"at": 0, "set": {"speed": 1}}],
            "path": [{"at": 1, "position": [1, 0, 0], "scale": 2}, {"at": 2, "position": [1, 0, 6], "yaw": 270},
                     {"at": 3, "scale": 4}]})");
  play_through(30);
  EXPECT_TRUE(near(position(), {1, 0, 0}));
  play_through(90);
  EXPECT_TRUE(near(position(), {1, 0, 3}));
  EXPECT_TRUE(near(character.transform().rotation, turn({0, 1, 0}, 135)));
  EXPECT_TRUE(near(character.transform().scale, {2, 2, 2}));
  play_through(150);
  EXPECT_TRUE(near(character.transform().scale, {3, 3, 3}));
  play_through(240);
  EXPECT_TRUE(near(position(), {1, 0, 6}));
  EXPECT_TRUE(near(character.transform().rotation, turn({0, 1, 0}, 270)));
}

TEST_F(Scripted, APathKeepsItsDoublesAndTurnsInOrder) {
  start(
      R"({"path": [{"at": 0, "position": [10000.0001, 0, 0], "yaw": 90, "pitch": 30, "roll": 10, "scale": [-1, 1, 1]}]})");
  play_through(0);
  EXPECT_EQ(character.transform().position.x, 10000.0001);
  EXPECT_TRUE(
      near(character.transform().rotation, turn({0, 1, 0}, 90) * turn({1, 0, 0}, 30) * turn({0, 0, 1}, 10)));
  EXPECT_EQ(character.transform().scale, (Vec3{-1, 1, 1}));
}

TEST_F(Scripted, ATeleportShiftsTheRestOfThePathAndCarriesTheTail) {
  graph = must(load_graph(doll.graph(R"("nodes": {"rest": {"type": "rest"},
      "tail": {"type": "dynamics", "input": "rest", "chains": [{"bone": "tail"}]}}, "output": "tail")")));
  const std::string path = R"("path": [{"at": 0.1}, {"at": 1, "position": [2, 0, 0]}]})";
  start("{" + path);
  play_through(40);
  const Vec3 place = position(), tip = place_of(character, "tip");
  ASSERT_GT(std::fabs(tip.x), 0.01F);
  start(R"({"steps": [{"at": 0.25, "teleport": [0, 0, 1]}, {"at": 0.5, "teleport": [100, 0, 0]}], )" + path);
  play_through(40);
  EXPECT_TRUE(near(position(), place + Vec3{100, 0, 1}));
  EXPECT_TRUE(near(place_of(character, "tip"), tip));
}

TEST_F(Scripted, PlaysAndStopsAMontage) {
  start_steps(R"({"at": 0.5, "play": "lift"}, {"at": 1.5, "stop": {"montage": "lift", "blend_out": 0}})");
  play_through(29);
  EXPECT_TRUE(near(hand(), hand_at(0)));
  play_through(89);
  EXPECT_TRUE(near(hand(), hand_at(45)));
  play_through(90);
  EXPECT_TRUE(near(hand(), hand_at(0)));
}

TEST_F(Scripted, PlaysAClipWithOptions) {
  start_steps(
      R"({"at": 0, "play": [{"montage": "Lift", "slot": "arms", "start": 0.5, "rate": 2, "blend_in": 0}]})");
  play_through(15);
  EXPECT_TRUE(near(hand(), hand_at(45)));
}

TEST_F(Scripted, SteersAMontage) {
  start_steps(R"({"at": 0, "play": "lift", "next_section": {"lift": {"low": "low", "high": null}}},
                 {"at": 2, "jump_to_section": {"lift": "high"}, "montage_rate": {"lift": 0.5}},
                 {"at": 3, "seek_montage": {"lift": 0.25}, "montage_rate": {"lift": 0}})");
  play_through(90);
  EXPECT_TRUE(near(hand(), hand_at(22.5)));
  play_through(179);
  EXPECT_TRUE(near(hand(), hand_at(67.5)));
  play_through(190);
  EXPECT_TRUE(near(hand(), hand_at(11.25)));
}

TEST_F(Scripted, SetsAStateAClockAndTheRootMotionMode) {
  start_steps(
      R"({"at": 0.5, "state": {"move": "walk"}, "root_motion": "off"}, {"at": 1, "seek": {"walk": 0.1}})");
  play_through(29);
  EXPECT_EQ(state(), "idle");
  play_through(65);
  EXPECT_EQ(state(), "walk");
  EXPECT_TRUE(near(place_of(character, "hips"), {0, 1, 0.2F * 1.5F}));
  EXPECT_TRUE(near(position(), {}));
}

TEST_F(Scripted, DoesLess) {
  start_steps(
      R"({"at": 0, "play": "lift", "lod": 1}, {"at": 0.5, "lod": 0, "visible": false, "out_of_sight": "nothing"},
                 {"at": 1, "update_every": 4, "update_offset": 1, "interpolate": false})");
  play_through(29);
  EXPECT_TRUE(near(hand(), hand_at(0)));
  play_through(60);
  EXPECT_NEAR(must(character.montage("lift")).time, 29.0 / 60, 1e-4);
  EXPECT_EQ(character.update_rate().every, 4);
  EXPECT_EQ(character.update_rate().offset, 1);
  EXPECT_FALSE(character.update_rate().interpolate);
}

TEST_F(Scripted, BlowsATailAndResetsIt) {
  graph = must(load_graph(doll.graph(R"("nodes": {"rest": {"type": "rest"},
      "tail": {"type": "dynamics", "input": "rest", "chains": [{"bone": "tail"}]}}, "output": "tail")")));
  start_steps(R"({"at": 0, "wind": [10, 0, 0]}, {"at": 0.5, "wind": [0, 0, 0], "reset_dynamics": true})");
  play_through(15);
  EXPECT_GT(place_of(character, "tip").x, 0.02F);
  play_through(31);
  EXPECT_TRUE(near(place_of(character, "tip"), {0, 0.7F, -0.1F}));
}

TEST_F(Scripted, LinksAGraphThatAllItsCharactersShare) {
  doll.part("parts/up.json", R"("parameters": {"time": 1},
      "nodes": {"rest": {"type": "rest"}, "up": {"type": "clip", "clip": "Lift", "rate": 0, "start": 2, "loop": false},
                "mix": {"type": "blend", "a": "rest", "b": "up", "weight": "time"}}, "output": "mix")");
  start_steps(R"({"at": 0.5, "set": {"time": 0.5}, "link": {"idle": "parts/up.json"}})");
  play_through(30 + 12);  // The swap is smoothed for 0.2 s.
  EXPECT_TRUE(near(hand(), hand_at(45)));
  Character other = must(Character::create(graph));
  must(script.apply(other, -1, 1));
  EXPECT_EQ(other.graph().nodes().data(), character.graph().nodes().data());
}

TEST_F(Scripted, AttachesAndDetachesClips) {
  doll.graph(R"("lods": [["arm"]], "only_clips": [], "clips": {"Wave": {"from": "Lift"}})", "set.json");
  start_steps(R"({"at": 0, "attach": "set.json", "play": "Wave"}, {"at": 1.5, "detach": "set.json"})");
  play_through(60);
  EXPECT_TRUE(near(hand(), hand_at(45)));
  play_through(120);
  EXPECT_FALSE(character.graph().find_clip("Wave").ok());
  EXPECT_TRUE(near(hand(), hand_at(0)));
}

TEST_F(Scripted, MistakesAreFoundOnLoadWithTheirLines) {
  const std::pair<std::string, std::string> steps[] = {
      {R"("set": {"sped": 1})", R"(no parameter "sped"; did you mean "speed"?)"},
      {R"("set": {"gaze": 1})", "vector"},
      {R"("set": {"speed": "fast"})", R"("speed" must be true or false or a number or a list, not a string)"},
      {R"("set": {"speed": 1e39})", R"("speed" is 1e+39)"},
      {R"("play": "lfit")", R"(did you mean "lift"?)"},
      {R"("play": {"montage": "lift", "section": "hihg"})", R"(did you mean "high"?)"},
      {R"("play": {"montage": "lift", "rat": 2})", R"(no key "rat"; did you mean "rate"?)"},
      {R"("jump_to_section": {"lift": "high"})", "not playing"},
      {R"("state": {"move": "wlak"})", R"(did you mean "walk"?)"},
      {R"("seek": {"wlak": 0})", R"(no node "wlak"; did you mean "walk"?)"},
      {R"("link": {"idel": "idle.json"})", R"(no linked node "idel"; did you mean "idle"?)"},
      {R"("link": {"idle": "idel.json"})", R"(did you mean "idle.json"?)"},
      {R"("telport": [1, 0, 0])", R"(no key "telport"; did you mean "teleport"?)"},
      {R"("teleport": [1, 0])", "must be a list of 3 numbers"},
      {R"("update_every": 0)", "must be from 1 to 255"},
      {R"("lod": 0.5)", "whole number"},
      {R"("root_motion": "none")", "one of everything, montages, discard, off"},
  };
  for (const auto& [step, message] : steps) {
    const Result<Script> result = parse("{\"steps\": [{\"at\": 99,\n" + step + "}]}");
    EXPECT_TRUE(fails_with(result, "s.json:2: ")) << step;
    EXPECT_TRUE(fails_with(result, message)) << step;
  }
  const std::pair<std::string, std::string> scripts[] = {
      {"", "s.json:1: the file is empty"},
      {"[]", "a script is an object, not a list"},
      {R"({"step": []})", R"(did you mean "steps"?)"},
      {R"({"steps": [3]})", "must be an object"},
      {R"({"steps": [{"lod": 1}]})", R"(the key "at" is missing)"},
      {R"({"steps": [{"at": -1}]})", "must be at least 0"},
      {R"({"path": [{"at": 1}, {"at": 0.5}]})", "the path goes back in time"},
      {R"({"path": [{"at": 0, "scale": 0}]})", "cannot be 0"},
  };
  for (const auto& [text, message] : scripts) EXPECT_TRUE(fails_with(parse(text), message)) << text;
}

TEST_F(Scripted, AStepThatFailsWhilePlayingNamesItsLine) {
  start_steps("{\"at\": 0, \"play\": \"lift\"},\n{\"at\": 5, \"jump_to_section\": {\"lift\": \"low\"}}");
  play_through(299);
  EXPECT_TRUE(fails_with(script.apply(character, 299 / fps, 5), "s.json:2: at 5 s: "));
}

}  // namespace
}  // namespace lissom::test
