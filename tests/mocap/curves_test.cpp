// Morph curves from other files, contact curves, and what a load says of them.
#include <fmt/core.h>

#include "lissom/retarget.hpp"
#include "mocap/anatomy.hpp"
#include "support/doll.hpp"

namespace lissom::test {
namespace {

/// The clip's curves, with the values 1, 2 and so on, as they are bound to the model's: "name=value ".
std::string bound(const std::vector<std::string>& ours, const std::vector<std::string>& theirs,
                  const RetargetOptions& options = {}) {
  Model target{.bones = {{"head"}}}, from = target;
  for (const std::string& name : ours) target.curves.push_back({name});
  std::vector<CurveTrack>& curves = from.clips.emplace_back().curves;
  for (const std::string& name : theirs) curves.push_back({name, spread<float>({curves.size() + 1.0F})});
  const Result<Retargeted> result = retarget(from, target, options);
  if (!result) return std::string(result.error().message());
  std::string text;
  for (const CurveTrack& curve : result->clips[0].curves)
    text += fmt::format("{}={} ", curve.name, curve.keys.values[0]);
  return text;
}

TEST(FaceClips, BindByTargetNameWhereOnlyOneCanBeMeant) {
  EXPECT_EQ(bound({"Face/blink", "Face/smile"}, {"Mesh/Smile", "Mesh/blink"}), "Face/smile=1 Face/blink=2 ");
  EXPECT_EQ(bound({"Face/jaw", "Teeth/jaw"}, {"Teeth.001/jaw", "rig:Face/jaw"}), "Teeth/jaw=1 Face/jaw=2 ");
  EXPECT_EQ(bound({"Face/jaw", "Teeth/jaw"}, {"Mesh/jaw"}), "Mesh/jaw=1 ");
  EXPECT_EQ(bound({"Face/jaw"}, {"Mesh/jaw", "Face/jaw"}), "Mesh/jaw=1 Face/jaw=2 ");
  EXPECT_EQ(bound({"Face/jaw", "Face/brow.L"}, {"Mesh/blendShape1.jaw", "Mesh/eye.L"}),
            "Face/jaw=1 Mesh/eye.L=2 ");
  EXPECT_EQ(bound({"Face/0"}, {"Cape/0"}), "Cape/0=1 ");
  EXPECT_EQ(bound({"Face/0"}, {"Face.001/0"}), "Face/0=1 ");
}

TEST(FaceClips, TakeAMapWhereNamesDoNotTell) {
  EXPECT_EQ(bound({"Face/jaw", "Teeth/jaw"}, {"Mesh/open"},
                  {.curves = {{"Face/jaw", "Mesh/open"}, {"Teeth/jaw", "Mesh/open"}}}),
            "Face/jaw=1 Teeth/jaw=1 ");
  EXPECT_TRUE(contains(bound({"Face/jaw"}, {"Mesh/open"}, {.curves = {{"Face/jaw", "Mesh/opne"}}}),
                       R"(did you mean "Mesh/open"?)"));
}

class FaceFile : public ::testing::Test {
 protected:
  /// A graph that plays a file whose node "Face.001" holds these two targets at 0.75 and 0.25.
  Graph load(std::string_view targets, std::string_view more = "", std::string_view set = "") {
    GltfText file;
    file.floats("SCALAR", {0, 1})
        .floats("SCALAR", {0.75F, 0.25F, 0.75F, 0.25F})
        .floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
    folder_.write("face.glb", file.glb(fmt::format(
                                  R"("nodes": [{{"name": "Face.001", "mesh": 0}}], "meshes": [{{"primitives":
        [{{"attributes": {{"POSITION": 2}}, "targets": [{{"POSITION": 2}}, {{"POSITION": 2}}]}}],
        "extras": {{"targetNames": [{}]}}}}], {})",
                                  targets, one_channel(0, "weights"))));
    GraphFileOptions options = (messages_ = {}).options();
    options.import.read = [&](const std::string&) { return read_file(folder_ / "face.glb"); };
    const Model model{.bones = {{"Face"}}, .curves = {{"Face/blink_left"}, {"Face/smile"}}};
    return must(
        parse_graph(fmt::format(R"({{"format": 1, "animations": ["face.glb"], {} "output": "set", "nodes": {{
        "play": {{"type": "clip", "clip": "Move"}}, "set": {{"type": "set_curves", "input": "play", "curves": {{{}}}}}}}}})",
                                more, set),
                    model, options));
  }

  ScratchFolder folder_;
  LoadMessages messages_;
};

float curve_of(const Character& character, std::string_view name) {
  return character.curves()[must(character.graph().find_curve(name)).value];
}

TEST_F(FaceFile, DrivesTheModelsMorphs) {
  const Character character = played(load(R"("smile", "blink_left")"), 0.1F);
  EXPECT_EQ(curve_of(character, "Face/smile"), 0.75F);
  EXPECT_EQ(curve_of(character, "Face/blink_left"), 0.25F);
  EXPECT_EQ(messages_.warnings, "");
}

TEST_F(FaceFile, WarnsOfACurveThatDrivesNothingUnlessTheGraphUsesIt) {
  load(R"("smile", "frown")");
  EXPECT_TRUE(contains(messages_.warnings,
                       R"(clip "Move" has a curve that drives nothing: no morph "Face.001/frown")"));
  load(R"("smile", "frown")", R"("curves": {"Face.001/frown": 0},)");
  EXPECT_EQ(messages_.warnings, "");
  load(R"("smile", "frown")", "", R"~("Face/smile": "1 - curve('Face.001/frown')")~");
  EXPECT_EQ(messages_.warnings, "");
  load(R"("smile", "blink_left")", "", R"("material/Skin/color.r": 1)");
  EXPECT_EQ(messages_.warnings, "");
}

TEST_F(FaceFile, WarnsOfANearMissButNotOfANewName) {
  constexpr const char* targets = R"("smile", "blink_left")";
  load(targets, "", R"("Face/blink_lefft": 1)");
  EXPECT_TRUE(
      contains(messages_.warnings, R"(no morph "Face/blink_lefft"; did you mean "Face/blink_left"?)"));
  load(targets, R"("curves": {"Face/blink_lefft": 1},)");
  EXPECT_TRUE(contains(messages_.warnings, R"(did you mean "Face/blink_left"?)"));
  load(targets, "", R"("smile": 1)");
  EXPECT_TRUE(contains(messages_.warnings, R"(did you mean "Face/smile"?)"));
  load(targets, R"("curves": {"game/effort": 1},)", R"("anger": 1)");
  EXPECT_EQ(messages_.warnings, "");
}

TEST(ContactCurves, AreInAGraphOnlyIfItNamesOne) {
  const Model model = build({}, walking({}, true));
  LoadMessages messages;
  const auto load = [&](const std::string& members) {
    return must(parse_graph(R"({"format": 1, )" + members + "}", model, messages.options()));
  };
  EXPECT_TRUE(load(playing("move")).curves().empty());
  const Graph declared = load(R"("curves": {"contact/leftFoot": 0}, )" + playing("move"));
  EXPECT_EQ(curve_of(played(declared, 0.3F), "contact/leftFoot"), 1);
  EXPECT_EQ(curve_of(played(declared, 0.3F), "contact/rightFoot"), 0);
  EXPECT_EQ(curve_of(played(declared, 0.8F), "contact/leftToes"), 0);
  const Graph mirrored = load(R"~("output": "mirror", "nodes": {"mirror": {"type": "mirror", "input": "play"},
      "play": {"type": "clip", "clip": "move", "rate": "1 + 0 * curve('contact/leftToes')"}})~");
  EXPECT_EQ(curve_of(played(mirrored, 0.3F), "contact/rightFoot"), 1);
  EXPECT_EQ(messages.warnings, "");
  load(R"("curves": {"contact/leftFot": 0}, )" + playing("move"));
  EXPECT_TRUE(contains(messages.warnings, R"(did you mean "contact/leftFoot"?)"));
}

TEST(ContactCurves, OfARetargetedClipAreTheSources) {
  const Model source = build({}, walking({})), target = build({.thigh = 0.2F, .axes = 2});
  EXPECT_TRUE(playing(source, target).clips[0].curves.empty());
  const std::vector<CurveTrack> curves = playing(source, target, {.contacts = true}).clips[0].curves;
  ASSERT_EQ(curves.size(), 4);
  EXPECT_EQ(curves[0].name, "contact/leftFoot");
  EXPECT_EQ(sample_number(curves[0].keys, 0.3), 1);
  EXPECT_EQ(sample_number(curves[0].keys, 0.8), 0);
}

TEST(FolderOfCaptures, SaysItsNotesAndItsMapOnce) {
  const Doll doll;
  std::string entries;
  for (const int height : {170, 171, 172}) {
    doll.write(
        fmt::format("{}.bvh", height),
        fmt::format("HIERARCHY ROOT hips {{ OFFSET 0 0 0 CHANNELS 1 Xrotation JOINT spine {{ OFFSET 0 {} 0 "
                    "CHANNELS 1 Xrotation }} }}\nMOTION\nFrames: 2\nFrame Time: 1\n0 0\n5 5\n",
                    height));
    entries += fmt::format(R"({0}{{"file": "{1}.bvh", "name": "{1}"}})", entries.empty() ? "" : ",", height);
  }
  LoadMessages messages;
  must(load_graph(doll.graph(R"("animations": [)" + entries + "], " + playing("170")), messages.options()));
  EXPECT_EQ(std::ranges::count(messages.notes, '\n'), 3) << messages.notes;
  EXPECT_TRUE(contains(messages.notes, "170.bvh and 2 other files: BVH states no unit"));
  EXPECT_TRUE(contains(messages.notes, "170.bvh and 2 other files are retargeted by"));
}

}  // namespace
}  // namespace lissom::test
