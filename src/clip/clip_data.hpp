#pragma once
#include "base/arena.hpp"
#include "clip/format.hpp"
#include "clip/interval.hpp"
#include "lissom/clip.hpp"
#include "skeleton/sparse_pose.hpp"

namespace lissom {

/// A time, as a fraction of the way from keyframe `frame` to the next.
struct FramePosition {
  std::uint32_t frame = 0;
  float fraction = 0;
};

/// The two keyframes around a time, as the decoder reads them.
struct Keyframes {
  const std::uint8_t* before;  ///< The next frame follows it.
  std::uint32_t frame_size, segment;
  float fraction;
};

/// The start of a loaded clip's one allocation. The clip's bytes follow it, and then the tables that loading
/// derives from them.
struct alignas(32) ClipData : detail::Counted {
  const ClipHeader& header() const noexcept { return *at<ClipHeader>(0); }
  float duration() const noexcept { return header().duration; }
  float loop_start() const noexcept {
    return header().has(ClipHeader::late_start) ? *at<float>(keys_at - sizeof(float)) : 0;
  }
  bool has_root_motion() const noexcept { return header().has(ClipHeader::root_motion); }

  /// Curves are in the raw clip's order.
  std::size_t curve_count() const noexcept { return header().curves; }
  std::uint64_t curve_hash(std::size_t curve) const noexcept { return curves()[curve].hash; }
  std::string_view curve_name(std::size_t curve) const noexcept {
    return {at<char>(text_at + curves()[curve].name_at), curves()[curve].name_size};
  }
  /// These clamp `time` to the clip.
  float sample_curve(std::size_t curve, float time) const noexcept;
  RootMotion sample_root(float time) const noexcept;
  FramePosition position_at(float time) const noexcept {
    return header().has(ClipHeader::uneven) ? search(time) : divide(time);
  }
  Keyframes locate(FramePosition position) const noexcept {
    const auto [frame, fraction] = position;
    const std::uint32_t span = header().segment_span, index = frame < span ? 0 : frame / span;
    const Segment segment = segments()[index];
    const std::size_t offset =
        lane_words * sizeof(LaneWord) + std::size_t{frame - index * span} * segment.frame_size;
    return {at<std::uint8_t>(segment.at + offset), segment.frame_size, index, fraction};
  }

  template <class T>
  const T* at(std::size_t offset) const noexcept {
    return reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(this + 1) + offset);
  }
  const PoseRow* constants() const noexcept { return at<PoseRow>(sizeof(ClipHeader)); }
  const Curve* curves() const noexcept {
    return reinterpret_cast<const Curve*>(constants() + header().constant_rows);
  }

  std::span<const RotationBlock> rotation_blocks() const noexcept {
    return {at<RotationBlock>(rotations_at), header().rotation_blocks};
  }
  std::span<const VectorBlock> vector_blocks() const noexcept {
    return {at<VectorBlock>(vectors_at), header().vector_blocks};
  }
  std::span<const Patch> patches() const noexcept { return {at<Patch>(patches_at), header().patches}; }
  std::span<const Copy> rotation_copies() const noexcept {
    return {at<Copy>(copies_at), header().rotation_copies};
  }
  std::span<const Copy> vector_copies() const noexcept {
    return {at<Copy>(copies_at) + header().rotation_copies, header().vector_copies};
  }
  const Segment* segments() const noexcept { return at<Segment>(segments_at); }
  /// These two have an entry for each row of each segment, if the clip is `unfolded`.
  const Unpacker* unpackers() const noexcept { return at<Unpacker>(unpackers_at); }
  const std::uint32_t* middles() const noexcept { return at<std::uint32_t>(middles_at); }

  Skeleton skeleton;
  Allocator allocator;
  PoseParts parts;  ///< The translations and scales that differ from the rest pose.
  const GroupRotations* group_rotations = nullptr;  ///< It has an entry for each bone group.
  std::uint64_t hash = 0;                           ///< The hash of the clip's bytes names it in a cache.
  std::uint32_t interval_size = 0;        ///< The bytes of an interval, or 0 if the clip cannot be cached.
  double frame_rate = 0, last_place = 0;  ///< The last place is in frames, just short of the last keyframe.
  std::uint32_t size = 0, memory = 0;     ///< The sizes of the clip's bytes and of the whole allocation.
  std::uint32_t lane_words = 0;           ///< Each segment has this many.
  std::uint32_t patches_at = 0, rotations_at = 0, vectors_at = 0, copies_at = 0;
  std::uint32_t segments_at = 0, times_at = 0, keys_at = 0, text_at = 0;
  std::uint32_t unpackers_at = 0, middles_at = 0;

 private:
  FramePosition search(float time) const noexcept;
  FramePosition divide(float time) const noexcept {
    const double unclamped = (double{time} - header().first_time) * frame_rate;
    const double place = math::min(last_place, unclamped > 0 ? unclamped : 0.0);
    const auto frame = static_cast<std::uint32_t>(place);
    return {frame, static_cast<float>(place - frame)};
  }
};

}  // namespace lissom
