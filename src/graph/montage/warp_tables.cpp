#include "graph/montage/warp_tables.hpp"

#include "base/try.hpp"
#include "graph/montage/clock.hpp"

namespace lissom {
namespace {

/// Makes a channel rise from 0 to its net change, as it sets new highs in that direction. What only swings to
/// and fro, as hips do, then paces no correction.
void keep_net_change(std::span<WarpWindow::Progress> samples, WarpChannel::Kind channel) {
  const float net = samples.back().done[channel], sign = net < 0 ? -1.0F : 1.0F;
  float peak = 0;
  for (WarpWindow::Progress& sample : samples)
    sample.done[channel] = peak = math::max(peak, sign * sample.done[channel]);
  for (WarpWindow::Progress& sample : samples) sample.done[channel] *= peak > 0 ? sign * net / peak : 0;
}

/// Makes progress slow to nothing towards the window's edges, so that the correction that it paces does not
/// change the speed in one step. At the montage's own start its blend does that, and an end may be a cut.
void ease_edges(const Montage& montage, const WarpWindow& window) {
  const std::span<WarpWindow::Progress> samples = window.progress;
  const float seconds = window.until - window.at, each = seconds / static_cast<float>(samples.size() - 1);
  const float ease_in = window.at > 0 ? easing_of(window) : 0;
  const float ease_out =
      window.until < montage.duration ? easing_of(window) : math::min(easing_of(window), montage.blend_out);
  const auto ramp = [](float time, float length) {
    const float part = time < length ? time / length : 1;
    return part * part * (3 - 2 * part);
  };
  WarpWindow::Progress before;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    const WarpWindow::Progress own = samples[i];
    const float time = each * (static_cast<float>(i) - 0.5F);
    const float share = ramp(time, ease_in) * ramp(seconds - time, ease_out);
    for (std::size_t channel = 0; channel < WarpChannel::count; ++channel)
      samples[i].done[channel] =
          samples[i - 1].done[channel] + (own.done[channel] - before.done[channel]) * share;
    before = own;
  }
}

void measure_progress(const MontageTrack& track, const WarpWindow& window) {
  const std::span<WarpWindow::Progress> samples = window.progress;
  const double each = (double{window.until} - window.at) / static_cast<double>(samples.size() - 1);
  for (std::size_t i = 1; i < samples.size(); ++i) {
    const double to = window.at + each * static_cast<double>(i);
    const auto [step, yaw] = motion_over(track, {to - each, to});
    const float* before = samples[i - 1].done;
    samples[i] = {{before[WarpChannel::travel] + length({step.x, 0, step.z}),
                   before[WarpChannel::height] + step.y, before[WarpChannel::turn] + yaw}};
  }
  keep_net_change(samples, WarpChannel::height);
  keep_net_change(samples, WarpChannel::turn);
}

Result<Vec3> anchor_at(const MontageTrack& track, const WarpWindow& window, float time,
                       const Skeleton& skeleton, const Allocator& allocator) {
  if (!window.bone) return window.offset;
  const Result<Pose> pose = Pose::create(skeleton, allocator);
  LISSOM_TRY(pose);
  const MontageSegment& segment = segment_at(track, time);
  segment.clip->clip.sample(static_cast<float>(segment.clip_time(time)), *pose);
  return column(model_matrix(skeleton, *pose, window.bone), 3) + window.offset;
}

}  // namespace

Status measure_warps(Montage& montage, const Skeleton& skeleton, Arena& arena) noexcept {
  constexpr float samples_a_second = 120, fewest_steps = 8, most_steps = 512, least_travel = 0.01F;
  for (WarpWindow& window : montage.warps) {
    const MontageTrack& track = montage.tracks[montage.motion_track];
    const float steps = math::clamp((window.until - window.at) * samples_a_second, fewest_steps, most_steps);
    window.progress =
        arena.array<WarpWindow::Progress>(static_cast<std::size_t>(std::ceil(steps - 0.01F)) + 1);
    if (window.progress.empty()) return out_of_memory();
    measure_progress(track, window);
    ease_edges(montage, window);
    if (window.warps[WarpChannel::travel] && window.max_stretch < largest_value &&
        length(motion_over(track, {window.at, window.until}).translation * Vec3{1, 0, 1}) < least_travel) {
      return Error(ErrorCode::bad_input, "montage ", Quoted{montage.name}, " stays in place in its warp at ",
                   window.at, R"( s, so "max_stretch" would allow no travel; use "max_distance")");
    }
    LISSOM_LET(last, anchor_at(track, window, window.until, skeleton, arena.allocator()));
    LISSOM_LET(first, anchor_at(track, window, window.at, skeleton, arena.allocator()));
    window.anchor = last;
    window.backward_anchor = first;
  }
  return {};
}

}  // namespace lissom
