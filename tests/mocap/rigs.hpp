#pragma once
#include <algorithm>

#include "authoring/edit/posing.hpp"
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

}  // namespace lissom::test
