#include "base/names.hpp"

#include "support/support.hpp"

namespace lissom::test {
namespace {

std::string message_for(std::string_view wrong, std::initializer_list<std::string_view> names) {
  Suggestion suggestion(wrong);
  for (const std::string_view name : names) suggestion.consider(name);
  return std::string(suggestion.not_found("name").message());
}

TEST(Suggestion, NamesWhatASlipStandsFor) {
  const std::pair<std::string, std::string> slips[] = {
      {"spnie", "spine"},      {"SPINE", "spine"},
      {"atach", "attach"},     {"Hips", "mixamorig:Hips"},
      {"rig:spine", "spine"},  {"mixamorig:Hisp", "mixamorig:Hips"},
      {"blendin", "blend_in"}, {"Face/blink_lefft", "Face/blink_left"}};
  for (const auto& [wrong, meant] : slips) {
    EXPECT_TRUE(contains(
        message_for(wrong, {"attach", "detach", "spine", "mixamorig:Hips", "blend_in", "Face/blink_left"}),
        "; did you mean \"" + meant + "\"?"));
  }
}

TEST(Suggestion, StaysSilentWhenNothingIsNear) {
  for (const std::string wrong : {"remarks", "walk", "x", "", "mixamorig:Tail", "knight.json"}) {
    EXPECT_EQ(message_for(wrong, {"at", "y", "attach", "detach", "idle", "mixamorig:Hips", "hero.json"}),
              "no name \"" + wrong + "\"");
  }
  EXPECT_EQ(message_for("walk", {}), R"(no name "walk"; there are none)");
}

}  // namespace
}  // namespace lissom::test
