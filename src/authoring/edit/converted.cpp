#include <cstring>

#include "base/float_mode.hpp"
#include "lissom/clip_edit.hpp"

namespace lissom {
namespace {

/// Every conversion is linear, so it serves a cubic's tangents too.
template <class Value, class Method>
void convert_keys(Keys& keys, const Converter& converter, Method method) {
  constexpr std::size_t width = sizeof(Value) / sizeof(keys.values[0]);  // NOLINT(bugprone-sizeof-expression)
  for (std::size_t i = 0; i + width <= keys.values.size(); i += width) {
    Value value{};
    std::memcpy(static_cast<void*>(&value), &keys.values[i], sizeof value);
    value = (converter.*method)(value);
    std::memcpy(&keys.values[i], &value, sizeof value);
  }
}

}  // namespace

RawClip converted(RawClip clip, const Converter& converter) {
  const StandardFloatMode mode;
  for (BoneTrack& track : clip.tracks) {
    convert_keys<Vec3>(track.translation, converter, &Converter::point);
    convert_keys<Quat>(track.rotation, converter, &Converter::rotation);
    convert_keys<Vec3>(track.scale, converter, &Converter::scale);
  }
  convert_keys<Vec3>(clip.root_translation, converter, &Converter::point);
  for (float& yaw : clip.root_yaw.values) yaw = converter.angle(yaw);
  return clip;
}

}  // namespace lissom
