#pragma once
// A small character on disk, for the tests of graph files, scripts, packs and commands.
#include "lissom/script.hpp"
#include "support/gltf_text.hpp"
#include "support/scratch.hpp"

namespace lissom::test {

/// A folder with doll.gltf. Its hips are 1 m up, and its hand 1 m along X from its arm, which is 1.5 m up:
///
///     root > hips > { spine > arm > hand, leg, tail > tip }
///
/// | clip | seconds | does                                      |
/// | Idle | 1       | nothing                                   |
/// | Walk | 1       | carries the hips 1.5 m along Z            |
/// | Lift | 2       | turns the arm from 0 to 90 degrees, about Z |
/// | Turn | 1       | turns the hips from 0 to 90 degrees, about Y |
class Doll : public ScratchFolder {
 public:
  Doll() { write_model("doll", 1.5F); }

  /// Writes the model as NAME.gltf and NAME.bin. Its Walk clip travels `stride` metres.
  void write_model(const std::string& name, float stride) const {
    const float half = std::sqrt(0.5F);
    GltfText file;
    file.floats("SCALAR", {0, 1}).floats("SCALAR", {0, 2}).floats("VEC4", {0, 0, 0, 1, 0, 0, 0, 1});
    file.floats("VEC3", {0, 1, 0, 0, 1, stride});
    file.floats("VEC4", {0, 0, 0, 1, 0, 0, half, half}).floats("VEC4", {0, 0, 0, 1, 0, half, 0, half});
    const auto clip = [](const std::string& title, int times, int values, int node, const std::string& path) {
      return R"({"name": ")" + title + R"(", "samplers": [{"input": )" + std::to_string(times) +
             R"(, "output": )" + std::to_string(values) +
             R"(}], "channels": [{"sampler": 0, "target": {"node": )" + std::to_string(node) +
             R"(, "path": ")" + path + R"("}}]})";
    };
    const std::string nodes = R"("nodes": [{"name": "root", "children": [1]},
        {"name": "hips", "translation": [0, 1, 0], "children": [2, 5, 6]},
        {"name": "spine", "translation": [0, 0.25, 0], "children": [3]},
        {"name": "arm", "translation": [0, 0.25, 0], "children": [4]}, {"name": "hand", "translation": [1, 0, 0]},
        {"name": "leg", "translation": [0, -0.5, 0]}, {"name": "tail", "translation": [0, 0, -0.1], "children": [7]},
        {"name": "tip", "translation": [0, -0.3, 0]}], "skins": [{"joints": [4, 1, 3]}])";
    write(name + ".gltf",
          file.json(nodes + R"(, "animations": [)" + clip("Idle", 0, 2, 3, "rotation") + ", " +
                        clip("Walk", 0, 3, 1, "translation") + ", " + clip("Lift", 1, 4, 3, "rotation") +
                        ", " + clip("Turn", 0, 5, 1, "rotation") + "]",
                    name + ".bin"));
    write(name + ".bin", file.binary);
  }

  /// Writes a graph of the doll. `members` start on line 2.
  std::string graph(const std::string& members, const std::string& name = "doll.json") const {
    return write(name, "{\"format\": 1, \"model\": \"doll.gltf\",\n" + members + "}");
  }
  /// Writes a graph that has no model, for linking.
  std::string part(const std::string& name, const std::string& members) const {
    return write(name, "{\"format\": 1,\n" + members + "}");
  }
};

/// The members `nodes` and `output` of a graph that plays one clip once.
inline std::string playing(const std::string& clip) {
  return R"("nodes": {"play": {"type": "clip", "loop": false, "clip": ")" + clip + R"("}}, "output": "play")";
}

/// Returns the position of the doll's hand when its arm is lifted by that angle.
inline Vec3 hand_at(double degrees) { return Vec3{0, 1.5F, 0} + rotate(turn({0, 0, 1}, degrees), {1, 0, 0}); }

inline Vec3 place_of(const Character& character, std::string_view bone) {
  return column(character.model_pose()[must(character.graph().skeleton().find(bone)).value], 3);
}

inline Character played(const Graph& graph, float seconds) {
  Character character = must(Character::create(graph));
  must(character.tick(0));
  must(character.tick(seconds));
  return character;
}

/// Collects the messages that a load reports, one to a line.
struct LoadMessages {
  std::string notes, warnings, errors;

  GraphFileOptions options() {
    const auto report = [](void* user, Severity severity, std::string_view message) {
      auto& messages = *static_cast<LoadMessages*>(user);
      std::string* const lists[] = {&messages.notes, &messages.warnings, &messages.errors};
      lists[static_cast<int>(severity)]->append(message) += '\n';
    };
    return {.graph = {.reporter = {report, this}}};
  }
};

}  // namespace lissom::test
