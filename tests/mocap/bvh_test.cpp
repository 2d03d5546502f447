#include <fmt/core.h>

#include "authoring/io/text.hpp"
#include "mocap/rigs.hpp"

namespace lissom::test {
namespace {

constexpr const char* two_frames = R"(HIERARCHY
ROOT hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT chest
  {
    OFFSET 0 0.5 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 0.5 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 1 0 0 0 0 0 0 0
2.5 1 0 90 0 0 0 0 0
)";

Result<Model> read(std::string_view text) { return import_text(text, "a.bvh", {.unit = 1, .up = UpAxis::y}); }

/// A figure `height` units tall, which stands along Y or along Z.
std::string figure(double height, bool z_up) {
  const auto up = [&](double share) {
    return fmt::format(fmt::runtime(z_up ? "0 0 {}" : "0 {} 0"), share * height);
  };
  return fmt::format(
      "HIERARCHY ROOT Hips {{ OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition JOINT Head {{ OFFSET {} "
      "}} "
      "JOINT LeftFoot {{ OFFSET {} }} }} MOTION Frames: 1 Frame Time: 1\n{}",
      up(0.5), up(-0.5), up(0.5));
}

TEST(Bvh, I7ChannelsTurnInTheOrderListed) {
  const Model model = must(import_text(R"(HIERARCHY
    ROOT root { OFFSET 0 0 0 CHANNELS 0
      JOINT zxy { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation JOINT a { OFFSET 0 1 0 CHANNELS 0 } }
      JOINT xyz { OFFSET 0 0 0 CHANNELS 3 Xrotation Yrotation Zrotation JOINT b { OFFSET 0 1 0 CHANNELS 0 } } }
    MOTION Frames: 1 Frame Time: 0.1
    90 90 0 90 0 90)",
                                       "a.bvh"));
  EXPECT_TRUE(near(position_at(model, "a"), {0, 0, 1}, 1e-6F));
  EXPECT_TRUE(near(position_at(model, "b"), {-1, 0, 0}, 1e-6F));
}

TEST(Bvh, ALimbThatPointsAlongZIsNoReasonToGuessThatZIsUp) {
  const Model model = must(import_text(R"(HIERARCHY
    ROOT a { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation JOINT b { OFFSET 0 1 0 End Site { OFFSET 0 1 0 } } }
    MOTION Frames: 1 Frame Time: 0.1
    -90 90.01 0)",
                                       "a.bvh"));
  EXPECT_TRUE(near(position_at(model, "b"), {0, 0, 1}));
}

TEST(Bvh, PositionChannelsReplaceTheirPartOfTheOffsetOnAnyJoint) {
  const Model model = must(read(R"(HIERARCHY
    ROOT a { OFFSET 7 7 7 CHANNELS 4 Zposition Yrotation Xposition Yposition
      JOINT b { OFFSET 1 2 3 CHANNELS 2 Yposition Xscale } }
    MOTION Frames: 1 Frame Time: 1
    30 90 10 20 5 2)"));
  EXPECT_TRUE(near(position_at(model, "b"), {13, 25, 29}, 1e-5F));
  EXPECT_NEAR(length(column(matrix_at(model, "b"), 0)), 2, 1e-6);
}

TEST(Bvh, EverySpellingGivesTheSameClip) {
  const std::pair<const char*, const char*> spellings[] = {
      {"\n", "\r\n"},
      {"\n", "\r"},
      {"\n", " \n\n"},
      {"  ", "\t"},
      {"0 ", "0\t"},
      {"0 ", "0\xC2\xA0"},
      {"0 ", "0, "},
      {"HIERARCHY", "\xEF\xBB\xBFHierarchy"},
      {"HIERARCHY\n", ""},
      {"HIERARCHY", "# made by hand\nHIERARCHY"},
      {"chest\n  {", "chest{"},
      {"End Site", "End site"},
      {"End Site", "EndSite"},
      {"End Site", "End Site chest_end"},
      {"rotation", "ROTATION"},
      {"Frames: ", "Frames:"},
      {"Frames: ", "FRAMES : "},
      {"Frames: 2\n", ""},
      {"Frame Time: ", "FrameTime:\t"},
      {"Frame Time: 0.5", "Frame time .5"},
      {"2.5", "+25e-1"},
      {"2.5", "2,5"},
      {"2.5", "2.500000E+000"},
      {" 1 0 ", " 1 0\n"},
      {"90 0 0 0 0 0\n", "90 0 0 0 0 0"},
      {"90 0 0 0 0 0\n", "90 0 0 0 0 0\n\x1A"},
  };
  for (const auto& [from, to] : spellings) {
    SCOPED_TRACE(to);
    const Model model = must(read(replaced(two_frames, from, to)));
    ASSERT_EQ(model.bones.size(), 2);
    EXPECT_EQ(model.clips.at(0).duration, 0.5F);
    EXPECT_TRUE(near(position_at(model, "chest", 0.5), {2, 1, 0}, 1e-6F));
  }
  std::string wide = "\xFF\xFE";
  for (const char c : std::string_view(two_frames)) wide += {c, '\0'};
  EXPECT_TRUE(near(position_at(must(read(wide)), "chest", 0.5), {2, 1, 0}, 1e-6F));
}

TEST(Bvh, NamesAreKeptWholeAndMadeUnique) {
  for (const char* name : {"Bip01 L Thigh", "mixamorig:Spine", "épaule.左", "a#1", "End", "JOINT_2"})
    EXPECT_EQ(must(read(replaced(two_frames, "chest", name))).bones[1].name, name);
  EXPECT_EQ(must(read(replaced(two_frames, "chest", "hips"))).bones[1].name, "hips#1");
}

TEST(Bvh, TheRowsCountAndNotTheHeader) {
  for (const char* count : {"Frames: 0", "Frames: 1", "Frames: 3", "Frames: 4000000000"}) {
    const Model model = must(read(replaced(two_frames, "Frames: 2", count)));
    EXPECT_EQ(model.clips.at(0).duration, 0.5F);
    EXPECT_TRUE(contains(notes_of(model), "the file holds 2"));
  }
  const Model cut_short = must(read(std::string(two_frames) + "1 2 3"));
  EXPECT_EQ(cut_short.clips.at(0).duration, 0.5F);
  EXPECT_TRUE(contains(notes_of(cut_short), "cut short"));
}

TEST(Bvh, GuessesItsUnitAndUpAxisAndSaysSo) {
  for (const auto& [name, metres] :
       {std::pair{"metres", 1.0}, {"centimetres", 0.01}, {"inches", 0.0254}, {"millimetres", 0.001}}) {
    for (const bool z_up : {false, true}) {
      const Model model = must(import_text(figure(1.8 / metres, z_up), "a.bvh"));
      EXPECT_TRUE(near(position_at(model, "Head"), {0, 1.8F, 0})) << name;
      EXPECT_TRUE(contains(notes_of(model), fmt::format("guessed {} ", name)));
      EXPECT_TRUE(contains(notes_of(model), z_up ? "guessed Z" : "guessed Y"));
    }
  }
}

TEST(Bvh, TheUserOverrulesTheGuess) {
  const Model model = must(import_text(figure(180, false), "a.bvh", {.unit = 0.1, .up = UpAxis::z}));
  EXPECT_TRUE(near(position_at(model, "Head"), {0, 0, -18}));
  EXPECT_EQ(notes_of(model), "");
}

TEST(Bvh, ErrorsNameTheLineAndTheCause) {
  const std::array<const char*, 3> faults[] = {
      {"6 Xposition", "6 Xpostion", R"(a.bvh:5: no channel "Xpostion"; did you mean "Xposition"?)"},
      {"0 0.5 0\n    CH", "0 0.5\n    CH", R"(a.bvh:9: expected a number of the OFFSET, not "CHANNELS")"},
      {"2.5", "nan", "a.bvh:20: expected a finite number"},
      {"2.5", "2.5 7", "a.bvh:20: this row has 10 numbers, but there are 9 channels"},
      {"0 1 0 0 0", "0 1 0 0", "a.bvh:19: this row has 8 numbers"},
      {"6 Xposition Yposition Zposition Zrotation Xrotation Yrotation", "0",
       "a.bvh:19: this row has 9 numbers, but there are 3"},
      {"Time: 0.5", "Time: 0", "a.bvh:18: the frame time must be above 0"},
      {"Time: 0.5", "Time: 1e9", "the limit is 86400"},
      {"}\nMOTION", "MOTION", R"(a.bvh:15: expected OFFSET, CHANNELS, JOINT, End Site or "}")"},
  };
  for (const auto& [from, to, message] : faults)
    EXPECT_TRUE(fails_with(read(replaced(two_frames, from, to)), message));
  std::string deep = "HIERARCHY ROOT a {";
  for (std::size_t i = 0; i < max_bones; ++i) deep += "JOINT a {";
  EXPECT_TRUE(fails_with(read(deep), "limit of 4096 bones"));
}

TEST(Bvh, RealCapturesStandOnTheGroundAtAHumanHeight) {
  for (const char* name :
       {"cmu_01_01_jumps_turn", "cmu_131_03_hop_max", "fair_jumping", "fair_zombie_walk"}) {
    NEED_DATA(path, fmt::format("bvh/{}.bvh", name));
    const float height = position_at(must(import_model(path)), "Head", 0.1).y;
    EXPECT_TRUE(height > 1 && height < 2) << name << ": " << height;
  }
}

}  // namespace
}  // namespace lissom::test
