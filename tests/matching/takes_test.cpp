// Raw capture: stages, floors, glitches, odd rest poses, and folders of files.
#include <algorithm>

#include "matching/performer.hpp"
#include "support/scratch.hpp"

namespace lissom::test {
namespace {

const std::string bare_matcher =
    R"({"format": 1, "parameters": {"velocity": [0, 0, 0], "facing": [0, 0, 0]}, "output": "match",
    "nodes": {"match": {"type": "motion_matching", "clips": ["*"], "velocity": "velocity", "facing": "facing"}}})";

/// The demo character with copies of its straight walk alone.
Model walker(std::size_t copies) {
  Model model = must(import_model("demo/takes.glb", {.meshes = false}));
  const RawClip walk = *std::ranges::find(model.clips, "Take_Walk", &RawClip::name);
  model.clips.assign(copies, walk);
  for (std::size_t i = 0; i < copies; ++i) model.clips[i].name = "take" + std::to_string(i);
  return model;
}

/// Gives a bone a key in each frame, which `change(time, transform)` may edit.
void edit(const Model& model, RawClip& clip, const std::string& bone,
          const std::function<void(float, Transform&)>& change) {
  BoneTrack& track = *std::ranges::find(clip.tracks, bone, &BoneTrack::bone);
  BoneTrack edited{bone};
  for (int frame = 0; static_cast<float>(frame) <= clip.duration * 30; ++frame) {
    const float time = static_cast<float>(frame) / 30;
    Transform now = sample(track, std::ranges::find(model.bones, bone, &ModelBone::name)->rest, time);
    change(time, now);
    for (Keys* keys : {&edited.translation, &edited.rotation}) keys->times.push_back(time);
    edited.translation.values.insert(edited.translation.values.end(),
                                     {now.translation.x, now.translation.y, now.translation.z});
    edited.rotation.values.insert(edited.rotation.values.end(),
                                  {now.rotation.x, now.rotation.y, now.rotation.z, now.rotation.w});
  }
  track = edited;
}

TEST(MatchingTakes, PlayTheSameWhereverTheyAreOnTheStageAndHoweverItsFloorTilts) {
  Model moved = walker(1);
  edit(moved, moved.clips[0], "root", [](float /*time*/, Transform& root) {
    const Quat askew = turn({0, 1, 0}, 117);
    root = {rotate(askew, root.translation) + Vec3{12, -0.15F + 0.004F * root.translation.z, -7},
            askew * root.rotation};
  });
  Performer plain(must(parse_graph(bare_matcher, walker(1)))), askew(must(parse_graph(bare_matcher, moved)));
  for (Performer* performer : {&plain, &askew}) {
    float lowest = 1, highest = 0;
    performer->wish({0, 0, 1.4F}).run(1);
    for (int stride = 0; stride < 6; ++stride) {
      float low = 1;
      performer->run(1, [&] { low = std::min(low, performer->in_model("toe_l").y); });
      lowest = std::min(lowest, low);
      highest = std::max(highest, low);
    }
    EXPECT_GT(lowest, 0);
    EXPECT_LT(highest, 0.045F);
  }
  EXPECT_TRUE(near(askew.in_world("hips"), plain.in_world("hips"), 0.1F));
}

TEST(MatchingTakes, AGlitchIsNeverPlayed) {
  Model model = walker(1);
  edit(model, model.clips[0], "head", [](float time, Transform& head) {
    if (std::fabs(time - 2.5F) < 0.01F) head.rotation = turn({1, 0, 0}, 80);
  });
  edit(model, model.clips[0], "root",
       [](float time, Transform& root) { root.translation.x += time > 3.9F ? 3 : 0; });
  Performer performer(must(parse_graph(bare_matcher, model)));
  const CompactIndex head =
      performer.graph().skeleton().compact(must(performer.graph().skeleton().find("head")));
  performer.fps = 60;
  performer.wish({0, 0, 1.4F}).run(10, [&] {
    ASSERT_TRUE(near(performer.local_pose().rotation(head), {}, 20));
    ASSERT_NEAR(performer.in_world("hips").x, 0, 0.25F);
  });
  EXPECT_NEAR(performer.position().z, 1.4F * 9.8F, 0.5F);
}

TEST(MatchingTakes, RealCaptureWalksRunsAndStrafesFromAFolder) {
  NEED_DATA(stand, "locomotion/Male1_A1_Stand.bvh");
  std::string text = bare_matcher;
  text.insert(
      1,
      R"("model": "Male1_A1_Stand.bvh", "animations": ["*_B1_*", "*_B22_*", "*_B6_*", "*_C0?_*Run.bvh"],)");
  text.replace(text.find(R"("*"])"), 3, R"("Male1*")");
  Performer performer(must(parse_graph(text, stand + ".json")));
  const auto across = [&] { return performer.in_world("LeftUpLeg") - performer.in_world("RightUpLeg"); };
  for (const auto& [velocity, facing] : {std::pair<Vec3, Vec3>{{0, 0, 1.1F}, {0, 0, 1}},
                                         {{3.7F, 0, 0}, {1, 0, 0}},
                                         {{-0.85F, 0, 0}, {1, 0, 0}},
                                         {{0, 0, 0.8F}, {1, 0, 0}},
                                         {{0, 0, -0.8F}, {1, 0, 0}}}) {
    const Vec3 before = performer.wish(velocity, facing).run(2).in_world("Hips");
    Vec3 left;
    performer.run(3, [&] {
      left = left + across();
      // This rest pose is no T, and a mirror that took it for one would fold the body.
      ASSERT_GT(performer.in_world("Head").y, 1.45F);
      ASSERT_GT(dot(performer.in_world("LeftHand") - performer.in_world("RightHand"), across()), 0);
    });
    EXPECT_TRUE(near((performer.in_world("Hips") - before) * Vec3{1, 0, 1} * (1.0F / 3), velocity,
                     0.1F * length(velocity)));
    EXPECT_TRUE(near(normalized(cross(left, {0, 1, 0})), facing, 0.15F));
  }
}

std::string one_bone_take(int metres) {
  return "HIERARCHY\nROOT Hips\n{\nOFFSET 0 100 0\nCHANNELS 3 Xposition Yposition Zposition\nEnd "
         "Site\n{\nOFFSET 0 70 0\n}\n}\n"
         "MOTION\nFrames: 2\nFrame Time: 1\n0 100 0\n0 100 " +
         std::to_string(100 * metres) + "\n";
}

TEST(AnimationFolders, EachClipGetsTheNameOfItsFile) {
  const ScratchFolder folder;
  for (const char* name :
       {"takes/walk.bvh", "takes/run fast.BVH", "takes/.hidden.bvh", "takes/deeper/trot.bvh", "rig.bvh"})
    folder.write(name, one_bone_take(1));
  folder.write("takes/notes.txt", "not a take");
  const auto clips_of = [&](const std::string& entry) -> Result<std::vector<std::string>> {
    const Result<ClipSet> set = load_clip_set(
        folder.write("graph.json", R"({"format": 1, "model": "rig.bvh", "animations": [)" + entry + "]}"));
    if (!set) return set.error();
    std::vector<std::string> names;
    for (const Clip& clip : set->clips().subspan(1)) names.emplace_back(clip.name());
    return names;
  };
  using Names = std::vector<std::string>;
  EXPECT_EQ(must(clips_of(R"("takes")")), (Names{"run fast", "walk"}));
  EXPECT_EQ(must(clips_of(R"("takes/w*")")), Names{"walk"});
  EXPECT_EQ(must(clips_of(R"("./")")), Names{"rig"});
  EXPECT_EQ(must(clips_of(R"({"file": "takes/deeper/", "prefix": "horse/"})")), Names{"horse/trot"});
  EXPECT_TRUE(fails_with(clips_of(R"("takes/*.fbx")"), R"("takes/*.fbx" has no glTF, FBX or BVH file)"));
  EXPECT_TRUE(fails_with(clips_of(R"("tkaes/")"), "no such folder"));
  EXPECT_TRUE(fails_with(clips_of(R"("*/walk.bvh")"), "only the last part"));
  EXPECT_TRUE(fails_with(clips_of(R"({"file": "takes", "name": "one"})"), R"("name" is for one file)"));
}

TEST(AnimationFolders, AHostsReaderListsThem) {
  const auto read = [](const std::string& path) -> Result<Bytes> {
    if (path != "game/takes/" && (!path.ends_with(".bvh") || path.ends_with("*.bvh")))
      return Error(ErrorCode::not_found, "no such file");
    const std::string text = path.ends_with('/') ? "walk.bvh\nnotes.txt\nrun.bvh\n" : one_bone_take(1);
    return Bytes(bytes_of(text).begin(), bytes_of(text).end());
  };
  for (const std::string entry : {"takes", "takes/", "takes/*.bvh"}) {
    const Graph graph = must(parse_graph(R"({"format": 1, "model": "rig.bvh", "animations": [")" + entry +
                                             R"("], "nodes": {"out": {"type": "rest"}}, "output": "out"})",
                                         "game/hero.json", {.import = {.read = read}}));
    EXPECT_TRUE(graph.find_clip("walk") && graph.find_clip("run")) << entry;
  }
}

}  // namespace
}  // namespace lissom::test
