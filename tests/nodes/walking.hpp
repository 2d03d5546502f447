#pragma once
// Characters that walk through the world, for the tests of feet.
#include "nodes/puppet.hpp"

namespace lissom::test {

inline constexpr float frame_time = 1.0F / 60;

/// Where the bone is in the world, which is near enough the origin for floats.
inline Vec3 in_world(const Puppet& puppet, std::string_view bone) {
  const WorldTransform& transform = puppet.transform();
  const WorldPoint& at = transform.position;
  return Vec3{static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)} +
         rotate(transform.rotation, puppet.at(bone) * transform.scale);
}

/// Moves the character as a game would, and plays a frame.
inline Puppet& move_by(Puppet& puppet, Vec3 way, double degrees = 0, float dt = frame_time) {
  WorldTransform to = puppet.transform();
  to.position = {to.position.x + way.x, to.position.y + way.y, to.position.z + way.z};
  to.rotation = normalized(turn(up, degrees) * to.rotation);
  must(puppet.set_transform(to));
  return puppet.step(dt);
}

inline float along_ground(Vec3 way) { return length(way * Vec3{1, 0, 1}); }

/// The mean speed of some toes over the frames in which they are under a height.
class SlideMeter {
 public:
  SlideMeter(std::vector<std::string> toes, float height) : toes_(std::move(toes)), height_(height) {}

  void add(const Puppet& puppet, float dt = frame_time) {
    const bool is_first = last_.empty();
    last_.resize(toes_.size());
    for (std::size_t i = 0; i < toes_.size(); ++i) {
      const Vec3 now = in_world(puppet, toes_[i]), last = std::exchange(last_[i], now);
      if (is_first || std::max(now.y, last.y) >= height_) continue;
      metres += along_ground(now - last);
      seconds += dt;
    }
  }
  float speed() const { return metres / seconds; }

  float metres = 0, seconds = 0;

 private:
  std::vector<std::string> toes_;
  std::vector<Vec3> last_;
  float height_;
};

/// A character with a walk, a run and their bones' names. Its node "gait" blends them by the parameter
/// `speed`.
struct Walker {
  /// `nodes` end in one named "out".
  Graph graph(const std::string& nodes, const std::string& parameters = "") const {
    std::string clips, places;
    for (const auto& [clip, speed] : samples) {
      clips += '"' + clip + R"(": {"markers": "auto"},)";
      places += R"({"clip": ")" + clip + R"(", "at": )" + std::to_string(speed) + "},";
    }
    return must(
        parse_graph(R"({"format": 1, "output": "out", "only_clips": [], "model": ")" + model +
                        R"(", "clips": {)" + clips + R"(}, "parameters": {"speed": 0, )" + parameters +
                        R"(}, "nodes": {"gait": {"type": "blend_space", "x": "speed", "speed_axis": "x",
                                   "samples": [)" +
                        places + "]}, " + nodes + "}}",
                    "walker.json"));
  }

  std::string model;
  std::vector<std::pair<std::string, float>> samples;
  std::vector<std::string> hips, knees, ankles, toes;
};

inline Walker demo_walker() {
  return {"demo/hero.glb",        {{"Walk", 1.4F}, {"Run", 4.0F}},
          {"thigh_l", "thigh_r"}, {"shin_l", "shin_r"},
          {"foot_l", "foot_r"},   {"toe_l", "toe_r"}};
}

inline constexpr const char* library_model =
    "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf";

inline Walker library_walker(const std::string& model) {
  return {model,
          {{"Walk_Loop", 1.09F}, {"Jog_Fwd_Loop", 5.9F}, {"Sprint_Loop", 8.9F}},
          {"DEF-thigh.L", "DEF-thigh.R"},
          {"DEF-shin.L", "DEF-shin.R"},
          {"DEF-foot.L", "DEF-foot.R"},
          {"DEF-toe.L", "DEF-toe.R"}};
}

}  // namespace lissom::test
