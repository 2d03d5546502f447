#pragma once
// How a direction of gaze moves eyes, as VRM's lookAt defines it.
#include <array>
#include <string_view>

#include "lissom/math.hpp"

namespace lissom {

/// A gaze is a yaw to the character's left and a pitch downwards, both in degrees.
struct EyeRanges {
  enum Side : std::uint8_t { inner, outer, up, down };
  static constexpr std::string_view expression_names[] = {"lookRight", "lookLeft", "lookUp", "lookDown"};

  /// `degrees` are towards that side.
  float map(std::size_t side, float degrees) const {
    return math::saturate(degrees / math::max(ranges[side][0], 1e-3F)) * ranges[side][1];
  }
  /// The turn from rest of the left eye (0) or the right (1), about two axes in any frame.
  Quat turn(std::size_t eye, float yaw, float pitch, Vec3 up_axis, Vec3 left_axis) const {
    return axis_angle(up_axis, math::radians(map(outer - eye, yaw) - map(inner + eye, -yaw))) *
           axis_angle(left_axis, math::radians(map(down, pitch) - map(up, -pitch)));
  }
  /// The weight of one of `expression_names`. Both eyes move together, so the inner range is unused.
  float weight(std::size_t index, float yaw, float pitch) const {
    const float degrees = index < up ? yaw : pitch;
    return math::saturate(map(math::max<std::size_t>(index, outer), index % 2 == 0 ? -degrees : degrees));
  }

  /// By Side: the degrees of gaze that take an eye to its limit, and that limit in degrees or as a weight.
  std::array<std::array<float, 2>, 4> ranges{};
};

}  // namespace lissom
