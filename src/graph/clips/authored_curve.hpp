#pragma once
#include <algorithm>
#include <span>
#include <string_view>

#include "lissom/math.hpp"

namespace lissom {

/// A curve that the graph file gives a clip or a montage.
struct AuthoredCurve {
  struct Key {
    float time = 0, value = 0;
  };
  std::string_view name;
  std::uint64_t name_hash = 0;
  std::span<Key> keys;  ///< By time; never empty. Two at one time make a step.

  /// Linear between keys, and level beyond them.
  float sample(float time) const noexcept {
    const auto next =
        std::partition_point(keys.begin(), keys.end(), [&](const Key& key) { return key.time <= time; });
    if (next == keys.begin()) return next->value;
    const Key& last = next[-1];
    if (next == keys.end()) return last.value;
    return math::lerp(last.value, next->value, (time - last.time) / (next->time - last.time));
  }
};

}  // namespace lissom
