#pragma once
#include "lissom/detail/push_macros.hpp"

#include "lissom/character.hpp"

namespace lissom {

/// The host's threads. Left empty, all work is done on the calling thread.
struct ParallelFor {
  /// Calls `job(context, i)` once for each `i` below `count`, on any threads and in any order, and returns
  /// when all have. Jobs never wait for one another.
  void (*run)(void* user, std::size_t count, void (*job)(void* context, std::size_t index),
              void* context) = nullptr;
  void* user = nullptr;
  /// How many jobs can run at once, from 1 to 256; each gets working memory of its own.
  std::size_t workers = 1;
};

struct CrowdOptions {
  ParallelFor parallel_for;
  Allocator allocator;
  /// All of a crowd's graphs have one convention. While it has no characters and no world, it takes that of
  /// the first graph to come, so this is needed only to call `set_world` before `spawn`.
  Convention convention = {};
};

struct Budget {
  float milliseconds = 0;     ///< Of wall time in the crowd's calls, each frame; 0 is no budget.
  int slowest = 16;           ///< No character updates less often than once in this many frames.
  int interpolate_up_to = 4;  ///< Slower characters hold their pose, which costs almost nothing.
};

struct CrowdData;

/// Ticks many characters together, of any graphs and skeletons. Results do not depend on the threads or on
/// who else is in the crowd, and a frame allocates nothing. Call it from one thread at a time, except that
/// `evaluate` may run on another while that one sets inputs and reads results. A call out of order is an
/// error.
class LISSOM_API Crowd {
 public:
  static Result<Crowd> create(const CrowdOptions& options = {}) noexcept;

  Crowd() = default;
  Crowd(Crowd&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
  Crowd& operator=(Crowd&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
  }
  /// Its characters may outlive it.
  ~Crowd();

  /// Between frames. The character is in the crowd until it is destroyed.
  Result<Character> spawn(const Graph& graph, const CharacterOptions& options = {}) noexcept;
  std::size_t size() const noexcept;

  /// A whole frame, and the quickest way to have one. `dt` is from 0 to 3,600 seconds.
  Status tick(float dt, const FrameOptions& options = {}) noexcept;

  /// Opens a frame: decides who updates, advances montages, calls the update callbacks and freezes the
  /// inputs.
  Status begin(float dt, const FrameOptions& options = {}) noexcept;
  /// Optional: runs every update early, in parallel, so that root motion can be read before poses are
  /// computed.
  Status update() noexcept;
  /// Optional: runs any updates still to do, and evaluates each character as far as its graph's barrier. The
  /// host can then read Character::barrier_pose, step its physics, set inputs and call `apply_inputs_now`.
  Status evaluate_to_barrier() noexcept;
  /// The parallel part: any updates still to do, then the poses.
  Status evaluate() noexcept;
  /// Swaps the new poses in and delivers events, in the order that the characters were spawned.
  Status finish() noexcept;

  /// Between frames. While there is one, it sets the update rates of all but exempt characters.
  Status set_budget(const Budget& budget) noexcept;
  /// Between frames. Replaces the colliders that all its characters' simulated bodies meet with a copy of at
  /// most max_crowd_colliders. They are in no snapshot: give them again for each frame that is replayed. It
  /// allocates only for a longer list than it has had.
  Status set_world(std::span<const WorldCollider> colliders) noexcept;

 private:
  CrowdData* data_ = nullptr;
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
