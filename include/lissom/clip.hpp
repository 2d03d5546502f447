#pragma once
#include "lissom/detail/push_macros.hpp"

#include <span>
#include <string_view>

#include "lissom/pose.hpp"
#include "lissom/root_motion.hpp"

namespace lissom {

struct ClipData;

/// A compressed clip for one skeleton. An immutable shared handle that keeps its skeleton alive; sampling has
/// no state, so any thread may sample at any time. Times are clamped to the clip, and NaN counts as 0.
class LISSOM_API Clip : public detail::Shared<ClipData> {
 public:
  using Shared::Shared;

  /// Checks in full and copies what `bytes()` once gave. Fails if it is damaged or for another skeleton.
  static Result<Clip> load(const Skeleton& skeleton, std::span<const std::byte> bytes,
                           const Allocator& allocator = {}) noexcept;
  /// The whole clip, the same on every platform.
  std::span<const std::byte> bytes() const noexcept;
  /// All the memory that the clip holds.
  std::size_t size_in_memory() const noexcept;

  /// Its samples are in this skeleton's convention.
  const Skeleton& skeleton() const noexcept;
  /// The same clip for its skeleton in another convention; see Skeleton::in. It copies no keys. A skeleton
  /// with another fingerprint gives an empty handle.
  Clip on(const Skeleton& skeleton) const noexcept;
  std::string_view name() const noexcept;
  float duration() const noexcept;
  /// Where a loop goes back to: 0, or the time of the first key if the clip's frames are numbered from 1.
  float loop_start() const noexcept;
  /// The worst error that compression measured, in metres.
  float error() const noexcept;

  /// Fills the bones that `out` has: the skeleton's, or a LOD's. Never allocates.
  void sample(float time, PoseView out) const noexcept;

  std::size_t curve_count() const noexcept;
  std::string_view curve_name(std::size_t curve) const noexcept;
  float sample_curve(std::size_t curve, float time) const noexcept;

  bool has_root_motion() const noexcept;
  /// How far the clip has carried the character since its time 0.
  RootMotion sample_root(float time) const noexcept;

 private:
  Skeleton converted_;  ///< Empty in lissom's own convention.
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
