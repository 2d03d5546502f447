#include "graph/machine/blend_stack.hpp"

#include <algorithm>

namespace lissom {
namespace {

float shaped(BlendCurve curve, float part) {
  switch (curve) {
    case BlendCurve::smooth: return part * part * (3 - 2 * part);
    case BlendCurve::ease_in: return part * part;
    case BlendCurve::ease_out: return part * (2 - part);
    default: return part;
  }
}

/// Asks for each state's pose once, however often the stack names it.
class StatePoses {
 public:
  StatePoses(const Chart& chart, const Mixture& all, TaskPass& pass)
      : chart_(chart), all_(all), pass_(pass) {}

  PoseId of(std::uint32_t state) {
    PoseId& pose = poses_[all_.place_of(state)];
    return pose ? pose : pose = pass_.pose_of(chart_.states[state].pose);
  }
  PoseId of(const Mixture& mixture) {
    WeightedPose poses[Mixture::capacity];
    std::size_t count = 0;
    for (const auto& [state, weight] : mixture.shares()) {
      if (weight > 0) poses[count++] = {of(state), weight};
    }
    return pass_.blend({poses, count});
  }

 private:
  const Chart& chart_;
  const Mixture& all_;
  TaskPass& pass_;
  PoseId poses_[Mixture::capacity];
};

}  // namespace

std::size_t Mixture::place_of(std::uint32_t state) const noexcept {
  std::size_t at = 0;
  while (at < count && items[at].state != state) ++at;
  return at;
}

void Mixture::blend_towards(std::uint32_t state, float part) noexcept {
  for (std::size_t i = 0; i < count; ++i) items[i].weight *= 1 - part;
  const std::size_t at = place_of(state);
  if (at == count) items[count++] = {state, 0};
  items[at].weight += part;
}

float BlendStack::Fade::progress(const Chart& chart, float seconds) const noexcept {
  if (seconds < 0) seconds = duration;
  if (!(elapsed + 1e-6 < seconds)) return 1;
  return shaped(transition == by_host ? BlendCurve::linear : settings(chart)->curve,
                static_cast<float>(elapsed / seconds));
}

Mixture BlendStack::mixture(const Chart& chart, std::size_t count) const noexcept {
  Mixture result;
  result.count = base_count;
  std::copy_n(base, base_count, result.items);
  for (const Fade& fade : active().first(math::min<std::size_t>(count, fade_count)))
    result.blend_towards(fade.to, fade.progress(chart));
  return result;
}

void BlendStack::settle(std::uint16_t state) noexcept { *this = {0, 1, {{state, 1}}}; }

void BlendStack::push(const Chart& chart, const Fade& fade) noexcept {
  if (fade_count == max_fades) {
    Mixture frozen = mixture(chart, 1);
    const auto lighter = [](const StateShare& a, const StateShare& b) { return a.weight < b.weight; };
    for (StateShare* lightest = nullptr; frozen.count > 1; --frozen.count) {
      lightest = std::min_element(frozen.items, frozen.items + frozen.count, lighter);
      if (frozen.count <= max_base && lightest->weight > 1e-4F) break;
      std::copy(lightest + 1, frozen.items + frozen.count, lightest);
    }
    float total = 0;
    for (const StateShare& share : frozen.shares()) total += share.weight;
    base_count = static_cast<std::uint32_t>(frozen.count);
    for (std::size_t i = 0; i < max_base; ++i)
      base[i] =
          i < base_count ? StateShare{frozen.items[i].state, frozen.items[i].weight / total} : StateShare{};
    std::copy(fades + 1, fades + fade_count--, fades);
  }
  fades[fade_count++] = fade;
}

void BlendStack::advance(const Chart& chart, float dt) noexcept {
  for (std::size_t i = fade_count; i-- > 0;) {
    Fade& fade = fades[i];
    fade.elapsed += dt;
    const float longest =
        math::max(fade.duration, fade.transition == Fade::by_host ? 0 : fade.settings(chart)->longest_region);
    if (fade.elapsed + 1e-6 < longest) continue;
    // It hides all that is under it.
    const BlendStack before = *this;
    settle(fade.to);
    for (const Fade& later : before.active().subspan(i + 1)) fades[fade_count++] = later;
    return;
  }
}

PoseId BlendStack::emit(const Chart& chart, TaskPass& pass) const noexcept {
  const auto has_regions = [&](const Fade& fade) {
    return fade.transition != Fade::by_host && !fade.settings(chart)->regions.empty();
  };
  const auto plain = static_cast<std::size_t>(std::find_if(fades, fades + fade_count, has_regions) - fades);
  const Mixture all = mixture(chart);
  StatePoses poses(chart, all, pass);
  PoseId pose = plain == fade_count ? poses.of(all) : poses.of(mixture(chart, plain));
  for (const Fade& fade : active().subspan(plain)) {
    WeightedPose layers[Transition::max_regions];
    std::size_t count = 0;
    if (has_regions(fade)) {
      for (const BlendRegion& region : fade.settings(chart)->regions)
        layers[count++] = {poses.of(fade.to), fade.progress(chart, region.duration), region.mask};
    } else {
      layers[count++] = {poses.of(fade.to), fade.progress(chart)};
    }
    pose = pass.layer(pose, {layers, count}, {.curves = CurveMode::fade});
  }
  return pose;
}

bool BlendStack::is_valid(const Chart& chart) const noexcept {
  const auto has_pose = [&](std::uint32_t state) {
    return state < chart.states.size() && chart.states[state].pose;
  };
  if (fade_count > max_fades || base_count == 0 || base_count > max_base) return false;
  return std::all_of(base, base + base_count,
                     [&](const StateShare& share) {
                       return has_pose(share.state) && share.weight > 0 && share.weight <= 1;
                     }) &&
         std::all_of(fades, fades + fade_count, [&](const Fade& fade) {
           return has_pose(fade.to) &&
                  (fade.transition == Fade::by_host || fade.transition < chart.transitions.size()) &&
                  fade.elapsed >= 0 && fade.duration >= 0;
         });
}

}  // namespace lissom
