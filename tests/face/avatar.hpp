#pragma once
// A small avatar on disk, whose VRM extensions each test writes for itself.
#include <algorithm>

#include "lissom/graph_file.hpp"
#include "support/gltf_text.hpp"
#include "support/rig.hpp"
#include "support/scratch.hpp"

namespace lissom::test {

/// Its nodes, by number:
///
///     0 hips > { 1 head > { 2 eye_l, 3 eye_r }, 4 arm > { 5 hand, 6 twist }, 7 sleeve }, 8 Face
///
/// The head is 1.5 m up. The arm runs along X, and Face has the morphs m0 to m3 and the material "Skin".
class Avatar : public ScratchFolder {
 public:
  /// Members of VRMC_vrm, each after a comma.
  Avatar& vrm(const std::string& members) {
    extensions = R"("VRMC_vrm": {"humanoid": {"humanBones": {"hips": {"node": 0}, "head": {"node": 1},
        "leftEye": {"node": 2}, "rightEye": {"node": 3}}})" +
                 members + "}";
    return *this;
  }
  Avatar& old_vrm(const std::string& members) {
    extensions =
        R"("VRM": {"humanoid": {"humanBones": [{"bone": "hips", "node": 0}, {"bone": "head", "node": 1},
        {"bone": "leftEye", "node": 2}, {"bone": "rightEye", "node": 3}]})" +
        members + "}";
    more[0] = R"(, "rotation": [0, 1, 0, 0])";
    return *this;
  }
  Avatar& constrain(int node, const std::string& constraint) {
    more[node] += R"(, "extensions": {"VRMC_node_constraint": {"constraint": {)" + constraint + "}}}";
    return *this;
  }

  Model model() const { return must(import_model(write_model())); }
  /// `keys` are the graph's, but for its format, its model and its output, which is the node "out".
  Result<Graph> parse(const std::string& keys) {
    write_model();
    const auto hear = [](void* user, Severity, std::string_view message) {
      static_cast<std::string*>(user)->append(message).append("\n");
    };
    messages.clear();
    return parse_graph(R"({"format": 1, "model": "avatar.vrm", "output": "out", )" + keys + "}",
                       *this / "graph.json", {.graph = {.reporter = {hear, &messages}}});
  }
  Character character(const std::string& keys, std::uint32_t seed = 0) {
    return must(Character::create(must(parse(keys)), {.seed = seed, .local_pose = true}));
  }
  /// After one frame.
  Character posed(const std::string& keys) {
    Character result = character(keys);
    must(result.tick(frame));
    return result;
  }
  /// The rest pose with these curves set, after one frame.
  Character with_curves(const std::string& curves, const std::string& keys = "") {
    return posed(keys + R"("nodes": {"rest": {"type": "rest"},
        "out": {"type": "set_curves", "input": "rest", "curves": {)" +
                 curves + "}}}");
  }

  std::string extensions, mesh_keys, messages;
  std::map<int, std::string> more;  ///< Further members of nodes, each after a comma.

 private:
  std::string write_model() const {
    constexpr const char* nodes[] = {R"("hips", "translation": [0, 1, 0], "children": [1, 4, 7])",
                                     R"("head", "translation": [0, 0.5, 0], "children": [2, 3])",
                                     R"("eye_l", "translation": [0.03, 0, 0])",
                                     R"("eye_r", "translation": [-0.03, 0, 0])",
                                     R"("arm", "translation": [0.2, 0.4, 0], "children": [5, 6])",
                                     R"("hand", "translation": [0.4, 0, 0])",
                                     R"("twist", "translation": [0.2, 0, 0])",
                                     R"("sleeve", "translation": [0.2, 0.4, 0])",
                                     R"("Face", "mesh": 0)"};
    std::string text = R"("nodes": [)";
    for (int i = 0; i < std::ssize(nodes); ++i)
      text += std::string(R"({"name": )") + nodes[i] + (more.contains(i) ? more.at(i) : "") + "},";
    text +=
        R"(], "materials": [{"name": "Skin"}], "meshes": [{"extras": {"targetNames": ["m0", "m1", "m2", "m3"]},
        "primitives": [{"attributes": {"POSITION": 0}, "material": 0,
                        "targets": [{"POSITION": 0}, {"POSITION": 0}, {"POSITION": 0}, {"POSITION": 0}]}])" +
        mesh_keys + R"(}], "extensions": {)" + extensions + "}";
    return write("avatar.vrm", GltfText().floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}).glb(text));
  }
};

inline Quat local_rotation(const Character& character, std::string_view bone) {
  const Skeleton& skeleton = character.graph().skeleton();
  return character.local_pose().rotation(skeleton.compact(must(skeleton.find(bone))));
}

/// A node that turns a bone by degrees about the model's X, then Y, then Z.
inline std::string turning(const std::string& input, const std::string& bone, const std::string& degrees) {
  return R"({"type": "modify_bone", "input": ")" + input + R"(", "bone": ")" + bone + R"(", "rotation": [)" +
         degrees + "]}";
}

}  // namespace lissom::test
