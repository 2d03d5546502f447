// The third-person graphs for a minute, at 60 frames and 20 packets a second. A round trip takes 100 to
// 133 ms, and one packet or acknowledgement in twenty is lost.
#include <fmt/core.h>

#include "authoring/io/files.hpp"
#include "lissom/script.hpp"
#include "network/session.hpp"

namespace lissom::test {
namespace {

/// Something new about five times a second: a speed, a jump, an aim, an attack or a roll.
class LivelyPlayer {
 public:
  enum class Controls : std::uint8_t {
    keys,           ///< Speed and pitch jump to each new value.
    eased,          ///< They move towards it in every frame.
    rounded_noise,  ///< They tremble in every frame too, and are rounded to about 8 bits.
    noise,          ///< The same, not rounded.
  };
  explicit LivelyPlayer(Controls controls) : controls_(controls) {}

  void operator()(Character& character, int frame) {
    if (dice_.one_in(30)) wanted_speed_ = dice_.one_in(4) ? 0 : dice_.between(1, 9);
    if (dice_.one_in(30)) wanted_pitch_ = dice_.between(-60, 60);
    if (dice_.one_in(120)) must(character.set("aiming", static_cast<float>(dice_.below(2))));
    if (dice_.one_in(120)) must(character.play(dice_.one_in(2) ? "attack" : "roll"));
    if (frame > lands_at_ && dice_.one_in(120)) {
      must(character.set("jump", 1));
      lands_at_ = frame + 40;
    }
    must(character.set("grounded", frame >= lands_at_ ? 1 : 0));
    const bool eases = controls_ != Controls::keys;
    speed_ = eases ? speed_ + math::clamp(wanted_speed_ - speed_, -0.2F, 0.2F) : wanted_speed_;
    pitch_ = eases ? math::lerp(pitch_, wanted_pitch_, 0.1F) : wanted_pitch_;
    must(character.set("speed", as_read(speed_, 1.0F / 32)));
    must(character.set("pitch", as_read(pitch_, 0.5F)));
  }

 private:
  float as_read(float value, float step) {
    if (controls_ < Controls::rounded_noise) return value;
    value += dice_.between(-2, 2) * step;
    return controls_ == Controls::noise ? value : std::round(value / step) * step;
  }

  Controls controls_;
  Dice dice_{1};
  float speed_ = 0, pitch_ = 0, wanted_speed_ = 0, wanted_pitch_ = 0;
  int lands_at_ = 0;
};

class PacketSizeOfExample : public ::testing::Test {
 protected:
  /// The hair runs from bone `top` to bone `end`. `parse` makes a graph of a text.
  void load(const std::string& path, std::string_view top, std::string_view end,
            const std::function<Result<Graph>(const std::string&, const GraphFileOptions&)>& parse) {
    std::string text(as_text(must(read_file(path))));
    LoadCache cache;
    plain = must(parse(text, {.cache = &cache}));
    text.insert(text.find(R"("action": {)"),
                fmt::format(R"("hair": {{"type": "dynamics", "input": "feet", "chains": [
        {{"bone": "{}", "end": "{}", "preset": "hair"}}]}},)",
                            top, end));
    text.replace(text.rfind("feet"), 4, "hair");
    hairy = must(parse(text, {.cache = &cache}));
  }

  double measure_script(const std::string& path) const {
    const Script script = must(Script::load(path, plain));
    return measure("its own script", 840, [&](Character& character, int frame) {
      must(script.apply(character, (frame - 1) / 60.0, frame / 60.0));
    });
  }

  /// The larger of the two graphs' means.
  double measure(const char* name, int frames, const std::function<void(Character&, int)>& inputs,
                 const Link& link = {}) const {
    double means[2] = {};
    for (const bool has_hair : {false, true}) {
      Session session(has_hair ? hairy : plain, link);
      const auto fresh = inputs;
      for (int frame = 0; frame < frames; ++frame) {
        fresh(session.server, frame);
        session.tick_server(frame_time, has_hair);
        session.tick_remote();
      }
      EXPECT_EQ(session.heard.size(), session.events_by[session.played()]);
      EXPECT_GT(session.played(), frames - 30U);
      means[has_hair ? 1 : 0] = session.mean_packet_size();
    }
    fmt::print("{}: {:.1f} bytes, and {:.1f} with hair\n", name, means[0], means[1]);
    EXPECT_NEAR(means[0], means[1], 0.5) << name;
    return std::max(means[0], means[1]);
  }

  Graph plain, hairy;
};

TEST_F(PacketSizeOfExample, IsUnderFortyBytes) {
  const std::string path = "examples/third_person.json";
  load(path, "hair_1", "hair_5", [&](const std::string& text, const GraphFileOptions& options) {
    return parse_graph(text, path, options);
  });
  EXPECT_LT(measure_script("examples/third_person.script.json"), 40);
}

/// The same on the benchmark's graph.
class PacketSize : public PacketSizeOfExample {
  void SetUp() override {
    NEED_DATA(path, "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf");
    const Model model = must(import_model(path, {.meshes = false}));
    // The rig has no hair, so its spine swings.
    load("bench/third_person.json", "DEF-spine.001", "DEF-head",
         [&](const std::string& text, const GraphFileOptions& options) {
           return parse_graph(text, model, options);
         });
  }
};

TEST_F(PacketSize, IsUnderFortyBytesWithOrWithoutHair) {
  using enum LivelyPlayer::Controls;
  EXPECT_LT(measure_script("tests/data/third_person.script.json"), 40);
  EXPECT_LT(measure("keys", 3600, LivelyPlayer(keys)), 40);
  EXPECT_LT(measure("eased", 3600, LivelyPlayer(eased)), 40);
  EXPECT_LT(measure("rounded noise", 3600, LivelyPlayer(rounded_noise)), 40);
}

// A packet holds each frame since the acknowledgement, and noise cannot be predicted.
TEST_F(PacketSize, GrowsNoFasterThanTheNoiseInTheInputsAndTheRoundTrip) {
  using enum LivelyPlayer::Controls;
  constexpr double frames_in_a_packet = 9;
  const double quiet = measure("keys", 3600, LivelyPlayer(keys));
  EXPECT_LT(measure("noise", 3600, LivelyPlayer(noise)), quiet + frames_in_a_packet * 2 * sizeof(float));
  EXPECT_LT(measure("keys, at twice the round trip", 3600, LivelyPlayer(keys), {.latency = 6}), 2 * quiet);
}

}  // namespace
}  // namespace lissom::test
