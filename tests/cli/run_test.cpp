#include "cli/program.hpp"

namespace lissom::test {
namespace {

class Commands : public Program {
 protected:
  Commands() {
    doll.graph(R"("parameters": {"speed": 0}, "curves": {"smile": 0.5},
        "clips": {"Walk": {"root_motion": true, "events": [{"name": "step", "at": 0.21, "until": 0.31}]}},
        "nodes": {"lift": {"type": "clip", "clip": "Lift"}, "walk": {"type": "clip", "clip": "Walk"},
                  "move": {"type": "state_machine", "initial": "idle", "states": {"idle": "lift", "walk": "walk"},
                           "transitions": [{"from": "idle", "to": "walk", "when": "speed > 0", "duration": 0}]}},
        "output": "move")");
    doll.write("go.json", R"({"steps": [{"at": 0.1, "set": {"speed": 1}}]})");
  }
};

TEST_F(Commands, RunPrintsEachFrameFromZeroThroughTheEnd) {
  const Outcome outcome = lissom("run doll.json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  const std::vector<Document> frames = outcome.lines();
  ASSERT_EQ(frames.size(), 61U);
  const Json frame = frames[30].root();
  EXPECT_EQ(frame["frame"].number(), 30);
  EXPECT_EQ(frame["time"].number(), 0.5);
  EXPECT_EQ(frame["bones"].size(), 8U);
  EXPECT_TRUE(near(vector_in(frame["bones"]["hand"], 12), hand_at(22.5)));
  EXPECT_EQ(frame["curves"]["smile"].number(), 0.5);
  EXPECT_EQ(frame["hash"].string().size(), 16U);
  EXPECT_TRUE(near(vector_in(frames[0].root()["bones"]["hand"], 12), hand_at(0)));
  EXPECT_EQ(lissom("run doll.json --seconds 4.1 --bones hand").lines().size(), 247U);
  EXPECT_EQ(lissom("run doll.json --seconds 0").lines().size(), 1U);
  EXPECT_EQ(lissom("run doll.json --seconds 0.99 --fps 2.5").lines().size(), 3U);
}

TEST_F(Commands, RunPrintsTheSameScriptInAConvention) {
  const std::vector<Document> own = lissom("run doll.json --script go.json").lines(),
                              unreal = lissom("run doll.json --script go.json --convention unreal").lines();
  ASSERT_EQ(unreal.size(), 61U);
  const Json before = own[40].root(), after = unreal[40].root();
  const auto converted = [](Vec3 point) { return Vec3{point.z, -point.x, point.y} * 100; };
  ASSERT_GT(length(vector_in(before["transform"], 12)), 0.1);
  EXPECT_TRUE(near(vector_in(after["transform"], 12), converted(vector_in(before["transform"], 12))));
  EXPECT_TRUE(near(vector_in(after["bones"]["hand"], 12), converted(vector_in(before["bones"]["hand"], 12))));
  EXPECT_TRUE(near(vector_in(after["root_motion"]["translation"]),
                   converted(vector_in(before["root_motion"]["translation"]))));
  EXPECT_EQ(lissom("run doll.json --convention godot").status, 2);
}

TEST_F(Commands, RunFollowsItsScript) {
  const std::vector<Document> frames = lissom("run doll.json --script go.json --bones hand,hips").lines();
  ASSERT_EQ(frames.size(), 61U);
  EXPECT_EQ(frames[5].root()["states"]["move"].string(), "idle");
  EXPECT_EQ(frames[6].root()["states"]["move"].string(), "walk");
  const Json last = frames[60].root();
  EXPECT_EQ(last["bones"].size(), 2U);
  EXPECT_TRUE(near(vector_in(last["transform"], 12), {0, 0, 55 * 0.025F}));
  EXPECT_TRUE(near(vector_in(last["root_motion"]["translation"]), {0, 0, 0.025F}, 1e-4F));
  EXPECT_EQ(last["root_motion"]["rotation"].at(3).number(), 1);
  EXPECT_TRUE(near(vector_in(last["root_translation"]), {}));

  std::string steps;
  for (const Document& frame : frames) {
    for (const Json event : frame.root()["events"]) {
      if (event["name"].string() == "step")
        steps.append(event["phase"].string()) +=
            " " + std::to_string(int(frame.root()["frame"].number())) + " ";
    }
  }
  EXPECT_EQ(steps, "begin 18 end 24 ");
}

TEST_F(Commands, RunTracesWhyThePoseIsAsItIs) {
  const Outcome outcome = lissom("run doll.json --script go.json --trace --seconds 0.1");
  const std::vector<Document> frames = outcome.lines();
  ASSERT_EQ(frames.size(), 7U);
  const Json before = frames[3].root()["trace"], after = frames[6].root()["trace"];
  EXPECT_EQ(before["lift"]["weight"].number(), 1);
  EXPECT_NEAR(before["lift"]["time"].number(), 0.05, 1e-6);
  EXPECT_FALSE(before["walk"]);
  EXPECT_EQ(after["move"]["state"].string(), "walk");
  EXPECT_EQ(after["move"]["inputs"]["walk"].number(), 1);
  EXPECT_TRUE(contains(outcome.out, "speed > 0"));
}

TEST_F(Commands, APackRunsAsItsSourcesWithoutThem) {
  const std::string frames = lissom("run doll.json --script go.json").out;
  ASSERT_EQ(lissom("pack doll.json -o doll.lissom").status, 0);
  for (const char* source : {"doll.json", "doll.gltf", "doll.bin"}) std::filesystem::remove(doll / source);
  const Outcome outcome = lissom("run doll.lissom --script go.json -o frames.txt");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(doll.read("frames.txt"), frames);
  EXPECT_EQ(lissom("check doll.lissom").out,
            "doll.lissom: ok: 8 bones, 4 clips, 3 nodes, 1 parameter, 0 montages\n");
}

TEST_F(Commands, ASetOfClipsIsPackedAndCheckedOnItsOwn) {
  doll.graph(R"("only_clips": ["Lift"])", "set.json");
  EXPECT_EQ(lissom("pack set.json -o set.lissom").status, 1);
  EXPECT_EQ(lissom("pack set.json --clips -o set.lissom").status, 0);
  EXPECT_EQ(lissom("check set.lissom --clips").out, "set.lissom: ok: 8 bones, 1 clip\n");
  EXPECT_EQ(lissom("run set.lissom").err, "set.lissom: the pack holds clips, not a graph\n");
}

TEST_F(Commands, CheckPassesWarningsUnlessStrict) {
  doll.graph(R"("parameters": {"spare": 0}, )" + playing("Idle"));
  const Outcome outcome = lissom("check doll.json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "warning: doll.json:2: parameter \"spare\" is unused\n");
  EXPECT_EQ(lissom("check doll.json --strict").status, 1);
}

TEST_F(Commands, BenchGivesOneHashOnAnyThreadsAndInstructionSet) {
  const auto bench = [&](const std::string& options, const std::string& environment = "") {
    std::vector<Document> lines =
        lissom("bench doll.json --script go.json --json " + options, environment).lines();
    return lines.size() == 1 ? std::move(lines[0]) : Document();
  };
  const Document one = bench("--characters 70 --frames 10 --threads 1");
  const std::string_view hash = one.root()["hash"].string();
  EXPECT_EQ(hash.size(), 16U);
  EXPECT_GT(one.root()["ns_per_character"].number(), 0);
  EXPECT_GT(one.root()["bytes_per_character"].number(), 8 * sizeof(Matrix));
  const Document many = bench("--characters 70 --frames 10 --threads 8", "LISSOM_SIMD=scalar");
  EXPECT_EQ(many.root()["hash"].string(), hash);
  EXPECT_EQ(many.root()["simd"].string(), "scalar");
  EXPECT_EQ(many.root()["threads"].number(), 8);
  EXPECT_NE(bench("--characters 70 --frames 11 --threads 1").root()["hash"].string(), hash);
}

TEST_F(Commands, BenchKeepsAScriptsTimingThroughTheHeadStart) {
  doll.graph(
      R"("nodes": {"a": {"type": "rest"}, "s": {"type": "slot", "slot": "s", "input": "a"}}, "output": "s")");
  doll.write("late.json",
             R"({"steps": [{"at": 0.6, "play": "Idle"}, {"at": 1.3, "montage_rate": {"Idle": 2}}]})");
  EXPECT_EQ(lissom("bench doll.json --script late.json --characters 20 --frames 90").err, "");
}

TEST_F(Commands, TheKnightChopsWithItsLegsExactlyAsInTheRunAlone) {
  NEED_DATA(knight, "characters/KayKit_Knight.glb");
  const std::string start = R"("model": ")" + std::filesystem::absolute(knight).string() + R"(",
      "only_clips": ["Running_A", "1H_Melee_Attack_Chop"],
      "nodes": {"run": {"type": "clip", "clip": "Running_A"}, "chop": {"type": "clip", "clip": "1H_Melee_Attack_Chop"},
                "both": {"type": "layered_blend", "base": "run", "layers": [{"pose": "chop", "filters": [{"bone": "spine"}]}]}},
      "output": )";
  const auto frames_of = [&](const std::string& output) {
    doll.part("knight.json", start + '"' + output + '"');
    return lissom("run knight.json --seconds 2").lines();
  };
  const std::vector<Document> run = frames_of("run"), chop = frames_of("chop"), both = frames_of("both");
  ASSERT_EQ(both.size(), 121U);
  const auto matrix = [](const Document& frame, std::string_view bone) {
    float numbers[16];
    for (std::size_t i = 0; i < 16; ++i)
      numbers[i] = static_cast<float>(frame.root()["bones"][bone].at(i).number(NAN));
    return from_column_major(numbers);
  };
  const auto hand_from_hips = [&](const Document& frame) {
    return column(inverse(matrix(frame, "hips")) * matrix(frame, "hand.r"), 3);
  };
  for (std::size_t i = 0; i < both.size(); ++i) {
    for (const char* bone : {"hips", "upperleg.l", "lowerleg.l", "foot.l", "toes.l", "upperleg.r",
                             "lowerleg.r", "foot.r", "toes.r"})
      ASSERT_EQ(matrix(both[i], bone), matrix(run.at(i), bone)) << bone << " in frame " << i;
    ASSERT_TRUE(near(hand_from_hips(both[i]), hand_from_hips(chop.at(i)), 1e-5F)) << "frame " << i;
  }
}

}  // namespace
}  // namespace lissom::test
