#pragma once
// While a character's inputs stay the same and nothing fades, every update gives the same weights and the
// same tasks, and only its clocks move. The plan records those once, and later frames replay it. It is in no
// snapshot, and a replayed frame has the same bits as any other.
#include <memory>

#include "base/arena.hpp"
#include "lissom/math.hpp"

namespace lissom {

class CachedPlan {
 public:
  enum class Stage : std::uint8_t {
    changing,   ///< The last update could not be repeated, or an input has changed since.
    ready,      ///< It could be, so the next one is recorded.
    too_large,  ///< It did not fit, and is not tried again until something changes.
    update,     ///< Updates are replayed, and the next list of tasks is recorded.
    update_only,
    whole,  ///< The list of tasks is replayed too.
  };
  /// The arrays of a plan, in the order that they are stored.
  enum Part : std::uint8_t {
    plain_players,
    clocks,
    players,
    edges,
    clip_times,
    calls,
    tasks,
    inputs,
    part_count
  };

  CachedPlan() = default;
  CachedPlan(std::byte* memory, std::size_t size) noexcept
      : memory_(memory), size_(static_cast<std::uint16_t>(size)) {}

  void discard() noexcept { stage = Stage::changing; }
  void note_move(const WorldTransform& from, const WorldTransform& to) noexcept {
    if (needs_altitude && has_update() && from.position.y != to.position.y) discard();
  }
  bool has_update() const noexcept { return stage >= Stage::update; }

  template <class T>
  std::span<T> get(Part part) const noexcept {
    return {reinterpret_cast<T*>(memory_ + starts_[part]), counts_[part]};
  }
  /// Makes room for a part after the one before it. False if there is none.
  template <class T>
  bool reserve(Part part, std::size_t count) noexcept {
    const std::size_t end = starts_[part] + round_up(count * sizeof(T), 8);
    if (end > size_ || count > UINT8_MAX) return false;
    counts_[part] = static_cast<std::uint8_t>(count);
    starts_[part + 1] = static_cast<std::uint16_t>(end);
    return true;
  }
  template <class T>
  bool store(Part part, std::span<T> items) noexcept {
    using Item = std::remove_const_t<T>;
    if (!reserve<Item>(part, items.size())) return false;
    std::uninitialized_copy(items.begin(), items.end(), get<Item>(part).begin());
    return true;
  }
  /// The bytes that a replayed frame reads.
  std::size_t size_in_use() const noexcept {
    return stage == Stage::whole ? starts_[part_count] : has_update() ? starts_[clip_times] : 0;
  }

  Stage stage = Stage::changing;
  bool needs_altitude = false;  ///< See WeightPass::limit_replay_to_altitude.
  float seconds_left = 0;       ///< Until a node has something to decide.

 private:
  std::byte* memory_ = nullptr;
  std::uint16_t size_ = 0;
  std::uint16_t starts_[part_count + 1] = {};
  std::uint8_t counts_[part_count] = {};
};

}  // namespace lissom
