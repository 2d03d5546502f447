#pragma once
#include "authoring/io/files.hpp"
#include "lissom/model.hpp"
#include "support/support.hpp"

namespace lissom::test {

/// Writes small glTF files. Views and accessors are numbered in the order that they are added.
class GltfText {
 public:
  /// `more` holds further JSON members, each preceded by a comma.
  template <class Number>
  GltfText& view(const std::vector<Number>& numbers, const std::string& more = "") {
    const std::string_view bytes = as_text(std::as_bytes(std::span(numbers)));
    add(views_, R"({"buffer": 0, "byteOffset": )" + std::to_string(binary.size()) + R"(, "byteLength": )" +
                    std::to_string(bytes.size()) + more + "}");
    binary.append(bytes).resize((binary.size() + 3) / 4 * 4);
    ++view_count_;
    return *this;
  }
  GltfText& raw_view(const std::string& json) {
    add(views_, json);
    ++view_count_;
    return *this;
  }
  GltfText& accessor(const std::string& json) {
    add(accessors_, json);
    return *this;
  }
  /// Adds a buffer view, and an accessor that covers all of it.
  template <class Number>
  GltfText& data(const std::string& type, int component_type, const std::vector<Number>& numbers,
                 const std::string& more = "") {
    const std::size_t width = type == "SCALAR" ? 1
                              : type == "MAT4" ? 16
                                               : static_cast<std::size_t>(type[3] - '0');
    accessor(R"({"bufferView": )" + std::to_string(view_count_) + R"(, "componentType": )" +
             std::to_string(component_type) + R"(, "count": )" + std::to_string(numbers.size() / width) +
             R"(, "type": ")" + type + '"' + more + "}");
    return view(numbers);
  }
  GltfText& floats(const std::string& type, const std::vector<float>& numbers) {
    return data(type, 5126, numbers);
  }

  /// `members` are on line 2 and after.
  std::string json(const std::string& members, const std::string& uri = "test.bin") const {
    std::string text = "{\"asset\": {\"version\": \"2.0\"},\n" + members + ",\n\"accessors\": [" +
                       accessors_ + "], \"bufferViews\": [" + views_ + "]";
    if (binary.empty()) return text + "}";
    return text + R"(, "buffers": [{"byteLength": )" + std::to_string(binary.size()) +
           (uri.empty() ? "" : R"(, "uri": ")" + uri + '"') + "}]}";
  }
  std::string glb(const std::string& members) const {
    const auto word = [](std::size_t value) {
      return std::string{char(value), char(value >> 8), char(value >> 16), char(value >> 24)};
    };
    std::string text = json(members, "");
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(binary.size()) + std::string("BIN\0", 4) + binary;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }
  Result<Model> load(const std::string& members, ImportOptions options = {}) const {
    options.read = [&](const std::string& path) -> Result<Bytes> {
      if (path != "test.bin") return Error(ErrorCode::not_found, path, ": no such file");
      return Bytes(bytes_of(binary).begin(), bytes_of(binary).end());
    };
    return import_model(bytes_of(json(members)), "test.gltf", options);
  }

  std::string binary;

 private:
  static void add(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

  std::string views_, accessors_;
  int view_count_ = 0;
};

/// The member "animations", with one channel whose times are accessor 0 and whose values are accessor 1.
inline std::string one_channel(int node, const std::string& path,
                               const std::string& interpolation = "LINEAR") {
  return R"("animations": [{"name": "Move", "samplers": [{"input": 0, "output": 1, "interpolation": ")" +
         interpolation + R"("}], "channels": [{"sampler": 0, "target": {"node": )" + std::to_string(node) +
         R"(, "path": ")" + path + R"("}}]}])";
}

/// A bone's model-space matrix in the model's first clip, or at rest if it has none.
inline Matrix posed(const Model& model, std::string_view bone, double time = 0) {
  const Skeleton skeleton = must(make_skeleton(model));
  const Pose pose = must(Pose::create(skeleton));
  if (!model.clips.empty()) sample(model.clips[0], skeleton, time, pose);
  return model_matrix(skeleton, pose, skeleton.compact(must(skeleton.find(bone))));
}

inline std::string bone_names(const Model& model) {
  std::string names;
  for (const ModelBone& bone : model.bones) names += (names.empty() ? "" : " ") + bone.name;
  return names;
}

}  // namespace lissom::test
