#pragma once
#include <algorithm>

#include "authoring/edit/posing.hpp"
#include "authoring/io/files.hpp"
#include "support/support.hpp"

namespace lissom::test {

inline constexpr Vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

/// Linear keys, evenly spread from 0 through `duration`.
template <class Value>
Keys spread(const std::vector<Value>& values, float duration = 1) {
  Keys keys;
  for (const Value& value : values) {
    append(keys, duration * keys.times.size() / std::max<std::size_t>(values.size() - 1, 1), value);
  }
  return keys;
}

inline Matrix matrix_at(Bones bones, const RawClip& clip, std::string_view bone, double time) {
  const BoneNames names = index_names(bones);
  return BoundClip(clip, bones, names).model(names.at(bone), time);
}

inline Vec3 position_at(Bones bones, const RawClip& clip, std::string_view bone, double time) {
  return column(matrix_at(bones, clip, bone, time), 3);
}

/// In the model's first clip, or at rest if it has none.
inline Matrix matrix_at(const Model& model, std::string_view bone, double time = 0) {
  return matrix_at(model.bones, model.clips.empty() ? RawClip{} : model.clips[0], bone, time);
}

inline Vec3 position_at(const Model& model, std::string_view bone, double time = 0) {
  return column(matrix_at(model, bone, time), 3);
}

inline Result<Model> import_text(std::string_view text, const std::string& name,
                                 const ImportOptions& options = {}) {
  return import_model(bytes_of(text), name, options);
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  EXPECT_TRUE(contains(text, from));
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

inline std::string notes_of(const Model& model) {
  std::string all;
  for (const std::string& note : model.notes) all += note + '\n';
  return all;
}

}  // namespace lissom::test
