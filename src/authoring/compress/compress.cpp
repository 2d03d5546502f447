#include "lissom/compress.hpp"

#include <cstring>

#include "authoring/compress/curves.hpp"
#include "authoring/compress/quantize.hpp"
#include "base/arena.hpp"
#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "lissom/simd.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace compression {
namespace {

/// The error that comes of taking the frames as evenly spaced, or infinity if they are far from it.
float cost_of_even_times(const Rig& rig, const Frames& frames) {
  const std::size_t intervals = frames.size() - 1;
  const double start = frames.times[0],
               step = (frames.times[intervals] - start) / static_cast<double>(intervals);
  if (intervals == 1) return 0;
  Meter meter(rig);
  std::vector<Transform> pose(rig.size());
  float worst = 0;
  for (std::size_t frame = 1; frame < intervals; ++frame) {
    const double early = (start + step * static_cast<double>(frame) - frames.times[frame]) / step;
    if (!(std::fabs(early) < 0.01)) return std::numeric_limits<float>::infinity();
    if (early == 0) continue;
    // The slip is far below what floats resolve, so a larger one is measured and scaled back.
    constexpr float fraction = 1.0F / 64;
    frames.get(frame, pose);
    meter.set_exact(pose);
    for (std::size_t i = 0; i < pose.size(); ++i) {
      meter.set_lossy(i, between(pose[i], frames.at(early > 0 ? frame - 1 : frame + 1, i), fraction));
    }
    worst = math::max(worst, meter.error() * static_cast<float>(std::fabs(early)) / fraction);
    if (worst > rig.tolerance) break;
  }
  return worst;
}

template <class Items>
void append(std::vector<std::byte>& bytes, const Items& items) {
  const auto more = std::as_bytes(std::span(items));
  bytes.insert(bytes.end(), more.begin(), more.end());
}

/// `header` comes with what the plan does not say.
std::vector<std::byte> write(ClipHeader header, float loop_start, const Plan& plan, const Curves& curves,
                             const std::vector<PackedSegment>& packed) {
  const auto count = [](auto& field, std::size_t size) {
    field = static_cast<std::remove_reference_t<decltype(field)>>(size);
  };
  header.first_time = plan.frames.times.front();
  header.last_time = plan.frames.times.back();
  count(header.frames, plan.frames.size());
  count(header.segment_span, plan.segment_span);
  count(header.curves, curves.curves.size() - (curves.root_motion ? root_curves : 0));
  count(header.curve_keys, curves.keys.size());
  count(header.text_size, curves.text.size());
  count(header.constant_rows, plan.constants.size());
  count(header.rotation_blocks, plan.rotation_blocks.size());
  count(header.vector_blocks, plan.vector_blocks.size());
  count(header.patches, plan.patches.size());
  count(header.rotation_copies, plan.rotation_copies.size());
  count(header.vector_copies, plan.vector_copies.size());

  const auto data = static_cast<std::size_t>(ClipLayout(header).data);
  std::vector<Segment> segments;
  segments.reserve(packed.size());
  std::size_t at = data;
  for (const PackedSegment& segment : packed) {
    segments.push_back(
        {static_cast<std::uint32_t>(std::exchange(at, at + segment.bytes.size())), segment.frame_size});
  }
  std::vector<std::byte> bytes;
  bytes.reserve(at + clip_padding);
  append(bytes, std::span(&header, 1));
  append(bytes, plan.constants);
  append(bytes, curves.curves);
  append(bytes, segments);
  if (header.has(ClipHeader::uneven)) append(bytes, plan.frames.times);
  if (header.has(ClipHeader::late_start)) append(bytes, std::span(&loop_start, 1));
  append(bytes, curves.keys);
  append(bytes, plan.rotation_blocks);
  append(bytes, plan.vector_blocks);
  append(bytes, plan.patches);
  append(bytes, plan.rotation_copies);
  append(bytes, plan.vector_copies);
  append(bytes, curves.text);
  bytes.resize(data);
  for (const PackedSegment& segment : packed) append(bytes, segment.bytes);
  bytes.resize(at + clip_padding);
  return bytes;
}

struct Measured {
  float at_frames = 0, between_frames = 0;
  float noise = 0;  ///< What floats cannot resolve anyway.
};

/// Plays the real clip against the raw one.
Measured measure(const Clip& clip, const Rig& rig, const Frames& frames) {
  std::vector<BoneGroup> groups(group_count(rig.size()));
  const PoseView played(groups.data(), rig.size());
  std::vector<Transform> exact(rig.size());
  Meter meter(rig);
  Measured worst{0, 8 * rig.tolerance};
  const auto compare = [&](float time, float& error) {
    clip.sample(time, played);
    meter.set_exact(exact);
    for (std::size_t i = 0; i < rig.size(); ++i) meter.set_lossy(i, played.get(rig.joints[i].compact));
    error = meter.error(error);
    worst.noise = math::max(worst.noise, meter.noise());
  };
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const float time = frames.times[frame];
    const bool last = frame + 1 == frames.size();
    if (!last && frames.times[frame + 1] == time) continue;
    frames.get(frame, exact);
    compare(time, worst.at_frames);
    if (last) break;
    // Frames were spaced for the probes; what is left to see is whether rounding errors grow in between.
    const float middle = time + (frames.times[frame + 1] - time) / 2;
    frames.sample(middle, exact);
    compare(middle, worst.between_frames);
  }
  return worst;
}

Result<Clip> compress_valid(const RawClip& raw, const Skeleton& skeleton, const CompressOptions& options) {
  if (!(options.tolerance >= 0) || !std::isfinite(options.tolerance))
    return Error(ErrorCode::bad_argument, "the tolerance is ", options.tolerance, "; it must be 0 or more");
  if (raw.duration > max_clip_duration)
    return Error(ErrorCode::over_limit, "it lasts ", raw.duration, " s; the limit is ", max_clip_duration);
  if (raw.name.size() > UINT16_MAX)
    return Error(ErrorCode::over_limit, "its name is over ", UINT16_MAX, " bytes long");
  const Rig rig(raw, skeleton, options.tolerance);
  double shown = 0;
  const auto show = [&](double fraction) {
    if (options.progress && fraction > shown) options.progress(shown = fraction);
  };
  LISSOM_LET(curves, reduce_curves(raw, rig.tolerance));
  LISSOM_LET(frames, Frames::take(rig, raw.duration, [&](double part) { show(0.25 * part); }));
  const Plan plan(rig, frames, options.compression);

  ClipHeader header;
  header.skeleton = skeleton.fingerprint();
  header.duration = raw.duration;
  header.name_size = static_cast<std::uint16_t>(raw.name.size());
  const float slip = cost_of_even_times(rig, frames);
  const bool even = slip <= rig.tolerance / 10;
  const float loop_start = loop_start_of(raw);
  if (loop_start > 0) header.flags |= ClipHeader::late_start;
  if (!even) header.flags |= ClipHeader::uneven;
  if (curves.root_motion) header.flags |= ClipHeader::root_motion;
  if (options.compression == Compression::fastest) header.flags |= ClipHeader::unfolded;

  // The margin covers a reader who measures with other roundings than ours.
  const float allowed = 0.99F * rig.tolerance;
  float limit = 0.99F * allowed - (even ? slip : 0);
  for (int attempt = 0;; ++attempt) {
    std::vector<std::byte> bytes = write(header, loop_start, plan, curves,
                                         quantize(plan, limit, [&](double part) { show(0.3 + 0.6 * part); }));
    LISSOM_LET(trial, Clip::load(skeleton, bytes));
    const Measured error = measure(trial, rig, frames);
    if (!std::isfinite(error.at_frames))
      return Error(ErrorCode::over_limit, "a bone gets too far away or too large");
    const float excess = math::max(error.at_frames / allowed, error.between_frames / (9 * allowed));
    if (excess <= 1 || attempt == 4 || error.noise > 4 * allowed) {
      std::memcpy(&bytes[offsetof(ClipHeader, error)], &error.at_frames, sizeof(float));
      show(1);
      return Clip::load(skeleton, bytes, options.allocator);
    }
    limit *= math::max(0.9F / excess, 0.1F);
  }
}

}  // namespace
}  // namespace compression

Result<Clip> compress(const RawClip& clip, const Skeleton& skeleton, const CompressOptions& options) try {
  LISSOM_TRY(check_arithmetic());
  const StandardFloatMode mode;
  LISSOM_TRY(validate(clip));
  Result<Clip> result = compression::compress_valid(clip, in_own_convention(skeleton), options);
  if (!result) return result.error().in("clip ", Quoted{clip.name});
  return result->on(skeleton);
} catch (const std::bad_alloc&) {
  return out_of_memory();
}

}  // namespace lissom
