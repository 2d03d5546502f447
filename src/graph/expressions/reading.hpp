#pragma once
#include <cstdint>
#include <string_view>

namespace lissom {

/// Something that an update leaves for the next one's expressions to read.
struct Reading {
  enum Kind : std::uint8_t { none, curve, span, sync_phase, montage_weight, state };
  Kind kind = none;
  std::string_view name;
  std::string_view state_name;  ///< With `name` as its machine.

  /// Whether it can change in a frame that a slow update rate would otherwise skip.
  bool drifts() const noexcept { return kind < montage_weight; }
  bool operator==(const Reading&) const = default;
};

}  // namespace lissom
