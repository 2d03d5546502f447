// Settles the bodies once for a definition, so that each character's warm-up has little left to do.
#include <cstring>

#include "base/try.hpp"
#include "dynamics/definition/data.hpp"

namespace lissom::dynamics {
namespace {

/// Runs the warm-up that `data` has now on the rest pose, and keeps where it ends.
Status settle(DynamicsData& data, const Allocator& allocator) {
  LISSOM_LET(pose, Pose::create(data.skeleton, allocator));
  Arena temporary(allocator);
  const auto state = std::as_writable_bytes(temporary.array<double>(data.state_size / sizeof(double)));
  const auto scratch = temporary.array<std::byte>(data.scratch_size);
  if (temporary.failed()) return out_of_memory();
  // Only what is vertical is the same whichever way a character faces.
  DynamicsFrame frame{.tuning = data.usual.given};
  frame.tuning.gravity = {0, frame.tuning.gravity.y, 0};
  frame.tuning.force = {0, frame.tuning.force.y, 0};
  const DynamicsJob job{pose, state, &frame};
  run_kernel(data, {&job, 1}, scratch.data());

  const auto read = [&](auto& record, std::size_t at) {
    std::memcpy(&record, state.data() + at * sizeof(float), sizeof record);
  };
  for (const Shape& shape : data.shapes.items()) {
    for (const Strand& strand : shape.strands.items()) {
      StrandState<float> whole{};
      read(whole, strand.state);
      for (std::size_t i = 0; whole.started > 0 && i < strand.bodies.size(); ++i) {
        Body& body = data.bodies[strand.bodies[i]];
        BodyState<float> own{};
        SlideState<float> slide{};
        read(own, body.state);
        if (body.slides) read(slide, strand.state + shape.slide_state(shape.joints[i].slide));
        body.settled = {own.bend, {slide.along[0], slide.along[1], slide.along[2]}, 0};
      }
    }
  }
  return {};
}

}  // namespace

Status prepare_warm_up(DynamicsData& data, float seconds, const Allocator& allocator) noexcept {
  if (seconds * data.rate < 1) return {};
  constexpr float thorough = 2;
  data.warm_up = {static_cast<std::uint32_t>(math::max(seconds, thorough) * data.rate), 1, 0};
  LISSOM_TRY(settle(data, allocator));

  // A character may stop once it is as calm as that many seconds would leave a strand that fell into place.
  constexpr float falling_speed = 1;
  const auto speed = static_cast<float>(falling_speed * math::exp(-warm_up_damping / 2 * seconds));
  // Long steps come to rest a millimetre or two from where short ones do, which only a brief warm-up can
  // allow.
  const float stride = seconds <= 1 ? data.most_stride : 1;
  data.warm_up = {static_cast<std::uint32_t>(std::ceil(seconds * data.rate / stride)), stride,
                  math::max(speed, still_speed)};
  return {};
}

}  // namespace lissom::dynamics
