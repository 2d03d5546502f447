// Brings what may change from tick to tick into range.
#include <bit>

#include "base/hash.hpp"
#include "dynamics/definition/data.hpp"
#include "math/vectors.hpp"

namespace lissom::dynamics {
namespace {

/// NaN and infinities give the fallback.
float bounded(float value, float low, float high, float fallback) {
  return std::isfinite(value) ? math::clamp(value, low, high) : fallback;
}

Vec3 bounded(Vec3 v, float most, Vec3 fallback = {}) {
  return dot(v, v) < 1e30F ? no_longer_than(v, most) : fallback;
}

}  // namespace

float kept_in_step(float damping, float step) noexcept {
  return damping < 1 ? static_cast<float>(math::exp(step * math::log(1.0 - damping))) : 0;
}

Tuning tuning_of(const DynamicsData& data, const DynamicsTuning& given, const Tuning* like) noexcept {
  constexpr DynamicsTuning usual;
  const auto kept = [&](float DynamicsTuning::* damping, float TuningRecord<float>::* known) {
    if (like != nullptr && like->given.*damping == given.*damping) return like->record.*known;
    return kept_in_step(bounded(given.*damping, 0, 1, usual.*damping), data.step);
  };
  const std::size_t space = math::min<std::size_t>(given.space, data.spaces.size() - 1);
  const bool in_world = data.spaces[space].kind == DynamicsSpace::world;
  // Only movement through the world is scaled and capped.
  const auto felt = [&](float DynamicsTuning::* field, float most) {
    return in_world ? bounded(given.*field, 0, most, usual.*field) : usual.*field;
  };
  const Vec3 gravity = no_longer_than(
      bounded(given.gravity, 1e4F, usual.gravity) * bounded(given.gravity_scale, -1e3F, 1e3F, 1), 1e4F);
  const Vec3 force = bounded(given.force, 1e4F);
  const float square = data.step * data.step, pull = length(gravity + force);
  return {given,
          {.gravity = record_of(gravity * square),
           .force = record_of(force * square),
           .pull = pull > earth_gravity * 1.001F ? pull * square : usual_pull(data),
           .keep_linear = kept(&DynamicsTuning::linear_damping, &TuningRecord<float>::keep_linear),
           .keep_angular = kept(&DynamicsTuning::angular_damping, &TuningRecord<float>::keep_angular),
           .wind_scale = bounded(given.wind_scale, 0, 1e3F, 1),
           .gust = bounded(given.gust, 0, 10, usual.gust),
           .movement_scale = felt(&DynamicsTuning::movement_scale, 100),
           .turn_scale = felt(&DynamicsTuning::turn_scale, 100),
           .max_speed = felt(&DynamicsTuning::max_speed, usual.max_speed),
           .max_acceleration = felt(&DynamicsTuning::max_acceleration, usual.max_acceleration),
           .max_turn_rate = felt(&DynamicsTuning::max_turn_rate, usual.max_turn_rate),
           .weight = bounded(given.weight, 0, 1, 1),
           .space = static_cast<float>(space),
           .in_world = in_world ? 1.0F : 0,
           .unused = 0}};
}

float gust_offset(const DynamicsData& data, std::uint32_t seed) noexcept {
  return static_cast<float>(hash_mix(0, seed) % gust_period_steps(data));
}

std::uint32_t hash_of_parameters(std::span<const float> parameters) noexcept {
  std::uint32_t hash = 0;
  for (const float value : parameters)
    hash =
        std::rotl(hash, 5) * 0x9E3779B1U + (std::isfinite(value) ? std::bit_cast<std::uint32_t>(value) : 1);
  return hash;
}

}  // namespace lissom::dynamics
