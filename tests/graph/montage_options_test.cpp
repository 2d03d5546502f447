// Holding, blending out early or late, additive montages, and telling plays apart.
#include "support/rig.hpp"

namespace lissom::test {
namespace {

Character with_montage(const std::string& keys) {
  Rig rig;
  rig.holds("Base", "arm", 20)
      .walks("Base", {{}, z_axis})
      .turns("Raise", "arm", 30, 90)
      .curve("Raise", "c", 1, 1)
      .holds("Low", "arm", 10);
  return rig.character(R"("clips": {"Base": {"root_motion": true}}, "montages": {"m": {"slot": "s", )" +
                       keys + R"(}}, "output": "slot",
      "nodes": {"base": {"type": "clip", "clip": "Base"}, "slot": {"type": "slot", "slot": "s", "input": "base"}})");
}

TEST(MontageHold, KeepsTheLastPoseUntilItIsStopped) {
  Character character =
      with_montage(R"("clip": "Raise", "hold": true, "events": [{"name": "s", "at": 0.5, "until": 1}])");
  must(character.play("m"));
  EXPECT_EQ(run(character, 200, frame, true), (Names{"s<", "s>", "@montage_held:m"}));
  EXPECT_NEAR(angle(character, "arm"), 90, 0.1);
  EXPECT_EQ(character.root_motion().translation.z, 0);
  EXPECT_TRUE(must(character.montage("m")).playing);

  must(character.seek_montage("m", 0.25F));
  EXPECT_EQ(run(character, 100, frame, true), (Names{"s<", "s>", "@montage_held:m"}));
  must(character.stop("m"));
  EXPECT_EQ(run(character, 6, frame, true), Names{"@montage_interrupted:m"});
  EXPECT_NEAR(angle(character, "arm"), 55, 0.1);
}

TEST(MontageBlendOut, StartsAtItsTriggerAndMayOutlastTheMontage) {
  for (const int trigger : {0, 6, 12, 30}) {
    Character character =
        with_montage(R"("clip": "Raise", "blend_in": 0, "blend_out_event": "going", "blend_out_trigger": )" +
                     std::to_string(trigger / 60.0 - (trigger > 0 ? 1e-4 : 0)));
    must(character.play("m"));
    for (int i = 1; i <= 80; ++i) {
      const Names names = run(character, 1, frame, true);
      ASSERT_NEAR(curve(character, "c"), std::clamp((72 - trigger - i) / 12.0, 0.0, 1.0), 2e-3)
          << trigger << " " << i;
      ASSERT_EQ(count(names, "going"), i == (trigger == 0 ? 60 : 61 - trigger)) << trigger << " " << i;
      ASSERT_EQ(count(names, "@montage_completed:m"), i == 60) << trigger << " " << i;
    }
  }
}

TEST(MontageBlendOut, KeepsItsSpeedOnTheLastPoseWhenALoopIsLeftLate) {
  for (const char* clips :
       {R"(["Raise"], "sections": [{"name": "a", "at": 0, "next": "a"}])",
        R"(["Raise", "Low"], "sections": [{"name": "a", "at": 0, "next": "a"}, {"name": "b", "at": 1}])"}) {
    for (const int left : {1, 5, 11}) {
      Character character = with_montage(std::string(R"("clips": )") + clips);
      must(character.play("m"));
      run(character, 60 - left);
      must(character.set_next_section("m", "a", ""));
      for (int i = 1; i <= 14; ++i) {
        const Names names = run(character, 1, frame, true);
        const double weight = std::max(1 - i / 12.0, 0.0), own = 90 - std::max(left - i, 0);
        ASSERT_NEAR(curve(character, "c"), weight, 1e-3) << clips << left << " " << i;
        ASSERT_NEAR(angle(character, "arm"), 20 + (own - 20) * weight, 0.5) << clips << left << " " << i;
        ASSERT_EQ(count(names, "@montage_completed:m:a"), i == left) << clips << left << " " << i;
      }
    }
  }
}

TEST(MontageBlendOut, KeepsItsSpeedAfterASeekToTheEndOrAHighRate) {
  for (int way = 0; way < 4; ++way) {
    Character character = with_montage(R"("clip": "Raise")");
    must(character.play("m"));
    run(character, 30);
    must(way < 2 ? character.seek_montage("m", 1, way == 0 ? Seek::silently : Seek::playing)
                 : character.set_montage_rate("m", way == 2 ? 100 : -100));
    for (int i = 1; i <= 14; ++i) {
      run(character, 1);
      ASSERT_NEAR(curve(character, "c"), std::max(1 - i / 12.0, 0.0), 1e-3) << way << " " << i;
      ASSERT_FALSE(must(character.montage("m")).playing);
    }
  }
}

TEST(MontageHold, KeepsTheLastPoseOfTheSectionThatItEndsIn) {
  Character character = with_montage(R"("clips": ["Raise", "Low"], "sections": "clips", "hold": true)");
  must(character.play("m"));
  must(character.set_next_section("m", "Raise", ""));
  run(character, 100);
  EXPECT_NEAR(angle(character, "arm"), 90, 0.1);
}

TEST(AdditiveMontage, AddsItsDifferenceAndLetsTheInputPlayOn) {
  const std::pair<std::string, double> bases[] = {
      {"", 30}, {R"(, "base": "rest")", 0}, {R"(, "base": {"clip": "Low"})", 10}};
  for (const auto& [base, degrees] : bases) {
    Character character = with_montage(R"("clip": "Raise", "additive": true)" + base);
    must(character.play("m"));
    run(character, 30);
    EXPECT_NEAR(angle(character, "arm"), 20 + 60 - degrees, 0.1) << base;
    EXPECT_NEAR(character.root_motion().translation.z, frame, 1e-5);
  }
}

TEST(MontageSections, CanBeOneForEachClipAndAreSteeredById) {
  Character character =
      with_montage(R"("clips": ["Raise", "Low", {"clip": "Raise", "name": "again"}], "sections": "clips")");
  const MontageId id = must(character.graph().find_montage("m"));
  must(character.play(id));
  must(character.set_next_section(id, "Raise", "again"));
  must(character.set_montage_rate(id, 2));
  EXPECT_EQ(run(character, 40, frame, true), (Names{"@section_entered:m:Raise", "@section_entered:m:again"}));
  must(character.jump_to_section(id, "Low"));
  EXPECT_EQ(must(character.montage(id)).time, 1);
  must(character.stop(id));
  EXPECT_TRUE(fails_with(character.seek_montage(id, 0), "not playing"));
  EXPECT_TRUE(fails_with(character.stop(MontageId(99)), "no montage 99"));
}

TEST(MontageEvents, TellTwoPlaysApartAndCarryTheirNumberAndText) {
  Character character = with_montage(
      R"("clip": "Raise", "events": [{"name": "hit", "at": 0, "until": 0.5, "value": 12.5, "text": "blade"}])");
  must(character.play("m"));
  run(character, 1);
  const std::uint16_t first = must(character.montage("m")).play;
  must(character.play("m"));
  const std::uint16_t second = must(character.montage("m")).play;
  EXPECT_NE(first, second);
  ASSERT_EQ(run(character, 1, frame, true), (Names{"hit>", "@montage_interrupted:m", "hit<"}));
  const std::span<const Event> events = character.events();
  EXPECT_EQ((std::array{events[0].play, events[1].play, events[2].play}), (std::array{first, first, second}));
  for (const Event& event : {events[0], events[2]}) {
    EXPECT_EQ(event.value, 12.5F);
    EXPECT_EQ(event.text, "blade");
  }
}

std::string many_spans(int count) {
  std::string events;
  for (int i = 0; i < count; ++i)
    events += R"({"name": "e)" + std::to_string(i) + R"(", "at": 0.01, "until": 0.05},)";
  return R"("clips": {"A": {"events": [)" + events +
         R"(]}}, "output": "a", "nodes": {"a": {"type": "clip", "clip": "A"}})";
}

TEST(EventRoom, NoneIsLostByDefaultAtTheSlowestRate) {
  Rig rig = Rig().holds("A", "arm", 0, 0.25F);
  Character character = rig.character(many_spans(200));
  EXPECT_EQ(rig.messages, "");
  must(character.set_update_rate({255, 254, false}));
  const Names names = run(character, 255, frame, true);
  EXPECT_EQ(count(names, "@overflow"), 0);
  EXPECT_EQ(count(names, "e199<"), 17);
  EXPECT_EQ(count(names, "e199>"), 17);
}

TEST(EventRoom, AGraphThatCouldFireTooManyIsWarnedOf) {
  Rig rig = Rig().holds("A", "arm", 0, 0.1F);
  rig.graph(many_spans(1000));
  EXPECT_NE(rig.messages.find("a long frame may lose events"), std::string::npos) << rig.messages;
}

}  // namespace
}  // namespace lissom::test
