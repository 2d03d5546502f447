#pragma once
#include <cstdint>

namespace lissom {

/// Frame `n` is at `n / fps`.
struct FrameClock {
  double fps = 60;

  double time(std::uint64_t frame) const { return static_cast<double>(frame) / fps; }
  /// Below 0 for frame 0, as Script::apply wants it.
  double time_before(std::uint64_t frame) const { return frame == 0 ? -1 : time(frame - 1); }
  float step(std::uint64_t frame) const {
    return frame == 0 ? 0 : static_cast<float>(time(frame) - time(frame - 1));
  }
  /// How many frames there are up to that time; frame 0 counts.
  std::uint64_t count(double seconds) const {
    // 4.1 s at 60 a second is frame 246, though the product comes out just under that.
    constexpr double slack = 1e-6;
    return 1 + static_cast<std::uint64_t>(seconds * fps + slack);
  }
};

}  // namespace lissom
